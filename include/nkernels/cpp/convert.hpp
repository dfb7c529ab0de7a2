// Conversion between element types, also out of packs and encoded matrices. matrix.h says how values are rounded.
#pragma once

#include <nkernels/cpp/matrix.hpp>
#include <nkernels/cpp/options.hpp>

namespace nkernels {
namespace detail {

template <class Source, class Target>
nk_output_t converted_output(Target &target) {
    static_assert(is_element(type_id<ElementOf<Source>>) && is_element(type_id<ElementOf<Target>>),
                  "only element types convert, which i32, u32 and i64 are not");
    return target.output();
}

} // namespace detail

template <class Source, class Target>
void convert_into(const Source &source, Target &&target, const Options &options = {}) {
    const nk_matrix_t input = source.descriptor();
    const nk_output_t output = detail::converted_output<Source>(target);
    options.call(nk_convert, &input, &output);
}

template <class T, class Source, class Allocator = DefaultAllocator>
MatrixFor<T, Allocator> convert(const Source &source, const Options &options = {}, const Allocator &allocator = {}) {
    MatrixFor<T, Allocator> target(source.rows(), source.columns(), allocator);
    convert_into(source, target, options);
    return target;
}

// Row i of `target` becomes row ids[i] of `source`. `ids` is a contiguous container of i64.
template <class Source, class Target, class Ids = std::vector<i64>>
void gather_rows_into(const Source &source, const Ids &ids, Target &&target, const Options &options = {}) {
    const nk_matrix_t input = source.descriptor();
    const nk_output_t output = detail::converted_output<Source>(target);
    detail::require_length("ids", std::size(ids), output.rows);
    options.call(nk_gather_rows, &input, std::data(ids), &output);
}

// Keeps the source's element type unless T is given.
template <class T = void, class Source, class Ids = std::vector<i64>, class Allocator = DefaultAllocator>
auto gather_rows(const Source &source, const Ids &ids, const Options &options = {}, const Allocator &allocator = {}) {
    using Element = std::conditional_t<std::is_void_v<T>, ElementOf<Source>, T>;
    MatrixFor<Element, Allocator> target(std::size(ids), source.columns(), allocator);
    gather_rows_into(source, ids, target, options);
    return target;
}

} // namespace nkernels
