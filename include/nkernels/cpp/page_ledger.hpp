// Which pages make each sequence of a PagedCache, and how many sequences hold each page. It never touches their bytes.
//
// Growth is planned first and committed later, so a plan that fails or is dropped changes nothing.
#pragma once

#include <nkernels/cpp/error.hpp>
#include <nkernels/kv_cache.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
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
    struct Copy {
        std::int32_t source, target;
    };

    std::vector<Sequence> sequences;
    PageTable table;
    std::vector<std::uint32_t> token_offsets{0};
    std::vector<Copy> copies;  // the shared pages to copy first
    std::size_t taken = 0;     // how many pages it takes from the end of the free list
    std::uint64_t version = 0; // of the ledger, for which alone it holds
};

class PageLedger {
  public:
    PageLedger(std::size_t pages, std::size_t page_size) : page_size_(page_size), holders_(pages), free_(pages) {
        for (std::int32_t &page : free_) page = static_cast<std::int32_t>(--pages);
    }

    // A copy's free list could lack the capacity that keeps release() from throwing.
    PageLedger(PageLedger &&) = default;
    PageLedger &operator=(PageLedger &&) = default;

    std::size_t free_pages() const noexcept { return free_.size(); }
    std::size_t length(Sequence sequence) const { return entry(sequence).length; }

    Sequence add() { return insert({}); }

    Sequence fork(Sequence parent) {
        const Sequence child = insert(entry(parent));
        for (const std::int32_t page : entry(child).pages) ++holders(page);
        ++version_;
        return child;
    }

    void truncate(Sequence sequence, std::size_t tokens) {
        const auto kept = static_cast<std::uint32_t>(std::min(tokens, length(sequence)));
        Entry &cut = entries_.at(sequence);
        for (cut.length = kept; cut.pages.size() > pages_for(kept); cut.pages.pop_back()) release(cut.pages.back());
        ++version_;
    }

    void remove(Sequence sequence) {
        truncate(sequence, 0);
        entries_.erase(sequence);
    }

    PageTable table(const std::vector<Sequence> &sequences) const {
        PageTable result;
        for (const Sequence sequence : sequences) result.lengths.push_back(entry(sequence).length);
        fill(result, sequences);
        return result;
    }

    // Outdates any earlier plan, which would take the same free pages.
    PagePlan plan(const std::vector<Growth> &batch) {
        PagePlan result;
        for (const auto &[sequence, tokens] : batch) {
            result.sequences.push_back(sequence);
            result.table.lengths.push_back(add_tokens(entry(sequence).length, tokens));
            result.token_offsets.push_back(add_tokens(result.token_offsets.back(), tokens));
        }
        require_distinct(result.sequences);
        const std::vector<std::size_t> kept = pages_kept(batch);
        for (std::size_t row = 0; row < batch.size(); ++row)
            result.taken += pages_for(result.table.lengths[row]) - kept[row];
        if (result.taken > free_.size())
            throw Error(NK_ERROR_BUFFER_TOO_SMALL, "the batch needs " + std::to_string(result.taken) +
                                                       " more pages, but " + std::to_string(free_.size()) +
                                                       " are free");
        fill(result.table, result.sequences);
        auto spare = free_.rbegin();
        for (std::size_t row = 0; row < batch.size(); ++row) {
            const std::size_t count = pages_for(result.table.lengths[row]);
            entries_.at(batch[row].sequence).pages.reserve(count); // so that commit() cannot fail
            for (std::size_t column = kept[row]; column < count; ++column, ++spare) {
                const std::int32_t old =
                    std::exchange(result.table.page_ids[row * result.table.width + column], *spare);
                if (old >= 0) result.copies.push_back({old, *spare});
            }
        }
        result.version = ++version_;
        return result;
    }

    void require_current(const PagePlan &planned) const {
        if (planned.version != version_)
            throw Error(NK_ERROR_INVALID_OPTION, "the cache has changed since the step began");
    }

    void commit(const PagePlan &planned) {
        for (std::size_t taken = 0; taken < planned.taken; ++taken, free_.pop_back()) holders(free_.back()) = 1;
        for (const PagePlan::Copy &copy : planned.copies) release(copy.source);
        for (std::size_t row = 0; row < planned.sequences.size(); ++row) {
            Entry &grown = entries_.at(planned.sequences[row]);
            const std::int32_t *const pages = planned.table.page_ids.data() + row * planned.table.width;
            grown.length = planned.table.lengths[row];
            grown.pages.assign(pages, pages + pages_for(grown.length));
        }
    }

  private:
    struct Entry {
        std::uint32_t length = 0;
        std::vector<std::int32_t> pages;
    };

    static std::uint32_t add_tokens(std::uint32_t count, std::size_t tokens) {
        if (tokens <= UINT32_MAX - count) return count + static_cast<std::uint32_t>(tokens);
        throw Error(NK_ERROR_SIZE_OVERFLOW,
                    std::to_string(count) + " and " + std::to_string(tokens) + " more tokens overflow 32 bits");
    }

    static std::string name(Sequence sequence) {
        return "sequence " + std::to_string(static_cast<std::uint64_t>(sequence));
    }

    static void require_distinct(std::vector<Sequence> sequences) {
        std::sort(sequences.begin(), sequences.end());
        const auto twice = std::adjacent_find(sequences.begin(), sequences.end());
        if (twice != sequences.end()) throw Error(NK_ERROR_OVERLAP, "the batch names " + name(*twice) + " twice");
    }

    // How many of its pages each sequence keeps: all, unless it must copy a partly filled last one to write to it.
    //
    // When all the holders of a page grow at once, the last need not copy it, provided that its new tokens overwrite
    // none that the others would still hold if the plan were dropped.
    std::vector<std::size_t> pages_kept(const std::vector<Growth> &batch) const {
        std::map<std::int32_t, std::pair<std::size_t, std::uint32_t>> leavers;
        std::vector<std::size_t> kept;
        for (const auto &[sequence, tokens] : batch) {
            const Entry &old = entry(sequence);
            kept.push_back(old.pages.size());
            if (tokens == 0 || old.length % page_size_ == 0) continue;
            auto &[count, longest] = leavers[old.pages.back()];
            longest = std::max(longest, old.length);
            if (++count < holders_[static_cast<std::size_t>(old.pages.back())] || old.length < longest) --kept.back();
        }
        return kept;
    }

    // Writes the pages that the sequences have now, in rows that are wide enough for the table's lengths.
    void fill(PageTable &target, const std::vector<Sequence> &sequences) const {
        for (const std::uint32_t tokens : target.lengths) target.width = std::max(target.width, pages_for(tokens));
        target.page_ids.assign(sequences.size() * target.width, -1);
        for (std::size_t row = 0; row < sequences.size(); ++row) {
            const std::vector<std::int32_t> &pages = entry(sequences[row]).pages;
            std::copy(pages.begin(), pages.end(), target.page_ids.data() + row * target.width);
        }
    }

    std::size_t pages_for(std::uint32_t tokens) const noexcept {
        return tokens / page_size_ + (tokens % page_size_ != 0 ? 1 : 0);
    }

    const Entry &entry(Sequence sequence) const {
        const auto found = entries_.find(sequence);
        if (found == entries_.end()) throw Error(NK_ERROR_OUT_OF_RANGE, "the cache has no " + name(sequence));
        return found->second;
    }

    Sequence insert(const Entry &added) { return entries_.emplace(Sequence{next_++}, added).first->first; }
    std::size_t &holders(std::int32_t page) { return holders_[static_cast<std::size_t>(page)]; }

    void release(std::int32_t page) {
        if (--holders(page) == 0) free_.push_back(page);
    }

    std::size_t page_size_;
    std::vector<std::size_t> holders_;
    std::vector<std::int32_t> free_;
    std::map<Sequence, Entry> entries_;
    std::uint64_t next_ = 0, version_ = 0;
};

} // namespace detail
} // namespace nkernels
