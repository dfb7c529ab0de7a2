// What each copy must leave in memory follows from the reference's list of addresses.
#include "support/layout.hpp"

#include "support/catalog.hpp"
#include "support/layout_random.hpp"

#include <algorithm>
#include <stdexcept>

namespace support {
namespace {

using reference::outside;
using reference::volume;

nk_type_t any_copied_type(Random &random) { return any_of(random, catalog::whole_bytes(catalog::element_types())); }

bool is_packable(nk_type_t type) { return reference::format_of(type).lane_bytes != 0; }

// Half of the time the type itself.
nk_type_t partner_of(Random &random, nk_type_t type) {
    const nk_type_t other = any_copied_type(random);
    return random.below(2) == 0 && is_packable(type) && is_packable(other) ? other : type;
}

} // namespace

nk_dimension_t make_dimension(std::size_t extent, const Point &scales, std::int64_t offset, std::int64_t divisor) {
    nk_dimension_t dimension{extent, {}, {offset, 0}, {divisor, 0}, 0, 0};
    for (std::size_t axis = 0; axis < scales.size(); ++axis) dimension.scales[axis].value = scales[axis];
    return dimension;
}

nk_layout_t make_layout(std::size_t axes, const std::vector<nk_dimension_t> &dimensions) {
    nk_layout_t layout{};
    layout.size = sizeof layout;
    succeed(nk_layout_init(&layout, axes));
    for (const nk_dimension_t &dimension : dimensions) succeed(nk_layout_add_dimension(&layout, &dimension));
    return layout;
}

nk_partitioning_t make_partitioning(const std::vector<nk_piece_t> &pieces, const Extents &order) {
    nk_partitioning_t partitioning{order.size(), pieces.size(), {}, {}};
    std::ranges::copy(pieces, partitioning.pieces);
    std::ranges::copy(order, partitioning.order);
    return partitioning;
}

nk_layout_t dense_layout(const Extents &extents) {
    nk_layout_t layout = make_layout(extents.size(), {});
    for (std::size_t axis = 0; axis < extents.size(); ++axis) succeed(nk_layout_add_axis(&layout, axis, extents[axis]));
    return layout;
}

nk_layout_t strided_layout(const Extents &extents, const Point &strides, std::size_t start) {
    nk_layout_t layout = dense_layout(extents);
    succeed(nk_layout_set_strides(&layout, strides.data(), start));
    return layout;
}

nk_layout_t partitioned_layout(const Extents &extents, const nk_partitioning_t &partitioning) {
    nk_layout_t layout = dense_layout(extents);
    succeed(nk_layout_set_partitioning(&layout, &partitioning, 0, nullptr));
    return layout;
}

nk_box_t box_in(const Box &box, const Stored &buffer) {
    const nk_matrix_t &row = *buffer.input();
    const bool at_zero = box.origin == Point(box.origin.size());
    return {sizeof(nk_box_t),
            &box.layout,
            buffer.data(),
            reference::format_of(row.type).bytes(row.columns),
            row.type,
            0,
            at_zero ? nullptr : box.origin.data(),
            box.extents.data(),
            box.fill,
            box.bindings.data(),
            box.bindings.size(),
            box.page_ids.data(),
            box.pages_per_sequence};
}

BoxCopies::BoxCopies(Random &random, Box box, nk_type_t type, std::size_t row_axes, const Threading *threading)
    : random_(random), box_(std::move(box)), threading_(threading), addresses_(box_.addresses()),
      rows_(volume(std::span(box_.extents).first(row_axes))),
      columns_(volume(std::span(box_.extents).subspan(row_axes))),
      contents_(random.matrix(type, 1, reference::needed_elements(box_.layout), Fill::any_bits)),
      buffer_(contents_, {Order::compact, random.output_layout().offset}), row_axes_(row_axes) {}

bool BoxCopies::collides() const {
    std::vector<bool> taken(contents_.columns);
    for (const std::int64_t address : addresses_) {
        if (address == outside) continue;
        if (taken[address]) return true;
        taken[address] = true;
    }
    return false;
}

Matrix BoxCopies::gathered(nk_type_t target_type) const {
    Matrix result(contents_.type, rows_, columns_);
    for (std::size_t at = 0; at < addresses_.size(); ++at)
        if (addresses_[at] != outside) result.codes[at] = contents_.codes.at(addresses_[at]);
    if (target_type != result.type) result = result.converted(target_type);
    const reference::Code fill = reference::encode(result.format(), box_.fill);
    for (std::size_t at = 0; at < addresses_.size(); ++at)
        if (addresses_[at] == outside) result.codes[at] = fill;
    return result;
}

std::string BoxCopies::verdict(const std::string &name, const std::function<std::string()> &check) const {
    std::string problem;
    try {
        problem = check();
    } catch (const std::runtime_error &error) {
        problem = error.what();
    }
    if (problem.empty()) return problem;
    return name + " of " + contents_.format().name + ", " + std::to_string(row_axes_) + " row axes, " +
           (threading_ != nullptr ? threading_->name : "no options") + ": " + problem + "\n" + describe(box_);
}

std::string BoxCopies::gather_error(nk_type_t target_type, const Layout &layout) const {
    return verdict("gather to " + describe(layout), [&] {
        const nk_box_t source = box_in(box_, buffer_);
        const Stored target(unwritten(target_type, rows_, columns_), layout);
        run([&](const nk_options_t *options) { return nk_layout_gather(&source, target.output(), options); });
        return difference(target.read(), gathered(target_type));
    });
}

std::string BoxCopies::scatter_error(nk_type_t source_type, const Layout &layout) const {
    return verdict("scatter from " + describe(layout), [&]() -> std::string {
        const Matrix values = random_.matrix(source_type, rows_, columns_, Fill::any_bits);
        const Stored source(values, layout);
        const Stored buffer(contents_);
        const nk_box_t target = box_in(box_, buffer);
        const Call call = [&](const nk_options_t *options) {
            return nk_layout_scatter(source.input(), &target, options);
        };
        Matrix expected = contents_;
        if (collides()) {
            if (call(nullptr) != NK_ERROR_OVERLAP) return "a collision was not refused";
        } else {
            run(call);
            const Matrix converted = values.converted(contents_.type);
            for (std::size_t at = 0; at < addresses_.size(); ++at)
                if (addresses_[at] != outside) expected.codes.at(addresses_[at]) = converted.codes[at];
        }
        return difference(buffer.read(), expected);
    });
}

std::string BoxCopies::pack_error(nk_type_t packed_type, std::size_t spare_rows) const {
    return verdict("pack as type " + std::to_string(packed_type), [&]() -> std::string {
        const std::size_t capacity = spare_rows == 0 ? 0 : rows_ + spare_rows;
        const Bytes expected = pack(Stored(gathered(contents_.type)), packed_type, capacity);
        const nk_box_t source = box_in(box_, buffer_);
        const Buffer packed(expected.size());
        run([&](const nk_options_t *options) {
            return nk_layout_pack(&source, row_axes_, packed_type, capacity, packed.data(), packed.size(), options);
        });
        const Bytes actual = packed.read();
        if (actual == expected) return {};
        return "byte " + std::to_string(std::ranges::mismatch(actual, expected).in1 - actual.begin()) + " differs";
    });
}

void BoxCopies::run(const Call &call) const {
    threading_ != nullptr ? threading_->run(call, 0) : succeed(call(nullptr));
}

std::string copies_error(Random &random, const Box &box, const Threading *threading) {
    const nk_type_t type = any_copied_type(random);
    const BoxCopies copies(random, box, type, random.below(box.extents.size() + 1), threading);
    const auto matrix_layout = [&] { return random.below(2) == 0 ? Layout{} : random.output_layout(); };
    const nk_type_t target_type = partner_of(random, type);
    std::string problem = copies.gather_error(target_type, matrix_layout());
    const nk_type_t source_type = partner_of(random, type);
    if (problem.empty()) problem = copies.scatter_error(source_type, matrix_layout());
    if (!problem.empty() || !is_packable(type)) return problem;
    const nk_type_t packed_type = random.below(2) == 0 ? NK_TYPE_NONE : any_of(random, reference::packable_types());
    return copies.pack_error(packed_type, random.below(2) * 19);
}

std::string compaction_error(const Box &box) {
    nk_compaction_t actual{};
    actual.size = sizeof actual;
    Box cells{make_layout(1, {}), box.extents};
    succeed(nk_layout_compaction(&box.layout, box.extents.data(), box.origin.data(), box.bindings.data(),
                                 box.bindings.size(), &actual, &cells.layout));
    const nk_compaction_t expected = reference::compaction(box.layout, box.extents);
    const auto complain = [&](const char *what, std::size_t d) {
        return std::string(what) + " in dimension " + std::to_string(d) + ": first " +
               std::to_string(actual.firsts[d]) + ", step " + std::to_string(actual.steps[d]) + ", cells " +
               std::to_string(actual.cells[d]) + "\n" + describe(box) + "\nbecame" + describe(cells);
    };
    const std::size_t count = box.layout.dimension_count;
    for (std::size_t d = 0; d < count; ++d)
        if (actual.steps[d] != expected.steps[d] || actual.cells[d] != expected.cells[d])
            return complain("not the formula", d);

    Point point = box.origin;
    for (std::int64_t address : cells.addresses()) {
        if (address == outside) return complain("a read is out of bounds", 0);
        for (std::size_t d = count; d-- > 0;) {
            const auto cell = static_cast<std::int64_t>(address % actual.cells[d] * actual.steps[d]);
            if (actual.firsts[d] + cell != reference::index_of(box.layout.dimensions[d], point, box.bindings))
                return complain("a wrong cell", d);
            address /= static_cast<std::int64_t>(actual.cells[d]);
        }
        reference::advance(point, box.origin, box.extents);
    }
    return {};
}

std::string fit_error(Random &random, std::size_t &served) {
    Extents extents(1 + random.below(3));
    for (std::size_t &extent : extents) extent = any_of(random, Extents{1, 2, 3, 4, 6, 8, 12});
    const nk_partitioning_t partitioning = random_partitioning(random, extents);
    Box box{partitioned_layout(extents, partitioning), extents};
    Extents &tile = box.extents;
    for (std::size_t &extent : tile) extent = any_divisor(random, extent);
    const auto complain = [&](const char *what) { return what + describe(box); };

    const bool holds = nk_layout_holds(&partitioning, extents.data(), tile.data(), nullptr) == NK_SUCCESS;
    const bool serves = nk_layout_serves(&partitioning, extents.data(), tile.data(), nullptr) == NK_SUCCESS;
    const bool runs = reference::tiles_are_runs(partitioning, extents, tile);
    if (nk_layout_stores(&partitioning, extents.data(), nullptr) != NK_SUCCESS) return complain("not stored");
    if (holds && !runs) return complain("held, but not in runs");
    if (runs && !holds && partitioning.piece_count == 0) return complain("in runs that cut no piece, but not held");
    if (serves && !holds) return complain("served, but not held");
    served += serves ? 1 : 0;

    Extents loaded(tile.size());
    const bool loads = nk_layout_vector_tile(&box.layout, volume(tile), loaded.data(), nullptr) == NK_SUCCESS;
    if (serves && (!loads || loaded != tile)) return complain("served, but not the vector tile");
    if (loads && (volume(loaded) != volume(tile) || !reference::tiles_are_runs(partitioning, extents, loaded)))
        return complain("the vector tile of this width is not what a load brings");
    return {};
}

} // namespace support
