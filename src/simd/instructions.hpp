// The optional instructions. A set's header names those that it has, as `has`, and defines their functions, which are
// declared at the end of vector.hpp.
#pragma once

namespace nk {

struct Instructions {
    bool fusion = false;             // multiply-adds round once
    bool repeating_operands = false; // a multiply-add repeats a value from memory
    bool lane_operands = false;      // a multiply-add repeats a lane of a register
    bool byte_pairs = false; // unsigned times signed bytes, summed in pairs; and bytes are looked up in one step
    bool int8_quads = false; // bytes, summed in fours
    bool like_signs = false; // byte operands are both signed or both unsigned, rather than one of each
    bool bf16_pairs = false;
    bool table_pairs = false;   // a vector is two blocks, and bytes are looked up in a table for each
    unsigned lookup_bits = 0;   // of the index with which 32-bit words are looked up in a register; 0 for no such step
    bool word_products = false; // 32 x 32 bits into 64
    bool byte_popcount = false;
    bool word_popcount = false;
    bool ternary_logic = false;
};

} // namespace nk
