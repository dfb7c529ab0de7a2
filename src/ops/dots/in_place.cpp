#include "ops/dots/in_place.hpp"

#include "ops/convert/blocks.hpp"

namespace nk::dots {

const OrderedKernel *find_ordered_kernel(const Product &product) {
    const nk_type_t left = product.kernel.left;
    const Matrix &rows = product.right.gathered_from != nullptr ? *product.right.gathered_from : product.right;
    const bool has_plain_engine =
        left == NK_TYPE_F32 || left == NK_TYPE_F16 || (left == NK_TYPE_BF16 && !product.table.has_bf16_engine());
    if (!has_plain_engine || product.kernel.flags != 0 || !rows.has_plain_rows() || rows.rows == 0 ||
        rows.type != product.kernel.right || product.depth() > deepest_single_sum)
        return nullptr;
    for (const OrderedKernel *kernel = product.table.ordered_dots; kernel->multiply != nullptr; ++kernel)
        if (kernel->row == rows.type && kernel->result == product.kernel.result) return kernel;
    return nullptr;
}

void multiply_in_place(const OrderedKernel &kernel, const Product &product, size_t row, Range columns,
                       size_t strip_columns, Byte *floats, Client &client, Worker &worker) {
    const Range one{row, row + 1};
    client.open_rows(one);
    if (columns.empty()) return;
    fetch_first_rows(product.right, columns);
    const Byte *const query = convert::row_as_f32(product.table, product.left, row, {0, product.depth()}, floats);
    const double strip_cycles = product.cycles(max_tile_rows, strip_columns);
    for (size_t first = round_down(columns.begin, panel_lanes); first < columns.end && worker.carry_on(strip_cycles);
         first += strip_columns) {
        const Area area = client.wanted({one, Range{first, first + strip_columns}.within(columns)});
        if (area.empty()) continue;
        Strip strip = Strip::of_columns(product.right, area.columns);
        alignas(line_bytes) double norms[max_strip_columns];
        strip.trailers = reinterpret_cast<const Byte *>(norms);
        strip.trailer_stride = panel_lanes * sizeof(double);
        const Byte *rows[max_strip_columns + panel_lanes];
        for (size_t lane = 0; lane < strip.lanes() + panel_lanes; ++lane)
            rows[lane] = address_of_row(product.right, smaller(strip.column_of(lane), columns.end - 1));
        alignas(line_bytes) Byte bytes[max_strip_columns * sizeof(double)];
        const Grid sums = plain_rows(bytes, sizeof bytes, kernel.result);
        const bool continues = client.start(strip, one, sums);
        kernel.multiply(
            {query, product.depth(), rows, strip.lanes(), bytes, continues, product.needs_norms ? norms : nullptr});
        client.open_strip(strip);
        client.finish(strip, one, sums);
    }
}

} // namespace nk::dots
