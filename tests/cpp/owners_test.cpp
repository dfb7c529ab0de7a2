// Views, matrices and packs: shapes, editing, saved bytes and allocators.
#include "cpp/common.hpp"

#include <map>
#include <memory_resource>

using namespace wrapper_test;

static_assert(std::is_convertible_v<View<f32>, View<const f32>> && !std::is_convertible_v<View<const f32>, View<f32>>);
static_assert(!std::is_constructible_v<View<const f32>, std::vector<f32>, std::size_t, std::size_t>);
static_assert(std::is_nothrow_move_constructible_v<Pack<u1>> && std::is_nothrow_move_assignable_v<Pack<u1>>);

namespace {

using PmrBytes = std::pmr::polymorphic_allocator<std::byte>;

// Gives bytes at odd addresses, checks what comes back, and can be made to fail.
class Resource : public std::pmr::memory_resource {
  public:
    ~Resource() override { CHECK(blocks.empty()); }

    std::map<void *, std::size_t> blocks;
    bool exhausted = false;

  private:
    void *do_allocate(std::size_t bytes, std::size_t alignment) override {
        if (exhausted) throw std::bad_alloc();
        auto *const start = new std::byte[bytes + alignment];
        std::byte *const block = start + alignment;
        blocks[block] = bytes;
        return block;
    }

    void do_deallocate(void *block, std::size_t bytes, std::size_t alignment) override {
        CHECK(blocks.at(block) == bytes);
        blocks.erase(block);
        delete[](static_cast<std::byte *>(block) - alignment);
    }

    bool do_is_equal(const memory_resource &other) const noexcept override { return this == &other; }
};

// Unlike polymorphic_allocator, it follows its container everywhere.
struct Following {
    using value_type = std::byte;
    using propagate_on_container_copy_assignment = std::true_type;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    std::byte *allocate(std::size_t count) const { return PmrBytes(resource).allocate(count); }
    void deallocate(std::byte *block, std::size_t count) const { PmrBytes(resource).deallocate(block, count); }
    bool operator==(const Following &other) const { return resource == other.resource; }

    Resource *resource;
};

template <class AnyPack>
void check_holds_points(const AnyPack &pack) {
    CHECK(reinterpret_cast<std::uintptr_t>(pack.bytes().data) % 64 == 0);
    CHECK(decoded(pack) == numbers(point_values));
}

} // namespace

TEST_CASE("views") {
    CHECK(decoded(points.transposed()) == Numbers{1, 3, 0, 0, 4, 2});
    CHECK(decoded(points.transposed().row_range(1, 1)) == Numbers{0, 4, 2});
    CHECK(decoded(View(&point_values[4], 3, 2, -8).row_range(1, 2)) == Numbers{3, 4, 1, 0});
    CHECK(decoded(View<f32>()).empty());

    i8 target[6] = {};
    convert_into(points, View(target, 2, 3).transposed());
    CHECK(View(target, 2, 3)(1, 1) == 4);

    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, View(target, 2, 4));
    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, View(point_values, 2, 2));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, points.row_range(2, 2));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, points.row_range(1, SIZE_MAX));
    CHECK_STATUS(NK_ERROR_STRIDE, View(point_values.data(), 2, 2, 0).transposed());
    CHECK_STATUS(NK_ERROR_SIZE_OVERFLOW, Matrix<f32>(SIZE_MAX / 2 + 1, 2));
}

TEST_CASE("a pack is edited like a vector") {
    auto pack = Pack<bf16>::with_capacity(1, 2);
    CHECK(pack.rows() == 0);
    pack.append(points);
    pack.append(pack);
    pack.replace(1, points.row_range(2, 1));
    pack.swap_remove(0);
    pack.truncate(4);
    const Numbers edited = {0, 2, 0, 2, 0, 2, 1, 0};
    CHECK(decoded(pack) == edited);

    pack.reserve(100);
    pack.reserve(5);
    CHECK(pack.capacity() == 100);
    const std::byte *const before = pack.bytes().data;
    pack.append(points);
    CHECK(pack.bytes().data == before);
    pack.append(pack.view().row_range(5, 1));
    CHECK(decoded(pack.view().row_range(7, 1)) == Numbers{3, 4});
    pack.truncate(4);
    pack.shrink_to_fit();

    CHECK_STATUS(NK_ERROR_SHAPE_MISMATCH, pack.append(points.transposed()));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, pack.replace(2, points));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, pack.swap_remove(4));
    CHECK_STATUS(NK_ERROR_OUT_OF_RANGE, pack.view().row_range(4, 1));
    CHECK_STATUS(NK_ERROR_SIZE_OVERFLOW, pack.reserve(SIZE_MAX));
    CHECK_STATUS(NK_ERROR_INVALID_OPTION, Pack(points, Options().part(0, 2)));
    CHECK(pack.capacity() == 4);
    CHECK(decoded(pack) == edited);
    pack.append(points.row_range(0, 1));
    CHECK(pack.capacity() == 8);
}

TEST_CASE("saved bytes are verified") {
    Pack pack(points);
    const std::byte *const data = pack.bytes().data;
    const std::size_t size = pack.bytes().size;
    CHECK_STATUS(NK_ERROR_PACK_UNSEALED, PackView<f32>(data, size));
    CHECK(PackView<f32>(data, size, Flag::structure_only).rows() == 3);

    pack.seal();
    std::vector<std::byte> saved(data, data + size);
    CHECK(decoded(PackView<f32>(saved.data(), size)) == numbers(point_values));
    check_holds_points(Pack<f32>::from_bytes(saved.data(), size));
    CHECK_STATUS(NK_ERROR_TYPE_MISMATCH, PackView<f16>(saved.data(), saved.size()));
    CHECK_STATUS(NK_ERROR_PACK_TRUNCATED, Pack<f32>::from_bytes(saved.data(), saved.size() - 1));
    saved[size / 2] ^= std::byte{1};
    CHECK_STATUS(NK_ERROR_PACK_CORRUPT, Pack<f32>::from_bytes(saved.data(), saved.size()));
}

TEST_CASE("a pack stays with its memory resource") {
    using PmrPack = Pack<f32, PmrBytes>;
    Resource first, second;
    PmrPack pack(points, {}, &first);
    check_holds_points(pack);
    CHECK(PmrPack(pack).get_allocator().resource() == std::pmr::get_default_resource());

    auto other = PmrPack::with_capacity(0, 5, &second);
    other = pack;
    check_holds_points(other);
    other = std::move(pack);
    check_holds_points(other);
    CHECK(other.get_allocator().resource() == &second);
    CHECK(pack.rows() == 0);
    CHECK_STATUS(NK_ERROR_NULL_POINTER, dots(points, pack));
    CHECK_STATUS(NK_ERROR_NULL_POINTER, pack.append(points));

    second.exhausted = true;
    CHECK_THROWS_AS(other.append(points), std::bad_alloc);
    check_holds_points(other);

    std::pmr::vector<PmrPack> packs(&first);
    packs.push_back(other);
    packs.push_back(std::move(other));
    packs.emplace_back(points, Options());
    for (const PmrPack &each : packs) {
        CHECK(each.get_allocator().resource() == &first);
        check_holds_points(each);
    }
}

TEST_CASE("an allocator that propagates follows its pack") {
    Resource first, second;
    Pack<f32, Following> pack(points, {}, {&first}), other(points.transposed(), {}, {&second});
    swap(pack, other);
    CHECK(pack.get_allocator().resource == &second);
    auto third = pack;
    pack = other;
    third = std::move(other);
    CHECK(second.blocks.empty());
    CHECK(first.blocks.size() == 2);
    check_holds_points(pack);
    check_holds_points(third);
}

TEST_CASE("results come from the given allocator") {
    Resource first, second;
    auto best = search(metric::dot, points, points, 1, {}, {}, PmrBytes(&first));
    CHECK(first.blocks.size() == 2);

    MatrixFor<f64, PmrBytes> values(1, 1, &second);
    second.exhausted = true;
    CHECK_THROWS_AS(values = best.values, std::bad_alloc);
    CHECK(values.rows() == 0);
    second.exhausted = false;
    values = best.values;
    CHECK(values.rows() == 3);
    values = std::move(best.values);
    CHECK(best.values.rows() == 0);
    CHECK(values.get_allocator().resource() == &second);
    CHECK(numbers(values) == Numbers{3, 25, 8});
}
