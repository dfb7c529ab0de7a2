// The pages of a PagedCache: a pool for each layer, and the library's ledger, which hands them to the sequences.
//
// Edits keep the GIL and run no Python once they have looked at the state, so neither a thread, a signal nor a fork
// sees half of one. A call that reads without the GIL reads forks of its sequences, so nothing ever waits.
#pragma once

#include "operand.hpp"

#include <map>
#include <memory>
#include <utility>

namespace nk::python {

class Pages {
  public:
    Pages(nb::handle pages, nb::handle kv_heads, nb::handle depth, nb::handle value_depth, nb::handle dtype,
          nb::handle layers, nb::handle page_size);

    [[nodiscard]] nk_kv_pool_t pool(size_t layer) const;
    [[nodiscard]] size_t layers() const { return layers_; }
    [[nodiscard]] size_t free_pages() const { return nk_kv_ledger_free_pages(ledger_.get()); }
    [[nodiscard]] size_t bytes() const { return layers_ * layer_bytes_; }
    [[nodiscard]] std::vector<int64_t> sequences() const;
    [[nodiscard]] size_t read_layer(nb::handle given) const;

    int64_t add();
    int64_t fork(nb::handle sequence, nb::handle length);
    void free(nb::handle sequence);
    void truncate(nb::handle sequence, nb::handle length);
    void release_before(nb::handle sequence, nb::handle position);
    size_t length(nb::handle sequence, nb::handle layer) const;
    void append(const std::vector<int64_t> &ids, const nk_matrix_t &keys, const nk_matrix_t &values,
                const std::vector<uint32_t> &offsets, size_t layer, const nk_options_t &options);

  private:
    // Removes a sequence from the ledger when it ends.
    class Sequence {
      public:
        Sequence(nk_kv_ledger_t *ledger, const nk_kv_sequence_t *parent);
        Sequence(Sequence &&other) noexcept : ledger_(std::exchange(other.ledger_, nullptr)), id_(other.id_) {}
        ~Sequence();

        [[nodiscard]] nk_kv_sequence_t id() const { return id_; }

      private:
        nk_kv_ledger_t *ledger_;
        nk_kv_sequence_t id_ = 0;
    };

  public:
    // What some sequences hold in one layer. It stays as it is while this lives.
    class Snapshot {
      public:
        Snapshot(Pages &pages, const std::vector<int64_t> &ids, size_t layer);

        [[nodiscard]] nk_kv_table_t view() const {
            return {sizeof(nk_kv_table_t), lengths_.size(), lengths_.data(), page_ids_.data(), width_};
        }

      private:
        std::vector<Sequence> forks_;
        std::vector<uint32_t> lengths_;
        std::vector<int32_t> page_ids_;
        size_t width_ = 0;
    };

  private:
    [[nodiscard]] nk_kv_sequence_t find(int64_t id) const;
    [[nodiscard]] size_t length_in(nk_kv_sequence_t sequence, size_t layer) const;
    void require_length(nk_kv_sequence_t sequence, size_t length) const;
    [[nodiscard]] Sequence fork_of(nk_kv_sequence_t parent, size_t length);
    int64_t insert(Sequence sequence);

    nk_kv_pool_t shape_{};
    size_t layers_ = 0;
    size_t layer_bytes_ = 0;
    std::shared_ptr<Buffer> memory_;
    std::unique_ptr<nk_kv_ledger_t, decltype(&nk_kv_ledger_destroy)> ledger_{nullptr, nk_kv_ledger_destroy};

    // Python's ids count only the user's sequences, whereas the ledger's count the forks of snapshots too.
    std::map<int64_t, Sequence> sequences_;
    int64_t next_id_ = 0; // ids are never reused, so a stale one is an error rather than another's sequence
};

} // namespace nk::python
