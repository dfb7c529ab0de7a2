// Element types. Those that C++ lacks are distinct structs that hold the bits; convert() reads and makes their values.
#pragma once

#include <nkernels/matrix.h>

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>

namespace nkernels {

template <nk_type_t Type, class Bits>
struct Code {
    Bits bits;

    friend constexpr bool operator==(Code left, Code right) noexcept { return left.bits == right.bits; }
    friend constexpr bool operator!=(Code left, Code right) noexcept { return left.bits != right.bits; }
};

using f64 = nk_f64_t;
using f32 = nk_f32_t;
using bf16 = Code<NK_TYPE_BF16, nk_bf16_t>;
using f16 = Code<NK_TYPE_F16, nk_f16_t>;
using e4m3 = Code<NK_TYPE_E4M3, nk_e4m3_t>;
using e5m2 = Code<NK_TYPE_E5M2, nk_e5m2_t>;
using e2m3 = Code<NK_TYPE_E2M3, nk_e2m3_t>;
using e3m2 = Code<NK_TYPE_E3M2, nk_e3m2_t>;
using e2m1 = Code<NK_TYPE_E2M1, nk_e2m1_t>; // two elements
using i8 = nk_i8_t;
using u8 = nk_u8_t;
using i4 = Code<NK_TYPE_I4, nk_i4_t>; // two elements
using u4 = Code<NK_TYPE_U4, nk_u4_t>; // two elements
using u1 = Code<NK_TYPE_U1, nk_u1_t>; // eight elements
using i32 = nk_i32_t;                 // results, pivots and sorting
using u32 = nk_u32_t;                 // results only
using i64 = std::int64_t;             // ids, BLAS and sorting

// Stands for the element type of compressed vectors, whose elements cannot be read, so that only searches take them.
struct Compressed;

namespace detail {

// In the order of nk_type_t.
using Types = std::tuple<void, f64, f32, bf16, f16, i8, u8, i32, u32, i64, e4m3, e5m2, e2m3, e3m2, e2m1, i4, u4, u1>;

template <class T, class... Listed>
constexpr nk_type_t position(const std::tuple<Listed...> * /*list*/) {
    nk_type_t type = 0;
    for (const bool same : {std::is_same_v<T, Listed>...}) {
        if (same) return type;
        ++type;
    }
    return NK_TYPE_NONE;
}

} // namespace detail

// The C ABI's number for T, or NK_TYPE_NONE; and the other way round.
template <class T>
inline constexpr nk_type_t type_id = detail::position<std::remove_cv_t<T>>(static_cast<detail::Types *>(nullptr));

template <nk_type_t Type>
using TypeOf = std::tuple_element_t<static_cast<std::size_t>(Type), detail::Types>;

// How many elements share one object.
constexpr std::size_t packing_of(nk_type_t type) {
    return type == NK_TYPE_U1 ? 8 : type == NK_TYPE_E2M1 || type == NK_TYPE_I4 || type == NK_TYPE_U4 ? 2 : 1;
}

// Whether rows of this type can be packed, converted and multiplied.
constexpr bool is_element(nk_type_t type) {
    return type > NK_TYPE_NONE && static_cast<std::size_t>(type) < std::tuple_size_v<detail::Types> &&
           type != NK_TYPE_I32 && type != NK_TYPE_U32 && type != NK_TYPE_I64;
}

constexpr bool is_f32(nk_type_t type) { return type == NK_TYPE_F32; }
constexpr bool is_i32(nk_type_t type) { return type == NK_TYPE_I32; }
constexpr bool is_u8(nk_type_t type) { return type == NK_TYPE_U8; }

// The types that q_matmul and q_conv2d read and write.
constexpr bool is_int8(nk_type_t type) { return type == NK_TYPE_I8 || is_u8(type); }

// The types of the queries, keys and values that attention reads: those of 8 bits or more.
constexpr bool is_token(nk_type_t type) { return is_element(type) && packing_of(type) == 1; }

// The types that matmul, the layer calls and attention write.
constexpr bool is_activation(nk_type_t type) { return is_f32(type) || type == NK_TYPE_BF16 || type == NK_TYPE_F16; }

// The types that RoPE rotates, and those that a KV cache holds.
constexpr bool is_rotatable(nk_type_t type) { return is_activation(type) || type == NK_TYPE_E4M3; }
constexpr bool is_cacheable(nk_type_t type) { return is_rotatable(type) || type == NK_TYPE_I8; }

// In u8, i8 or u1, 0 hides a key. A float is added to the score.
constexpr bool is_mask(nk_type_t type) { return (type >= NK_TYPE_F64 && type <= NK_TYPE_U8) || type == NK_TYPE_U1; }

// The types of linear algebra, those of BLAS, and those that tensors hold and that can be sorted.
constexpr bool is_real(nk_type_t type) { return is_f32(type) || type == NK_TYPE_F64; }
constexpr bool is_blas(nk_type_t type) { return is_real(type) || type == NK_TYPE_I64; }
constexpr bool is_number(nk_type_t type) { return is_blas(type) || is_i32(type); }

// How many elements one object of type T holds.
template <class T>
inline constexpr std::size_t elements_per_object = packing_of(type_id<T>);

// How many objects of type T a row takes.
template <class T>
constexpr std::size_t objects_per_row(std::size_t columns) {
    return columns / elements_per_object<T> + (columns % elements_per_object<T> != 0 ? 1 : 0);
}

// The element type of an operand. That of an encoded one is f32.
template <class Operand>
using ElementOf = typename std::remove_reference_t<Operand>::value_type;

} // namespace nkernels
