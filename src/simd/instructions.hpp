// The optional instructions. Each instruction set's header says which it has, in a constant named `has`, and defines
// their functions. Those are declared at the end of vector.hpp.
#pragma once

namespace nk {

struct Instructions {
    bool fusion = false;        // multiply-adds are fused, and so round once
    bool lane_operands = false; // a multiply-add can broadcast an operand from a lane of a register
    bool byte_pairs = false;    // unsigned times signed bytes, summed in pairs (pmaddubsw); also pshufb
    bool int8_quads = false;    // products of bytes, summed in fours (vpdpbusd, sdot)
    bool int16_pairs = false;   // products of int16, summed in pairs and added in one instruction (vpdpwssd)
    bool like_signs = false;    // byte operands are both signed or both unsigned, rather than one of each
    bool bf16_pairs = false;    // products of bf16, summed in pairs (vdpbf16ps, bfdot)
    bool table_pairs = false;   // each 16-byte half of a vector can look bytes up in its own table
    unsigned lookup_bits = 0;   // the index bits of a lookup of 32-bit words in a register; 0 if there is none
    bool half_tables = false;   // 16-bit entries can be looked up in a table of two registers (vpermt2w)
    bool masks = false;         // a test of bits gives a mask, which selects lanes within another instruction
    bool word_products = false; // products of 32 x 32 bits into 64
    bool byte_popcount = false; // the popcount of each byte
    bool word_popcount = false; // the popcount of each 32-bit lane
    bool ternary_logic = false; // any bitwise function of three operands (vpternlogd)
};

} // namespace nk
