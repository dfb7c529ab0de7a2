#include "dispatch/table.hpp"

#include "contract/attention.hpp"
#include "dispatch/built.hpp"
#include "dispatch/paths.hpp"
#include "dispatch/tuning.hpp"
#include "runtime/system.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

namespace nk {
namespace {

void enter(KernelTable &table, const ProductKernel &kernel) {
    const ProductKernel **slots = table.products[kernel.right];
    size_t &count = table.product_counts[kernel.right];
    const ProductKernel *weaker = table.product(kernel.left, kernel.right, kernel.result, kernel.flags);
    assert(weaker != nullptr || count < KernelTable::max_products);
    if (weaker != nullptr)
        *std::find(slots, slots + count, weaker) = &kernel;
    else
        slots[count++] = &kernel;
}

using FamilyPointers = std::array<const void *, sizeof(FamilyKernels) / sizeof(void *)>;

void enter(FamilyKernels &table, const FamilyKernels &offered) {
    auto merged = std::bit_cast<FamilyPointers>(table);
    const auto stronger = std::bit_cast<FamilyPointers>(offered);
    for (size_t family = 0; family < merged.size(); ++family)
        if (stronger[family] != nullptr) merged[family] = stronger[family];
    table = std::bit_cast<FamilyKernels>(merged);
}

KernelTable build_table() {
    const Choice choice = choose_path(system::detect_features(), system::detect_core(), std::getenv("NK_ISA"),
                                      built_paths(), system::request_features);
    KernelTable table;
    table.path = choice.path;
    table.tuning = choose_tuning(system::level2_bytes());
    // The portable kernels need features too if the whole library was built for a newer CPU.
    const Features allowed = choice.allowed | built_sets().front()->needs;
    for (const KernelSet *set : built_sets()) {
        if (!includes(allowed, set->needs)) continue;
        for (const ProductKernel &kernel : std::span(set->products, set->product_count)) enter(table, kernel);
        for (const ElementKernel &kernel : std::span(set->elements, set->element_count))
            table.elements[kernel.type] = &kernel;
        for (const AttentionKernel &kernel : std::span(set->attention, set->attention_count))
            table.attention[kernel.type][kernel.rounds ? 1 : 0] = &kernel;
        enter(table, set->families);
    }
    assert(std::ranges::count(std::bit_cast<FamilyPointers>(FamilyKernels{table}), nullptr) == 0);
    for (nk_type_t type = 1; is_type(type); ++type) assert(!is_storable(type) || table.elements[type] != nullptr);
    return table;
}

// Initializes the statics at load. If one thread were doing so while another forked, the child would wait for it
// forever.
[[gnu::constructor]] void initialize_at_load() {
    kernel_table();
    system::cpu_name();
}

} // namespace

const KernelTable &kernel_table() {
    static const KernelTable table = build_table();
    return table;
}

} // namespace nk
