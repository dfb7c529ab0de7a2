// Layer norm and RMSNorm: one pass measures a section in f64, and a second scales it in f32.
//
// Layer norm measures each element's distance from the section's first. A common offset thus never enters the sums.
// What can still cancel is that element's own squared distance from the mean, which is at most depth times the
// variance, and f64 has the bits to spare for that.
#include "ops/layers/sections.hpp"

#include <cmath>

namespace nk::layers {
namespace {

// What is known of a section from the pieces that have been seen.
class Measure {
  public:
    Measure(const KernelTable &table, const Norm &norm) : kernels_(*table.layers), norm_(norm) {}

    void add(const Byte *floats, size_t count) {
        if (!norm_.centers) {
            moments_.squares += kernels_.sum_squares(floats, count);
        } else {
            if (count_ == 0) origin_ = load<float>(floats);
            const Moments more = kernels_.sum_moments(floats, count, origin_);
            moments_ = {moments_.sum + more.sum, moments_.squares + more.squares};
        }
        count_ += static_cast<double>(count);
    }

    [[nodiscard]] Standardization finish() const {
        const double shift = norm_.centers ? moments_.sum / count_ : 0;
        const double variance = moments_.squares / count_ - shift * shift;
        const double spread = (variance < 0 ? 0 : variance) + norm_.epsilon;
        return {origin_, shift, spread == 0 ? 0 : 1 / std::sqrt(spread)};
    }

  private:
    const LayerKernels &kernels_;
    const Norm &norm_;
    Moments moments_{};
    double count_ = 0;
    float origin_ = 0;
};

// The second pass, for some columns of any row. If y, the weights and the biases are all plain bf16, its kernel takes
// them as they lie. Otherwise it takes f32, to which the weights and biases are converted once.
class Scaler {
  public:
    // `columns` are whole sections, or a piece of the section that begins at `section_begin`.
    Scaler(const KernelTable &table, const Sections &sections, const Norm &norm, size_t section_begin, Range columns)
        : writes_bf16_(is_plain_bf16(sections.y.read_only()) &&
                       (norm.weight == nullptr || is_plain_bf16(*norm.weight)) &&
                       (norm.bias == nullptr || is_plain_bf16(*norm.bias))),
          kernel_((writes_bf16_ ? table.layers->normalize_to_bf16 : table.layers->normalize)[norm.centers ? 1 : 0]) {
        const auto read = [&](const Matrix *row, Piece buffer) -> Parameters {
            if (row == nullptr) return {};
            const bool repeats = row->columns == sections.depth;
            const Range some =
                repeats ? Range{0, sections.depth}.from(columns.begin - section_begin, columns.size()) : columns;
            return {writes_bf16_ ? row->grid.at(0, some.begin).data : read_piece(table, *row, 0, some, buffer),
                    repeats        ? 0
                    : writes_bf16_ ? sizeof(nk_bf16_t)
                                   : sizeof(float)};
        };
        weights_ = read(norm.weight, buffers_[0]);
        biases_ = read(norm.bias, buffers_[1]);
    }

    [[nodiscard]] bool writes_bf16() const { return writes_bf16_; }

    // Scales `count` elements, which begin `skipped` columns into the scaler's own.
    void scale(const Byte *floats, size_t skipped, size_t count, const Standardization &measured, Byte *target) const {
        kernel_(floats, count, measured, weights_.first + skipped * weights_.stride,
                biases_.first + skipped * biases_.stride, target);
    }

  private:
    struct Parameters {
        const Byte *first = nullptr;
        size_t stride = 0; // the bytes to move on for each skipped column; 0 if every section has the same ones
    };

    bool writes_bf16_;
    NormalizeFunction kernel_;
    Parameters weights_;
    Parameters biases_;
    alignas(line_bytes) Piece buffers_[2];
};

[[gnu::noinline]] void normalize_block(const KernelTable &table, const Sections &sections, const Norm &norm,
                                       const Block &block) {
    const Scaler scaler(table, sections, norm, block.columns.begin, block.columns);
    alignas(line_bytes) BlockBuffer values;
    const Byte *const floats = read_summed_block(table, sections, block, values);
    Byte *const results = block.place(sections.y, values);
    Standardization measured[sections_at_once];
    const size_t depth = sections.depth;
    const size_t step = depth * sizeof(float);
    const Range all{0, block.size() * sizeof(float)};
    size_t row = block.rows.begin;
    size_t skipped = 0;
    for (size_t first = 0; first < all.end; first += sections_at_once * step) {
        const size_t end = all.from(first, sections_at_once * step).end;
        for (size_t at = first, index = 0; at < end; at += step, ++index) {
            Measure measure(table, norm);
            measure.add(floats + at, depth);
            measured[index] = measure.finish();
        }
        for (size_t at = first, index = 0; at < end; at += step, ++index) {
            scaler.scale(floats + at, skipped, depth, measured[index],
                         scaler.writes_bf16() ? sections.y.grid.at(row, block.columns.begin + skipped).data
                                              : results + at);
            skipped += depth;
            if (skipped < block.columns.size()) continue;
            skipped = 0;
            ++row;
        }
    }
    if (!scaler.writes_bf16()) block.write(table, results, sections.y);
}

// The rows of most models fit the stack, and are read and summed once. A longer section is read again to be scaled.
[[gnu::noinline]] void normalize_section(const KernelTable &table, const Sections &sections, const Norm &norm,
                                         size_t row, Range section) {
    constexpr size_t most_held = 8;
    alignas(line_bytes) Piece values[most_held];
    const Byte *floats[most_held] = {};
    const bool is_held = sections.depth <= most_held * piece_columns;
    const auto for_pieces = [&](const auto &visit) {
        for (size_t at = 0; at < sections.depth; at += piece_columns)
            visit(section.from(section.begin + at, piece_columns), is_held ? at / piece_columns : 0);
    };
    Measure measure(table, norm);
    for_pieces([&](Range columns, size_t slot) {
        floats[slot] = read_summed_piece(table, sections, row, columns, is_held ? sections.sum : nullptr, values[slot]);
        measure.add(floats[slot], columns.size());
    });
    const Standardization measured = measure.finish();

    for_pieces([&](Range columns, size_t slot) {
        if (!is_held) floats[slot] = read_summed_piece(table, sections, row, columns, sections.sum, values[slot]);
        const Scaler scaler(table, sections, norm, section.begin, columns);
        Byte *const results = scaler.writes_bf16() ? sections.y.grid.at(row, columns.begin).data
                                                   : convert::place_for_row(sections.y, row, columns, values[slot]);
        scaler.scale(floats[slot], 0, columns.size(), measured, results);
        convert::write_row(table, results, sections.y, row, columns); // has nothing to do if they are already there
    });
}

} // namespace

Status normalize(const KernelTable &table, const Sections &sections, const Norm &norm, const Execution &execution) {
    return for_sections(
        sections, 0.5, 0, execution, [&](const Block &block) { normalize_block(table, sections, norm, block); },
        [&](size_t row, Range section, const Byte *) { normalize_section(table, sections, norm, row, section); });
}

} // namespace nk::layers
