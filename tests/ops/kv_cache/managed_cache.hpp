// A ledger and its pages, for tokens that are one number each: a token's key and its value are both that number.
#pragma once

#include "support/buffer.hpp"
#include "support/stored.hpp"

#include <nkernels/kv_ledger.h>

namespace support {

using Ids = std::vector<nk_kv_sequence_t>;
using Offsets = std::vector<std::uint32_t>;
using TokenList = std::vector<float>;

inline nk_matrix_t as_column(const TokenList &tokens) {
    return {tokens.data(), NK_TYPE_F32, NK_STORAGE_STRIDED, tokens.size(), 1, sizeof(float), 0, 0};
}

class ManagedCache {
  public:
    ManagedCache(std::size_t pages, std::size_t page_size, std::size_t layers)
        : layers_(layers), shape_{sizeof shape_, nullptr, pages, page_size, NK_TYPE_F32, 0, 1, 1, 1},
          memory_(layers * pool_bytes()) {
        succeed(nk_kv_ledger_create(&shape_, layers, &ledger_, nullptr));
    }
    ManagedCache(const ManagedCache &) = delete;
    ManagedCache &operator=(const ManagedCache &) = delete;
    ~ManagedCache() { nk_kv_ledger_destroy(ledger_); }

    [[nodiscard]] nk_kv_ledger_t *ledger() const { return ledger_; }
    [[nodiscard]] std::size_t free_pages() const { return nk_kv_ledger_free_pages(ledger_); }

    [[nodiscard]] nk_kv_pool_t pool(std::size_t layer = 0) const {
        nk_kv_pool_t result = shape_;
        result.data = memory_.data() + layer * pool_bytes();
        return result;
    }

    nk_kv_sequence_t add(const nk_kv_sequence_t *parent = nullptr) {
        nk_kv_sequence_t added = 0;
        succeed(nk_kv_ledger_add(ledger_, parent, &added, nullptr));
        return added;
    }

    // These two allocate nothing of their own.
    nk_status_t append(std::size_t layer, const Ids &ids, const TokenList &tokens, const Offsets &offsets,
                       const nk_options_t *options = nullptr) {
        const nk_kv_pool_t first = pool();
        const nk_matrix_t rows = as_column(tokens);
        return nk_kv_ledger_append(ledger_, &first, layer, ids.data(), ids.size(), &rows, &rows,
                                   offsets.empty() ? nullptr : offsets.data(), options);
    }

    nk_status_t plan(const Ids &ids, const Offsets &offsets, nk_kv_table_t &table) {
        const nk_kv_pool_t first = pool();
        table.size = sizeof table;
        return nk_kv_ledger_plan(ledger_, &first, ids.data(), ids.size(), offsets.data(), &table, &latest_plan,
                                 nullptr);
    }

    nk_status_t commit() { return nk_kv_ledger_commit(ledger_, latest_plan, nullptr); }

    struct Row {
        std::uint32_t length = 0;
        std::vector<std::int32_t> pages;
    };

    [[nodiscard]] Row row(nk_kv_sequence_t id, std::size_t layer) const {
        Row result;
        succeed(nk_kv_ledger_table(ledger_, layer, &id, 1, &result.length, nullptr, 0, nullptr));
        result.pages.resize((result.length + shape_.page_size - 1) / shape_.page_size);
        succeed(nk_kv_ledger_table(ledger_, layer, &id, 1, &result.length, result.pages.data(), result.pages.size(),
                                   nullptr));
        return result;
    }

    // All that the ledger tells about some sequences, to compare before and after a call.
    [[nodiscard]] std::vector<std::int64_t> state(const Ids &ids) const {
        std::vector<std::int64_t> numbers{static_cast<std::int64_t>(free_pages())};
        for (const nk_kv_sequence_t id : ids) {
            for (std::size_t layer = 0; layer < layers_; ++layer) {
                const Row found = row(id, layer);
                numbers.push_back(found.length);
                numbers.insert(numbers.end(), found.pages.begin(), found.pages.end());
            }
        }
        return numbers;
    }

    nk_kv_plan_t latest_plan = 0;

  private:
    [[nodiscard]] std::size_t pool_bytes() const {
        std::size_t page_bytes = 0;
        succeed(nk_kv_page_bytes(&shape_, &page_bytes));
        return shape_.pages * page_bytes;
    }

    std::size_t layers_;
    nk_kv_pool_t shape_;
    Buffer memory_;
    nk_kv_ledger_t *ledger_ = nullptr;
};

} // namespace support
