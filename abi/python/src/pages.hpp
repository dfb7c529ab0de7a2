// The pages of a PagedCache: a pool for each layer, and one list of pages for each sequence that serves all layers.
//
// A page counts its holders, and is written only while it has one. Edits keep the GIL and run no Python once they have
// looked at the state, so neither a thread, a signal nor a fork sees half of one. A call that reads holds its pages as
// a forked sequence would, so nothing ever waits.
#pragma once

#include "operand.hpp"

#include <map>
#include <span>

namespace nk::python {

// The arrays behind an nk_kv_table_t.
struct PageTable {
    std::vector<uint32_t> lengths;
    std::vector<int32_t> ids;
    size_t width = 0;

    PageTable(size_t sequences, size_t pages) : lengths(sequences), ids(sequences * pages, -1), width(pages) {}

    [[nodiscard]] std::span<int32_t> row(size_t sequence) { return {ids.data() + sequence * width, width}; }
    [[nodiscard]] nk_kv_table_t view() const {
        return {sizeof(nk_kv_table_t), lengths.size(), lengths.data(), ids.data(), width};
    }
};

class Pages {
  public:
    Pages(nb::handle pages, nb::handle kv_heads, nb::handle depth, nb::handle value_depth, nb::handle dtype,
          nb::handle layers, nb::handle page_size);

    [[nodiscard]] nk_kv_pool_t pool(size_t layer) const;
    [[nodiscard]] size_t layers() const { return layers_; }
    [[nodiscard]] size_t free_pages() const { return free_.size(); }
    [[nodiscard]] size_t bytes() const { return layers_ * layer_bytes_; }
    [[nodiscard]] std::vector<int64_t> sequences() const;
    [[nodiscard]] size_t read_layer(nb::handle given) const;

    int64_t add();
    int64_t fork(nb::handle sequence, nb::handle length);
    void free(nb::handle sequence);
    void truncate(nb::handle sequence, nb::handle length);
    size_t length(nb::handle sequence, nb::handle layer);
    void append(const std::vector<int64_t> &ids, const nk_matrix_t &keys, const nk_matrix_t &values,
                const std::vector<uint32_t> &offsets, size_t layer, const nk_options_t &options);

    // What some sequences hold in one layer. It stays as it is while this lives.
    class Snapshot {
      public:
        Snapshot(Pages &pages, const std::vector<int64_t> &ids, size_t layer);
        Snapshot(const Snapshot &) = delete;
        Snapshot &operator=(const Snapshot &) = delete;
        ~Snapshot() { pages_.release(table_.ids); }

        [[nodiscard]] nk_kv_table_t view() const { return table_.view(); }

      private:
        Pages &pages_;
        PageTable table_;
    };

  private:
    struct Sequence {
        std::vector<int32_t> pages;
        std::vector<uint32_t> lengths; // for each layer, since a step appends to one after another
    };

    // A place in a sequence's list that an append gives a free page. `shared` was there before, or is -1.
    struct Change {
        Sequence *sequence;
        size_t place;
        int32_t page;
        int32_t shared;
    };

    Sequence &find(int64_t id);
    [[nodiscard]] size_t pages_for(size_t tokens) const { return (tokens + shape_.page_size - 1) / shape_.page_size; }
    void shorten(Sequence &sequence, size_t length);
    static void require_length(const Sequence &sequence, size_t length);
    void plan(Sequence &sequence, size_t first, std::span<int32_t> row, std::vector<Change> &changes) const;
    void commit(const std::vector<Change> &changes);

    // Both skip entries of -1.
    void hold(std::span<const int32_t> pages);
    void release(std::span<const int32_t> pages);

    nk_kv_pool_t shape_{};
    size_t layers_ = 0;
    size_t layer_bytes_ = 0;
    std::shared_ptr<Buffer> memory_;
    std::vector<uint32_t> holders_;
    std::vector<int32_t> free_; // taken from the back
    std::map<int64_t, Sequence> sequences_;
    int64_t next_id_ = 0; // ids are never reused, so a stale one is an error rather than another's sequence
};

} // namespace nk::python
