// attention-append/  storing one token of f32 as the last of a long paged sequence, against the same in a short one.
#include "attender.hpp"
#include "families.hpp"

namespace bench {
namespace {

void long_against_short(Session &session, nk_type_t type) {
    // Both end a page, and the token is stored in that same slot again by every call.
    constexpr size_t page_size = 16;
    constexpr size_t short_length = 4 * page_size;
    const size_t long_length = sized_length(session.settings(), 65536);
    const Heads heads = usual_heads(session.settings());
    const std::string name =
        case_name("attention-append", nk_type_name(type), AttentionShape::batch(heads, 1, 1, long_length).name(), 1);
    if (!session.wants(name)) return;

    AttentionShape own_key_only = AttentionShape::batch(heads, 1, 1, 1);
    own_key_only.keys_before = 0;
    const AttentionProblem token(NK_TYPE_F32, own_key_only);
    const auto at_length = [&](size_t length) {
        const auto cache = std::make_shared<PagedCache>(type, heads, page_size, 1, length);
        Contender append{[&token, cache] { cache->append(token); }};
        append.run_first();
        // Attention to that key alone reads its value back, which in e4m3 is off by up to 2^-4.
        const Matrix output = token.new_output();
        cache->attend(token, output);
        token.verify(output, 1.0 / 16, name + ": our");
        return append;
    };
    session.run({.name = name,
                 .bytes = static_cast<double>(token.keys.bytes().size() + token.values.bytes().size()),
                 .ours = at_length(long_length),
                 .rival = Rival{std::to_string(short_length) + " keys", at_length(short_length)}});
}

} // namespace

void bench_append(Session &session) {
    for (const nk_type_t type : cache_types) long_against_short(session, type);
}

} // namespace bench
