// The Pack class, and the functions that make one.
#include "encoded.hpp"
#include "key_store.hpp"
#include "names.hpp"
#include "products.hpp"
#include "traps.hpp"

#include <algorithm>
#include <cstring>

namespace nk::python {
namespace {

Pack pack_encoded(nb::handle b, const Operand &source, nb::handle capacity, Threads threads) {
    if (!source.encoded.is_valid())
        throw nb::value_error("an encoded pack or a view of one cannot be packed again, nor the view saved: "
                              "pack(b, dtype) makes a plain pack of its values");
    if (!capacity.is_none()) throw nb::value_error("capacity is for plain packs, since an encoded one cannot grow");
    size_t bytes = 0;
    check(nk_encoded_pack_size(&source.matrix, &bytes));
    std::shared_ptr<Buffer> buffer = Buffer::allocate(bytes);
    Call(threads).run(
        [&](const nk_options_t *options) { return nk_encoded_pack(&source.matrix, buffer->data, bytes, options); });
    const nb::object shape = b.attr("shape");
    return {.store = std::make_shared<Store>(std::move(buffer)),
            .experts = nb::len(shape) == 3 ? nb::cast<size_t>(shape[0]) : 0};
}

// The type that `dtype` asks a pack to have, or NK_TYPE_NONE.
nk_type_t read_pack_type(nb::handle dtype) {
    const nk_type_t named = read_type(dtype, NK_TYPE_NONE);
    if (is_result_only(named))
        fail(PyExc_TypeError, "dtype is %s, which only results have: the widest integers in a pack are i8 and u8",
             nk_type_name(named));
    return named;
}

size_t read_capacity(nb::handle capacity, const Operand &source, const char *name) {
    const size_t room = capacity.is_none() ? source.matrix.rows : read_count(capacity, "capacity");
    if (room < source.matrix.rows)
        fail(PyExc_ValueError, "capacity is %zu, but %s has %zu rows", room, name, source.matrix.rows);
    return room;
}

Pack pack(nb::handle b, nb::handle dtype, nb::handle capacity, Threads threads) {
    const nk_type_t named = read_pack_type(dtype);
    const Operand source(b, "b");
    if (source.is_compressed())
        throw nb::type_error("compressed vectors cannot be packed again, nor a view of them saved: the rows are gone");
    const bool is_encoded = source.buffer ? source.buffer->info().kind == NK_PACK_ENCODED : source.encoded.is_valid();
    if (is_encoded && named == NK_TYPE_NONE) return pack_encoded(b, source, capacity, threads);
    const nk_type_t type = named == NK_TYPE_NONE ? source.matrix.type : named;
    const size_t room = read_capacity(capacity, source, "b");
    check_for_lost_fractions(source.matrix, type);
    return {std::make_shared<Store>(Buffer::pack(source.matrix, type, room, threads))};
}

Pack compress(nb::handle x, nb::handle bits_given, nb::handle center, nb::handle capacity, Threads threads) {
    const Operand source(x, "x", NK_TYPE_F32);
    const std::optional<Operand> middle =
        center.is_none() ? std::nullopt : std::make_optional<Operand>(center, "center", NK_TYPE_F32);
    const nk_compression_t settings{sizeof settings, read_count(bits_given, "bits"),
                                    middle ? &middle->matrix : nullptr};
    const size_t room = read_capacity(capacity, source, "x");
    size_t bytes = 0;
    check(nk_compressed_pack_size(&settings, room, source.matrix.columns, &bytes));
    std::shared_ptr<Buffer> buffer = Buffer::allocate(bytes);
    Call(threads).run([&](const nk_options_t *options) {
        return nk_compressed_pack(&source.matrix, &settings, room, buffer->data, bytes, options);
    });
    return {std::make_shared<Store>(std::move(buffer))};
}

// `bytes` is a contiguous array of uint8. A copy is checked after it is made, when nobody else can change it.
// Filters, which never change, come back as the array of their bytes.
nb::object adopt(nb::handle bytes, bool copy, nb::handle verify_given, Threads threads) {
    const bool verify = read_flag(verify_given, "verify");
    if (!PyArray_Check(bytes.ptr()) || !PyArray_IS_C_CONTIGUOUS(as_array(bytes)))
        throw nb::type_error("bytes must be a contiguous array");
    const auto size = static_cast<size_t>(PyArray_NBYTES(as_array(bytes)));
    void *given = PyArray_DATA(as_array(bytes));
    std::shared_ptr<Buffer> buffer =
        copy ? Buffer::allocate(size) : std::make_shared<Buffer>(Buffer{nb::borrow(bytes), given, true, false});
    Call(threads, verify ? 0 : NK_FLAG_STRUCTURE_ONLY).run([&](const nk_options_t *options) {
        if (copy) std::memcpy(buffer->data, given, size);
        return nk_packed_verify(buffer->data, size, options);
    });
    buffer->is_sealed = verify;
    if (buffer->info().kind == NK_PACK_ATTENTION) return nb::cast(KeyStore(std::move(buffer)));
    if (buffer->info().kind == NK_PACK_FILTERS) return array_of(std::move(buffer));
    return nb::cast(Pack{std::make_shared<Store>(std::move(buffer))});
}

// A read-only array of the sealed bytes, which no edit changes. A view's are those of a pack of its rows.
nb::object sealed_bytes(const Pack &self) {
    const Pack whole = self.is_view ? pack(nb::find(self), nb::none(), nb::none(), nb::none()) : self;
    return array_of(whole.store->sealed());
}

nb::bytes to_bytes(const Pack &self) {
    const nb::object array = sealed_bytes(self);
    return nb::bytes(PyArray_DATA(as_array(array)), static_cast<size_t>(PyArray_DIM(as_array(array), 0)));
}

Pack slice(const Pack &self, nb::handle rows) {
    if (!nb::isinstance<nb::slice>(rows))
        fail(PyExc_TypeError, "a pack takes a slice of rows, not %s: use take() to read rows",
             Py_TYPE(rows.ptr())->tp_name);
    const auto [start, stop, step, length] = nb::borrow<nb::slice>(rows).compute(self.rows());
    if (step != 1) fail(PyExc_ValueError, "a slice of a pack must have a step of 1, not %zd", step);
    return {self.store, true, self.first_row + static_cast<size_t>(start), length};
}

bool is_one_id(nb::handle given) {
    return PyIndex_Check(given.ptr()) && nb::getattr(given, "ndim", nb::int_(0)).equal(nb::int_(0));
}

// One integer, or several of one axis.
Operand read_id_list(nb::handle given, const char *name) {
    Operand ids = read_integers(is_one_id(given) ? nb::make_tuple(own(PyNumber_Index(given.ptr()))) : given, name);
    if (!ids.is_vector) fail(PyExc_ValueError, "%s must have 1 axis, not 2", name);
    return ids;
}

nb::object take(nb::handle self, nb::handle ids_given, nb::handle dtype, nb::handle out, Threads threads) {
    const bool is_single = is_one_id(ids_given);
    const Operand ids = read_id_list(ids_given, "ids");
    Result rows(out, dtype);
    Operand source(self, "the pack");
    rows.prepare(source.matrix.type, {ids.matrix.columns, is_single}, {source.matrix.columns});
    rows.keep_apart(source);
    Call(threads).run([&](const nk_options_t *options) {
        return nk_gather_rows(&source.matrix, static_cast<const int64_t *>(ids.matrix.data), rows.output(), options);
    });
    return rows.finish();
}

Store &editable(const Pack &self) {
    if (self.is_encoded()) throw nb::type_error("an encoded pack cannot be edited");
    if (self.is_view) throw nb::value_error("a view cannot be edited: edit its pack, or copy it with pack(view)");
    return *self.store;
}

Operand read_new_rows(const Store &store, nb::handle rows) {
    Operand source(rows, "rows");
    if (source.matrix.columns != store.info().depth)
        fail(PyExc_ValueError, "rows has depth %zu, but the pack has depth %zu", source.matrix.columns,
             store.info().depth);
    if (store.info().kind == NK_PACK_MATRIX) check_for_lost_fractions(source.matrix, store.info().type);
    return source;
}

size_t read_row(const Store &store, nb::handle given, const char *name) {
    const int64_t row = read_integer(given, name);
    if (row < 0)
        fail(range_error(), "%s is %lld, but the pack's %zu rows count from 0", name, static_cast<long long>(row),
             store.info().rows);
    return static_cast<size_t>(row);
}

void append(const Pack &self, nb::handle rows, Threads threads) {
    Store &store = editable(self);
    const nk_options_t options = options_for(threads);
    const Operand source = read_new_rows(store, rows);
    check(nk_packed_append(store.for_appending(source.matrix.rows, source.matrix.data), &source.matrix, &options));
}

void replace(const Pack &self, nb::handle first_row, nb::handle rows, Threads threads) {
    Store &store = editable(self);
    const nk_options_t options = options_for(threads);
    const size_t first = read_row(store, first_row, "first_row");
    const Operand source = read_new_rows(store, rows);
    check(nk_packed_replace(store.for_editing(), first, &source.matrix, &options));
}

void pack_into(const Pack &self, nb::handle rows, nb::handle dtype, Threads threads) {
    Store &store = editable(self);
    if (self.is_compressed())
        throw nb::type_error(
            "pack_into is for plain packs: clear() and append() keep the center of compressed vectors");
    const nk_type_t named = read_pack_type(dtype);
    const Operand source(rows, "rows");
    const nk_packed_info_t old = store.info();
    const nk_type_t type = named == NK_TYPE_NONE ? old.type : named;
    const size_t kept_capacity = source.matrix.columns == old.depth ? old.capacity : 0;
    check_for_lost_fractions(source.matrix, type);
    store.overwrite(source.matrix, type, std::max(source.matrix.rows, kept_capacity), threads);
}

void clear(const Pack &self) { check(nk_packed_truncate(editable(self).for_editing(), 0)); }

void swap_remove(const Pack &self, nb::handle row) {
    Store &store = editable(self);
    const size_t removed = read_row(store, row, "row");
    check(nk_packed_swap_remove(store.for_editing(), removed));
}

nb::tuple remove(const Pack &self, nb::handle rows) {
    Store &store = editable(self);
    const Operand removed = read_id_list(rows, "rows");
    Result from{nb::none(), nb::none()};
    Result to{nb::none(), nb::none()};
    from.prepare(NK_TYPE_I64, {1, true}, {removed.matrix.columns});
    to.prepare(NK_TYPE_I64, {1, true}, {removed.matrix.columns});
    size_t moved = 0;
    check(nk_packed_remove(store.for_editing(), static_cast<const int64_t *>(removed.matrix.data),
                           removed.matrix.columns, static_cast<int64_t *>(from.output()->data),
                           static_cast<int64_t *>(to.output()->data), &moved, nullptr));
    const nb::slice made(moved);
    return nb::make_tuple(from.finish()[made], to.finish()[made]);
}

void truncate(const Pack &self, nb::handle rows) {
    Store &store = editable(self);
    const size_t kept = read_row(store, rows, "rows");
    check(nk_packed_truncate(store.for_editing(), kept));
}

void reserve(const Pack &self, nb::handle capacity) {
    Store &store = editable(self);
    const size_t room = read_count(capacity, "capacity");
    if (room != store.info().capacity) store.reallocate(room);
}

size_t capacity_of(const Pack &self) { return self.is_view ? self.view_rows : self.store->info().capacity; }

size_t bytes_of(const Pack &self) { return pack_bytes(self.store->info(), capacity_of(self)); }

nb::object bits_of(const Pack &self) {
    return self.is_compressed() ? nb::cast(nk_type_bits(self.store->info().type)) : nb::none();
}

nb::object format_of(const Pack &self) {
    if (!self.is_encoded()) return nb::none();
    nk_format_t format{};
    format.size = sizeof format;
    check(nk_packed_format(self.store->for_reading()->data, &format));
    return imported("nkernels._format", "from_fields")(fields_of(format));
}

void set_experts(Pack &self, nb::handle given) {
    const size_t experts = given.is_none() ? 0 : read_count(given, "experts");
    if (!given.is_none() && (experts == 0 || self.rows() % experts != 0))
        fail(PyExc_ValueError, "the pack's %zu rows do not divide among %zu experts", self.rows(), experts);
    self.experts = experts;
}

nb::object experts_of(const Pack &self) { return self.experts == 0 ? nb::none() : nb::cast(self.experts); }

// The third item is the state that pickle sets as attributes.
nb::tuple reduce(const Pack &self) {
    nb::dict attributes;
    attributes["experts"] = experts_of(self);
    return nb::make_tuple(imported("nkernels._files", "from_bytes"), nb::make_tuple(to_bytes(self)),
                          nb::make_tuple(nb::none(), attributes));
}

nb::str represent(const Pack &self) {
    const nk_packed_info_t info = self.store->info();
    const nb::str rest = self.is_view
                             ? nb::str("view of rows {}:{}").format(self.first_row, self.first_row + self.rows())
                             : nb::str("capacity={}, nbytes={}").format(info.capacity, info.bytes);
    const nb::str elements = self.is_encoded()      ? nb::str("format={}").format(format_of(self))
                             : self.is_compressed() ? nb::str("bits={}").format(bits_of(self))
                                                    : nb::str("dtype='{}'").format(nk_type_name(info.type));
    return nb::str("Pack(shape=({}, {}), {}, {})").format(self.rows(), info.depth, elements, rest);
}

void bind_reading(nb::class_<Pack> &type) {
    const auto none = nb::none();
    type.def_prop_ro(
            "shape", [](const Pack &self) { return nb::make_tuple(self.rows(), self.store->info().depth); },
            "(rows, depth)")
        .def_prop_ro(
            "dtype", [](const Pack &self) { return nk_type_name(self.store->info().type); },
            "The name of the element type, such as 'bf16'. It is 'f32' for an encoded pack, and that of the codes for "
            "compressed vectors.")
        .def_prop_ro("bits", bits_of, "The bits for each element of compressed vectors, or None for any other pack.")
        .def_prop_ro("format", format_of, "The Format of an encoded pack, or None for a plain one.")
        .def_prop_rw("experts", experts_of, set_experts, nb::for_setter("experts"_a.none()),
                     "How many experts share the rows of a bank, or None. Pickle keeps it, but a file does not.")
        .def_prop_ro("capacity", capacity_of, "The rows that fit before append has to reallocate.")
        .def_prop_ro("nbytes", bytes_of, "The size in memory, and of what save and to_bytes give.")
        .def("__sizeof__", [](const Pack &self) { return sizeof self + bytes_of(self); })
        .def("__len__", &Pack::rows)
        .def("__repr__", represent)
        .def("__array__",
             [](const Pack &, const nb::args &, const nb::kwargs &) {
                 throw nb::type_error("a Pack is not laid out as an array: call its unpack() for a copy of the rows");
             })
        .def("__getitem__", slice, "rows"_a.none(), "A view of a range of rows, which sees later edits of the pack.")
        .def(
            "unpack",
            [](const Pack &self, nb::handle dtype, nb::handle out, Threads threads) {
                return convert(nb::find(self), dtype, out, threads);
            },
            "dtype"_a = none, nb::kw_only(), "out"_a = none, "threads"_a = none,
            "All the rows, in the pack's type or converted as by convert.")
        .def("take", take, "ids"_a.none(), "dtype"_a = none, nb::kw_only(), "out"_a = none, "threads"_a = none,
             "The rows with these ids, in the pack's type or converted as by convert.");
}

void bind_editing(nb::class_<Pack> &type) {
    type.def("append", append, "rows"_a.none(), nb::kw_only(), "threads"_a = nb::none(),
             "Adds rows after the last, converted to the pack's type. The capacity grows as needed.")
        .def("replace", replace, "first_row"_a.none(), "rows"_a.none(), nb::kw_only(), "threads"_a = nb::none(),
             "Overwrites the rows from first_row on. They must all exist.")
        .def("pack_into", pack_into, "rows"_a.none(), "dtype"_a = nb::none(), nb::kw_only(), "threads"_a = nb::none(),
             R"(Replaces all the rows, in the same memory if they fit. A failure changes nothing.

The type stays as it is unless dtype is given. The capacity does not shrink unless the depth changes.)")
        .def("clear", clear, "Removes every row, and keeps the type, the depth and the capacity.")
        .def("swap_remove", swap_remove, "row"_a.none(), "Removes a row by moving the last one into its place.")
        .def("remove", remove, "rows"_a.none(),
             R"(Removes rows by their numbers, and returns (moved_from, moved_to).

The last rows move into the gaps. To keep an array of ids in step:
ids[moved_to] = ids[moved_from]; ids = ids[:len(pack)])")
        .def("truncate", truncate, "rows"_a.none(), "Keeps only this many rows.")
        .def("reserve", reserve, "capacity"_a.none(), "Sets the capacity, which must hold the rows that there are.");
}

void bind_saving(nb::class_<Pack> &type) {
    type.def("to_bytes", to_bytes, "The pack with its checksums, the same on every CPU.")
        .def_static(
            "from_bytes",
            [](nb::handle data, nb::handle verify, Threads threads) {
                nb::object found = imported("nkernels._files", "from_bytes")(data, verify, "threads"_a = threads);
                if (!nb::isinstance<Pack>(found))
                    fail(PyExc_TypeError, "data holds the type %s, not a Pack", Py_TYPE(found.ptr())->tp_name);
                return found;
            },
            "data"_a.none(), "verify"_a = true, nb::kw_only(), "threads"_a = nb::none(),
            "A pack from a copy of what to_bytes gave, checked as by load.")
        .def(
            "save",
            [](const Pack &self, nb::handle path) {
                imported("nkernels._saving", "write_atomically")(path, sealed_bytes(self));
            },
            "path"_a.none(), "Writes the pack with its checksums. The file is replaced whole or not at all.")
        .def("__reduce__", reduce);
}

} // namespace

void bind_pack(nb::module_ &module) {
    nb::class_<Pack> type(module, "Pack", nb::is_final(), nb::is_weak_referenceable(),
                          R"(A matrix rearranged once into the order in which the kernels read it. See pack and load.

Any threads may read and edit it at once: a call sees the rows as they were when it began.)");
    type.attr("__module__") = "nkernels";
    bind_reading(type);
    bind_editing(type);
    bind_saving(type);
    module.def("pack", pack, "b"_a.none(), "dtype"_a = nb::none(), "capacity"_a = nb::none(), nb::kw_only(),
               "threads"_a = nb::none(),
               R"(Packs the rows of b, [rows, depth], for any number of products, distances and searches.

dtype: the element type to store, converted as by convert. By default that of b, and an Encoded keeps its format.
    Nothing is scaled, so fractions such as those of unit vectors become zeros in an integer type, with a warning.
capacity: the rows to make room for.)");
    module.def("compress", compress, "x"_a.none(), "bits"_a.none() = 4, nb::kw_only(), "center"_a = nb::none(),
               "capacity"_a = nb::none(), "threads"_a = nb::none(),
               R"(Compresses the rows of x to 1, 4 or 8 bits for each element, as a Pack that searches estimate from.

search, search_lists and search_radius take it for "dot", "cosine", "euclidean" and "sqeuclidean".
It can be edited and saved like any pack, but its rows cannot be read back.

center: the point that rows are stored relative to, now and when they are appended. By default
    it is the mean of x, so give one if x is empty or only a few of the rows to come. For a list
    of an index, give its centroid.
capacity: the rows to make room for.)");
    bind_internal(module, "take_rows", take);
    module.def("adopt", adopt, "bytes"_a, "copy"_a, "verify"_a, "threads"_a.none());
}

} // namespace nk::python
