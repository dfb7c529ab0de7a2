// The calls that reach into a matrix through offsets, ids or a filter, which are valid but for a few.
#include "targets.hpp"

namespace fuzz {
namespace {

void search(Choices &choices, const nk_matrix_t &queries, const nk_matrix_t &vectors) {
    const Measure measure(choices, queries, vectors);
    const Dense values(choices, measure.result, queries.rows, choices.extent(choices.one_in(3) ? 2 : 40));
    const Dense ids(choices, NK_TYPE_I64, queries.rows, values.in.columns);
    const bool filters = choices.one_in(3);
    const Dense filter(choices, NK_TYPE_U1, filters && choices.one_in(2) ? queries.rows : 1,
                       filters ? vectors.rows : 0);
    const nk_search_t settings{sizeof settings,
                               measure.metric,
                               0,
                               choices.spoiled(std::int64_t{0}, 16),
                               filters ? filter.bytes.data() : nullptr,
                               filter.in.rows > 1 ? static_cast<size_t>(filter.in.row_stride) : 0};
    const Options options(choices, kernel_flags);
    size_t bytes = 0;
    CALL(nk_search_workspace_size, &queries, &vectors, &settings, &values.out, &ids.out, &options, &bytes);
    CALL(nk_search, &queries, &vectors, &settings, &values.out, &ids.out, &options);
}

void score_candidates(Choices &choices, const nk_matrix_t &queries, const nk_matrix_t &vectors) {
    const Measure measure(choices, queries, vectors);
    const Dense candidates = make_ids(choices, NK_TYPE_I64, queries.rows, choices.extent(20), -1, vectors.rows);
    const Dense values(choices, measure.result, queries.rows, candidates.in.columns);
    Options options(choices, kernel_flags);
    if (choices.one_in(4)) options.flags |= NK_FLAG_ALONG_ROWS;
    CALL(nk_score_candidates, measure.metric, &queries, &vectors, &candidates.in, &values.out, &options);
}

void maxsim(Choices &choices, const nk_matrix_t &queries, const nk_matrix_t &documents) {
    const size_t rows = choices.extent(4);
    const Dense scores(choices, choices.one_in(2) ? NK_TYPE_F64 : NK_TYPE_F32, rows, choices.extent(12));
    const auto query_offsets = make_offsets<size_t>(choices, rows, queries.rows);
    const auto document_offsets = make_offsets<size_t>(choices, scores.in.columns, documents.rows);
    CALL(nk_maxsim, &queries, query_offsets.get(), &documents, document_offsets.get(), &scores.out,
         Options(choices, kernel_flags).get());
}

void route(Choices &choices, const nk_matrix_t &x, const nk_matrix_t &bank) {
    size_t columns = choices.extent(40);
    while (columns != 0 && bank.rows % columns != 0) --columns;
    const size_t slots = choices.extent(4);
    const size_t rows = slots != 0 && x.rows % slots == 0 && choices.one_in(2) ? x.rows / slots : x.rows;
    const Dense ids = make_ids(choices, NK_TYPE_I32, rows, slots, -1, columns != 0 ? bank.rows / columns : 1);
    const Dense weights(choices, NK_TYPE_F32, rows, slots);
    const bool sums = choices.one_in(2);
    const Dense y(choices, any_real_type(choices), sums ? rows : rows * slots, columns);
    nk_matmul_t matmul{};
    matmul.size = sizeof matmul;
    matmul.precision = choices.among({NK_PRECISION_EXACT, NK_PRECISION_INT8, NK_PRECISION_FAST});
    const nk_format_t format = make_quantized_format(choices);
    if (choices.one_in(6)) (choices.one_in(2) ? matmul.x_format : matmul.w_format) = &format;
    CALL(nk_grouped_matmul, &x, &bank, &ids.in, sums ? &weights.in : nullptr, &matmul, &y.out,
         Options(choices, NK_FLAG_ACCUMULATE | NK_FLAG_ROUND_TO_BF16).get());
}

void gather(Choices &choices, const nk_matrix_t &source) {
    const Dense ids = make_ids(choices, NK_TYPE_I64, 1, choices.extent(20), 0, source.rows);
    const Dense target(choices, any_element_type(choices), ids.in.columns, source.columns);
    CALL(nk_gather_rows, &source, static_cast<const std::int64_t *>(ids.in.data), &target.out, Options(choices).get());
}

} // namespace

void use_with_ids(Choices &choices, const nk_matrix_t &matrix) {
    attempt([&] { gather(choices, matrix); });
    for (const auto use : {search, score_candidates, maxsim, route})
        attempt([&] {
            const Dense partner = make_partner(choices, matrix);
            choices.one_in(4) ? use(choices, matrix, partner.in) : use(choices, partner.in, matrix);
        });
}

} // namespace fuzz
