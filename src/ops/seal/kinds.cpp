#include "ops/seal/kinds.hpp"

#include "ops/attention/pack.hpp"
#include "ops/encoded/pack.hpp"
#include "ops/pack/layout.hpp"
#include "ops/q_matmul/filters.hpp"

namespace nk::seal {
namespace {

template <class Layout, auto read = Layout::read>
Status read_frame(const void *packed, const char *name, PackHeader &header, pack::Frame &frame) {
    Layout layout;
    NK_TRY(read(packed, name, layout));
    header = layout.header();
    frame = static_cast<const pack::Frame &>(layout);
    return NK_SUCCESS;
}

} // namespace

Status read_any_pack(const void *packed, const char *name, PackHeader &header, pack::Frame &frame) {
    switch (pack::claimed_kind(packed)) {
    case NK_PACK_ATTENTION: return read_frame<attention::AttentionLayout>(packed, name, header, frame);
    case NK_PACK_ENCODED: return read_frame<encoded::EncodedLayout>(packed, name, header, frame);
    case NK_PACK_FILTERS: return read_frame<q_matmul::FilterLayout>(packed, name, header, frame);
    default: return read_frame<pack::PackLayout, pack::PackLayout::read_either>(packed, name, header, frame);
    }
}

} // namespace nk::seal
