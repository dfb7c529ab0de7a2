#include "operand.hpp"

#include "encoded.hpp"
#include "footprint.hpp"
#include "names.hpp"

#include <algorithm>
#include <tuple>

namespace nk::python {
namespace {

bool is_describable(nb::handle array, nk_type_t type) {
    return has_elements_apart(array) && !(shares_bytes(type) && has_gaps_in_rows(array));
}

// Unpacks the (array, type name, depth) that nkernels._inputs returns.
std::tuple<nb::object, nk_type_t, size_t> read_description(const nb::object &description) {
    return {description[0], read_type(description[1], NK_TYPE_NONE), nb::cast<size_t>(description[2])};
}

// The type of an array that is an operand as it is, or NK_TYPE_NONE. A subclass may have a mask.
nk_type_t element_type(nb::handle given) {
    if (!PyArray_CheckExact(given.ptr())) return NK_TYPE_NONE;
    const int axes = PyArray_NDIM(as_array(given));
    const nk_type_t type = type_of_array(given);
    return (axes == 1 || axes == 2) && !is_result_only(type) ? type : NK_TYPE_NONE;
}

// Codes are as common as arrays in a search over bits, so they are read without running any Python.
nb::object describe_input(nb::handle given, const char *name, nk_type_t partner, nb::handle left) {
    static nb::handle codes_class;
    if (!codes_class.is_valid()) codes_class = imported("nkernels._codes", "Codes").release();
    if (given.type().is(codes_class)) return given.attr("_description");
    const char *partner_name = partner == NK_TYPE_NONE ? "" : nk_type_name(partner);
    return imported("nkernels._inputs", "describe_input")(given, name, partner_name, left);
}

Operand read_array(nb::handle given, const char *name, nk_type_t partner, nb::handle left) {
    nb::object array = nb::borrow(given);
    nk_type_t type = element_type(given);
    size_t depth = 0;
    if (type == NK_TYPE_NONE)
        std::tie(array, type, depth) = read_description(describe_input(given, name, partner, left));
    return {is_describable(array, type) ? std::move(array) : copy_of(array), type, depth};
}

// Signed bits go only with wider rows, so integers that happen to be all 0 or 1 must not become bits themselves.
nk_type_t partner_of(const Operand &operand, nk_flags_t flags) {
    if (operand.is_compressed()) return NK_TYPE_F32;
    const nk_type_t right = operand.matrix.type;
    return right == NK_TYPE_U1 && (flags & NK_FLAG_SIGNED_BITS) != 0 ? nk_type_t{NK_TYPE_I8} : right;
}

void require_bits(nb::handle given, const char *name, nk_type_t type) {
    if (type == NK_TYPE_U1) return;
    fail(PyExc_TypeError,
         "hamming and jaccard take u1 rows (bool arrays, or Codes(raw, 'u1')), but %s holds %S, read as %s", name,
         nb::getattr(given, "dtype", nb::str("numbers")).ptr(), nk_type_name(type));
}

} // namespace

Operand::Operand(nb::object elements, nk_type_t type, size_t depth) : array(std::move(elements)) {
    PyArrayObject *source = as_array(array);
    const int last = PyArray_NDIM(source) - 1;
    is_vector = last == 0;
    matrix.data = PyArray_DATA(source);
    matrix.type = type;
    matrix.rows = is_vector ? 1 : static_cast<size_t>(PyArray_DIM(source, 0));
    matrix.columns = shares_bytes(type) ? depth : static_cast<size_t>(PyArray_DIM(source, last));
    matrix.row_stride = PyArray_STRIDE(source, 0);
    matrix.column_stride = shares_bytes(type) ? 0 : PyArray_STRIDE(source, last);
}

Operand::Operand(nb::handle given, const char *name, nk_type_t partner, nb::handle left) {
    Pack *pack = nullptr;
    if (PyArray_Check(given.ptr()) || !nb::try_cast(given, pack, false) || pack == nullptr) {
        if (PyArray_Check(given.ptr()) || !nb::isinstance<Parts>(given)) {
            *this = read_array(given, name, partner, left);
            return;
        }
        const Parts &parts = nb::cast<const Parts &>(given);
        matrix = parts.matrix;
        is_vector = parts.is_vector;
        encoded = nb::borrow(given);
        return;
    }
    buffer = pack->store->for_reading();
    check(nk_packed_view(buffer->data, &matrix));
    if (!pack->is_view) return;
    if (pack->first_row + pack->view_rows > matrix.rows)
        fail(range_error(), "%s is a view of rows %zu:%zu, but its pack has shrunk to %zu rows", name, pack->first_row,
             pack->first_row + pack->view_rows, matrix.rows);
    matrix.first_row = pack->first_row;
    matrix.rows = pack->view_rows;
}

void Operand::repeat_for(const Operand &queries, const char *name) {
    if (!is_vector || queries.is_vector) return;
    *this = read_integers(imported("numpy", "broadcast_to")(array, nb::make_tuple(queries.matrix.rows, matrix.columns)),
                          name);
}

void Operand::convert_to(nk_type_t type, Threads threads) {
    Result converted{nb::none(), nb::none()};
    converted.prepare(type, rows_of(*this), {matrix.columns});
    Call(threads).run([&](const nk_options_t *options) { return nk_convert(&matrix, converted.output(), options); });
    *this = Operand(converted.finish(), type, matrix.columns);
}

const nk_matrix_t *read_optional(std::optional<Operand> &held, nb::handle given, const char *name) {
    return given.is_none() ? nullptr : &held.emplace(given, name).matrix;
}

Operand read_integers(nb::handle given, const char *name) {
    // The ids that one search gives are often passed to the next call, for one query at a time.
    const bool is_int64 = PyArray_CheckExact(given.ptr()) && type_of_array(given) == NK_TYPE_I64 &&
                          (PyArray_NDIM(as_array(given)) == 1 || PyArray_NDIM(as_array(given)) == 2);
    return {is_int64 ? own(PyArray_NewCopy(as_array(given), NPY_CORDER))
                     : imported("nkernels._inputs", "integers")(given, name),
            NK_TYPE_I64, 0};
}

std::vector<int64_t> read_list(nb::handle given, const char *name) {
    if (PyLong_Check(given.ptr())) return {read_integer(given, name)};
    const bool is_plain = PyList_Check(given.ptr()) || PyTuple_Check(given.ptr());
    const nb::object items = is_plain ? nb::borrow(given) : imported("nkernels._inputs", "integer_list")(given, name);
    const std::string item_name = std::string("each of ") + name;
    std::vector<int64_t> integers;
    for (const nb::handle item : items) integers.push_back(read_integer(item, item_name.c_str()));
    return integers;
}

std::vector<uint32_t> read_counts(nb::handle given, const char *name) {
    std::vector<uint32_t> counts;
    if (given.is_none()) return counts;
    for (const int64_t count : read_list(given, name)) {
        if (count < 0 || count > UINT32_MAX)
            fail(range_error(), "%s must be from 0 to 2**32 - 1, not %lld", name, static_cast<long long>(count));
        counts.push_back(static_cast<uint32_t>(count));
    }
    return counts;
}

std::vector<uint32_t> read_bounds(nb::handle given, const char *name, size_t groups, size_t rows) {
    std::vector<uint32_t> bounds = read_counts(given, name);
    if (given.is_none()) {
        if (groups == 0 ? rows != 0 : rows % groups != 0)
            fail(PyExc_ValueError, "%zu tokens do not divide among %zu sequences: pass %s", rows, groups, name);
    } else if (bounds.size() != groups + 1) {
        fail(PyExc_ValueError, "%s must have %zu entries for %zu sequences, not %zu", name, groups + 1, groups,
             bounds.size());
    } else if (bounds.front() != 0 || bounds.back() != rows || !std::is_sorted(bounds.begin(), bounds.end())) {
        fail(range_error(), "%s must go from 0 to the %zu tokens and never decrease, not %R", name, rows, given.ptr());
    }
    return bounds;
}

void read_numbers(nb::handle given, const char *name, size_t count, nk_type_t type, void *target) {
    const Operand source(given, name);
    if (!source.is_vector || source.matrix.columns != count)
        fail(PyExc_ValueError, "%s must have the shape (%zu,), not %S", name, count,
             imported("numpy", "shape")(given).ptr());
    const nk_output_t numbers{target, type, 0, 1, count, 0, 0};
    check(nk_convert(&source.matrix, &numbers, nullptr));
}

Factors::Factors(nb::handle left_given, const char *left_name, nb::handle right_given, const char *right_name,
                 nk_metric_t metric, nk_type_t wanted, nk_flags_t flags, Threads threads)
    : right(right_given, right_name, NK_TYPE_NONE, left_given.is(right_given) ? nb::handle(Py_None) : left_given),
      left(left_given.is(right_given) ? right : Operand(left_given, left_name, partner_of(right, flags))) {
    if (left.is_compressed())
        fail(PyExc_TypeError, "%s is compressed, so it can be searched, but its rows cannot be read", left_name);
    const nk_type_t left_type = left.matrix.type;
    const nk_type_t right_type = right.matrix.type;
    if (left.matrix.columns != right.matrix.columns)
        fail(PyExc_ValueError, "%s has depth %zu, but %s has depth %zu: the last axes must agree", left_name,
             left.matrix.columns, right_name, right.matrix.columns);
    if (right.is_compressed()) {
        result = NK_TYPE_F32;
        return;
    }
    if (metric == NK_METRIC_HAMMING || metric == NK_METRIC_JACCARD) {
        require_bits(right_given, right_name, right_type);
        require_bits(left_given, left_name, left_type);
    }
    // f32 rows go with every type, and hold every type but f64 exactly.
    const bool wants_narrower = left_type == NK_TYPE_F64 && right_type == NK_TYPE_F32 && wanted == NK_TYPE_F32;
    if (wants_narrower || nk_result_type(metric, left_type, right_type, &result) != NK_SUCCESS) {
        left.convert_to(NK_TYPE_F32, threads);
        check(nk_result_type(metric, NK_TYPE_F32, right_type, &result));
    }
}

nk_type_t Factors::result_as(nk_type_t wanted) const {
    const bool has_choice =
        left.matrix.type == NK_TYPE_F32 && right.matrix.type == NK_TYPE_F32 && result == NK_TYPE_F64;
    if (wanted == NK_TYPE_NONE || wanted == result) return result;
    if (right.is_compressed())
        fail(PyExc_TypeError, "dtype must be f32 for compressed vectors, not %s", nk_type_name(wanted));
    if (wanted == NK_TYPE_F32 && has_choice) return wanted;
    fail(PyExc_TypeError, "dtype or out must be %s%s for %s rows against %s rows, not %s", nk_type_name(result),
         has_choice ? " or f32" : "", nk_type_name(left.matrix.type), nk_type_name(right.matrix.type),
         nk_type_name(wanted));
}

Result::Result(nb::handle out, nb::handle dtype, const char *name) : out_(out), name_(name) {
    const nk_type_t named = read_type(dtype, NK_TYPE_NONE);
    output_.type = named;
    if (out.is_none()) return;
    array_ = nb::borrow(out);
    output_.type = PyArray_Check(out.ptr()) ? type_of_array(out) : NK_TYPE_NONE;
    if (output_.type == NK_TYPE_NONE)
        std::tie(array_, output_.type, output_.columns) =
            read_description(imported("nkernels._inputs", "describe_output")(out, name));
    if (named != NK_TYPE_NONE && named != output_.type)
        fail(PyExc_TypeError, "dtype is %s, but out has type %s", nk_type_name(named), nk_type_name(output_.type));
    if (!PyArray_ISWRITEABLE(as_array(array_))) fail(PyExc_ValueError, "%s must be writable, not read-only", name);
}

Result Result::in_place(nb::handle array, const char *name) {
    if (array.is_none()) fail(PyExc_TypeError, "%s must be an array or a tensor, not None", name);
    Result result(array, nb::none(), name);
    const int axes = PyArray_NDIM(as_array(result.array_));
    if (axes != 1 && axes != 2) fail(PyExc_ValueError, "%s must have 1 or 2 axes, not %d", name, axes);
    const Operand shape(result.array_, result.wanted(), result.output_.columns);
    result.prepare(NK_TYPE_NONE, rows_of(shape), {shape.matrix.columns});
    return result;
}

void Result::prepare(nk_type_t usual, Axis rows, Axis columns) {
    if (output_.type == NK_TYPE_NONE) output_.type = usual;
    const bool is_codes = shares_bytes(output_.type);
    npy_intp shape[2] = {};
    int axes = 0;
    if (!rows.is_dropped) shape[axes++] = static_cast<npy_intp>(rows.length);
    if (!columns.is_dropped) shape[axes++] = static_cast<npy_intp>(columns.length);

    if (out_.is_none()) {
        if (is_codes) shape[axes - 1] = static_cast<npy_intp>(row_bytes(output_.type, columns.length));
        array_ = new_array(is_codes ? NK_TYPE_U8 : output_.type, axes, shape);
    } else {
        bool fits = PyArray_NDIM(as_array(array_)) == axes;
        for (int axis = 0; fits && axis < axes; ++axis)
            fits = is_codes && axis == axes - 1 ? output_.columns == columns.length
                                                : PyArray_DIM(as_array(array_), axis) == shape[axis];
        if (!fits)
            fail(PyExc_ValueError, "%s must have shape %S, not %S", name_,
                 own(PyArray_IntTupleFromIntp(axes, shape)).ptr(),
                 nb::getattr(out_, "shape", array_.attr("shape")).ptr());
        if (axes != 0 && !is_describable(array_, output_.type))
            fail(PyExc_ValueError, "%s has the strides %S, but its elements must be apart, and packed codes adjacent",
                 name_, nb::getattr(array_, "strides").ptr());
    }
    PyArrayObject *target = as_array(array_);
    output_.data = PyArray_DATA(target);
    output_.rows = rows.length;
    output_.columns = columns.length;
    output_.row_stride = rows.is_dropped ? 0 : PyArray_STRIDE(target, 0);
    output_.column_stride = columns.is_dropped || is_codes ? 0 : PyArray_STRIDE(target, axes - 1);
}

void Result::keep_apart(Operand &input) const {
    if (out_.is_none() || !input.array.is_valid()) return;
    if (may_overlap(array_, input.array))
        input = Operand(copy_of(input.array), input.matrix.type, input.matrix.columns);
}

void Result::fill_with_zeros() { PyArray_FILLWBYTE(as_array(array_), 0); }

nb::object Result::finish() {
    if (!out_.is_none()) return nb::borrow(out_);
    if (shares_bytes(output_.type))
        return imported("nkernels._codes", "Codes")(array_, nk_type_name(output_.type), output_.columns);
    return own(PyArray_Return(as_array(array_.release())));
}

} // namespace nk::python
