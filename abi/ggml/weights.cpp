#include "weights.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <fstream>
#include <mutex>
#include <nkernels/nkernels.h>
#include <string>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

namespace nk::plugin {
namespace {

constexpr size_t huge_page_bytes = size_t{2} << 20;
// A smaller tensor is packed sooner than threads would start. More threads than these only wait for memory.
constexpr size_t threaded_bytes = size_t{1} << 20;
constexpr size_t most_loading_threads = 8;

// A reader takes one of these, so that threads seldom share a cache line. Restoring takes them all.
struct alignas(64) PackMutex : std::shared_mutex {};
std::array<PackMutex, 32> pack_mutexes;
std::atomic<size_t> packed_matrices;
std::atomic<size_t> packed_bytes;

// The room for a tensor's pack, or 0 if it gets none.
size_t pack_bytes(const ggml_tensor &tensor) {
    if (!is_weight_type(tensor.type) || tensor.view_src != nullptr || tensor.ne[3] != 1) return 0;
    const Weights weights(tensor, &tensor, false); // any address will do, since a size query reads no weights
    size_t bytes = 0;
    return nk_encoded_pack_size(&weights.matrix, &bytes) == NK_SUCCESS ? bytes : 0;
}

// The bytes of a packed tensor as its file has them.
std::vector<char> unpacked(const ggml_tensor &tensor) {
    std::vector<char> bytes(host.bytes_of(&tensor));
    const Weights weights(tensor);
    const bool is_plain = tensor.nb[1] == tensor.nb[0] * static_cast<size_t>(tensor.ne[0]);
    const nk_output_t target{bytes.data(),
                             is_plain ? weights.matrix.type : NK_TYPE_U8,
                             0,
                             weights.matrix.rows,
                             is_plain ? weights.matrix.columns : tensor.nb[1],
                             static_cast<ptrdiff_t>(tensor.nb[1]),
                             0};
    const nk_status_t status =
        is_plain ? nk_convert(&weights.matrix, &target, nullptr)
                 : nk_quantize(&weights.matrix, &weights.format, &target, nullptr, nullptr, nullptr, nullptr);
    if (status != NK_SUCCESS) give_up(tensor);
    return bytes;
}

void restore(ggml_tensor &given) {
    if (!is_in_our_buffer(given)) return;
    ggml_tensor &tensor = given.view_src != nullptr ? *given.view_src : given;
    if (const auto held = hold_packs(0); !is_packed(tensor)) return; // or each later plan would stop every context
    const std::vector<std::unique_lock<std::shared_mutex>> locks(pack_mutexes.begin(), pack_mutexes.end());
    if (!is_packed(tensor)) return;
    std::ranges::copy(unpacked(tensor), static_cast<char *>(tensor.data));
    tensor.extra = nullptr;
}

// The pages of a mapped model file, which are let go as they are packed. Otherwise the weights would be resident twice.
// They stay in the system's cache, and come back if anything reads them again.
class SourcePages {
  public:
    SourcePages(const void *data, size_t bytes) {
        const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
        const auto begin = reinterpret_cast<uintptr_t>(data);
        // Only a shared mapping keeps its contents when its pages are let go.
        std::ifstream maps("/proc/self/maps");
        uintptr_t first = 0;
        uintptr_t end = 0;
        char dash = 0;
        for (std::string rest; maps >> std::hex >> first >> dash >> end && std::getline(maps, rest) && first <= begin;)
            if (begin + bytes <= end && rest.starts_with(" r--s")) {
                first_page_ = const_cast<char *>(static_cast<const char *>(data)) - begin % page;
                bytes_ = bytes + begin % page;
                page_ = page;
            }
    }

    static int32_t release(void *self, double done) {
        SourcePages &pages = *static_cast<SourcePages *>(self);
        const size_t end = static_cast<size_t>(done * static_cast<double>(pages.bytes_)) / pages.page_ * pages.page_;
        // Progress is only an estimate, so the last call covers everything again.
        const size_t begin = done == 1 ? 0 : pages.released_;
        if (end > begin) {
            munlock(pages.first_page_ + begin, end - begin); // a locked page cannot be let go
            madvise(pages.first_page_ + begin, end - begin, MADV_DONTNEED);
        }
        pages.released_ = std::max(pages.released_, end);
        return 0;
    }

  private:
    char *first_page_ = nullptr;
    size_t bytes_ = 0;
    size_t page_ = 1;
    size_t released_ = 0;
};

bool pack(ggml_tensor &tensor, const void *data, size_t size) {
    const size_t room = pack_bytes(tensor);
    if (room == 0) return false;
    nk_pool_t *pool = nullptr;
    if (size >= threaded_bytes) nk_pool_create(std::min(nk_default_threads(), most_loading_threads), &pool);
    SourcePages pages(data, size);
    nk_options_t options{};
    options.size = sizeof options;
    options.executor = pool != nullptr ? nk_pool_executor(pool) : nullptr;
    options.progress = SourcePages::release;
    options.progress_context = &pages;
    const Weights weights(tensor, data, false);
    const nk_status_t status = nk_encoded_pack(&weights.matrix, tensor.data, room, &options);
    nk_pool_destroy(pool);
    if (status != NK_SUCCESS) return false;
    tensor.extra = &tensor;
    ++packed_matrices;
    packed_bytes += room;
    return true;
}

void set_tensor(ggml_backend_buffer_t, ggml_tensor *tensor, const void *data, size_t offset, size_t size) {
    if (offset == 0 && size == host.bytes_of(tensor) && pack(*tensor, data, size)) return;
    restore(*tensor);
    std::memcpy(static_cast<char *>(tensor->data) + offset, data, size);
}

void get_tensor(ggml_backend_buffer_t, const ggml_tensor *tensor, void *data, size_t offset, size_t size) {
    const ggml_tensor &whole = tensor->view_src != nullptr ? *tensor->view_src : *tensor;
    const auto held = hold_packs(0);
    if (is_packed(whole))
        std::memcpy(data, unpacked(whole).data() + tensor->view_offs + offset, size);
    else
        std::memcpy(data, static_cast<const char *>(tensor->data) + offset, size);
}

// Huge pages are filled several times as fast while the model loads, and then read faster too.
ggml_backend_buffer_t allocate(ggml_backend_buffer_type_t type, size_t bytes) {
    void *memory = nullptr;
    if (posix_memalign(&memory, huge_page_bytes, bytes) != 0) return nullptr;
    madvise(memory, bytes, MADV_HUGEPAGE);
    ggml_backend_buffer_i functions{};
    functions.free_buffer = [](ggml_backend_buffer_t buffer) { std::free(buffer->context); };
    functions.get_base = [](ggml_backend_buffer_t buffer) { return buffer->context; };
    functions.set_tensor = set_tensor;
    functions.get_tensor = get_tensor;
    functions.clear = [](ggml_backend_buffer_t buffer, uint8_t byte) {
        std::memset(buffer->context, byte, buffer->size);
    };
    return host.make_buffer(type, functions, memory, bytes);
}

constexpr ggml_backend_buffer_type make_buffer_type() {
    ggml_backend_buffer_type type{};
    type.iface.get_name = [](ggml_backend_buffer_type_t) { return "nkernels"; };
    type.iface.alloc_buffer = allocate;
    type.iface.get_alignment = [](ggml_backend_buffer_type_t) -> size_t { return 64; };
    type.iface.get_alloc_size = [](ggml_backend_buffer_type_t, const ggml_tensor *tensor) {
        return std::max(pack_bytes(*tensor), host.bytes_of(tensor));
    };
    return type;
}

} // namespace

constinit ggml_backend_buffer_type weight_buffer_type = make_buffer_type();

// A packed tensor's `extra` is its own address. Clearing the buffer leaves that, but destroys the pack's header.
bool is_packed(const ggml_tensor &tensor) {
    nk_matrix_t view{};
    return is_in_our_buffer(tensor) && tensor.extra == &tensor && nk_packed_view(tensor.data, &view) == NK_SUCCESS;
}

// GGUF's numbers are ggml's own.
bool is_weight_type(ggml_type type) {
    nk_gguf_info_t info{};
    info.size = sizeof info;
    return nk_gguf_info(type, &info) == NK_SUCCESS;
}

Weights::Weights(const ggml_tensor &tensor, const void *data, bool may_be_packed) {
    format.size = sizeof format;
    format.encoding = NK_ENCODING_GGUF;
    format.code = tensor.type;
    if (may_be_packed && is_packed(tensor) && nk_packed_view(data, &matrix) == NK_SUCCESS) return;
    const auto rows = static_cast<size_t>(tensor.ne[1] * tensor.ne[2]);
    const auto depth = static_cast<size_t>(tensor.ne[0]);
    nk_gguf_info_t info{sizeof info, nullptr, 1, 0, 0};
    nk_gguf_info(format.code, &info);
    codes_ = {data,
              NK_TYPE_U8,
              NK_STORAGE_STRIDED,
              rows,
              depth / info.block_elements * info.block_bytes,
              static_cast<ptrdiff_t>(tensor.nb[1]),
              0,
              0};
    parts_ = {sizeof parts_, rows, &format, &codes_, nullptr, nullptr, nullptr, nullptr};
    matrix = {&parts_, NK_TYPE_F32, NK_STORAGE_ENCODED, rows, depth, 0, 0, 0};
}

std::shared_lock<std::shared_mutex> hold_packs(size_t thread) {
    return std::shared_lock<std::shared_mutex>(pack_mutexes[thread % pack_mutexes.size()]);
}

void restore_sources(const ggml_tensor &node, int first) {
    for (int index = first; index < GGML_MAX_SRC; ++index)
        if (node.src[index] != nullptr) restore(*node.src[index]);
}

PackCount packs_made() { return {packed_matrices, packed_bytes}; }

} // namespace nk::plugin
