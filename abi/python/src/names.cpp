#include "names.hpp"

#include <string_view>
#include <utility>

namespace nk::python {
namespace {

constexpr std::pair<nk_type_t, int> numpy_types[] = {
    {NK_TYPE_F32, NPY_FLOAT32}, {NK_TYPE_F64, NPY_FLOAT64}, {NK_TYPE_F16, NPY_FLOAT16},
    {NK_TYPE_I8, NPY_INT8},     {NK_TYPE_U8, NPY_UINT8},    {NK_TYPE_I32, NPY_INT32},
    {NK_TYPE_U32, NPY_UINT32},  {NK_TYPE_I64, NPY_INT64},   {NK_TYPE_I64, NPY_LONGLONG}};

// These get their NumPy numbers when ml_dtypes is imported, so they are known by the names of their scalar classes.
constexpr std::pair<nk_type_t, std::string_view> extension_types[] = {{NK_TYPE_BF16, "ml_dtypes.bfloat16"},
                                                                      {NK_TYPE_E4M3, "ml_dtypes.float8_e4m3fn"},
                                                                      {NK_TYPE_E5M2, "ml_dtypes.float8_e5m2"},
                                                                      {NK_TYPE_E2M3, "ml_dtypes.float6_e2m3fn"},
                                                                      {NK_TYPE_E3M2, "ml_dtypes.float6_e3m2fn"}};

constexpr std::pair<nk_metric_t, std::string_view> metrics[] = {
    {NK_METRIC_DOT, "dot"},         {NK_METRIC_ANGULAR, "cosine"},
    {NK_METRIC_ANGULAR, "angular"}, {NK_METRIC_EUCLIDEAN, "euclidean"},
    {NK_METRIC_HAMMING, "hamming"}, {NK_METRIC_SQUARED_EUCLIDEAN, "sqeuclidean"},
    {NK_METRIC_JACCARD, "jaccard"}};

} // namespace

nk_type_t type_of_array(nb::handle array) {
    if (!PyArray_ISNOTSWAPPED(as_array(array))) return NK_TYPE_NONE;
    const PyArray_Descr *dtype = PyArray_DESCR(as_array(array));
    for (const auto &[type, number] : numpy_types)
        if (dtype->type_num == number) return type;
    for (const auto &[type, name] : extension_types)
        if (dtype->typeobj->tp_name == name) return type;
    return NK_TYPE_NONE;
}

nk_type_t read_type(nb::handle dtype, nk_type_t otherwise) {
    if (dtype.is_none()) return otherwise;
    if (nb::isinstance<nb::str>(dtype)) {
        const std::string_view name = nb::cast<const char *>(dtype);
        for (nk_type_t type = 1; nk_type_name(type) != nullptr; ++type)
            if (name == nk_type_name(type)) return type;
    }
    for (const auto &[type, number] : numpy_types) {
        const nb::object known = own(reinterpret_cast<PyObject *>(PyArray_DescrFromType(number)));
        const auto *scalar = reinterpret_cast<PyObject *>(reinterpret_cast<PyArray_Descr *>(known.ptr())->typeobj);
        if (dtype.is(known) || dtype.ptr() == scalar) return type;
    }
    return read_type(imported("nkernels._types", "type_name")(dtype), otherwise);
}

nb::object new_array(nk_type_t type, int axes, const npy_intp *shape) {
    for (const auto &[known, number] : numpy_types)
        if (type == known) return own(PyArray_SimpleNew(axes, shape, number));
    nb::object dtype = imported("nkernels._types", "extension_dtype")(nk_type_name(type));
    return own(PyArray_SimpleNewFromDescr(axes, shape, reinterpret_cast<PyArray_Descr *>(dtype.release().ptr())));
}

nk_metric_t read_metric(nb::handle given) {
    const char *name = "";
    const bool is_text = nb::isinstance<nb::str>(given) && nb::try_cast(given, name);
    for (const auto &[metric, known] : metrics)
        if (name == known) return metric;
    fail(is_text ? PyExc_ValueError : PyExc_TypeError,
         "metric must be 'dot', 'cosine', 'euclidean', 'sqeuclidean', 'hamming' or 'jaccard', not %R", given.ptr());
}

nk_activation_t read_activation(nb::handle given) {
    if (given.is_none()) return NK_ACTIVATION_NONE;
    const bool is_text = nb::isinstance<nb::str>(given);
    for (nk_activation_t known = 0; is_text && nk_activation_name(known) != nullptr; ++known)
        if (PyUnicode_CompareWithASCIIString(given.ptr(), nk_activation_name(known)) == 0) return known;
    std::string names;
    for (nk_activation_t known = 1; nk_activation_name(known) != nullptr; ++known)
        names.append(nk_activation_name(known)).append(", ");
    fail(is_text ? PyExc_ValueError : PyExc_TypeError, "activation must be %sor None, not %R", names.c_str(),
         given.ptr());
}

} // namespace nk::python
