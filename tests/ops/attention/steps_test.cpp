// The calls around attention: merging shards, RoPE and tiles.
#include "support/attention_steps.hpp"
#include "support/attention_typed.hpp"
#include "support/expect.hpp"

#include <cmath>

using namespace support;

namespace {

constexpr std::array<nk_type_t, 4> rope_types = {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_E4M3};

// Around the widths of vectors, and beyond what a fixed buffer would hold.
constexpr std::array<std::pair<std::size_t, std::size_t>, 11> tile_shapes = {
    {{0, 5}, {3, 0}, {1, 1}, {5, 7}, {6, 16}, {7, 17}, {5, 33}, {17, 64}, {5, 131}, {3, 2100}, {300, 3}}};

void expect_no(const std::string &error) { CHECK(error == ""); }

struct Shards {
    std::vector<StoredAttended> stored;
    std::vector<nk_matrix_t> outputs;
    std::vector<nk_matrix_t> log_sum_exps;

    Shards(const std::vector<Attended> &shards, Random &random) {
        for (const Attended &shard : shards) {
            stored.push_back(
                {Stored(shard.output, random.output_layout()), Stored(shard.log_sum_exp, random.output_layout())});
            outputs.push_back(*stored.back().output.input());
            log_sum_exps.push_back(*stored.back().log_sum_exp.input());
        }
    }

    nk_status_t merge(const Stored &output, const nk_output_t *log_sum_exp, const nk_options_t *options) const {
        return nk_attention_merge(outputs.data(), log_sum_exps.data(), stored.size(), output.output(), log_sum_exp,
                                  options);
    }
};

StoredAttended results_like(const Attended &shard, nk_type_t type, const Layout &layout) {
    return {Stored(unwritten(type, shard.output.rows, shard.output.columns), layout),
            Stored(unwritten(NK_TYPE_F32, shard.output.rows, shard.log_sum_exp.columns), layout)};
}

} // namespace

TEST_CASE("Merging weighs shards by their log-sum-exp, and ignores empty ones", "[attention][quick]") {
    Random random(530);
    const std::vector<Threading> ways = threadings();
    for (const std::size_t depth : {0, 1, 19, 80, 1024}) {
        for (const std::size_t count : {1, 2, 70}) {
            if (depth * count > 5000) continue;
            std::vector<Attended> shards;
            for (std::size_t index = 0; index < count; ++index) {
                Attended shard{random.matrix(result_types.at(random.below(3)), 5, 3 * depth),
                               awkward_scores(random, 5, 3)};
                spoil_row(shard.output, 1); // whose log-sum-exp is -infinity
                shard.log_sum_exp.set(3, 0, index == 0 ? 500 : 499);
                shard.log_sum_exp.set(3, 1, index == 0 ? -500 : -800);
                shards.push_back(shard);
            }
            const Shards given(shards, random);
            const nk_type_t type = result_types.at(random.below(3));
            const StoredAttended results = results_like(shards[0], type, random.output_layout());
            succeed(given.merge(results.output, results.log_sum_exp.output(), nullptr));
            CAPTURE(depth, count);
            expect_no(merge_error(shards, results.read()));

            const Stored alone = results_like(shards[0], type, {}).output;
            ways[random.below(ways.size())].run([&](auto *options) { return given.merge(alone, nullptr, options); }, 0);
            expect_same(with_plain_nans(alone.read()), with_plain_nans(results.output.read()));

            const StoredAttended &last = given.stored.back();
            succeed(given.merge(last.output, last.log_sum_exp.output(), nullptr));
            expect_no(merge_error(shards, last.read()));
        }
    }
}

TEST_CASE("Merged shards of the keys give the attention of them all", "[attention]") {
    Random random(531);
    Attention whole = random_attention(random, {NK_TYPE_F32}, {4, 2, 24}, {{6, 300}});
    whole.sinks = {1, 2, 3, 4};
    std::vector<Attended> shards;
    for (const Offsets &range : {Offsets{0, 7}, Offsets{7, 7}, Offsets{7, 300}}) {
        Attention shard = whole;
        shard.key_offsets = range;
        shard.key_lengths = {range[1] - range[0]};
        if (range[0] != 0) shard.sinks.clear();
        shards.push_back(attend(shard));
    }
    const StoredAttended results = results_like(shards[0], NK_TYPE_F32, {});
    succeed(Shards(shards, random).merge(results.output, results.log_sum_exp.output(), nullptr));
    expect_no(accuracy_error(whole, results.read()));
}

TEST_CASE("RoPE has the defined bits for each pairing and part of a head", "[attention][quick]") {
    Random random(532);
    const std::vector<Threading> ways = threadings();
    for (const nk_type_t type : rope_types) {
        for (const nk_pairing_t pairing : {NK_PAIRING_SPLIT_HALF, NK_PAIRING_INTERLEAVED}) {
            // Depth, first element and pairs.
            for (const std::array<std::size_t, 3> &shape : {std::array<std::size_t, 3>{2, 0, 1},
                                                            {6, 2, 0},
                                                            {80, 0, 40},
                                                            {96, 0, 12},
                                                            {44, 5, 17},
                                                            {576, 512, 32},
                                                            {1024, 0, 512}}) {
                const auto [depth, first, pairs] = shape;
                const std::size_t heads = depth > 100 ? 1 : depth == 44 ? 19 : 3;
                const std::size_t rows = random.extent(7);
                const Fill fill = random.below(3) == 0 ? Fill::any_bits : Fill::ordinary;
                Matrix x = random.matrix(type, rows, heads * depth, fill);
                if (first != 0) x.codes[0] = x.format().mask(); // a NaN that a conversion would change
                const Matrix cosines = random.matrix(NK_TYPE_F32, rows, pairs);
                const Matrix sines = random.matrix(NK_TYPE_F32, rows, pairs);
                const Stored stored(x, random.output_layout());
                const Stored stored_cosines(cosines, random.output_layout());
                const Stored stored_sines(sines, random.output_layout());
                const nk_rope_t rope{sizeof rope, heads, pairing, 0, first};
                ways[random.below(ways.size())].run(
                    [&](const nk_options_t *options) {
                        return nk_rope(stored.output(), stored_cosines.input(), stored_sines.input(), &rope, options);
                    },
                    0);
                const Matrix expected = rotated(x, heads, first, pairing == NK_PAIRING_INTERLEAVED, cosines, sines);
                INFO("pairing " << pairing << ", first " << shape[1] << ", pairs " << shape[2]);
                if (fill == Fill::any_bits)
                    expect_same(with_plain_nans(stored.read()), with_plain_nans(expected));
                else
                    expect_same(stored.read(), expected);
            }
        }
    }
}

TEST_CASE("Typed RoPE turns its section of a fused buffer and nothing else", "[attention]") {
    Random random(533);
    for (const nk_type_t type : rope_types) {
        // Of four heads of depth 36, the middle two turn.
        const Matrix fused = random.matrix(type, 5, 144);
        const Matrix cosines = random.matrix(NK_TYPE_F32, 5, 18);
        const Matrix sines = random.matrix(NK_TYPE_F32, 5, 18);
        const Stored stored(fused);
        nk_output_t section = *stored.output();
        section.data = static_cast<std::uint8_t *>(stored.data()) + fused.format().bytes(36);
        section.columns = 72;
        succeed(typed_rope(section, 2, Stored(cosines).data(), Stored(sines).data()));
        const Matrix result = stored.read();
        expect_same(result.block(0, 5, 36, 72), rotated(fused.block(0, 5, 36, 72), 2, 0, false, cosines, sines));
        for (const std::size_t column : {0, 108})
            expect_same(result.block(0, 5, column, 36), fused.block(0, 5, column, 36));
        section.rows = 0;
        succeed(typed_rope(section, 2, nullptr, nullptr));
    }
}

TEST_CASE("RoPE's angles are computed in f64", "[attention][once]") {
    Random random(534);
    expect_no(angles_error(random, {}, 64, 10'000, {}, 1));
    expect_no(angles_error(random, {0, -5, 131'071, 16'777'217, 5'000'000'001}, 40, 500'000, {}, 1));
    expect_no(angles_error(random, {3, 1'000'000}, 3, 1e6, {1, 8, 0.3}, -1.25));
    expect_no(angles_error(random, {77}, 512, 0.5, {}, 0.1));
    expect_no(angles_error(random, {77}, 0, 2, {}, 1));
}

TEST_CASE("Tiles multiply and add for each pair of operand types", "[attention][tile][quick]") {
    Random random(535);
    for (const nk_type_t left : result_types)
        for (const nk_type_t right : result_types)
            for (const Shape shape : {Shape{1, 1, 1}, Shape{3, 5, 0}, Shape{0, 4, 4}, Shape{13, 67, 33},
                                      Shape{7, 17, 600}, Shape{32, 64, 16}})
                expect_no(multiply_add_error(random, left, right, shape.rows, shape.columns, shape.depth));

    const Stored c(Matrix(NK_TYPE_F32, 1, 1));
    succeed(nk_tile_multiply_add(Stored(Matrix(NK_TYPE_F32, 1, 1)).input(),
                                 Stored(Matrix(NK_TYPE_F32, 1, 1, {INFINITY})).input(), c.output(), nullptr));
    CHECK(std::isnan(c.read().value(0, 0)));
}

TEST_CASE("Tiles multiply and add in f64, in bytes and in the other types of dots", "[attention][tile][quick]") {
    Random random(541);
    for (const Kernel &kernel : kernels()) {
        if (kernel.flags != 0) continue;
        INFO(describe(kernel));
        for (const Shape shape : {Shape{3, 5, 0}, Shape{13, 35, 70}}) {
            const Product product = random_product(random, kernel, shape);
            const Matrix start = random.matrix(kernel.result, shape.rows, shape.columns);
            const Stored c(start, random.output_layout());
            const Stored a(product.a, random.input_layout());
            const Stored b(product.b, random.input_layout());
            succeed(nk_tile_multiply_add(a.input(), b.input(), c.output(), nullptr));
            expect_accurate(product, c.read(), &start);
        }
    }

    const Stored deep(Matrix(NK_TYPE_I8, 1, 131'072));
    const Stored c(Matrix(NK_TYPE_I32, 1, 1));
    expect_error(nk_tile_multiply_add(deep.input(), deep.input(), c.output(), nullptr), NK_ERROR_DEPTH_OVERFLOW,
                 "depth");
}

TEST_CASE("Tiles of any type are filled with any value", "[attention][tile]") {
    Random random(542);
    for (const reference::Format &format : reference::formats()) {
        for (const double value :
             {-0.0, 2.5, -3.5, 1 + 0x1p-8 + 0x1p-40, 3e9, 0x1p63, -1e300, HUGE_VAL, std::nan("")}) {
            for (const auto &[rows, columns] : {tile_shapes[0], tile_shapes[1], tile_shapes[3], tile_shapes[8]}) {
                CAPTURE(format.name, value);
                const Stored tile(unwritten(format.type, rows, columns), random.output_layout());
                succeed(nk_tile_fill(tile.output(), value, nullptr));
                expect_same(tile.read(), Matrix(format.type, rows, columns, {value}));
            }
        }
    }

    // The spare bits of a row's last byte become zero.
    Bytes bits(17, 0xFF);
    const nk_output_t row{bits.data(), NK_TYPE_U1, 0, 1, 131, 0, 0};
    succeed(nk_tile_fill(&row, 1, nullptr));
    CHECK(bits.back() == 0b111);
}

TEST_CASE("Tiles of any type are copied and zeroed", "[attention][tile]") {
    Random random(536);
    const std::vector<nk_type_t> types = reference::packable_types();
    for (const nk_type_t type : types) {
        for (const auto &[rows, columns] : {tile_shapes[1], tile_shapes[3], tile_shapes[8]}) {
            const Matrix source = random.matrix(types[random.below(types.size())], rows, columns, Fill::any_bits);
            const Stored target(unwritten(type, rows, columns), random.output_layout());
            succeed(nk_tile_copy(Stored(source, random.output_layout()).input(), target.output(), nullptr));
            expect_same(target.read(), source.converted(type));
            succeed(nk_tile_zero(target.output(), nullptr));
            expect_same(target.read(), Matrix(type, rows, columns));
        }
    }
}

TEST_CASE("Tiles are scaled and masked by a band or by a mask", "[attention][tile][quick]") {
    Random random(537);
    for (const auto &[rows, columns] : tile_shapes) {
        const Matrix scores = awkward_scores(random, rows, columns);
        INFO(describe(scores));
        for (const Band &band : {Band{}, causal, Band{0, 0}, Band{20, 3}, Band{unbounded - 1, 1}})
            for (const std::int64_t position : {std::int64_t{-2}, std::int64_t{18}, INT64_MIN, INT64_MAX - 300})
                if (columns < 200 || position == 18) expect_no(scale_band_error(random, scores, position, band));
        for (const nk_type_t type : mask_types)
            expect_no(scale_mask_error(random, scores, random_mask(random, type, random.below(2) ? rows : 1, columns)));
        expect_no(scale_mask_error(random, scores, Matrix(NK_TYPE_F16, 1, columns, {-HUGE_VALL})));
    }
}

TEST_CASE("A finite f64 mask entry beyond the range of f32 leaves a tile's score finite", "[attention][tile]") {
    const Stored scores(Matrix(NK_TYPE_F32, 1, 3));
    const Stored mask(Matrix(NK_TYPE_F64, 1, 3, {-1e39L, 1e300L, -HUGE_VALL}));
    succeed(nk_tile_scale_mask(scores.output(), 1, mask.input(), nullptr));
    expect_same(scores.read(), Matrix(NK_TYPE_F32, 1, 3, {-0x1.FFFFFEp127L, 0x1.FFFFFEp127L, -HUGE_VALL}));
}

TEST_CASE("The row-wise tile calls and the softmax step follow their definitions", "[attention][tile][quick]") {
    Random random(538);
    for (const auto &[rows, columns] : tile_shapes) {
        for (const Matrix &tile : {random.matrix(NK_TYPE_F32, rows, columns), awkward_scores(random, rows, columns)}) {
            INFO(describe(tile));
            expect_no(row_calls_error(random, tile));
            expect_no(exp_difference_error(random, tile, {8, -INFINITY, 0, -60, 95}));
            expect_no(softmax_step_error(random, tile, NK_TYPE_F32, true));
            for (const nk_type_t type : result_types) {
                expect_no(softmax_step_error(random, tile, type, false));
                expect_no(write_results_error(random, tile, type));
            }
        }
    }
}

TEST_CASE("The masked softmax step has the bits of its three calls", "[attention][tile][same-bits]") {
    Random random(543);
    for (const auto &[rows, columns] : tile_shapes) {
        const Matrix scores = awkward_scores(random, rows, columns);
        const auto middle = static_cast<std::int64_t>(columns / 2);
        INFO(describe(scores));
        for (const Band &band : {Band{}, causal, Band{40, 3}}) {
            const nk_type_t mask_type = mask_types.at(random.below(mask_types.size()));
            const Matrix mask = random_mask(random, mask_type, random.below(2) == 0 ? rows : 1, columns);
            for (const Matrix *given : {&mask, static_cast<const Matrix *>(nullptr)}) {
                expect_no(masked_step_error(random, scores, middle, band, given, NK_TYPE_F32, true));
                expect_no(masked_step_error(random, scores, -2, band, given, result_types.at(random.below(3)), false));
            }
        }
    }
}

TEST_CASE("The exponential of a tile keeps its bound over the whole range", "[attention][tile][quick]") {
    Random random(539);
    Matrix sweep(NK_TYPE_F32, 1, 4000);
    for (std::size_t index = 0; index < sweep.columns; ++index) sweep.set(0, index, index * 0.0501L - 110);
    expect_no(exp_difference_error(random, sweep, {0}));
    expect_no(exp_difference_error(random, Matrix(NK_TYPE_F32, 1, 5, {-3e38, 3e38, INFINITY, 1e-40, -1e9}), {0}));
}
