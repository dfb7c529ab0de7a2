// Attention gives the reference's values, and the same bits by every route.
//
// The shapes cross the library's borders: tiles of 128 keys, spans of 512, and few rows against many.
#include "support/attention_typed.hpp"
#include "support/expect.hpp"
#include "support/float_mode.hpp"

#include <cmath>
#include <cstring>

using namespace support;

namespace {

void expect_none(const std::string &problem) { CHECK(problem == ""); }

void expect_right(const Attention &problem) { expect_none(accuracy_error(problem, attend(problem))); }

// Packed and paged, alone and on a pool, the results have the bits of `expected`.
void expect_on_each_route(const Attention &problem, const Attended &expected) {
    INFO(describe(problem));
    Random random(500);
    const Pool pool = make_pool(3);
    const StoredAttention stored(problem);
    PagedCache cache(problem, 48, random);
    cache.grow(problem, problem.key_lengths);
    for (const nk_executor_t *executor : {nk_pool_executor(nullptr), nk_pool_executor(pool.get())}) {
        expect_none(difference(stored.attend(executor), expected));
        expect_none(difference(cache.attend(stored, executor), expected));
    }
}

// With queries of zeros every visible key weighs the same. `values` has one number for each key, or one for all.
void expect_means(nk_type_t type, const Segment &segment, const Band &band, const std::vector<long double> &values,
                  const std::vector<long double> &means) {
    Random random(501);
    for (const std::size_t heads : {1, 40}) {
        Attention problem = random_attention(random, {type}, {heads, 1, 1}, {segment}, band);
        problem.queries = Matrix(type, segment.queries, heads);
        problem.values = Matrix(type, segment.keys, 1, values);
        const Attended result = attend(problem);
        expect_none(accuracy_error(problem, result));
        expect_same(result.output.block(0, segment.queries, heads - 1, 1),
                    Matrix(NK_TYPE_F32, segment.queries, 1, means));
        expect_on_each_route(problem, result);
    }
}

} // namespace

TEST_CASE("Decode and prefill are accurate for every cache type, rounded to bf16 or not", "[attention][quick]") {
    Random random(499);
    for (const nk_type_t type : cache_types) {
        Attention problem =
            random_attention(random, {type, NK_TYPE_F32}, {6, 2, 40, 37}, {{1, 133, 2}, {14, 17}}, causal);
        expect_right(problem);
        problem.flags = NK_FLAG_ROUND_TO_BF16;
        expect_right(problem);
    }
}

TEST_CASE("Attention is accurate for every cache type, group of heads and depth", "[attention]") {
    Random random(502);
    for (const nk_type_t type : cache_types) {
        for (const Heads &heads : {Heads{2, 2, 1}, Heads{6, 2, 80}, Heads{4, 1, 96}, Heads{7, 1, 112}, Heads{32, 1, 17},
                                   Heads{3, 1, 576, 512}, Heads{1, 1, 1024}, Heads{4, 1, 3, 1024}}) {
            const std::uint32_t keys = heads.key_depth + heads.value_depth > 1000 ? 20 : 133;
            expect_right(random_attention(random, {type}, heads, {{1, keys, 2}, {14, 17}}, causal));
        }
    }
}

TEST_CASE("The deepest heads are accurate for many rows across tiles", "[attention][slow]") {
    Random random(503);
    for (const nk_type_t type : cache_types)
        expect_right(random_attention(random, {type, NK_TYPE_F32}, {4, 1, 1024}, {{13, 130}}, causal));
}

TEST_CASE("Each band shows the right keys of a ragged batch, at negative positions too", "[attention]") {
    Random random(504);
    const std::vector<Segment> batch = {{9, 4, 3}, {0, 30}, {3, 0, 5}, {0, 0}, {1, 513}, {20, 135, 1}, {140, 7}};
    for (const nk_type_t type : cache_types)
        for (const Band &band : {Band{}, causal, Band{0, 0}, Band{127, 0}, Band{5, 3}, Band{2, unbounded},
                                 Band{unbounded - 1, unbounded - 1}, Band{std::size_t{1} << 32, 1}})
            expect_right(random_attention(random, {type}, {3, 1, 5}, batch, band));
}

TEST_CASE("Any mix of types, layouts and features is accurate, and its layout changes no bit", "[attention]") {
    Random random(505);
    for (int trial = 0; trial < 80; ++trial) {
        const StoredAttention stored(any_attention(random), &random);
        INFO(describe(stored.problem));
        const Attended plain = attend(stored.problem);
        expect_none(accuracy_error(stored.problem, plain));

        const nk_type_t type = result_types.at(trial % 3);
        const StoredAttended results = stored.make_results(type, &random);
        const nk_options_t options = make_options(stored.problem.flags);
        succeed(stored.call(results, &options));
        expect_none(difference(results.read(), {plain.output.converted(type), plain.log_sum_exp}));

        PagedCache cache(stored.problem, 16 * random.extent(5), random);
        cache.grow(stored.problem, stored.problem.key_lengths);
        expect_none(difference(cache.attend(stored), plain));
    }
}

TEST_CASE("A mask of any type applies by call, by token or by head", "[attention]") {
    Random random(506);
    for (const nk_type_t type : mask_types) {
        for (const std::size_t rows : {1, 21, 21 * 4}) {
            Attention problem = random_attention(random, {cache_types.at(random.below(5))}, {4, 2, 6},
                                                 {{1, 530}, {0, 600}, {20, 131}}, rows == 1 ? Band{} : causal);
            problem.mask = random_mask(random, type, rows, 530 + random.below(2)); // the longest segment has no query
            const long double hidden = problem.mask->format().is_float() ? -HUGE_VALL : 0;
            if (rows > 1) problem.mask->put_rows(5, Matrix(type, 1, problem.mask->columns, {hidden}));
            expect_none(accuracy_error(problem, StoredAttention(problem, &random).attend()));
        }
    }
}

TEST_CASE("Scales, caps, sinks and masks may be extreme", "[attention][quick]") {
    Random random(507);
    const std::vector<void (*)(Attention &)> variants = {
        [](Attention &problem) { problem.scale = 0; },
        [](Attention &problem) { problem.scale = -0.0F; },
        [](Attention &problem) { problem.scale *= 60; }, // most weights underflow
        [](Attention &problem) { problem.scale *= 1000, problem.soft_cap = 30; },
        [](Attention &problem) { problem.soft_cap = 1e-3F; },
        [](Attention &problem) {
            problem.sinks = {-INFINITY, 200};
        },
        [](Attention &problem) {
            problem.slopes = {2, -0.5F};
        },
        [](Attention &problem) {
            problem.mask = Matrix(NK_TYPE_F32, 1, 600, {-1e30, 0, -3e38});
        },
        [](Attention &problem) { problem.mask = Matrix(NK_TYPE_F32, 1, 600, {-1000}); },
    };
    for (const nk_type_t type : cache_types) {
        for (const auto vary : variants) {
            Attention problem = random_attention(random, {type}, {2, 1, 9}, {{2, 600}, {30, 20}}, {unbounded, 1});
            vary(problem);
            if (problem.mask) problem.band = {}; // so that every row sees an ordinary score
            expect_right(problem);
        }
    }
}

TEST_CASE("An 8-bit cache scales each token's head on its own", "[attention]") {
    Random random(508);
    for (const nk_type_t type : {NK_TYPE_E4M3, NK_TYPE_I8}) {
        for (const Band &band : {Band{0, 0}, Band{3, 0}}) {
            Attention problem =
                random_attention(random, {type, NK_TYPE_F32, NK_TYPE_F32}, {4, 2, 19}, {{40, 150}, {1, 9}}, band);
            for (std::size_t index = 0; index < problem.values.codes.size(); ++index) {
                const std::size_t row = index / 38;
                const std::size_t column = index % 38;
                const int exponent = static_cast<int>(index / 19 % 7) * 20 - 60;
                problem.values.set(row, column, std::ldexp(problem.values.value(row, column), exponent));
            }
            problem.keys.put_rows(120, Matrix(NK_TYPE_F32, 1, 38));
            problem.values.put_rows(121, Matrix(NK_TYPE_F32, 1, 38));
            problem.keys.set(130, 2, INFINITY); // each makes one whole head NaN
            problem.values.set(140, 20, -HUGE_VALL);
            expect_right(problem);
        }
    }
}

TEST_CASE("Every code of an 8-bit cache has its value, as a key and as a value", "[attention]") {
    Random random(509);
    for (const nk_type_t type : {NK_TYPE_E4M3, NK_TYPE_I8}) {
        for (const std::size_t heads : {1, 40}) {
            Attention problem = random_attention(random, {type}, {heads, 1, 1}, {{256, 256}}, {0, 0});
            for (std::size_t code = 0; code < 256; ++code) problem.values.codes[code] = code;
            expect_right(problem);
            std::swap(problem.keys, problem.values);
            expect_right(problem);
        }
    }
}

TEST_CASE("Attention gives the known means: masked rows, windows and long narrow sums", "[attention]") {
    for (const nk_type_t type : cache_types) {
        expect_means(type, {3, 1}, causal, {7}, {0, 0, 7});
        expect_means(type, {2, 5}, causal, {0, 1, 2, 3, 4}, {1.5, 2});
        expect_means(type, {2, 5}, {1, 0}, {0, 1, 2, 3, 4}, {2.5, 3.5});
        expect_means(type, {1, 4096}, {}, {32}, {32});
    }
}

TEST_CASE("A finite f64 mask entry beyond the range of f32 does not hide its key", "[attention][edges]") {
    Random random(520);
    for (const long double entry : {-1e39L, -0x1.FFFFFFFFFFFFFp1023L, 1e39L}) {
        Attention problem = random_attention(random, {NK_TYPE_F32}, {1, 1, 1}, {{1, 2}});
        problem.values = Matrix(NK_TYPE_F32, 2, 1, {7, 9});
        problem.mask = Matrix(NK_TYPE_F64, 1, 2, {entry, -HUGE_VALL});
        CHECK(attend(problem).output.value(0, 0) == 7);
    }
}

TEST_CASE("Attention stays finite while the keys times the largest value fit f32", "[attention][edges]") {
    Random random(521);
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_I8, NK_TYPE_E4M3})
        for (const std::uint32_t keys : {1, 1000}) {
            Attention problem = random_attention(random, {type, NK_TYPE_F32, NK_TYPE_F32}, {1, 1, 1}, {{1, keys}});
            problem.queries = Matrix(NK_TYPE_F32, 1, 1);
            problem.values = Matrix(NK_TYPE_F32, keys, 1, {keys == 1 ? 0x1.FFFFFEp127L : 3e35L});
            CHECK(attend(problem).output.value(0, 0) == Approx(problem.values.value(0, 0)).epsilon(1e-4));
        }
}

TEST_CASE("Attention takes empty shapes, and leaves the rows before the first offset", "[attention]") {
    Random random(510);
    for (const nk_type_t type : cache_types) {
        for (const Heads &heads : {Heads{2, 1, 4}, Heads{2, 1, 0, 4}, Heads{2, 1, 4, 0}, Heads{2, 2, 0}})
            for (const std::vector<Segment> &batch : {std::vector<Segment>{}, {{0, 0}}, {{0, 5}}, {{5, 0}}, {{2, 3}}})
                expect_right(random_attention(random, {type}, heads, batch));

        Attention problem = random_attention(random, {type}, {2, 1, 4}, {{5, 9}, {2, 6}}, causal);
        problem.query_offsets[0] = 3;
        problem.key_offsets[0] = 2;
        problem.key_lengths[0] = 7;
        const Attended result = attend(problem);
        expect_none(accuracy_error(problem, result));
        expect_same(result.output.row_range(0, 3), unwritten(NK_TYPE_F32, 3, 8));
    }
}

TEST_CASE("NaN in a query makes its own row NaN and changes no other", "[attention]") {
    Random random(511);
    for (const nk_type_t type : cache_types) {
        for (const std::uint32_t tokens : {1, 30}) {
            Attention problem =
                random_attention(random, {type, type == NK_TYPE_I8 ? NK_TYPE_BF16 : type}, {3, 1, 8}, {{tokens, 600}});
            problem.soft_cap = tokens == 1 ? 0 : 5;
            Attended expected = attend(problem);
            problem.queries.set(tokens / 2, 8 + 5, NAN);
            expected.log_sum_exp.set(tokens / 2, 1, NAN);
            for (std::size_t column = 8; column < 16; ++column) expected.output.set(tokens / 2, column, NAN);
            const Attended result = attend(problem);
            expect_none(difference({with_plain_nans(result.output), with_plain_nans(result.log_sum_exp)}, expected));
        }
    }
}

TEST_CASE("Keys and values that a row does not see may be NaN or infinite", "[attention]") {
    Random random(512);
    for (const nk_type_t type : cache_types) {
        for (const std::uint32_t tokens : {2, 60}) {
            const AttentionTypes types{type, NK_TYPE_BF16, type == NK_TYPE_I8 ? NK_TYPE_F32 : type};
            Attention problem = random_attention(random, types, {2, 1, 20}, {{tokens, 700}}, {300, 0});
            const std::size_t first_seen = 700 - tokens - 300;
            if (tokens == 2) add_every_feature(random, problem);
            problem.mask = random_mask(random, tokens == 2 ? NK_TYPE_F16 : NK_TYPE_U1, 1, 700);
            const Attended clean = attend(problem);
            for (std::size_t key = 0; key < 700; ++key) {
                if (key >= first_seen && reference::mask_term(*problem.mask, 0, key) != -HUGE_VAL) continue;
                spoil_row(problem.keys, key);
                spoil_row(problem.values, key);
            }
            expect_on_each_route(problem, clean);

            // The first row alone sees one key, and the last row another; the rows between share their tiles.
            problem = random_attention(random, types, {2, 1, 20}, {{tokens + 1, 700}}, {300, 0});
            const Attended before = attend(problem);
            for (const std::size_t key : {first_seen - 1, std::size_t{699}}) {
                spoil_row(problem.values, key);
                if (key == 699) spoil_row(problem.keys, key);
            }
            const Attended after = attend(problem);
            expect_same(after.output.row_range(1, tokens - 1), before.output.row_range(1, tokens - 1));
            CHECK_FALSE((std::isfinite(after.output.value(0, 0)) || std::isfinite(after.output.value(tokens, 0))));
        }
    }
}

TEST_CASE("Typed calls in any windows write just their share of the general call's bits", "[attention][same-bits]") {
    Random random(513);
    for (const nk_type_t type : cache_types) {
        const std::vector<Segment> batch = {{3, 530, 4}, {0, 17}, {4, 0}, {21, 130}, {5, 2, 1}};
        expect_none(windows_error(StoredAttention(random_attention(random, {type}, {6, 2, 7}, batch, causal)), random));
        expect_none(
            windows_error(StoredAttention(random_attention(random, {type}, {7, 1, 16}, batch, {9, 2})), random));
        expect_none(windows_error(StoredAttention(random_attention(random, {type}, {3, 3, 1}, {{9, 16}})), random));
        expect_none(windows_error(StoredAttention(random_attention(random, {type}, {2, 2, 5}, {})), random));
    }
}

TEST_CASE("Prefill, chunks and decode give the same bits, packed and paged", "[attention][same-bits]") {
    Random random(514);
    const Pool pool = make_pool(3);
    for (const nk_type_t type : cache_types) {
        for (const bool plain : {true, false}) {
            const AttentionTypes types = plain ? AttentionTypes{type} : AttentionTypes{type, NK_TYPE_F32, NK_TYPE_F32};
            Attention problem = plain ? random_attention(random, types, {4, 1, 24}, {{70, 550}}, causal)
                                      : random_attention(random, types, {3, 1, 9, 18}, {{50, 1050}}, {530, 0});
            if (!plain) add_every_feature(random, problem);
            INFO(describe(problem));
            const StoredAttention stored(problem);
            const Attended whole = stored.attend();
            expect_none(difference(attend_in_steps(stored, 0, {1, 17, 2, 40}), whole));
            expect_none(difference(attend_in_steps(stored, 16, {1}), whole));
            expect_none(difference(attend_in_steps(stored, 48, {5, 1, 29}, nk_pool_executor(pool.get())), whole));
            expect_none(difference(attend_in_steps(stored, 256, {45, 3}), whole));
        }
    }
}

TEST_CASE("A whole prefill from the first token is accurate and equals its decode", "[attention][same-bits][slow]") {
    Random random(515);
    for (const nk_type_t type : cache_types) {
        const StoredAttention stored(random_attention(random, {type}, {2, 1, 6}, {{530, 530}}, causal));
        const Attended whole = stored.attend();
        expect_none(accuracy_error(stored.problem, whole));
        expect_none(difference(attend_in_steps(stored, 48, {1}), whole));
    }
}

TEST_CASE("Threads and parts change no bit of a pack or a result", "[attention][same-bits]") {
    Random random(516);
    const std::vector<Threading> ways = threadings();
    for (const nk_type_t type : cache_types) {
        const Attention mixed = random_attention(random, {type}, {4, 2, 8}, {{1, 1100}, {40, 140}, {2, 0}}, causal);
        expect_none(threading_error(StoredAttention(mixed), ways, random));

        // Few rows, so that threads share out the keys; one value that the mask hides is not finite.
        Attention decode = random_attention(random, {type, NK_TYPE_F32}, {3, 1, 8}, {{2, 2100}}, {1500, 0});
        add_every_feature(random, decode);
        decode.mask = Matrix(NK_TYPE_U8, 1, 2100, {1, 1, 0});
        spoil_row(decode.values, 1400);
        expect_none(threading_error(StoredAttention(decode), ways, random));
    }
}

TEST_CASE("Seven threads share one long sequence with one KV head", "[attention][same-bits][slow]") {
    Random random(517);
    const Pool pool = make_pool(7);
    for (const nk_type_t type : cache_types) {
        Attention problem = random_attention(random, {type}, {2, 1, 2}, {{1, 53'001}}, causal);
        if (type == NK_TYPE_F16) problem.sinks = {11, -2};
        const StoredAttention stored(problem);
        const Attended alone = stored.attend();
        expect_none(accuracy_error(problem, alone));
        expect_none(difference(stored.attend(nk_pool_executor(pool.get())), alone));
        expect_none(difference(attend_in_steps(stored, 48, {1}, nk_pool_executor(pool.get())), alone));

        std::size_t most_tasks = 0;
        const nk_parallel_for_t count_tasks = [](void *most, std::size_t count, nk_task_t task, void *context) {
            *static_cast<std::size_t *>(most) = std::max(*static_cast<std::size_t *>(most), count);
            while (count != 0) task(context, --count);
        };
        const nk_executor_t counting{count_tasks, &most_tasks, 7};
        expect_none(difference(stored.attend(&counting), alone));
        CHECK(most_tasks >= 7);
    }
}

TEST_CASE("Many callers on small stacks share one attention pack", "[attention][same-bits]") {
    Random random(518);
    const StoredAttention stored(random_attention(random, {NK_TYPE_E4M3}, {4, 1, 1024}, {{13, 20}}, causal));
    std::vector<Attended> results(8, stored.make_results().read());
    run_at_once(results.size(), [&](std::size_t caller) { results[caller] = stored.attend(); });
    for (const Attended &result : results) expect_none(difference(result, stored.attend()));
}

TEST_CASE("The host's floating-point mode changes no bit of attention", "[attention][same-bits]") {
    Random random(519);
    const Pool pool = make_pool(2);
    for (const nk_type_t type : cache_types) {
        Attention problem = random_attention(random, {type, NK_TYPE_F32, NK_TYPE_F32}, {2, 1, 9}, {{3, 1100}}, causal);
        add_every_feature(random, problem);
        problem.values.put_rows(7, Matrix(NK_TYPE_F32, 1, 9, {1e-39, -3e-40}));
        const StoredAttention stored(problem);
        const Attended expected = stored.attend();
        for (const FloatMode mode : unusual_float_modes()) {
            const Buffer packed(stored.packed.size());
            const StoredAttended results = stored.make_results();
            const nk_options_t options = make_options(0, nk_pool_executor(pool.get()));
            run_in_float_mode(mode, [&] {
                succeed(stored.pack_into(packed, &options));
                succeed(stored.call(results, &options));
            });
            expect_none(packed.read() == stored.packed.read() ? difference(results.read(), expected) : "other bytes");
        }
    }
}

TEST_CASE("Attention takes rows that are more than 2^32 bytes apart", "[attention][once]") {
    constexpr std::size_t far = std::size_t{1} << 32;
    constexpr std::size_t row_bytes = 64;
    Random random(543);
    const StoredAttention stored(random_attention(random, {NK_TYPE_F32}, {2, 2, 8}, {{3, 3}}, causal));
    const StoredAttended results = stored.make_results();
    const Attended expected = stored.attend();
    TypedAttention typed(stored, results);
    typed.key_stride = typed.value_stride = typed.query_stride = typed.output_stride = far + row_bytes;
    std::vector<Reservation> mappings;
    for (void **matrix : {&typed.keys, &typed.values, &typed.queries, &typed.output}) {
        Reservation &mapping = mappings.emplace_back(3 * far);
        const auto *compact = static_cast<const std::uint8_t *>(*matrix);
        for (const std::size_t row : {2, 1, 0}) {
            *matrix = mapping.open(row * far, 4096) + row * row_bytes;
            std::memcpy(*matrix, compact + row * row_bytes, row_bytes);
        }
    }
    succeed(typed.pack());
    succeed(typed.attend());
    for (const std::size_t row : {0, 1, 2})
        std::memcpy(static_cast<std::uint8_t *>(results.output.data()) + row * row_bytes,
                    static_cast<const std::uint8_t *>(typed.output) + row * typed.output_stride, row_bytes);
    expect_none(difference(results.read(), expected));
}
