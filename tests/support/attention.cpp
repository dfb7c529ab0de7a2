// Random attention problems, and the descriptors that state them to the library.
#include "support/attention.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace support {
namespace {

template <class Choices>
auto pick(Random &random, const Choices &choices) {
    return choices.at(random.below(choices.size()));
}

// The root mean square of ordinary random elements.
float typical_size(nk_type_t type) {
    if (type == NK_TYPE_U8) return 147;
    return type == NK_TYPE_I8 ? 74 : 3;
}

bool has_bf16_engine() {
    for (std::size_t index = 0; index < nk_kernel_count(); ++index) {
        nk_kernel_info_t info{};
        info.size = sizeof info;
        succeed(nk_kernel_info(index, &info));
        if (std::string(info.engine) == "bf16") return true;
    }
    return false;
}

Layout layout_from(Random *random) { return random != nullptr ? random->output_layout() : Layout{}; }

nk_attention_t settings_of(const Attention &problem, const std::optional<Stored> &mask) {
    nk_attention_t settings{};
    settings.size = sizeof settings;
    settings.heads = problem.heads;
    settings.query_offsets = problem.query_offsets.data();
    settings.segments = problem.segments();
    if (problem.band.before == unbounded && problem.band.after == 0) {
        settings.band = NK_BAND_CAUSAL;
    } else if (problem.band.before != unbounded || problem.band.after != unbounded) {
        settings.band = NK_BAND_WINDOW;
        settings.keys_before = problem.band.before;
        settings.keys_after = problem.band.after;
    }
    settings.scale = problem.scale;
    settings.soft_cap = problem.soft_cap;
    settings.sinks = problem.sinks.empty() ? nullptr : problem.sinks.data();
    settings.slopes = problem.slopes.empty() ? nullptr : problem.slopes.data();
    settings.mask = mask ? mask->input() : nullptr;
    return settings;
}

std::size_t pack_bytes(const Attention &problem) {
    const std::size_t tokens = std::accumulate(problem.key_lengths.begin(), problem.key_lengths.end(), std::size_t{0});
    std::size_t bytes = 0;
    succeed(nk_attention_pack_size(problem.cache, problem.kv_heads, problem.key_depth(), problem.value_depth(), tokens,
                                   problem.segments(), &bytes));
    return bytes;
}

std::size_t pages_for(std::size_t tokens, std::size_t page_size) { return (tokens + page_size - 1) / page_size; }

nk_kv_pool_t pool_for(const Attention &problem, std::size_t page_size) {
    std::size_t pages = 1;
    for (const std::size_t length : problem.key_lengths) pages += pages_for(length, page_size);
    return {sizeof(nk_kv_pool_t), nullptr, pages, page_size, problem.cache, 0, problem.kv_heads, problem.key_depth(),
            problem.value_depth()};
}

std::size_t page_bytes(const nk_kv_pool_t &pool) {
    std::size_t bytes = 0;
    succeed(nk_kv_page_bytes(&pool, &bytes));
    return bytes;
}

template <class Descriptor>
Descriptor rows_of(Descriptor matrix, std::size_t first, std::size_t count) {
    auto *data = static_cast<std::uint8_t *>(const_cast<void *>(matrix.data));
    matrix.data = data + static_cast<std::ptrdiff_t>(first) * matrix.row_stride;
    matrix.rows = count;
    return matrix;
}

} // namespace

Attention random_attention(Random &random, const AttentionTypes &types, const Heads &heads,
                           const std::vector<Segment> &segments, const Band &band) {
    Offsets query_offsets = {0};
    Offsets key_offsets = {0};
    Offsets key_lengths;
    for (const Segment &segment : segments) {
        query_offsets.push_back(query_offsets.back() + segment.queries);
        key_offsets.push_back(key_offsets.back() + segment.keys + segment.spare);
        key_lengths.push_back(segment.keys);
    }
    const nk_type_t query_type = types.queries == NK_TYPE_NONE ? types.cache : types.queries;
    const nk_type_t source = types.source == NK_TYPE_NONE ? types.cache : types.source;
    Attention problem{types.cache,
                      heads.heads,
                      heads.kv_heads,
                      random.matrix(query_type, query_offsets.back(), heads.heads * heads.key_depth),
                      random.matrix(source, key_offsets.back(), heads.kv_heads * heads.key_depth),
                      random.matrix(source, key_offsets.back(), heads.kv_heads * heads.value_depth),
                      query_offsets,
                      key_offsets,
                      key_lengths,
                      band};
    const auto depth = static_cast<float>(std::max<std::size_t>(heads.key_depth, 1));
    problem.scale = 1 / (std::sqrt(depth) * typical_size(query_type) * typical_size(source));
    for (std::size_t index = 0; index < segments.size(); ++index)
        for (Matrix *matrix : {&problem.keys, &problem.values})
            matrix->put_rows(key_offsets[index] + key_lengths[index],
                             unwritten(source, segments[index].spare, matrix->columns));
    return problem;
}

Matrix random_mask(Random &random, nk_type_t type, std::size_t rows, std::size_t columns) {
    Matrix mask = random.matrix(type, rows, columns);
    const reference::Code hidden = mask.format().is_float() ? encode(mask.format(), -HUGE_VALL) : 0;
    for (reference::Code &code : mask.codes)
        if (random.below(3) == 0) code = hidden;
    return mask;
}

void add_every_feature(Random &random, Attention &problem) {
    problem.soft_cap = 2.5F;
    for (std::size_t head = 0; head < problem.heads; ++head) {
        problem.sinks.push_back(static_cast<float>(random.below(100)) / 10 - 3);
        problem.slopes.push_back(0.05F / static_cast<float>(1 + random.below(50)));
    }
    const std::size_t longest = *std::max_element(problem.key_lengths.begin(), problem.key_lengths.end());
    problem.mask = random_mask(random, pick(random, mask_types), problem.queries.rows, longest);
}

Attention any_attention(Random &random) {
    constexpr std::array<nk_type_t, 9> inputs = {NK_TYPE_NONE, NK_TYPE_NONE, NK_TYPE_F32,  NK_TYPE_BF16, NK_TYPE_F16,
                                                 NK_TYPE_I8,   NK_TYPE_U8,   NK_TYPE_E4M3, NK_TYPE_E5M2};
    const AttentionTypes types{pick(random, cache_types), random.below(8) == 0 ? NK_TYPE_F64 : pick(random, inputs),
                               pick(random, inputs)};
    const std::size_t kv_heads = random.extent(3);
    const Heads heads{kv_heads * random.extent(8), kv_heads, random.extent(70), random.extent(90)};
    std::vector<Segment> segments(random.extent(4));
    const auto count = [&](std::size_t limit) { return static_cast<std::uint32_t>(random.extent(limit) - 1); };
    for (Segment &segment : segments) segment = {count(24), count(random.below(6) == 0 ? 1400 : 200), count(9)};
    const std::array<Band, 5> bands = {{{}, causal, {count(300), 0}, {count(100), count(20)}, {count(100), unbounded}}};
    Attention problem = random_attention(random, types, heads, segments, pick(random, bands));
    add_every_feature(random, problem);
    if (random.below(2) == 0) problem.soft_cap = 0;
    if (random.below(2) == 0) problem.sinks.clear();
    if (random.below(2) == 0) problem.slopes.clear();
    if (random.below(2) == 0) problem.mask.reset();
    if (random.below(4) == 0) problem.scale *= -4;
    if (random.below(4) == 0) problem.flags = NK_FLAG_ROUND_TO_BF16;
    return problem;
}

void spoil_row(Matrix &matrix, std::size_t row) {
    const std::array<float, 3> faults = {NAN, INFINITY, -INFINITY};
    const Matrix spoiled(matrix.type, 1, matrix.columns, {faults.at(matrix.format().has_infinity() ? row % 3 : 0)});
    matrix.put_rows(row, spoiled);
}

std::string accuracy_error(const Attention &problem, const Attended &actual) {
    const std::string error = attention_error(problem, actual, has_bf16_engine());
    return error.empty() ? error : error + " for a " + describe(problem);
}

StoredAttention::StoredAttention(Attention given, Random *layouts)
    : problem(std::move(given)), queries(problem.queries, layout_from(layouts)),
      keys(problem.keys, layout_from(layouts)), values(problem.values, layout_from(layouts)),
      mask(problem.mask ? std::optional(Stored(*problem.mask, layout_from(layouts))) : std::nullopt),
      settings(settings_of(problem, mask)), packed(pack_bytes(problem), layout_from(layouts).offset) {
    succeed(pack_into(packed, nullptr));
}

nk_status_t StoredAttention::pack_into(const Buffer &buffer, const nk_options_t *options) const {
    return nk_attention_pack(keys.input(), values.input(), problem.kv_heads, problem.key_offsets.data(),
                             problem.key_lengths.data(), problem.segments(), problem.cache, buffer.data(),
                             buffer.size(), options);
}

StoredAttended StoredAttention::make_results(nk_type_t type, Random *layouts) const {
    const std::size_t tokens = problem.queries.rows;
    return {Stored(unwritten(type, tokens, problem.heads * problem.value_depth()), layout_from(layouts)),
            Stored(unwritten(NK_TYPE_F32, tokens, problem.heads), layout_from(layouts))};
}

nk_status_t StoredAttention::call(const StoredAttended &results, const nk_options_t *options) const {
    return nk_attention(queries.input(), packed.data(), &settings, results.output.output(),
                        results.log_sum_exp.output(), options);
}

Attended StoredAttention::attend(const nk_executor_t *executor) const {
    const StoredAttended results = make_results();
    const nk_options_t options = make_options(problem.flags, executor);
    succeed(call(results, &options));
    return results.read();
}

Attended attend(const Attention &problem) { return StoredAttention(problem).attend(); }

PagedCache::PagedCache(const Attention &problem, std::size_t page_size, Random &random)
    : lengths(problem.segments()), pool(pool_for(problem, page_size)), table{},
      pages(pool.pages * page_bytes(pool), layout_from(&random).offset) {
    pool.data = pages.data();
    std::vector<std::int32_t> unused(pool.pages - 1);
    std::iota(unused.begin(), unused.end(), 0);
    page_ids.assign(lengths.size() * pool.pages, -1);
    table = {sizeof table, lengths.size(), lengths.data(), page_ids.data(), pool.pages};
    for (std::size_t sequence = 0; sequence < lengths.size(); ++sequence) {
        for (std::size_t index = 0; index < pages_for(problem.key_lengths[sequence], page_size); ++index) {
            std::swap(unused[random.below(unused.size())], unused.back());
            page_id(sequence, index) = unused.back();
            unused.pop_back();
        }
    }
}

std::int32_t &PagedCache::page_id(std::size_t sequence, std::size_t index) {
    return page_ids.at(sequence * table.pages_per_sequence + index);
}

void PagedCache::grow(const Attention &problem, const Offsets &targets, const Threading *threading) {
    Offsets offsets = {0};
    for (std::size_t b = 0; b < lengths.size(); ++b) offsets.push_back(offsets.back() + targets[b] - lengths[b]);
    const auto gather = [&](const Matrix &source) {
        Matrix rows(source.type, offsets.back(), source.columns);
        for (std::size_t b = 0; b < lengths.size(); ++b)
            rows.put_rows(offsets[b], source.row_range(problem.key_offsets[b] + lengths[b], targets[b] - lengths[b]));
        return Stored(rows, {output_orders.at(rows.rows % output_orders.size())});
    };
    const Stored keys = gather(problem.keys);
    const Stored values = gather(problem.values);
    std::copy(targets.begin(), targets.end(), lengths.begin());
    const Call append = [&](const nk_options_t *options) {
        return nk_kv_append(&pool, &table, keys.input(), values.input(), offsets.data(), options);
    };
    if (threading != nullptr) return threading->run(append, 0);
    succeed(append(nullptr));
}

nk_status_t PagedCache::call(const StoredAttention &stored, const StoredAttended &results,
                             const nk_options_t *options) const {
    return nk_attention_paged(stored.queries.input(), &pool, &table, &stored.settings, results.output.output(),
                              results.log_sum_exp.output(), options);
}

Attended PagedCache::attend(const StoredAttention &stored, const nk_executor_t *executor) const {
    const StoredAttended results = stored.make_results();
    const nk_options_t options = make_options(stored.problem.flags, executor);
    succeed(call(stored, results, &options));
    return results.read();
}

Attended attend_in_steps(const StoredAttention &stored, std::size_t page_size, const std::vector<std::size_t> &steps,
                         const nk_executor_t *executor) {
    const Attention &problem = stored.problem;
    const std::size_t tokens = problem.queries.rows;
    const StoredAttended results = stored.make_results();
    const nk_options_t options = make_options(problem.flags, executor);
    const Buffer packed(stored.packed.size());
    Random random(page_size);
    PagedCache cache(problem, std::max<std::size_t>(page_size, 16), random);
    for (std::size_t first = 0, step = 0; first < tokens; ++step) {
        const std::size_t count = std::min(steps[step % steps.size()], tokens - first);
        const auto length = static_cast<std::uint32_t>(problem.key_lengths[0] - tokens + first + count);
        const std::size_t kept = page_size == 0 ? 0 : std::exchange(cache.lengths[0], length);
        const nk_matrix_t keys = rows_of(*stored.keys.input(), kept, length - kept);
        const nk_matrix_t values = rows_of(*stored.values.input(), kept, length - kept);
        const nk_matrix_t queries = rows_of(*stored.queries.input(), first, count);
        const nk_matrix_t mask = stored.mask ? rows_of(*stored.mask->input(), first, count) : nk_matrix_t{};
        const nk_output_t output = rows_of(*results.output.output(), first, count);
        const nk_output_t log_sum_exp = rows_of(*results.log_sum_exp.output(), first, count);
        nk_attention_t settings = stored.settings;
        settings.query_offsets = nullptr;
        if (stored.mask) settings.mask = &mask;
        if (page_size == 0) {
            succeed(nk_attention_pack(&keys, &values, problem.kv_heads, nullptr, nullptr, 1, problem.cache,
                                      packed.data(), packed.size(), nullptr));
            succeed(nk_attention(&queries, packed.data(), &settings, &output, &log_sum_exp, &options));
        } else {
            succeed(nk_kv_append(&cache.pool, &cache.table, &keys, &values, nullptr, nullptr));
            succeed(
                nk_attention_paged(&queries, &cache.pool, &cache.table, &settings, &output, &log_sum_exp, &options));
        }
        first += count;
    }
    return results.read();
}

std::string threading_error(const StoredAttention &stored, const std::vector<Threading> &ways, Random &random) {
    const Attention &problem = stored.problem;
    const Attended expected = stored.attend();
    for (const Threading &way : ways) {
        const Buffer packed(stored.packed.size());
        way.run([&](const nk_options_t *options) { return stored.pack_into(packed, options); }, 0);
        if (packed.read() != stored.packed.read()) return "the pack differs with " + way.name;

        PagedCache cache(problem, pick(random, std::array<std::size_t, 3>{16, 48, 256}), random);
        cache.grow(problem, problem.key_lengths, &way);
        for (const bool paged : {false, true}) {
            const StoredAttended results = stored.make_results();
            way.run(
                [&](const nk_options_t *options) {
                    return paged ? cache.call(stored, results, options) : stored.call(results, options);
                },
                problem.flags);
            const std::string found = difference(results.read(), expected);
            if (found.empty()) continue;
            const std::string route = paged ? "pages of " + std::to_string(cache.pool.page_size) : "a pack";
            return found + " with " + route + " and " + way.name + ", for a " + describe(problem);
        }
    }
    return {};
}

} // namespace support
