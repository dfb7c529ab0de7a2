// Valid arguments for each general call, for tests that spoil or vary one of them.
#pragma once

#include "support/products.hpp"

namespace support {

// Each call takes those of the arguments that it needs.
struct Arguments {
    nk_matrix_t first;  // a, vectors or source
    nk_matrix_t second; // b
    nk_output_t output; // c or target; its data is also nk_pack's buffer
    const std::int64_t *ids;
    nk_type_t pack_type;
    std::size_t capacity;
    std::size_t bytes;
    nk_options_t options;
};

struct GeneralCall {
    std::string name;
    std::string first_name;
    std::string output_name;
    nk_flags_t flags; // those that it takes
    nk_status_t (*invoke)(const Arguments &, const nk_options_t *);

    nk_status_t operator()(const Arguments &arguments) const { return invoke(arguments, &arguments.options); }
};

const std::vector<GeneralCall> &general_calls();
const GeneralCall &general_call(const std::string &name);

// Square f32 matrices, which suit every call, with an output buffer that is large enough to be a pack too.
struct Operands {
    Stored first;
    Stored second;
    Stored packed;
    Buffer output;
    std::vector<std::int64_t> ids;
    Arguments arguments;

    explicit Operands(std::size_t size = 20);
};

} // namespace support
