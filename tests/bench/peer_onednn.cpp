// oneDNN 2 or 3 at its best: a matmul primitive made once, with the weights reordered once to the layout that it picks.
#include "peer.hpp"

#include <array>
#include <cstdlib>
#include <dlfcn.h>
#include <oneapi/dnnl/dnnl.hpp>
#include <stdexcept>

static_assert(DNNL_CPU_THREADING_RUNTIME == DNNL_RUNTIME_OMP, "the benchmark sets oneDNN's threads through OpenMP");

namespace bench {
namespace {

using Type = dnnl::memory::data_type;
using Layout = dnnl::memory::format_tag;

/// The call is looked up so as to reach the OpenMP runtime that oneDNN loaded, which may not be this compiler's.
void set_threads(size_t threads) {
    void *setter = dlsym(RTLD_DEFAULT, "omp_set_num_threads");
    if (setter == nullptr) throw std::runtime_error("oneDNN has loaded no OpenMP runtime");
    reinterpret_cast<void (*)(int)>(setter)(static_cast<int>(threads));
}

Type peer_type(nk_type_t type) {
    switch (type) {
    case NK_TYPE_F32: return Type::f32;
    case NK_TYPE_BF16: return Type::bf16;
    case NK_TYPE_F16: return Type::f16;
    case NK_TYPE_I8: return Type::s8;
    case NK_TYPE_U8: return Type::u8;
    case NK_TYPE_I32: return Type::s32;
    default: return Type::undef;
    }
}

dnnl::memory::desc describe(nk_type_t type, size_t rows, size_t columns, Layout layout) {
    return {{static_cast<dnnl::memory::dim>(rows), static_cast<dnnl::memory::dim>(columns)}, peer_type(type), layout};
}

/// Empty if oneDNN has no such product.
dnnl::matmul::primitive_desc plan(const Kernel &kernel, const Shape &shape, const dnnl::engine &engine) {
    for (const nk_type_t type : {kernel.left, kernel.right, kernel.result})
        if (peer_type(type) == Type::undef) return {};
    const auto left = describe(kernel.left, shape.rows, shape.depth, Layout::ab);
    const auto right = describe(kernel.right, shape.depth, shape.columns, Layout::any);
    const auto result = describe(kernel.result, shape.rows, shape.columns, Layout::ab);
    try {
#if DNNL_VERSION_MAJOR >= 3
        return {engine, left, right, result};
#else
        return {dnnl::matmul::desc(left, right, result), engine};
#endif
    } catch (const dnnl::error &error) {
        if (error.status != dnnl_unimplemented && error.status != dnnl_invalid_arguments) throw;
        return {};
    }
}

/// The engine, in the library's terms, that an implementation multiplies on.
std::string engine_of(const Kernel &kernel, const std::string &implementation) {
    if (implementation.find("amx") != std::string::npos) return "amx";
    if (is_integer(kernel.left)) return "i8";
    const bool has_bf16 = std::string_view(nk_isa_name()) == "avx512bf16";
    return kernel.left == NK_TYPE_BF16 && has_bf16 ? "bf16" : "f32";
}

class Matmul {
  public:
    Matmul(const dnnl::matmul::primitive_desc &plan, const dnnl::engine &engine, const Operands &operands,
           const Matrix &result)
        : engine_(engine), stream_(engine), primitive_(plan),
          left_(plan.src_desc(), engine, operands.left.bytes().data()),
          right_(plan.weights_desc(), engine, DNNL_MEMORY_NONE),
          result_(plan.dst_desc(), engine, result.bytes().data()),
          weights_(reordered(operands), operands.rotation_bytes), rotates_(operands.rotation_bytes != 0) {}

    void run() {
        if (rotates_) right_.set_data_handle(weights_.next());
        // The C call, because the C++ one allocates its list of arguments each time.
        const std::array<dnnl_exec_arg_t, 3> arguments{
            {{DNNL_ARG_SRC, left_.get()}, {DNNL_ARG_WEIGHTS, right_.get()}, {DNNL_ARG_DST, result_.get()}}};
        dnnl::error::wrap_c_api(
            dnnl_primitive_execute(primitive_.get(), stream_.get(), arguments.size(), arguments.data()),
            "oneDNN could not run its matmul");
        stream_.wait();
    }

  private:
    Buffer reordered(const Operands &operands) {
        Buffer weights(right_.get_desc().get_size());
        right_.set_data_handle(weights.data());
        dnnl::memory plain(describe(operands.kernel.right, operands.shape.depth, operands.shape.columns, Layout::ba),
                           engine_, operands.right.bytes().data());
        dnnl::reorder(plain, right_).execute(stream_, plain, right_);
        stream_.wait();
        return weights;
    }

    dnnl::engine engine_;
    dnnl::stream stream_;
    dnnl::matmul primitive_;
    dnnl::memory left_;
    dnnl::memory right_;
    dnnl::memory result_;
    Rotation weights_;
    bool rotates_;
};

} // namespace

std::string start_peer() {
    const dnnl::version_t &version = *dnnl::version();
    std::string name = "oneDNN " + std::to_string(version.major) + "." + std::to_string(version.minor) + "." +
                       std::to_string(version.patch) + " (OpenMP)";
    const std::map<std::string, dnnl::cpu_isa> caps{{"portable", dnnl::cpu_isa::sse41},
                                                    {"avx2", dnnl::cpu_isa::avx2},
                                                    {"avx512", dnnl::cpu_isa::avx512_core},
                                                    {"avx512vnni", dnnl::cpu_isa::avx512_core_vnni},
                                                    {"avx512bf16", dnnl::cpu_isa::avx512_core_bf16}};
    const char *asked = std::getenv("NK_ISA");
    if (asked == nullptr || !caps.contains(asked)) return name;
    if (dnnl::set_max_cpu_isa(caps.at(asked)) != dnnl::status::success)
        throw std::runtime_error("oneDNN could not be capped at NK_ISA");
    return name + ", capped at " + asked;
}

std::optional<Rival> peer_product(const Operands &operands, const Matrix &result, size_t threads) {
    set_threads(threads); // before planning, which chooses its blocking for the threads
    const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    const dnnl::matmul::primitive_desc planned = plan(operands.kernel, operands.shape, engine);
    if (!planned) return std::nullopt;
    const std::string implementation = planned.impl_info_str();
    if (implementation.starts_with("ref")) return std::nullopt; // a scalar loop: minutes for one large product

    const auto matmul = std::make_shared<Matmul>(planned, engine, operands, result);
    // GNU OpenMP's idle workers spin for 300,000 pauses, which take up to 140 cycles each.
    const double cool_down = threads > 1 ? 0.025 : 0;
    return Rival{"oneDNN " + implementation,
                 {[matmul] { matmul->run(); }, cool_down},
                 engine_of(operands.kernel, implementation)};
}

} // namespace bench
