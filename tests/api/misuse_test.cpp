// Calls at the edge of what the headers allow, which must neither crash nor run on.
#include "support/expect.hpp"

#include <nkernels/nkernels.h>

using namespace support;

namespace {

nk_matrix_t rows_of(const std::vector<float> &values, std::size_t depth) {
    return {values.data(),
            NK_TYPE_F32,
            NK_STORAGE_STRIDED,
            values.size() / depth,
            depth,
            static_cast<std::ptrdiff_t>(4 * depth),
            0,
            0};
}

Bytes sealed_pack(const nk_matrix_t &source, std::size_t capacity) {
    std::size_t size = 0;
    succeed(nk_pack_size(source.type, capacity, source.columns, &size));
    Bytes packed(size);
    succeed(nk_pack(&source, NK_TYPE_NONE, capacity, packed.data(), size, nullptr));
    succeed(nk_packed_seal(packed.data(), nullptr));
    return packed;
}

} // namespace

TEST_CASE("A pack shrinks in place after its memory has", "[edit][once]") {
    const std::vector<float> values(std::size_t{1200} * 128, 1.5F);
    const nk_matrix_t source = rows_of(values, 128);
    const Bytes expected = sealed_pack(source, 1200);
    Bytes cut = sealed_pack(source, 5000);
    cut.resize(expected.size());
    const Buffer packed(cut);
    succeed(nk_packed_reserve(packed.data(), 1200, packed.data(), packed.size()));
    succeed(nk_packed_seal(packed.data(), nullptr));
    CHECK((packed.read() == expected));
}

TEST_CASE("An output over a list of ids or offsets is refused", "[once]") {
    const std::vector<float> values(8, 1);
    const nk_matrix_t source = rows_of(values, 2);
    std::int64_t ids[2] = {0, 1};
    const nk_output_t target{ids, NK_TYPE_F32, 0, 2, 2, 8, 0};
    expect_error(nk_gather_rows(&source, ids, &target, nullptr), NK_ERROR_OVERLAP, "ids");

    std::size_t offsets[3] = {0, 2, 4};
    const nk_output_t scores{offsets, NK_TYPE_F32, 0, 2, 2, 8, 0};
    expect_error(nk_maxsim(&source, offsets, &source, offsets, &scores, nullptr), NK_ERROR_OVERLAP, "query_offsets");
}

TEST_CASE("MaxSim can be cancelled inside one long query", "[search][maxsim][once]") {
    const std::vector<float> values(std::size_t{2000} * 8, 1);
    const nk_matrix_t tokens = rows_of(values, 8);
    const std::size_t offsets[2] = {0, 2000};
    float score = 0;
    const nk_output_t scores{&score, NK_TYPE_F32, 0, 1, 1, 4, 0};
    double heard = -1;
    nk_options_t options{};
    options.size = sizeof options;
    options.progress_context = &heard;
    options.progress = [](void *context, double done) {
        *static_cast<double *>(context) = done;
        return 1;
    };
    expect_error(nk_maxsim(&tokens, offsets, &tokens, offsets, &scores, &options), NK_ERROR_CANCELLED, "progress");
    CHECK((heard > 0 && heard < 1));
}

TEST_CASE("Rows without depth are not walked when there is no output", "[search][maxsim][once]") {
    const nk_matrix_t tokens{nullptr, NK_TYPE_I8, NK_STORAGE_STRIDED, std::size_t{1} << 60, 0, 0, 0, 0};
    const nk_output_t scores{nullptr, NK_TYPE_F32, 0, 0, 0, 0, 0};
    CHECK(nk_maxsim(&tokens, nullptr, &tokens, nullptr, &scores, nullptr) == NK_SUCCESS);
}
