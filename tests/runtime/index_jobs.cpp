// The jobs of a vector index. job_list.cpp has those of the other families.
#include "runtime/jobs.hpp"

namespace support {
namespace {

using enum Sharing;
using Options = const nk_options_t *;

constexpr nk_type_t f32 = NK_TYPE_F32;
constexpr nk_type_t i64 = NK_TYPE_I64;

void add_searches(Jobs &jobs, const std::string &form, const nk_matrix_t &queries, const nk_matrix_t &vectors) {
    const nk_search_t search{sizeof search, NK_METRIC_EUCLIDEAN, 0, 0, nullptr, 0};
    jobs.add("nearest" + form, parts_too,
             [=, values = jobs.output(f32, queries.rows, 1), ids = jobs.output(i64, queries.rows, 1)](Options o) {
                 return nk_search(&queries, &vectors, &search, &values, &ids, o);
             });
    jobs.add("lists" + form, parts_too,
             [=, probes = jobs.input(i64, queries.rows, 3, {1, 0, -1, 1}), values = jobs.output(f32, queries.rows, 4),
              ids = jobs.output(i64, queries.rows, 4)](Options o) {
                 const nk_list_t both[] = {{vectors, nullptr}, {vectors, nullptr}};
                 const nk_lists_t lists{sizeof lists, search.metric, 0, both, 2, nullptr, 0, 0};
                 return nk_search_lists(&queries, &lists, &probes, &values, &ids, o);
             });
    // About half of all dot products are above 0.
    const std::size_t capacity = queries.rows * vectors.rows;
    const std::size_t bytes = capacity * sizeof(nk_match_t);
    jobs.add("radius" + form, executor, [=, matches = jobs.output_bytes(jobs.memory(bytes), bytes)](Options o) {
        const nk_search_t dots{sizeof dots, NK_METRIC_DOT, 0, 0, nullptr, 0};
        const nk_radius_t radius{sizeof radius, 0,       f32,    0, static_cast<nk_match_t *>(matches),
                                 capacity,      nullptr, nullptr};
        std::size_t count = 0;
        return nk_search_radius(&queries, &vectors, &dots, &radius, &count, o);
    });
}

} // namespace

void add_index_jobs(Jobs &jobs, const Shape &shape) {
    const nk_matrix_t queries = jobs.input(f32, shape.rows, shape.depth);
    const nk_matrix_t vectors = jobs.input(f32, shape.columns, shape.depth);
    add_searches(jobs, "", queries, vectors);

    constexpr std::size_t bits = 4;
    const std::size_t capacity = 2 * shape.columns;
    const std::size_t bytes = compressed_size(bits, capacity, shape.depth);
    const auto make = [&] {
        void *packed = jobs.memory(bytes);
        succeed(nk_compress(&vectors, bits, nullptr, capacity, packed, bytes, nullptr));
        return packed;
    };
    jobs.add("compress", executor, [=, to = jobs.output_bytes(jobs.memory(bytes), bytes)](Options o) {
        return nk_compress(&vectors, bits, nullptr, capacity, to, bytes, o);
    });
    jobs.add("append compressed", executor,
             [=, to = jobs.output_bytes(make(), bytes)](Options o) { return nk_packed_append(to, &vectors, o); });
    jobs.add("remove", none, [to = jobs.output_bytes(make(), bytes)](Options) {
        const std::int64_t rows[] = {1, 0};
        std::int64_t moves[2][2];
        std::size_t moved = 0;
        return nk_packed_remove(to, rows, 2, moves[0], moves[1], &moved);
    });
    nk_matrix_t codes{};
    succeed(nk_packed_view(make(), &codes));
    add_searches(jobs, " of compressed vectors", queries, codes);
}

} // namespace support
