// Sealed packs have the bytes that the format specifies, and verifying refuses any others without reading past them.
#include "ops/pack/saved.hpp"
#include "ops/search/ranking.hpp"
#include "support/checksum.hpp"
#include "support/expect.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <set>

using namespace support;
using reference::header_bytes;
using reference::panel_rows;

namespace {

constexpr std::size_t type_offset = 20;
constexpr std::size_t rows_offset = 24; // then the depth, the capacity and the size
constexpr std::size_t seal_offset = 120;
constexpr std::size_t entry_bytes = 8;

// 2^32 plus the CRC-32 of RFC 1952.
std::uint64_t checksum(const std::uint8_t *bytes, std::size_t size) {
    return (std::uint64_t{1} << 32) + crc32(0, {bytes, size});
}

void put(Bytes &bytes, std::size_t offset, std::uint64_t value, std::size_t width = 8) {
    for (std::size_t at = 0; at < width; ++at) bytes.at(offset + at) = static_cast<std::uint8_t>(value >> 8 * at);
}

void put_shape(Bytes &bytes, nk_type_t type, std::size_t rows, std::size_t depth, std::size_t capacity,
               std::size_t size) {
    put(bytes, type_offset, type, 4);
    std::size_t field = 0;
    for (const std::size_t value : {rows, depth, capacity, size}) put(bytes, rows_offset + 8 * field++, value);
}

std::size_t chunk_bytes(nk_type_t type, std::size_t depth) {
    const std::size_t panel = reference::panels(Matrix(type, 0, depth), panel_rows).size();
    return std::max<std::size_t>(1, 262'144 / panel) * panel;
}

Bytes specified(const Matrix &source, std::size_t capacity) {
    const Bytes panels = reference::panels(source, capacity);
    Bytes bytes = {0x89, 'N', 'K', 'P', 'A', 'C', 'K', '\n', 1, 0, 0, 0, 1, 0, 0, 0, NK_PACK_MATRIX};
    bytes.resize(header_bytes);
    bytes.insert(bytes.end(), panels.begin(), panels.end());
    const std::size_t chunk = chunk_bytes(source.type, source.columns);
    for (std::size_t at = 0; at < panels.size(); at += chunk) {
        bytes.resize(bytes.size() + entry_bytes);
        put(bytes, bytes.size() - entry_bytes, checksum(&panels[at], std::min(chunk, panels.size() - at)));
    }
    put_shape(bytes, source.type, source.rows, source.columns, capacity, bytes.size());
    put(bytes, seal_offset, checksum(bytes.data(), seal_offset));
    return bytes;
}

// A sealed pack of four chunks, of which the last is short and holds no row.
struct Sample {
    static constexpr std::size_t depth = 1000;
    static constexpr std::size_t chunk_rows = 64;
    static constexpr std::size_t chunks = 4;
    static constexpr std::size_t rows = 2 * chunk_rows + 21;
    static constexpr std::size_t capacity = 3 * chunk_rows + 5;

    Random random{350};
    Matrix source = random.matrix(NK_TYPE_F32, rows, depth);
    Stored row{random.matrix(NK_TYPE_F32, 1, depth)};
    Bytes bytes = sealed(pack(Stored(source), NK_TYPE_NONE, capacity));
    std::size_t chunk = chunk_bytes(NK_TYPE_F32, depth);
    std::size_t table = bytes.size() - chunks * entry_bytes;
};

// Makes the whole pages within [begin, end) of a buffer that starts on a page inaccessible, while it lives.
class Hidden {
  public:
    Hidden(const Buffer &buffer, std::size_t begin, std::size_t end) {
        const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
        const std::size_t first = (begin + page - 1) / page * page;
        start_ = buffer.data() + first;
        size_ = end / page * page - first;
        REQUIRE(mprotect(start_, size_, PROT_NONE) == 0);
    }
    Hidden(const Hidden &) = delete;
    ~Hidden() { mprotect(start_, size_, PROT_READ | PROT_WRITE); }

  private:
    std::uint8_t *start_;
    std::size_t size_;
};

nk_status_t verify_flipped(const Buffer &packed, std::size_t bit) {
    packed.data()[bit / 8] ^= 1U << bit % 8;
    const nk_status_t status = verify(packed);
    packed.data()[bit / 8] ^= 1U << bit % 8;
    return status;
}

// Searches and edits a pack whose contents may be anything. The values mean nothing, but the ids must be rows.
void use(Random &random, const Buffer &packed) {
    const nk_matrix_t view = view_of(packed.data());
    const Stored queries(random.matrix(view.type, 4, view.columns));
    nk_search_t search{};
    search.size = sizeof search;
    search.metric = static_cast<nk_metric_t>(random.below(4));
    nk_type_t type = NK_TYPE_NONE;
    succeed(nk_result_type(search.metric, view.type, view.type, &type));
    const StoredRanking output(type, 4, 3);
    succeed(nk_search(queries.input(), &view, &search, output.values.output(), output.ids.output(), nullptr));
    for (const double id : output.ids.read().values()) REQUIRE((id >= -1 && id < static_cast<double>(view.rows)));

    succeed(nk_convert(&view, Stored(unwritten(NK_TYPE_F32, view.rows, view.columns)).output(), nullptr));
    if (view.rows > 4) {
        succeed(nk_packed_swap_remove(packed.data(), 1));
        succeed(nk_packed_truncate(packed.data(), view.rows - 4));
        succeed(nk_packed_append(packed.data(), queries.input(), nullptr));
    }
    succeed(nk_packed_seal(packed.data(), nullptr));
    succeed(verify(packed, NK_FLAG_STRUCTURE_ONLY));
}

} // namespace

TEST_CASE("A sealed pack has the specified bytes", "[seal][same-bits]") {
    REQUIRE(checksum(reinterpret_cast<const std::uint8_t *>("123456789"), 9) == 0x1CBF43926); // the usual check value
    Random random(351);
    for (const nk_type_t type : reference::packable_types()) {
        for (const Shape shape : {Shape{0, 0, 7}, Shape{3, 3, 0}, Shape{19, 40, 77}}) {
            const Matrix source = random.matrix(type, shape.rows, shape.depth, Fill::any_bits);
            CAPTURE(describe(source));
            const Buffer packed(sealed(pack(Stored(source), type, shape.columns)), random.below(64));
            expect_same(packed.read(), specified(source, shape.columns));
            succeed(verify(packed));
        }
    }
    const Matrix deep = random.matrix(NK_TYPE_F64, 17, 2100); // a panel is larger than 256 KiB
    expect_same(sealed(pack(Stored(deep))), specified(deep, deep.rows));
}

TEST_CASE("Sealing and verifying take threads and report progress", "[seal][once]") {
    const Sample sample;
    const Bytes expected = specified(sample.source, Sample::capacity);
    const Pool pool = make_pool(3);
    for (const nk_executor_t *executor : {nk_pool_executor(nullptr), nk_pool_executor(pool.get())}) {
        const Buffer packed(pack(Stored(sample.source), NK_TYPE_NONE, Sample::capacity));
        nk_options_t options = make_options(0, executor);
        options.progress = [](void *, double) { return 1; };
        expect_error(nk_packed_seal(packed.data(), &options), NK_ERROR_CANCELLED, "progress");
        expect_error(nk_packed_verify(expected.data(), expected.size(), &options), NK_ERROR_CANCELLED, "progress");

        double done = 0;
        options.progress_context = &done;
        options.progress = [](void *latest, double fraction) {
            *static_cast<double *>(latest) = fraction;
            return 0;
        };
        succeed(nk_packed_seal(packed.data(), &options));
        CHECK(std::exchange(done, 0) == 1);
        expect_same(packed.read(), expected);
        succeed(nk_packed_verify(packed.data(), packed.size(), &options));
        CHECK(done == 1);
        packed.data()[sample.table - 1] ^= 1;
        expect_error(nk_packed_verify(packed.data(), packed.size(), &options), NK_ERROR_PACK_CORRUPT, "checksum");
    }
    const nk_options_t mirror = make_options(NK_FLAG_MIRROR);
    expect_error(nk_packed_seal(Buffer(expected).data(), &mirror), NK_ERROR_INVALID_OPTION, "flags");
    expect_error(verify(Buffer(expected), NK_FLAG_MIRROR), NK_ERROR_INVALID_OPTION, "flags");
    expect_error(nk_packed_verify(nullptr, expected.size(), nullptr), NK_ERROR_NULL_POINTER, "packed");
}

TEST_CASE("A saved pack that is mapped read-only can be verified, searched and sealed again", "[seal]") {
    Sample sample;
    std::FILE *file = std::tmpfile();
    REQUIRE(file != nullptr);
    const std::size_t size = sample.bytes.size();
    REQUIRE(write(fileno(file), sample.bytes.data(), size) == static_cast<ssize_t>(size));
    void *mapped = mmap(nullptr, size, PROT_READ, MAP_SHARED, fileno(file), 0);
    std::fclose(file);
    REQUIRE(mapped != MAP_FAILED);
    succeed(nk_packed_verify(mapped, size, nullptr));
    succeed(nk_packed_seal(mapped, nullptr));

    const Search search({wide_f32(), sample.random.matrix(NK_TYPE_F32, 3, Sample::depth), sample.source},
                        NK_METRIC_ANGULAR);
    const nk_matrix_t view = view_of(mapped);
    const StoredRanking output = search.make_output(10);
    succeed(nk_search(search.queries.input(), &view, &search.settings, output.values.output(), output.ids.output(),
                      nullptr));
    CHECK(difference(output.read(), search.expected(10)) == "");
    munmap(mapped, size);
}

TEST_CASE("An edit unseals a pack, and neither it nor resealing reads the other chunks", "[seal][once]") {
    const Sample sample;
    const std::vector<std::function<nk_status_t(void *)>> edits = {
        [&](void *packed) { return nk_packed_append(packed, sample.row.input(), nullptr); },
        [&](void *packed) { return nk_packed_replace(packed, 3, sample.row.input(), nullptr); },
        [&](void *packed) { return nk_packed_swap_remove(packed, 3); },
        [&](void *packed) { return nk_packed_truncate(packed, Sample::rows - 20); },
    };
    for (std::size_t edit = 0; edit < edits.size(); ++edit) {
        CAPTURE(edit);
        const Buffer packed(sample.bytes, 0);
        {
            const Hidden second(packed, header_bytes + sample.chunk, header_bytes + 2 * sample.chunk);
            const Hidden last(packed, header_bytes + 3 * sample.chunk, sample.table);
            succeed(edits[edit](packed.data()));
            expect_error(verify(packed), NK_ERROR_PACK_UNSEALED, "packed");
            succeed(verify(packed, NK_FLAG_STRUCTURE_ONLY));
            succeed(nk_packed_seal(packed.data(), nullptr));
        }
        succeed(verify(packed));
    }
    expect_error(verify(Buffer(pack(sample.row))), NK_ERROR_PACK_UNSEALED, "packed");
}

TEST_CASE("Resealing does not bless damage to a chunk that no edit changed", "[seal][once]") {
    const Sample sample;
    const Buffer packed(sample.bytes);
    packed.data()[header_bytes + sample.chunk] ^= 1;
    const Buffer larger(pack_size(NK_TYPE_F32, 2 * Sample::capacity, Sample::depth));
    succeed(nk_packed_reserve(packed.data(), 2 * Sample::capacity, larger.data(), larger.size()));
    succeed(nk_packed_append(larger.data(), sample.row.input(), nullptr));
    succeed(nk_packed_seal(larger.data(), nullptr));
    expect_error(verify(larger), NK_ERROR_PACK_CORRUPT, "checksum");
}

TEST_CASE("Verifying the structure reads only the header", "[seal][once]") {
    const Sample sample;
    const Buffer header(Bytes(sample.bytes.begin(), sample.bytes.begin() + header_bytes));
    const nk_options_t options = make_options(NK_FLAG_STRUCTURE_ONLY);
    CHECK(nk_packed_verify(header.data(), sample.bytes.size(), &options) == NK_SUCCESS);
}

TEST_CASE("A cut pack is refused, and bytes after a whole one are ignored", "[seal][once]") {
    Sample sample;
    std::set<std::size_t> lengths;
    for (std::size_t length = 0; length <= header_bytes + 1; ++length) lengths.insert(length);
    for (std::size_t length = sample.table - 1; length < sample.bytes.size(); ++length) lengths.insert(length);
    for (std::size_t chunk = 1; chunk < Sample::chunks; ++chunk) lengths.insert(header_bytes + chunk * sample.chunk);
    const Buffer room(sample.bytes.size());
    for (const std::size_t length : lengths) {
        CAPTURE(length);
        std::uint8_t *cut = room.data() + room.size() - length;
        std::memcpy(cut, sample.bytes.data(), length);
        for (const nk_options_t &options : {make_options(), make_options(NK_FLAG_STRUCTURE_ONLY)})
            expect_error(nk_packed_verify(cut, length, &options), NK_ERROR_PACK_TRUNCATED, "bytes");
    }
    sample.bytes.resize(sample.bytes.size() + 100, poison);
    succeed(verify(Buffer(sample.bytes)));
}

TEST_CASE("Any flipped bit is refused", "[seal][once]") {
    Sample sample;
    const Buffer packed(sample.bytes);
    for (std::size_t bit = 0; bit < 8 * header_bytes; ++bit) {
        CAPTURE(bit);
        const std::size_t byte = bit / 8;
        const bool later_version = bit > 8 * reference::version_offset && byte < reference::version_offset + 4;
        const nk_status_t expected = later_version ? NK_ERROR_PACK_VERSION : NK_ERROR_PACK_CORRUPT;
        CHECK(verify_flipped(packed, bit) == (byte < reference::version_offset ? NK_ERROR_NOT_A_PACK : expected));
    }
    std::set<std::size_t> bits = {8 * header_bytes, 8 * sample.table - 1};
    for (std::size_t bit = 8 * sample.table; bit < 8 * packed.size(); ++bit) bits.insert(bit);
    for (int count = 0; count < 300; ++count)
        bits.insert(8 * header_bytes + sample.random.below(8 * (sample.table - header_bytes)));
    for (const std::size_t bit : bits) {
        CAPTURE(bit);
        CHECK(verify_flipped(packed, bit) == NK_ERROR_PACK_CORRUPT);
    }
    succeed(verify(packed));
}

TEST_CASE("Later versions and foreign bytes are refused with the reason", "[seal][once]") {
    Sample sample;
    put(sample.bytes, reference::version_offset, 2, 4);
    put(sample.bytes, seal_offset, checksum(sample.bytes.data(), seal_offset));
    for (const nk_flags_t flags : {nk_flags_t{0}, nk_flags_t{NK_FLAG_STRUCTURE_ONLY}}) {
        expect_error(verify(Buffer(sample.bytes), flags), NK_ERROR_PACK_VERSION, "version");
        for (const Bytes &foreign : {Bytes(4096, 0), Bytes(header_bytes, poison), Bytes(20, 'x')})
            expect_error(verify(Buffer(foreign), flags), NK_ERROR_NOT_A_PACK, "packed");
    }
}

TEST_CASE("Any bytes whose structure passes are safe to use", "[seal]") {
    Random random(352);
    const std::vector<nk_type_t> types = reference::packable_types();
    const Bytes header = specified(Matrix(NK_TYPE_F32, 0, 0), 0);
    int accepted = 0;
    int refused = 0;
    for (int trial = 0; trial < 300; ++trial) {
        // A consistent shape over junk, and then often one field that is changed a little or a lot.
        const bool screened = trial % 30 == 0;
        const nk_type_t type = screened ? nk_type_t{NK_TYPE_F32} : types.at(random.below(types.size()));
        const std::size_t capacity = screened ? 5000 : random.below(70);
        const std::size_t depth = random.below(screened ? 10 : 40);
        Bytes bytes = header;
        for (const reference::Code junk :
             random.matrix(NK_TYPE_U8, 1, pack_size(type, capacity, depth) - header_bytes).codes)
            bytes.push_back(static_cast<std::uint8_t>(junk));
        put_shape(bytes, type, screened ? capacity : random.below(capacity + 1), depth, capacity, bytes.size());
        put(bytes, seal_offset, 0);
        if (trial % 3 != 0) {
            const std::size_t field = random.below(5);
            const std::size_t byte = field == 4 ? type_offset : rows_offset + 8 * field + trial % 2 * random.below(8);
            bytes[byte] ^= 1U << random.below(8);
        }
        CAPTURE(trial);
        const Buffer packed(bytes);
        if (verify(packed, NK_FLAG_STRUCTURE_ONLY) != NK_SUCCESS) {
            ++refused;
        } else if (view_of(packed.data()).columns < 1000) { // a pack with no capacity may have any depth
            ++accepted;
            use(random, packed);
        }
    }
    CHECK(accepted > 100);
    CHECK(refused > 100);
}
