// The library's path against the one that the same CPU would take without its newest instructions:
//
//     path-dots/  i8 dots, against i8 and, for a few rows, against bits
//     path-gguf/  GGUF weights at precision int8
//
// A path is fixed at load, so the older one runs in a second copy of the library. Both read the same pack.
#include "families.hpp"
#include "multiplier.hpp"

#include <cstdlib>
#include <dlfcn.h>
#include <stdexcept>

namespace bench {
namespace {

/// This process's library, loaded again under a cap. It stays loaded.
class CappedLibrary {
  public:
    explicit CappedLibrary(const char *path) {
        Dl_info ours{};
        dladdr(nk_isa_name(), &ours);
        const char *cap = std::getenv("NK_ISA");
        const std::optional<std::string> our_cap = cap != nullptr ? std::optional<std::string>(cap) : std::nullopt;
        setenv("NK_ISA", path, 1);
        handle_ = dlmopen(LM_ID_NEWLM, ours.dli_fname, RTLD_NOW);
        if (our_cap)
            setenv("NK_ISA", our_cap->c_str(), 1);
        else
            unsetenv("NK_ISA");
        if (handle_ == nullptr) throw std::runtime_error(std::string("cannot load the library again: ") + dlerror());
    }

    /// The copy's own of a function of the library.
    template <typename Function>
    Function *function(const char *name) const {
        return reinterpret_cast<Function *>(dlsym(handle_, name));
    }

    [[nodiscard]] std::string path() const { return function<decltype(nk_isa_name)>("nk_isa_name")(); }

  private:
    void *handle_;
};

void dots_against(Session &session, const CappedLibrary &older, const Kernel &kernel, const Shape &shape) {
    const std::string name = case_name("path-dots", kernel.name(), shape.name(), 1);
    if (!session.wants(name)) return;
    const Operands operands(kernel, shape, session.settings());
    Product product(operands, Product::Right::packed);
    Case timed = product.as_case(session, name, 1);
    timed.rival =
        Rival{older.path(), product.contender(session.options(1), older.function<decltype(nk_dots)>("nk_dots"))};
    session.run(timed);
}

void gguf_against(Session &session, const CappedLibrary &older, nk_gguf_t type) {
    const Shape shape = layer_shape(512, session.settings());
    const std::string name = case_name("path-gguf", gguf_info(type).name, shape.name(), 1);
    if (!session.wants(name)) return;
    const Encoded w(type, shape.columns, shape.depth);
    const Weights packed = w.packed();
    Multiplier multiplier(session, shape);
    const auto through = [&](decltype(nk_matmul) *call) {
        return multiplier.contender(name, packed, at_precision(NK_PRECISION_INT8),
                                    product_of(multiplier.x.view(), w.view()), nullptr, call);
    };
    Case timed = multiplier.as_case(name, through(nk_matmul), NK_PRECISION_INT8, w.bytes());
    timed.rival = Rival{older.path(), through(older.function<decltype(nk_matmul)>("nk_matmul"))};
    session.run(timed);
}

/// Null for a path whose integer kernels have no such predecessor.
const char *predecessor_of(std::string_view path) {
    if (path == "avxvnni" || path == "avx512") return "avx2";
    if (path == "avx512vnni" || path == "avx512bf16") return "avx512";
    if (path == "amx") return "avx512vnni";
    return path == "neondot" || path == "neonbf16" ? "neon" : nullptr;
}

} // namespace

void bench_paths(Session &session) {
    const char *predecessor = predecessor_of(nk_isa_name());
    if (predecessor == nullptr) return;
    const CappedLibrary older(predecessor);
    if (older.path() != predecessor) return; // the library was built without it
    for (const Shape &shape : {weights_by(512), cached_shape})
        dots_against(session, older, kernel_named("i8.i8.i32"), shape.sized_for(session.settings()));
    for (const size_t rows : {3U, 5U, 8U})
        dots_against(session, older, kernel_named("i8.u1.i32"), weights_by(rows).sized_for(session.settings()));
    for (const nk_gguf_t type : {NK_GGUF_Q4_0, NK_GGUF_Q8_0, NK_GGUF_Q4_K, NK_GGUF_Q6_K, NK_GGUF_MXFP4})
        gguf_against(session, older, type);
}

} // namespace bench
