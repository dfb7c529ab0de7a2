// cores/  a call as 16 and as 64 tasks of an executor, or as so many parts, against the same call as one task
//
// The parts of dots and matmul form a grid. The tasks or parts run one after another, so any machine can show how a
// call would scale: by their total time over one task's, and by the longest of them over their mean. What that cannot
// show is their contention for memory.
#include "attender.hpp"
#include "families.hpp"
#include "multiplier.hpp"
#include "turns.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <stdexcept>

namespace bench {
namespace {

using Call = std::function<void(const nk_options_t &)>;

enum class Sharing { tasks, parts, grid_of_parts };

struct Variant {
    std::string name;
    Sharing sharing;
    size_t count;
};

/// A part does the same work in every call, so its fastest time so far shows its share of that with the least noise.
CallTime time_parts(const Call &call, Sharing sharing, std::vector<double> &fastest) {
    nk_options_t options{};
    options.size = sizeof options;
    options.parts = fastest.size();
    if (sharing == Sharing::grid_of_parts) options.flags = NK_FLAG_GRID_OF_PARTS;
    double total = 0;
    for (double &least : fastest) {
        const double seconds = time_batch({[&] { call(options); }}, 1);
        total += seconds;
        least = std::min(least, seconds);
        ++options.part;
    }
    return {total, total * std::ranges::max(fastest) / std::accumulate(fastest.begin(), fastest.end(), 0.0)};
}

/// The wanted cases of one call.
class Cases {
  public:
    Cases(Session &session, const std::string &subject, const std::string &shape,
          std::initializer_list<Sharing> sharings = {Sharing::tasks, Sharing::grid_of_parts})
        : session_(session) {
        for (const Sharing sharing : sharings)
            for (const size_t count : {16, 64}) {
                const char *suffix = sharing == Sharing::tasks ? "-tasks" : "-parts";
                const std::string name = case_name("cores", subject + suffix, shape, count);
                if (session.wants(name)) variants_.push_back({name, sharing, count});
            }
    }

    [[nodiscard]] bool empty() const { return variants_.empty(); }

    /// However the call is shared out, it must write the same bits to `output` as one task does.
    void run(double operations, const Matrix &output, const Call &call) const {
        Contender alone{[&, options = session_.options(1)] { call(options); }};
        alone.run_first();
        const Buffer expected = copy_of(output.bytes());
        for (const Variant &variant : variants_) {
            Turns turns(variant.count);
            std::vector<double> fastest(variant.count, HUGE_VAL);
            const auto time = [&] {
                return variant.sharing == Sharing::tasks ? turns.time(call)
                                                         : time_parts(call, variant.sharing, fastest);
            };
            time();
            std::vector<double> imbalances;
            Contender shared{.call = {}, .timed_calls = [&](size_t calls) {
                                 double seconds = 0;
                                 for (size_t index = 0; index < calls; ++index) {
                                     const auto [total, longest] = time();
                                     imbalances.push_back(longest / total * static_cast<double>(variant.count));
                                     seconds += total;
                                 }
                                 return seconds;
                             }};
            std::memset(output.bytes().data(), 0, expected.size());
            shared.run_first();
            if (std::memcmp(output.bytes().data(), expected.data(), expected.size()) != 0)
                throw std::runtime_error(variant.name + ": the result differs from one task's");
            session_.run({.name = variant.name,
                          .operations = operations,
                          .ours = shared,
                          .rival = Rival{"one task", alone},
                          .rounds = 3,
                          .imbalances = &imbalances});
        }
    }

  private:
    Session &session_;
    std::vector<Variant> variants_;
};

void dots(Session &session, const std::string &subject, const std::string &kernel, const Shape &full_shape) {
    const Shape shape = full_shape.sized_for(session.settings());
    const Cases cases(session, subject, shape.name());
    if (cases.empty()) return;
    const Operands operands(kernel_named(kernel), shape, session.settings());
    Product product(operands, Product::Right::packed);
    const nk_output_t output = operands.result.output();
    cases.run(shape.operations(), operands.result, [&](const nk_options_t &options) {
        check(nk_dots(&operands.left.view(), &product.next_right(), &output, &options));
    });
}

void matmul(const Cases &cases, const Shape &shape, const nk_matrix_t &w, nk_precision_t precision) {
    const Matrix x = Matrix::random(NK_TYPE_F32, shape.rows, shape.depth, 1);
    const Matrix y(NK_TYPE_F32, shape.rows, shape.columns);
    const nk_output_t output = y.output();
    const nk_matmul_t settings = at_precision(precision);
    cases.run(shape.operations(), y,
              [&](const nk_options_t &options) { check(nk_matmul(&x.view(), &w, &settings, &output, &options)); });
}

void matmul_f32(Session &session) {
    const Shape shape = Shape{512, 2048, 1024}.sized_for(session.settings());
    const Cases cases(session, "matmul-f32", shape.name());
    if (cases.empty()) return;
    const Buffer packed = pack(Matrix::random(NK_TYPE_F32, shape.columns, shape.depth, 2).view());
    matmul(cases, shape, view_of_pack(packed.data()), NK_PRECISION_EXACT);
}

void matmul_int8(Session &session, nk_gguf_t type, const Shape &full_shape) {
    const Shape shape = session.settings().quick ? layer_shape(full_shape.rows, session.settings()) : full_shape;
    const Cases cases(session, std::string("matmul-") + gguf_info(type).name, shape.name());
    if (cases.empty()) return;
    const Buffer packed = Encoded(type, shape.columns, shape.depth).pack();
    matmul(cases, shape, view_of_pack(packed.data()), NK_PRECISION_INT8);
}

void search(Session &session) {
    constexpr size_t k = 10;
    const Shape shape = Shape{256, 100'000, 128}.sized_for(session.settings());
    const Cases cases(session, "search-f32", shape.name(), {Sharing::tasks, Sharing::parts});
    if (cases.empty()) return;
    const Matrix queries = Matrix::random(NK_TYPE_F32, shape.rows, shape.depth, 1);
    const Buffer packed = pack(Matrix::random(NK_TYPE_F32, shape.columns, shape.depth, 2).view());
    const nk_matrix_t vectors = view_of_pack(packed.data());
    const Matrix values(NK_TYPE_F32, shape.rows, k);
    const Matrix ids(NK_TYPE_I64, shape.rows, k);
    nk_search_t settings{};
    settings.size = sizeof settings;
    settings.metric = NK_METRIC_SQUARED_EUCLIDEAN;
    cases.run(shape.operations(), ids, [&, best = values.output(), rows = ids.output()](const nk_options_t &options) {
        check(nk_search(&queries.view(), &vectors, &settings, &best, &rows, &options));
    });
}

void attention(Session &session, const std::string &subject, size_t segments, size_t queries, size_t keys,
               std::initializer_list<Sharing> sharings) {
    const Settings &settings = session.settings();
    Attender attender(NK_TYPE_BF16,
                      AttentionShape::batch(usual_heads(settings), segments, sized_length(settings, queries),
                                            sized_length(settings, keys)));
    const Cases cases(session, subject, attender.shape.name(), sharings);
    if (cases.empty()) return;
    const Matrix output = attender.problem().new_output();
    cases.run(attender.shape.operations(), output,
              [&](const nk_options_t &options) { attender.attend_pack(options, output); });
}

} // namespace

void bench_cores(Session &session) {
    dots(session, "dots-f32", "f32.f32.f32", {1024, 1024, 1024});
    dots(session, "dots-i8", "i8.i8.i32", {512, 4096, 1024});
    matmul_f32(session);
    matmul_int8(session, NK_GGUF_Q4_K, {512, 4096, 2048});
    matmul_int8(session, NK_GGUF_Q4_0, weights_by(128));
    search(session);
    attention(session, "prefill-bf16", 1, 1024, 1024, {Sharing::tasks, Sharing::parts});
    attention(session, "decode-bf16", 8, 1, 4096, {Sharing::tasks, Sharing::parts});
    // Parts share out only rows, of which one token has too few.
    attention(session, "decode-bf16", 1, 1, 32768, {Sharing::tasks});
}

} // namespace bench
