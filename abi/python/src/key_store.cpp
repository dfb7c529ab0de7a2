#include "key_store.hpp"

#include "names.hpp"
#include "operand.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace nk::python {
namespace {

size_t bytes_for(const nk_attention_info_t &shape, size_t tokens, size_t segments) {
    size_t bytes = 0;
    check(nk_attention_pack_size(shape.type, shape.kv_heads, shape.key_depth, shape.value_depth, tokens, segments,
                                 &bytes));
    return bytes;
}

// Offsets and lengths that the library will refuse must not size an allocation first, hence the bound.
size_t count_keys(const std::vector<uint32_t> &offsets, const std::vector<uint32_t> &lengths, size_t rows) {
    if (!lengths.empty()) return std::min(rows, std::accumulate(lengths.begin(), lengths.end(), size_t{0}));
    return offsets.empty() ? rows : std::min<size_t>(rows, offsets.back() - offsets.front());
}

// `kv_heads` is positive, and divides the columns of k and v.
void pack_keys(KeyStore &store, nb::handle k, nb::handle v, size_t kv_heads, nb::handle offsets_given,
               nb::handle lengths_given, nb::handle dtype, nb::handle capacity, Threads threads) {
    const Operand keys(k, "k");
    const Operand values(v, "v");
    const std::vector<uint32_t> offsets = read_counts(offsets_given, "key_offsets");
    const std::vector<uint32_t> lengths = read_counts(lengths_given, "key_lengths");
    if (!offsets_given.is_none() && offsets.empty())
        throw nb::value_error("key_offsets must have one entry more than there are segments, not none");
    const size_t segments = !offsets.empty() ? offsets.size() - 1 : lengths_given.is_none() ? 1 : lengths.size();
    if (!lengths_given.is_none() && lengths.size() != segments)
        fail(PyExc_ValueError, "key_lengths must have %zu entries, one for each segment, not %zu", segments,
             lengths.size());

    nk_attention_info_t shape{};
    shape.type = read_type(dtype, NK_TYPE_NONE);
    shape.kv_heads = kv_heads;
    shape.key_depth = keys.matrix.columns / kv_heads;
    shape.value_depth = values.matrix.columns / kv_heads;
    const size_t tokens = count_keys(offsets, lengths, keys.matrix.rows);
    const size_t wanted = capacity.is_none() ? tokens : read_count(capacity, "capacity");
    if (wanted < tokens) fail(PyExc_ValueError, "capacity is %zu, but there are %zu keys", wanted, tokens);
    const nk_options_t held_options = options_for(threads);
    const size_t room = std::max(store.room, bytes_for(shape, wanted, segments));
    const auto pack = [&](const Buffer &target, const nk_options_t *options) {
        return nk_attention_pack(&keys.matrix, &values.matrix, kv_heads, data_or_null(offsets), data_or_null(lengths),
                                 segments, shape.type, target.data, room, options);
    };
    if (room == store.room && store.buffer.use_count() == 1 && !store.buffer->is_mapped) {
        check(pack(*store.buffer, &held_options));
        store.buffer->is_sealed = false;
        return;
    }
    std::shared_ptr<Buffer> other = Buffer::allocate(room);
    Call(threads).run([&](const nk_options_t *options) { return pack(*other, options); });
    store.room = room;
    store.buffer = std::move(other);
}

void reallocate(KeyStore &store, size_t room) {
    const size_t bytes = store.info().bytes;
    room = std::max(room, bytes);
    std::shared_ptr<Buffer> other = Buffer::allocate(room);
    std::memcpy(other->data, store.buffer->data, bytes);
    other->is_sealed = store.buffer->is_sealed;
    store.room = room;
    store.buffer = std::move(other);
}

nb::object sealed_bytes(KeyStore &store) {
    const size_t bytes = store.info().bytes;
    std::shared_ptr<Buffer> held = store.buffer;
    if (held->is_sealed) return array_of(std::move(held));
    if (held->is_mapped || held.use_count() > 2) {
        held = Buffer::allocate(bytes);
        std::memcpy(held->data, store.buffer->data, bytes);
    }
    check(nk_packed_seal(held->data, nullptr));
    held->is_sealed = true;
    return array_of(std::move(held));
}

nb::object lengths_of(const KeyStore &store) {
    const std::vector<uint32_t> lengths = store.lengths();
    const auto segments = static_cast<npy_intp>(lengths.size());
    nb::object array = new_array(NK_TYPE_U32, 1, &segments);
    std::ranges::copy(lengths, static_cast<uint32_t *>(PyArray_DATA(as_array(array))));
    return array;
}

} // namespace

nk_attention_info_t KeyStore::info() const {
    nk_attention_info_t info{};
    info.size = sizeof info;
    check(nk_attention_packed_info(buffer ? buffer->data : nullptr, &info));
    return info;
}

std::vector<uint32_t> KeyStore::lengths() const {
    std::vector<uint32_t> lengths(info().segments);
    if (!lengths.empty()) check(nk_attention_packed_lengths(buffer->data, lengths.data(), lengths.size()));
    return lengths;
}

void bind_key_store(nb::module_ &module) {
    nb::class_<KeyStore>(module, "KeyStore", nb::is_final())
        .def(nb::init<>())
        .def_ro("room", &KeyStore::room)
        .def_prop_ro("dtype", [](const KeyStore &self) { return nk_type_name(self.info().type); })
        .def_prop_ro("_head_shape",
                     [](const KeyStore &self) {
                         const nk_attention_info_t info = self.info();
                         return nb::make_tuple(info.kv_heads, info.key_depth, info.value_depth);
                     })
        .def("counts",
             [](const KeyStore &self) {
                 const nk_attention_info_t info = self.info();
                 return nb::make_tuple(info.segments, info.tokens, info.bytes);
             })
        .def("bytes_for", [](const KeyStore &self, size_t tokens,
                             size_t segments) { return bytes_for(self.info(), tokens, segments); })
        .def("lengths", lengths_of)
        .def("reallocate", reallocate)
        .def("sealed_bytes", sealed_bytes);
    bind_internal(module, "pack_keys", pack_keys);
}

} // namespace nk::python
