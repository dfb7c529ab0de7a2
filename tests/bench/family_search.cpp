// Exact search. A subject is the type of the vectors, then that of the values; k is 10 unless it says otherwise.
//
//     search/  against FAISS's flat index of the same vectors, widened to f32 unless they are bits
//     top-k/   other k against 10
//     filter/  keeping 1% of the rows, scattered or adjacent, against keeping all
#include "families.hpp"
#include "growth.hpp"
#include "searcher.hpp"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr size_t usual_k = 10;
constexpr size_t few_queries = 16;

/// The cases on one collection, which is made when the first of them is wanted.
class Cases {
  public:
    /// `kernel` is the fastest for a few queries: f32 vectors are screened with f32 sums.
    Cases(Session &session, const std::string &kernel, size_t rows, size_t depth)
        : session_(session), kernel_(kernel_named(kernel)), rows_(session.settings().quick ? rows / 100 : rows),
          depth_(session.settings().quick ? depth / 8 : depth) {}

    void against_faiss(size_t queries, nk_type_t values) {
        Case timed = describe("search", values, "", queries);
        if (!session_.wants(timed.name)) return;
        Searcher searcher(collection(), queries, usual_k, values);
        timed.ours = searcher.contender();
        timed.streams = queries == 1;
        // Many queries are screened on the engine that small integers take.
        if (queries > few_queries && kernel_.right != NK_TYPE_U1 && !timed.engine.starts_with("amx"))
            timed.engine = kernel_named("i8.i4.i32").engine;
        if (timed.streams) timed.bytes = static_cast<double>(collection().vectors.bytes().size());
        // One query is held against the bandwidth, and only in f32 does FAISS read the same bytes from memory.
        if (session_.worker() != nullptr && (queries > 1 || kernel_.left == NK_TYPE_F32)) timed.rival = faiss(searcher);
        session_.run(timed);
    }

    void other_k(nk_type_t values) {
        for (const size_t k : {size_t{1}, size_t{100}, size_t{1000}, size_t{100000}})
            against_usual(describe("top-k", values, "-k" + std::to_string(k), few_queries), values, k, {});
    }

    void filtered(nk_type_t values) {
        for (const bool scattered : {true, false}) {
            std::vector<uint8_t> filter((rows_ + 7) / 8);
            for (size_t kept = 0; kept < rows_ / 100; ++kept) {
                const size_t row = scattered ? 100 * kept : rows_ / 2 + kept;
                filter[row / 8] |= static_cast<uint8_t>(1U << row % 8);
            }
            Case timed = describe("filter", values, scattered ? "-scattered" : "-adjacent", few_queries);
            timed.engine.clear(); // most of the operations are skipped
            against_usual(timed, values, usual_k, filter);
        }
    }

  private:
    Collection &collection() {
        if (!collection_) collection_ = std::make_unique<Collection>(kernel_.right, rows_, depth_, session_.settings());
        return *collection_;
    }

    [[nodiscard]] Case describe(const std::string &family, nk_type_t values, const std::string &variant,
                                size_t queries) const {
        const Shape shape{queries, rows_, depth_};
        const std::string subject = std::string(nk_type_name(kernel_.right)) + "." + nk_type_name(values) + variant;
        return {.name = case_name(family, subject, shape.name(), 1),
                .operations = shape.operations(),
                .engine = kernel_.engine,
                .ours = {}};
    }

    void against_usual(Case timed, nk_type_t values, size_t k, const std::vector<uint8_t> &filter) {
        if (!session_.wants(timed.name)) return;
        Searcher searcher(collection(), few_queries, k, values, filter);
        Searcher usual(collection(), few_queries, usual_k, values);
        timed.ours = searcher.contender();
        timed.rival = Rival{"k = 10 of all rows", usual.contender()};
        session_.run(timed);
    }

    Rival faiss(const Searcher &searcher) {
        const Matrix &queries = searcher.queries();
        const Matrix &vectors = collection().vectors;
        const Matrix values(NK_TYPE_F32, queries.view().rows, usual_k);
        Worker &worker = *session_.worker();
        const bool bits = kernel_.right == NK_TYPE_U1;
        std::string name;
        const Contender contender = bits || kernel_.right == NK_TYPE_F32
                                        ? worker.search(queries, vectors, values, name)
                                        : worker.search(converted(queries.view(), NK_TYPE_F32),
                                                        converted(vectors.view(), NK_TYPE_F32), values, name);
        // Values are compared, not ids, which rounding may swap. A missed neighbour moves a value by about 1e-3.
        const auto close = [bits](double ours, double theirs) {
            return std::abs(ours - theirs) <= (bits ? 0 : 2e-5 * ours);
        };
        for (size_t query = 0; query < queries.view().rows; ++query)
            if (!std::ranges::equal(searcher.values().row(query), values.row(query), close))
                throw std::runtime_error("FAISS disagrees on query " + std::to_string(query));
        return {.name = name, .contender = contender, .engine = bits ? "" : "f32", .tuned = true};
    }

    Session &session_;
    Kernel kernel_;
    size_t rows_;
    size_t depth_;
    std::unique_ptr<Collection> collection_;
};

void one_type(Session &session, const std::string &kernel, size_t depth, const std::vector<nk_type_t> &value_types,
              bool variants) {
    Cases cases(session, kernel, 100000, depth);
    for (const nk_type_t values : value_types)
        for (const size_t queries : {256, 1}) cases.against_faiss(queries, values);
    if (!variants) return;
    cases.other_k(value_types.front());
    cases.filtered(value_types.front());
}

} // namespace

void bench_search(Session &session) {
    one_type(session, "f32.f32.f32", 768, {NK_TYPE_F64, NK_TYPE_F32}, true);
    one_type(session, "bf16.bf16.f32", 768, {NK_TYPE_F32}, false);
    one_type(session, "i8.i8.i32", 768, {NK_TYPE_F32}, true);
    one_type(session, "u1.u1.u32", 1024, {NK_TYPE_U32}, false);
    // As in a product, the queries are the rows and the vectors the columns.
    const Shape usual = session.settings().quick ? Shape{4, 200, 32} : Shape{32, 100000, 256};
    run_growth(session, "search", usual, [&](const Shape &shape, const Visit &visit) {
        Collection collection(NK_TYPE_I8, shape.columns, shape.depth, session.settings());
        visit(Searcher(collection, shape.rows, usual_k, NK_TYPE_F32).contender());
    });
}

} // namespace bench
