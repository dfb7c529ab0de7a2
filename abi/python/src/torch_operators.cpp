// The kernels of nkernels.torch's operators, from tensors to a new tensor. They check all that safety depends on, since
// anybody can call a registered operator.
#include "names.hpp"
#include "torch_tensor.hpp"

#include <algorithm>
#include <atomic>
#include <optional>

namespace nk::python {
namespace {

TorchTensor read_reals(nb::handle tensor, const char *name) {
    TorchTensor reals(tensor, name);
    if (reals.type == NK_TYPE_U8)
        fail(PyExc_TypeError, "%s must be float32, bfloat16 or float16, not %S", name,
             nb::getattr(tensor, "dtype").ptr());
    if (reals.rank() == 0) fail(PyExc_ValueError, "%s must have at least 1 axis, not be a single number", name);
    return reals;
}

// A tensor of x's type and shape, but for its last axis.
TorchTensor make_result(const TorchTensor &x, size_t columns) {
    const auto shape = nb::steal<nb::tuple>(own(PyTuple_New(static_cast<Py_ssize_t>(x.rank()))).release());
    for (size_t axis = 0; axis < x.rank(); ++axis) {
        nb::object extent = axis + 1 < x.rank() ? nb::object(x.shape[axis]) : nb::int_(columns);
        PyTuple_SET_ITEM(shape.ptr(), static_cast<Py_ssize_t>(axis), extent.release().ptr());
    }
    return x.make_like(shape);
}

// A weight, a bias or a residual, which may be None.
class OptionalRows {
  public:
    OptionalRows(nb::handle given, const char *name) {
        if (!given.is_none()) rows_ = tensor_.emplace(read_reals(given, name)).as_rows();
    }

    [[nodiscard]] const nk_matrix_t *get() const { return tensor_ ? &rows_ : nullptr; }

  private:
    std::optional<TorchTensor> tensor_;
    nk_matrix_t rows_{};
};

nb::object linear(nb::handle x_given, nb::handle packed_given, nb::handle bias_given, size_t features,
                  nb::handle activation) {
    TorchTensor x = read_reals(x_given, "x");
    TorchTensor packed(packed_given, "packed");
    const nk_matrix_t bytes = packed.as_rows();
    nk_options_t verifying = options_for(nb::none());
    verifying.flags = NK_FLAG_STRUCTURE_ONLY;
    nk_matrix_t weights{};
    check(nk_packed_verify(bytes.data, bytes.rows * bytes.columns, &verifying));
    check(nk_packed_view(bytes.data, &weights));
    const nk_matrix_t rows = x.as_rows();
    if (rows.columns != weights.columns || features != weights.rows)
        fail(PyExc_RuntimeError, "a layer from %zu features to %zu cannot take x of the shape %S to %zu features",
             weights.columns, weights.rows, nb::tuple(nb::list(x.shape)).ptr(), features);

    nk_matmul_t layer{};
    layer.size = sizeof layer;
    layer.precision = NK_PRECISION_FAST;
    layer.activation = read_activation(activation);
    const OptionalRows bias(bias_given, "bias");
    layer.bias = bias.get();
    const TorchTensor y = make_result(x, features);
    const nk_output_t output = output_like(rows, y, features);
    TorchCall(NK_FLAG_ROUND_TO_BF16).run([&](const nk_options_t &options) {
        return nk_matmul(&rows, &weights, &layer, &output, &options);
    });
    return y.object;
}

nb::object normalize(nb::handle x_given, nb::handle residual_given, nb::handle weight_given, nb::handle bias_given,
                     float epsilon, bool subtracts_mean) {
    TorchTensor x = read_reals(x_given, "x");
    const nk_matrix_t rows = x.as_rows();
    const OptionalRows residual(residual_given, "residual");
    const OptionalRows weight(weight_given, "weight");
    const OptionalRows bias(bias_given, "bias");
    nk_norm_t norm{};
    norm.size = sizeof norm;
    norm.kind = subtracts_mean ? NK_NORM_LAYER : NK_NORM_RMS;
    norm.epsilon = epsilon;
    norm.residual = residual.get();
    norm.weight = weight.get();
    norm.bias = bias.get();
    const TorchTensor y = make_result(x, rows.columns);
    const nk_output_t output = output_like(rows, y, rows.columns);
    TorchCall().run([&](const nk_options_t &options) { return nk_normalize(&rows, &norm, &output, &options); });
    return y.object;
}

// A tensor of [batch, heads, tokens, columns].
struct Heads : TorchTensor {
    ptrdiff_t strides[4] = {};
    size_t batch = 0, heads = 0, tokens = 0, columns = 0;

    Heads(TorchTensor tensor, const char *name) : TorchTensor(std::move(tensor)) {
        if (rank() != 4) fail(PyExc_ValueError, "%s must have 4 axes, not %zu", name, rank());
        batch = extent(0), heads = extent(1), tokens = extent(2), columns = extent(3);
        read_strides(strides);
        // The library takes no row that repeats one element.
        if (strides[3] == 0 && columns > 1) {
            make_contiguous();
            read_strides(strides);
        }
        for (size_t axis = 0; axis < 4; ++axis) strides[axis] = extent(axis) > 1 ? strides[axis] : 0;
    }

    [[nodiscard]] char *at(size_t item, size_t head) const {
        return static_cast<char *>(data) + static_cast<ptrdiff_t>(item) * strides[0] +
               static_cast<ptrdiff_t>(head) * strides[1];
    }

    // Whether the tokens of all the batch's items are evenly spaced, if each has `count` of them, and that spacing.
    [[nodiscard]] bool joins_items(size_t count) const {
        return count == 1 || strides[0] == static_cast<ptrdiff_t>(count) * strides[2];
    }
    [[nodiscard]] ptrdiff_t row_stride(size_t count) const { return strides[count == 1 ? 0 : 2]; }
};

// PyTorch's attention, read in place. One call of the library takes queries whose heads follow each other in a row, and
// whose items follow each other as rows. For any other strides there is a call for each item, or for each head of each.
class Attention {
  public:
    Attention(nb::handle query, nb::handle key, nb::handle value, nb::handle mask, bool is_causal, nb::handle scale)
        : q_(read_reals(query, "query"), "query"), k_(read_reals(key, "key"), "key"),
          v_(read_reals(value, "value"), "value") {
        if (!mask.is_none()) mask_.emplace(TorchTensor(mask, "attn_mask"), "attn_mask");
        check_shapes();
        // Repeated queries are rare, and the library takes none.
        if (q_.strides[2] == 0 && q_.tokens > 1) {
            q_.make_contiguous();
            q_ = Heads(q_, "query");
        }
        settings_.size = sizeof settings_;
        // PyTorch aligns the queries to the first keys, so later keys are hidden from all. The library aligns them to
        // the last.
        keys_ = is_causal ? std::min(k_.tokens, q_.tokens) : k_.tokens;
        if (is_causal) {
            settings_.band = NK_BAND_WINDOW;
            settings_.keys_before = SIZE_MAX;
            settings_.keys_after = q_.tokens - keys_;
        }
        if (!scale.is_none()) {
            // To the library +0 means the default, and -0 is a true zero.
            const auto factor = static_cast<float>(read_real(scale, "scale"));
            settings_.scale = factor == 0 ? -0.0F : factor;
        }
        const auto element = static_cast<ptrdiff_t>(nk_type_bits(q_.type) / 8);
        const bool joins_heads =
            q_.strides[1] == static_cast<ptrdiff_t>(q_.columns) * std::max(q_.strides[3], element) &&
            (!mask_ || mask_->strides[1] == 0);
        const bool joins_items =
            q_.strides[0] != 0 && q_.joins_items(q_.tokens) && (!mask_ || mask_->joins_items(q_.tokens));
        heads_ = joins_heads ? q_.heads : 1;
        items_ = joins_items ? q_.batch : 1;
    }

    // The result is [batch, tokens, heads, columns].
    nb::object run() {
        const TorchTensor result = q_.make_like(nb::make_tuple(q_.batch, q_.tokens, q_.heads, v_.columns));
        if (q_.batch * q_.tokens * q_.heads * v_.columns == 0) return result.object;
        result_ = static_cast<char *>(result.data);
        calls_ = q_.batch / items_ * (q_.heads / heads_);
        TorchCall().run([&](const nk_options_t &options) {
            // Many calls are shared out whole. A failure's message belongs to its thread, so any is repeated here.
            constexpr size_t calls_per_thread = 4;
            if (const nk_executor_t *team = options.executor;
                team != nullptr && calls_ >= calls_per_thread * team->threads) {
                team->parallel_for(team->host, calls_, call_alone, this);
                if (!has_failed_) return nk_status_t{NK_SUCCESS};
            }
            nk_status_t status = NK_SUCCESS;
            for (size_t index = 0; index < calls_ && status == NK_SUCCESS; ++index) status = call(index, &options);
            return status;
        });
        return result.object;
    }

  private:
    void check_shapes() const {
        const auto fits = [](size_t extent, size_t whole) { return extent == 1 || extent == whole; };
        const bool keys_fit = k_.batch == q_.batch && v_.batch == q_.batch && k_.columns == q_.columns &&
                              v_.heads == k_.heads && v_.tokens == k_.tokens &&
                              (k_.heads != 0 ? q_.heads % k_.heads == 0 : q_.heads == 0);
        if (!keys_fit)
            fail(PyExc_RuntimeError, "query, key and value do not fit together: their shapes are %S, %S and %S",
                 q_.shape.ptr(), k_.shape.ptr(), v_.shape.ptr());
        if (mask_ && !(fits(mask_->batch, q_.batch) && fits(mask_->heads, q_.heads) && fits(mask_->tokens, q_.tokens) &&
                       mask_->columns == k_.tokens))
            fail(PyExc_RuntimeError, "attn_mask has the shape %S, which does not fit query of %S and key of %S",
                 mask_->shape.ptr(), q_.shape.ptr(), k_.shape.ptr());
    }

    static void call_alone(void *context, size_t index) {
        Attention &self = *static_cast<Attention *>(context);
        if (self.call(index, nullptr) != NK_SUCCESS) self.has_failed_ = true;
    }

    nk_status_t call(size_t index, const nk_options_t *options) const {
        const size_t item = index / (q_.heads / heads_);
        const size_t head = index % (q_.heads / heads_);
        const size_t rows = items_ * q_.tokens;
        const auto kv_rows = [&](const Heads &some) {
            return nk_kv_rows_t{some.at(item, head / (q_.heads / some.heads)),
                                some.type,
                                0,
                                some.columns,
                                some.strides[0],
                                some.strides[2],
                                some.strides[1],
                                some.strides[3]};
        };
        nk_kv_strided_t cache{};
        cache.size = sizeof cache;
        cache.keys = kv_rows(k_);
        cache.values = kv_rows(v_);
        cache.segments = items_;
        cache.tokens = keys_;
        cache.kv_heads = heads_ == 1 ? 1 : k_.heads;
        const nk_matrix_t queries{
            q_.at(item, head), q_.type, NK_STORAGE_STRIDED, rows, heads_ * q_.columns, q_.row_stride(q_.tokens),
            q_.strides[3],     0};
        const size_t head_bytes = v_.columns * nk_type_bits(q_.type) / 8;
        const nk_output_t output{result_ + (item * q_.tokens * q_.heads + head) * head_bytes,
                                 q_.type,
                                 0,
                                 rows,
                                 heads_ * v_.columns,
                                 static_cast<ptrdiff_t>(q_.heads * head_bytes),
                                 0};
        nk_attention_t settings = settings_;
        settings.heads = heads_;
        settings.segments = items_;
        nk_matrix_t mask{};
        if (mask_) {
            const ptrdiff_t stride = mask_->row_stride(q_.tokens);
            mask = {mask_->at(item, head), mask_->type, NK_STORAGE_STRIDED, stride == 0 ? 1 : rows,
                    mask_->columns,        stride,      mask_->strides[3],  0};
            settings.mask = &mask;
        }
        return nk_attention_strided(&queries, &cache, &settings, &output, nullptr, options);
    }

    Heads q_;
    Heads k_;
    Heads v_;
    std::optional<Heads> mask_;
    nk_attention_t settings_{};
    size_t keys_;  // that any query sees
    size_t items_; // of the batch, in one call
    size_t heads_; // in one call
    size_t calls_ = 0;
    char *result_ = nullptr;
    std::atomic<bool> has_failed_ = false;
};

nb::object attention(nb::handle query, nb::handle key, nb::handle value, nb::handle mask, bool is_causal,
                     nb::handle scale) {
    return Attention(query, key, value, mask, is_causal, scale).run();
}

} // namespace

void bind_torch(nb::module_ &module) {
    bind_internal(module, "connect_to_torch", connect_to_torch);
    bind_internal(module, "torch_attention", attention);
    bind_internal(module, "torch_linear", linear);
    bind_internal(module, "torch_normalize", normalize);
}

} // namespace nk::python
