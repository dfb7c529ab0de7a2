/* What this library is and what it chose on this CPU.
 *
 * The path is chosen once, at load, as the best that the CPU and the system support. The environment variable NK_ISA
 * caps it at a named path; a name that is no path of this architecture is ignored. "amx" is chosen only when it is
 * named, and so are "avx512bf16" and "neonbf16" on cores whose bf16 instruction is slower than f32.
 */
#ifndef NKERNELS_INFO_H
#define NKERNELS_INFO_H

#include <nkernels/matrix.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of these headers. They are macros so that #if can ask for what a later version adds. */
#define NK_VERSION_MAJOR 1
#define NK_VERSION_MINOR 1
#define NK_VERSION_PATCH 0

/* The version of the loaded library, as "major.minor.patch". */
const char *nk_version(void);

/* The path in use. On x86-64: "portable", "avx2", "avxvnni", "avx512", "avx512vnni", "avx512bf16" or "amx". On AArch64:
 * "portable", "neon", "neondot" or "neonbf16". */
const char *nk_isa_name(void);

/* The CPU's own name for itself. */
const char *nk_cpu_name(void);

/* One product kernel of the table in use. The strings live as long as the library. */
typedef struct nk_kernel_info_t {
    size_t size; /* sizeof(nk_kernel_info_t), set by the caller */
    nk_type_t left;
    nk_type_t right;
    nk_type_t result;
    int32_t reserved;
    nk_flags_t flags;   /* the flags that select this kernel among those of the same types */
    const char *isa;    /* the instruction set that it was compiled for */
    const char *engine; /* what its multiply-add works on: "f64", "f32", "bf16", "i16", "i8", ... */
    size_t tile_rows;
    size_t tile_columns;
    size_t max_depth; /* SIZE_MAX where no sum can overflow */
} nk_kernel_info_t;

/* The number of product kernels in the table in use. */
size_t nk_kernel_count(void);

/* Describes the kernel `index`, below nk_kernel_count(). */
nk_status_t nk_kernel_info(size_t index, nk_kernel_info_t *info);

/* Writes a report of the version, the CPU, the path, the tuning and the kernels, as snprintf would: at most `size`
 * bytes with the terminator. Returns the length of the whole report. `text` may be null if `size` is 0.
 */
size_t nk_describe(char *text, size_t size);

#ifdef __cplusplus
}
#endif
#endif
