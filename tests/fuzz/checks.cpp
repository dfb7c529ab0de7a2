#include "checks.hpp"

#include <algorithm>
#include <cmath>

namespace fuzz {
namespace {

template <class Element>
std::vector<double> widened(const void *data, size_t count) {
    const auto *const first = static_cast<const Element *>(data);
    return {first, first + count};
}

nk_output_t dense_output(void *data, nk_type_t type, size_t rows, size_t columns) {
    return {data, type, 0, rows, columns, static_cast<std::ptrdiff_t>(columns * nk_type_bits(type) / 8), 0};
}

} // namespace

void require(bool holds, const char *call, const char *why) {
    if (!holds) fail(call, why);
}

Bytes Region::read() const {
    const auto *const first = static_cast<const std::uint8_t *>(data);
    return {first, first + size};
}

Region region_of(const Heap &heap) { return {heap.data(), heap.size()}; }

Region region_of(const nk_output_t *dense) {
    if (dense == nullptr) return {nullptr, 0};
    return {dense->data, dense->rows * static_cast<size_t>(dense->row_stride)};
}

bool judge_writes(const char *name, const std::vector<Region> &regions, const std::function<nk_status_t()> &call) {
    std::vector<Bytes> before;
    for (const Region &region : regions) before.push_back(region.read());
    if (judge(name, call())) return true;
    for (size_t index = 0; index < regions.size(); ++index)
        require(regions[index].read() == before[index], name, "was refused, but wrote something");
    return false;
}

bool judge_parts(const char *name, nk_options_t options, const std::vector<Region> &regions,
                 const std::function<nk_status_t(const nk_options_t *)> &call) {
    const size_t parts = std::max<size_t>(options.parts, 1);
    for (size_t turn = 0; turn < parts; ++turn, options.part = (options.part + 1) % parts)
        if (!judge_writes(name, regions, [&] { return call(&options); })) return false;
    return true;
}

bool has_structure(const void *packed, size_t bytes) {
    nk_options_t options{};
    options.size = sizeof options;
    options.flags = NK_FLAG_STRUCTURE_ONLY;
    return nk_packed_verify(packed, bytes, &options) == NK_SUCCESS;
}

std::vector<double> numbers_of(const nk_output_t &dense) {
    const size_t count = dense.rows * dense.columns;
    if (dense.type == NK_TYPE_I32) return widened<std::int32_t>(dense.data, count);
    if (dense.type == NK_TYPE_U32) return widened<std::uint32_t>(dense.data, count);
    std::vector<double> numbers(count);
    const nk_matrix_t source{dense.data, dense.type, NK_STORAGE_STRIDED, 1, count, 0, 0, 0};
    const nk_output_t target = dense_output(numbers.data(), NK_TYPE_F64, 1, count);
    require(nk_convert(&source, &target, nullptr) == NK_SUCCESS, "nk_convert", "refused a result");
    return numbers;
}

bool are_alike(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

bool are_alike(const std::vector<double> &a, const std::vector<double> &b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](double x, double y) { return are_alike(x, y); });
}

Measure::Measure(Choices &choices, const nk_matrix_t &left, const nk_matrix_t &right) {
    const bool estimates = is_compressed(right) && !choices.one_in(16);
    const bool counts_bits = right.type == NK_TYPE_U1 && !estimates;
    metric = static_cast<nk_metric_t>(choices.below(counts_bits ? NK_METRIC_JACCARD + 1 : NK_METRIC_HAMMING));
    if (!estimates && (left.type != NK_TYPE_F32 || right.type != NK_TYPE_F32 || choices.one_in(2)))
        CALL(nk_result_type, metric, left.type, right.type, &result);
}

bool Measure::precedes(double value, std::int64_t id, double other_value, std::int64_t other_id) const {
    if (are_alike(value, other_value)) return id < other_id;
    return std::isnan(other_value) || (metric == NK_METRIC_DOT ? value > other_value : value < other_value);
}

bool is_compressed(const nk_matrix_t &matrix) {
    nk_packed_info_t info{};
    info.size = sizeof info;
    return matrix.storage == NK_STORAGE_PACKED && nk_packed_info(matrix.data, &info) == NK_SUCCESS &&
           info.kind == NK_PACK_COMPRESSED;
}

AllPairs::AllPairs(const nk_matrix_t &queries, const nk_matrix_t &vectors, const Measure &measure, nk_flags_t flags)
    : rows(vectors.rows) {
    const size_t count = times(queries.rows, rows);
    if (std::max({count, queries.rows, rows}) > most_checked) throw TooLarge{};
    values.resize(count);
    std::vector<std::int64_t> ids(count);
    const nk_output_t value_output = dense_output(values.data(), measure.result, queries.rows, rows);
    const nk_output_t id_output = dense_output(ids.data(), NK_TYPE_I64, queries.rows, rows);
    const nk_search_t search{sizeof search, measure.metric, 0, 0, nullptr, 0};
    nk_options_t options{};
    options.size = sizeof options;
    options.flags = flags;
    is_refused = !CALL(nk_search, &queries, &vectors, &search, &value_output, &id_output, &options);
    if (is_refused) return;
    const std::vector<double> ranked = numbers_of(value_output);
    for (size_t slot = 0; slot < count; ++slot) {
        require(static_cast<size_t>(ids[slot]) < rows, "nk_search", "left out a row although it had room for all");
        values[slot / rows * rows + static_cast<size_t>(ids[slot])] = ranked[slot];
    }
}

Filter::Filter(Choices &choices, size_t queries, size_t bits)
    : is_given_(choices.one_in(3)), length_(bits / 8 + (bits % 8 != 0 ? 1 : 0)),
      stride_(is_given_ && choices.one_in(2) ? choices.spoiled(length_ + choices.below(3), 8) : 0),
      is_valid_(stride_ == 0 || queries <= 1 || (stride_ >= length_ && stride_ <= PTRDIFF_MAX / queries)),
      bytes_(choices, is_given_ ? length_ + (is_valid_ && queries > 1 ? (queries - 1) * stride_ : 0) : 0) {}

bool Filter::keeps(size_t query, size_t bit) const {
    return !is_given_ || (bytes_.data()[query * stride_ + bit / 8] >> bit % 8 & 1) != 0;
}

} // namespace fuzz
