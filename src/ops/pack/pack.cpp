#include "ops/pack/pack.hpp"

#include "ops/pack/panels.hpp"

#include <cstring>

namespace nk {

Status pack(const KernelTable &table, const Matrix &source, const PackLayout &layout, Range window, Byte *packed,
            const Execution &execution) {
    const Range rows = execution.share(window.within({0, source.rows}), panel_lanes);
    const bool writes = source.rows == 0 ? execution.part == 0 : !rows.empty();
    if (!writes) return NK_SUCCESS;

    NK_TRY(run_ranges(execution, rows, panel_lanes, static_cast<double>(source.columns), [&](Range some) {
        for (size_t row = some.begin; row < some.end;) {
            const Range group = some.from(row, panel_lanes - row % panel_lanes);
            const Range lanes{row % panel_lanes, group.end == source.rows ? panel_lanes : row % panel_lanes + group.size()};
            pack_lanes(table, source, group, layout.type, lanes, packed + layout.panel_offset(row / panel_lanes));
            row = group.end;
        }
    }));
    if (rows.end == source.rows) {
        const size_t used = layout.panel_offset(divide_up(source.rows, panel_lanes));
        std::memset(packed + used, 0, layout.bytes - used);
    }
    if (rows.begin == 0) store(packed, layout.header());
    return NK_SUCCESS;
}

} // namespace nk
