#include "api/call.hpp"
#include "dispatch/built.hpp"
#include "dispatch/table.hpp"
#include "runtime/system.hpp"

#include <cstdarg>
#include <cstdio>
#include <nkernels/info.h>

using namespace nk;

namespace {

// The product kernel with this number among those that users can see, or null past the last.
const ProductKernel *kernel_at(size_t index) {
    for (nk_type_t right = 1; is_type(right); ++right)
        for (const ProductKernel *kernel : kernel_table().products_against(right))
            if ((kernel->flags & internal_flags) == 0 && index-- == 0) return kernel;
    return nullptr;
}

nk_kernel_info_t info_of(const ProductKernel &kernel) {
    const bool is_exact = kernel.result == NK_TYPE_I32 || kernel.result == NK_TYPE_U32;
    const TileSet &tiles = kernel.stage != nullptr ? kernel.staged : kernel.direct;
    return {.size = 0,
            .left = kernel.left,
            .right = kernel.right,
            .result = kernel.result,
            .reserved = 0,
            .flags = kernel.flags,
            .isa = kernel.isa,
            .engine = kernel.engine,
            .tile_rows = tiles.rows,
            .tile_columns = tiles.columns,
            .max_depth = is_exact ? kernel.max_depth : SIZE_MAX};
}

struct Report {
    char *text;
    size_t size;
    size_t length = 0;

    [[gnu::format(printf, 2, 3)]] void add(const char *format, ...) {
        const size_t used = smaller(length, size);
        va_list arguments;
        va_start(arguments, format);
        length += static_cast<size_t>(std::vsnprintf(text + used, size - used, format, arguments));
        va_end(arguments);
    }
};

} // namespace

const char *nk_version(void) { return NK_VERSION; }

const char *nk_isa_name(void) { return kernel_table().path; }

const char *nk_cpu_name(void) { return system::cpu_name(); }

size_t nk_kernel_count(void) {
    size_t count = 0;
    while (kernel_at(count) != nullptr) ++count;
    return count;
}

nk_status_t nk_kernel_info(size_t index, nk_kernel_info_t *info) {
    const ProductKernel *kernel = kernel_at(index);
    if (kernel == nullptr)
        return NK_FAIL(NK_ERROR_OUT_OF_RANGE, "index is %zu, but there are %zu kernels", index, nk_kernel_count());
    return write_sized(info, info_of(*kernel), "info");
}

size_t nk_describe(char *text, size_t size) { // NOLINT(readability-non-const-parameter): Report writes through it
    Report report{text, text != nullptr ? size : 0};
    report.add(
        "nkernels %s\ncpu:     %s\ncache:   %zu KiB of level 2\nthreads: %zu\npath:    %s\ntuning:  %s\nbuilt:  ",
        nk_version(), system::cpu_name(), kernel_table().tuning.level2_bytes >> 10, nk_default_threads(), nk_isa_name(),
        system::detect_core().name);
    for (const char *path : built_paths()) report.add(" %s", path);
    report.add("\n\n%-6s%-6s%-8s%-16s%-9s%s\n", "left", "right", "result", "isa", "engine", "tile");
    for (size_t index = 0; index < nk_kernel_count(); ++index) {
        const nk_kernel_info_t info = info_of(*kernel_at(index));
        report.add("%-6s%-6s%-8s%-16s%-9s%zu x %zu%s\n", nk_type_name(info.left), nk_type_name(info.right),
                   nk_type_name(info.result), info.isa, info.engine, info.tile_rows, info.tile_columns,
                   (info.flags & NK_FLAG_SIGNED_BITS) != 0 ? ", signed bits" : "");
    }
    return report.length;
}
