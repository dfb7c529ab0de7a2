// The library keeps a call's scratch for the next, so the memory that a call took is still resident after it.
#include "growth.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <malloc.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace bench {
namespace {

constexpr size_t growth_factor = 10;

size_t resident_pages() {
    size_t mapped = 0;
    size_t resident = 0;
    if (!(std::ifstream("/proc/self/statm") >> mapped >> resident))
        throw std::runtime_error("cannot read /proc/self/statm");
    return resident;
}

void release_memory() {
    nk_release_scratch();
    malloc_trim(0); // or the next call could take freed memory that is still resident
}

/// What a call adds to the resident memory, and at least a page. Its operands are resident from an earlier call.
size_t bytes_taken_by(const Contender &contender) {
    // On huge pages, each block of 256 KiB or more would count in steps of 2 MiB, which would hide how it grows.
    const auto usual_setting = static_cast<unsigned long>(prctl(PR_GET_THP_DISABLE, 0UL, 0UL, 0UL, 0UL));
    prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);
    release_memory();
    const size_t before = resident_pages();
    contender.call();
    const size_t after = resident_pages();
    release_memory();
    prctl(PR_SET_THP_DISABLE, usual_setting, 0UL, 0UL, 0UL);
    return (std::max(after, before + 1) - before) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

void compare(Session &session, const std::string &name, const Contender &usual, const Contender &grown) {
    constexpr double least_seconds = 1.5; // for several rounds of calls that take tenths of a second
    const size_t usual_bytes = bytes_taken_by(usual);
    const size_t grown_bytes = bytes_taken_by(grown);
    const Contender repeated{[&] { time_batch(usual, growth_factor); }};
    session.run({.name = name,
                 .ours = grown,
                 .rival = Rival{.name = "ten usual jobs", .contender = repeated, .workspace_bytes = usual_bytes},
                 .workspace_bytes = grown_bytes,
                 .least_seconds = least_seconds});
}

} // namespace

void run_growth(Session &session, const std::string &subject, const std::string &shape, const Job &job) {
    const std::string name = case_name("growth", subject, shape, 1);
    if (!session.wants(name)) return;
    job(1, [&](const Contender &usual) {
        job(growth_factor, [&](const Contender &grown) { compare(session, name, usual, grown); });
    });
}

void run_growth(Session &session, const std::string &operation, const Shape &shape,
                const std::function<void(const Shape &, const Visit &)> &job) {
    const auto along = [&](const char *axis, size_t Shape::*extent) {
        run_growth(session, operation + axis, shape.name(), [&](size_t factor, const Visit &visit) {
            Shape grown = shape;
            grown.*extent *= factor;
            job(grown, visit);
        });
    };
    along("-rows", &Shape::rows);
    along("-columns", &Shape::columns);
    along("-depth", &Shape::depth);
}

size_t grown_side(size_t side, size_t factor, int power) {
    const double stretch = std::pow(static_cast<double>(factor), 1.0 / power);
    return static_cast<size_t>(std::lround(static_cast<double>(side) * stretch));
}

} // namespace bench
