// attention-rope/  rotating the queries and keys of a fused QKV buffer in place, against memcpy of as many bytes.
#include "attender.hpp"
#include "families.hpp"

#include <cmath>
#include <cstring>
#include <stdexcept>

namespace bench {
namespace {

using Row = std::vector<double>;

/// Whether `after` is `before` with the first `rope.heads` heads rotated.
bool is_rotated(const Row &before, const Row &after, const Row &cosines, const Row &sines, const nk_rope_t &rope,
                double tolerance) {
    const size_t pairs = cosines.size();
    const bool interleaved = rope.pairing == NK_PAIRING_INTERLEAVED;
    for (size_t head = 0; head < rope.heads; ++head)
        for (size_t pair = 0; pair < pairs; ++pair) {
            const size_t low = head * 2 * pairs + (interleaved ? 2 * pair : pair);
            const size_t high = low + (interleaved ? 1 : pairs);
            const double error = std::hypot(before[low] * cosines[pair] - before[high] * sines[pair] - after[low],
                                            before[low] * sines[pair] + before[high] * cosines[pair] - after[high]);
            if (std::isnan(error) || error > tolerance) return false;
        }
    return true;
}

void against_memcpy(Session &session, nk_type_t type, nk_pairing_t pairing, const Heads &heads) {
    const size_t rows = sized_length(session.settings(), 512);
    const nk_rope_t rope{sizeof rope, heads.query + heads.key_value, pairing, 0, 0};
    const std::string name = case_name(
        "attention-rope", std::string(nk_type_name(type)) + (pairing == NK_PAIRING_INTERLEAVED ? "-interleaved" : ""),
        std::to_string(rows) + "x" + std::to_string(rope.heads) + "x" + std::to_string(heads.depth), 1);
    if (!session.wants(name)) return;

    const Matrix cosines(NK_TYPE_F32, rows, heads.depth / 2);
    const Matrix sines(NK_TYPE_F32, rows, heads.depth / 2);
    const std::array grids{cosines.output(), sines.output()};
    check(nk_rope_angles(nullptr, 10000, nullptr, 1, &grids[0], &grids[1], nullptr));

    const Matrix fused = Matrix::random(type, rows, (rope.heads + heads.key_value) * heads.depth, 1);
    nk_output_t section = fused.output();
    section.columns = rope.heads * heads.depth;
    // A rotation keeps a pair's length, so the values stay in range however often it is repeated.
    Contender rotate{[&] { check(nk_rope(&section, &cosines.view(), &sines.view(), &rope, nullptr)); }};
    const size_t last = rows - 1;
    const Row before = fused.row(last);
    rotate.run_first();
    // Results are below 2, where e4m3's step is 2^-3 and bf16's is 2^-7.
    const double step = std::ldexp(1, nk_type_bits(type) == 8 ? -3 : -7);
    if (!is_rotated(before, fused.row(last), cosines.row(last), sines.row(last), rope, step))
        throw std::runtime_error(name + ": the result is wrong");

    const Matrix copy(type, rows, section.columns);
    const Buffer &target = copy.bytes();
    session.run({.name = name,
                 .bytes = static_cast<double>(target.size()),
                 .ours = rotate,
                 .rival = Rival{"memcpy", {[&] { std::memcpy(target.data(), section.data, target.size()); }}}});
}

} // namespace

void bench_rope(Session &session) {
    Heads heads = usual_heads(session.settings());
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_E4M3})
        for (const nk_pairing_t pairing : {NK_PAIRING_SPLIT_HALF, NK_PAIRING_INTERLEAVED})
            against_memcpy(session, type, pairing, heads);
    heads.depth = 80; // whose pairs end within a vector
    against_memcpy(session, NK_TYPE_F16, NK_PAIRING_SPLIT_HALF, heads);
}

} // namespace bench
