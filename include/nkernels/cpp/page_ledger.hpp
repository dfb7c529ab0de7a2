// The sequences of a PagedCache, and the owner of the library's ledger, which says what pages make each of them.
#pragma once

#include <nkernels/cpp/error.hpp>
#include <nkernels/kv_ledger.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <new>
#include <vector>

namespace nkernels {

// Names a sequence of the cache that made it. Once it is freed, using it is NK_ERROR_OUT_OF_RANGE.
enum class Sequence : std::uint64_t {};

struct Growth {
    Sequence sequence;
    std::size_t tokens;
};

namespace detail {

struct PageTable {
    std::vector<std::uint32_t> lengths;
    std::vector<std::int32_t> page_ids; // a row of `width` for each length, padded with -1
    std::size_t width = 0;

    nk_kv_table_t descriptor() const noexcept {
        return {sizeof(nk_kv_table_t), lengths.size(), lengths.data(), page_ids.data(), width};
    }
};

// A batch as it will be once its new tokens are stored.
struct PagePlan {
    PageTable table;
    std::vector<std::uint32_t> token_offsets{0};
    nk_kv_plan_t name = 0;
    std::uint64_t version = 0; // of the ledger, for which alone it holds
};

class PageLedger {
  public:
    PageLedger(const nk_kv_pool_t &pool, std::size_t layers) : page_size_(pool.page_size) {
        nk_kv_ledger_t *made = nullptr;
        check_allocating(nk_kv_ledger_create(&pool, layers, &made, nullptr));
        ledger_.reset(made);
    }

    std::size_t free_pages() const noexcept { return nk_kv_ledger_free_pages(ledger_.get()); }

    std::size_t length(Sequence sequence) const {
        const nk_kv_sequence_t id = id_of(sequence);
        std::uint32_t tokens = 0;
        check(nk_kv_ledger_table(ledger_.get(), 0, &id, 1, &tokens, nullptr, 0, nullptr));
        return tokens;
    }

    Sequence add() { return insert(nullptr); }

    Sequence fork(Sequence parent) {
        const nk_kv_sequence_t id = id_of(parent);
        const Sequence child = insert(&id);
        ++version_;
        return child;
    }

    void keep(Sequence sequence, std::size_t first, std::size_t end) {
        check(nk_kv_ledger_keep(ledger_.get(), id_of(sequence), first, end, nullptr));
        ++version_;
    }

    void remove(Sequence sequence) {
        check(nk_kv_ledger_remove(ledger_.get(), id_of(sequence), nullptr));
        ++version_;
    }

    // Steps keep the layers equally long, so one table serves them all.
    PageTable table(const std::vector<Sequence> &sequences) const {
        PageTable result;
        std::vector<nk_kv_sequence_t> ids;
        for (const Sequence sequence : sequences) {
            ids.push_back(id_of(sequence));
            result.width = std::max(result.width, (length(sequence) + page_size_ - 1) / page_size_);
        }
        result.lengths.resize(ids.size());
        result.page_ids.resize(ids.size() * result.width);
        check(nk_kv_ledger_table(ledger_.get(), 0, ids.data(), ids.size(), result.lengths.data(),
                                 result.page_ids.data(), result.width, nullptr));
        return result;
    }

    // Outdates any earlier plan, which would take the same free pages.
    PagePlan plan(const nk_kv_pool_t &first_pool, const std::vector<Growth> &batch) {
        PagePlan result;
        std::vector<nk_kv_sequence_t> ids;
        for (const auto &[sequence, tokens] : batch) {
            ids.push_back(id_of(sequence));
            result.token_offsets.push_back(add_tokens(result.token_offsets.back(), tokens));
        }
        nk_kv_table_t table = result.table.descriptor();
        check_allocating(nk_kv_ledger_plan(ledger_.get(), &first_pool, ids.data(), ids.size(),
                                           result.token_offsets.data(), &table, &result.name, nullptr));
        result.version = ++version_;
        result.table.width = table.pages_per_sequence;
        result.table.lengths.assign(table.lengths, table.lengths + ids.size());
        result.table.page_ids.assign(table.page_ids, table.page_ids + ids.size() * result.table.width);
        return result;
    }

    // A step still reads through its table after the commit, when the library no longer calls its plan current.
    void require_current(const PagePlan &planned) const {
        if (planned.version != version_)
            throw Error(NK_ERROR_INVALID_OPTION, "the cache has changed since the step began");
    }

    void commit(const PagePlan &planned) { check(nk_kv_ledger_commit(ledger_.get(), planned.name, nullptr)); }

  private:
    struct Destroy {
        void operator()(nk_kv_ledger_t *ledger) const noexcept { nk_kv_ledger_destroy(ledger); }
    };

    static nk_kv_sequence_t id_of(Sequence sequence) noexcept { return static_cast<nk_kv_sequence_t>(sequence); }

    // The ledger is a container, and reports a lack of memory as the standard ones do.
    static void check_allocating(nk_status_t status) {
        if (status == NK_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        check(status);
    }

    static std::uint32_t add_tokens(std::uint32_t count, std::size_t tokens) {
        if (tokens <= UINT32_MAX - count) return count + static_cast<std::uint32_t>(tokens);
        throw Error(NK_ERROR_SIZE_OVERFLOW,
                    std::to_string(count) + " and " + std::to_string(tokens) + " more tokens overflow 32 bits");
    }

    Sequence insert(const nk_kv_sequence_t *parent) {
        nk_kv_sequence_t id = 0;
        check_allocating(nk_kv_ledger_add(ledger_.get(), parent, &id, nullptr));
        return Sequence{id};
    }

    std::unique_ptr<nk_kv_ledger_t, Destroy> ledger_;
    std::size_t page_size_;
    std::uint64_t version_ = 0;
};

} // namespace detail
} // namespace nkernels
