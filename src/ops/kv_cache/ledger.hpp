// The copy-on-write page allocator: which pages make each sequence, and how many sequences hold each page.
//
// A page is free while it has no holder, and is written only by a sequence that will be its only holder. Here b was
// forked from a and then grew, so it has a copy of the partly filled page 2; a has released what is behind its window:
//
//     column       0    1    2    3
//     a           -1    1    2              page      0  1  2  3  4  5
//     b            0    1    3    4         holders   1  2  1  1  1  0
//
// Growth has two phases. A plan does all that can fail: it checks the batch, allocates, and writes a page table that
// names pages from the end of the free list without taking them. The caller then stores the tokens through that table.
// The commit takes the pages, and cannot fail. So a plan that fails or is dropped changes nothing.
#pragma once

#include "base/range.hpp"
#include "ops/kv_cache/sequences.hpp"

#include <nkernels/kv_cache.h>

namespace nk::kv_cache {

// The caller's list of sequences.
struct Batch {
    const uint64_t *ids = nullptr;
    size_t count = 0;
};

// The tokens that a batch is to gain.
struct Growth {
    Batch batch;
    const uint32_t *token_offsets = nullptr; // which do not decrease, or null for `tokens_each`
    size_t tokens_each = 0;
    Range layers;

    // Whether the plan could be dropped after tokens have been stored through it.
    bool may_be_dropped = true;

    // Whether each row of the table starts at the first page that is written, with its length counted from there. Such
    // a table serves only to append, but its size does not depend on the tokens that came before.
    bool omits_earlier_pages = false;
};

class Ledger {
  public:
    Status open(size_t pages, size_t page_size, size_t layers);

    [[nodiscard]] size_t pages() const { return pages_.size(); }
    [[nodiscard]] size_t page_size() const { return page_size_; }
    [[nodiscard]] size_t layers() const { return layers_; }
    [[nodiscard]] size_t free_pages() const { return free_.size(); }

    Status add(uint64_t &id);
    Status fork(uint64_t parent, uint64_t &id);
    Status keep(uint64_t id, Range positions);
    Status remove(uint64_t id);

    // Writes the caller's arrays. `page_ids` may be null.
    Status write_table(Batch batch, size_t layer, uint32_t *lengths, int32_t *page_ids, size_t width) const;

    // The table points into the plan. A failure leaves the earlier plan in force.
    Status plan(const Growth &growth, nk_kv_table_t &table);

    // Makes the plan's copies of shared pages, in the pools of all layers, which follow each other from `data` on.
    void copy_shared_pages(Byte *data, size_t page_bytes) const;

    [[nodiscard]] uint64_t current_plan() const { return is_planned_ ? plans_made_ : 0; }
    void drop_plan() { is_planned_ = false; }
    Status commit(uint64_t name);

  private:
    struct Page {
        size_t holders;

        // `writers` counts the holders that pass number `pass` has seen write to this page, and `longest` is the most
        // tokens that any of them had.
        uint64_t pass;
        uint32_t writers;
        uint32_t longest;
    };

    // One sequence of a plan, which is also one row of its table.
    struct Row {
        Sequence *sequence;
        Range positions;     // of the new tokens
        Range columns;       // that hold them; empty if there are none
        size_t first_column; // with which the table's row starts
    };

    struct Plan {
        Range layers;
        List<Row> rows;
        List<uint32_t> lengths;
        List<int32_t> page_ids;
        size_t width = 0;
    };

    Page &page(int32_t id) { return pages_[static_cast<size_t>(id)]; }
    void release(int32_t id);
    void release(Sequence &sequence, Range columns);

    Status read_rows(const Growth &growth, Plan &plan);
    bool must_copy(const Row &row, size_t column, bool may_be_dropped);
    size_t count_needed_pages(const Plan &plan, bool may_be_dropped);
    Status reserve(Plan &plan);
    void choose_pages(Plan &plan, bool may_be_dropped);

    template <class Visit>
    void for_each_taken_page(const Visit &visit) const;

    size_t page_size_ = 0;
    size_t layers_ = 0;
    List<Page> pages_;
    List<int32_t> free_; // taken from the end, and with the capacity for all pages
    Sequences sequences_;
    uint64_t pass_ = 0; // numbers the passes over batches, so that their marks on pages and sequences need no clearing

    // A new plan is drafted beside the current one. Both keep their memory, so a steady loop seldom allocates.
    Plan plans_[2];
    uint64_t plans_made_ = 0; // which names the latest plan, and by its parity says which of the two that is
    bool is_planned_ = false;
};

} // namespace nk::kv_cache
