#include "ops/search/signs.hpp"

#include "contract/search.hpp"
#include "ops/convert/blocks.hpp"

#include <algorithm>
#include <cfloat>

namespace nk::search {
namespace {

constexpr size_t word_bits = 8 * sizeof(Columns);

// Writes a mask of the values that lie beyond a threshold. Each row of the tile gives one word.
void mask_of(SelectFunction select, const TileValues &values, double threshold, Columns *mask) {
    double thresholds[max_tile_rows];
    Columns words[max_tile_rows];
    std::fill_n(thresholds, max_tile_rows, threshold);
    select(values, reinterpret_cast<const Byte *>(thresholds), words);
    std::copy_n(words, values.rows, mask);
}

} // namespace

size_t SignScreen::scratch_bytes(size_t block_rows, size_t depth) {
    return (2 * max_strip_columns + block_rows) * divide_up(depth, word_bits) * sizeof(Columns);
}

SignScreen::SignScreen(const dots::Product &product, Byte *scratch)
    : product_(product), words_(divide_up(product.depth(), word_bits)), rising_(reinterpret_cast<Columns *>(scratch)),
      falling_(rising_ + max_strip_columns * words_), negatives_(falling_ + max_strip_columns * words_) {}

// Calls visit(values, first_word) for the pieces of one row, as tiles of f64 with 64 elements in each row.
template <class Visit>
void SignScreen::for_words(const Matrix &matrix, size_t row, const Visit &visit) const {
    alignas(line_bytes) double values[max_tile_rows * word_bits];
    Byte *const bytes = reinterpret_cast<Byte *>(values);
    for (size_t word = 0; word < words_; word += max_tile_rows) {
        const Range piece = Range{0, matrix.columns}.from(word * word_bits, std::size(values));
        convert::read_block(product_.table, matrix, {row, row + 1}, piece, NK_TYPE_F64,
                            plain_rows(bytes, 0, NK_TYPE_F64));
        std::fill(values + piece.size(), values + round_up(piece.size(), word_bits), 0);
        visit(TileValues{bytes, word_bits * sizeof(double), divide_up(piece.size(), word_bits), word_bits}, word);
    }
}

void SignScreen::open_strip(Range queries, const dots::Strip &strip, Columns lanes) {
    const RankKernels &kernels = product_.table.search->rank_f64;
    for (size_t query = queries.begin; query < queries.end && queries != queries_; ++query)
        for_words(product_.left, query, [&](const TileValues &values, size_t word) {
            mask_of(kernels.select_smaller, values, 0, negatives_ + (query - queries.begin) * words_ + word);
        });
    queries_ = queries;
    dots::for_lanes(lanes, [&](size_t lane) {
        for_words(product_.right, strip.column_of(lane), [&](const TileValues &values, size_t word) {
            mask_of(kernels.select_larger, values, DBL_MAX, rising_ + lane * words_ + word);
            mask_of(kernels.select_smaller, values, -DBL_MAX, falling_ + lane * words_ + word);
        });
    });
}

Columns SignScreen::losers(size_t query, Columns lanes) const {
    const Columns *negative = negatives_ + (query - queries_.begin) * words_;
    Columns found = 0;
    dots::for_lanes(lanes, [&](size_t lane) {
        Columns opposed = 0;
        for (size_t word = 0, at = lane * words_; word < words_; ++word, ++at)
            opposed |= (rising_[at] & negative[word]) | (falling_[at] & ~negative[word]);
        found |= Columns{opposed != 0 ? 1U : 0U} << lane;
    });
    return found;
}

} // namespace nk::search
