// Outputs that share memory with an input are refused, wherever the shared byte is, and those that only interleave are
// not.
#include "support/encoded.hpp"
#include "support/expect.hpp"

#include <algorithm>
#include <cstring>
#include <set>

using namespace support;

namespace {

constexpr std::size_t arena_bytes = 1000;

// A u8 matrix somewhere in an arena, with either axis the finer and in either direction.
nk_output_t place(Random &random, std::uint8_t *arena, std::size_t rows, std::size_t columns) {
    const bool is_transposed = random.below(3) == 0;
    const std::size_t fine = 1 + random.below(3);
    const std::size_t coarse = std::max<std::size_t>(fine * (is_transposed ? rows : columns), 18) + random.below(2);
    const auto either_way = [&](std::size_t step) {
        return static_cast<std::ptrdiff_t>(step) * (random.below(4) == 0 ? -1 : 1);
    };
    return {arena + arena_bytes / 2 + random.below(40),
            NK_TYPE_U8,
            0,
            rows,
            columns,
            either_way(is_transposed ? fine : coarse),
            either_way(is_transposed ? coarse : fine)};
}

std::set<const std::uint8_t *> bytes_of(const nk_output_t &matrix) {
    std::set<const std::uint8_t *> bytes;
    for (std::ptrdiff_t row = 0; row < static_cast<std::ptrdiff_t>(matrix.rows); ++row)
        for (std::ptrdiff_t column = 0; column < static_cast<std::ptrdiff_t>(matrix.columns); ++column)
            bytes.insert(static_cast<std::uint8_t *>(matrix.data) + row * matrix.row_stride +
                         column * matrix.column_stride);
    return bytes;
}

nk_matrix_t as_input(const nk_output_t &matrix) {
    return {matrix.data,    matrix.type,       NK_STORAGE_STRIDED,   matrix.rows,
            matrix.columns, matrix.row_stride, matrix.column_stride, 0};
}

} // namespace

TEST_CASE("Two strided matrices are refused exactly when they share a byte", "[bad-input][once]") {
    Random random(960);
    std::array<std::uint8_t, arena_bytes> arena{};
    std::size_t refused = 0;
    std::size_t wrong = 0;
    constexpr std::size_t turns = 4000;
    for (std::size_t turn = 0; turn < turns; ++turn) {
        const std::size_t rows = 1 + random.below(6);
        const std::size_t columns = 1 + random.below(6);
        const nk_output_t source = place(random, arena.data(), rows, columns);
        const nk_output_t target = place(random, arena.data(), rows, columns);
        std::set<const std::uint8_t *> all = bytes_of(source);
        all.merge(bytes_of(target));
        const bool shares = all.size() < 2 * rows * columns;
        const nk_matrix_t input = as_input(source);
        wrong += nk_convert(&input, &target, nullptr) != (shares ? NK_ERROR_OVERLAP : NK_SUCCESS) ? 1 : 0;
        refused += shares ? 1 : 0;
    }
    CHECK(wrong == 0);
    CHECK((refused > turns / 10 && refused < turns - turns / 10));
}

TEST_CASE("An output over an encoded matrix's scales or zeros is refused, also from a later row", "[bad-input][once]") {
    Random random(961);
    constexpr std::size_t rows = 4;
    constexpr std::size_t depth = 32;
    constexpr std::ptrdiff_t stride = 2 * depth * sizeof(float);
    for (nk_matrix_t Operand::*part : {&Operand::scales, &Operand::zeros}) {
        Operand operand(reference::quantize(uneven_matrix(random, rows, depth), affine_format(NK_TYPE_U8, 16)));
        std::array<std::array<float, 2 * depth>, rows + 1> shared{};
        (operand.*part).data = shared[1].data();
        (operand.*part).row_stride = stride;
        nk_output_t target{shared.data(), NK_TYPE_F32, 0, rows, depth, stride, 0};
        expect_error(nk_convert(&operand.matrix, &target, nullptr), NK_ERROR_OVERLAP, "source");
        target.data = &shared[0][depth];
        CHECK(nk_convert(&operand.matrix, &target, nullptr) == NK_SUCCESS);
    }
}

TEST_CASE("An output may lie right after an encoded pack", "[bad-input][once]") {
    Random random(962);
    constexpr std::size_t rows = 4;
    constexpr std::size_t depth = 32;
    const Operand operand(reference::quantize(uneven_matrix(random, rows, depth), affine_format(NK_TYPE_U8, 16)));
    const Packed packed(operand.matrix);
    std::vector<float> arena(packed.bytes.size() / sizeof(float) + rows * depth);
    std::memcpy(arena.data(), packed.bytes.data(), packed.bytes.size());
    nk_matrix_t source{};
    REQUIRE(nk_packed_view(arena.data(), &source) == NK_SUCCESS);
    const nk_output_t target{
        &arena[arena.size() - rows * depth], NK_TYPE_F32, 0, rows, depth, depth * sizeof(float), 0};
    CHECK(nk_convert(&source, &target, nullptr) == NK_SUCCESS);
}

TEST_CASE("A tensor is refused over a later row of an input, and taken in its gaps", "[bad-input][once]") {
    std::array<std::array<float, 8>, 5> shared{};
    const nk_tensor_t source{shared[1].data(), NK_TYPE_F32, 2, {4, 4}, {sizeof shared[0]}};
    nk_output_tensor_t sorted{shared.data(), NK_TYPE_F32, 2, {4, 4}, {sizeof shared[0]}};
    expect_error(nk_sort(&source, 1, &sorted, nullptr), NK_ERROR_OVERLAP, "source");
    sorted.data = &shared[0][4];
    CHECK(nk_sort(&source, 1, &sorted, nullptr) == NK_SUCCESS);
}

TEST_CASE("The results of a search and of a merge stay clear of every input", "[bad-input][once]") {
    std::array<float, 4> vectors{};
    std::array<std::int64_t, 2> first{};
    std::array<std::int64_t, 2> second{};
    std::array<std::int64_t, 2> third{};
    const nk_matrix_t rows{vectors.data(), NK_TYPE_F32, NK_STORAGE_STRIDED, 1, 4, 0, 0, 0};
    const nk_output_t values{first.data(), NK_TYPE_F64, 0, 1, 1, 0, 0};
    const nk_output_t ids{second.data(), NK_TYPE_I64, 0, 1, 1, 0, 0};
    nk_search_t search{};
    search.size = sizeof search;
    search.filter = reinterpret_cast<const std::uint8_t *>(second.data());
    expect_error(nk_search(&rows, &rows, &search, &values, &ids, nullptr), NK_ERROR_OVERLAP, "filter");

    const nk_matrix_t shard_values{third.data(), NK_TYPE_F64, NK_STORAGE_STRIDED, 1, 1, 0, 0, 0};
    const nk_matrix_t shard_ids{first.data(), NK_TYPE_I64, NK_STORAGE_STRIDED, 1, 1, 0, 0, 0};
    expect_error(nk_search_merge(NK_METRIC_DOT, &shard_values, &shard_ids, 1, &values, &ids, nullptr), NK_ERROR_OVERLAP,
                 "shard_ids");
}
