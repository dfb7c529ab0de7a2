// The edits of a plain or compressed pack. One that is refused must leave every byte. One that succeeds must leave a
// pack of the right number of rows, and must have dropped the checksum of whatever it changed.
#include "targets.hpp"

#include <numeric>
#include <set>

namespace fuzz {
namespace {

nk_matrix_t view_of(const Heap &pack) {
    nk_matrix_t view{};
    require(nk_packed_view(pack.data(), &view) == NK_SUCCESS, "nk_packed_view", "refused an edited pack");
    return view;
}

// `rows` is how many the pack should have if the edit succeeds.
bool judge_edit(const char *name, const Heap &pack, size_t rows, const std::function<nk_status_t()> &edit) {
    const bool was_sealed = nk_packed_verify(pack.data(), pack.size(), nullptr) == NK_SUCCESS;
    if (!judge_writes(name, {region_of(pack)}, edit)) return false;
    require(has_structure(pack.data(), pack.size()) && view_of(pack).rows == rows, name, "left the wrong header");
    if (was_sealed)
        require(CALL(nk_packed_seal, pack.data(), nullptr) && CALL(nk_packed_verify, pack.data(), pack.size(), nullptr),
                name, "left a checksum that is out of date");
    return true;
}

// A query must find the same values for the rows that remain, in the places to which the call says it moved them.
void remove(Choices &choices, const Heap &pack, Contents contents) {
    constexpr const char *name = "nk_packed_remove";
    const nk_matrix_t view = view_of(pack);
    const Dense query(choices, is_compressed(view) ? NK_TYPE_F32 : view.type, 1, view.columns);
    const Measure measure(choices, query.in, view);
    const AllPairs before(query.in, view, measure, 0);
    const Dense ids = make_ids(choices, NK_TYPE_I64, 1, choices.extent(20), 0, view.rows);
    const size_t count = ids.in.columns;
    const auto *const rows = static_cast<const std::int64_t *>(ids.in.data);
    const std::set<size_t> removed(rows, rows + count);
    const Array<std::int64_t> from(choices, count);
    const Array<std::int64_t> to(choices, count);
    size_t moved = 0;
    if (!judge_edit(name, pack, view.rows - removed.size(),
                    [&] { return nk_packed_remove(pack.data(), rows, count, from.get(), to.get(), &moved, nullptr); }))
        return;

    std::vector<size_t> origins(view.rows - removed.size());
    std::iota(origins.begin(), origins.end(), size_t{0});
    for (size_t move = 0; move < moved; ++move)
        origins.at(static_cast<size_t>(to[move])) = static_cast<size_t>(from[move]);
    std::set<size_t> all = removed;
    all.insert(origins.begin(), origins.end());
    require(all.size() == view.rows && (all.empty() || *all.rbegin() < view.rows), name, "lost or kept the wrong row");
    if (before.is_refused || contents == Contents::forged) return;
    const AllPairs after(query.in, view_of(pack), measure, 0);
    for (size_t row = 0; row < origins.size(); ++row)
        require(are_alike(after.of(0, row), before.of(0, origins[row])), name, "changed a row that it kept");
}

void reserve(Choices &choices, const Heap &pack, const nk_packed_info_t &info) {
    const size_t capacity = choices.spoiled(choices.below(info.capacity + 40));
    const nk_compression_t compression{sizeof compression, nk_type_bits(info.type), nullptr};
    size_t bytes = 0;
    if (info.kind == NK_PACK_COMPRESSED ? !CALL(nk_compressed_pack_size, &compression, capacity, info.depth, &bytes)
                                        : !CALL(nk_pack_size, info.type, capacity, info.depth, &bytes))
        return;
    const Heap other(choices, bytes);
    if (CALL(nk_packed_reserve, pack.data(), capacity, other.data(), bytes) && !has_structure(other.data(), bytes))
        fail("nk_packed_reserve", "made a pack that does not verify");
    judge_edit("nk_packed_reserve", pack, view_of(pack).rows,
               [&] { return nk_packed_reserve(pack.data(), capacity, pack.data(), pack.size()); });
}

} // namespace

void use_edits(Choices &choices, const Heap &pack, const nk_packed_info_t &info, Contents contents) {
    void *const packed = pack.data();
    const auto rows = [&] { return view_of(pack).rows; };
    const Dense source(choices, any_element_type(choices), choices.extent(20), info.depth);
    const size_t first = choices.spoiled(choices.below(rows()));
    judge_edit("nk_packed_replace", pack, rows(),
               [&] { return nk_packed_replace(packed, first, &source.in, Options(choices).get()); });
    judge_edit("nk_packed_append", pack, rows() + source.in.rows,
               [&] { return nk_packed_append(packed, &source.in, Options(choices).get()); });
    judge_edit("nk_packed_swap_remove", pack, rows() - 1,
               [&] { return nk_packed_swap_remove(packed, choices.spoiled(choices.below(rows()))); });
    attempt([&] { remove(choices, pack, contents); });
    const size_t kept = choices.spoiled(rows() - choices.below(rows() + 1));
    judge_edit("nk_packed_truncate", pack, kept, [&] { return nk_packed_truncate(packed, kept); });
    reserve(choices, pack, info);
}

} // namespace fuzz
