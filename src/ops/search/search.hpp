// Top-k search, and its relatives: scoring candidates, merging shards and MaxSim.
#pragma once

#include "ops/search/pairs.hpp"
#include "ops/search/selector.hpp"
#include "runtime/scratch.hpp"
#include "runtime/work.hpp"

namespace nk::search {

// What a top-k search and a radius search both start from.
struct Request {
    const KernelTable &table;
    const ProductKernel &kernel;
    nk_metric_t metric;
    const Matrix &queries;
    Vectors vectors;
    Filter filter;
    int64_t id_base;

    // With `form`, which is the kernel or a shortcut of it.
    [[nodiscard]] Pairs pairs(const ProductKernel &form) const {
        return {table, form, metric, queries, vectors, filter.bitmap != nullptr};
    }
    // Rounded queries use all eight bits, and so suit no shortcut that depends on their values.
    [[nodiscard]] const ProductKernel &fastest_form() const {
        return vectors.are_compressed() ? kernel : dots::fastest_form(kernel, queries);
    }
};

struct Search : Request {
    Output values;
    Output ids;

    [[nodiscard]] Ranking ranking() const { return {metric, values.type}; }
};

// Enough for `search` whatever the values of its queries.
Status search_workspace_bytes(const Search &request, const Execution &execution, size_t &bytes);

// Borrows scratch if `workspace` is null.
Status search(const Search &request, const Execution &execution, Workspace workspace);

// The ids are in range, or -1.
Status score_candidates(const dots::Product &product, nk_metric_t metric, const Matrix &candidates,
                        const Output &values, const Execution &execution);

// The caller's descriptors, checked. There may be any number, so they are not copied.
struct Shards {
    const nk_matrix_t *values;
    const nk_matrix_t *ids;
    size_t count;
    size_t entries; // the sum of their columns
};

Status merge(nk_metric_t metric, const Shards &shards, const Output &values, const Output &ids,
             const Execution &execution);

// The first row of each query or document, and then the end of the last. They never decrease, and may be unaligned.
struct Offsets {
    const Byte *data;

    size_t operator[](size_t index) const { return load<size_t>(data + index * sizeof(size_t)); }
};

Status maxsim(const dots::Product &product, Offsets queries, Offsets documents, const Output &scores,
              const Execution &execution);

} // namespace nk::search
