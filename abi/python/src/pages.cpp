#include "pages.hpp"

#include "names.hpp"

#include <algorithm>
#include <numeric>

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
    // No sequence can then pass the 32 bits of a length, nor a page id its 31.
    if (shape_.pages > UINT32_MAX / shape_.page_size)
        fail(PyExc_ValueError, "pages x page_size must be below 2**32, not %zu x %zu", shape_.pages, shape_.page_size);
    if (page_bytes > PTRDIFF_MAX / 2 / layers_ / std::max<size_t>(shape_.pages, 1))
        fail(PyExc_MemoryError, "no memory holds %zu layers of %zu pages of %zu bytes", layers_, shape_.pages,
             page_bytes);
    layer_bytes_ = shape_.pages * page_bytes;
    memory_ = Buffer::allocate(bytes());
    holders_.resize(shape_.pages);
    free_.resize(shape_.pages);
    std::iota(free_.rbegin(), free_.rend(), 0);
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

Pages::Sequence &Pages::find(int64_t id) {
    const auto found = sequences_.find(id);
    if (found == sequences_.end())
        fail(range_error(), "sequence %lld %s", static_cast<long long>(id),
             id >= 0 && id < next_id_ ? "has been freed" : "was never added");
    return found->second;
}

void Pages::hold(std::span<const int32_t> pages) {
    for (const int32_t page : pages)
        if (page >= 0) ++holders_[page];
}

// Backwards, so that the pages are next taken in the order that they had.
void Pages::release(std::span<const int32_t> pages) {
    for (auto page = pages.rbegin(); page != pages.rend(); ++page)
        if (*page >= 0 && --holders_[*page] == 0) free_.push_back(*page);
}

void Pages::require_length(const Sequence &sequence, size_t length) {
    const size_t longest = *std::max_element(sequence.lengths.begin(), sequence.lengths.end());
    if (length > longest) fail(range_error(), "length is %zu, but the sequence has %zu tokens", length, longest);
}

void Pages::shorten(Sequence &sequence, size_t length) {
    for (uint32_t &held : sequence.lengths) held = std::min(held, static_cast<uint32_t>(length));
    release(std::span(sequence.pages).subspan(pages_for(length)));
    sequence.pages.resize(pages_for(length));
}

int64_t Pages::add() {
    sequences_.emplace(next_id_, Sequence{{}, std::vector<uint32_t>(layers_)});
    return next_id_++;
}

int64_t Pages::fork(nb::handle sequence, nb::handle length) {
    const size_t kept = read_reach(length, "length");
    const Sequence &parent = find(read_integer(sequence, "sequence"));
    if (!length.is_none()) require_length(parent, kept);
    Sequence &child = sequences_.emplace(next_id_, parent).first->second;
    hold(child.pages);
    if (!length.is_none()) shorten(child, kept);
    return next_id_++;
}

void Pages::free(nb::handle sequence) {
    const int64_t id = read_integer(sequence, "sequence");
    release(find(id).pages);
    sequences_.erase(id);
}

void Pages::truncate(nb::handle sequence, nb::handle length) {
    const size_t kept = read_count(length, "length");
    Sequence &found = find(read_integer(sequence, "sequence"));
    require_length(found, kept);
    shorten(found, kept);
}

size_t Pages::length(nb::handle sequence, nb::handle layer_given) {
    const size_t layer = layer_given.is_none() ? 0 : read_layer(layer_given);
    const std::vector<uint32_t> &lengths = find(read_integer(sequence, "sequence")).lengths;
    return layer_given.is_none() ? *std::min_element(lengths.begin(), lengths.end()) : lengths[layer];
}

// Fills `row` with the pages to write, from place `first` on. Past the last free page it only counts them.
void Pages::plan(Sequence &sequence, size_t first, std::span<int32_t> row, std::vector<Change> &changes) const {
    for (size_t place = first; place < first + row.size(); ++place) {
        int32_t page = place < sequence.pages.size() ? sequence.pages[place] : -1;
        // If all the others that hold a page leave it in this batch, the last one needs no copy.
        const auto leaves = [&](const Change &change) { return change.shared == page; };
        if (page < 0 ||
            (holders_[page] > 1 && holders_[page] - std::count_if(changes.begin(), changes.end(), leaves) > 1)) {
            const int32_t taken = changes.size() < free_.size() ? free_[free_.size() - 1 - changes.size()] : -1;
            changes.push_back({&sequence, place, taken, page});
            page = taken;
        }
        row[place - first] = page;
    }
    // So that the commit cannot fail halfway.
    if (first + row.size() > sequence.pages.capacity()) sequence.pages.reserve(2 * (first + row.size()));
}

void Pages::commit(const std::vector<Change> &changes) {
    free_.resize(free_.size() - changes.size());
    for (const Change &change : changes) {
        std::vector<int32_t> &pages = change.sequence->pages;
        pages.resize(std::max(pages.size(), change.place + 1));
        pages[change.place] = change.page;
        holders_[change.page] = 1;
        release({&change.shared, 1});
    }
}

// The library is shown only the pages that are written, so the cost does not grow with a sequence's length. Nothing but
// free pages is touched until it has accepted the arguments.
void Pages::append(const std::vector<int64_t> &ids, const nk_matrix_t &keys, const nk_matrix_t &values,
                   const std::vector<uint32_t> &offsets, size_t layer, const nk_options_t &options) {
    const auto tokens_of = [&](size_t index) -> size_t {
        return offsets.empty() ? keys.rows / ids.size() : offsets[index + 1] - offsets[index];
    };
    size_t most = 0;
    for (size_t index = 0; index < ids.size(); ++index) most = std::max(most, tokens_of(index));
    PageTable table(ids.size(), pages_for(most) + 1);
    std::vector<Change> changes;
    for (size_t index = 0; index < ids.size(); ++index) {
        Sequence &sequence = find(ids[index]);
        if (tokens_of(index) == 0) continue;
        const size_t tail = sequence.lengths[layer] % shape_.page_size + tokens_of(index);
        table.lengths[index] = static_cast<uint32_t>(tail);
        plan(sequence, sequence.lengths[layer] / shape_.page_size, table.row(index).first(pages_for(tail)), changes);
    }
    if (const size_t available = free_.size(); changes.size() > available)
        fail(imported("nkernels._errors", "CacheFullError"),
             "the cache is full: this append needs %zu more of its %zu pages, but %zu are free; free or truncate a "
             "sequence",
             changes.size(), shape_.pages, available);
    for (const Change &change : changes)
        for (size_t each = 0; change.shared >= 0 && each < layers_; ++each) {
            const nk_kv_pool_t copied = pool(each);
            check(nk_kv_copy_page(&copied, static_cast<size_t>(change.shared), static_cast<size_t>(change.page)));
        }
    const nk_kv_pool_t written = pool(layer);
    const nk_kv_table_t view = table.view();
    check(nk_kv_append(&written, &view, &keys, &values, data_or_null(offsets), &options));
    commit(changes);
    for (size_t index = 0; index < ids.size(); ++index)
        find(ids[index]).lengths[layer] += static_cast<uint32_t>(tokens_of(index));
}

Pages::Snapshot::Snapshot(Pages &pages, const std::vector<int64_t> &ids, size_t layer) : pages_(pages), table_(0, 0) {
    size_t longest = 0;
    for (const int64_t id : ids) longest = std::max<size_t>(longest, pages.find(id).lengths[layer]);
    table_ = PageTable(ids.size(), pages.pages_for(longest));
    for (size_t index = 0; index < ids.size(); ++index) {
        const Sequence &sequence = pages.find(ids[index]);
        table_.lengths[index] = sequence.lengths[layer];
        std::copy_n(sequence.pages.begin(), pages.pages_for(sequence.lengths[layer]), table_.row(index).begin());
    }
    pages.hold(table_.ids);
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
        .def("length", &Pages::length, "sequence"_a.none(), "layer"_a = nb::none(),
             "The tokens that a sequence has in one layer, or by default in every layer.");
    bind_internal(module, "append_tokens", append_tokens);
}

} // namespace nk::python
