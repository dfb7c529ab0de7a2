// The list of jobs. A new kind of call belongs here.
#include "runtime/jobs.hpp"
#include "support/encoded.hpp"
#include "support/matmul.hpp"

namespace support {
namespace {

using enum Sharing;
using Options = const nk_options_t *;

constexpr nk_type_t f32 = NK_TYPE_F32;
constexpr nk_type_t f64 = NK_TYPE_F64;
constexpr nk_type_t i64 = NK_TYPE_I64;

// The length of a row for calls that do little for each element.
std::size_t wide(const Shape &shape) { return (shape.rows > 1 ? 18 : 64) * shape.columns; }

void add_products(Jobs &jobs, const std::string &form, const nk_matrix_t &a, const nk_matrix_t &b) {
    const auto result = [&] { return jobs.output(f32, a.rows, b.rows); };
    jobs.add("dots" + form, parts_too, [=, c = result()](Options o) { return nk_dots(&a, &b, &c, o); });
    jobs.add("distances" + form, parts_too,
             [=, c = result()](Options o) { return nk_distances(NK_METRIC_EUCLIDEAN, &a, &b, &c, o); });
    const std::size_t k = std::min<std::size_t>(b.rows, 10);
    jobs.add("search" + form, parts_too,
             [=, values = jobs.output(f32, a.rows, k), ids = jobs.output(i64, a.rows, k)](Options o) {
                 auto search = sized<nk_search_t>();
                 search.metric = NK_METRIC_ANGULAR;
                 return nk_search(&a, &b, &search, &values, &ids, o);
             });
    jobs.add("matmul" + form, parts_too, [=, y = result(), bias = jobs.input(f32, 1, b.rows)](Options o) {
        const nk_matmul_t settings = make_matmul(NK_PRECISION_EXACT, NK_ACTIVATION_GELU, &bias);
        return nk_matmul(&a, &b, &settings, &y, o);
    });
    jobs.add("tile product" + form, none, [=, c = result()](Options o) { return nk_tile_multiply_add(&a, &b, &c, o); });
}

nk_requantization_t requantization() {
    static const float multiplier = 0.001F;
    return {sizeof(nk_requantization_t), 100, 0, 3, 0, nullptr, &multiplier, 1};
}

void add_row_calls(Jobs &jobs, std::size_t rows, std::size_t columns) {
    const nk_matrix_t x = jobs.input(f32, rows, columns);
    const auto result = [&](nk_type_t type = f32) { return jobs.output(type, rows, columns); };
    jobs.add("convert", parts_too, [=, y = result(NK_TYPE_E4M3)](Options o) { return nk_convert(&x, &y, o); });
    jobs.add("activate", parts_too,
             [=, y = result()](Options o) { return nk_activate(NK_ACTIVATION_GELU, &x, &y, o); });
    jobs.add("gated", parts_too, [=, y = result()](Options o) { return nk_gated(NK_ACTIVATION_SILU, &x, &x, &y, o); });
    jobs.add("rms norm", parts_too, [=, y = result()](Options o) { return nk_rms_norm(&x, 1, nullptr, 0, &y, o); });
    jobs.add("clamped swiglu", parts_too,
             [=, y = result()](Options o) { return nk_clamped_swiglu(&x, &x, 1.702F, 7, 1, &y, o); });
    jobs.add("layer norm", parts_too, [=, y = result(), sum = result(NK_TYPE_BF16)](Options o) {
        const nk_norm_t norm{sizeof norm, NK_NORM_LAYER, 1e-5F, 0, nullptr, nullptr, &x, &sum};
        return nk_normalize(&x, &norm, &y, o);
    });
    jobs.add("softmax", parts_too, [=, y = result(NK_TYPE_BF16)](Options o) {
        const nk_norm_t norm{sizeof norm, NK_NORM_SOFTMAX, 0, 0, nullptr, nullptr, nullptr, nullptr};
        return nk_normalize(&x, &norm, &y, o);
    });
    jobs.add("quantize", executor,
             [=, codes = result(NK_TYPE_U8), scales = jobs.output(NK_TYPE_U8, rows, (columns + 31) / 32)](Options o) {
                 const nk_format_t format = scaled_format(NK_FLOAT_E4M3, NK_SCALING_MX);
                 return nk_quantize(&x, &format, &codes, &scales, nullptr, nullptr, o);
             });
    jobs.add("tile zero", none, [=, y = result()](Options o) { return nk_tile_zero(&y, o); });
    jobs.add("tile fill", none, [=, y = result(NK_TYPE_BF16)](Options o) { return nk_tile_fill(&y, 0.3, o); });
    jobs.add("tile band", none, [=, y = result()](Options o) { return nk_tile_scale_band(&y, 2, 0, 5, 5, o); });
    jobs.add("tile mask", none, [=, y = result()](Options o) { return nk_tile_scale_mask(&y, 2, &x, o); });

    const nk_tensor_t keys = jobs.input_tensor(f32, {rows, columns});
    jobs.add("sort", executor,
             [=, y = jobs.output_tensor(f32, {rows, columns})](Options o) { return nk_sort(&keys, 1, &y, o); });
    jobs.add("argsort", executor,
             [=, y = jobs.output_tensor(i64, {rows, columns})](Options o) { return nk_argsort(&keys, 1, &y, o); });
}

void add_gemms(Jobs &jobs, const Shape &shape) {
    for (const nk_type_t type : {f32, i64}) {
        const std::vector<long double> values = {3, -70'000, 0.7, 11, 500, -2, 9};
        jobs.add(std::string("gemm ") + nk_type_name(type), parts_too,
                 [a = jobs.input_tensor(type, {shape.rows, shape.depth}, values),
                  b = jobs.input_tensor(type, {shape.depth, shape.columns}, values),
                  c = jobs.output_tensor(type, {shape.rows, shape.columns})](Options o) {
                     return nk_blas_matmul(&a, &b, &c, o);
                 });
    }
}

// Matrices whose lower triangles make positive definite ones.
nk_tensor_t dominant_diagonals(Jobs &jobs, std::size_t count, std::size_t n) {
    if (count == 0 || n > 1000) return jobs.input_tensor(f64, {count, n, n}); // these are never read
    std::vector<long double> values(n * n);
    for (std::size_t at = 0; at < values.size(); ++at)
        values[at] = at % (n + 1) == 0 ? 9.L * n + at : at * at % 17 * 0.3L;
    return jobs.input_tensor(f64, {count, n, n}, values);
}

void add_triangular_factors(Jobs &jobs, const std::string &form, std::size_t count, std::size_t n) {
    const nk_tensor_t a = dominant_diagonals(jobs, count, n);
    const auto squares = [&] { return jobs.output_tensor(f64, {count, n, n}); };
    jobs.add("solve" + form, executor,
             [=, x = squares()](Options o) { return nk_linalg_solve(&a, &a, &x, nullptr, o); });
    jobs.add("lu" + form, executor,
             [=, lu = squares(), pivots = jobs.output_tensor(NK_TYPE_I32, {count, n})](Options o) {
                 return nk_linalg_lu(&a, &lu, &pivots, nullptr, o);
             });
    jobs.add("cholesky" + form, executor,
             [=, l = squares()](Options o) { return nk_linalg_cholesky(&a, &l, nullptr, o); });
}

void add_orthogonal_factors(Jobs &jobs, const std::string &form, std::size_t count, std::size_t n) {
    const nk_tensor_t a = jobs.input_tensor(f64, {count, n, n});
    const auto squares = [&] { return jobs.output_tensor(f64, {count, n, n}); };
    jobs.add("qr" + form, executor,
             [=, q = squares(), r = squares()](Options o) { return nk_linalg_qr(&a, &q, &r, nullptr, o); });
    jobs.add("svd" + form, executor,
             [=, u = squares(), s = jobs.output_tensor(f64, {count, n}), vt = squares()](Options o) {
                 return nk_linalg_svd(&a, &u, &s, &vt, nullptr, o);
             });
}

void add_vector_calls(Jobs &jobs, const Shape &shape) {
    const std::size_t length = shape.columns * shape.depth;
    for (const nk_type_t type : {f64, i64}) {
        const auto input = [&](const std::vector<std::size_t> &extents) {
            return jobs.input_tensor(type, extents, {3, -7, 0.7, 11, 500});
        };
        const std::string form = std::string(" ") + nk_type_name(type);
        jobs.add("gemv" + form, parts_too,
                 [a = input({shape.columns, shape.depth}), x = input({shape.depth}),
                  y = jobs.output_tensor(type, {shape.columns})](Options o) {
                     return nk_blas_gemv(nullptr, &a, &x, nullptr, &y, o);
                 });
        const nk_tensor_t x = input({length});
        jobs.add("dot" + form, executor,
                 [=, sum = jobs.output(type, 1, 1)](Options o) { return nk_blas_dot(&x, &x, sum.data, o); });
        jobs.add("axpy" + form, executor,
                 [=, y = jobs.output_tensor(type, {length})](Options o) { return nk_blas_axpy(nullptr, &x, &y, o); });
    }
}

void add_pack_calls(Jobs &jobs, const Shape &shape) {
    const nk_matrix_t b = jobs.input(f32, shape.columns, shape.depth);
    const std::size_t capacity = 2 * shape.columns;
    const std::size_t bytes = pack_size(f32, capacity, shape.depth);
    const auto make = [&] {
        void *packed = jobs.memory((bytes + 63) / 64 * 64); // which aligns it
        succeed(nk_pack(&b, f32, capacity, packed, bytes, nullptr));
        return packed;
    };
    jobs.add("pack", parts_too, [=, to = jobs.output_bytes(jobs.memory(bytes), bytes)](Options o) {
        return nk_pack(&b, f32, capacity, to, bytes, o);
    });
    jobs.add("append", executor,
             [=, to = jobs.output_bytes(make(), bytes)](Options o) { return nk_packed_append(to, &b, o); });
    jobs.add("seal", executor, [to = jobs.output_bytes(make(), bytes)](Options o) { return nk_packed_seal(to, o); });
    void *packed = make();
    succeed(nk_packed_seal(packed, nullptr));
    jobs.add("verify", executor, [=](Options o) { return nk_packed_verify(packed, bytes, o); });
    nk_matrix_t view{};
    succeed(nk_packed_view(packed, &view));
    add_products(jobs, " on a pack", jobs.input(f32, shape.rows, shape.depth), view);
}

void add_list_calls(Jobs &jobs, const Shape &shape) {
    const nk_matrix_t queries = jobs.input(f32, shape.rows, shape.depth);
    const nk_matrix_t vectors = jobs.input(f32, shape.columns, shape.depth);
    const nk_matrix_t ids = jobs.input(i64, shape.rows, shape.columns, {2, 0, 1, 1, 2});
    const auto scores = [&] { return jobs.output(f32, shape.rows, shape.columns); };
    jobs.add("gather rows", parts_too, [=, y = jobs.output(NK_TYPE_F16, shape.columns, shape.depth)](Options o) {
        return nk_gather_rows(&vectors, static_cast<const std::int64_t *>(ids.data), &y, o);
    });
    jobs.add("candidates", parts_too, [=, y = scores()](Options o) {
        return nk_score_candidates(NK_METRIC_DOT, &queries, &vectors, &ids, &y, o);
    });
    jobs.add("candidates along rows", parts_too, [=, y = scores()](Options o) {
        nk_options_t options = o != nullptr ? *o : make_options(0);
        options.flags = NK_FLAG_ALONG_ROWS;
        return nk_score_candidates(NK_METRIC_EUCLIDEAN, &queries, &vectors, &ids, &y, &options);
    });
    jobs.add("search merge", parts_too,
             [=, found = jobs.input(f32, shape.rows, shape.columns), values = jobs.output(f32, shape.rows, 2),
              best = jobs.output(i64, shape.rows, 2)](Options o) {
                 return nk_search_merge(NK_METRIC_DOT, &found, &ids, 1, &values, &best, o);
             });
    jobs.add("maxsim", parts_too, [=, y = jobs.output(f32, 2, 2)](Options o) {
        const std::size_t query_offsets[] = {0, shape.rows / 2, shape.rows};
        const std::size_t document_offsets[] = {0, shape.columns / 2, shape.columns};
        return nk_maxsim(&queries, query_offsets, &vectors, document_offsets, &y, o);
    });
    jobs.add(
        "route", parts_too,
        [logits = jobs.input(f32, shape.rows, wide(shape)), chosen = jobs.output(NK_TYPE_I32, shape.rows, 2),
         weights = jobs.output(f32, shape.rows, 2)](Options o) { return nk_route(&logits, &chosen, &weights, o); });
    jobs.add("route by sigmoids", parts_too,
             [logits = jobs.input(f32, shape.rows, 4 * wide(shape)), bias = jobs.input(f32, 1, 4 * wide(shape)),
              chosen = jobs.output(NK_TYPE_I32, shape.rows, 2), weights = jobs.output(f32, shape.rows, 2)](Options o) {
                 const nk_router_t router{sizeof router, &bias, 4, 2, 2.5F, 0};
                 return nk_route_sigmoid(&logits, &router, &chosen, &weights, o);
             });
}

// Calls body(matrix) on Q8_0 blocks, all of whose scales are finite.
auto with_blocks(Jobs &jobs, std::size_t rows, std::size_t depth) {
    const nk_matrix_t codes = jobs.input(NK_TYPE_U8, rows, depth / 32 * 34, {17, 44, 3, 60, 29});
    return [=](const auto &body) {
        const nk_format_t format = gguf_format(NK_GGUF_Q8_0);
        const nk_encoded_t parts{sizeof parts, rows, &format, &codes, nullptr, nullptr, nullptr, nullptr};
        return body(nk_matrix_t{&parts, f32, NK_STORAGE_ENCODED, rows, depth, 0, 0, 0});
    };
}

void add_encoded_calls(Jobs &jobs, const Shape &shape) {
    const nk_matrix_t x = jobs.input(f32, shape.rows, shape.depth);
    const auto blocks = with_blocks(jobs, shape.columns, shape.depth);
    const auto result = [&] { return jobs.output(f32, shape.rows, shape.columns); };
    std::size_t bytes = 0;
    succeed(blocks([&](const nk_matrix_t &w) { return nk_encoded_pack_size(&w, &bytes); }));
    jobs.add("encoded pack", executor, [=, to = jobs.output_bytes(jobs.memory(bytes), bytes)](Options o) {
        return blocks([&](const nk_matrix_t &w) { return nk_encoded_pack(&w, to, bytes, o); });
    });
    const nk_matmul_t int8 = make_matmul(NK_PRECISION_INT8);
    jobs.add("matmul at int8", parts_too, [=, y = result()](Options o) {
        return blocks([&](const nk_matrix_t &w) { return nk_matmul(&x, &w, &int8, &y, o); });
    });
    jobs.add("matmul with rounding and LoRA", parts_too,
             [=, y = result(), w = jobs.input(f32, shape.columns, shape.depth), down = jobs.input(f32, 4, shape.depth),
              up = jobs.input(f32, shape.columns, 4)](Options o) {
                 const nk_format_t format = scaled_format(NK_FLOAT_E4M3, NK_SCALING_TENSOR);
                 const nk_matmul_t settings{sizeof settings, 0, 0, nullptr, &format, &format, 1, &down, &up, {}, {}};
                 return nk_matmul(&x, &w, &settings, &y, o);
             });
    jobs.add(
        "grouped matmul", parts_too,
        [=, y = result(), bank = with_blocks(jobs, 2 * shape.columns, shape.depth),
         ids = jobs.input(NK_TYPE_I32, shape.rows, 2, {0, 1, 1}), weights = jobs.input(f32, shape.rows, 2)](Options o) {
            return bank([&](const nk_matrix_t &w) { return nk_grouped_matmul(&x, &w, &ids, &weights, &int8, &y, o); });
        });
}

void add_attention_calls(Jobs &jobs, const Shape &shape) {
    constexpr std::size_t heads = 4;
    constexpr std::size_t page_size = 16;
    const std::size_t width = heads * shape.depth;
    const nk_matrix_t queries = jobs.input(f32, shape.rows, width);
    const nk_matrix_t keys = jobs.input(f32, shape.columns, shape.depth);
    auto settings = sized<nk_attention_t>();
    settings.heads = heads;
    settings.segments = 1;
    settings.band = NK_BAND_CAUSAL;

    std::size_t bytes = 0;
    succeed(nk_attention_pack_size(NK_TYPE_F16, 1, shape.depth, shape.depth, shape.columns, 1, &bytes));
    const auto pack_into = [=](void *to, Options o) {
        return nk_attention_pack(&keys, &keys, 1, nullptr, nullptr, 1, NK_TYPE_F16, to, bytes, o);
    };
    jobs.add("attention pack", parts_too,
             [=, to = jobs.output_bytes(jobs.memory(bytes), bytes)](Options o) { return pack_into(to, o); });
    void *packed = jobs.memory(bytes);
    succeed(pack_into(packed, nullptr));
    jobs.add("attention", parts_too,
             [=, y = jobs.output(f32, shape.rows, width), sums = jobs.output(f32, shape.rows, heads)](Options o) {
                 return nk_attention(&queries, packed, &settings, &y, &sums, o);
             });

    const std::size_t pages = (shape.columns + page_size - 1) / page_size;
    auto *length = new (jobs.memory(4)) std::uint32_t(shape.columns);
    auto *page_ids = static_cast<std::int32_t *>(jobs.memory(4 * pages));
    for (std::size_t page = 0; page < pages; ++page) page_ids[page] = static_cast<std::int32_t>(pages - 1 - page);
    const nk_kv_table_t table{sizeof table, 1, length, page_ids, pages};
    nk_kv_pool_t pool{sizeof pool, nullptr, pages, page_size, NK_TYPE_I8, 0, 1, shape.depth, shape.depth};
    succeed(nk_kv_page_bytes(&pool, &bytes));
    pool.data = jobs.output_bytes(jobs.memory(pages * bytes), pages * bytes);
    jobs.add("kv append", parts_too, [=](Options o) { return nk_kv_append(&pool, &table, &keys, &keys, nullptr, o); });
    pool.data = jobs.memory(pages * bytes);
    succeed(nk_kv_append(&pool, &table, &keys, &keys, nullptr, nullptr));
    jobs.add("paged attention", parts_too, [=, y = jobs.output(f32, shape.rows, width)](Options o) {
        return nk_attention_paged(&queries, &pool, &table, &settings, &y, nullptr, o);
    });

    jobs.add(
        "attention merge", parts_too,
        [=, sums = jobs.input(f32, shape.columns, heads), y = jobs.output(f32, shape.columns, shape.depth)](Options o) {
            const nk_matrix_t shard_outputs[] = {keys, keys};
            const nk_matrix_t shard_sums[] = {sums, sums};
            return nk_attention_merge(shard_outputs, shard_sums, 2, &y, nullptr, o);
        });
    jobs.add("rope", parts_too,
             [angles = jobs.input(f32, shape.columns, shape.depth / 2),
              x = jobs.output(NK_TYPE_BF16, shape.columns, shape.depth)](Options o) {
                 const nk_rope_t rope{sizeof rope, 1, NK_PAIRING_SPLIT_HALF, 0, 0};
                 return nk_rope(&x, &angles, &angles, &rope, o);
             });
}

void add_convolutions(Jobs &jobs, const Shape &shape) {
    const auto images = [](const void *data, nk_type_t type, std::size_t count, std::size_t channels,
                           std::size_t side) {
        return nk_images_t{const_cast<void *>(data), type, NK_ORDER_NCHW, {count, channels, side, side}, {}};
    };
    const nk_images_t filters =
        images(jobs.input(NK_TYPE_I8, 1, shape.columns * 32 * 9).data, NK_TYPE_I8, shape.columns, 32, 3);
    std::size_t bytes = 0;
    succeed(nk_q_conv2d_pack_size(&filters, 1, &bytes));
    jobs.add("filter pack", executor, [=, to = jobs.output_bytes(jobs.memory(bytes), bytes)](Options o) {
        return nk_q_conv2d_pack(&filters, 1, to, bytes, o);
    });
    void *packed = jobs.memory(bytes);
    succeed(nk_q_conv2d_pack(&filters, 1, packed, bytes, nullptr));
    const nk_images_t x = images(jobs.input(NK_TYPE_U8, 1, shape.rows * 32 * 16).data, NK_TYPE_U8, shape.rows, 32, 4);
    const nk_images_t y = images(jobs.output(NK_TYPE_I8, 1, shape.rows * shape.columns * 4).data, NK_TYPE_I8,
                                 shape.rows, shape.columns, 2);
    jobs.add("convolution", parts_too, [=, settings = requantization()](Options o) {
        return nk_q_conv2d(&x, packed, nullptr, &settings, &y, o);
    });
}

// A box that is the transpose of its buffer.
void add_layout_calls(Jobs &jobs, std::size_t rows, std::size_t columns) {
    auto layout = sized<nk_layout_t>();
    succeed(nk_layout_init(&layout, 2));
    succeed(nk_layout_add_axis(&layout, 1, columns));
    succeed(nk_layout_add_axis(&layout, 0, rows));
    const std::array extents = {rows, columns};
    const auto box = [bytes = 4 * rows * columns](const nk_layout_t &of, const std::size_t *size, const void *data) {
        return nk_box_t{sizeof(nk_box_t), &of, const_cast<void *>(data), bytes, f32, 0, {}, size, 0, {}, 0, {}, 0};
    };
    const void *data = jobs.input(f32, 1, rows * columns).data;
    jobs.add("layout gather", parts_too, [=, y = jobs.output(f32, rows, columns)](Options o) {
        const nk_box_t source = box(layout, extents.data(), data);
        return nk_layout_gather(&source, &y, o);
    });
    jobs.add("layout scatter", parts_too,
             [=, x = jobs.input(f32, rows, columns), to = jobs.output(f32, 1, rows * columns).data](Options o) {
                 const nk_box_t target = box(layout, extents.data(), to);
                 return nk_layout_scatter(&x, &target, o);
             });
    const std::size_t bytes = pack_size(NK_TYPE_BF16, rows, columns);
    jobs.add("layout pack", parts_too, [=, to = jobs.output_bytes(jobs.memory(bytes), bytes)](Options o) {
        const nk_box_t source = box(layout, extents.data(), data);
        return nk_layout_pack(&source, 1, NK_TYPE_BF16, 0, to, bytes, o);
    });
}

} // namespace

Jobs unprepared_jobs(const Shape &shape, std::size_t far_rows) {
    Jobs jobs(far_rows);
    const nk_matrix_t a = jobs.input(f32, shape.rows, shape.depth);
    add_products(jobs, "", a, jobs.input(f32, shape.columns, shape.depth));
    add_row_calls(jobs, shape.rows, wide(shape));
    add_gemms(jobs, shape);
    add_triangular_factors(jobs, " of a batch", 2 * shape.rows, shape.depth / 16);
    add_orthogonal_factors(jobs, " of a batch", shape.rows, shape.depth / 16);
    return jobs;
}

Jobs every_job(const Shape &shape, std::size_t far_rows) {
    Jobs jobs = unprepared_jobs(shape, far_rows);
    const std::size_t count = shape.rows > 1 ? shape.columns : 1;
    jobs.add("symmetric distances", parts_too,
             [a = jobs.input(f32, count, shape.depth), c = jobs.output(f32, count, count)](Options o) {
                 return nk_distances_symmetric(NK_METRIC_ANGULAR, &a, &c, o);
             });
    jobs.add("q_matmul", parts_too,
             [x = jobs.input(NK_TYPE_U8, shape.rows, shape.depth),
              w = jobs.input(NK_TYPE_I8, shape.columns, shape.depth),
              y = jobs.output(NK_TYPE_I8, shape.rows, shape.columns),
              settings = requantization()](Options o) { return nk_q_matmul(&x, &w, &settings, &y, o); });
    if (shape.rows == 1) {
        add_triangular_factors(jobs, "", 1, shape.depth * 5 / 4);
        add_orthogonal_factors(jobs, "", 1, shape.depth * 5 / 8);
    }
    add_vector_calls(jobs, shape);
    add_pack_calls(jobs, shape);
    add_list_calls(jobs, shape);
    add_index_jobs(jobs, shape);
    add_encoded_calls(jobs, shape);
    add_attention_calls(jobs, shape);
    add_strided_jobs(jobs, shape);
    add_convolutions(jobs, shape);
    add_layout_calls(jobs, shape.columns, shape.depth);
    return jobs;
}

} // namespace support
