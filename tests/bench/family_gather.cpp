// gather/     a contiguous, blocked or paged tensor into a row-major matrix, against memcpy of the same bytes
// transpose/  likewise, a column-major matrix
//
// A "cached" source and its target fit the second-level cache together. In "memory" both rotate through many copies.
#include "families.hpp"
#include "growth.hpp"

#include <nkernels/layout_copy.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <stdexcept>

namespace bench {
namespace {

constexpr size_t block = 16;

/// A layout, and the same said in plain arithmetic. The last axis is the target's columns.
struct Tensor {
    std::vector<size_t> extents;
    std::function<size_t(size_t row, size_t column)> place{};
    nk_layout_t layout{};
    std::vector<int32_t> page_ids{};
};

/// A dense tensor whose dimensions are these axes, the coarsest first.
Tensor stored_by(const std::vector<size_t> &extents, const std::vector<size_t> &axes) {
    Tensor tensor{extents};
    tensor.layout.size = sizeof tensor.layout;
    check(nk_layout_init(&tensor.layout, extents.size()));
    for (const size_t axis : axes) check(nk_layout_add_axis(&tensor.layout, axis, extents[axis]));
    return tensor;
}

// Each of these has side x side elements.

Tensor contiguous(size_t side) {
    Tensor tensor = stored_by({side, side}, {0, 1});
    tensor.place = [side](size_t row, size_t column) { return row * side + column; };
    return tensor;
}

Tensor transposed(size_t side) {
    Tensor tensor = stored_by({side, side}, {1, 0});
    tensor.place = [side](size_t row, size_t column) { return column * side + row; };
    return tensor;
}

/// NCHW16c, whose axes are in the order NHWC.
Tensor channel_blocks(size_t side) {
    constexpr size_t channels = 64;
    const size_t width = side / 8;
    Tensor tensor = stored_by({1, width, width, channels}, {0, 3, 1, 2});
    const nk_partitioning_t partitioning{4, 1, {{1, block}}, {3, 2, 1, 0}};
    check(nk_layout_set_partitioning(&tensor.layout, &partitioning, 0, nullptr));
    tensor.place = [width](size_t pixel, size_t channel) {
        return (channel / block * width * width + pixel) * block + channel % block;
    };
    return tensor;
}

Tensor tiles(size_t side) {
    Tensor tensor = stored_by({side, side}, {0, 1});
    const nk_partitioning_t partitioning{2, 2, {{1, block}, {0, block}}, {1, 0}};
    check(nk_layout_set_partitioning(&tensor.layout, &partitioning, 0, nullptr));
    tensor.place = [side](size_t row, size_t column) {
        return row / block * block * side + (column / block * block + row % block) * block + column % block;
    };
    return tensor;
}

/// Sequences of keys, in pages of 16 that lie in a random order.
Tensor paged(size_t side) {
    constexpr size_t sequences = 2;
    constexpr size_t depth = 128;
    const size_t pages = side * side / depth / block;
    Tensor tensor = stored_by({sequences, pages / sequences * block, depth}, {0, 1, 2});
    check(nk_layout_set_paging(&tensor.layout, 0, 1, block, pages));
    tensor.page_ids.resize(pages);
    std::iota(tensor.page_ids.begin(), tensor.page_ids.end(), 0);
    std::ranges::shuffle(tensor.page_ids, std::mt19937(pages));
    tensor.place = [ids = tensor.page_ids](size_t row, size_t column) {
        return (static_cast<size_t>(ids[row / block]) * block + row % block) * depth + column;
    };
    return tensor;
}

void verify_gather(const std::string &name, const Tensor &tensor, const Buffer &source, const nk_output_t &target) {
    constexpr size_t step = 61; // a prime, so the samples fall on every place within a block
    const size_t size = nk_type_bits(target.type) / 8;
    for (size_t rest = 0; rest < target.rows * target.columns; rest += step) {
        const size_t index = target.rows * target.columns - 1 - rest;
        const std::byte *expected = source.data() + tensor.place(index / target.columns, index % target.columns) * size;
        if (std::memcmp(static_cast<const std::byte *>(target.data) + index * size, expected, size) != 0)
            throw std::runtime_error(name + ": element " + std::to_string(index) + " is wrong");
    }
}

/// Hands over a verified gather, and a memcpy between the same buffers.
void with_gather(const std::string &name, const Tensor &tensor, nk_type_t type, size_t side, size_t rotation_bytes,
                 const std::function<void(const Contender &gather, const Contender &copy)> &visit) {
    const Matrix values = Matrix::random(type, side, side, 1);
    const size_t bytes = values.bytes().size();
    Rotation sources(copy_of(values.bytes()), rotation_bytes);
    Rotation targets(copy_of(Matrix(type, side, side).bytes()), rotation_bytes);

    nk_box_t box{};
    box.size = sizeof box;
    box.layout = &tensor.layout;
    box.bytes = bytes;
    box.type = type;
    box.extents = tensor.extents.data();
    box.page_ids = tensor.page_ids.data();
    box.pages_per_sequence = tensor.page_ids.size() / tensor.extents.front();
    const size_t columns = tensor.extents.back();
    const size_t rows = side * side / columns;
    nk_output_t target{nullptr, type, 0, rows, columns, static_cast<ptrdiff_t>(bytes / rows), 0};

    Contender gather{[&] {
        box.data = sources.next();
        target.data = targets.next();
        check(nk_layout_gather(&box, &target, nullptr));
    }};
    gather.run_first();
    verify_gather(name, tensor, values.bytes(), target);
    visit(gather, {[&] { std::memcpy(targets.next(), sources.next(), bytes); }});
}

void against_memcpy(Session &session, const std::string &name, const Tensor &tensor, nk_type_t type, size_t side,
                    size_t rotation_bytes) {
    const double bytes = static_cast<double>(side * side * nk_type_bits(type)) / 8;
    with_gather(name, tensor, type, side, rotation_bytes, [&](const Contender &gather, const Contender &copy) {
        session.run({.name = name, .bytes = bytes, .ours = gather, .rival = Rival{"memcpy", copy}});
    });
}

void grow_elements(Session &session, const std::string &subject, Tensor (*make)(size_t)) {
    const size_t usual_side = session.settings().quick ? 64 : 2000;
    run_growth(session, subject, std::to_string(usual_side * usual_side), [&](size_t factor, const Visit &visit) {
        const size_t side = grown_side(usual_side / block, factor, 2) * block;
        with_gather(subject, make(side), NK_TYPE_F32, side, session.settings().memory_bytes,
                    [&](const Contender &gather, const Contender & /*copy*/) { visit(gather); });
    });
}

void bench_tensors(Session &session, nk_type_t type, bool cached) {
    const auto run = [&](const char *family, const std::string &kind, Tensor (*make)(size_t), size_t side) {
        const std::string subject = kind + nk_type_name(type) + (cached ? "-cached" : "-memory");
        const std::string name = case_name(family, subject, std::to_string(side * side), 1);
        if (session.wants(name))
            against_memcpy(session, name, make(side), type, side, cached ? 0 : session.settings().memory_bytes);
    };
    const size_t byte_side = cached ? 512 : 4096; // 256 KiB and 16 MiB
    const size_t side = session.settings().quick ? 64 : byte_side / (type == NK_TYPE_F32 ? 2 : 1);
    run("gather", "contiguous-", contiguous, side);
    run("gather", "nchw16c-", channel_blocks, side);
    run("gather", "tiles-", tiles, side);
    run("gather", "paged-", paged, side);
    // Rows of a power of two fall on the same cache sets. The others straddle cache lines and end in part of a tile.
    run("transpose", "", transposed, side);
    run("transpose", "ragged-", transposed, side * 125 / 128);
}

} // namespace

void bench_gather(Session &session) {
    for (const bool cached : {true, false})
        for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_U8}) bench_tensors(session, type, cached);
    grow_elements(session, "gather-elements", tiles);
    grow_elements(session, "transpose-elements", transposed);
}

} // namespace bench
