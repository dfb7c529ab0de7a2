// The search of lists and radius search, against sorting all the pairs. The rows are integers, so values are exact.
#include "cpp/common.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

using namespace wrapper_test;

namespace {

// A query, the negated dot product and an id, so that sorting gives the order of a search.
using Pairs = std::vector<std::tuple<i64, double, i64>>;

// `id_of(query, row, dot)` is -1 for a pair that is left out.
template <class IdOf>
Pairs sorted_pairs(const Matrix<i8> &queries, const Matrix<i8> &rows, IdOf id_of) {
    Pairs pairs;
    for (std::size_t query = 0; query < queries.rows(); ++query)
        for (std::size_t row = 0; row < rows.rows(); ++row) {
            const double dot = plain_dot(queries, query, rows, row);
            const i64 id = id_of(static_cast<i64>(query), static_cast<i64>(row), dot);
            if (id >= 0) pairs.emplace_back(query, -dot, id);
        }
    std::sort(pairs.begin(), pairs.end());
    return pairs;
}

template <class T>
Pairs pairs_of(const Neighbors<T> &best) {
    Pairs pairs;
    for (std::size_t query = 0; query < best.ids.rows(); ++query)
        for (std::size_t slot = 0; slot < best.ids.columns() && best.ids(query, slot) >= 0; ++slot)
            pairs.emplace_back(query, -best.values(query, slot), best.ids(query, slot));
    return pairs;
}

Pairs pairs_of(const std::vector<RadiusMatch> &matches, std::size_t count) {
    Pairs pairs;
    for (std::size_t index = 0; index < count; ++index)
        pairs.emplace_back(matches.at(index).query, -matches.at(index).value, matches.at(index).id);
    return pairs;
}

// Row 0 keeps the even ids below 64, and row 1 the odd ones.
Matrix<u1> alternating_filter() {
    Matrix<u1> filter(2, 64);
    std::fill_n(std::fill_n(filter.begin(), 8, u1{0x55}), 8, u1{0xAA});
    return filter;
}

} // namespace

TEST_CASE("C++: a search of lists meets the probed rows, by their ids") {
    const Matrix<i8> queries = whole_numbers<i8>(1, 2, 9), rows = whole_numbers<i8>(2, 30, 9);
    const Pack pack(rows);
    const std::vector<i64> ids = {50, 51, 52, 53, 54, 55, 56, 57, 58, 59}, probed = {2, 0, 2, 3, -1, 1, 2, -1};
    const View probes(probed, 2, 4);
    const std::vector<InvertedList<i8>> lists = {InvertedList(pack.view().row_range(0, 10), ids),
                                                 InvertedList(pack.view().row_range(10, 10), 20),
                                                 InvertedList(pack.view().row_range(20, 10)),
                                                 {}};
    const auto id_of = [](i64 query, i64 row, double /*dot*/) {
        if (row / 10 == 1 - query) return i64{-1};
        return row < 10 ? row + 50 : row < 20 ? row + 20 : row;
    };
    CHECK(pairs_of(search_lists(metric::dot, queries, lists, probes, 25)) == sorted_pairs(queries, rows, id_of));

    const Matrix<u1> filter = alternating_filter();
    const auto kept = [&](i64 query, i64 row, double dot) { return row % 2 == query ? id_of(query, row, dot) : -1; };
    CHECK(pairs_of(search_lists(metric::dot, queries, lists, probes, 25, filter.view())) ==
          sorted_pairs(queries, rows, kept));

    const std::array<i64, 2> outside = {0, 4};
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, InvertedList(pack, ids));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, search_lists(metric::dot, queries, lists, View(outside, 2, 1), 1));
    for (const Matrix<u1> &narrow : {Matrix<u1>(1, 59), Matrix<u1>(1, 0)})
        CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, search_lists(metric::dot, queries, lists, probes, 1, narrow.view()));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH,
                 search_lists(metric::dot, queries, lists, probes, 1, Matrix<u1>(3, 64).view()));
}

TEST_CASE("C++: a radius search fills a container, or says how many it needs") {
    const Matrix<i8> queries = whole_numbers<i8>(1, 2, 9), rows = whole_numbers<i8>(2, 64, 9);
    const Matrix<u1> filter = alternating_filter();
    const Scope scope{filter.view(), 100};
    const Pairs expected = sorted_pairs(
        queries, rows, [](i64 query, i64 row, double dot) { return dot >= 20 && row % 2 == query ? row + 100 : -1; });
    REQUIRE(expected.size() > 3);
    std::vector<RadiusMatch> matches(3);
    try {
        search_radius_into(metric::dot, queries, rows, 20, matches, scope);
        FAIL("three matches were enough");
    } catch (const TooManyMatches &error) {
        CHECK((error.status() == NK_ERROR_BUFFER_TOO_SMALL && error.needed() == expected.size()));
        matches.resize(error.needed());
    }
    CHECK(pairs_of(matches, search_radius_into(metric::dot, queries, Pack(rows), 20, matches, scope)) == expected);
    CHECK_STATUS(NK_ERROR_NOT_FINITE, search_radius_into(metric::dot, queries, rows, NAN, matches));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, search_radius_into(metric::dot, queries, queries, 0, matches, scope));
}

TEST_CASE("C++: a radius search of rows against themselves gives each pair once") {
    const Matrix<i8> rows = whole_numbers<i8>(2, 200, 9);
    const Pairs expected =
        sorted_pairs(rows, rows, [](i64 query, i64 row, double dot) { return dot >= 20 && query < row ? row : -1; });
    std::vector<RadiusMatch> matches(expected.size() + 1), heard;
    CHECK(pairs_of(matches, search_radius_symmetric_into(metric::dot, rows, 20, matches)) == expected);
    const auto hear = [&heard](const RadiusMatch &match) { heard.push_back(match); };
    Pairs found = pairs_of(heard, search_radius_symmetric_each(metric::dot, rows, 20, hear, {}, Pool(2)));
    std::sort(found.begin(), found.end());
    CHECK(found == expected);
}

TEST_CASE("C++: a radius callback can stop the search or throw") {
    const Matrix<f32> rows = whole_numbers<f32>(2, 300, 9);
    const Pool pool(2);
    int calls = 0;
    const auto stop = [&calls](const RadiusMatch & /*match*/) { return ++calls < 5; };
    CHECK_STATUS(NK_ERROR_CANCELLED, search_radius_each(metric::dot, rows, rows, 0, stop, {}, pool));
    const auto raise = [&calls](const RadiusMatch & /*match*/) { throw std::domain_error(std::to_string(++calls)); };
    CHECK_THROWS_AS(search_radius_each<f32>(metric::dot, rows, rows, 0, raise, {}, pool), std::domain_error);
    CHECK(calls == 6);
}

TEST_CASE("C++: lists and radius search give the estimates of a compressed pack") {
    const Matrix<i8> queries = whole_numbers<i8>(1, 2, 40);
    const CompressedPack pack(whole_numbers<f32>(2, 30, 40), {4});
    const Pairs expected = pairs_of(search(metric::dot, queries, pack, 30));
    REQUIRE(expected.size() == 60);
    const std::array lists = {InvertedList(pack.view().row_range(0, 11)), InvertedList(pack.view().row_range(11, 19))};
    const std::array<i64, 4> probes = {0, 1, 1, 0};
    CHECK(pairs_of(search_lists(metric::dot, queries, lists, View(probes, 2, 2), 30)) == expected);
    std::vector<RadiusMatch> matches(60);
    CHECK(pairs_of(matches, search_radius_into(metric::dot, queries, pack, -1e9, matches)) == expected);
}
