// One line for each type's four calls.
#include "support/typed.hpp"

#include <nkernels/dots_typed.h>

namespace support {
namespace {

// An argument as the type that the C call declares: only pointers change.
template <class... Parameters>
auto untyped(nk_status_t (*call)(Parameters...)) {
    return [call](auto... arguments) { return call(static_cast<Parameters>(arguments)...); };
}

TypedCalls bundle(nk_type_t type, nk_type_t result, auto... calls) {
    return {kernel_for(type, type, result), untyped(calls)...};
}

} // namespace

std::vector<TypedCalls> typed_calls() {
    return {
        bundle(NK_TYPE_F64, NK_TYPE_F64, nk_dots_pack_size_f64, nk_dots_pack_f64, nk_dots_packed_f64,
               nk_dots_symmetric_f64),
        bundle(NK_TYPE_F32, NK_TYPE_F64, nk_dots_pack_size_f32, nk_dots_pack_f32, nk_dots_packed_f32,
               nk_dots_symmetric_f32),
        bundle(NK_TYPE_BF16, NK_TYPE_F32, nk_dots_pack_size_bf16, nk_dots_pack_bf16, nk_dots_packed_bf16,
               nk_dots_symmetric_bf16),
        bundle(NK_TYPE_F16, NK_TYPE_F32, nk_dots_pack_size_f16, nk_dots_pack_f16, nk_dots_packed_f16,
               nk_dots_symmetric_f16),
        bundle(NK_TYPE_I8, NK_TYPE_I32, nk_dots_pack_size_i8, nk_dots_pack_i8, nk_dots_packed_i8, nk_dots_symmetric_i8),
        bundle(NK_TYPE_U8, NK_TYPE_U32, nk_dots_pack_size_u8, nk_dots_pack_u8, nk_dots_packed_u8, nk_dots_symmetric_u8),
    };
}

} // namespace support
