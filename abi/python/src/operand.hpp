// Python objects as the descriptors of the C ABI: an Operand to read and a Result to write.
//
// Packs, encoded matrices and well-formed arrays are described where they lie. Everything else goes through
// nkernels._inputs first.
#pragma once

#include "call.hpp"
#include "store.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace nk::python {

struct Operand {
    nk_matrix_t matrix{};
    bool is_vector = false; // it came with one axis, and counts as one row
    nb::object array;
    std::shared_ptr<Buffer> buffer;
    nb::object encoded;

    // Lists and arrays of wide integers have no element type of their own. They take `partner` if they fit it.
    // The right side of a product gives `left` instead, whose type is worked out only if it is needed.
    Operand(nb::handle given, const char *name, nk_type_t partner = NK_TYPE_NONE, nb::handle left = nb::none());

    // Describes an array of `type` whose elements are apart. `depth` matters where elements share bytes.
    Operand(nb::object elements, nk_type_t type, size_t depth);

    [[nodiscard]] bool is_compressed() const { return buffer && buffer->info().kind == NK_PACK_COMPRESSED; }

    // Gives integers of one axis a row for each row of `queries`.
    void repeat_for(const Operand &queries, const char *name);

    void convert_to(nk_type_t type, Threads threads);
};

// The matrix of an argument, which `held` then holds, or null for None.
const nk_matrix_t *read_optional(std::optional<Operand> &held, nb::handle given, const char *name);

// Integers of one or two axes as int64. It is a copy, so no other thread can change an id that has been checked.
Operand read_integers(nb::handle given, const char *name);

// One integer, or those of a list or an array of one axis.
std::vector<int64_t> read_list(nb::handle given, const char *name);

// The same, into the front of an array of the C ABI. Returns how many came.
template <class Number, size_t room>
size_t read_into(Number (&target)[room], nb::handle given, const char *name) {
    const std::vector<int64_t> numbers = read_list(given, name);
    if (numbers.size() > room)
        fail(range_error(), "%s must have at most %zu entries, not %zu", name, room, numbers.size());
    std::copy(numbers.begin(), numbers.end(), target);
    return numbers.size();
}

template <class Number>
nb::object tuple_of(const Number *numbers, size_t count) {
    nb::list items;
    for (size_t index = 0; index < count; ++index) items.append(numbers[index]);
    return nb::tuple(items);
}

// Offsets or lengths as the attention calls take them. Empty for None.
std::vector<uint32_t> read_counts(nb::handle given, const char *name);

// Offsets that cut all of `rows` rows into `groups` groups. Empty for None, which means equal groups.
std::vector<uint32_t> read_bounds(nb::handle given, const char *name, size_t groups, size_t rows);

// Converts exactly `count` numbers of one axis into `target`, an array of `type`.
void read_numbers(nb::handle given, const char *name, size_t count, nk_type_t type, void *target);

inline std::vector<float> read_floats(nb::handle given, const char *name, size_t count) {
    std::vector<float> floats(count);
    read_numbers(given, name, count, NK_TYPE_F32, floats.data());
    return floats;
}

inline std::vector<float> read_optional_floats(nb::handle given, const char *name, size_t count) {
    return given.is_none() ? std::vector<float>() : read_floats(given, name, count);
}

template <class Element>
const Element *data_or_null(const std::vector<Element> &elements) {
    return elements.empty() ? nullptr : elements.data();
}

// The two sides of a product, in types that the library multiplies, and the type of the result.
struct Factors {
    Operand right;
    Operand left;
    nk_type_t result = NK_TYPE_NONE;

    // `wanted` is the result type that the caller asked for, or NK_TYPE_NONE.
    Factors(nb::handle left_given, const char *left_name, nb::handle right_given, const char *right_name,
            nk_metric_t metric, nk_type_t wanted, nk_flags_t flags, Threads threads);

    // The type of a metric's result, which must be `wanted` unless that is NK_TYPE_NONE.
    [[nodiscard]] nk_type_t result_as(nk_type_t wanted) const;
};

struct Axis {
    size_t length;
    bool is_dropped = false;
};

inline Axis rows_of(const Operand &operand) { return {operand.matrix.rows, operand.is_vector}; }

class Result {
  public:
    // Either argument may be None.
    Result(nb::handle out, nb::handle dtype, const char *name = "out");

    // An array of any shape to change in place, prepared.
    static Result in_place(nb::handle array, const char *name);

    // The type that `out` or `dtype` asks for, or NK_TYPE_NONE.
    [[nodiscard]] nk_type_t wanted() const { return output_.type; }

    // Checks the shape of `out`, or allocates. `usual` is the type if none is wanted.
    void prepare(nk_type_t usual, Axis rows, Axis columns);

    // Copies an input that the result might overwrite.
    void keep_apart(Operand &input) const;

    void fill_with_zeros();

    [[nodiscard]] const nk_output_t *output() const { return &output_; }

    // What the call returns: `out`, or an array, a scalar or Codes.
    nb::object finish();

  private:
    nb::handle out_;
    const char *name_;
    nb::object array_;
    nk_output_t output_{};
};

} // namespace nk::python
