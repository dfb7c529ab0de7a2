// The plug-in's way into ggml. It joins the CPU backend's list of extra buffer types, each of which is shown every node
// of a graph, and may compute it in ggml's place. docs/llama.md is the manual.
#include "nodes.hpp"
#include "team.hpp"
#include "weights.hpp"

#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <mutex>
#include <nkernels/info.h>
#include <sstream>
#include <string_view>

namespace nk::plugin {
namespace {

struct Part {
    const char *name; // in NK_GGML_DISABLE
    ggml_op operation;
    bool (*suits)(const ggml_tensor &);
    nk_status_t (*compute)(const ggml_tensor &, nk_options_t);
    bool is_enabled = true;
};

constinit Part parts[] = {{"matmul", GGML_OP_MUL_MAT, suits_product, compute_product},
                          {"moe", GGML_OP_MUL_MAT_ID, suits_product, compute_product},
                          {"attention", GGML_OP_FLASH_ATTN_EXT, suits_attention, compute_attention}};

void read_disabled_parts() {
    const char *const given = std::getenv("NK_GGML_DISABLE");
    std::istringstream names(given != nullptr ? given : "");
    for (std::string name; std::getline(names, name, ',');) {
        const auto is_named = [&](const Part &part) { return name == part.name || name == "all"; };
        for (Part &part : parts) part.is_enabled &= !is_named(part);
        if (std::ranges::none_of(parts, is_named))
            host.log(GGML_LOG_LEVEL_WARN,
                     "nkernels: NK_GGML_DISABLE has '%s', which is none of matmul, moe, attention and all\n",
                     name.c_str());
    }
}

// The part that computes a node, or null.
const Part *part_for(const ggml_tensor &node) {
    const Part *const part = std::ranges::find(parts, node.op, &Part::operation);
    return part != std::end(parts) && part->is_enabled && part->suits(node) ? part : nullptr;
}

bool is_our_product(const ggml_tensor &node) { return node.op != GGML_OP_FLASH_ATTN_EXT && part_for(node) != nullptr; }

// A view reads nothing itself.
bool reads_our_buffer(const ggml_tensor &node) {
    return !ggml_op_is_empty(node.op) && std::ranges::any_of(node.src, [](const ggml_tensor *source) {
        return source != nullptr && is_in_our_buffer(*source);
    });
}

// All threads get the same verdict on the arguments. Only memory can fail on one alone, which the others would never
// learn, so that ends the process, as it does in ggml.
bool compute_own_part(const ggml_compute_params &thread, const ggml_tensor &node) {
    nk_options_t options{};
    options.size = sizeof options;
    options.part = static_cast<size_t>(thread.ith);
    options.parts = static_cast<size_t>(thread.nth);
    const nk_status_t status = compute_product(node, options);
    if (status != NK_ERROR_OUT_OF_MEMORY) return status == NK_SUCCESS;
    give_up(node);
}

void report_what_was_taken() {
    std::string names;
    for (const Part &part : parts)
        if (part.is_enabled) names += (names.empty() ? "" : ", ") + std::string(part.name);
    const PackCount packs = packs_made();
    host.log(GGML_LOG_LEVEL_INFO, "nkernels %s on %s: takes %s, and packed %zu weight tensors of %zu MiB\n",
             nk_version(), nk_isa_name(), names.c_str(), packs.matrices, packs.bytes >> 20);
}

auto find_buffer_type(std::string_view name) {
    return std::ranges::find(host.buffer_types(), name,
                             [](ggml_backend_buffer_type_t type) { return type->iface.get_name(type); });
}

class Hook final : public ggml::cpu::extra_buffer_type, public ggml::cpu::tensor_traits {
  public:
    // ggml asks only about nodes that have a source in our buffer. While a model loads, that is a made-up node, and
    // the answer decides where the weight goes. Later, anything can be done, if need be by restoring the weight.
    bool supports_op(ggml_backend_dev_t, const ggml_tensor *node) override {
        const auto is_loaded = [](const ggml_tensor *source) {
            return source != nullptr && is_in_our_buffer(*source) &&
                   (source->data != nullptr || source->buffer->usage == GGML_BACKEND_BUFFER_USAGE_WEIGHTS);
        };
        if (std::ranges::any_of(node->src, is_loaded)) return true;
        // KleidiAI's code claims every f16 product before we see it, and would read a pack as plain f16.
        if (node->src[0]->type == GGML_TYPE_F16 && find_buffer_type("CPU_KLEIDIAI") != host.buffer_types().end())
            return false;
        return is_our_product(*node) && is_in_our_buffer(*node->src[0]) && is_worth_packing(node->src[0]->type);
    }

    ggml::cpu::tensor_traits *get_tensor_traits(const ggml_tensor *) override { return this; }

    // ggml calls this on one thread as it plans a graph. The answer has it reserve its own scratch for every node,
    // since it may yet have to compute any of them.
    bool work_size(int, const ggml_tensor *node, size_t &) override {
        std::call_once(reported_, report_what_was_taken);
        if (reads_our_buffer(*node)) restore_sources(*node, is_our_product(*node) ? 1 : 0);
        return false;
    }

    bool compute_forward(ggml_compute_params *thread, ggml_tensor *node) override {
        const Part *const part = part_for(*node);
        if (part == nullptr) return false;
        if (!thread->use_ref && is_brief_product(*node, thread->nth) && compute_own_part(*thread, *node)) return true;
        return Team(*thread, *node).run([&](const nk_options_t &options) {
            if (!thread->use_ref && part->compute(*node, options) == NK_SUCCESS) return true;
            restore_sources(*node, 0);
            return false;
        });
    }

  private:
    std::once_flag reported_;
};

// Must run before the first model loads, when ggml copies its list.
Found install() {
    static Found found = Found::nothing;
    if (found == Found::usable || found == Found::other_version || (found = find_host()) != Found::usable) return found;
    read_disabled_parts();
    if (std::ranges::none_of(parts, &Part::is_enabled)) return found;
    ggml_backend_reg *const cpu = host.cpu_registration();
    weight_buffer_type.device = cpu->iface.get_device(cpu, 0);
    weight_buffer_type.context = static_cast<ggml::cpu::extra_buffer_type *>(new Hook); // it must outlive every model
    // The buffer types for AMX and KleidiAI come before the general one, and keep their turn before ours.
    host.buffer_types().insert(find_buffer_type("CPU_REPACK"), &weight_buffer_type);
    return found;
}

// A build with GGML_BACKEND_DL loads its CPU backend later, and after that whatever GGML_BACKEND_PATH names.
[[gnu::constructor]] void on_load() {
    Dl_info self{};
    if (install() == Found::without_cpu_backend && dladdr(reinterpret_cast<void *>(on_load), &self) != 0)
        setenv("GGML_BACKEND_PATH", self.dli_fname, 0);
}

} // namespace
} // namespace nk::plugin

// ggml calls this in a library that it loads as a backend. The plug-in is a backend without devices.
extern "C" [[gnu::visibility("default")]] ggml_backend_reg_t ggml_backend_init() {
    static ggml_backend_reg registration{};
    registration.api_version = GGML_BACKEND_API_VERSION;
    registration.iface.get_name = [](ggml_backend_reg_t) { return "nkernels"; };
    registration.iface.get_device_count = [](ggml_backend_reg_t) -> size_t { return 0; };
    return nk::plugin::install() == nk::plugin::Found::usable ? &registration : nullptr;
}
