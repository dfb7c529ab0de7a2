// The ledger's growth: planning which pages a batch takes and copies, and committing that.
#include "base/array.hpp"
#include "ops/kv_cache/ledger.hpp"

#include <cinttypes>
#include <cstring>

namespace nk::kv_cache {

Status Ledger::read_rows(const Growth &growth, Plan &plan) {
    plan.layers = growth.layers;
    NK_TRY(plan.rows.assign(growth.batch.count, {}));
    ++pass_;
    for (size_t index = 0; index < growth.batch.count; ++index) {
        Row &row = plan.rows[index];
        const uint64_t id = entry_of(growth.batch.ids, index);
        NK_TRY(sequences_.find(id, row.sequence));
        if (std::exchange(row.sequence->pass, pass_) == pass_)
            return NK_FAIL(NK_ERROR_OVERLAP, "the batch names sequence %" PRIu64 " twice", id);
        const size_t length = row.sequence->lengths[growth.layers.begin];
        for (size_t layer = growth.layers.begin; layer < growth.layers.end; ++layer)
            if (row.sequence->lengths[layer] != length)
                return NK_FAIL(NK_ERROR_SHAPE_MISMATCH,
                               "sequence %" PRIu64 " has %zu tokens in layer %zu, but %" PRIu32 " in layer %zu", id,
                               length, growth.layers.begin, row.sequence->lengths[layer], layer);
        const uint32_t *const offsets = growth.token_offsets;
        const size_t tokens =
            offsets != nullptr ? entry_of(offsets, index + 1) - entry_of(offsets, index) : growth.tokens_each;
        if (tokens > UINT32_MAX - length)
            return NK_FAIL(NK_ERROR_SIZE_OVERFLOW, "%zu and %zu more tokens overflow 32 bits", length, tokens);
        row.positions = {length, length + tokens};
        row.columns = tokens != 0 ? Range{length / page_size_, divide_up(length + tokens, page_size_)} : Range{};
        row.first_column = growth.omits_earlier_pages ? length / page_size_ : 0;
    }
    return NK_SUCCESS;
}

// Whether a row needs a copy of a page that it holds and will write. A pass asks once for each, in the batch's order.
//
// If all the holders of a page write to it, the last needs no copy, since the others leave. But they leave only at the
// commit. So if the plan may be dropped, the last holder's new tokens must not overwrite any that the others have.
bool Ledger::must_copy(const Row &row, size_t column, bool may_be_dropped) {
    Page &written = page(row.sequence->pages[column]);
    if (std::exchange(written.pass, pass_) != pass_) written.writers = written.longest = 0;
    written.longest = static_cast<uint32_t>(larger(written.longest, row.positions.begin));
    return ++written.writers < written.holders || (may_be_dropped && row.positions.begin < written.longest);
}

// Visits only the columns that exist, so that an absurd number of tokens is refused at once.
size_t Ledger::count_needed_pages(const Plan &plan, bool may_be_dropped) {
    size_t needed = 0;
    ++pass_;
    for (const Row &row : plan.rows) {
        const Range held = row.columns.within({0, row.sequence->pages.size()});
        needed += row.columns.size() - held.size();
        for (size_t column = held.begin; column < held.end; ++column)
            if (must_copy(row, column, may_be_dropped)) ++needed;
    }
    return needed;
}

// Allocates the table, and the room that the commit will need in each sequence.
Status Ledger::reserve(Plan &plan) {
    plan.width = 0;
    for (const Row &row : plan.rows) {
        plan.width = larger(plan.width, divide_up(row.positions.end, page_size_) - row.first_column);
        NK_TRY(row.sequence->pages.reserve(row.columns.end));
    }
    NK_TRY(plan.lengths.assign(plan.rows.size(), 0));
    return plan.page_ids.assign(Checked(plan.rows.size()) * plan.width, no_page);
}

void Ledger::choose_pages(Plan &plan, bool may_be_dropped) {
    size_t untaken = free_.size();
    ++pass_;
    for (size_t index = 0; index < plan.rows.size(); ++index) {
        const Row &row = plan.rows[index];
        const List<int32_t> &held = row.sequence->pages;
        int32_t *const ids = plan.page_ids.begin() + index * plan.width;
        plan.lengths[index] = static_cast<uint32_t>(row.positions.end - row.first_column * page_size_);
        const size_t kept = smaller(held.size(), divide_up(row.positions.end, page_size_));
        std::copy(held.begin() + row.first_column, held.begin() + kept, ids);
        for (size_t column = row.columns.begin; column < row.columns.end; ++column)
            if (column >= held.size() || must_copy(row, column, may_be_dropped))
                ids[column - row.first_column] = free_[--untaken];
    }
}

Status Ledger::plan(const Growth &growth, nk_kv_table_t &table) {
    Plan &draft = plans_[(plans_made_ + 1) % 2];
    NK_TRY(read_rows(growth, draft));
    if (const size_t needed = count_needed_pages(draft, growth.may_be_dropped); needed > free_.size())
        return NK_FAIL(NK_ERROR_BUFFER_TOO_SMALL,
                       "the cache is full: the batch needs %zu more of its %zu pages, but %zu are free", needed,
                       pages(), free_.size());
    NK_TRY(reserve(draft));
    choose_pages(draft, growth.may_be_dropped);
    ++plans_made_;
    is_planned_ = true;
    table = {.size = sizeof table,
             .sequences = draft.rows.size(),
             .lengths = draft.lengths.begin(),
             .page_ids = draft.page_ids.begin(),
             .pages_per_sequence = draft.width};
    return NK_SUCCESS;
}

// Calls visit(sequence, column, taken, shared) for each page that the plan takes, in the order of the columns. `shared`
// is the page that it replaces, or no_page if it lengthens the sequence.
template <class Visit>
void Ledger::for_each_taken_page(const Visit &visit) const {
    const Plan &plan = plans_[plans_made_ % 2];
    for (size_t index = 0; index < plan.rows.size(); ++index) {
        const Row &row = plan.rows[index];
        for (size_t column = row.columns.begin; column < row.columns.end; ++column) {
            const int32_t planned = plan.page_ids[index * plan.width + column - row.first_column];
            const int32_t held = column < row.sequence->pages.size() ? row.sequence->pages[column] : no_page;
            if (planned != held) visit(*row.sequence, column, planned, held);
        }
    }
}

void Ledger::copy_shared_pages(Byte *data, size_t page_bytes) const {
    if (page_bytes == 0) return;
    for_each_taken_page([&](const Sequence &, size_t, int32_t taken, int32_t shared) {
        if (shared == no_page) return;
        for (size_t layer = 0; layer < layers_; ++layer) {
            Byte *const pool = data + layer * pages() * page_bytes;
            std::memcpy(pool + static_cast<size_t>(taken) * page_bytes, pool + static_cast<size_t>(shared) * page_bytes,
                        page_bytes);
        }
    });
}

Status Ledger::commit(uint64_t name) {
    if (name == 0 || name != current_plan())
        return NK_FAIL(NK_ERROR_INVALID_OPTION, "plan %" PRIu64 " has lapsed, has been committed or was never made",
                       name);
    drop_plan();
    // All the taken pages leave the free list before any replaced one can join it.
    size_t untaken = free_.size();
    for_each_taken_page([&](const Sequence &, size_t, int32_t, int32_t) { --untaken; });
    free_.resize(untaken);
    for_each_taken_page([&](Sequence &sequence, size_t column, int32_t taken, int32_t shared) {
        sequence.pages.resize(larger(sequence.pages.size(), column + 1));
        sequence.pages[column] = taken;
        page(taken).holders = 1;
        release(shared);
    });
    const Plan &plan = plans_[plans_made_ % 2];
    for (const Row &row : plan.rows)
        for (size_t layer = plan.layers.begin; layer < plan.layers.end; ++layer)
            row.sequence->lengths[layer] = static_cast<uint32_t>(row.positions.end);
    return NK_SUCCESS;
}

} // namespace nk::kv_cache
