// What the library says about itself: its version, names and kernel table.
#include "support/catalog.hpp"
#include "support/expect.hpp"

#include <set>

using namespace support;

TEST_CASE("The version is the header's", "[info][once]") {
    CHECK(nk_version() == std::to_string(NK_VERSION_MAJOR) + "." + std::to_string(NK_VERSION_MINOR) + "." +
                              std::to_string(NK_VERSION_PATCH));
}

TEST_CASE("The library's types are the reference's", "[info][once]") {
    for (const reference::Format &format : reference::formats()) {
        REQUIRE(nk_type_name(format.type) != nullptr);
        CHECK(std::string(nk_type_name(format.type)) == format.name);
        CHECK(nk_type_bits(format.type) == static_cast<std::size_t>(format.bits));
    }
    CHECK(catalog::packable_types() == reference::packable_types());
    for (const nk_type_t type : {0, -1, reference::formats().back().type + 1, INT32_MAX, INT32_MIN}) {
        CHECK(nk_type_name(type) == nullptr);
        CHECK(nk_type_bits(type) == 0);
    }
}

TEST_CASE("Each status has a name of its own, and no other number is valid", "[info][once]") {
    const std::string unknown = "NK_UNKNOWN_STATUS";
    std::set<std::string> names = {unknown};
    for (nk_status_t status = NK_SUCCESS; status <= NK_ERROR_NOT_FINITE; ++status) {
        CHECK(names.insert(nk_status_name(status)).second);
        CHECK(nk_status_is_valid(status) == 1);
    }
    CHECK(nk_status_name(NK_SUCCESS) == std::string("NK_SUCCESS"));
    CHECK(nk_status_name(NK_ERROR_STRIDE) == std::string("NK_ERROR_STRIDE"));
    CHECK(nk_status_name(NK_ERROR_PACK_CORRUPT) == std::string("NK_ERROR_PACK_CORRUPT"));
    CHECK(nk_status_name(NK_ERROR_RANK) == std::string("NK_ERROR_RANK"));
    CHECK(nk_status_name(NK_ERROR_NOT_FINITE) == std::string("NK_ERROR_NOT_FINITE"));
    for (const nk_status_t status : {-1, NK_ERROR_NOT_FINITE + 1, 1000, INT32_MIN, INT32_MAX}) {
        CHECK(nk_status_name(status) == unknown);
        CHECK(nk_status_is_valid(status) == 0);
    }
}

TEST_CASE("The table has every promised kernel, with its depth limit", "[info][quick]") {
    CHECK(kernel_for(NK_TYPE_F64, NK_TYPE_F64, NK_TYPE_F64).max_depth == SIZE_MAX);
    CHECK(kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F64).max_depth == SIZE_MAX);
    CHECK(kernel_for(NK_TYPE_F64, NK_TYPE_F64, NK_TYPE_F64, NK_FLAG_COMPENSATED).max_depth == SIZE_MAX);
    CHECK(kernel_for(NK_TYPE_F64, NK_TYPE_F32, NK_TYPE_F64).max_depth == SIZE_MAX);
    CHECK(kernel_for(NK_TYPE_F32, NK_TYPE_F64, NK_TYPE_F64).max_depth == SIZE_MAX);
    CHECK(kernel_for(NK_TYPE_F32, NK_TYPE_U1, NK_TYPE_F32, NK_FLAG_SIGNED_BITS).max_depth == SIZE_MAX);
    for (const nk_type_t type : reference::packable_types()) {
        if (type == NK_TYPE_F64) continue;
        CAPTURE(type);
        CHECK(kernel_for(NK_TYPE_F32, type, NK_TYPE_F32).max_depth == SIZE_MAX);
        if (reference::format_of(type).is_float()) CHECK(kernel_for(type, type, NK_TYPE_F32).max_depth == SIZE_MAX);
    }
    CHECK(kernel_for(NK_TYPE_I4, NK_TYPE_I4, NK_TYPE_I32).max_depth == INT32_MAX / (8 * 8));
    CHECK(kernel_for(NK_TYPE_U4, NK_TYPE_U4, NK_TYPE_U32).max_depth == UINT32_MAX / (15 * 15));
    CHECK(kernel_for(NK_TYPE_U1, NK_TYPE_U1, NK_TYPE_U32).max_depth == UINT32_MAX);
    CHECK(kernel_for(NK_TYPE_I8, NK_TYPE_I4, NK_TYPE_I32).max_depth == INT32_MAX / (128 * 8));
    CHECK(kernel_for(NK_TYPE_I8, NK_TYPE_U4, NK_TYPE_I32).max_depth == INT32_MAX / (128 * 15));
    CHECK(kernel_for(NK_TYPE_I8, NK_TYPE_U1, NK_TYPE_I32).max_depth == INT32_MAX / 128);
    CHECK(kernel_for(NK_TYPE_I8, NK_TYPE_U1, NK_TYPE_I32, NK_FLAG_SIGNED_BITS).max_depth == INT32_MAX / 128);
    CHECK(kernel_for(NK_TYPE_I8, NK_TYPE_I8, NK_TYPE_I32).max_depth == 131'071);
    CHECK(kernel_for(NK_TYPE_U8, NK_TYPE_U8, NK_TYPE_U32).max_depth == 66'051);
    CHECK(kernel_for(NK_TYPE_U8, NK_TYPE_I8, NK_TYPE_I32).max_depth == 65'793);
    CHECK(kernel_for(NK_TYPE_I8, NK_TYPE_U8, NK_TYPE_I32).max_depth == 65'793);
}

TEST_CASE("The report names the CPU, the path and each kernel's engine, and is cut as by snprintf", "[info][quick]") {
    const std::size_t length = nk_describe(nullptr, 0);
    std::string report(length, '?');
    REQUIRE(nk_describe(report.data(), length + 1) == length);
    std::set<std::string> words = {nk_version(), nk_isa_name(), nk_cpu_name(), "tuning:"};
    for (const Kernel &kernel : kernels()) {
        words.insert({kernel.isa, kernel.engine});
        CHECK(kernel.tile_rows * kernel.tile_columns > 0);
    }
    for (const std::string &word : words) {
        CAPTURE(report, word);
        CHECK(!word.empty());
        CHECK(report.find(word) != std::string::npos);
    }
    for (const std::size_t size : {std::size_t{1}, std::size_t{10}, length}) {
        const Buffer buffer(size);
        char *text = reinterpret_cast<char *>(buffer.data());
        CHECK(nk_describe(text, size) == length);
        CHECK(text == report.substr(0, size - 1));
    }
}

TEST_CASE("Kernel queries refuse bad arguments", "[info][bad-input][once]") {
    nk_kernel_info_t kernel{};
    expect_error(nk_kernel_info(0, &kernel), NK_ERROR_INVALID_OPTION, "size");
    kernel.size = sizeof kernel;
    expect_error(nk_kernel_info(nk_kernel_count(), &kernel), NK_ERROR_OUT_OF_RANGE, "index");
    expect_error(nk_kernel_info(0, nullptr), NK_ERROR_NULL_POINTER, "info");
    CHECK(kernel.isa == nullptr);
}
