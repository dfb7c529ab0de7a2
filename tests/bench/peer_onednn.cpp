// oneDNN 2 or 3 at its best: a primitive made once, with the weights reordered once to the layout that it picks.
#include "peer.hpp"

#include "probes.hpp"

#include <array>
#include <cstdlib>
#include <dlfcn.h>
#include <oneapi/dnnl/dnnl.hpp>
#include <span>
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
    if (implementation.find("amx") != std::string::npos) return is_integer(kernel.left) ? "amxi8" : "amxbf16";
    if (is_integer(kernel.left)) return "i8";
    const bool has_bf16 = peak_probe(nk_isa_name(), "bf16").has_value();
    return kernel.left == NK_TYPE_BF16 && has_bf16 ? "bf16" : "f32";
}

/// The C call, because the C++ one allocates its list of arguments each time.
void execute(const dnnl::primitive &primitive, dnnl::stream &stream, std::span<const dnnl_exec_arg_t> arguments) {
    dnnl::error::wrap_c_api(
        dnnl_primitive_execute(primitive.get(), stream.get(), static_cast<int>(arguments.size()), arguments.data()),
        "oneDNN could not run a primitive");
    stream.wait();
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
        const std::array<dnnl_exec_arg_t, 3> arguments{
            {{DNNL_ARG_SRC, left_.get()}, {DNNL_ARG_WEIGHTS, right_.get()}, {DNNL_ARG_DST, result_.get()}}};
        execute(primitive_, stream_, arguments);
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

template <typename... Sizes>
dnnl::memory::dims dimensions(Sizes... sizes) {
    return {static_cast<dnnl::memory::dim>(sizes)...};
}

/// A convolution between its reorders. In NHWC it has none; from NCHW, oneDNN picks the order that it works in.
class Convolver {
  public:
    Convolver(const Convolution &layer, const Matrix &result) : multipliers_(layer.requantizer.multipliers) {
        const ConvolutionShape &shape = layer.shape;
        const Layout order = layer.order == NK_ORDER_NCHW ? Layout::nchw : Layout::nhwc;
        const Layout working_order = layer.order == NK_ORDER_NCHW ? Layout::any : order;
        const auto x = dimensions(1, shape.inputs, shape.side, shape.side);
        const auto y = dimensions(1, shape.outputs, shape.output_side(), shape.output_side());
        auto w = dimensions(shape.outputs / shape.groups, shape.group_inputs(), shape.window, shape.window);
        const bool grouped = shape.groups > 1;
        if (grouped) w.insert(w.begin(), static_cast<dnnl::memory::dim>(shape.groups));
        const dnnl::memory::desc channels(dimensions(shape.outputs), Type::f32, Layout::a);
        const auto strides = dimensions(shape.stride, shape.stride);
        const auto padding = dimensions(shape.padding(), shape.padding());

        bias_.assign(layer.requantizer.bias.begin(), layer.requantizer.bias.end());
        const auto planned =
            plan_scaled(grouped, dnnl::prop_kind::forward_inference, dnnl::algorithm::convolution_direct,
                        dnnl::memory::desc(x, Type::u8, working_order), dnnl::memory::desc(w, Type::s8, Layout::any),
                        channels, dnnl::memory::desc(y, Type::s8, working_order), strides, padding, padding);
        implementation_ = planned.impl_info_str();

        dnnl::memory plain =
            borrow({w, Type::s8, grouped ? Layout::goihw : Layout::oihw}, layer.filters.bytes().data());
        dnnl::memory weights = allocate(planned.weights_desc());
        dnnl::reorder(plain, weights).execute(stream_, plain, weights);
        stream_.wait();

        const dnnl::memory source = borrow({x, Type::u8, order}, layer.x.bytes().data());
        const dnnl::memory target = borrow({y, Type::s8, order}, result.bytes().data());
        const dnnl::memory input = source.get_desc() == planned.src_desc() ? source : allocate(planned.src_desc());
        const dnnl::memory output = target.get_desc() == planned.dst_desc() ? target : allocate(planned.dst_desc());
        if (input != source) add_reorder(source, input);
        steps_.push_back({dnnl::convolution_forward(planned),
                          {{DNNL_ARG_SRC, input.get()},
                           {DNNL_ARG_WEIGHTS, weights.get()},
                           {DNNL_ARG_BIAS, borrow(channels, bias_.data()).get()},
#if DNNL_VERSION_MAJOR >= 3
                           {DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS, borrow(channels, multipliers_.data()).get()},
#endif
                           {DNNL_ARG_DST, output.get()}}});
        if (output != target) add_reorder(output, target);
    }

    [[nodiscard]] const std::string &implementation() const { return implementation_; }

    void run() {
        for (const Step &step : steps_) execute(step.primitive, stream_, step.arguments);
    }

  private:
    struct Step {
        dnnl::primitive primitive;
        std::vector<dnnl_exec_arg_t> arguments;
    };

    /// Plans with a scale for each output channel. Version 3 adds the bias after that scale, so the bias is scaled
    /// here.
    template <typename... Description>
    dnnl::convolution_forward::primitive_desc plan_scaled([[maybe_unused]] bool grouped,
                                                          const Description &...description) {
        dnnl::primitive_attr attributes;
#if DNNL_VERSION_MAJOR >= 3
        for (size_t channel = 0; channel < bias_.size(); ++channel) bias_[channel] *= multipliers_[channel];
        attributes.set_scales_mask(DNNL_ARG_WEIGHTS, grouped ? 0b11 : 0b1);
        return {engine_, description..., attributes};
#else
        attributes.set_output_scales(0b10, multipliers_);
        return {dnnl::convolution_forward::desc(description...), attributes, engine_};
#endif
    }

    dnnl::memory borrow(const dnnl::memory::desc &description, void *data) {
        return memories_.emplace_back(description, engine_, data);
    }

    dnnl::memory allocate(const dnnl::memory::desc &description) {
        return borrow(description, buffers_.emplace_back(description.get_size()).data());
    }

    void add_reorder(const dnnl::memory &from, const dnnl::memory &to) {
        steps_.push_back({dnnl::reorder(from, to), {{DNNL_ARG_FROM, from.get()}, {DNNL_ARG_TO, to.get()}}});
    }

    dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
    dnnl::stream stream_{engine_};
    std::vector<float> multipliers_;
    std::vector<float> bias_;
    std::vector<Buffer> buffers_;
    std::vector<dnnl::memory> memories_; // which the steps' arguments point to
    std::vector<Step> steps_;
    std::string implementation_;
};

} // namespace

std::string start_peer() {
    const dnnl::version_t &version = *dnnl::version();
    std::string name = "oneDNN " + std::to_string(version.major) + "." + std::to_string(version.minor) + "." +
                       std::to_string(version.patch) + " (OpenMP)";
    const std::map<std::string, dnnl::cpu_isa> caps{{"portable", dnnl::cpu_isa::sse41},
                                                    {"avx2", dnnl::cpu_isa::avx2},
                                                    {"avxvnni", dnnl::cpu_isa::avx2_vnni},
                                                    {"avx512", dnnl::cpu_isa::avx512_core},
                                                    {"avx512vnni", dnnl::cpu_isa::avx512_core_vnni},
                                                    {"avx512bf16", dnnl::cpu_isa::avx512_core_bf16},
                                                    {"amx", dnnl::cpu_isa::avx512_core_amx}};
    const char *asked = std::getenv("NK_ISA");
    if (asked == nullptr) return name;
    // oneDNN has caps only on x86-64.
    const dnnl::status status =
        caps.contains(asked) ? dnnl::set_max_cpu_isa(caps.at(asked)) : dnnl::status::unimplemented;
    if (status == dnnl::status::unimplemented) return name + ", not capped";
    if (status != dnnl::status::success) throw std::runtime_error("oneDNN could not be capped at NK_ISA");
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
    return Rival{.name = "oneDNN " + implementation,
                 .contender = {[matmul] { matmul->run(); }, cool_down},
                 .engine = engine_of(operands.kernel, implementation),
                 .tuned = true};
}

std::optional<Rival> peer_convolution(const Convolution &layer, const Matrix &result) {
    set_threads(1);
    const auto convolver = std::make_shared<Convolver>(layer, result);
    const std::string &implementation = convolver->implementation();
    if (implementation.starts_with("ref")) return std::nullopt;
    return Rival{"oneDNN " + implementation,
                 {[convolver] { convolver->run(); }},
                 engine_of(kernel_named("i8.i8.i32"), implementation)};
}

} // namespace bench
