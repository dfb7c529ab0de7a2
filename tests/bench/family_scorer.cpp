// One query against scattered rows, as in a graph index or in reranking. A subject ends in where the rows come from:
// the first-level cache, the second, or memory. "hot" rows are in the second level too, but belong to a large matrix.
//
//     scorer/      nk_score_rows: f32 against FAISS's distances of four rows at a time, and other types against our f32
//     pair/        nk_score_pair, against a loop that is inlined into its caller
//     candidates/  nk_score_candidates, with the bits of nk_distances: f32 against the same calls of FAISS, and
//                  other types against NK_FLAG_ALONG_ROWS
#include "families.hpp"
#include "plain_loop.hpp"
#include "product.hpp"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <random>

namespace bench {
namespace {

constexpr size_t neighbors = 32; // of a node in the lowest layer of a usual HNSW graph

struct Metric {
    nk_metric_t number;
    std::string name;
    const char *faiss_symbol; // fvec_L2sqr_batch_4 or fvec_inner_product_batch_4, if FAISS has the metric
};

struct Source {
    std::string name;
    size_t bytes;
    size_t share = 1; // the ids come from the first one in so many of the rows
};

/// Rows that fill a source, and lists of random ids that are handed out in turn.
class Scattered {
  public:
    Scattered(nk_type_t type, size_t depth, const Source &source)
        : vectors_(type, std::max<size_t>(4, 8 * source.bytes / (depth * nk_type_bits(type))), depth),
          ids_(std::max<size_t>(1 << 12, 4 * view().rows / source.share)) {
        // Copies of a few random rows are as good for timing, and far quicker to make.
        const Matrix some = Matrix::random(type, 251, depth, 2);
        const Buffer &all = vectors_.bytes();
        for (size_t at = 0; at < all.size(); at += some.bytes().size())
            std::memcpy(all.data() + at, some.bytes().data(), std::min(some.bytes().size(), all.size() - at));
        std::mt19937_64 random(3); // NOLINT(bugprone-random-generator-seed): every run is to time the same lists
        for (int64_t &id : ids_) id = static_cast<int64_t>(random() % (view().rows / source.share));
    }

    [[nodiscard]] const nk_matrix_t &view() const { return vectors_.view(); }

    /// Contenders draw from the one sequence, so none finds the rows that another has just fetched.
    const int64_t *next(size_t count) {
        turn_ = (turn_ + 2 * count <= ids_.size() ? turn_ : 0) + count;
        return last_ = &ids_[turn_ - count];
    }

    /// Throws unless `values` are those of the first query and the first of the latest lists.
    void verify(nk_metric_t metric, const Matrix &queries, const Matrix &values) const {
        const Matrix rows(view().type, values.view().columns, view().columns);
        const nk_output_t gathered = rows.output();
        check(nk_gather_rows(&view(), last_, &gathered, nullptr));
        const auto first_row = [](const Matrix &matrix) {
            nk_matrix_t first = matrix.view();
            first.rows = 1;
            Matrix copy(first.type, 1, first.columns);
            std::memcpy(copy.bytes().data(), first.data, copy.bytes().size());
            return copy;
        };
        if (metric == NK_METRIC_DOT)
            verify_product(first_row(queries), rows, first_row(values));
        else
            verify_distances(metric, first_row(queries), rows, first_row(values));
    }

  private:
    Matrix vectors_;
    std::vector<int64_t> ids_;
    size_t turn_ = 0;
    const int64_t *last_ = nullptr;
};

/// The cases on one type, depth and source. The rows are made when the first case is wanted.
class Cases {
  public:
    Cases(Session &session, nk_type_t type, size_t depth, Source source)
        : session_(session), type_(type), depth_(depth), source_(std::move(source)) {}

    void scorer(const Metric &metric, nk_type_t query_type) {
        const Shape shape{1, neighbors, depth_};
        const std::string types = query_type == type_ ? "" : nk_type_name(query_type) + std::string(".");
        const std::string name = name_of("scorer", types + nk_type_name(type_), metric, shape);
        if (!session_.wants(name)) return;
        Case timed{.name = name, .operations = shape.operations(), .ours = score_rows(metric.number, query_type)};
        Cases floats(session_, NK_TYPE_F32, depth_, source_);
        if (type_ != NK_TYPE_F32)
            timed.rival =
                Rival{"f32 rows", floats.score_rows(type_ == NK_TYPE_U1 ? NK_METRIC_SQUARED_EUCLIDEAN : metric.number,
                                                    NK_TYPE_F32)};
        else
            timed.rival = faiss(metric, shape);
        session_.run(timed);
    }

    void pair() {
        const std::string name = case_name("pair", "f32", Shape{1, 1, depth_}.name(), 1);
        if (!session_.wants(name)) return;
        constexpr size_t count = 256; // pairs in one timed call, which hide what that call itself costs
        const nk_scorer_t scorer = make_scorer(NK_METRIC_SQUARED_EUCLIDEAN, type_, NK_TYPE_F32);
        const auto over_pairs = [&](const auto &loop) {
            return verified(NK_METRIC_SQUARED_EUCLIDEAN, type_, NK_TYPE_F32, {1, count, depth_},
                            [this, loop](const Matrix &query, const int64_t *ids, const Matrix &values) {
                                loop({floats_of(query), static_cast<const float *>(rows_->view().data), depth_, ids,
                                      values.view().columns, floats_of(values)});
                            });
        };
        const Contender ours = over_pairs([&scorer](Pairs pairs) {
            nk_status_t failures = NK_SUCCESS;
            for (size_t index = 0; index < pairs.count; ++index)
                failures |= nk_score_pair(&scorer, pairs.query,
                                          pairs.vectors + static_cast<size_t>(pairs.ids[index]) * pairs.depth,
                                          pairs.values + index);
            check(failures);
        });
        session_.run({.name = name,
                      .operations = Shape{1, count, depth_}.operations(),
                      .ours = ours,
                      .rival = Rival{"inlined loop", over_pairs(plain_loop_for(nk_isa_name()))}});
    }

    void candidates(const Metric &metric, nk_type_t value_type, const Shape &shape) {
        const std::string types = nk_type_name(type_) + std::string(".") + nk_type_name(value_type);
        const std::string name = name_of("candidates", types, metric, shape);
        if (!session_.wants(name)) return;
        const auto with_flags = [&](nk_flags_t flags) {
            nk_options_t options = session_.options(1);
            options.flags = flags;
            const auto call = [this, options, metric, shape](const Matrix &queries, const int64_t *ids,
                                                             const Matrix &values) {
                const auto stride = static_cast<ptrdiff_t>(shape.columns * sizeof(int64_t));
                const nk_matrix_t lists{ids, NK_TYPE_I64, NK_STORAGE_STRIDED, shape.rows, shape.columns, stride, 0, 0};
                const nk_output_t output = values.output();
                check(nk_score_candidates(metric.number, &queries.view(), &rows_->view(), &lists, &output, &options));
            };
            return verified(metric.number, type_, value_type, shape, call);
        };
        session_.run({.name = name,
                      .operations = shape.operations(),
                      .ours = with_flags(0),
                      .rival = type_ == NK_TYPE_F32 ? faiss(metric, shape)
                                                    : Rival{"along rows", with_flags(NK_FLAG_ALONG_ROWS)}});
    }

  private:
    static float *floats_of(const Matrix &matrix) { return reinterpret_cast<float *>(matrix.bytes().data()); }

    [[nodiscard]] std::string name_of(const std::string &family, const std::string &types, const Metric &metric,
                                      const Shape &shape) const {
        return case_name(family, types + "-" + metric.name + "-" + source_.name, shape.name(), 1);
    }

    Scattered &rows() {
        if (!rows_) rows_ = std::make_unique<Scattered>(type_, depth_, source_);
        return *rows_;
    }

    nk_scorer_t make_scorer(nk_metric_t metric, nk_type_t query_type, nk_type_t value_type) {
        nk_scorer_t scorer;
        check(nk_scorer_init(metric, query_type, &rows().view(), value_type, &scorer, nullptr));
        return scorer;
    }

    /// A contender that calls score(queries, ids, values) on the next lists, and whose first values were right.
    template <class Score>
    Contender verified(nk_metric_t metric, nk_type_t query_type, nk_type_t value_type, const Shape &shape,
                       const Score &score) {
        const auto queries = std::make_shared<Matrix>(Matrix::random(query_type, shape.rows, depth_, 1));
        const auto values = std::make_shared<Matrix>(value_type, shape.rows, shape.columns);
        Contender contender{[=, &rows = rows()] { score(*queries, rows.next(shape.rows * shape.columns), *values); }};
        contender.run_first();
        rows().verify(metric, *queries, *values);
        return contender;
    }

    Contender score_rows(nk_metric_t metric, nk_type_t query_type) {
        nk_type_t value_type = NK_TYPE_F32;
        if (is_integer(type_)) check(nk_result_type(metric, type_, type_, &value_type));
        return verified(metric, query_type, value_type, {1, neighbors, depth_},
                        [scorer = make_scorer(metric, query_type, value_type)](const Matrix &query, const int64_t *ids,
                                                                               const Matrix &values) {
                            check(nk_score_rows(&scorer, query.view().data, ids, neighbors, values.bytes().data()));
                        });
    }

    /// The function that FAISS's HNSW reaches through its DistanceComputer, called directly. Its library stays loaded.
    std::optional<Rival> faiss(const Metric &metric, const Shape &shape) {
        if (session_.worker() == nullptr || metric.faiss_symbol == nullptr) return std::nullopt;
        void *library = dlopen(session_.worker()->ask("faiss").c_str(), RTLD_NOW | RTLD_LOCAL);
        const auto find = [library](const char *name) {
            void *symbol = library != nullptr ? dlsym(library, name) : nullptr;
            if (symbol == nullptr) throw std::runtime_error(dlerror());
            return symbol;
        };
        // On our AVX2 path FAISS gets its own, which is SIMDLevel 1, although the CPU may have wider vectors.
        if (std::string_view(nk_isa_name()) == "avx2")
            reinterpret_cast<void (*)(int)>(find("_ZN5faiss10SIMDConfig9set_levelENS_9SIMDLevelE"))(1);
        void *const symbol = find(metric.faiss_symbol);
        using Row = const float *;
        const auto four =
            reinterpret_cast<void (*)(Row, Row, Row, Row, Row, size_t, float &, float &, float &, float &)>(symbol);
        const auto call = [four, shape, vectors = static_cast<Row>(rows().view().data)](
                              const Matrix &queries, const int64_t *ids, const Matrix &values) {
            const size_t depth = shape.depth;
            const auto row = [&](size_t index) { return vectors + static_cast<size_t>(ids[index]) * depth; };
            float *out = floats_of(values);
            for (size_t query = 0; query < shape.rows; ++query)
                for (size_t slot = 0; slot < shape.columns; slot += 4, ids += 4, out += 4)
                    four(floats_of(queries) + query * depth, row(0), row(1), row(2), row(3), depth, out[0], out[1],
                         out[2], out[3]);
        };
        return Rival{"FAISS by fours", verified(metric.number, NK_TYPE_F32, NK_TYPE_F32, shape, call)};
    }

    Session &session_;
    nk_type_t type_;
    size_t depth_;
    Source source_;
    std::unique_ptr<Scattered> rows_;
};

} // namespace

void bench_scorer(Session &session) {
    const Metric euclidean{NK_METRIC_SQUARED_EUCLIDEAN, "euclidean",
                           "_ZN5faiss18fvec_L2sqr_batch_4EPKfS1_S1_S1_S1_mRfS2_S2_S2_"};
    const Metric dot{NK_METRIC_DOT, "dot", "_ZN5faiss26fvec_inner_product_batch_4EPKfS1_S1_S1_S1_mRfS2_S2_S2_"};
    const Metric angular{NK_METRIC_ANGULAR, "angular", nullptr};
    const Source level1{"level1", 16 << 10};
    const Source level2{"level2", 256 << 10};
    const Source hot{"hot", 32 * level2.bytes, 32};
    const Source memory{"memory", session.settings().memory_bytes};
    for (const Source &source : {level1, level2, hot, memory}) {
        const bool has_all_cases = source.name == level2.name || source.name == memory.name;
        for (const size_t depth : {128, 200, 384, 768}) {
            Cases cases(session, NK_TYPE_F32, depth, source);
            for (const Metric &metric : {euclidean, dot, angular}) cases.scorer(metric, NK_TYPE_F32);
            if (source.name == level1.name) cases.pair();
            if (!has_all_cases) continue;
            for (const Shape &shape : {Shape{1, neighbors, depth}, Shape{16, 100, depth}}) {
                for (const Metric &metric : {euclidean, dot}) cases.candidates(metric, NK_TYPE_F32, shape);
                cases.candidates(euclidean, NK_TYPE_F64, shape);
            }
        }
        if (!has_all_cases) continue;
        for (const nk_type_t type : {NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_I8, NK_TYPE_U8}) {
            Cases cases(session, type, 768, source);
            for (const Metric &metric : {euclidean, dot}) cases.scorer(metric, type);
            if (!is_integer(type)) cases.scorer(euclidean, NK_TYPE_F32);
            cases.candidates(euclidean, NK_TYPE_F32, {16, 100, 768});
        }
        for (const size_t depth : {256, 1024})
            Cases(session, NK_TYPE_U1, depth, source).scorer({NK_METRIC_HAMMING, "hamming", nullptr}, NK_TYPE_U1);
    }
}

} // namespace bench
