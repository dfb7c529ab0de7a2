// What every family promises its host. The race detector runs these, as the one threaded call of each kind.
#include "runtime/jobs.hpp"
#include "support/attention_typed.hpp"
#include "support/expect.hpp"
#include "support/float_mode.hpp"

#include <atomic>
#include <map>
#include <thread>

using namespace support;

TEST_CASE("Every kind of call has the same bits on a pool, on small stacks and in parts at once",
          "[races][once][slow]") {
    const Pool pool = make_pool(3);
    const nk_options_t pooled = make_options(0, nk_pool_executor(pool.get()));
    std::map<std::string, std::size_t> times_shared;
    for (const Shape &shape : job_shapes) {
        for (const Job &job : every_job(shape)) {
            if (job.sharing == Sharing::none) continue;
            CAPTURE(job.name, shape.rows);
            const Bytes expected = job.result();
            CountingHost host;
            const nk_options_t hosted = make_options(0, &host.executor);
            expect_same(job.result(&hosted), expected);
            times_shared[job.name] += host.shared;
            expect_same(job.result(&pooled), expected);
            if (job.sharing == Sharing::parts_too) expect_same(job.result_in_parts(3), expected);
        }
    }
    // A faster path may rightly keep some of these on one thread. The race detector takes the portable one.
    if (std::string(nk_isa_name()) != "portable") return;
    for (const auto &named : times_shared) {
        CAPTURE(named.first);
        CHECK(named.second != 0);
    }
}

TEST_CASE("Typed windows of attention may run at once", "[races][once]") {
    constexpr std::size_t windows = 4;
    Random random(902);
    for (const nk_type_t type : cache_types) {
        const StoredAttention stored(
            random_attention(random, {type}, {6, 2, 7}, {{3, 530}, {21, 130}, {5, 2}}, causal));
        const StoredAttended results = stored.make_results();
        const Buffer packed(stored.packed.size());
        TypedAttention typed(stored, results);
        typed.packed = packed.data();
        const auto window = [](std::size_t index) { return Tasks{index, index + 1 < windows ? index + 1 : SIZE_MAX}; };
        run_at_once(windows, [&](std::size_t index) { succeed(typed.pack(window(index))); });
        run_at_once(windows, [&](std::size_t index) { succeed(typed.attend(window(index))); });
        expect_same(packed.read(), stored.packed.read());
        CHECK(difference(results.read(), stored.attend()) == "");
    }
}

// Within a panel, a reader also loads and ignores the lanes that are being written. So these appends fill whole ones.
TEST_CASE("The count of rows is all that orders an append and its readers", "[races][edit][once]") {
    constexpr std::size_t panel = 16;
    constexpr std::size_t rows = 20 * panel;
    Random random(901);
    const Kernel kernel = with_metric(kernel_for(NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_F32), NK_METRIC_ANGULAR);
    const Product product = random_product(random, kernel, {2, rows, 50});
    const Matrix expected = product.multiply();
    const Stored queries(product.a);
    const Buffer packed(pack(Stored(product.b.row_range(0, 0)), NK_TYPE_NONE, rows), 0);
    std::atomic<std::size_t> seen = 0; // relaxed, so that it paces the threads but does not order them
    std::atomic<std::size_t> wrong = 0;
    const auto is_well = [&] { return wrong.load(std::memory_order_relaxed) == 0; }; // no thread waits after a failure
    const auto append = [&] {
        for (std::size_t first = 0; first < rows; first += panel) {
            while (seen.load(std::memory_order_relaxed) < first && is_well()) std::this_thread::yield();
            if (nk_packed_append(packed.data(), Stored(product.b.row_range(first, panel)).input(), nullptr) != 0)
                ++wrong;
        }
    };
    const auto read = [&] {
        for (nk_matrix_t view{}; view.rows < rows && is_well(); std::this_thread::yield()) {
            if (nk_packed_view(packed.data(), &view) != 0) ++wrong;
            const Stored c(unwritten(kernel.result, 2, view.rows));
            if (nk_distances(kernel.metric, queries.input(), &view, c.output(), nullptr) != 0) ++wrong;
            if (c.read() != expected.block(0, 2, 0, view.rows)) ++wrong;
            seen.store(view.rows, std::memory_order_relaxed);
        }
    };
    run_at_once(3, [&](std::size_t thread) { thread == 0 ? append() : read(); });
    CHECK(wrong == 0);
}

TEST_CASE("Every kind of call neither heeds nor changes the floating-point mode, on a small stack",
          "[same-bits][slow]") {
    for (const Job &job : every_job({7, 35, 64})) {
        const Bytes expected = job.result();
        for (const FloatMode mode : unusual_float_modes()) {
            CAPTURE(job.name, mode);
            Bytes result;
            run_at_once(1, [&](std::size_t) { run_in_float_mode(mode, [&] { result = job.result(); }); });
            expect_same(result, expected);
        }
    }
}

TEST_CASE("Every kind of call takes rows that are more than 2^32 bytes apart", "[edges][native]") {
    constexpr Shape shape{3, 3, 64};
    const Jobs compact = every_job(shape);
    auto twin = compact.begin();
    for (const Job &job : every_job(shape, 3)) {
        CAPTURE(job.name);
        const Bytes expected = twin++->result();
        expect_same(job.result(), expected);
        if (job.sharing == Sharing::parts_too) expect_same(job.result_in_parts(3), expected);
    }
}
