// How a call runs: its threads, flags, part and progress callback.
//
//     dots(a, b, pool)
//     dots(a, b, Options(pool).flag(Flag::compensated).progress([](double done) { ... }))
#pragma once

#include <nkernels/cpp/error.hpp>
#include <nkernels/options.h>

#include <cstddef>
#include <exception>
#include <functional>
#include <type_traits>
#include <utility>

namespace nkernels {

// options.h gives their meanings.
enum class Flag : nk_flags_t {
    // generate `{lower} = {constant},` for NK_FLAG_(.*)
    accumulate = NK_FLAG_ACCUMULATE,
    mirror = NK_FLAG_MIRROR,
    compensated = NK_FLAG_COMPENSATED,
    signed_bits = NK_FLAG_SIGNED_BITS,
    structure_only = NK_FLAG_STRUCTURE_ONLY,
    round_to_bf16 = NK_FLAG_ROUND_TO_BF16,
    renormalize = NK_FLAG_RENORMALIZE,
    ties_to_even = NK_FLAG_TIES_TO_EVEN,
    upper = NK_FLAG_UPPER,
    transpose = NK_FLAG_TRANSPOSE,
    unit_diagonal = NK_FLAG_UNIT_DIAGONAL,
    descending = NK_FLAG_DESCENDING,
    vectors = NK_FLAG_VECTORS,
    bank_scale = NK_FLAG_BANK_SCALE,
    grid_of_parts = NK_FLAG_GRID_OF_PARTS,
    along_rows = NK_FLAG_ALONG_ROWS,
    // end of generated lines
};

class Options {
  public:
    Options() noexcept { options_.size = sizeof options_; }
    Options(Flag first) noexcept : Options() { flag(first); }

    // Borrows a Pool or a HostExecutor.
    template <class Threads, class = decltype(std::declval<const Threads &>().executor())>
    Options(const Threads &threads) : Options() {
        options_.executor = threads.executor();
    }

    Options &flag(Flag added) noexcept {
        options_.flags |= static_cast<nk_flags_t>(added);
        return *this;
    }

    // The call writes only share `index` of `count` of its output.
    Options &part(std::size_t index, std::size_t count) noexcept {
        options_.part = index;
        options_.parts = count;
        return *this;
    }

    // Borrows memory of search_workspace_size(), linalg::workspace_size() or sort_workspace_size() bytes.
    Options &workspace(void *data, std::size_t bytes) noexcept {
        options_.workspace = data;
        options_.workspace_size = bytes;
        return *this;
    }

    // callback(done) hears a number from 0 to 1 on the calling thread, and returns nothing or whether to go on. False
    // ends the call with NK_ERROR_CANCELLED. An exception ends it too, and is then thrown again.
    template <class Callback>
    Options &progress(Callback callback) {
        if constexpr (std::is_void_v<std::invoke_result_t<Callback &, double>>) {
            progress_ = [callback = std::move(callback)](double done) mutable {
                callback(done);
                return true;
            };
        } else {
            static_assert(std::is_same_v<std::invoke_result_t<Callback &, double>, bool>,
                          "a progress callback returns void or bool");
            progress_ = std::move(callback);
        }
        return *this;
    }

    // Calls a C function with `arguments` and then these options, and throws if it fails.
    template <class Function, class... Arguments>
    void call(Function function, Arguments... arguments) const {
        Listener listener{progress_, nullptr};
        nk_options_t options = options_;
        if (progress_) {
            options.progress = Listener::hear;
            options.progress_context = &listener;
        }
        const nk_status_t status = function(arguments..., &options);
        if (listener.thrown) std::rethrow_exception(listener.thrown);
        check(status);
    }

    // The same, for a call that fills bytes of the wrapper's own, which parts would leave half written.
    template <class Function, class... Arguments>
    void call_whole(Function function, Arguments... arguments) const {
        if (options_.parts > 1) throw Error(NK_ERROR_INVALID_OPTION, "options set parts, but this is written whole");
        call(function, arguments...);
    }

    bool has(Flag wanted) const noexcept { return (options_.flags & static_cast<nk_flags_t>(wanted)) != 0; }

    // Whether a callback could end the call halfway.
    bool has_progress() const noexcept { return static_cast<bool>(progress_); }

  private:
    // Keeps an exception from unwinding through the library. Each call has its own, so threads can share Options.
    struct Listener {
        const std::function<bool(double)> &callback;
        std::exception_ptr thrown;

        static int32_t hear(void *context, double done) noexcept {
            auto &listener = *static_cast<Listener *>(context);
            try {
                return listener.callback(done) ? 0 : 1;
            } catch (...) {
                listener.thrown = std::current_exception();
                return 1;
            }
        }
    };

    nk_options_t options_{};
    std::function<bool(double)> progress_;
};

} // namespace nkernels
