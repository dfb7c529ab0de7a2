// After any edits, a pack has the bytes that packing its rows afresh would give.
#include "ops/pack/saved.hpp"
#include "ops/search/ranking.hpp"
#include "support/expect.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>

using namespace support;

namespace {

// A pack, and the plain matrix to which the same edits are made.
class EditedPack {
  public:
    // With `bits`, the pack is compressed.
    EditedPack(Random &random, nk_type_t type, std::size_t depth, const nk_executor_t *executor, std::size_t bits)
        : random_(random), options_(make_options(0, executor)), model_(random.matrix(type, random.below(60), depth)),
          capacity_(model_.rows + random.below(60)), bits_(bits), center_(random.matrix(NK_TYPE_F32, 1, depth)),
          packed_(fresh()) {}

    // Makes a random edit, and returns its name.
    const char *edit() {
        switch (random_.below(10)) {
        case 0:
        case 1: append(); return "append";
        case 2: replace(); return "replace";
        case 3: swap_remove(); return "swap-remove";
        case 4: truncate(); return "truncate";
        case 5: reserve(false); return "reserve";
        case 6: reserve(true); return "reserve in place";
        case 7: remove(); return "remove";
        default: succeed(nk_packed_seal(packed_.data(), &options_)); return "seal";
        }
    }

    // A copy is sealed, so that the original goes on with whatever checksums the edits have left.
    void expect_fresh() const {
        expect_same(sealed(packed_.read()), sealed(fresh()));
        const nk_status_t status = verify(packed_);
        REQUIRE((status == NK_SUCCESS || status == NK_ERROR_PACK_UNSEALED));
    }

  private:
    [[nodiscard]] Bytes fresh() const {
        return bits_ != 0 ? compress(Stored(model_), bits_, &center_, capacity_)
                          : pack(Stored(model_), NK_TYPE_NONE, capacity_);
    }

    void resize(std::size_t rows) {
        model_.rows = rows;
        model_.codes.resize(rows * model_.columns);
    }

    // New rows from `first` on, which are put in the model and returned in any layout, sometimes as another type.
    Stored new_rows(std::size_t first, std::size_t count) {
        const nk_type_t type = random_.below(4) == 0 ? nk_type_t{NK_TYPE_F32} : model_.type;
        const Matrix rows =
            random_.matrix(type, count, model_.columns, random_.below(4) == 0 ? Fill::any_bits : Fill::ordinary);
        model_.put_rows(first, rows.converted(model_.type));
        return Stored(rows, random_.input_layout());
    }

    void append() {
        const std::size_t first = model_.rows;
        resize(first + random_.below(capacity_ - first + 1));
        succeed(nk_packed_append(packed_.data(), new_rows(first, model_.rows - first).input(), &options_));
    }

    void replace() {
        const std::size_t first = random_.below(model_.rows + 1);
        const Stored source = new_rows(first, random_.below(model_.rows - first + 1));
        succeed(nk_packed_replace(packed_.data(), first, source.input(), &options_));
    }

    void swap_remove() {
        if (model_.rows == 0) return;
        const std::size_t last = model_.rows - 1;
        const std::size_t row = random_.below(4) == 0 ? last : random_.below(model_.rows);
        model_.put_rows(row, model_.row_range(last, 1));
        resize(last);
        succeed(nk_packed_swap_remove(packed_.data(), row));
    }

    // The model follows the moves that the call reports, and must then hold just the rows that were not removed.
    void remove() {
        std::vector<std::int64_t> rows(random_.below(model_.rows + 1));
        for (std::int64_t &row : rows) row = static_cast<std::int64_t>(random_.below(model_.rows));
        std::vector<std::int64_t> from(rows.size());
        std::vector<std::int64_t> to(rows.size());
        std::size_t moved = 0;
        succeed(nk_packed_remove(packed_.data(), rows.data(), rows.size(), from.data(), to.data(), &moved, nullptr));
        std::vector<std::int64_t> origins(model_.rows);
        std::iota(origins.begin(), origins.end(), 0);
        std::vector<std::int64_t> kept = origins;
        std::erase_if(kept, [&](std::int64_t row) { return std::ranges::count(rows, row) != 0; });
        for (std::size_t move = 0; move < moved; ++move) {
            origins.at(to[move]) = from[move];
            model_.put_rows(to[move], model_.row_range(from[move], 1));
        }
        origins.resize(kept.size());
        REQUIRE(std::ranges::is_permutation(origins, kept));
        resize(kept.size());
    }

    void truncate() {
        resize(model_.rows + 1 - random_.extent(model_.rows + 1));
        succeed(nk_packed_truncate(packed_.data(), model_.rows));
    }

    void reserve(bool in_place) {
        capacity_ = random_.below(4) == 0 ? model_.rows : model_.rows + random_.below(60);
        const std::size_t size = bits_ != 0 ? compressed_size(bits_, capacity_, model_.columns)
                                            : pack_size(model_.type, capacity_, model_.columns);
        Bytes bytes = in_place ? packed_.read() : Bytes();
        bytes.resize(std::max(bytes.size(), size), poison);
        const Buffer target(bytes);
        succeed(nk_packed_reserve(in_place ? target.data() : packed_.data(), capacity_, target.data(), size));
        bytes = target.read();
        bytes.resize(size);
        packed_ = Buffer(bytes, random_.below(2) == 0 ? at_end : random_.below(64));
    }

    Random &random_;
    nk_options_t options_;
    Matrix model_;
    std::size_t capacity_;
    std::size_t bits_;
    Stored center_;
    Buffer packed_;
};

void expect_edits(Random &random, nk_type_t type, std::size_t depth, int steps, const nk_executor_t *executor,
                  std::size_t bits = 0) {
    EditedPack edited(random, type, depth, executor, bits);
    for (int step = 0; step < steps; ++step) {
        const char *edit = edited.edit();
        CAPTURE(nk_type_name(type), depth, step, edit);
        edited.expect_fresh();
    }
}

} // namespace

TEST_CASE("Edits leave the bytes of a fresh pack", "[edit]") {
    Random random(340);
    for (const nk_type_t type : reference::packable_types())
        for (const std::size_t depth : {random.below(4), 5 + random.below(70)})
            expect_edits(random, type, depth, 40, nullptr);
}

TEST_CASE("Edits leave the bytes of a fresh pack across chunks, with threads", "[edit][slow]") {
    Random random(341);
    const Pool pool = make_pool(3);
    expect_edits(random, NK_TYPE_F64, 700, 50, nk_pool_executor(pool.get()));  // two panels in a chunk
    expect_edits(random, NK_TYPE_F32, 2100, 12, nk_pool_executor(pool.get())); // one
}

TEST_CASE("A search during appends sees only complete rows", "[edit]") {
    Random random(342);
    constexpr std::size_t rows = 600;
    constexpr std::size_t k = 5;
    for (const Kernel &kernel : {wide_f32(), kernel_for(NK_TYPE_I8, NK_TYPE_I8, NK_TYPE_I32),
                                 kernel_for(NK_TYPE_U4, NK_TYPE_U4, NK_TYPE_U32)}) {
        const Product product = random_product(random, kernel, {2, rows, 50});
        const Search whole(product, NK_METRIC_EUCLIDEAN, {{}, {Order::compact}});
        const Buffer packed(pack(Stored(product.b.row_range(0, 0)), NK_TYPE_NONE, rows), 0);
        std::atomic<std::size_t> searched = 0;
        std::vector<std::pair<std::size_t, Ranking>> found;
        const auto append = [&] {
            for (std::size_t first = 0; first < rows; first += 3) {
                succeed(nk_packed_append(packed.data(), Stored(product.b.row_range(first, 3)).input(), nullptr));
                while (first % 60 == 0 && searched < first) std::this_thread::yield(); // the reader must keep up
            }
        };
        const auto search = [&] {
            while (searched < rows) {
                const nk_matrix_t view = view_of(packed.data());
                const StoredRanking output = whole.make_output(k);
                succeed(nk_search(whole.queries.input(), &view, &whole.settings, output.values.output(),
                                  output.ids.output(), nullptr));
                if (searched.exchange(view.rows) != view.rows) found.emplace_back(view.rows, output.read());
                std::this_thread::yield();
            }
        };
        run_at_once(2, [&](std::size_t thread) {
            try {
                thread == 0 ? append() : search();
            } catch (...) {
                searched = SIZE_MAX; // releases the other thread
                throw;
            }
        });

        REQUIRE(found.size() >= rows / 60 - 1);
        const Matrix distances = whole.distances();
        for (const auto &[seen, ranking] : found) {
            CAPTURE(describe(kernel), seen);
            Ranking all{distances.block(0, 2, 0, seen), Matrix(NK_TYPE_I64, 2, seen)};
            for (std::size_t at = 0; at < all.ids.codes.size(); ++at) all.ids.codes[at] = at % seen;
            CHECK(seen % 3 == 0);
            CHECK(difference(ranking, best_of(NK_METRIC_EUCLIDEAN, all, k)) == "");
        }
    }
}

TEST_CASE("A refused edit names its argument and leaves the bytes", "[edit][once]") {
    Random random(343);
    const Bytes before = sealed(pack(Stored(random.matrix(NK_TYPE_F32, 20, 6)), NK_TYPE_NONE, 22));
    const Buffer buffer(before);
    void *packed = buffer.data();
    const Stored three(random.matrix(NK_TYPE_F32, 3, 6));
    const Stored one(random.matrix(NK_TYPE_F32, 1, 6));
    const Stored shallow(random.matrix(NK_TYPE_F32, 1, 5));
    const Buffer target(pack_size(NK_TYPE_F32, 40, 6));

    expect_error(nk_packed_append(packed, three.input(), nullptr), NK_ERROR_BUFFER_TOO_SMALL, "capacity");
    expect_error(nk_packed_replace(packed, 18, three.input(), nullptr), NK_ERROR_OUT_OF_RANGE, "first_row");
    expect_error(nk_packed_replace(packed, SIZE_MAX, three.input(), nullptr), NK_ERROR_OUT_OF_RANGE, "first_row");
    expect_error(nk_packed_swap_remove(packed, 20), NK_ERROR_OUT_OF_RANGE, "row");
    expect_error(nk_packed_truncate(packed, 21), NK_ERROR_OUT_OF_RANGE, "rows");
    expect_error(nk_packed_reserve(packed, 19, target.data(), target.size()), NK_ERROR_BUFFER_TOO_SMALL, "capacity");
    expect_error(nk_packed_reserve(packed, 40, target.data(), target.size() - 1), NK_ERROR_BUFFER_TOO_SMALL, "bytes");
    expect_error(nk_packed_reserve(packed, 40, packed, buffer.size()), NK_ERROR_BUFFER_TOO_SMALL, "bytes");
    expect_error(nk_packed_reserve(packed, SIZE_MAX, target.data(), SIZE_MAX), NK_ERROR_SIZE_OVERFLOW, "capacity");
    expect_error(nk_packed_reserve(packed, 40, nullptr, target.size()), NK_ERROR_NULL_POINTER, "target");
    expect_error(nk_packed_reserve(packed, 22, buffer.data() + 64, buffer.size()), NK_ERROR_OVERLAP, "target");

    const auto both_refuse = [&](const nk_matrix_t *source, const nk_options_t &options, nk_status_t status,
                                 const char *name) {
        expect_error(nk_packed_append(packed, source, &options), status, name);
        expect_error(nk_packed_replace(packed, 0, source, &options), status, name);
    };
    nk_matrix_t itself = view_of(packed);
    itself.rows = 2;
    both_refuse(&itself, make_options(), NK_ERROR_OVERLAP, "source");
    both_refuse(nullptr, make_options(), NK_ERROR_NULL_POINTER, "source");
    both_refuse(shallow.input(), make_options(), NK_ERROR_SHAPE_MISMATCH, "source");
    both_refuse(one.input(), make_options(NK_FLAG_MIRROR), NK_ERROR_INVALID_OPTION, "flags");
    nk_options_t options = make_options();
    options.parts = 2;
    both_refuse(one.input(), options, NK_ERROR_INVALID_OPTION, "parts");
    options = make_options();
    options.progress = [](void *, double) { return 0; };
    both_refuse(one.input(), options, NK_ERROR_INVALID_OPTION, "progress");

    for (void *foreign : {static_cast<void *>(nullptr), static_cast<void *>(target.data())}) {
        const nk_status_t status = foreign == nullptr ? NK_ERROR_NULL_POINTER : NK_ERROR_NOT_A_PACK;
        expect_error(nk_packed_append(foreign, one.input(), nullptr), status, "packed");
        expect_error(nk_packed_replace(foreign, 0, one.input(), nullptr), status, "packed");
        expect_error(nk_packed_swap_remove(foreign, 0), status, "packed");
        expect_error(nk_packed_truncate(foreign, 0), status, "packed");
        expect_error(nk_packed_reserve(foreign, 22, packed, buffer.size()), status, "packed");
        expect_error(nk_packed_seal(foreign, nullptr), status, "packed");
    }
    expect_same(buffer.read(), before);
    CHECK(is_poison(target.read()));
}

TEST_CASE("Edits of compressed vectors leave the bytes of compressing anew", "[edit][compressed]") {
    Random random(412);
    const Pool pool = make_pool(3);
    for (const std::size_t bits : {1, 4, 8})
        for (const std::size_t depth : {0, 3, 100}) expect_edits(random, NK_TYPE_F32, depth, 30, nullptr, bits);
    // At this depth a chunk holds two panels, and the basis shifts their bounds.
    expect_edits(random, NK_TYPE_F32, 6000, 30, nk_pool_executor(pool.get()), 8);
}

TEST_CASE("Removing rows refuses each bad argument, and changes nothing", "[edit][bad-input][once]") {
    const Bytes before = pack(Stored(Matrix(NK_TYPE_F32, 5, 3, {1, 2, 3, 4})));
    const Buffer packed(before);
    std::int64_t from[2];
    std::int64_t to[2];
    std::size_t moved = 0;
    for (const std::int64_t bad : {5, -1}) {
        const std::int64_t rows[] = {0, bad};
        expect_error(nk_packed_remove(packed.data(), rows, 2, from, to, &moved, nullptr), NK_ERROR_OUT_OF_RANGE,
                     "rows");
    }
    const std::int64_t rows[] = {0, 1};
    expect_error(nk_packed_remove(packed.data(), nullptr, 2, from, to, &moved, nullptr), NK_ERROR_NULL_POINTER, "rows");
    expect_error(nk_packed_remove(packed.data(), rows, 2, from, nullptr, &moved, nullptr), NK_ERROR_NULL_POINTER,
                 "moved_to");
    expect_error(nk_packed_remove(packed.data(), rows, 2, from, to, nullptr, nullptr), NK_ERROR_NULL_POINTER, "moved");
    expect_error(nk_packed_remove(packed.data(), rows, 2, from, from, &moved, nullptr), NK_ERROR_OVERLAP, "moved_from");
    expect_error(nk_packed_remove(packed.data(), rows, SIZE_MAX, from, to, &moved, nullptr), NK_ERROR_SIZE_OVERFLOW,
                 "count");
    expect_same(packed.read(), before);
}
