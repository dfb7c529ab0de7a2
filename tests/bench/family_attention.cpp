// Attention, whose shapes are "SEGMENTSxQUERIESxKEYS-HEADSxKV_HEADSxDEPTH". Each family's name starts "attention-":
//
//     prefill/, ragged/  against the peak, counting the keys that a query sees
//     decode/            against the bandwidth, counting the keys' and values' own bytes; 8 bits against bf16 too
//     pytorch/, ggml/    against that peer, on the type that ends the subject
//     paged/             shuffled pages against a pack
//     strided/           the caller's own rows, ordered by token or by head, against a pack
//     scaling/           two threads against one
//     window/            a sliding window at the end of many keys against the same at the end of few
//     subnormal/         scores of which most are 90 to 100 below the maximum, against ordinary ones
#include "attender.hpp"
#include "families.hpp"
#include "growth.hpp"
#include "peer_ggml.hpp"

#include <random>

namespace bench {
namespace {

constexpr std::array<size_t, 2> page_sizes{16, 256};

/// The coarsest is ggml's Q8_0, which rounds all three operands to 8 bits and is off by about 0.6%.
constexpr double peer_tolerance = 0.02;

class Cases {
  public:
    explicit Cases(Session &session)
        : session_(session), settings_(session.settings()), heads_(usual_heads(settings_)) {}

    void prefill(nk_type_t type) {
        const auto of_length = [&](size_t length) {
            const size_t tokens = sized_length(settings_, length);
            return Attender(type, AttentionShape::batch(heads_, 1, tokens, tokens));
        };
        Attender attender = of_length(2048);
        run(attender, attender.describe("prefill"));
        against_pytorch_alike(attender, "-prefill-");
        // ggml has tiles only for f16. In the other types it goes row by row, and 2,048 tokens take ten seconds.
        Attender shorter = of_length(512);
        against_ggml_alike(type == NK_TYPE_F16 ? attender : shorter, "-prefill-");
        if (type == NK_TYPE_F32 || type == NK_TYPE_BF16) two_threads_against_one(attender, "-prefill");
        if (type != NK_TYPE_BF16) return;
        paged_against_packed(attender, "-prefill-");
        // Where bf16 is not a peer's fastest type, these are.
        against_pytorch(attender, "-prefill-", NK_TYPE_F32);
        against_ggml(attender, "-prefill-", "f16");
    }

    /// The heads are `divisor` times shallower than usual, here and in `ragged`.
    void shallow_prefill(nk_type_t type, size_t divisor) {
        const size_t tokens = sized_length(settings_, 2048);
        Attender attender(
            type, AttentionShape::batch({heads_.query, heads_.key_value, heads_.depth / divisor}, 1, tokens, tokens));
        run(attender, attender.describe("prefill"));
    }

    void ragged(nk_type_t type, bool causal, size_t divisor = 2) {
        AttentionShape shape{{heads_.query, heads_.key_value, heads_.depth / divisor}};
        shape.keys_after = causal ? 0 : SIZE_MAX;
        std::minstd_rand generator; // whose numbers, unlike a distribution's, are the same in every C++ library
        for (size_t segment = 0; segment < 64; ++segment) {
            const size_t tokens = sized_length(settings_, 16 + generator() % (512 - 16 + 1));
            shape.add_segment(tokens, tokens);
        }
        Attender attender(type, shape);
        run(attender, attender.describe("ragged", causal ? "" : "-bidirectional"));
    }

    void decode() {
        const AttentionShape shape = AttentionShape::batch(heads_, 8, 1, sized_length(settings_, 8192));
        Attender bf16(NK_TYPE_BF16, shape, settings_.memory_bytes);
        for (const nk_type_t type : cache_types) {
            Attender other(type, shape, settings_.memory_bytes);
            Attender &attender = type == NK_TYPE_BF16 ? bf16 : other;
            run(attender, attender.describe("decode"), [&]() -> std::optional<Rival> {
                if (nk_type_bits(type) != 8) return std::nullopt;
                return Rival{"bf16", bf16.packed(session_.options(1))};
            });
            against_pytorch_alike(attender, "-decode-");
            against_ggml_alike(attender, "-decode-");
            paged_against_packed(attender, "-decode-");
        }
    }

    void strided(nk_type_t type, size_t divisor) {
        const Heads heads{heads_.query, heads_.key_value, heads_.depth / divisor};
        const size_t tokens = sized_length(settings_, 2048);
        Attender prefill(type, AttentionShape::batch(heads, 1, tokens, tokens));
        Attender decode(type, AttentionShape::batch(heads, 8, 1, 4 * tokens), settings_.memory_bytes);
        for (Attender *attender : {&prefill, &decode})
            for (const bool is_by_head : {false, true}) {
                const std::string phase = attender == &prefill ? "-prefill" : "-decode";
                Case timed = attender->describe("strided", phase + (is_by_head ? "-by-head" : "-by-token"));
                if (!session_.wants(timed.name)) continue;
                timed.ours = attender->strided(is_by_head);
                timed.rival = Rival{"packed", attender->packed(session_.options(1)), timed.engine};
                session_.run(timed);
            }
    }

    /// One query against one KV head, so that threads have only the keys to share out.
    void long_sequence() {
        const Heads heads{heads_.query / heads_.key_value, 1, heads_.depth};
        Attender attender(NK_TYPE_BF16, AttentionShape::batch(heads, 1, 1, sized_length(settings_, 131072)),
                          settings_.memory_bytes);
        two_threads_against_one(attender, "-long");
    }

    void window(size_t queries) {
        const auto at_length = [&](size_t keys) {
            AttentionShape shape =
                AttentionShape::batch(heads_, 1, sized_length(settings_, queries), sized_length(settings_, keys));
            shape.keys_before = sized_length(settings_, 512) - 1;
            return Attender(NK_TYPE_BF16, shape);
        };
        Attender many = at_length(65536);
        Attender few = at_length(4096);
        const std::string name = std::to_string(few.shape.key_tokens()) + " keys";
        run(many, many.describe("window"), [&] { return Rival{name, few.packed(session_.options(1))}; });

        Case timed = many.describe("window", "-paged");
        if (!session_.wants(timed.name)) return;
        timed.ours = many.paged(page_sizes.front());
        timed.rival = Rival{name, few.paged(page_sizes.front())};
        session_.run(timed);
    }

    void subnormal(nk_type_t type, size_t queries, size_t keys) {
        const AttentionShape shape =
            AttentionShape::batch(heads_, 1, sized_length(settings_, queries), sized_length(settings_, keys));
        const size_t rotation_bytes = queries == 1 ? settings_.memory_bytes : 0;
        Attender peaked(type, shape, rotation_bytes, Scores::peaked);
        Attender level(type, shape, rotation_bytes);
        run(peaked, peaked.describe("subnormal"), [&] {
            return Rival{"ordinary scores", level.packed(session_.options(1))};
        });
    }

    /// On one KV head, which keeps ten times a long job to a second and to a few hundred MiB.
    void growth() {
        const Heads heads{heads_.query / heads_.key_value, 1, heads_.depth};
        const auto grow = [&](const std::string &subject, size_t rotation_bytes, const auto &shape_at) {
            run_growth(session_, subject, shape_at(1).name(), [&](size_t factor, const Visit &visit) {
                visit(Attender(NK_TYPE_BF16, shape_at(factor), rotation_bytes).packed(session_.options(1)));
            });
            run_growth(session_, "strided-" + subject, shape_at(1).name(), [&](size_t factor, const Visit &visit) {
                visit(Attender(NK_TYPE_BF16, shape_at(factor), rotation_bytes).strided(false));
            });
        };
        grow("prefill-tokens", 0, [&](size_t factor) {
            const size_t tokens = grown_side(sized_length(settings_, 2048), factor, 2);
            return AttentionShape::batch(heads, 1, tokens, tokens);
        });
        const size_t keys = sized_length(settings_, 8192);
        grow("decode-keys", settings_.memory_bytes,
             [&](size_t factor) { return AttentionShape::batch(heads, 8, 1, factor * keys); });
        grow("decode-batch", settings_.memory_bytes,
             [&](size_t factor) { return AttentionShape::batch(heads, factor * 8, 1, keys); });
    }

  private:
    /// Times the packed call, if the case is wanted.
    void run(Attender &attender, Case timed, const std::function<std::optional<Rival>()> &make_rival = {}) {
        if (!session_.wants(timed.name)) return;
        if (make_rival) timed.rival = make_rival();
        timed.ours = attender.packed(session_.options(timed.threads));
        session_.run(timed);
    }

    /// On our own type, if the peer has it.
    void against_pytorch_alike(Attender &attender, const std::string &phase) {
        if (nk_type_bits(attender.type) > 8) against_pytorch(attender, phase, attender.type);
    }

    /// On our own type, or for i8 on Q8_0.
    void against_ggml_alike(Attender &attender, const std::string &phase) {
        if (nk_type_bits(attender.type) == 16) against_ggml(attender, phase, nk_type_name(attender.type));
        if (attender.type == NK_TYPE_I8) against_ggml(attender, phase, "q8_0");
    }

    void against_pytorch(Attender &attender, const std::string &phase, nk_type_t type) {
        if (settings_.pytorch_command.empty()) return;
        run(attender, attender.describe("pytorch", phase + nk_type_name(type)), [&] {
            Worker &pytorch = *session_.pytorch();
            const Matrix output = attender.problem().new_output();
            const Contender contender = pytorch.attention(attender.problem(), type, attender.rotation_bytes, output);
            attender.problem().verify(output, peer_tolerance, "PyTorch's");
            // Which engine PyTorch takes for 16-bit types is not known. Its f32 shows whether MKL is at its best.
            return Rival{.name = pytorch.ask("versions"),
                         .contender = contender,
                         .engine = type == NK_TYPE_F32 ? "f32" : "",
                         .tuned = true};
        });
    }

    void against_ggml(Attender &attender, const std::string &phase, const std::string &type) {
        const std::optional<std::string> name = ggml_description();
        if (!name) return;
        std::optional<Matrix> output;
        run(attender, attender.describe("ggml", phase + type), [&] {
            output = attender.problem().new_output();
            const Contender contender = ggml_attention(attender.problem(), type, attender.rotation_bytes, *output);
            attender.problem().verify(*output, peer_tolerance, "ggml's");
            return Rival{*name, contender};
        });
    }

    void two_threads_against_one(Attender &attender, const std::string &variant) {
        if (nk_default_threads() < 2) return;
        run(attender, attender.describe("scaling", variant, 2), [&] {
            return Rival{"one thread", attender.packed(session_.options(1))};
        });
    }

    void paged_against_packed(Attender &attender, const std::string &phase) {
        for (const size_t page_size : page_sizes) {
            Case timed = attender.describe("paged", phase + std::to_string(page_size));
            if (!session_.wants(timed.name)) continue;
            timed.ours = attender.paged(page_size);
            timed.rival = Rival{"packed", attender.packed(session_.options(1)), timed.engine};
            session_.run(timed);
        }
    }

    Session &session_;
    const Settings &settings_;
    Heads heads_;
};

} // namespace

void bench_attention(Session &session) {
    Cases cases(session);
    for (const nk_type_t type : cache_types) cases.prefill(type);
    for (const nk_type_t type : cache_types) cases.ragged(type, true);
    cases.ragged(NK_TYPE_BF16, false);
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_F16}) {
        for (const size_t divisor : {2U, 4U}) cases.shallow_prefill(type, divisor);
        for (const size_t divisor : {1U, 4U}) cases.ragged(type, true, divisor);
    }
    cases.decode();
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16}) cases.strided(type, 1);
    cases.strided(NK_TYPE_F16, 2);
    cases.long_sequence();
    for (const size_t queries : {256, 1}) cases.window(queries);
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16}) {
        cases.subnormal(type, 512, 512);
        cases.subnormal(type, 1, 8192);
    }
    cases.growth();
}

} // namespace bench
