// Each request that a call makes for memory or a thread is refused in turn, and a repeated call makes none.
#include "runtime/jobs.hpp"
#include "runtime/ration.hpp"
#include "support/expect.hpp"

using namespace support;

namespace {

void for_each_job(const std::function<void(const Job &, const nk_options_t *)> &check) {
    const Pool pool = make_pool(3);
    const nk_options_t pooled = make_options(0, nk_pool_executor(pool.get()));
    for (const Shape &shape : job_shapes) {
        for (const Job &job : every_job(shape)) {
            for (const nk_options_t *options : {static_cast<const nk_options_t *>(nullptr), &pooled}) {
                CAPTURE(job.name, shape.rows, options != nullptr);
                check(job, options);
            }
        }
    }
}

Rationed run(const Job &job, const nk_options_t *options, std::size_t granted = SIZE_MAX) {
    job.reset();
    return with_ration(granted, [&] { return job.call(options); });
}

} // namespace

TEST_CASE("Any allocation of any kind of call may fail: it says so, writes nothing and works later", "[resources]") {
    std::size_t refusals = 0;
    for_each_job([&](const Job &job, const nk_options_t *options) {
        nk_release_scratch();
        const std::size_t requests = run(job, options).requests;
        const Bytes expected = job.read();
        for (std::size_t granted = 0; granted < requests; ++granted, ++refusals) {
            CAPTURE(granted, requests);
            nk_release_scratch();
            expect_error(run(job, options, granted).status, NK_ERROR_OUT_OF_MEMORY, "allocate");
            expect_same(job.read(), job.start);
        }
        expect_same(job.result(options), expected);
    });
    CHECK(refusals > 100);
}

// A refused part must also leave alone the memory that it shares with the others, or they could not finish the call.
TEST_CASE("A part whose allocation fails writes nothing, and completes the call when it is repeated", "[resources]") {
    std::size_t refusals = 0;
    for (const Job &job : every_job(job_shapes.front())) {
        if (job.sharing != Sharing::parts_too) continue;
        const Bytes expected = job.result();
        job.reset();
        nk_options_t options = make_options();
        for (options.parts = 3; options.part < options.parts; ++options.part) {
            const Bytes before = job.read();
            for (std::size_t granted = 0;; ++granted, ++refusals) {
                CAPTURE(job.name, options.part, granted);
                nk_release_scratch();
                const nk_status_t status = with_ration(granted, [&] { return job.call(&options); }).status;
                if (status == NK_SUCCESS) break;
                REQUIRE(status == NK_ERROR_OUT_OF_MEMORY);
                expect_same(job.read(), before);
            }
        }
        CAPTURE(job.name);
        expect_same(job.read(), expected);
    }
    CHECK(refusals > 30);
}

TEST_CASE("No kind of call allocates or starts a thread the second time", "[resources]") {
    for_each_job([](const Job &job, const nk_options_t *options) {
        nk_release_scratch();
        REQUIRE(run(job, options).status == NK_SUCCESS);
        for (int round = 0; round < 2; ++round) CHECK(run(job, options).requests == 0);
    });
}

TEST_CASE("A loop over every kind of call allocates only in its first round", "[resources]") {
    const Jobs jobs = every_job(job_shapes.back());
    nk_release_scratch();
    for (const Job &job : jobs) REQUIRE(run(job, nullptr).status == NK_SUCCESS);
    for (const Job &job : jobs) {
        CAPTURE(job.name);
        CHECK(run(job, nullptr).requests == 0);
    }
}

TEST_CASE("A pool is not made if its memory or any of its threads is refused", "[resources]") {
    nk_pool_t *pool = nullptr;
    const auto create = [&] { return nk_pool_create(4, &pool); };
    expect_error(with_ration(0, create).status, NK_ERROR_OUT_OF_MEMORY, "pool");
    std::size_t granted = 1;
    for (nk_status_t status = 0; (status = with_ration(granted, create).status) != NK_SUCCESS; ++granted) {
        expect_error(status, NK_ERROR_THREAD_START, "threads");
        REQUIRE(pool == nullptr);
    }
    CHECK(granted >= 4);
    nk_pool_destroy(pool);
}

TEST_CASE("A child whose pool cannot start its threads again does the work itself", "[resources][fork]") {
    Pool pool = make_pool(4);
    const nk_options_t options = make_options(0, nk_pool_executor(pool.get()));
    const Jobs jobs = unprepared_jobs(job_shapes.back());
    const Job &job = *jobs.begin();
    const Bytes expected = job.result(&options);
    for (const std::size_t granted : {0, 1, 2}) {
        const auto works = [&] {
            const Rationed outcome = run(job, &options, granted);
            pool.reset();
            return outcome.status == NK_SUCCESS && outcome.requests > granted && job.read() == expected;
        };
        CHECK(run_in_child(works, [] {}));
    }
}
