// The search of an inverted file, in which each query probes its own few lists.
//
// A batch's probes are sorted by list, so each list is read once and meets all its queries as one product:
//
//     query 0: lists 7, 2          list 2: queries 0, 1
//     query 1: lists 2, 9    ->    list 7: queries 0, 2        each of these is a group
//     query 2: lists 7, -1         list 9: query 1
//
// A group is cut into visits, of a bounded number of queries and of rows, which are the items that workers claim. Each
// visit is an ordinary Scan. All of them feed one shortlist for each query, so the limit that a query has reached in
// one list spares it work in the next.
#pragma once

#include "ops/search/search.hpp"

namespace nk::search {

struct List {
    Vectors vectors;
    const Byte *ids = nullptr; // an int64 for each row, or null if they count up from id_base
    int64_t id_base = 0;
};

// The caller's lists, which are checked only when they are found to be probed.
class ListReader {
  public:
    // Gives a list without rows for an empty one.
    virtual Status read(size_t number, List &list) = 0;

    // The kernel for every list that has been read. There must have been one with rows.
    [[nodiscard]] virtual const ProductKernel &kernel() const = 0;

  protected:
    ~ListReader() = default;
};

struct ListSearch {
    const KernelTable &table;
    nk_metric_t metric;
    const Matrix &queries;
    const Matrix &probes; // each in range, or -1
    size_t list_count;
    Filter filter; // with a bit for each id
    Output values;
    Output ids;
};

Status search_lists(const ListSearch &request, ListReader &reader, const Execution &execution);

} // namespace nk::search
