#include "dispatch/table.hpp"

#include "contract/attention.hpp"
#include "dispatch/built.hpp"
#include "dispatch/paths.hpp"
#include "runtime/cpu.hpp"

#include <algorithm>
#include <cstdlib>

namespace nk {
namespace {

void enter(KernelTable &table, const ProductKernel &kernel) {
    const ProductKernel **slots = table.products[kernel.right];
    size_t &count = table.product_counts[kernel.right];
    const ProductKernel *weaker = table.product(kernel.left, kernel.right, kernel.result, kernel.flags);
    if (weaker != nullptr)
        *std::find(slots, slots + count, weaker) = &kernel;
    else
        slots[count++] = &kernel;
}

KernelTable build_table() {
    const Choice choice = choose_path(detect_features(), std::getenv("NK_ISA"), built_paths(), request_features);
    KernelTable table;
    table.path = choice.path;
    // The portable kernels need features too if the whole library was built for a newer CPU.
    const Features allowed = choice.allowed | built_sets().front()->needs;
    for (const KernelSet *set : built_sets()) {
        if (!includes(allowed, set->needs)) continue;
        for (const ProductKernel &kernel : std::span(set->products, set->product_count)) enter(table, kernel);
        for (const ElementKernel &kernel : std::span(set->elements, set->element_count))
            table.elements[kernel.type] = &kernel;
        for (const AttentionKernel &kernel : std::span(set->attention, set->attention_count))
            table.attention[kernel.type][kernel.rounds ? 1 : 0] = &kernel;
        if (set->rows != nullptr) table.rows = set->rows;
        if (set->layers != nullptr) table.layers = set->layers;
        if (set->codes != nullptr) table.codes = set->codes;
        if (set->gguf != nullptr) table.gguf = set->gguf;
        if (set->requantize != nullptr) table.requantize = set->requantize;
        if (set->blas != nullptr) table.blas = set->blas;
        if (set->factors != nullptr) table.factors = set->factors;
        if (set->integer_blas != nullptr) table.integer_blas = set->integer_blas;
        if (set->transposes != nullptr) table.transposes = set->transposes;
        if (set->finishes != nullptr) table.finishes = set->finishes;
    }
    return table;
}

// A first use on one thread while another forks would leave the child waiting for an initializer.
[[gnu::constructor]] void initialize_at_load() {
    kernel_table();
    level2_cache_bytes();
    cpu_name();
}

} // namespace

const KernelTable &kernel_table() {
    static const KernelTable table = build_table();
    return table;
}

} // namespace nk
