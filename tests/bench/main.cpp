// nk-bench: the library's speed beside a peer's and the machine's measured limits. A missed target is not a failure.
#include "families.hpp"
#include "peer.hpp"
#include "peer_ggml.hpp"
#include "report.hpp"
#include "targets.hpp"

#include <charconv>
#include <cmath>
#include <fstream>
#include <iostream>
#include <stdexcept>

namespace bench {
namespace {

constexpr const char *usage =
    R"(usage: nk-bench [--filter REGEX] [--seconds S] [--json FILE] [--quick] [--peers PYTHON SCRIPT]
                [--pytorch PYTHON SCRIPT]

  --filter REGEX  only the cases with a match in their name, such as dots/f32.f32.f32/512x4096x4096/t1;
                  the families are dots, unpacked, gemm, scaling, narrow, types, distances, offset, search, top-k,
                  filter, symmetric, pack, cast, saved, pool and crowded; for attention, after "attention-",
                  prefill, ragged, decode, pytorch, ggml, paged, strided, scaling, window, subnormal, append and rope;
                  for a model's layers gguf-int8, gguf-in-place, gguf-exact, gguf-pack, scaled, affine,
                  codebook, fast, fused, moe-matrix, moe-ggml, stack, layers, layers-pytorch and quantize; for layouts
                  and 8-bit networks gather, transpose, q-matmul, conv-nchw and conv-nhwc; blas, linalg and sort;
                  scorer, pair and candidates, for scattered rows;
                  thin, awkward and long-list, for jobs that tend to be slow;
                  growth, for jobs of ten times the size; cores, for calls as 16 and 64 tasks or parts; and,
                  against an older instruction set, path-dots and path-gguf
  --seconds S     time each case for at least this long; longer gives steadier medians
  --json FILE     write the results and the targets there too; tools/draw_chart.py draws them
  --quick         small shapes and few rounds: only shows that every case runs
  --peers PYTHON SCRIPT
                  time NumKong, FAISS, NumPy, SciPy and NumPy's OpenBLAS too: an interpreter that has them, and the
                  path of worker.py
  --pytorch PYTHON SCRIPT
                  time PyTorch too: an interpreter that has it, and the path of worker_pytorch.py

NK_ISA caps the instruction set of the library, of oneDNN and of the limits, but not that of the peers of --peers.
With NK_ISA=avx2, FAISS's distances of scattered rows are capped too, and tools/dev caps ggml and PyTorch. On AArch64,
oneDNN has no cap.
)";

struct Arguments {
    Settings settings;
    std::string json_path;
    bool help = false;
};

double parse_seconds(const std::string &text) {
    double seconds = 0;
    const char *end = text.data() + text.size();
    if (std::from_chars(text.data(), end, seconds).ptr != end || !std::isfinite(seconds) || seconds <= 0)
        throw std::invalid_argument("--seconds needs a positive number, not '" + text + "'");
    return seconds;
}

Arguments parse(const std::vector<std::string> &words) {
    Arguments arguments;
    Settings &settings = arguments.settings;
    for (size_t index = 0; index < words.size(); ++index) {
        const std::string &word = words[index];
        const auto value = [&] {
            if (++index == words.size()) throw std::invalid_argument(word + " needs a value");
            return words[index];
        };
        if (word == "--filter") {
            settings.filter = Pattern(value());
        } else if (word == "--seconds") {
            settings.effort.case_seconds = parse_seconds(value());
        } else if (word == "--json") {
            arguments.json_path = value();
        } else if (word == "--peers") {
            settings.worker_command = {value(), value()};
        } else if (word == "--pytorch") {
            settings.pytorch_command = {value(), value()};
        } else if (word == "--quick") {
            settings.quick = true;
            settings.effort = {.sample_seconds = 1e-4, .case_seconds = 0, .rounds = 1, .slow_seconds = 1};
            settings.memory_bytes = size_t{1} << 20;
        } else if (word == "--help" || word == "-h") {
            arguments.help = true;
        } else {
            throw std::invalid_argument("unknown argument '" + word + "'; see --help");
        }
    }
    return arguments;
}

void run(const Arguments &arguments) {
    // Opened first, so that a bad path does not cost a whole run.
    std::ofstream json;
    if (!arguments.json_path.empty()) json.open(arguments.json_path);
    const auto check_json = [&] {
        if (!json) throw std::runtime_error("cannot write " + arguments.json_path);
    };
    check_json();

    prepare_peer_environment();
    Session session(arguments.settings);
    Worker *worker = session.worker();
    const std::string peer = start_peer() + ", " + ggml_description().value_or("no ggml") +
                             (worker != nullptr ? ", " + worker->ask("versions") : "");
    print_heading(peer, arguments.settings.quick);
    for (const auto family :
         {bench_dots,   bench_types,  bench_distances, bench_search,      bench_symmetric, bench_pack,
          bench_cast,   bench_saved,  bench_pool,      bench_crowded,     bench_attention, bench_append,
          bench_rope,   bench_gguf,   bench_scaled,    bench_fused,       bench_moe,       bench_stack,
          bench_layers, bench_gather, bench_q_matmul,  bench_convolution, bench_blas,      bench_linalg,
          bench_sort,   bench_cliffs, bench_cores,     bench_paths,       bench_scorer,    bench_index})
        family(session);
    if (session.results().empty()) throw std::invalid_argument("the filter matches no case");

    const std::vector<Verdict> verdicts = judge(session.results());
    print_verdicts(verdicts);
    print_slow_peers(session.results());
    if (!json.is_open()) return;
    write_json(json, peer, arguments.settings.quick, session.results(), verdicts);
    json.close();
    check_json();
}

} // namespace
} // namespace bench

int main(int count, char **words) {
    try {
        const bench::Arguments arguments = bench::parse({words + 1, words + count});
        if (arguments.help)
            std::cout << bench::usage;
        else
            bench::run(arguments);
        return 0;
    } catch (const std::exception &error) {
        std::cerr << "nk-bench: " << error.what() << '\n';
        return 1;
    }
}
