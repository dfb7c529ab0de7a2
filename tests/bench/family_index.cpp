// The growth of the calls of a vector index: compressing, and the search of compressed vectors, of lists and within a
// radius. The scripts in index/ time the same calls against FAISS.
#include "families.hpp"
#include "growth.hpp"

#include <stdexcept>

namespace bench {
namespace {

constexpr nk_compression_t compression{sizeof compression, 4, nullptr};
constexpr size_t k = 10;
constexpr nk_search_t euclidean{sizeof euclidean, NK_METRIC_SQUARED_EUCLIDEAN, 0, 0, nullptr, 0};

Matrix random_rows(size_t rows, size_t depth) { return Matrix::random(NK_TYPE_BF16, rows, depth, 2); }

/// Each query is the row of its own number, so its nearest row is known without a reference.
nk_matrix_t first_rows(const Matrix &rows, size_t count) {
    nk_matrix_t view = rows.view();
    view.rows = count;
    return view;
}

struct Neighbors {
    explicit Neighbors(size_t queries) : values(NK_TYPE_F32, queries, k), ids(NK_TYPE_I64, queries, k) {}

    void verify() const {
        for (size_t query = 0; query < id_output.rows; ++query)
            if (static_cast<const int64_t *>(id_output.data)[query * k] != static_cast<int64_t>(query))
                throw std::runtime_error("query " + std::to_string(query) + " is not its own nearest row");
    }

    Matrix values;
    Matrix ids;
    nk_output_t value_output = values.output();
    nk_output_t id_output = ids.output();
};

class Codes {
  public:
    Codes(size_t rows, size_t depth) : rows_(random_rows(rows, depth)), packed_(size_for(rows, depth)) { compress(); }

    void compress() const {
        check(nk_compressed_pack(&rows_.view(), &compression, 0, packed_.data(), packed_.size(), nullptr));
    }

    /// A search for the first rows, whose result has been verified.
    [[nodiscard]] Contender search(const Neighbors &found) const {
        Contender contender{
            [&found, queries = first_rows(rows_, found.id_output.rows), codes = view_of_pack(packed_.data())] {
                check(nk_search(&queries, &codes, &euclidean, &found.value_output, &found.id_output, nullptr));
            }};
        contender.run_first();
        found.verify();
        return contender;
    }

  private:
    static size_t size_for(size_t rows, size_t depth) {
        size_t bytes = 0;
        check(nk_compressed_pack_size(&compression, rows, depth, &bytes));
        return bytes;
    }

    Matrix rows_;
    Buffer packed_;
};

void compressing(size_t rows, size_t depth, const Visit &visit) {
    const Codes codes(rows, depth);
    static_cast<void>(codes.search(Neighbors(1))); // which verifies the pack
    visit({[&] { codes.compress(); }});
}

void compressed_search(const Shape &shape, const Visit &visit) {
    const Codes codes(shape.columns, shape.depth);
    visit(codes.search(Neighbors(shape.rows)));
}

struct Lists {
    size_t queries;
    size_t probes; // of each query
    size_t lists;
    size_t length; // of each list
    size_t depth;

    [[nodiscard]] std::string name() const {
        return std::to_string(queries) + "x" + std::to_string(probes) + "-" + Shape{lists, length, depth}.name();
    }
};

/// The lists are ranges of one pack. A query probes the list that holds it first, and then others all over the index.
void list_search(const Lists &shape, const Visit &visit) {
    const Matrix rows = random_rows(shape.lists * shape.length, shape.depth);
    const Buffer packed = pack(rows.view());
    std::vector<nk_list_t> each(shape.lists, {view_of_pack(packed.data()), nullptr, 0});
    for (size_t list = 0; list < shape.lists; ++list) {
        each[list].vectors.first_row = list * shape.length;
        each[list].vectors.rows = shape.length;
    }
    const Matrix probes(NK_TYPE_I64, shape.queries, shape.probes);
    auto *number = reinterpret_cast<int64_t *>(probes.bytes().data());
    for (size_t query = 0; query < shape.queries; ++query)
        for (size_t probe = 0; probe < shape.probes; ++probe)
            *number++ =
                static_cast<int64_t>(probe == 0 ? query / shape.length : (query * 7 + probe * 101) % shape.lists);
    const nk_lists_t lists{sizeof lists, euclidean.metric, 0, each.data(), each.size(), nullptr, 0, 0};
    const nk_matrix_t queries = first_rows(rows, shape.queries);
    const Neighbors found(shape.queries);
    Contender contender{[&] {
        check(nk_search_lists(&queries, &lists, &probes.view(), &found.value_output, &found.id_output, nullptr));
    }};
    contender.run_first();
    found.verify();
    visit(contender);
}

enum class Reach {
    duplicates, // each query matches only the row that it is
    itself,     // the rows are searched against each other, and no pair matches
    everything  // each pair matches, so that gathering and sorting the matches takes most of the time
};

void radius_search(const Shape &shape, Reach reach, const Visit &visit) {
    const Matrix rows = random_rows(shape.columns, shape.depth);
    const Buffer packed = pack(rows.view());
    const nk_matrix_t vectors = view_of_pack(packed.data());
    const nk_matrix_t queries = first_rows(rows, shape.rows);
    const size_t expected = reach == Reach::itself ? 0 : shape.rows * (reach == Reach::everything ? shape.columns : 1);
    std::vector<nk_match_t> matches(expected);
    // Two random rows have a squared distance of about two thirds of their depth, and at most four times it.
    const double distance = static_cast<double>(shape.depth) * (reach == Reach::everything ? 4 : 0.01);
    const nk_radius_t radius{sizeof radius, distance, NK_TYPE_F32, 0, nullptr, nullptr};
    size_t count = 0;
    Contender contender{[&] {
        check(reach == Reach::itself ? nk_search_radius_symmetric(&vectors, &euclidean, &radius, matches.data(),
                                                                  matches.size(), &count, nullptr)
                                     : nk_search_radius(&queries, &vectors, &euclidean, &radius, matches.data(),
                                                        matches.size(), &count, nullptr));
    }};
    contender.run_first();
    if (count != expected || (count != 0 && matches.front().id != 0))
        throw std::runtime_error("the radius search found " + std::to_string(count) + " matches, or the wrong ones");
    visit(contender);
}

} // namespace

void bench_index(Session &session) {
    const bool is_quick = session.settings().quick;
    const size_t rows = is_quick ? 50 : 4000;
    const size_t depth = is_quick ? 32 : 256;
    const std::string source = std::to_string(rows) + "x" + std::to_string(depth);
    run_growth(session, "compress-rows", source,
               [=](size_t factor, const Visit &visit) { compressing(factor * rows, depth, visit); });
    run_growth(session, "compress-depth", source,
               [=](size_t factor, const Visit &visit) { compressing(rows, factor * depth, visit); });

    // As in a product, the queries are the rows and the vectors the columns.
    const Shape usual = is_quick ? Shape{4, 200, 32} : Shape{32, 20000, 256};
    run_growth(session, "compressed-search", usual, compressed_search);
    run_growth(session, "radius", usual,
               [](const Shape &shape, const Visit &visit) { radius_search(shape, Reach::duplicates, visit); });
    const Shape dense{usual.rows, usual.columns / 20, 32};
    run_growth(session, "radius-matches", dense.name(), [=](size_t factor, const Visit &visit) {
        radius_search({dense.rows, factor * dense.columns, dense.depth}, Reach::everything, visit);
    });
    run_growth(session, "radius-itself-side", source, [=](size_t factor, const Visit &visit) {
        radius_search({0, grown_side(rows, factor, 2), depth}, Reach::itself, visit);
    });

    const Lists lists = is_quick ? Lists{4, 2, 32, 16, 32} : Lists{1000, 8, 256, 128, 128};
    const auto along = [&](const char *subject, std::initializer_list<size_t Lists::*> extents) {
        run_growth(session, subject, lists.name(), [&](size_t factor, const Visit &visit) {
            Lists grown = lists;
            for (const auto extent : extents) grown.*extent *= factor;
            list_search(grown, visit);
        });
    };
    along("lists-queries", {&Lists::queries});
    along("lists-probes", {&Lists::probes});
    along("lists-length", {&Lists::length});
    // More lists alone would add no work, so each keeps its number of queries.
    along("lists-count", {&Lists::lists, &Lists::queries});
}

} // namespace bench
