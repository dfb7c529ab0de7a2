// What calls do when the system refuses memory or threads. Each case runs in a child, whose limits harm no other test.
#include "ops/search/ranking.hpp"
#include "support/expect.hpp"
#include "support/scarcity.hpp"

#include <cstring>

using namespace support;

namespace {

bool in_child(const std::function<bool()> &body) {
    return run_in_child(body, [] {});
}

Search make_search() {
    Random random(360);
    return Search(random_product(random, wide_f32(), {40, 5000, 30}), NK_METRIC_EUCLIDEAN, {{}, {Order::compact}});
}

} // namespace

TEST_CASE("A call without scratch memory fails, writes nothing, and works later", "[resources][once][slow][native]") {
    const Search search = make_search();
    const nk_matrix_t *queries = search.queries.input();
    const nk_matrix_t *vectors = search.vectors.input();
    const StoredRanking all = search.make_output(vectors->rows);
    const StoredRanking best = search.make_output(1);
    const Stored candidates(Matrix(NK_TYPE_I64, queries->rows, 1));
    std::vector<std::size_t> query_offsets(queries->rows + 1);
    query_offsets.back() = queries->rows;
    const std::array<std::size_t, 2> document = {0, vectors->rows};
    const std::vector<std::pair<std::string, std::function<nk_status_t()>>> calls = {
        {"dots", [&] { return nk_dots(queries, vectors, all.values.output(), nullptr); }},
        {"distances", [&] { return nk_distances(NK_METRIC_ANGULAR, queries, vectors, all.values.output(), nullptr); }},
        {"search", [&] { return search.call(best, nullptr); }},
        {"candidates",
         [&] {
             return nk_score_candidates(NK_METRIC_DOT, queries, vectors, candidates.input(), best.values.output(),
                                        nullptr);
         }},
        {"maxsim",
         [&] {
             return nk_maxsim(queries, query_offsets.data(), vectors, document.data(), best.values.output(), nullptr);
         }},
    };
    for (const auto &named : calls) {
        CAPTURE(named.first);
        CHECK(in_child([&] {
            return without_memory(named.second) == NK_ERROR_OUT_OF_MEMORY &&
                   std::strstr(nk_last_error(), "allocate") != nullptr && all.is_unwritten() && best.is_unwritten() &&
                   named.second() == NK_SUCCESS;
        }));
    }
}

TEST_CASE("A search with a workspace needs no other memory", "[resources][once][slow][native]") {
    const Search search = make_search();
    const Ranking expected = search.expected(10);
    const StoredRanking output = search.make_output(10);
    nk_options_t options = make_options();
    const Buffer workspace(search.workspace_size(output, &options));
    options.workspace = workspace.data();
    options.workspace_size = workspace.size();
    CHECK(in_child([&] {
        return without_memory([&] { return search.call(output, &options); }) == NK_SUCCESS &&
               difference(output.read(), expected).empty();
    }));
}

TEST_CASE("A pool whose threads are refused is not made, and a later one is", "[resources][once][slow][native]") {
    CHECK(in_child([] {
        make_pool(1).reset(); // leaves the heap room for a pool, though not for its stacks
        nk_pool_t *pool = nullptr;
        return with_data_limit([&] { return nk_pool_create(NK_MAX_THREADS, &pool); }) == NK_ERROR_THREAD_START &&
               std::strstr(nk_last_error(), "threads") != nullptr && pool == nullptr && make_pool(3) != nullptr;
    }));
}
