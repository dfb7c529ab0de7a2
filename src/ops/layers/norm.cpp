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

// The weights or biases for some columns of a row, as f32 or as the plain bf16 that they are. Those of a row as long
// as a section serve every section.
class Parameters {
  public:
    Parameters(const KernelTable &table, const Matrix *row, size_t depth, size_t section_begin, Range columns,
               bool keeps_bf16 = false) {
        if (row == nullptr) return;
        repeats_ = row->columns == depth;
        if (repeats_) columns = Range{0, depth}.from(columns.begin - section_begin, columns.size());
        first_ = keeps_bf16 ? row->grid.at(0, columns.begin).data : read_piece(table, *row, 0, columns, buffer_);
    }

    // Null, or those of the section that begins this many bytes into them.
    [[nodiscard]] const Byte *at(size_t bytes) const { return first_ == nullptr || repeats_ ? first_ : first_ + bytes; }

  private:
    alignas(line_bytes) Piece buffer_;
    const Byte *first_ = nullptr;
    bool repeats_ = false;
};

bool is_null_or_plain_bf16(const Matrix *row) {
    return row == nullptr || (row->type == NK_TYPE_BF16 && row->has_plain_rows());
}

[[gnu::noinline]] void normalize_block(const KernelTable &table, const Sections &sections, const Norm &norm,
                                       const Block &block) {
    const size_t depth = sections.depth;
    const Parameters weights(table, norm.weight, depth, block.columns.begin, block.columns);
    const Parameters biases(table, norm.bias, depth, block.columns.begin, block.columns);
    alignas(line_bytes) BlockBuffer values;
    const Byte *const floats = read_summed_block(table, sections, block, values);
    Byte *const results = block.place(sections.y, values);
    const NormalizeFunction finish = table.layers->normalize[norm.centers ? 1 : 0];
    Standardization measured[sections_at_once];
    const size_t step = depth * sizeof(float);
    const Range all{0, block.size() * sizeof(float)};
    size_t in_row = 0;
    for (size_t first = 0; first < all.end; first += sections_at_once * step) {
        const size_t end = all.from(first, sections_at_once * step).end;
        for (size_t at = first, index = 0; at < end; at += step, ++index) {
            Measure measure(table, norm);
            measure.add(floats + at, depth);
            measured[index] = measure.finish();
        }
        for (size_t at = first, index = 0; at < end; at += step, ++index) {
            finish(floats + at, depth, measured[index], weights.at(in_row), biases.at(in_row), results + at);
            in_row = in_row + step == block.row_bytes() ? 0 : in_row + step;
        }
    }
    block.write(table, results, sections.y);
}

// The rows of most models fit the stack, and are read and summed once. A longer section is read again to be scaled.
// No other section shares the cost of converting this one's weights and biases, so the kernel reads bf16 ones itself.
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

    const bool keeps_bf16 = is_null_or_plain_bf16(norm.weight) && is_null_or_plain_bf16(norm.bias);
    const NormalizeFunction finish =
        (keeps_bf16 ? table.layers->normalize_by_bf16 : table.layers->normalize)[norm.centers ? 1 : 0];
    for_pieces([&](Range columns, size_t slot) {
        if (!is_held) floats[slot] = read_summed_piece(table, sections, row, columns, sections.sum, values[slot]);
        const Parameters weights(table, norm.weight, sections.depth, section.begin, columns, keeps_bf16);
        const Parameters biases(table, norm.bias, sections.depth, section.begin, columns, keeps_bf16);
        Byte *const results = convert::place_for_row(sections.y, row, columns, values[slot]);
        finish(floats[slot], columns.size(), measured, weights.at(0), biases.at(0), results);
        convert::write_row(table, results, sections.y, row, columns);
    });
}

} // namespace

Status normalize(const KernelTable &table, const Sections &sections, const Norm &norm, const Execution &execution) {
    return for_sections(
        sections, 0.5, 0, execution, [&](const Block &block) { normalize_block(table, sections, norm, block); },
        [&](size_t row, Range section, const Byte *) { normalize_section(table, sections, norm, row, section); });
}

} // namespace nk::layers
