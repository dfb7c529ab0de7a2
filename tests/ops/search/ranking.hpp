// Searches in guarded memory, and the definition that they must meet: sort the full matrix of distances.
#pragma once

#include "support/products.hpp"

#include <nkernels/nkernels.h>

#include <optional>

namespace support {

// [count, k] values and their ids.
struct Ranking {
    Matrix values;
    Matrix ids;
};

// Where the bits of two rankings first differ, or "" if they are equal.
std::string difference(const Ranking &actual, const Ranking &expected);

// The value of a slot that no row fills.
reference::Code worst_code(nk_metric_t metric, nk_type_t type);

// The best `k` of each row's entries, without those whose id is negative.
Ranking best_of(nk_metric_t metric, const Ranking &entries, std::size_t k);

inline Kernel wide_f32() { return kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F64); }

// The metrics that a kernel's types take.
std::vector<nk_metric_t> metrics_of(const Kernel &kernel);

struct StoredRanking {
    Stored values;
    Stored ids;

    StoredRanking(nk_type_t type, std::size_t count, std::size_t k, const Layout &values_layout = {},
                  const Layout &ids_layout = {});

    [[nodiscard]] Ranking read() const { return {values.read(), ids.read()}; }
    [[nodiscard]] bool is_unwritten() const;
};

// The queries `a` against the vectors `b` of a product.
class Search {
  public:
    explicit Search(const Product &product, nk_metric_t metric = NK_METRIC_DOT, const Layouts &layouts = {});

    const Kernel kernel;
    const Stored queries;
    const Stored vectors;
    nk_search_t settings{};

    // `keep` is u1, with a row for each query or one for all.
    void set_filter(const Matrix &keep, const Layout &layout = {});

    [[nodiscard]] Matrix distances() const;
    [[nodiscard]] Ranking expected(std::size_t k) const;

    [[nodiscard]] StoredRanking make_output(std::size_t k) const;
    [[nodiscard]] nk_status_t call(const StoredRanking &output, const nk_options_t *options) const;
    [[nodiscard]] std::size_t workspace_size(const StoredRanking &output, const nk_options_t *options) const;

    // Where a search for each of the `ks` first departs from the definition, or "" if none does.
    [[nodiscard]] std::string error(const std::vector<std::size_t> &ks, const nk_executor_t *executor = nullptr) const;

  private:
    [[nodiscard]] nk_type_t value_type() const { return with_metric(kernel, settings.metric).result; }

    Layout output_layout_;
    std::optional<Matrix> keep_;
    std::optional<Stored> filter_;
};

// A filter that keeps about one row in `period`.
Matrix random_filter(Random &random, std::size_t count, std::size_t rows, std::size_t period);

} // namespace support
