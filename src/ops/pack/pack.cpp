#include "ops/pack/pack.hpp"

#include "ops/pack/panels.hpp"

#include <cstring>

namespace nk::pack {
namespace {

// Cuts rows into pieces that are either whole panels or some lanes of one, and calls write(rows, lanes, first panel) on
// each.
template <class Write>
void for_panels(const PackLayout &layout, Range rows, Byte *packed, const Write &write) {
    for (size_t row = rows.begin; row < rows.end;) {
        const size_t lane = row % panel_lanes;
        const size_t whole = lane == 0 ? smaller((rows.end - row) / panel_lanes, most_whole_panels) : 0;
        const Range some = rows.from(row, whole != 0 ? whole * panel_lanes : panel_lanes - lane);
        write(some, Range{lane, lane + some.size()}, packed + layout.panel_offset(row / panel_lanes));
        row = some.end;
    }
}

} // namespace

Status store_rows(const KernelTable &table, const Matrix &source, const PackLayout &layout, size_t first, Range window,
                  Byte *packed, const Execution &execution) {
    const size_t unit = source.is_transposed() ? most_whole_panels * panel_lanes : panel_lanes;
    const Range stored = window.within({first, first + source.rows});
    return run_ranges(execution, stored, unit, static_cast<double>(source.columns), [&](Range piece) {
        for_panels(layout, piece, packed, [&](Range rows, Range lanes, Byte *panel) {
            const Range from{rows.begin - first, rows.end - first};
            if (lanes.size() < panel_lanes)
                pack_lanes(table, source, from, layout.type, lanes, panel);
            else
                pack_whole_panels(table, source, from, layout.type, panel, layout.panel_bytes);
        });
    });
}

void clear_rows(const PackLayout &layout, Range rows, Byte *packed) {
    for_panels(layout, rows, packed, [&](Range, Range lanes, Byte *panel) {
        if (lanes.size() >= panel_lanes) {
            std::memset(panel, 0, lanes.size() / panel_lanes * layout.panel_bytes);
            return;
        }
        layout.for_parts([&](size_t start, size_t bytes, size_t count) {
            for (size_t array = 0; array < count; ++array)
                std::memset(panel + start + (array * panel_lanes + lanes.begin) * bytes, 0, lanes.size() * bytes);
        });
    });
}

Status pack(const KernelTable &table, const Matrix &source, const PackLayout &layout, Range window, Byte *packed,
            const Execution &execution) {
    const Range rows = execution.share(window.within({0, source.rows}), panel_lanes);
    NK_TRY(store_rows(table, source, layout, 0, rows, packed, execution));
    finish_window(layout, rows, packed, execution);
    return NK_SUCCESS;
}

void finish_window(const PackLayout &layout, Range rows, Byte *packed, const Execution &execution) {
    if (layout.rows == 0 ? execution.part != 0 : rows.empty()) return;
    if (rows.end == layout.rows) {
        clear_rows(layout, {layout.rows, layout.panels * panel_lanes}, packed);
        std::memset(packed + layout.checksums_offset, 0, layout.bytes - layout.checksums_offset);
    }
    if (rows.begin == 0) store(packed, layout.header());
}

} // namespace nk::pack
