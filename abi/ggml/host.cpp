#include "host.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <ggml-version.h>
#include <link.h>
#include <nkernels/status.h>
#include <string>
#include <string_view>
#include <vector>

// ggml defines these two in its CPU backend, and our classes derive from theirs.
ggml::cpu::tensor_traits::~tensor_traits() = default;
ggml::cpu::extra_buffer_type::~extra_buffer_type() = default;

namespace nk::plugin {

Host host;

namespace {

constexpr char buffer_types_symbol[] = "_Z39ggml_backend_cpu_get_extra_buffer_typesv";

// A loaded library through which `symbol` can be found, or null. Backends and Python's libraries are loaded with
// RTLD_LOCAL, so a global search would miss them. The library is kept loaded.
void *library_with(const char *symbol) {
    std::vector<std::string> paths;
    dl_iterate_phdr(
        [](dl_phdr_info *library, size_t, void *list) {
            if (std::strstr(library->dlpi_name, "ggml") != nullptr)
                static_cast<std::vector<std::string> *>(list)->emplace_back(library->dlpi_name);
            return 0;
        },
        &paths);
    for (const std::string &path : paths) {
        void *const library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
        if (library == nullptr) continue;
        if (dlsym(library, symbol) != nullptr) return library;
        dlclose(library);
    }
    return nullptr;
}

template <class Function>
bool find(void *library, const char *symbol, Function &function) {
    function = reinterpret_cast<Function>(dlsym(library, symbol));
    return function != nullptr;
}

std::string text_of(void *library, const char *symbol) {
    const char *(*function)() = nullptr;
    return find(library, symbol, function) ? function() : "unknown";
}

// One source can report its commit in one build and "unknown" in another: pip's build of llama-cpp-python does so with
// git and without. With git it also adds "-dirty".
bool is_our_commit(std::string_view commit) {
    constexpr std::string_view named = NK_LLAMA_COMMIT;
    return commit == GGML_COMMIT || (!named.empty() && commit.starts_with(named));
}

// A source archive knows no commit, so this also looks at what moves most often: the numbers of the operations.
bool numbers_operations_alike(void *library) {
    decltype(&ggml_op_name) name_of = nullptr;
    return find(library, "ggml_op_name", name_of) && std::strcmp(name_of(GGML_OP_MUL_MAT_ID), "MUL_MAT_ID") == 0 &&
           std::strcmp(name_of(GGML_OP_FLASH_ATTN_EXT), "FLASH_ATTN_EXT") == 0;
}

} // namespace

Found find_host() {
    void *const base = library_with("ggml_version");
    if (base == nullptr) return Found::nothing;
    const std::string version = text_of(base, "ggml_version");
    const std::string commit = text_of(base, "ggml_commit");
    if (version == GGML_VERSION && is_our_commit(commit) && numbers_operations_alike(base)) {
        void *const cpu = library_with("ggml_backend_cpu_reg");
        if (cpu == nullptr) return Found::without_cpu_backend;
        if (find(cpu, buffer_types_symbol, host.buffer_types) &&
            find(cpu, "ggml_backend_cpu_reg", host.cpu_registration) &&
            find(cpu, "ggml_backend_buffer_init", host.make_buffer) && find(cpu, "ggml_barrier", host.barrier) &&
            find(cpu, "ggml_nbytes", host.bytes_of) && find(cpu, "ggml_prec_get_src", host.source_precision) &&
            find(cpu, "ggml_log_internal", host.log))
            return Found::usable;
    }
    std::fprintf(stderr,
                 "nkernels: stepping aside: built for ggml %s (commit %s), but this is another, %s (commit %s)\n",
                 GGML_VERSION, GGML_COMMIT, version.c_str(), commit.c_str());
    return Found::other_version;
}

void give_up(const ggml_tensor &tensor) {
    host.log(GGML_LOG_LEVEL_ERROR, "nkernels: %s: %s\n", tensor.name, nk_last_error());
    std::abort();
}

} // namespace nk::plugin
