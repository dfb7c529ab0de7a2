// The model of AVX-VNNI, apart from the others so that it runs without AVX-512.
#include "byte_quads.hpp"
#include "instructions.hpp"

__m256i model_dpbusd_avx(__m256i sum, __m256i unsigned_bytes, __m256i signed_bytes) {
    using Lanes = uint32_t __attribute__((vector_size(32)));
    return (__m256i)model::add_byte_quads<uint8_t, int8_t>((Lanes)sum, (Lanes)unsigned_bytes, (Lanes)signed_bytes);
}
