// MaxSim takes a few queries against a few documents at a time. For each block of the queries' tokens it keeps the best
// dot product in each document, and then adds those up in token order.
#include "ops/search/search.hpp"

#include <algorithm>
#include <cmath>

namespace nk::search {
namespace {

constexpr size_t most_documents = 256; // in one item

class Maxima final : public dots::Client {
  public:
    Maxima(const dots::Product &product, Offsets offsets, Range documents, double *best)
        : raise_(Ranking(NK_METRIC_DOT, product.kernel.result).kernels(product.table).raise_maxima), offsets_(offsets),
          documents_(documents), first_(documents.begin), best_(best) {}

    void open_rows(Range rows) override {
        rows_ = rows;
        first_ = documents_.begin;
        std::fill_n(best_, rows.size() * documents_.size(), -INFINITY);
    }

    void open_strip(const dots::Strip &strip) override {
        while (offsets_[first_ + 1] <= strip.columns.begin) ++first_;
    }

    void finish(const dots::Strip &strip, Range rows, Grid dots) override {
        for (size_t document = first_; document < documents_.end && offsets_[document] < strip.columns.end;
             ++document) {
            const Range tokens = strip.columns.within({offsets_[document], offsets_[document + 1]});
            if (!tokens.empty())
                raise_(strip.values(rows, dots), strip.lane_of(tokens.begin), strip.lane_of(tokens.end),
                       &best(document, rows.begin));
        }
    }

    [[nodiscard]] double &best(size_t document, size_t token) const {
        return best_[(document - documents_.begin) * rows_.size() + token - rows_.begin];
    }

  private:
    decltype(RankKernels::raise_maxima) raise_;
    Offsets offsets_;
    Range documents_;
    size_t first_; // the first document that reaches into the strip
    Range rows_;
    double *best_;
};

void store_score(const Output &scores, size_t query, size_t document, double score) {
    Byte *const place = scores.grid.at(query, document).data;
    if (scores.type == NK_TYPE_F64)
        store(place, score);
    else
        store(place, static_cast<float>(score));
}

struct MaxSim {
    const dots::Product &product;
    const dots::Plan &plan;
    Offsets query_offsets;
    Offsets document_offsets;
    const Output &scores;

    void score(Worker &worker, dots::Driver &driver, Range queries, Range documents, double *best) const {
        const Range tokens{query_offsets[queries.begin], query_offsets[queries.end]};
        Maxima maxima(product, document_offsets, documents, best);
        Range block{tokens.begin, tokens.begin};
        for (size_t query = queries.begin; query < queries.end; ++query) {
            double totals[most_documents] = {};
            for (size_t token = query_offsets[query]; token < query_offsets[query + 1]; ++token) {
                if (token == block.end) {
                    if (!worker.carry_on(0)) return;
                    block = tokens.from(token, plan.block_rows);
                    driver.multiply(block, {document_offsets[documents.begin], document_offsets[documents.end]},
                                    maxima);
                }
                for (size_t index = 0; index < documents.size(); ++index)
                    totals[index] += maxima.best(documents.begin + index, token);
            }
            for (size_t index = 0; index < documents.size(); ++index)
                store_score(scores, query, documents.begin + index, totals[index]);
        }
    }
};

// Tokens of depth 0 take no memory, so there may be too many to visit. All their dot products are 0.
Status score_without_depth(Offsets queries, Offsets documents, const Output &scores, Range share,
                           const Execution &execution) {
    return run_ranges(execution, share, 1, static_cast<double>(scores.columns), [&](Range some) {
        for (size_t query = some.begin; query < some.end; ++query)
            for (size_t document = 0; document < scores.columns; ++document) {
                const bool is_unmatched =
                    queries[query] != queries[query + 1] && documents[document] == documents[document + 1];
                store_score(scores, query, document, is_unmatched ? -HUGE_VAL : 0.0);
            }
    });
}

} // namespace

Status maxsim(const dots::Product &product, Offsets queries, Offsets documents, const Output &scores,
              const Execution &execution) {
    const Range share = execution.share({0, scores.rows}, 1);
    const Range all_documents{0, scores.columns};
    if (share.empty() || all_documents.empty()) return NK_SUCCESS;
    if (product.depth() == 0) return score_without_depth(queries, documents, scores, share, execution);
    const size_t rows = queries[share.end] - queries[share.begin];
    const size_t columns = documents[scores.columns] - documents[0];

    // An item has, on average, a block of query tokens and a few thousand document tokens.
    constexpr size_t item_rows = 256;
    constexpr size_t item_columns = 8192;
    const size_t query_tokens = larger(1, rows / share.size());
    const size_t document_tokens = larger(1, columns / scores.columns);
    const size_t item_documents =
        std::clamp<size_t>(item_columns / document_tokens, 1, smaller(most_documents, scores.columns));
    // The setup costs are those of any product, counted in whole queries and documents.
    const Partition partition(
        {.rows = {.range = share,
                  .most = larger(1, item_rows / query_tokens),
                  .setup = 30 / static_cast<double>(document_tokens)},
         .columns = {.range = all_documents, .most = item_documents, .setup = 8 / static_cast<double>(query_tokens)},
         .cycles = product.cycles(rows, columns),
         .is_uneven = true},
        execution);
    const dots::Plan plan(product, std::clamp<size_t>(rows, 1, item_rows), item_columns);
    const MaxSim job{product, plan, queries, documents, scores};

    const size_t best_bytes = round_up(plan.block_rows * item_documents * sizeof(double), line_bytes);
    return run_workers(execution, partition.work(plan.scratch_bytes + best_bytes), [&](Worker &worker) {
        dots::Driver driver(product, plan, worker.scratch(), worker);
        for (size_t item = 0; worker.next(item);) {
            const Area area = partition.area_of(item);
            assert(area.columns.size() <= item_documents);
            job.score(worker, driver, area.rows, area.columns,
                      reinterpret_cast<double *>(worker.scratch() + plan.scratch_bytes));
        }
    });
}

} // namespace nk::search
