// A paged KV cache that manages its own pages: a pool for each layer, and one page table for them all.
//
//     auto step = cache.step({{prompt, 100}, {chat, 1}});
//     for each layer:
//         step.append(layer, keys, values);
//         attention(queries, step.layer(layer), Attention(heads).causal());
#pragma once

#include <nkernels/cpp/aligned.hpp>
#include <nkernels/cpp/attention.hpp>
#include <nkernels/cpp/page_ledger.hpp>

namespace nkernels {

struct PagedShape {
    std::size_t layers;
    std::size_t pages;     // of each layer
    std::size_t page_size; // in tokens: a positive multiple of 16
    std::size_t kv_heads, key_depth, value_depth;
};

// One layer of a batch of sequences, to attend to. It borrows the cache's pages, and ends when one of its sequences is
// truncated, released, freed or appended to.
class PagedLayer {
  public:
    // For the C ABI. It points into this object.
    CacheDescriptor cache_descriptor() const noexcept {
        const u32 *const offsets = query_offsets_.empty() ? nullptr : query_offsets_.data();
        return {nullptr, pool_, table_.descriptor(), table_.lengths.size(), pool_.value_depth, offsets};
    }

  private:
    template <class, class>
    friend class PagedCache;

    PagedLayer(const nk_kv_pool_t &pool, detail::PageTable table, std::vector<u32> query_offsets)
        : pool_(pool), table_(std::move(table)), query_offsets_(std::move(query_offsets)) {}

    nk_kv_pool_t pool_;
    detail::PageTable table_;
    std::vector<u32> query_offsets_;
};

// Sequences of keys and values, held as T in a fixed number of pages, which alone come from the allocator. A call that
// fails changes no sequence. It moves but does not copy, and no other thread may use it while it changes.
template <class T, class Allocator = std::allocator<std::byte>>
class PagedCache {
    static_assert(is_cacheable(type_id<T>) && !std::is_const_v<T>, "a cache holds f32, bf16, f16, e4m3 or i8");

  public:
    using value_type = T;

    // New tokens on their way in, a layer at a time. The sequences grow when the last layer has been appended, and a
    // step that ends before that changes nothing. It borrows the cache, and throws after a fork, truncate,
    // release_before, free or step.
    class [[nodiscard]] Step {
      public:
        Step(Step &&) noexcept = default; // a copy could commit a second time

        // Stores the new tokens of a layer, once: a row for each, in the order of the batch, converted to T.
        template <class Keys, class Values>
        void append(std::size_t index, const Keys &keys, const Values &values, const Options &options = {}) {
            const nk_kv_pool_t pool = pool_if_stored(index, false);
            const nk_kv_table_t table = plan_.table.descriptor();
            const nk_matrix_t new_keys = detail::input_of<is_token>(keys),
                              new_values = detail::input_of<is_token>(values);
            options.call_whole(nk_kv_append, &pool, &table, &new_keys, &new_values, plan_.token_offsets.data());
            stored_[index] = true;
            if (--missing_ == 0) cache_->ledger_.commit(plan_);
        }

        // A layer that has been appended. By default it has a query for each new token.
        PagedLayer layer(std::size_t index) const {
            return {pool_if_stored(index, true), plan_.table, plan_.token_offsets};
        }

      private:
        friend PagedCache;

        Step(PagedCache &cache, detail::PagePlan plan)
            : cache_(&cache), plan_(std::move(plan)), stored_(cache.shape_.layers), missing_(stored_.size()) {}

        nk_kv_pool_t pool_if_stored(std::size_t index, bool expected) const {
            cache_->ledger_.require_current(plan_);
            const nk_kv_pool_t pool = cache_->pool_of(index);
            if (stored_.at(index) == expected) return pool;
            throw Error(NK_ERROR_INVALID_OPTION, "the step has " + std::string(expected ? "not yet" : "already") +
                                                     " appended to layer " + std::to_string(index));
        }

        PagedCache *cache_;
        detail::PagePlan plan_;
        std::vector<bool> stored_;
        std::size_t missing_;
    };

    // Allocates all the pages at once, and touches none.
    explicit PagedCache(const PagedShape &shape, const Allocator &allocator = Allocator())
        : shape_(shape), pool_lines_(lines_per_pool(shape)),
          lines_(
              detail::lines_for(detail::object_count<u8>(shape.layers, pool_lines_ * detail::line_bytes), allocator)),
          ledger_(describe(shape, nullptr), shape.layers) {}

    Allocator get_allocator() const noexcept { return lines_.get_allocator().base; }
    PagedShape shape() const noexcept { return shape_; }
    std::size_t free_pages() const noexcept { return ledger_.free_pages(); }
    std::size_t length(Sequence sequence) const { return ledger_.length(sequence); }

    // A new sequence, without tokens or pages.
    Sequence add() { return ledger_.add(); }

    // A new sequence with the same tokens, in the same pages. A partly filled one is copied when it is next written.
    Sequence fork(Sequence sequence) { return ledger_.fork(sequence); }

    // Keeps the first `tokens`, or all if there are fewer, and lets go of the pages after them.
    void truncate(Sequence sequence, std::size_t tokens) { ledger_.keep(sequence, 0, tokens); }

    // Lets go of the pages that lie wholly before `position`, behind a sliding window. The length and the positions
    // stay. Attending to a released page, or truncating into one other than to 0, is NK_ERROR_OUT_OF_RANGE.
    void release_before(Sequence sequence, std::size_t position) { ledger_.keep(sequence, position, SIZE_MAX); }

    // Ends a sequence, and lets go of its pages.
    void free(Sequence sequence) { ledger_.remove(sequence); }

    // Begins to add tokens to some distinct sequences. Too few free pages is NK_ERROR_BUFFER_TOO_SMALL.
    Step step(const std::vector<Growth> &batch) { return Step(*this, ledger_.plan(pool_of(0), batch)); }

    // A whole step of a cache of one layer.
    template <class Keys, class Values>
    void append(const std::vector<Growth> &batch, const Keys &keys, const Values &values, const Options &options = {}) {
        if (shape_.layers != 1)
            throw Error(NK_ERROR_INVALID_OPTION,
                        "the cache has " + std::to_string(shape_.layers) + " layers: use a step");
        step(batch).append(0, keys, values, options);
    }

    // One layer of some sequences, as the segments to attend to.
    PagedLayer layer(std::size_t index, const std::vector<Sequence> &sequences) const {
        return {pool_of(index), ledger_.table(sequences), {}};
    }

  private:
    static nk_kv_pool_t describe(const PagedShape &shape, void *data) noexcept {
        const auto &[layers, pages, page_size, kv_heads, key_depth, value_depth] = shape;
        return {sizeof(nk_kv_pool_t), data, pages, page_size, type_id<T>, 0, kv_heads, key_depth, value_depth};
    }

    static std::size_t lines_per_pool(const PagedShape &shape) {
        const nk_kv_pool_t pool = describe(shape, nullptr);
        std::size_t page_bytes = 0;
        check(nk_kv_page_bytes(&pool, &page_bytes));
        if (shape.pages > INT32_MAX) throw Error(NK_ERROR_SIZE_OVERFLOW, "the number of pages overflows an int32_t id");
        const std::size_t bytes = detail::object_count<u8>(shape.pages, page_bytes);
        if (bytes == 0 || shape.layers == 0) throw Error(NK_ERROR_OUT_OF_RANGE, "the shape has no room for a token");
        return bytes /
               detail::line_bytes; // a page is whole lines, so the pools follow each other as the ledger expects
    }

    // C has one descriptor for reading and for writing; the const members only read through it.
    nk_kv_pool_t pool_of(std::size_t index) const {
        detail::require_range(index, 1, lines_.size() / pool_lines_);
        return describe(shape_, const_cast<detail::Line *>(&lines_[index * pool_lines_]));
    }

    PagedShape shape_;
    std::size_t pool_lines_;
    detail::Lines<Allocator> lines_;
    detail::PageLedger ledger_;
};

} // namespace nkernels
