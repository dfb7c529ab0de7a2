#include "ops/convert/blocks.hpp"

#include "ops/convert/staging.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace nk::convert {
namespace {

template <class Type>
void copy_one_by_one(ConstGrid source, Grid target, size_t rows, size_t columns) {
    for (size_t row = 0; row < rows; ++row)
        for (size_t column = 0; column < columns; ++column)
            store(target.at(row, column).data, load<Type>(source.at(row, column).data));
}

void copy_rows(const KernelTable &table, ConstGrid source, Grid target, size_t rows, size_t bytes) {
    if (source.row_stride == as_stride(bytes) && target.row_stride == as_stride(bytes)) bytes *= std::exchange(rows, 1);
    if (bytes <= longest_short_run)
        table.transposes->copy_runs(source.data, source.row_stride, rows, bytes, target.data, target.row_stride);
    for (size_t row = 0; row < rows && bytes > longest_short_run; ++row)
        std::memcpy(target.at(row, 0).data, source.at(row, 0).data, bytes);
}

// The source's memory is [columns, rows]. A large transposition reads and writes runs that are too short for the
// hardware prefetcher, so each band of a block prefetches its share of the next block.
void transpose_in_blocks(const KernelTable &table, ConstGrid source, Grid target, size_t rows, size_t columns,
                         size_t bytes) {
    constexpr size_t run_bytes = 512;
    constexpr size_t cached_bytes = size_t{512} << 10;
    const auto transpose = [&](Range some_rows, Range some_columns) {
        table.transpose(bytes)(source.at(some_rows.begin, some_columns.begin).data, source.column_stride,
                               some_columns.size(), some_rows.size(),
                               target.at(some_rows.begin, some_columns.begin).data, target.row_stride);
    };
    const Range all_rows{0, rows};
    const Range all_columns{0, columns};
    if (rows * columns * bytes <= cached_bytes) {
        transpose(all_rows, all_columns);
        return;
    }
    const auto fetch = [&](ConstGrid grid, Range runs, Range along) {
        for (size_t run = runs.begin; run < runs.end; ++run)
            for (size_t at = 0; at < along.size() * bytes; at += line_bytes)
                __builtin_prefetch(grid.at(run, along.begin).data + at, 0, 2);
    };
    const size_t side = smaller(run_bytes / bytes, 256);
    const size_t band = line_bytes / bytes;
    for (size_t row = 0; row < rows; row += side)
        for (size_t column = 0; column < columns; column += side) {
            const Range some_rows = all_rows.from(row, side);
            const Range some_columns = all_columns.from(column, side);
            const bool wraps = some_columns.end == columns;
            const Range next_rows = wraps ? all_rows.from(some_rows.end, side) : some_rows;
            const Range next_columns = all_columns.from(wraps ? 0 : some_columns.end, side);
            for (size_t at = 0; at < some_columns.size(); at += band) {
                fetch(source.transposed(), next_columns.from(smaller(next_columns.begin + at, next_columns.end), band),
                      next_rows);
                fetch(target.read_only(), next_rows.from(smaller(next_rows.begin + at, next_rows.end), band),
                      next_columns);
                transpose(some_rows, some_columns.from(column + at, band));
            }
        }
}

// Copies rows out of panels, as a transposition whose elements are lanes. The last lane of a row may be only partly
// used.
void unpack_block(const KernelTable &table, const Matrix &source, Range rows, Range columns, Grid target) {
    const size_t lane = lane_bytes(source.type);
    const size_t bytes = bytes_of(source.type, columns.size());
    const size_t whole = bytes / lane;
    for (size_t row = rows.begin; row < rows.end;) {
        const size_t position = source.first_lane + row;
        const size_t count = smaller(panel_lanes - position % panel_lanes, rows.end - row);
        const Byte *groups = source.panel(position / panel_lanes) + panel_data_bytes(source.type, columns.begin);
        const ConstGrid lanes{groups + position % panel_lanes * lane, as_stride(lane), as_stride(panel_lanes * lane)};
        const Grid plain{target.at(row - rows.begin, 0).data, target.row_stride, as_stride(lane)};
        copy_elements(table, lanes, plain, count, whole, lane);
        for (size_t index = 0; index < count && bytes % lane != 0; ++index)
            std::memcpy(plain.at(index, whole).data, lanes.at(index, whole).data, bytes % lane);
        row += count;
    }
}

void cast_row(const KernelTable &table, const Byte *source, nk_type_t from, Byte *target, nk_type_t to, size_t count) {
    const CastFunction encode = table.elements[to]->from_f32;
    if (from == NK_TYPE_F32) {
        encode(source, count, target);
        return;
    }
    const CastFunction decode = to == NK_TYPE_F32 ? table.elements[from]->to_f32 : table.elements[from]->to_f32_sticky;
    constexpr size_t length = 512;
    alignas(line_bytes) Byte floats[length * sizeof(float)];
    for (size_t first = 0; first < count; first += length) {
        decode(source + bytes_of(from, first), smaller(length, count - first), floats);
        encode(floats, smaller(length, count - first), target + bytes_of(to, first));
    }
}

// Whether plain rows of this length follow each other without a gap, so that together they are one long row.
bool are_joined(ptrdiff_t row_stride, nk_type_t type, size_t columns) {
    return row_stride == as_stride(bytes_of(type, columns)) && columns * elements[type].bits % 8 == 0;
}

// Whether to join rows in a buffer before a cast. A cast takes 16 elements at a time, and a shorter remainder costs as
// much as copying a hundred.
bool are_worth_joining(Range rows, Range columns) {
    return rows.size() > 2 && columns.size() < 128 && columns.size() % 16 != 0;
}

size_t gathered_row(const Matrix &source, size_t row) {
    return static_cast<size_t>(std::max<int64_t>(0, load<int64_t>(source.ids.at(0, row).data)));
}

// Copies a block of rows that are gathered from plain rows, and prefetches the start of a later one.
void gather_block(const Matrix &source, Range rows, Range columns, Grid target) {
    constexpr size_t rows_ahead = 16;
    const ConstGrid all = block_at(source.gathered_from->grid, source.type, 0, columns.begin);
    const size_t bytes = bytes_of(source.type, columns.size());
    for (size_t row = rows.begin; row < rows.end; ++row) {
        __builtin_prefetch(all.at(gathered_row(source, smaller(row + rows_ahead, rows.end - 1)), 0).data);
        std::memcpy(target.at(row - rows.begin, 0).data, all.at(gathered_row(source, row), 0).data, bytes);
    }
}

void copy_block(const KernelTable &table, const Matrix &source, Range rows, Range columns, Grid target) {
    const size_t size = bytes_of(source.type, 1);
    if (source.packed)
        unpack_block(table, source, rows, columns, target);
    else if (source.gathered_from != nullptr)
        gather_block(source, rows, columns, target);
    else
        copy_elements(table, block_at(source.grid, source.type, rows.begin, columns.begin), target, rows.size(),
                      bytes_of(source.type, columns.size()) / size, size);
    const size_t last_bits = columns.size() * elements[source.type].bits % 8;
    for (size_t row = 0; row < rows.size() && last_bits != 0; ++row)
        *target.at(row, bytes_of(source.type, columns.size()) - 1).data &= (1U << last_bits) - 1;
}

void read_to_plain_rows(const KernelTable &table, const Matrix &source, Range rows, Range columns, nk_type_t type,
                        Grid target) {
    const auto cast = [&](ConstGrid plain, Range some_rows, Range some_columns) {
        const Grid place = block_at(target, type, some_rows.begin - rows.begin, some_columns.begin - columns.begin);
        const size_t length = some_columns.size();
        if (are_joined(plain.row_stride, source.type, length) && are_joined(place.row_stride, type, length))
            cast_row(table, plain.data, source.type, place.data, type, some_rows.size() * length);
        else
            for (size_t row = 0; row < some_rows.size(); ++row)
                cast_row(table, plain.at(row, 0).data, source.type, place.at(row, 0).data, type, length);
    };
    if (type == source.type)
        copy_block(table, source, rows, columns, target);
    else if (source.has_plain_rows() &&
             (!are_worth_joining(rows, columns) || are_joined(source.grid.row_stride, source.type, columns.size())))
        cast(block_at(source.grid, source.type, rows.begin, columns.begin), rows, columns);
    else
        through_plain_rows(rows, columns, source.type, [&](Range some_rows, Range some_columns, Grid plain) {
            copy_block(table, source, some_rows, some_columns, plain);
            cast(plain.read_only(), some_rows, some_columns);
        });
}

// Decodes f32 panels into a buffer, and reads those as a pack. It is not inlined, so that other reads do not pay for
// the buffer's stack space.
[[gnu::noinline]] void read_encoded(const KernelTable &table, const Matrix &source, Range rows, Range columns,
                                    nk_type_t type, Grid target) {
    constexpr size_t length = 256;
    alignas(line_bytes) Byte floats[length * line_bytes];
    for (size_t row = rows.begin; row < rows.end;) {
        Matrix some = source.rows_from(row, rows.end - row);
        some.rows = smaller(some.rows, panel_lanes - some.first_lane);
        for (size_t column = columns.begin; column < columns.end; column += length) {
            const Range piece = columns.from(column, length);
            some.decode_panel(table, some, 0, piece, floats);
            // CPUs differ in the bits of the NaN that they compute, and from_f32 makes those canonical. For any other
            // type, the conversion below does that.
            if (type == NK_TYPE_F32) table.elements[type]->from_f32(floats, piece.size() * panel_lanes, floats);
            read_all(table, {{floats, 0, 0}, NK_TYPE_F32, some.rows, piece.size(), true, some.first_lane}, type,
                     block_at(target, type, row - rows.begin, column - columns.begin));
        }
        row += some.rows;
    }
}

} // namespace

void copy_elements(const KernelTable &table, ConstGrid source, Grid target, size_t rows, size_t columns, size_t bytes) {
    const ptrdiff_t adjacent = as_stride(bytes);
    // If the target's columns are plain, copy along those, unless they are too short to be worth a call each.
    if (target.column_stride != adjacent && target.row_stride == adjacent && rows > 4) {
        source = source.transposed();
        target = target.transposed();
        std::swap(rows, columns);
    }
    if (target.column_stride == adjacent && source.column_stride == adjacent) {
        copy_rows(table, source, target, rows, columns * bytes);
    } else if (target.column_stride == adjacent && source.row_stride == adjacent && rows > 1) {
        transpose_in_blocks(table, source, target, rows, columns, bytes);
    } else if (target.column_stride == adjacent && source.column_stride == 0 && bytes == 1) {
        for (size_t row = 0; row < rows; ++row) std::memset(target.at(row, 0).data, *source.at(row, 0).data, columns);
    } else {
        constexpr decltype(&copy_one_by_one<uint8_t>) by_size[] = {
            copy_one_by_one<uint8_t>, copy_one_by_one<uint16_t>, copy_one_by_one<uint32_t>, copy_one_by_one<uint64_t>};
        by_size[__builtin_ctzll(bytes)](source, target, rows, columns);
    }
}

void read_block(const KernelTable &table, const Matrix &source, Range rows, Range columns, nk_type_t type,
                Grid target) {
    if (rows.empty() || columns.empty()) return;
    assert(rows.end <= source.rows && columns.end <= source.columns);
    const bool joins = type != source.type && are_worth_joining(rows, columns);
    if (source.gathered_from != nullptr &&
        !(source.gathered_from->has_plain_rows() && (type == source.type || joins))) {
        for (size_t row = rows.begin; row < rows.end; ++row) {
            const size_t id = gathered_row(source, row);
            read_block(table, *source.gathered_from, {id, id + 1}, columns, type, target.at(row - rows.begin, 0));
        }
        return;
    }
    if (source.encoded != nullptr) {
        read_encoded(table, source, rows, columns, type, target);
        return;
    }
    const size_t size = bytes_of(type, 1);
    const bool is_plain = target.column_stride == as_stride(size);
    // Between two transposed matrices, it is the columns that are plain.
    if (!is_plain && target.row_stride == as_stride(size) && source.is_transposed() && rows.size() >= panel_lanes &&
        elements[type].bits >= 8 && elements[source.type].bits >= 8) {
        const Matrix flipped{source.grid.at(rows.begin, columns.begin).transposed(), source.type, columns.size(),
                             rows.size()};
        read_all(table, flipped, type, target.transposed());
        return;
    }
    if ((is_plain && (!joins || are_joined(target.row_stride, type, columns.size()))) ||
        (type == source.type && source.is_strided())) {
        read_to_plain_rows(table, source, rows, columns, type, target);
        return;
    }
    through_plain_rows(rows, columns, type, [&](Range some_rows, Range some_columns, Grid plain) {
        read_to_plain_rows(table, source, some_rows, some_columns, type, plain);
        copy_elements(table, plain.read_only(),
                      block_at(target, type, some_rows.begin - rows.begin, some_columns.begin - columns.begin),
                      some_rows.size(), bytes_of(type, some_columns.size()) / size, size);
    });
}

const Byte *row_as_f32(const KernelTable &table, const Matrix &source, size_t row, Range columns, Byte *buffer) {
    if (!source.has_plain_rows())
        read_block(table, source, {row, row + 1}, columns, NK_TYPE_F32, plain_rows(buffer, 0, NK_TYPE_F32));
    else if (const Byte *first = block_at(source.grid, source.type, row, columns.begin).data;
             source.type != NK_TYPE_F32)
        table.elements[source.type]->to_f32(first, columns.size(), buffer);
    else
        return first;
    return buffer;
}

void write_row(const KernelTable &table, const Byte *floats, const Output &target, size_t row, Range columns) {
    const Grid place = target.grid.at(row, columns.begin);
    if (place.data != floats)
        read_all(table, {{floats, 0, sizeof(float)}, NK_TYPE_F32, 1, columns.size()}, target.type, place);
}

} // namespace nk::convert
