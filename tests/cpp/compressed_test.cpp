// Compressed packs: their estimates against plain loops, their edits, and their saved bytes.
#include "cpp/common.hpp"

#include <cmath>
#include <memory_resource>
#include <numeric>

using namespace wrapper_test;

namespace {

constexpr std::size_t depth = 64;

// The estimate for each row, in the order of the rows.
template <class Vectors>
Numbers estimates(const Matrix<i8> &query, const Vectors &vectors) {
    const Neighbors<f32> best = search(metric::dot, query, vectors, vectors.rows());
    Numbers by_row(vectors.rows());
    for (std::size_t slot = 0; slot < by_row.size(); ++slot)
        by_row.at(static_cast<std::size_t>(best.ids(0, slot))) = best.values(0, slot);
    return by_row;
}

} // namespace

TEST_CASE("C++: a compressed pack estimates within the stated error") {
    const Matrix<i8> rows = whole_numbers<i8>(1, 50, depth), query = whole_numbers<i8>(2, 1, depth);
    const Matrix<f32> origin(1, depth);
    for (const auto &[bits, error] : {std::pair<std::size_t, double>{1, 0.76}, {4, 0.11}, {8, 0.011}}) {
        const CompressedPack pack(rows, {bits, origin.view()});
        CHECK((pack.bits() == bits && pack.rows() == 50 && pack.columns() == depth));
        const Numbers found = estimates(query, pack);
        for (std::size_t row = 0; row < rows.rows(); ++row) {
            const double squares = plain_dot(rows, row, rows, row) * plain_dot(query, 0, query, 0);
            CHECK(std::abs(found[row] - plain_dot(query, 0, rows, row)) < 5 * error * std::sqrt(squares / depth));
        }
        CHECK(estimates(query, pack.view().row_range(17, 20)) == Numbers(found.begin() + 17, found.begin() + 37));
    }
    CHECK_STATUS(NK_ERROR_INVALID_OPTION, CompressedPack(rows, {2}));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, CompressedPack(rows, {4, points.row_range(0, 1)}));
    CHECK_STATUS(NK_ERROR_INVALID_OPTION, CompressedPack(rows, {4}, Options().part(0, 2)));
}

TEST_CASE("C++: a compressed pack grows and is edited around its center") {
    const Matrix<i8> rows = whole_numbers<i8>(1, 50, depth), query = whole_numbers<i8>(2, 1, depth);
    const Matrix<f32> center = whole_numbers<f32>(3, 1, depth);
    for (const std::size_t bits : {1U, 4U, 8U}) {
        const Numbers whole = estimates(query, CompressedPack(rows, {bits, center.view()}));
        auto pack = CompressedPack<std::pmr::polymorphic_allocator<std::byte>>::with_capacity(3, bits, center.view());
        CHECK((pack.rows() == 0 && pack.capacity() == 3));
        for (std::size_t first = 0; first < 50; first += 10) pack.append(rows.view().row_range(first, 10));
        pack.reserve(200);
        CHECK((pack.capacity() == 200 && estimates(query, pack) == whole));
        pack.replace(1, rows.view().row_range(20, 1));
        pack.swap_remove(0);
        pack.truncate(3);
        pack.shrink_to_fit();
        CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, pack.append(points));
        CHECK((pack.capacity() == 3 && estimates(query, pack) == Numbers{whole[49], whole[20], whole[2]}));
    }
}

TEST_CASE("C++: removing many rows reports the moves") {
    const Matrix<i8> rows = whole_numbers<i8>(1, 20, depth), query = whole_numbers<i8>(2, 1, depth);
    Pack plain(rows);
    CompressedPack compressed(rows, {4});
    const Numbers before = estimates(query, compressed);
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, plain.remove({3, 20}));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, compressed.remove({-1}));
    CHECK(plain.remove({}).empty());

    const std::array<i64, 4> removed = {18, 5, 2, 5};
    for (const auto &moves : {plain.remove(removed), compressed.remove(removed)}) {
        REQUIRE(moves.size() == 2);
        CHECK((moves[0].from == 17 && moves[0].to == 2 && moves[1].from == 19 && moves[1].to == 5));
    }
    REQUIRE((plain.rows() == 17 && compressed.rows() == 17));
    std::array<std::size_t, 17> origins{};
    std::iota(origins.begin(), origins.end(), 0);
    origins[2] = 17;
    origins[5] = 19;
    for (std::size_t row = 0; row < origins.size(); ++row) {
        CHECK(decoded(plain.view().row_range(row, 1)) == decoded(rows.view().row_range(origins[row], 1)));
        CHECK(estimates(query, compressed)[row] == before[origins[row]]);
    }
}

TEMPLATE_TEST_CASE("C++: compressed bytes load only as compressed, and plain ones only as plain", "", u1, u4, u8) {
    const Matrix<i8> rows = whole_numbers<i8>(1, 20, depth), query = whole_numbers<i8>(2, 1, depth);
    CompressedPack pack(rows, {8 / elements_per_object<TestType>});
    const Bytes saved = pack.bytes();
    CHECK_STATUS(NK_ERROR_PACK_UNSEALED, CompressedPackView(saved.data, saved.size));
    pack.seal();
    CHECK(estimates(query, CompressedPackView(saved.data, saved.size)) == estimates(query, pack));
    CHECK(estimates(query, CompressedPack<>::from_bytes(saved.data, saved.size)) == estimates(query, pack));
    CHECK_STATUS(NK_ERROR_PACK_TRUNCATED, CompressedPackView(saved.data, saved.size - 1));
    CHECK_STATUS(NK_ERROR_TYPE_MISMATCH, PackView<TestType>(saved.data, saved.size));
    CHECK_STATUS(NK_ERROR_TYPE_MISMATCH, Pack<TestType>::from_bytes(saved.data, saved.size));
    CHECK_STATUS(NK_ERROR_TYPE_MISMATCH, EncodedPackView(saved.data, saved.size));
    CHECK_THROWS_AS(FilterPackView<u8>(saved.data, saved.size), Error);

    Pack<TestType> plain(rows);
    plain.seal();
    CHECK_STATUS(NK_ERROR_TYPE_MISMATCH, CompressedPackView(plain.bytes().data, plain.bytes().size));
    CHECK_STATUS(NK_ERROR_TYPE_MISMATCH, CompressedPack<>::from_bytes(plain.bytes().data, plain.bytes().size));
}
