// Packs or pages a problem's keys and values once, and calls nk_attention or nk_attention_paged on them.
#include "attender.hpp"

#include "product.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

namespace bench {
namespace {

bool needs_f32(nk_type_t type) { return type == NK_TYPE_F32 || type == NK_TYPE_F16; }

nk_attention_t settings_of(const AttentionProblem &problem) {
    nk_attention_t attention{};
    attention.size = sizeof attention;
    attention.heads = problem.shape.heads.query;
    attention.query_offsets = problem.shape.query_offsets.data();
    attention.segments = problem.shape.segments();
    attention.band = NK_BAND_WINDOW;
    attention.keys_before = problem.shape.keys_before;
    attention.keys_after = problem.shape.keys_after;
    attention.scale = problem.scale;
    return attention;
}

Buffer pack_of(const AttentionProblem &problem) {
    const AttentionShape &shape = problem.shape;
    size_t size = 0;
    check(nk_attention_pack_size(problem.type, shape.heads.key_value, shape.heads.depth, shape.heads.depth,
                                 shape.key_tokens(), shape.segments(), &size));
    Buffer packed(size);
    check(nk_attention_pack(&problem.keys.view(), &problem.values.view(), shape.heads.key_value,
                            shape.key_offsets.data(), nullptr, shape.segments(), NK_TYPE_NONE, packed.data(), size,
                            nullptr));
    return packed;
}

} // namespace

Heads usual_heads(const Settings &settings) { return settings.quick ? Heads{4, 2, 32} : Heads{32, 8, 128}; }

size_t sized_length(const Settings &settings, size_t tokens) { return settings.quick ? (tokens + 63) / 64 : tokens; }

PagedCache::PagedCache(nk_type_t type, const Heads &heads, size_t page_size, size_t sequences, size_t length)
    : lengths_(sequences, static_cast<uint32_t>(length)),
      page_ids_(sequences * ((length + page_size - 1) / page_size)) {
    std::iota(page_ids_.begin(), page_ids_.end(), 0);
    std::shuffle(page_ids_.begin(), page_ids_.end(), std::minstd_rand());
    pool_ = {sizeof pool_, nullptr, page_ids_.size(), page_size, type, 0, heads.key_value, heads.depth, heads.depth};
    size_t page_bytes = 0;
    check(nk_kv_page_bytes(&pool_, &page_bytes));
    memory_ = Buffer(pool_.pages * page_bytes);
    pool_.data = memory_.data();
}

nk_kv_table_t PagedCache::table() const {
    return {sizeof(nk_kv_table_t), lengths_.size(), lengths_.data(), page_ids_.data(),
            page_ids_.size() / lengths_.size()};
}

void PagedCache::append(const AttentionProblem &problem) {
    const nk_kv_table_t pages = table();
    check(nk_kv_append(&pool_, &pages, &problem.keys.view(), &problem.values.view(), problem.shape.key_offsets.data(),
                       nullptr));
}

void PagedCache::rotate(size_t total_bytes) { copies_.emplace(std::move(memory_), total_bytes); }

void PagedCache::attend(const AttentionProblem &problem, const Matrix &output) {
    if (copies_) pool_.data = copies_->next();
    const nk_kv_table_t pages = table();
    const nk_attention_t attention = settings_of(problem);
    const nk_output_t target = output.output();
    check(nk_attention_paged(&problem.queries.view(), &pool_, &pages, &attention, &target, nullptr, nullptr));
}

const AttentionProblem &Attender::problem() { return problem_ ? *problem_ : problem_.emplace(type, shape, scores); }

Contender Attender::verified(const std::function<void(const Matrix &)> &attend) {
    if (!output_) output_ = problem().new_output();
    std::memset(output_->bytes().data(), 0, output_->bytes().size()); // of the last contender's right answer
    Contender contender{[this, attend] { attend(*output_); }};
    contender.run_first();
    // Weights that are rounded to bf16 are off by up to 2^-8 each.
    problem().verify(*output_, needs_f32(type) ? 1e-4 : 1e-2, "our");
    return contender;
}

Rotation &Attender::packs() { return packs_ ? *packs_ : packs_.emplace(pack_of(problem()), rotation_bytes); }

void Attender::attend_pack(const nk_options_t &options, const Matrix &output) {
    const nk_attention_t attention = settings_of(problem());
    const nk_output_t target = output.output();
    check(nk_attention(&problem().queries.view(), packs().next(), &attention, &target, nullptr, &options));
}

Contender Attender::packed(const nk_options_t &options) {
    packs(); // so that packing is no part of the first call's time
    return verified([this, options](const Matrix &output) { attend_pack(options, output); });
}

Contender Attender::paged(size_t page_size) {
    const auto cache =
        std::make_shared<PagedCache>(type, shape.heads, page_size, shape.segments(), shape.key_offsets[1]);
    cache->append(problem());
    cache->rotate(rotation_bytes);
    return verified([this, cache](const Matrix &output) { cache->attend(*problem_, output); });
}

Contender Attender::strided(bool is_by_head) {
    const size_t tokens = shape.key_offsets[1];
    const size_t heads = shape.heads.key_value;
    const size_t row_bytes = shape.heads.depth * nk_type_bits(type) / 8;
    const size_t token_stride = is_by_head ? row_bytes : heads * row_bytes;
    const size_t head_stride = is_by_head ? tokens * row_bytes : row_bytes;
    const size_t half = problem().keys.bytes().size();
    Buffer both(2 * half);
    for (size_t row = 0; row < shape.key_tokens() * heads; ++row) {
        std::byte *const target = both.data() + row / (tokens * heads) * tokens * heads * row_bytes +
                                  row / heads % tokens * token_stride + row % heads * head_stride;
        std::memcpy(target, problem().keys.bytes().data() + row * row_bytes, row_bytes);
        std::memcpy(target + half, problem().values.bytes().data() + row * row_bytes, row_bytes);
    }
    nk_kv_strided_t cache{};
    cache.size = sizeof cache;
    cache.keys = cache.values = {nullptr,
                                 type,
                                 0,
                                 shape.heads.depth,
                                 static_cast<ptrdiff_t>(tokens * heads * row_bytes),
                                 static_cast<ptrdiff_t>(token_stride),
                                 static_cast<ptrdiff_t>(head_stride),
                                 0};
    cache.segments = shape.segments();
    cache.tokens = tokens;
    cache.kv_heads = heads;
    const auto copies = std::make_shared<Rotation>(std::move(both), rotation_bytes);
    return verified([this, cache, copies, half](const Matrix &output) {
        nk_kv_strided_t next = cache;
        const std::byte *const data = copies->next();
        next.keys.data = data;
        next.values.data = data + half;
        const nk_attention_t attention = settings_of(*problem_);
        const nk_output_t target = output.output();
        check(nk_attention_strided(&problem_->queries.view(), &next, &attention, &target, nullptr, nullptr));
    });
}

Case Attender::describe(const std::string &family, const std::string &variant, size_t threads) const {
    Case timed{.name = case_name("attention-" + family, nk_type_name(type) + variant, shape.name(), threads),
               .threads = threads,
               .streams = rotation_bytes != 0,
               .ours = {}};
    if (timed.streams) {
        const size_t elements = 2 * shape.key_tokens() * shape.heads.key_value * shape.heads.depth;
        timed.bytes = static_cast<double>(elements * nk_type_bits(type)) / 8;
    } else {
        timed.operations = shape.operations();
        // Where the CPU has no bf16 engine, the table names f32's for bf16 too. Attention does not use AMX.
        const std::string engine = kernel_named(needs_f32(type) ? "f32.f32.f32" : "bf16.bf16.f32").engine;
        timed.engine = engine == "bf16" ? engine : "f32";
    }
    return timed;
}

} // namespace bench
