#include "ops/kv_cache/sequences.hpp"

#include <cinttypes>
#include <memory>
#include <new>

namespace nk::kv_cache {

Sequences::~Sequences() {
    for (const Entry &entry : entries_) delete entry.sequence;
}

size_t Sequences::index_of(uint64_t id) const {
    const auto is_before = [id](const Entry &entry) { return entry.id < id; };
    return static_cast<size_t>(std::partition_point(entries_.begin(), entries_.end(), is_before) - entries_.begin());
}

Status Sequences::find(uint64_t id, Sequence *&sequence) const {
    const size_t index = index_of(id);
    sequence = index < entries_.size() && entries_[index].id == id ? entries_[index].sequence : nullptr;
    if (sequence != nullptr) return NK_SUCCESS;
    return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "the cache has no sequence %" PRIu64 ": it %s", id,
                   id < next_id_ ? "has been freed" : "was never added");
}

Status Sequences::add(const Sequence *parent, size_t layers, uint64_t &id) {
    NK_TRY(entries_.reserve(entries_.size() + 1));
    std::unique_ptr<Sequence> added(new (std::nothrow) Sequence);
    if (added == nullptr) return NK_FAIL(NK_ERROR_OUT_OF_MEMORY, "could not allocate a sequence");
    if (parent == nullptr) {
        NK_TRY(added->lengths.assign(layers, 0));
    } else {
        NK_TRY(added->lengths.assign(parent->lengths));
        NK_TRY(added->pages.assign(parent->pages));
        added->released = parent->released;
    }
    id = next_id_++;
    entries_.push_back({id, added.release()});
    return NK_SUCCESS;
}

void Sequences::remove(uint64_t id) {
    delete std::exchange(entries_[index_of(id)].sequence, nullptr);
    if (2 * ++gaps_ < entries_.size()) return;
    const auto is_gap = [](const Entry &entry) { return entry.sequence == nullptr; };
    entries_.resize(static_cast<size_t>(std::remove_if(entries_.begin(), entries_.end(), is_gap) - entries_.begin()));
    gaps_ = 0;
}

} // namespace nk::kv_cache
