// The jobs of a vector index. job_list.cpp has those of the other families.
#include "runtime/jobs.hpp"

#include <bit>
#include <cstring>
#include <optional>

namespace support {
namespace {

using enum Sharing;
using Options = const nk_options_t *;

constexpr nk_type_t f32 = NK_TYPE_F32;
constexpr nk_type_t i64 = NK_TYPE_I64;

// About half of all dot products are above a radius of 0.
constexpr nk_search_t dots{sizeof dots, NK_METRIC_DOT, 0, 0, nullptr, 0};

void add_search(Jobs &jobs, const std::string &form, const nk_matrix_t &queries, const nk_matrix_t &vectors) {
    jobs.add("nearest" + form, parts_too,
             [=, values = jobs.output(f32, queries.rows, 1), ids = jobs.output(i64, queries.rows, 1)](Options o) {
                 const nk_search_t search{sizeof search, NK_METRIC_EUCLIDEAN, 0, 0, nullptr, 0};
                 return nk_search(&queries, &vectors, &search, &values, &ids, o);
             });
}

// One list numbers its own rows, and the other has ids that repeat. Each query has a filter.
void add_lists(Jobs &jobs, const std::string &form, const nk_matrix_t &queries, const nk_matrix_t &vectors) {
    const nk_matrix_t filters = jobs.input(NK_TYPE_U8, queries.rows, (vectors.rows + 7) / 8, {0xFE, 0x7B, 0xDF});
    const auto *const labels = static_cast<const std::int64_t *>(jobs.input(i64, 1, vectors.rows, {2, 0, 1}).data);
    jobs.add("lists" + form, parts_too,
             [=, probes = jobs.input(i64, queries.rows, 3, {1, 0, -1, 1}), values = jobs.output(f32, queries.rows, 4),
              ids = jobs.output(i64, queries.rows, 4)](Options o) {
                 const nk_list_t both[] = {{vectors, nullptr, 0}, {vectors, labels, 0}};
                 const nk_lists_t lists{sizeof lists,
                                        NK_METRIC_EUCLIDEAN,
                                        0,
                                        both,
                                        2,
                                        static_cast<const std::uint8_t *>(filters.data),
                                        vectors.rows,
                                        static_cast<std::size_t>(filters.row_stride)};
                 return nk_search_lists(&queries, &lists, &probes, &values, &ids, o);
             });
}

void add_radius_into_array(Jobs &jobs, const std::string &form, const nk_matrix_t &queries,
                           const nk_matrix_t &vectors) {
    const std::size_t capacity = queries.rows * vectors.rows;
    const std::size_t bytes = capacity * sizeof(nk_match_t);
    jobs.add("radius" + form, executor, [=, matches = jobs.output_bytes(jobs.memory(bytes), bytes)](Options o) {
        const nk_radius_t radius{sizeof radius, 0, f32, 0, nullptr, nullptr};
        std::size_t count = 0;
        return nk_search_radius(&queries, &vectors, &dots, &radius, static_cast<nk_match_t *>(matches), capacity,
                                &count, o);
    });
}

// Adds each value's bits to its pair's place in a matrix, so the order of the matches does not show, but a repeated one
// does. A sink runs in the caller's floating-point mode, which must not matter here.
std::int32_t add_matches(void *context, const nk_match_t *matches, std::size_t count) {
    const nk_output_t &sums = *static_cast<const nk_output_t *>(context);
    for (const nk_match_t &match : std::span(matches, count))
        reinterpret_cast<std::uint32_t *>(static_cast<char *>(sums.data) + match.query * sums.row_stride)[match.id] +=
            std::bit_cast<std::uint32_t>(static_cast<float>(match.value));
    return 0;
}

// Without queries, the vectors are searched against themselves.
void add_radius_into_sink(Jobs &jobs, const std::string &form, const std::optional<nk_matrix_t> &queries,
                          const nk_matrix_t &vectors) {
    jobs.add("radius into a sink" + form, parts_too,
             [=, output = jobs.output(f32, queries.value_or(vectors).rows, vectors.rows)](Options o) {
                 nk_output_t sums = output;
                 const nk_radius_t radius{sizeof radius, 0, f32, 0, add_matches, &sums};
                 std::size_t count = 0;
                 return queries ? nk_search_radius(&*queries, &vectors, &dots, &radius, nullptr, 0, &count, o)
                                : nk_search_radius_symmetric(&vectors, &dots, &radius, nullptr, 0, &count, o);
             });
}

void add_compressed_jobs(Jobs &jobs, std::size_t bits, const nk_matrix_t &queries, const nk_matrix_t &vectors) {
    const std::string form = " with codes of " + std::to_string(bits);
    const std::size_t capacity = 2 * vectors.rows;
    const std::size_t bytes = compressed_size(bits, capacity, vectors.columns);
    const auto compress_into = [=, center = jobs.input(f32, 1, vectors.columns)](void *to, Options o) {
        const nk_compression_t compression{sizeof compression, bits, bits == 1 ? &center : nullptr};
        return nk_compressed_pack(&vectors, &compression, capacity, to, bytes, o);
    };
    void *const packed = jobs.memory(bytes);
    succeed(compress_into(packed, nullptr));
    nk_matrix_t codes{};
    succeed(nk_packed_view(packed, &codes));
    const auto copy = [&] { return jobs.output_bytes(std::memcpy(jobs.memory(bytes), packed, bytes), bytes); };

    // Each width has its own kernels for these two calls. The others use those again, so each takes just one width.
    jobs.add("compress" + form, executor,
             [=, to = jobs.output_bytes(jobs.memory(bytes), bytes)](Options o) { return compress_into(to, o); });
    add_search(jobs, form, queries, codes);
    if (bits == 1) {
        jobs.add("replace" + form, executor,
                 [=, to = copy()](Options o) { return nk_packed_replace(to, 0, &vectors, o); });
        add_radius_into_sink(jobs, form, queries, codes);
    } else if (bits == 4) {
        jobs.add("append" + form, executor, [=, to = copy()](Options o) { return nk_packed_append(to, &vectors, o); });
        add_lists(jobs, form, queries, codes);
    } else {
        jobs.add("remove" + form, none, [to = copy()](Options o) {
            const std::int64_t rows[] = {1, 0};
            std::int64_t moves[2][2];
            std::size_t moved = 0;
            return nk_packed_remove(to, rows, 2, moves[0], moves[1], &moved, o);
        });
        add_radius_into_array(jobs, form, queries, codes);
    }
}

} // namespace

void add_index_jobs(Jobs &jobs, const Shape &shape) {
    const nk_matrix_t queries = jobs.input(f32, shape.rows, shape.depth);
    const nk_matrix_t vectors = jobs.input(f32, shape.columns, shape.depth);
    add_search(jobs, "", queries, vectors);
    add_lists(jobs, "", queries, vectors);
    add_radius_into_array(jobs, "", queries, vectors);
    add_radius_into_sink(jobs, " against itself", std::nullopt, shape.rows > 1 ? vectors : queries);
    for (const std::size_t bits : {1, 4, 8}) add_compressed_jobs(jobs, bits, queries, vectors);
}

} // namespace support
