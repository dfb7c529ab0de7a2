#include "ops/q_matmul/filters.hpp"

#include "contract/q_matmul.hpp"
#include "ops/layout/nest.hpp"
#include "ops/pack/panels.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace nk::q_matmul {
namespace {

bool lay_out(FilterLayout &layout) {
    const size_t *const extents = layout.extents;
    if (!(Checked(extents[channel_axis]) * extents[row_axis] * extents[column_axis] * 2 * panel_lanes).fits())
        return false;
    layout.panel_bytes = trailer_offset(layout.type, layout.depth()) + trailer_bytes(layout.type);
    return layout.enclose(Checked(layout.banks()) * layout.bank_panels() * layout.panel_bytes);
}

} // namespace

Status FilterLayout::plan(const Images &filters, size_t groups, FilterLayout &layout) {
    layout = {{}, filters.type, {}, groups};
    std::copy_n(filters.extents, 4, layout.extents);
    return lay_out(layout) ? NK_SUCCESS : NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "a pack of filters overflows size_t");
}

Status FilterLayout::read(const void *packed, const char *name, FilterLayout &layout) {
    PackHeader header;
    NK_TRY(pack::read_header_of(NK_PACK_FILTERS, packed, name, header));
    const uint64_t *const details = header.details;
    layout = {{},
              header.type,
              {header.rows, details[0], details[1], details[2]},
              details[3],
              details[4] != 0 && header.type == NK_TYPE_I8};
    const bool is_sound =
        (header.type == NK_TYPE_I8 || header.type == NK_TYPE_U8) &&
        std::ranges::all_of(layout.extents, [](size_t extent) { return extent != 0 && extent <= INT32_MAX; }) &&
        layout.groups != 0 && layout.outputs() % layout.groups == 0 && lay_out(layout);
    return pack::require_same_header(header, is_sound ? layout.header() : PackHeader{}, name);
}

PackHeader FilterLayout::header() const {
    return {.magic = pack_magic,
            .version = pack_version,
            .layout = filter_layout,
            .kind = NK_PACK_FILTERS,
            .type = type,
            .rows = outputs(),
            .depth = depth(),
            .capacity = outputs(),
            .bytes = bytes,
            .details = {extents[channel_axis], extents[row_axis], extents[column_axis], groups, is_small ? 1U : 0U},
            .seal = 0};
}

bool FilterLayout::is_depthwise() const {
    return groups > 1 && extents[channel_axis] == 1 && extents[column_axis] <= max_exact_taps;
}

Matrix FilterLayout::bank(const void *packed, size_t index) const {
    const Byte *const panels =
        static_cast<const Byte *>(packed) + sizeof(PackHeader) + index * bank_panels() * panel_bytes;
    return {{panels, as_stride(panel_bytes), 0}, type, bank_rows(), depth(), true};
}

Status pack_filters(const KernelTable &table, const Images &filters, FilterLayout layout, Byte *packed,
                    const Execution &execution) {
    const size_t depth = layout.depth();
    const size_t panels = layout.banks() * layout.bank_panels();
    const Work work{panels, execution.workers_for(static_cast<double>(layout.bytes)),
                    round_up(panel_lanes * depth, line_bytes)};
    std::atomic<bool> is_small{layout.type == NK_TYPE_I8};
    NK_TRY(run_workers(execution, work, [&](Worker &worker) {
        Byte *const plain = worker.scratch();
        for (size_t panel = 0; worker.next(panel);) {
            const Range rows =
                Range{0, layout.bank_rows()}.from(panel % layout.bank_panels() * panel_lanes, panel_lanes);
            const size_t first = panel / layout.bank_panels() * layout.bank_rows() + rows.begin;
            layout::Nest nest;
            size_t stride = 1;
            for (const ImageAxis axis : {channel_axis, column_axis, row_axis, batch_axis}) {
                nest.add({axis == batch_axis ? rows.size() : filters.extents[axis], filters.strides[axis],
                          as_stride(stride)});
                stride *= filters.extents[axis];
            }
            nest.copy(table, filters.data + offset(first, filters.strides[batch_axis]), layout.type, plain,
                      layout.type);
            if (is_small && std::any_of(plain, plain + rows.size() * depth,
                                        [](Byte weight) { return static_cast<Byte>(weight + 64) > 128; }))
                is_small = false;
            pack::pack_lanes(table,
                             {plain_rows(plain, depth, layout.type).read_only(), layout.type, rows.size(), depth},
                             {0, rows.size()}, layout.type, {0, panel_lanes},
                             packed + sizeof(PackHeader) + panel * layout.panel_bytes);
        }
    }));
    layout.is_small = is_small;
    std::memset(packed + layout.checksums_offset, 0, layout.bytes - layout.checksums_offset);
    store(packed, layout.header());
    return NK_SUCCESS;
}

} // namespace nk::q_matmul
