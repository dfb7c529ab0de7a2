// How each general call picks its arguments.
#include "support/general.hpp"

#include <nkernels/nkernels.h>

#include <stdexcept>

namespace support {
namespace {

nk_status_t dots(const Arguments &given, const nk_options_t *options) {
    return nk_dots(&given.first, &given.second, &given.output, options);
}

nk_status_t symmetric(const Arguments &given, const nk_options_t *options) {
    return nk_dots_symmetric(&given.first, &given.output, options);
}

nk_status_t distances(const Arguments &given, const nk_options_t *options) {
    return nk_distances(NK_METRIC_EUCLIDEAN, &given.first, &given.second, &given.output, options);
}

nk_status_t symmetric_distances(const Arguments &given, const nk_options_t *options) {
    return nk_distances_symmetric(NK_METRIC_ANGULAR, &given.first, &given.output, options);
}

nk_status_t pack_first(const Arguments &given, const nk_options_t *options) {
    return nk_pack(&given.first, given.pack_type, given.capacity, given.output.data, given.bytes, options);
}

nk_status_t convert(const Arguments &given, const nk_options_t *options) {
    return nk_convert(&given.first, &given.output, options);
}

nk_status_t gather(const Arguments &given, const nk_options_t *options) {
    return nk_gather_rows(&given.first, given.ids, &given.output, options);
}

} // namespace

const std::vector<GeneralCall> &general_calls() {
    static const std::vector<GeneralCall> calls = {
        {"nk_dots", "a", "c", NK_FLAG_ACCUMULATE | NK_FLAG_COMPENSATED | NK_FLAG_SIGNED_BITS, dots},
        {"nk_dots_symmetric", "vectors", "c", NK_FLAG_MIRROR | NK_FLAG_COMPENSATED, symmetric},
        {"nk_distances", "a", "c", NK_FLAG_COMPENSATED | NK_FLAG_SIGNED_BITS, distances},
        {"nk_distances_symmetric", "vectors", "c", NK_FLAG_MIRROR | NK_FLAG_COMPENSATED, symmetric_distances},
        {"nk_pack", "source", "packed", 0, pack_first},
        {"nk_convert", "source", "target", 0, convert},
        {"nk_gather_rows", "source", "target", 0, gather},
    };
    return calls;
}

const GeneralCall &general_call(const std::string &name) {
    for (const GeneralCall &call : general_calls())
        if (call.name == name) return call;
    throw std::logic_error("no general call is named " + name);
}

Operands::Operands(std::size_t size)
    : first(Random(1).matrix(NK_TYPE_F32, size, size)), second(Random(2).matrix(NK_TYPE_F32, size, size)),
      packed(second.read(), {Order::pack}), output(pack_size(NK_TYPE_F32, size, size)),
      ids(size, 1), arguments{*first.input(), *second.input(), *first.output(), ids.data(), NK_TYPE_NONE, 0,
                              output.size(),  make_options()} {
    arguments.output.data = output.data();
}

} // namespace support
