// The kernels of scaled and affine codes. See contract/encoded.hpp.
#include "contract/kernels.hpp"
#include "kernels/encoded/decoding.hpp"
#include "kernels/encoded/quantizing.hpp"

namespace nk::NK_ISA {
namespace {

template <nk_type_t... types>
constexpr EncodedKernels make_kernels() {
    EncodedKernels made{
        .decode = {},
        .decode_any = {decode<AnyFloatCodes<4>>, decode<AnyFloatCodes<8>>},
        .decode_powers = decode<PowerCodes>,
        .multiply_row = {},
        .multiply_row_any = {multiply_row<AnyFloatCodes<4>>, multiply_row<AnyFloatCodes<8>>},
        .measure = measure,
        .divide = divide,
        .round_to_i8 = round_to_i8,
        .make_q8_0 = make_blocks<8>,
        .make_q4_0 = make_blocks<4>,
        .encode = {encode<4>, encode<8>},
    };
    ((made.decode[types] = decode<ElementCodes<types>>), ...);
    ((made.multiply_row[types] = multiply_row<ElementCodes<types>>), ...);
    return made;
}

constexpr EncodedKernels kernels = make_kernels<NK_TYPE_I8, NK_TYPE_U8, NK_TYPE_I4, NK_TYPE_U4, NK_TYPE_E4M3,
                                                NK_TYPE_E5M2, NK_TYPE_E2M3, NK_TYPE_E3M2, NK_TYPE_E2M1>();

} // namespace

extern constinit const KernelSet encoded_kernels = {.needs = needed_features, .families = {.encoded = &kernels}};

} // namespace nk::NK_ISA
