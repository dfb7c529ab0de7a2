#include "ops/pack/panels.hpp"

#include "ops/convert/blocks.hpp"

#include <algorithm>
#include <cstring>

namespace nk::pack {
namespace {

// Whether the kernel to_panels applies: the source is transposed, needs no conversion, and has elements that are
// narrower than a lane and fill whole lanes.
bool can_interleave(const Matrix &source, Range depth, nk_type_t type) {
    return source.is_strided() && source.is_transposed() && source.type == type && elements[type].bits >= 8 &&
           bytes_of(type, 1) < lane_bytes(type) && bytes_of(type, depth.size()) % sizeof(uint32_t) == 0;
}

// Packs such a source. `rows` must make whole panels.
void interleave(const KernelTable &table, const Matrix &source, Range rows, Range depth, Byte *groups,
                size_t panel_bytes) {
    table.transposes->to_panels[bytes_of(source.type, 1) - 1](source.grid.at(rows.begin, depth.begin).data,
                                                              source.grid.column_stride, depth.size(), rows.size(),
                                                              groups, as_stride(panel_bytes));
}

void pack_piece(const KernelTable &table, const Matrix &source, Range rows, Range depth, nk_type_t type, Byte *groups) {
    const size_t lane = lane_bytes(type);
    const size_t count = group_count(type, depth.size());
    const Grid lanes{groups, as_stride(lane), as_stride(group_bytes(type))};
    const bool fills_lanes = depth.size() * elements[type].bits == 8 * count * lane;
    if (rows.size() == panel_lanes && source.is_strided() && source.type == type) {
        if (bytes_of(type, 1) == lane) {
            convert::copy_elements(table, source.grid.at(rows.begin, depth.begin), lanes, panel_lanes, count, lane);
            return;
        }
        if (can_interleave(source, depth, type)) {
            interleave(table, source, rows, depth, groups, 0);
            return;
        }
        if (source.has_plain_rows() && fills_lanes) {
            const Byte *first = source.grid.at(rows.begin, 0).data + bytes_of(type, depth.begin);
            table.transpose(lane)(first, source.grid.row_stride, panel_lanes, count, groups, lanes.column_stride);
            return;
        }
    }
    alignas(line_bytes) Byte plain[panel_lanes * piece_row_bytes];
    for (size_t row = fills_lanes ? rows.size() : 0; row < panel_lanes; ++row) {
        const size_t written = row < rows.size() ? (count - 1) * lane : 0;
        std::memset(plain + row * piece_row_bytes + written, 0, count * lane - written);
    }
    convert::read_block(table, source, rows, depth, type, plain_rows(plain, piece_row_bytes, type));
    table.transpose(lane)(plain, piece_row_bytes, panel_lanes, count, groups, lanes.column_stride);
}

// Moves the first lanes of one field of a trailer, of `bytes` in all, to `lanes` of the target's.
void copy_lanes(const Byte *source, size_t bytes, Range lanes, Byte *target) {
    std::memcpy(target + lanes.begin * (bytes / panel_lanes), source, lanes.size() * (bytes / panel_lanes));
}

void fetch(const Byte *first, size_t bytes) {
    for (size_t at = 0; at < bytes; at += line_bytes) __builtin_prefetch(first + at, 0, 2);
}

using Trailer = Byte[max_trailer_bytes];

// Packs a transposed source. One run of its memory has an element for every row, so all the panels advance together, 64
// elements of depth at a time. The runs are too many and too short for the hardware prefetcher, so each panel
// prefetches its share of the next step.
void pack_across(const KernelTable &table, const Matrix &source, Range rows, nk_type_t type, Byte *panels,
                 size_t panel_bytes, Trailer *trailers) {
    constexpr size_t step = 64;
    const Range depth{0, source.columns};
    const size_t count = rows.size() / panel_lanes;
    const size_t share = divide_up(step, count);
    const size_t line_rows = larger(panel_lanes, line_bytes / bytes_of(type, 1));
    for (Range piece = depth.from(0, step), next; !piece.empty(); piece = next) {
        next = depth.from(piece.end, step);
        const bool interleaves = can_interleave(source, piece, type);
        Range fetched{next.begin, next.begin};
        Range stored{rows.begin, rows.begin};
        for (size_t panel = 0; panel < count; ++panel) {
            const size_t row = rows.begin + panel * panel_lanes;
            Byte *const groups = panels + panel * panel_bytes + panel_data_bytes(type, piece.begin);
            if (interleaves && row == stored.end) {
                stored = rows.from(row, line_rows);
                interleave(table, source, stored, piece, groups, panel_bytes);
            }
            fetched = next.from(fetched.end, share);
            for (size_t run = fetched.begin; run < fetched.end; ++run)
                fetch(source.grid.at(rows.begin, run).data, bytes_of(source.type, rows.size()));
            fetch(groups + panel_data_bytes(type, piece.size()), panel_data_bytes(type, next.size()));
            if (interleaves)
                table.elements[type]->measure(groups, group_count(type, piece.size()), trailers[panel]);
            else
                pack_groups(table, source, rows.from(row, panel_lanes), piece, type, groups, trailers[panel]);
        }
    }
}

// Writes all that follows the groups.
void end_panel(const Byte *trailer, nk_type_t type, size_t depth, Range lanes, Byte *panel) {
    Byte *const end = panel + panel_data_bytes(type, depth);
    Byte *const stored = panel + trailer_offset(type, depth);
    if (end != stored) std::memset(end + lanes.begin * lane_bytes(type), 0, lanes.size() * lane_bytes(type));
    copy_lanes(trailer, norms_bytes(type), lanes, stored);
    copy_lanes(trailer + norms_bytes(type), sums_bytes(type), lanes, stored + norms_bytes(type));
}

// The norm that a panel would give one row of f32 or narrower floats, without the work of the 15 other lanes.
double measure_float_row(const KernelTable &table, const Matrix &source, size_t row) {
    alignas(line_bytes) Byte buffer[piece_row_bytes];
    double norm = 0;
    for (size_t first = 0; first < source.columns; first += piece_depth(NK_TYPE_F32)) {
        const Range piece = Range{0, source.columns}.from(first, piece_depth(NK_TYPE_F32));
        const Byte *const floats = convert::row_as_f32(table, source, row, piece, buffer);
        for (size_t index = 0; index < piece.size(); ++index) {
            const double value = load<float>(floats + index * sizeof(float));
            norm += value * value;
        }
    }
    return norm;
}

} // namespace

void pack_groups(const KernelTable &table, const Matrix &source, Range rows, Range depth, nk_type_t type, Byte *groups,
                 Byte *trailer) {
    static_assert(piece_row_bytes <= measured_groups, "a piece is measured in one call");
    assert(rows.size() <= panel_lanes && depth.begin * elements[type].bits % (8 * lane_bytes(type)) == 0);
    for (size_t first = depth.begin; first < depth.end; first += piece_depth(type)) {
        const Range piece = depth.from(first, piece_depth(type));
        pack_piece(table, source, rows, piece, type, groups);
        if (trailer != nullptr) table.elements[type]->measure(groups, group_count(type, piece.size()), trailer);
        groups += panel_lanes * piece_row_bytes;
    }
}

void read_norms(nk_type_t type, const Byte *trailer, double *norms) {
    if (norms_bytes(type) != 0)
        std::memcpy(norms, trailer, panel_lanes * sizeof(double));
    else {
        uint32_t counts[panel_lanes]; // a copy that `norms` cannot alias, so that the conversion is vectorized
        std::memcpy(counts, trailer, sizeof counts);
        std::copy_n(counts, panel_lanes, norms);
    }
}

void measure_rows(const KernelTable &table, const Matrix &source, Range rows, double *norms) {
    if (const Matrix *const whole = source.gathered_from; whole != nullptr && whole->norms != nullptr) {
        for (size_t row = rows.begin; row < rows.end; ++row)
            norms[row - rows.begin] = whole->norms[load<size_t>(source.ids.at(0, row).data) - whole->first_measured];
        std::fill(norms + rows.size(), norms + round_up(rows.size(), panel_lanes), 0);
        return;
    }
    if (rows.size() == 1 && source.type != NK_TYPE_F64 && !has_integer_form(source.type)) {
        std::fill_n(norms, panel_lanes, 0.0);
        norms[0] = measure_float_row(table, source, rows.begin);
        return;
    }
    const Range depth{0, source.columns};
    alignas(line_bytes) Byte groups[panel_lanes * piece_row_bytes];
    for (size_t row = rows.begin; row < rows.end; row += panel_lanes, norms += panel_lanes) {
        alignas(line_bytes) Byte trailer[max_trailer_bytes] = {};
        for (size_t first = 0; first < depth.end; first += piece_depth(source.type))
            pack_groups(table, source, rows.from(row, panel_lanes), depth.from(first, piece_depth(source.type)),
                        source.type, groups, trailer);
        read_norms(source.type, trailer, norms);
    }
}

void pack_whole_panels(const KernelTable &table, const Matrix &source, Range rows, nk_type_t type, Byte *panels,
                       size_t panel_bytes) {
    const Range depth{0, source.columns};
    const size_t count = rows.size() / panel_lanes;
    alignas(line_bytes) Trailer trailers[most_whole_panels];
    std::memset(trailers, 0, count * max_trailer_bytes);
    if (source.is_transposed())
        pack_across(table, source, rows, type, panels, panel_bytes, trailers);
    else
        for (size_t panel = 0; panel < count; ++panel)
            pack_groups(table, source, rows.from(rows.begin + panel * panel_lanes, panel_lanes), depth, type,
                        panels + panel * panel_bytes, trailers[panel]);
    for (size_t panel = 0; panel < count; ++panel)
        end_panel(trailers[panel], type, depth.end, {0, panel_lanes}, panels + panel * panel_bytes);
}

void pack_lanes(const KernelTable &table, const Matrix &source, Range rows, nk_type_t type, Range lanes, Byte *panel) {
    const Range depth{0, source.columns};
    alignas(line_bytes) Byte trailer[max_trailer_bytes] = {};
    alignas(line_bytes) Byte groups[panel_lanes * piece_row_bytes];
    for (size_t first = 0; first < depth.end; first += piece_depth(type)) {
        const Range piece = depth.from(first, piece_depth(type));
        pack_groups(table, source, rows, piece, type, groups, trailer);
        const size_t lane = lane_bytes(type);
        const Grid source_lanes{groups, as_stride(lane), as_stride(group_bytes(type))};
        const Grid target_lanes{panel + panel_data_bytes(type, first), source_lanes.row_stride,
                                source_lanes.column_stride};
        convert::copy_elements(table, source_lanes.read_only(), target_lanes.at(lanes.begin, 0), lanes.size(),
                               group_count(type, piece.size()), lane);
    }
    end_panel(trailer, type, depth.end, lanes, panel);
}

} // namespace nk::pack
