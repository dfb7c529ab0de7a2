// One entry for each type's calls.
#include "support/typed.hpp"

#include <nkernels/distances_typed.h>
#include <nkernels/dots_typed.h>

namespace support {
namespace {

// An argument as the type that the C call declares: only pointers change.
template <class... Parameters>
auto untyped(nk_status_t (*call)(Parameters...)) {
    return [call](auto... arguments) { return call(static_cast<Parameters>(arguments)...); };
}

struct MetricCalls {
    nk_metric_t metric;
    decltype(TypedCalls::packed) packed;
    decltype(TypedCalls::symmetric) symmetric;

    MetricCalls(nk_metric_t metric, auto packed, auto symmetric)
        : metric(metric), packed(untyped(packed)), symmetric(untyped(symmetric)) {}
};

void add(std::vector<TypedCalls> &all, nk_type_t type, nk_type_t dots, auto pack_size, auto pack,
         std::initializer_list<MetricCalls> metrics) {
    for (const MetricCalls &calls : metrics)
        all.push_back({with_metric(kernel_for(type, type, dots), calls.metric), pack_size, untyped(pack), calls.packed,
                       calls.symmetric});
}

} // namespace

std::vector<TypedCalls> typed_calls_of_every_metric() {
    std::vector<TypedCalls> all;
    add(all, NK_TYPE_F64, NK_TYPE_F64, nk_dots_pack_size_f64, nk_dots_pack_f64,
        {{NK_METRIC_DOT, nk_dots_packed_f64, nk_dots_symmetric_f64},
         {NK_METRIC_ANGULAR, nk_angulars_packed_f64, nk_angulars_symmetric_f64},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_f64, nk_euclideans_symmetric_f64}});
    add(all, NK_TYPE_F32, NK_TYPE_F64, nk_dots_pack_size_f32, nk_dots_pack_f32,
        {{NK_METRIC_DOT, nk_dots_packed_f32, nk_dots_symmetric_f32},
         {NK_METRIC_ANGULAR, nk_angulars_packed_f32, nk_angulars_symmetric_f32},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_f32, nk_euclideans_symmetric_f32}});
    add(all, NK_TYPE_BF16, NK_TYPE_F32, nk_dots_pack_size_bf16, nk_dots_pack_bf16,
        {{NK_METRIC_DOT, nk_dots_packed_bf16, nk_dots_symmetric_bf16},
         {NK_METRIC_ANGULAR, nk_angulars_packed_bf16, nk_angulars_symmetric_bf16},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_bf16, nk_euclideans_symmetric_bf16}});
    add(all, NK_TYPE_F16, NK_TYPE_F32, nk_dots_pack_size_f16, nk_dots_pack_f16,
        {{NK_METRIC_DOT, nk_dots_packed_f16, nk_dots_symmetric_f16},
         {NK_METRIC_ANGULAR, nk_angulars_packed_f16, nk_angulars_symmetric_f16},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_f16, nk_euclideans_symmetric_f16}});
    add(all, NK_TYPE_I8, NK_TYPE_I32, nk_dots_pack_size_i8, nk_dots_pack_i8,
        {{NK_METRIC_DOT, nk_dots_packed_i8, nk_dots_symmetric_i8},
         {NK_METRIC_ANGULAR, nk_angulars_packed_i8, nk_angulars_symmetric_i8},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_i8, nk_euclideans_symmetric_i8}});
    add(all, NK_TYPE_U8, NK_TYPE_U32, nk_dots_pack_size_u8, nk_dots_pack_u8,
        {{NK_METRIC_DOT, nk_dots_packed_u8, nk_dots_symmetric_u8},
         {NK_METRIC_ANGULAR, nk_angulars_packed_u8, nk_angulars_symmetric_u8},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_u8, nk_euclideans_symmetric_u8}});
    add(all, NK_TYPE_E4M3, NK_TYPE_F32, nk_dots_pack_size_e4m3, nk_dots_pack_e4m3,
        {{NK_METRIC_DOT, nk_dots_packed_e4m3, nk_dots_symmetric_e4m3},
         {NK_METRIC_ANGULAR, nk_angulars_packed_e4m3, nk_angulars_symmetric_e4m3},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_e4m3, nk_euclideans_symmetric_e4m3}});
    add(all, NK_TYPE_E5M2, NK_TYPE_F32, nk_dots_pack_size_e5m2, nk_dots_pack_e5m2,
        {{NK_METRIC_DOT, nk_dots_packed_e5m2, nk_dots_symmetric_e5m2},
         {NK_METRIC_ANGULAR, nk_angulars_packed_e5m2, nk_angulars_symmetric_e5m2},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_e5m2, nk_euclideans_symmetric_e5m2}});
    add(all, NK_TYPE_E2M3, NK_TYPE_F32, nk_dots_pack_size_e2m3, nk_dots_pack_e2m3,
        {{NK_METRIC_DOT, nk_dots_packed_e2m3, nk_dots_symmetric_e2m3},
         {NK_METRIC_ANGULAR, nk_angulars_packed_e2m3, nk_angulars_symmetric_e2m3},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_e2m3, nk_euclideans_symmetric_e2m3}});
    add(all, NK_TYPE_E3M2, NK_TYPE_F32, nk_dots_pack_size_e3m2, nk_dots_pack_e3m2,
        {{NK_METRIC_DOT, nk_dots_packed_e3m2, nk_dots_symmetric_e3m2},
         {NK_METRIC_ANGULAR, nk_angulars_packed_e3m2, nk_angulars_symmetric_e3m2},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_e3m2, nk_euclideans_symmetric_e3m2}});
    add(all, NK_TYPE_E2M1, NK_TYPE_F32, nk_dots_pack_size_e2m1, nk_dots_pack_e2m1,
        {{NK_METRIC_DOT, nk_dots_packed_e2m1, nk_dots_symmetric_e2m1},
         {NK_METRIC_ANGULAR, nk_angulars_packed_e2m1, nk_angulars_symmetric_e2m1},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_e2m1, nk_euclideans_symmetric_e2m1}});
    add(all, NK_TYPE_I4, NK_TYPE_I32, nk_dots_pack_size_i4, nk_dots_pack_i4,
        {{NK_METRIC_DOT, nk_dots_packed_i4, nk_dots_symmetric_i4},
         {NK_METRIC_ANGULAR, nk_angulars_packed_i4, nk_angulars_symmetric_i4},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_i4, nk_euclideans_symmetric_i4}});
    add(all, NK_TYPE_U4, NK_TYPE_U32, nk_dots_pack_size_u4, nk_dots_pack_u4,
        {{NK_METRIC_DOT, nk_dots_packed_u4, nk_dots_symmetric_u4},
         {NK_METRIC_ANGULAR, nk_angulars_packed_u4, nk_angulars_symmetric_u4},
         {NK_METRIC_EUCLIDEAN, nk_euclideans_packed_u4, nk_euclideans_symmetric_u4}});
    add(all, NK_TYPE_U1, NK_TYPE_U32, nk_dots_pack_size_u1, nk_dots_pack_u1,
        {{NK_METRIC_DOT, nk_dots_packed_u1, nk_dots_symmetric_u1},
         {NK_METRIC_HAMMING, nk_hammings_packed_u1, nk_hammings_symmetric_u1},
         {NK_METRIC_JACCARD, nk_jaccards_packed_u1, nk_jaccards_symmetric_u1}});
    return all;
}

std::vector<TypedCalls> typed_calls() {
    std::vector<TypedCalls> all = typed_calls_of_every_metric();
    std::erase_if(all, [](const TypedCalls &calls) { return calls.kernel.metric != NK_METRIC_DOT; });
    return all;
}

} // namespace support
