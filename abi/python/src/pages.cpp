#include "pages.hpp"

#include "names.hpp"

#include <algorithm>

namespace nk::python {

Pages::Pages(nb::handle pages, nb::handle kv_heads, nb::handle depth, nb::handle value_depth, nb::handle dtype,
             nb::handle layers, nb::handle page_size)
    : layers_(read_count(layers, "layers")) {
    shape_.size = sizeof shape_;
    shape_.pages = read_count(pages, "pages");
    shape_.page_size = read_count(page_size, "page_size");
    shape_.type = read_type(dtype, NK_TYPE_F32);
    shape_.kv_heads = read_count(kv_heads, "kv_heads");
    shape_.key_depth = read_count(depth, "depth");
    shape_.value_depth = read_count(value_depth, "value_depth");
    if (layers_ == 0) throw nb::value_error("layers must be 1 or more, not 0");
    size_t page_bytes = 0;
    check(nk_kv_page_bytes(&shape_, &page_bytes));
    // A sequence that keeps all its pages cannot then pass the 32 bits of a length, nor a page id its 31.
    if (shape_.pages > UINT32_MAX / shape_.page_size)
        fail(PyExc_ValueError, "pages x page_size must be below 2**32, not %zu x %zu", shape_.pages, shape_.page_size);
    if (page_bytes > PTRDIFF_MAX / 2 / layers_ / std::max<size_t>(shape_.pages, 1))
        fail(PyExc_MemoryError, "no memory holds %zu layers of %zu pages of %zu bytes", layers_, shape_.pages,
             page_bytes);
    layer_bytes_ = shape_.pages * page_bytes;
    memory_ = Buffer::allocate(bytes());
    nk_kv_ledger_t *made = nullptr;
    check(nk_kv_ledger_create(&shape_, layers_, &made, nullptr));
    ledger_.reset(made);
}

nk_kv_pool_t Pages::pool(size_t layer) const {
    nk_kv_pool_t pool = shape_;
    pool.data = static_cast<char *>(memory_->data) + layer * layer_bytes_;
    return pool;
}

std::vector<int64_t> Pages::sequences() const {
    std::vector<int64_t> ids;
    for (const auto &entry : sequences_) ids.push_back(entry.first);
    return ids;
}

size_t Pages::read_layer(nb::handle given) const {
    if (given.is_none() && layers_ != 1) fail(PyExc_TypeError, "layer is needed, since the cache has %zu", layers_);
    const int64_t layer = given.is_none() ? 0 : read_integer(given, "layer");
    if (static_cast<size_t>(layer) >= layers_)
        fail(range_error(), "layer must be from 0 to %zu, not %lld", layers_ - 1, static_cast<long long>(layer));
    return static_cast<size_t>(layer);
}

Pages::Sequence::Sequence(nk_kv_ledger_t *ledger, const nk_kv_sequence_t *parent) : ledger_(ledger) {
    check(nk_kv_ledger_add(ledger, parent, &id_, nullptr));
}

// Removing a sequence that the ledger has cannot fail.
Pages::Sequence::~Sequence() {
    if (ledger_ != nullptr) nk_kv_ledger_remove(ledger_, id_, nullptr);
}

nk_kv_sequence_t Pages::find(int64_t id) const {
    const auto found = sequences_.find(id);
    if (found == sequences_.end())
        fail(range_error(), "sequence %lld %s", static_cast<long long>(id),
             id >= 0 && id < next_id_ ? "has been freed" : "was never added");
    return found->second.id();
}

size_t Pages::length_in(nk_kv_sequence_t sequence, size_t layer) const {
    uint32_t length = 0;
    check(nk_kv_ledger_table(ledger_.get(), layer, &sequence, 1, &length, nullptr, 0, nullptr));
    return length;
}

void Pages::require_length(nk_kv_sequence_t sequence, size_t length) const {
    size_t longest = 0;
    for (size_t layer = 0; layer < layers_; ++layer) longest = std::max(longest, length_in(sequence, layer));
    if (length > longest) fail(range_error(), "length is %zu, but the sequence has %zu tokens", length, longest);
}

Pages::Sequence Pages::fork_of(nk_kv_sequence_t parent, size_t length) {
    Sequence child(ledger_.get(), &parent);
    check(nk_kv_ledger_keep(ledger_.get(), child.id(), 0, length, nullptr));
    return child;
}

int64_t Pages::insert(Sequence sequence) {
    sequences_.emplace(next_id_, std::move(sequence));
    return next_id_++;
}

int64_t Pages::add() { return insert({ledger_.get(), nullptr}); }

int64_t Pages::fork(nb::handle sequence, nb::handle length) {
    const size_t kept = read_reach(length, "length");
    const nk_kv_sequence_t parent = find(read_integer(sequence, "sequence"));
    if (!length.is_none()) require_length(parent, kept);
    return insert(fork_of(parent, kept));
}

void Pages::free(nb::handle sequence) {
    const int64_t id = read_integer(sequence, "sequence");
    static_cast<void>(find(id)); // raises if there is none
    sequences_.erase(id);
}

void Pages::truncate(nb::handle sequence, nb::handle length) {
    const size_t kept = read_count(length, "length");
    const nk_kv_sequence_t found = find(read_integer(sequence, "sequence"));
    require_length(found, kept);
    check(nk_kv_ledger_keep(ledger_.get(), found, 0, kept, nullptr));
}

void Pages::release_before(nb::handle sequence, nb::handle position) {
    const size_t first = read_count(position, "position");
    check(nk_kv_ledger_keep(ledger_.get(), find(read_integer(sequence, "sequence")), first, SIZE_MAX, nullptr));
}

size_t Pages::length(nb::handle sequence, nb::handle layer_given) const {
    const size_t first = layer_given.is_none() ? 0 : read_layer(layer_given);
    const size_t end = layer_given.is_none() ? layers_ : first + 1;
    const nk_kv_sequence_t found = find(read_integer(sequence, "sequence"));
    size_t shortest = SIZE_MAX;
    for (size_t layer = first; layer < end; ++layer) shortest = std::min(shortest, length_in(found, layer));
    return shortest;
}

void Pages::append(const std::vector<int64_t> &ids, const nk_matrix_t &keys, const nk_matrix_t &values,
                   const std::vector<uint32_t> &offsets, size_t layer, const nk_options_t &options) {
    std::vector<nk_kv_sequence_t> batch;
    batch.reserve(ids.size());
    for (const int64_t id : ids) batch.push_back(find(id));
    const nk_kv_pool_t first = pool(0);
    const nk_status_t status = nk_kv_ledger_append(ledger_.get(), &first, layer, batch.data(), batch.size(), &keys,
                                                   &values, data_or_null(offsets), &options);
    if (status == NK_ERROR_BUFFER_TOO_SMALL) {
        const std::string message = nk_last_error(); // before the import, which could fail in another call
        fail(imported("nkernels._errors", "CacheFullError"), "%s; free or truncate a sequence", message.c_str());
    }
    check(status);
}

Pages::Snapshot::Snapshot(Pages &pages, const std::vector<int64_t> &ids, size_t layer) : lengths_(ids.size()) {
    std::vector<nk_kv_sequence_t> batch;
    batch.reserve(ids.size());
    forks_.reserve(ids.size());
    for (const int64_t id : ids) {
        const nk_kv_sequence_t sequence = pages.find(id);
        const size_t length = pages.length_in(sequence, layer);
        batch.push_back(forks_.emplace_back(pages.fork_of(sequence, length)).id());
        width_ = std::max(width_, (length + pages.shape_.page_size - 1) / pages.shape_.page_size);
    }
    page_ids_.resize(ids.size() * width_);
    check(nk_kv_ledger_table(pages.ledger_.get(), layer, batch.data(), batch.size(), lengths_.data(), page_ids_.data(),
                             width_, nullptr));
}

namespace {

void append_tokens(Pages &pages, nb::handle sequences, nb::handle k, nb::handle v, nb::handle offsets, nb::handle layer,
                   Threads threads) {
    const std::vector<int64_t> ids = read_list(sequences, "sequences");
    std::vector<int64_t> sorted = ids;
    std::sort(sorted.begin(), sorted.end());
    if (const auto twice = std::adjacent_find(sorted.begin(), sorted.end()); twice != sorted.end())
        fail(PyExc_ValueError, "sequences must differ, but %lld comes twice", static_cast<long long>(*twice));
    const Operand keys(k, "k");
    const Operand values(v, "v");
    pages.append(ids, keys.matrix, values.matrix, read_bounds(offsets, "offsets", ids.size(), keys.matrix.rows),
                 pages.read_layer(layer), options_for(threads));
}

nb::list list_sequences(const Pages &pages) {
    nb::list ids;
    for (const int64_t id : pages.sequences()) ids.append(id);
    return ids;
}

nb::tuple head_shape(const Pages &pages) {
    const nk_kv_pool_t pool = pages.pool(0);
    return nb::make_tuple(pool.kv_heads, pool.key_depth, pool.value_depth);
}

} // namespace

void bind_pages(nb::module_ &module) {
    using Any = nb::handle;
    nb::class_<Pages>(module, "Pages")
        .def(nb::init<Any, Any, Any, Any, Any, Any, Any>(), "pages"_a.none(), "kv_heads"_a.none(), "depth"_a.none(),
             "value_depth"_a.none(), "dtype"_a.none(), "layers"_a.none(), "page_size"_a.none())
        .def_prop_ro("_head_shape", head_shape)
        .def_prop_ro(
            "dtype", [](const Pages &self) { return nk_type_name(self.pool(0).type); },
            "The name of the element type, such as 'bf16'.")
        .def_prop_ro(
            "pages", [](const Pages &self) { return self.pool(0).pages; }, "The pages in the pool, free or not.")
        .def_prop_ro(
            "page_size", [](const Pages &self) { return self.pool(0).page_size; }, "The tokens in a page.")
        .def_prop_ro("layers", &Pages::layers, "The layers that a page holds its tokens for.")
        .def_prop_ro("free_pages", &Pages::free_pages, "The pages that nothing holds.")
        .def_prop_ro("nbytes", &Pages::bytes, "The size of the pool.")
        .def_prop_ro("sequences", list_sequences, "The ids of the sequences, the oldest first.")
        .def("add", &Pages::add, "Starts an empty sequence, and returns its id. No id is used twice.")
        .def("fork", &Pages::fork, "sequence"_a.none(), "length"_a = nb::none(),
             R"(Starts a sequence with the tokens of another, or its first `length`, and returns its id.

The two share their pages. The first to append to a partly filled one gets a copy of it.)")
        .def("free", &Pages::free, "sequence"_a.none(), "Ends a sequence, and frees the pages that no other shares.")
        .def("truncate", &Pages::truncate, "sequence"_a.none(), "length"_a.none(),
             "Keeps only the first tokens of a sequence, in every layer.")
        .def("release_before", &Pages::release_before, "sequence"_a.none(), "position"_a.none(),
             R"(Lets go of the pages that lie wholly before a position, behind a sliding window, in every layer.

The length and the positions stay, and so does a page that a layer has yet to fill. Attending to a released page, or
truncating or forking into one at a length other than 0, raises RangeError.)")
        .def("length", &Pages::length, "sequence"_a.none(), "layer"_a = nb::none(),
             "The tokens that a sequence has in one layer, or by default in every layer.");
    bind_internal(module, "append_tokens", append_tokens);
}

} // namespace nk::python
