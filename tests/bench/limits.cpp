// Runs the probes on threads of their own, so that a fault in the library's pool cannot lower a limit.
#include "limits.hpp"

#include "probes.hpp"

#include <algorithm>
#include <thread>

namespace bench {
namespace {

void run_on_threads(size_t threads, const std::function<void(size_t)> &task) {
    std::vector<std::jthread> others;
    for (size_t index = 1; index < threads; ++index) others.emplace_back(task, index);
    task(0);
}

/// The element type that an engine is named for. Random bytes serve those that are named for none.
nk_type_t operand_type(const std::string &engine) {
    for (nk_type_t type = 1; nk_type_name(type) != nullptr; ++type)
        if (engine == nk_type_name(type)) return type;
    return NK_TYPE_U8;
}

} // namespace

std::optional<Probe> Limits::peak(const std::string &engine, size_t threads) const {
    if (engine == "dot2") {
        constexpr double instructions = 10; // for one compensated multiply-add
        Probe plain = peak("f64", threads).value();
        plain.work /= instructions;
        return plain;
    }
    const std::optional<PeakProbe> probe = peak_probe(nk_isa_name(), engine);
    if (!probe) return std::nullopt;
    const nk_type_t type = operand_type(engine.starts_with("amx") ? engine.substr(3) : engine);
    const auto operands =
        std::make_shared<Matrix>(Matrix::random(type, 1, 8 * peak_operand_bytes / nk_type_bits(type), 1));
    // An iteration takes 10 ns or more. A call lasts a sample or longer, which dwarfs the start of its threads.
    const auto iterations = static_cast<size_t>(effort_.sample_seconds / 1e-8);
    const auto task = [=, run = probe->run](size_t) { run(operands->bytes().data(), iterations); };
    return Probe{{[=] { run_on_threads(threads, task); }},
                 static_cast<double>(threads * iterations) * probe->operations_per_iteration};
}

Probe Limits::bandwidth(size_t threads) {
    if (const auto found = fastest_reads_.find(threads); found != fastest_reads_.end()) return found->second;
    if (!memory_) memory_ = std::make_shared<Matrix>(Matrix::random(NK_TYPE_U8, 1, memory_bytes_, 1));

    const size_t share = memory_bytes_ / threads / read_granule * read_granule;
    std::vector<Contender> ways;
    for (const ReadProbe read : read_probes(nk_isa_name())) {
        const auto task = [=, memory = memory_](size_t index) { read(memory->bytes().data() + index * share, share); };
        ways.push_back({[=] { run_on_threads(threads, task); }});
    }
    const std::vector<Timing> timings = measure(ways, effort_);
    const auto fastest = static_cast<size_t>(std::ranges::min_element(timings, {}, &Timing::seconds) - timings.begin());
    return fastest_reads_[threads] = {ways[fastest], static_cast<double>(share * threads)};
}

} // namespace bench
