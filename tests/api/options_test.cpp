// The options that all general calls share: their growth across versions, error reporting, progress and cancellation.
#include "support/expect.hpp"
#include "support/general.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <thread>

using namespace support;

namespace {

Bytes default_output(const GeneralCall &call, std::size_t size = 20) {
    const Operands operands(size);
    succeed(call.invoke(operands.arguments, nullptr));
    return operands.output.read();
}

struct Listener {
    std::size_t cancel_at = SIZE_MAX; // the index of the report that cancels
    std::vector<double> reports;
    std::vector<std::thread::id> threads;
    std::mutex mutex;

    void attach(nk_options_t &options) {
        options.progress_context = this;
        options.progress = [](void *context, double done) -> std::int32_t {
            auto &self = *static_cast<Listener *>(context);
            const std::lock_guard lock(self.mutex);
            self.reports.push_back(done);
            self.threads.push_back(std::this_thread::get_id());
            return self.reports.size() > self.cancel_at ? -7 : 0;
        };
    }

    void expect_complete() const {
        REQUIRE(!reports.empty());
        CHECK(reports.front() >= 0);
        CHECK(reports.back() == 1);
        CHECK(std::is_sorted(reports.begin(), reports.end()));
        CHECK(threads == std::vector(threads.size(), std::this_thread::get_id()));
    }
};

} // namespace

TEST_CASE("Options from an earlier version are read no further than their size", "[options][once]") {
    for (const GeneralCall &call : general_calls()) {
        for (const std::size_t size :
             {offsetof(nk_options_t, flags), offsetof(nk_options_t, part), offsetof(nk_options_t, error)}) {
            CAPTURE(call.name, size);
            const Operands operands;
            const Buffer options(Bytes(size, 0));
            std::memcpy(options.data(), &size, sizeof size);
            succeed(call.invoke(operands.arguments, reinterpret_cast<const nk_options_t *>(options.data())));
            expect_same(operands.output.read(), default_output(call));
        }
    }
}

TEST_CASE("Options from a later version work unless they use a new field", "[options][once]") {
    struct {
        nk_options_t known = make_options();
        std::array<std::uint8_t, 16> added{};
    } options;
    options.known.size = sizeof options;
    for (const GeneralCall &call : general_calls()) {
        CAPTURE(call.name);
        const Operands operands;
        options.added.back() = 1;
        expect_error(call.invoke(operands.arguments, &options.known), NK_ERROR_INVALID_OPTION, "options");
        CHECK(is_poison(operands.output.read()));
        options.added.back() = 0;
        succeed(call.invoke(operands.arguments, &options.known));
        expect_same(operands.output.read(), default_output(call));
    }
}

TEST_CASE("The error buffer receives the message, cut to fit", "[options][once]") {
    for (const GeneralCall &call : general_calls()) {
        for (const std::size_t size : {0, 1, 8, 1000}) {
            for (const bool bad_flags : {false, true}) {
                CAPTURE(call.name, size, bad_flags);
                Operands operands;
                const Buffer error(size);
                Arguments &given = operands.arguments;
                given.options.error = reinterpret_cast<char *>(error.data());
                given.options.error_size = size;
                succeed(call(given));
                CHECK(is_poison(error.read()));
                if (bad_flags)
                    given.options.flags = ~nk_flags_t{0};
                else
                    given.first.data = nullptr;
                REQUIRE(call(given) != NK_SUCCESS);
                if (size != 0) CHECK(given.options.error == std::string(nk_last_error()).substr(0, size - 1));
            }
        }
    }
}

TEST_CASE("Each thread has its own last error, which successes leave", "[options][once]") {
    expect_error(nk_pack_size(NK_TYPE_F32, 1, 1, nullptr), NK_ERROR_NULL_POINTER, "bytes");
    const std::string mine = nk_last_error();
    std::string before;
    std::string after;
    run_at_once(1, [&](std::size_t) {
        before = nk_last_error();
        nk_dots(nullptr, nullptr, nullptr, nullptr);
        after = nk_last_error();
    });
    CHECK(before.empty());
    CHECK(!after.empty());
    CHECK(after != mine);
    default_output(general_call("nk_dots"));
    CHECK(nk_last_error() == mine);
}

TEST_CASE("Progress rises to 1 on the calling thread, and can cancel", "[options][once]") {
    const Pool pool = make_pool(3);
    for (const GeneralCall &call : general_calls()) {
        for (const std::size_t size : {20, 250}) {
            const Bytes expected = default_output(call, size);
            for (const nk_executor_t *executor : {nk_pool_executor(nullptr), nk_pool_executor(pool.get())}) {
                CAPTURE(call.name, size, executor != nullptr);
                Operands operands(size);
                operands.arguments.options.executor = executor;

                Listener cancelling;
                cancelling.cancel_at = 0;
                cancelling.attach(operands.arguments.options);
                expect_error(call(operands.arguments), NK_ERROR_CANCELLED, "progress");
                CHECK(cancelling.reports.size() == 1);

                Listener listener;
                listener.attach(operands.arguments.options);
                succeed(call(operands.arguments));
                listener.expect_complete();
                expect_same(operands.output.read(), expected);
            }
        }
    }
}

TEST_CASE("A long product reports before its end, and cancelling spares the rest", "[options][once][slow]") {
    // 2^33 multiply-adds take tens of milliseconds on two of the fastest cores.
    constexpr std::size_t size = 2048;
    const Matrix ones(NK_TYPE_F32, size, size, {1});
    const StoredProduct product({kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F64), ones, ones});
    const Pool pool = make_pool(2);
    for (const nk_executor_t *executor : {nk_pool_executor(nullptr), nk_pool_executor(pool.get())}) {
        const Stored c = product.make_output();
        nk_options_t options = make_options(0, executor);
        Listener listener;
        listener.cancel_at = 1;
        listener.attach(options);
        expect_error(product.call(c, &options), NK_ERROR_CANCELLED, "progress");
        REQUIRE(listener.reports.size() == 2);
        CHECK(listener.reports.back() > 0);
        CHECK(listener.reports.back() < 1);
        const Matrix result = c.read();
        CHECK(std::count(result.codes.begin(), result.codes.end(), result.format().mask()) > 0);
    }
}
