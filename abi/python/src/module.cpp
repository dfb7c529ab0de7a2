// The extension module nkernels._core, and what it says about the library.
#define NK_DEFINES_NUMPY_API
#include "call.hpp"
#include "names.hpp"

using namespace nk::python;

namespace {

nb::str describe() {
    std::string report(nk_describe(nullptr, 0), '\0');
    nk_describe(report.data(), report.size() + 1);
    return nb::str(report.c_str());
}

nb::list kernels() {
    nb::list all;
    for (size_t index = 0; index < nk_kernel_count(); ++index) {
        nk_kernel_info_t info{};
        info.size = sizeof info;
        check(nk_kernel_info(index, &info));
        nb::dict kernel;
        kernel["left"] = nk_type_name(info.left);
        kernel["right"] = nk_type_name(info.right);
        kernel["result"] = nk_type_name(info.result);
        kernel["compensated"] = (info.flags & NK_FLAG_COMPENSATED) != 0;
        kernel["signed_bits"] = (info.flags & NK_FLAG_SIGNED_BITS) != 0;
        kernel["isa"] = info.isa;
        kernel["engine"] = info.engine;
        kernel["tile"] = nb::make_tuple(info.tile_rows, info.tile_columns);
        kernel["max_depth"] = info.max_depth == SIZE_MAX ? nb::none() : nb::cast(info.max_depth);
        all.append(kernel);
    }
    return all;
}

const char *result_type(nb::handle left, nb::handle right, nb::handle metric) {
    nk_type_t result = NK_TYPE_NONE;
    check(nk_result_type(read_metric(metric), read_type(left, NK_TYPE_NONE), read_type(right, NK_TYPE_NONE), &result));
    return nk_type_name(result);
}

} // namespace

// The GIL guards the pools, the stores and the pages. Since NB_FREE_THREADED is not defined, the module does not
// declare that it can do without, and a free-threaded Python turns the GIL on when it imports it.
NB_MODULE(_core, module) {
    if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
    // A daemon thread that holds a pack at exit is no leak to warn a user about.
    nb::set_leak_warnings(false);
    module.attr("version") = nk_version();
    module.attr("isa") = nk_isa_name();
    module.attr("cpu") = nk_cpu_name();
    module.attr("max_rank") = int{NK_MAX_RANK};
    module.attr("mx_block") = int{NK_MX_BLOCK};
    module.attr("nvfp4_block") = int{NK_NVFP4_BLOCK};
    module.def("describe", describe, "A report of the version, the CPU, the path chosen for it and the kernels.");
    module.def("kernels", kernels,
               "A dict for each product kernel in use: its types, engine, tile and greatest depth.");
    module.def("result_type", result_type, "left"_a, "right"_a, "metric"_a.none() = "dot",
               "The name of the type of a metric between rows of two types. TypeError if no kernel takes the pair.");
    module.def("default_threads", nk_default_threads, "The CPUs that this process may use, and so threads=0 does.");
    module.def("release_scratch", nk_release_scratch, "Frees the few MiB for each thread that calls keep for reuse.");
    bind_attention(module);
    bind_blas(module);
    bind_encoded(module);
    bind_index(module);
    bind_key_store(module);
    bind_layers(module);
    bind_layout(module);
    bind_linalg(module);
    bind_mapping(module);
    bind_matmul(module);
    bind_pack(module);
    bind_pages(module);
    bind_products(module);
    bind_q_matmul(module);
    bind_rope(module);
    bind_search(module);
    bind_sort(module);
    bind_tensor(module);
    bind_tile(module);
    bind_torch(module);
}
