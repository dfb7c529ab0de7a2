// The micro-kernel for left rows that are rounded to int8. For each run, it sums the products of codes in integer
// registers, and then scales those sums into f32 totals, which stay in registers too for one row, or if the
// Form keeps_totals:
//
//                                      `width` vectors of columns
//                                      [8 steps of 4 codes] ... [factors]
//     row 0  [32 codes | scale | ..]   [ sums ][ sums ]   ->   [ totals ][ totals ]
//     ...                                    ...                       ...
//     row 5  [32 codes | scale | ..]   [ sums ][ sums ]   ->   [ totals ][ totals ]
//
// A step is four codes of each column, and rounded_records.hpp defines planes and parts. The weights come from a
// Reader, which decodes `together` steps at once and stands at the start of a run:
//
//     begin(index)                        is called before sub-block `index` of the run, to prefetch
//     read(index, first, vector, codes)   writes the planes of `together` steps of that sub-block
//     factors(part, vector)               gives a part's Factors
//
// Each encoding has a reader that decodes, and a Walk that takes one through a piece. A walk hands its runs to a sink:
// RowSink multiplies them by a single row at once, and StagingSink stores them for StagedReader.
#pragma once

#include "kernels/engines/engines.hpp"
#include "kernels/matmul/rounded_records.hpp"

namespace nk::NK_ISA {

// Spreads the prefetching of an Upcoming evenly over some turns.
class Fetcher {
  public:
    NK_INLINE Fetcher(const Upcoming &upcoming, size_t turns)
        : next_(upcoming.first), due_(next_), stride_(upcoming.stride), step_(divide_up(upcoming.bytes, turns)) {}

    NK_INLINE void take_turn() {
#pragma GCC unroll 1
        for (due_ += step_; next_ < due_; next_ += line_bytes) {
            NK_UNROLL
            for (size_t stream = 0; stream < fetch_streams; ++stream) prefetch(next_ + stream * stride_);
        }
    }

  private:
    uintptr_t next_;
    uintptr_t due_;
    size_t stride_;
    size_t step_;
};

// The totals of `height` rows by `width` vectors. Unless it `keeps` them in registers, they stay in memory.
template <class AnyForm, size_t height, size_t width, bool keeps>
class RoundedTile {
  public:
    NK_INLINE RoundedTile(Byte *totals, bool continues) : stored_(totals) {
        NK_UNROLL
        for (size_t index = 0; index < height * width; ++index) {
            if constexpr (keeps)
                kept_[index] = continues ? load<F32>(place(index)) : F32{};
            else if (!continues)
                store(place(index), F32{});
        }
    }

    NK_INLINE void close() const {
        NK_UNROLL
        for (size_t index = 0; index < (keeps ? height * width : 0); ++index) store(place(index), kept_[index]);
    }

    // Adds a run of `count` sub-blocks, whose left records are [count][height].
    template <class Reader>
    NK_INLINE void add_run(Reader &reader, const Byte *records, size_t count, bool has_zeros) {
        assert(count != 0 && count <= (AnyForm::has_long_runs ? longest_run : 1));
        Sums sums;
        U32 codes[width][larger(Reader::together, has.lane_operands ? 2 : 1)][planes];
        if constexpr (AnyForm::has_long_runs) {
            NK_UNROLL
            for (size_t index = 0; index < height * width; ++index)
                sums[index / width][index % width] = start(records, index / width, 0);
            size_t index = 0;
            do {
                reader.begin(index);
                add_steps<false>(sums, codes, reader, index, records + index * height * sizeof(Record), 0);
            } while ((index = opaque(index + 1)) != count);
            has_zeros ? scale<true>(sums, reader, records, 0) : scale<false>(sums, reader, records, 0);
        } else {
            reader.begin(0);
            NK_UNROLL
            for (size_t part = 0; part < AnyForm::parts; ++part) {
                add_steps<true>(sums, codes, reader, 0, records, part);
                scale<false>(sums, reader, records, part);
            }
        }
    }

  private:
    using Record = typename AnyForm::Record;
    using Sums = U32[height][width];
    static constexpr size_t planes = AnyForm::planes;
    static constexpr size_t part_steps = 8 / AnyForm::parts;

    NK_INLINE Byte *place(size_t index) const {
        return stored_ + index / width * rounded_strip_columns * sizeof(float) + index % width * vector_bytes;
    }
    NK_INLINE static U32 term(const Byte *records, size_t row, size_t index) {
        return load_repeated<4>(records + row * sizeof(Record) + offsetof(Record, terms) + 4 * index);
    }
    NK_INLINE static U32 start(const Byte *records, size_t row, size_t part) {
        return AnyForm::scaling == Scaling::with_minimum ? as<U32>(splat<F32>(sum_origin)) : term(records, row, part);
    }

    // Adds the steps of one part of sub-block `index`. If it `starts` the sums, it does so as late as it can, since
    // they take no registers until then.
    template <bool starts, size_t together, class Reader>
    NK_INLINE static void add_steps(Sums &sums, U32 (&codes)[width][together][planes], const Reader &reader,
                                    size_t index, const Byte *records, size_t part) {
        constexpr bool has_shorts = has.byte_pairs && !has.int8_quads;
        constexpr size_t first_sum = has_shorts ? AnyForm::short_steps - 1 : 0;
        [[maybe_unused]] U32 shorts[height][width][planes];
        NK_UNROLL
        for (size_t step = 0; step < part_steps; ++step) {
            const size_t first = part * part_steps + step;
            NK_UNROLL
            for (size_t at = 0; at < width * together; at += Reader::together)
                if (first % together == 0)
                    reader.read(index, first + at % together, at / together, codes[at / together] + at % together);
            NK_UNROLL
            for (size_t row = 0; row < height; ++row) {
                const Byte *const left = records + row * sizeof(Record) + 4 * first;
                NK_UNROLL
                for (size_t vector = 0; vector < width; ++vector)
                    if (starts && step == first_sum) sums[row][vector] = start(records, row, part);
                if constexpr (!has.lane_operands)
                    add_step(sums[row], shorts[row], codes, as<I8>(load_repeated<4>(left)), first);
                else if (step % 2 == 0)
                    add_two_steps(sums + row, codes, left, first % together);
            }
        }
    }

    template <size_t together>
    NK_INLINE static void add_step(U32 (&sums)[width], [[maybe_unused]] U32 (&shorts)[width][planes],
                                   const U32 (&codes)[width][together][planes], I8 left, size_t step) {
        NK_UNROLL
        for (size_t index = 0; index < width * planes; ++index) {
            const size_t which = index % planes;
            const auto operand = as<U8>(codes[index / planes][step % together][which]);
            U32 &sum = sums[index / planes];
            if constexpr (has.int8_quads)
                sum = multiply_add_quads(operand, left, sum);
            else if constexpr (has.byte_pairs) {
                U32 &pairs = shorts[index / planes][which];
                pairs = step % AnyForm::short_steps == 0 ? multiply_byte_pairs(operand, left)
                                                         : multiply_add_short_pairs(operand, left, pairs);
                if ((step + 1) % AnyForm::short_steps == 0)
                    sum = in_register(sum + multiply_pairs(as<I16>(pairs), splat<I16>(which == 0 ? 1 : 16)));
            } else
                sum += multiply_pairs(as<I16>(operand), field<I16, 8, true>(as<I16>(left), which));
        }
    }

    template <size_t together>
    NK_INLINE static void add_two_steps(U32 (*sums)[width], const U32 (&codes)[width][together][planes],
                                        const Byte *left, size_t first) {
        using Operand = std::conditional_t<AnyForm::shift != 0, FullBytes, I8>;
        Operand columns[2][width];
        NK_UNROLL
        for (size_t index = 0; index < 2 * width; ++index)
            columns[index / width][index % width] = as<Operand>(codes[index % width][first + index / width][0]);
        add_lanes<1, 4>(sums, left, columns);
    }

    template <bool has_zeros, class Reader>
    NK_INLINE void scale(const Sums &sums, const Reader &reader, const Byte *records, size_t part) {
        Factors factors[width];
        NK_UNROLL
        for (size_t vector = 0; vector < width; ++vector) factors[vector] = reader.factors(part, vector);
        NK_UNROLL
        for (size_t index = 0; index < height * width; ++index) {
            const size_t row = index / width;
            const auto &[scale, other, minimum] = factors[index % width];
            const U32 sum = sums[row][index % width];
            F32 scaled;
            if constexpr (has_zeros) // exact for a zero point that is an integer, so equal codes and zeros give 0
                scaled = subtract_product(other, as<F32>(term(records, row, 1)), convert<F32>(as<I32>(sum))) * scale;
            else if constexpr (AnyForm::scaling == Scaling::converted)
                scaled = convert<F32>(as<I32>(sum)) * scale;
            else
                scaled =
                    has.fusion ? fused_multiply_add(as<F32>(sum), scale, other) : (as<F32>(sum) - sum_origin) * scale;
            const auto left_scale = as<F32>(load_repeated<4>(records + row * sizeof(Record) + offsetof(Record, scale)));
            F32 total = fused_multiply_add(scaled, left_scale, keeps ? kept_[index] : load<F32>(place(index)));
            if constexpr (AnyForm::scaling == Scaling::with_minimum)
                total = fused_multiply_add(minimum, as<F32>(term(records, row, part)), total);
            if constexpr (keeps)
                kept_[index] = total;
            else
                store(place(index), total);
        }
    }

    Byte *stored_;
    F32 kept_[height * width];
};

// One staged sub-block of a tile's columns. A staged piece is [columns / tile's][sub-blocks] of these.
template <class AnyForm>
struct StagedSubBlock {
    static constexpr size_t terms = AnyForm::scaling == Scaling::with_minimum ? 3 : 2;
    static constexpr size_t passes = rounded_strip_columns / lanes / AnyForm::width;

    U32 codes[8][AnyForm::width][AnyForm::planes];
    F32 factors[AnyForm::parts][AnyForm::width][terms]; // only in the first sub-block of a run
};

template <class AnyForm, size_t height>
struct StagedReader {
    static constexpr size_t together = 1;
    const StagedSubBlock<AnyForm> *staged;
    const Byte *records;
    Fetcher &fetcher;

    // The left records are one stream from the second-level cache or the third.
    NK_INLINE void begin(size_t index) const {
        constexpr size_t bytes = height * sizeof(typename AnyForm::Record);
        constexpr size_t distance = 16 * line_bytes;
        NK_UNROLL
        for (size_t at = 0; at < bytes; at += line_bytes)
            prefetch_near(reinterpret_cast<uintptr_t>(records) + index * bytes + distance + at);
        fetcher.take_turn();
    }
    NK_INLINE void read(size_t index, size_t first, size_t vector, U32 (*codes)[AnyForm::planes]) const {
        NK_UNROLL
        for (size_t which = 0; which < AnyForm::planes; ++which)
            (*codes)[which] = in_register(staged[index].codes[first][vector][which]);
    }
    NK_INLINE Factors factors(size_t part, size_t vector) const {
        const auto &stored = staged->factors[part][vector];
        return {stored[0], stored[1], stored[StagedSubBlock<AnyForm>::terms - 1]};
    }
};

// See RoundedKernel::multiply_staged. Takes the rows from `row` on in tiles of `height`, and any others in a shorter
// one.
template <class AnyForm, size_t height>
[[gnu::noinline]] void multiply_tiles(const StagedProduct &given, const Runs &given_runs, const Fetcher &given_fetcher,
                                      size_t row) {
    using Staged = StagedSubBlock<AnyForm>;
    constexpr size_t record_bytes = sizeof(typename AnyForm::Record);
    const StagedProduct product = given; // copies that the stores cannot alias
    const Runs runs = given_runs;
    Fetcher fetcher = given_fetcher;
    for (; row + height <= product.rows; row += height) {
        const auto *staged = reinterpret_cast<const Staged *>(product.staged);
#pragma GCC unroll 1
        for (size_t column = 0; column < rounded_strip_columns; column += AnyForm::width * lanes) {
            RoundedTile<AnyForm, height, AnyForm::width, AnyForm::keeps_totals> tile(
                product.totals + (row * rounded_strip_columns + column) * sizeof(float), product.continues);
            const Byte *records = product.records + row * product.sub_blocks * record_bytes;
            size_t remaining = product.sub_blocks;
            do {
                const size_t count = AnyForm::has_long_runs ? smaller(runs.length, remaining) : 1;
                StagedReader<AnyForm, height> reader{staged, records, fetcher};
                tile.add_run(reader, records, count, runs.has_zeros);
                staged = opaque(staged + count);
                records = opaque(records + count * height * record_bytes);
                remaining -= count;
            } while (remaining != 0);
            tile.close();
        }
    }
    if constexpr (height > 1)
        if (row != product.rows) multiply_tiles<AnyForm, height - 1>(given, given_runs, Fetcher(fetcher), row);
}

template <class AnyForm>
void multiply_staged(const StagedProduct &product, const Runs &runs, const Upcoming &upcoming) {
    const size_t turns =
        divide_up(product.rows, AnyForm::tile_rows) * StagedSubBlock<AnyForm>::passes * product.sub_blocks;
    multiply_tiles<AnyForm, AnyForm::tile_rows>(product, runs, Fetcher(upcoming, turns), 0);
}

// A sink's `open` gives a Pass, which takes consecutive runs of `width` vectors of columns, from one sub-block of the
// piece on.
template <class AnyForm>
struct RowSink {
    // With 16 registers, a second vector's decoding would spill.
    static constexpr size_t width = vector_registers >= 32 ? AnyForm::width : 1;
    static constexpr bool is_one_row = true;

    struct Pass {
        RoundedTile<AnyForm, 1, width, true> tile;
        const Byte *records;

        template <class Reader>
        NK_INLINE void add_run(Reader &reader, size_t count, bool has_zeros) {
            tile.add_run(reader, records, count, has_zeros);
            records += count * sizeof(typename AnyForm::Record);
        }
        NK_INLINE void close() const { tile.close(); }
    };

    const Byte *records;
    Byte *totals;

    // Without `opaque`, the compiler would load the left operands of all passes ahead of the first, and spill them.
    NK_INLINE Pass open(size_t column, size_t sub_block) const {
        return {{totals + column * sizeof(float), true},
                opaque(records + sub_block * sizeof(typename AnyForm::Record))};
    }
};

template <class AnyForm>
struct StagingSink {
    static constexpr size_t width = 1;
    static constexpr bool is_one_row = false;

    struct Pass {
        StagedSubBlock<AnyForm> *target;
        size_t vector;

        template <class Reader>
        NK_INLINE void add_run(Reader &reader, size_t count, bool) {
            for (size_t index = 0; index < count; ++index) {
                reader.begin(index);
                U32 codes[Reader::together][AnyForm::planes];
                NK_UNROLL
                for (size_t at = 0; at < 8 * AnyForm::planes; ++at) {
                    const size_t step = at / AnyForm::planes;
                    if (at % (Reader::together * AnyForm::planes) == 0) reader.read(index, step, 0, codes);
                    target[index].codes[step][vector][at % AnyForm::planes] =
                        codes[step % Reader::together][at % AnyForm::planes];
                }
            }
            NK_UNROLL
            for (size_t part = 0; part < AnyForm::parts; ++part) {
                const Factors factors = reader.factors(part, 0);
                target->factors[part][vector][0] = factors.scale;
                target->factors[part][vector][1] = factors.other;
                if constexpr (AnyForm::scaling == Scaling::with_minimum)
                    target->factors[part][vector][2] = factors.minimum;
            }
            target += count;
        }
        NK_INLINE void close() const {}
    };

    StagedSubBlock<AnyForm> *staged;
    size_t sub_blocks;

    NK_INLINE Pass open(size_t column, size_t sub_block) const {
        return {staged + column / lanes / AnyForm::width * sub_blocks + sub_block, column / lanes % AnyForm::width};
    }
};

// Walk::walk(piece, runs, sink, fetcher) takes a turn of the fetcher for each sub-block of each pass.
template <class AnyForm, class Walk>
constexpr RoundedKernel make_rounded_kernel(decltype(RoundedKernel::lay) lay) {
    using Staged = StagedSubBlock<AnyForm>;
    return {
        .lay = lay,
        .record_bytes = sizeof(typename AnyForm::Record),
        .multiply_row =
            [](const RightPiece &piece, const Runs &runs, const Byte *records, Byte *totals, const Upcoming &upcoming) {
                Fetcher fetcher(upcoming, piece.sub_blocks * (rounded_strip_columns / lanes / RowSink<AnyForm>::width));
                Walk::walk(piece, runs, RowSink<AnyForm>{records, totals}, fetcher);
            },
        .stage =
            [](const RightPiece &piece, const Runs &runs, Byte *staged, const Upcoming &upcoming) {
                Fetcher fetcher(upcoming, piece.sub_blocks * (rounded_strip_columns / lanes));
                Walk::walk(piece, runs, StagingSink<AnyForm>{reinterpret_cast<Staged *>(staged), piece.sub_blocks},
                           fetcher);
            },
        .staged_bytes = Staged::passes * sizeof(Staged),
        .multiply_staged = multiply_staged<AnyForm>,
        .tile_rows = AnyForm::tile_rows};
}

} // namespace nk::NK_ISA
