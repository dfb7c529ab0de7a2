// GGUF weights, beside the limits:
//
//     gguf-int8/      a pack at precision int8, against ggml
//     gguf-in-place/  the file's own bytes, against the pack at 512 rows and against ggml at one
//     gguf-exact/     a pack at precision exact
//     gguf-pack/      packing against memcpy, and the pack's size
#include "families.hpp"
#include "growth.hpp"
#include "multiplier.hpp"
#include "peer_ggml.hpp"
#include "support/catalog.hpp"

namespace bench {
namespace {

struct Use {
    const char *family;
    nk_precision_t precision;
    bool in_place;
};

constexpr Use packed_int8{"gguf-int8", NK_PRECISION_INT8, false};
constexpr Use in_place_int8{"gguf-in-place", NK_PRECISION_INT8, true};
constexpr Use packed_exact{"gguf-exact", NK_PRECISION_EXACT, false};

void multiply(Session &session, const Use &use, nk_gguf_t type, size_t rows, size_t threads = 1) {
    const Shape shape = layer_shape(rows, session.settings());
    const std::string name = case_name(use.family, gguf_info(type).name, shape.name(), threads);
    if (!session.wants(name)) return;

    const Encoded w(type, shape.columns, shape.depth);
    Multiplier multiplier(session, shape, threads);
    const size_t rotation = multiplier.rotation_bytes;
    const auto on = [&](const Weights &weights) {
        return multiplier.contender(name, weights, at_precision(use.precision),
                                    product_of(multiplier.x.view(), w.view()));
    };
    Case timed = multiplier.as_case(name, on(use.in_place ? w.in_place(rotation) : w.packed(rotation)), use.precision,
                                    w.bytes());

    const Matrix peer_result(NK_TYPE_F32, shape.rows, shape.columns);
    if (use.in_place && !shape.streams()) {
        timed.rival = Rival{"packed", on(w.packed()), timed.engine};
    } else if (use.precision == NK_PRECISION_INT8 && ggml_description()) {
        timed.rival = ggml_matmul(multiplier.x, w, rotation, threads, peer_result);
        verify_close(peer_result, multiplier.y, int8_tolerance, name + ": ggml's");
    }
    session.run(timed);
}

void pack_against_memcpy(Session &session, nk_gguf_t type) {
    const Shape shape = layer_shape(1, session.settings());
    const std::string name = case_name("gguf-pack", gguf_info(type).name,
                                       std::to_string(shape.columns) + "x" + std::to_string(shape.depth), 1);
    if (!session.wants(name)) return;

    const Encoded w(type, shape.columns, shape.depth);
    const Buffer packed = w.pack();
    for (const size_t row : {size_t{0}, shape.columns - 1})
        verify_close(values_of(view_of_pack(packed.data()), row), values_of(w.view(), row), 0, name + ": our");
    session.run({.name = name,
                 .bytes = static_cast<double>(w.bytes()),
                 .ours = {[&] { check(nk_encoded_pack(&w.view(), packed.data(), packed.size(), nullptr)); }},
                 .rival = memcpy_of(w.codes().bytes()),
                 .pack_bytes = packed.size()});
}

} // namespace

void bench_gguf(Session &session) {
    for (const nk_gguf_t type : catalog::gguf_block_types()) {
        const bool commonest = type == NK_GGUF_Q4_0 || type == NK_GGUF_Q4_K;
        for (const size_t rows : {1, 4, 16, 64, 512})
            if (commonest || (rows != 4 && rows != 64)) multiply(session, packed_int8, type, rows);
        if (commonest && nk_default_threads() > 1)
            for (const size_t rows : {1, 512}) multiply(session, packed_int8, type, rows, nk_default_threads());
    }
    for (const Use &use : {in_place_int8, packed_exact})
        for (const nk_gguf_t type : catalog::gguf_block_types())
            for (const size_t rows : {1, 512}) multiply(session, use, type, rows);
    for (const nk_gguf_t type : catalog::gguf_block_types()) pack_against_memcpy(session, type);
    run_growth(session, "gguf", layer_shape(64, session.settings()), [&](const Shape &shape, const Visit &visit) {
        const Encoded w(NK_GGUF_Q4_K, shape.columns, shape.depth);
        Multiplier multiplier(session, shape);
        visit(multiplier.contender("Q4_K " + shape.name(), w.packed(), at_precision(NK_PRECISION_INT8),
                                   product_of(multiplier.x.view(), w.view())));
    });
}

} // namespace bench
