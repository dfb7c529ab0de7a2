// The ledger's edits that take no pages. plan.cpp has its growth.
#include "ops/kv_cache/ledger.hpp"

#include "base/array.hpp"

namespace nk::kv_cache {

Status Ledger::open(size_t pages, size_t page_size, size_t layers) {
    page_size_ = page_size;
    layers_ = layers;
    NK_TRY(pages_.assign(pages, {}));
    NK_TRY(free_.reserve(pages));
    while (pages != 0) free_.push_back(static_cast<int32_t>(--pages));
    return NK_SUCCESS;
}

void Ledger::release(int32_t id) {
    if (id != no_page && --page(id).holders == 0) free_.push_back(id);
}

// Goes backwards, so that the pages are next taken in the order that they had.
void Ledger::release(Sequence &sequence, Range columns) {
    while (!columns.empty()) release(std::exchange(sequence.pages[--columns.end], no_page));
}

Status Ledger::add(uint64_t &id) { return sequences_.add(nullptr, layers_, id); }

Status Ledger::fork(uint64_t parent, uint64_t &id) {
    Sequence *shared = nullptr;
    NK_TRY(sequences_.find(parent, shared));
    NK_TRY(sequences_.add(shared, layers_, id));
    for (size_t column = shared->released; column < shared->pages.size(); ++column)
        ++page(shared->pages[column]).holders;
    drop_plan();
    return NK_SUCCESS;
}

Status Ledger::keep(uint64_t id, Range positions) {
    Sequence *sequence = nullptr;
    NK_TRY(sequences_.find(id, sequence));
    // An append could not go on from the middle of a page that is gone.
    if (const size_t released = sequence->released * page_size_; positions.end != 0 && positions.end < released)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE,
                       "the sequence cannot end after %zu tokens, because its first %zu have been released",
                       positions.end, released);
    for (uint32_t &length : sequence->lengths) {
        length = static_cast<uint32_t>(smaller(length, positions.end));
        positions.begin = smaller(positions.begin, length);
    }
    const size_t columns = smaller(sequence->pages.size(), divide_up(positions.end, page_size_));
    const size_t released = smaller(larger(sequence->released, positions.begin / page_size_), columns);
    release(*sequence, {columns, sequence->pages.size()});
    release(*sequence, {sequence->released, released});
    sequence->pages.resize(columns);
    sequence->released = released;
    drop_plan();
    return NK_SUCCESS;
}

Status Ledger::remove(uint64_t id) {
    NK_TRY(keep(id, {0, 0}));
    sequences_.remove(id);
    return NK_SUCCESS;
}

Status Ledger::write_table(Batch batch, size_t layer, uint32_t *lengths, int32_t *page_ids, size_t width) const {
    Sequence *sequence = nullptr;
    for (size_t row = 0; row < batch.count; ++row) {
        NK_TRY(sequences_.find(entry_of(batch.ids, row), sequence));
        const size_t columns = divide_up(sequence->lengths[layer], page_size_);
        if (page_ids != nullptr && columns > width)
            return NK_FAIL(NK_ERROR_BUFFER_TOO_SMALL, "pages_per_sequence is %zu, but sequences[%zu] has %zu pages",
                           width, row, columns);
    }
    for (size_t row = 0; row < batch.count; ++row) {
        NK_TRY(sequences_.find(entry_of(batch.ids, row), sequence));
        store(lengths + row, sequence->lengths[layer]);
        if (page_ids == nullptr) continue;
        const size_t columns = divide_up(sequence->lengths[layer], page_size_);
        const int32_t *const held = sequence->pages.begin();
        for (size_t column = 0; column < columns; ++column) store(page_ids + row * width + column, held[column]);
        for (size_t column = columns; column < width; ++column) store(page_ids + row * width + column, no_page);
    }
    return NK_SUCCESS;
}

} // namespace nk::kv_cache
