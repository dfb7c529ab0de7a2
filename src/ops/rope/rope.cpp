#include "ops/rope/rope.hpp"

#include "base/array.hpp"
#include "contract/rope.hpp"
#include "ops/convert/blocks.hpp"

#include <cmath>
#include <nkernels/attention.h>

namespace nk::rope {

Status rotate(const KernelTable &table, const Output &x, const Matrix &cosines, const Matrix &sines,
              const nk_rope_t &rope, const Execution &execution) {
    const size_t pairs = cosines.columns;
    if (pairs == 0 || rope.heads == 0) return NK_SUCCESS;
    const size_t depth = x.columns / rope.heads;
    const RotateFunction turn = table.rope->rotate[x.type][rope.pairing];
    return run_ranges(
        execution, execution.share({0, x.rows}, 1), 1, static_cast<double>(x.columns) / 2, [&](Range rows) {
            alignas(line_bytes) Byte buffers[2][NK_MAX_HEAD_DEPTH / 2 * sizeof(float)];
            alignas(line_bytes) Byte plain[NK_MAX_HEAD_DEPTH * sizeof(float)];
            for (size_t row = rows.begin; row < rows.end; ++row) {
                const Byte *cosine = convert::row_as_f32(table, cosines, row, {0, pairs}, buffers[0]);
                const Byte *sine = convert::row_as_f32(table, sines, row, {0, pairs}, buffers[1]);
                if (x.has_plain_rows()) {
                    turn(x.grid.at(row, rope.first).data, rope.heads, bytes_of(x.type, depth), pairs, cosine, sine);
                    continue;
                }
                for (size_t head = 0; head < rope.heads; ++head) {
                    const Grid stored = x.grid.at(row, head * depth + rope.first);
                    const Grid copy = plain_rows(plain, 0, x.type);
                    convert::copy_elements(table, stored.read_only(), copy, 1, 2 * pairs, bytes_of(x.type, 1));
                    turn(plain, 1, 0, pairs, cosine, sine);
                    convert::copy_elements(table, copy.read_only(), stored, 1, 2 * pairs, bytes_of(x.type, 1));
                }
            }
        });
}

Status fill_angles(const Angles &angles, const Output &cosines, const Output &sines, const Execution &execution) {
    const size_t pairs = cosines.columns;
    if (pairs == 0) return NK_SUCCESS;
    double frequencies[NK_MAX_HEAD_DEPTH / 2];
    for (size_t pair = 0; pair < pairs; ++pair)
        frequencies[pair] = std::pow(angles.base, -static_cast<double>(pair) / static_cast<double>(pairs)) /
                            (angles.factors != nullptr ? entry_of(angles.factors, pair) : 1);
    constexpr double cycles_per_pair = 100;
    return run_ranges(
        execution, execution.share({0, cosines.rows}, 1), 1, cycles_per_pair * static_cast<double>(pairs),
        [&](Range rows) {
            for (size_t row = rows.begin; row < rows.end; ++row) {
                const double position = angles.positions != nullptr
                                            ? static_cast<double>(entry_of(angles.positions, row))
                                            : static_cast<double>(row);
                for (size_t pair = 0; pair < pairs; ++pair) {
                    const double angle = position * frequencies[pair];
                    store(cosines.grid.at(row, pair).data, static_cast<float>(angles.magnitude * std::cos(angle)));
                    store(sines.grid.at(row, pair).data, static_cast<float>(angles.magnitude * std::sin(angle)));
                }
            }
        });
}

} // namespace nk::rope
