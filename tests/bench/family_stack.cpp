// stack/  decoding one token at a time through the layers of stack.hpp, against ggml and the bandwidth. The shape is
// layers x experts x those used x hidden width x width. Tokens differ, so that in turn they read every expert.
#include "families.hpp"
#include "multiplier.hpp"
#include "peer_ggml.hpp"

#include <algorithm>
#include <cstring>

namespace bench {
namespace {

/// The hidden values have long tails, so 8 bits in blocks of 256 round them more coarsely than uniform ones.
constexpr double layer_tolerance = 0.05;

/// Logits of about 1, so that every expert that is picked has a share in the sum.
Matrix random_router(const StackShape &shape, unsigned seed) {
    Matrix router = Matrix::random(NK_TYPE_F32, shape.experts, shape.width, seed);
    auto *values = static_cast<float *>(router.output().data);
    std::for_each_n(values, shape.experts * shape.width, [](float &value) { value /= 16; });
    return router;
}

std::byte *row_of(const Matrix &states, size_t row) {
    return states.bytes().data() + row * static_cast<size_t>(states.view().row_stride);
}

class Decoder {
  public:
    explicit Decoder(const Stack &stack) : stack_(stack) {
        for (const StackLayer &layer : stack.layers)
            packs_.push_back({pack(layer.router.view()), layer.gate.pack(), layer.up.pack(), layer.down.pack()});
    }

    /// Adds the layer's result to `state`.
    void apply(size_t index, const Matrix &state, nk_precision_t precision, const nk_options_t &threaded) const {
        const Packs &packs = packs_[index];
        const nk_matmul_t matmul = at_precision(precision);
        const auto experts = [&](const Matrix &x, const Buffer &bank, const nk_matrix_t *weights, const Matrix &y,
                                 nk_flags_t flags) {
            nk_options_t options = threaded;
            options.flags = flags;
            const nk_matrix_t w = view_of_pack(bank.data());
            const nk_output_t output = y.output();
            check(nk_grouped_matmul(&x.view(), &w, &ids_.view(), weights, &matmul, &output, &options));
        };
        const nk_output_t normed = normed_.output();
        check(nk_rms_norm(&state.view(), 1, &stack_.layers[index].norm.view(), StackLayer::epsilon, &normed, nullptr));
        route(view_of_pack(packs.router.data()), threaded);
        experts(normed_, packs.gate, nullptr, gate_, 0);
        experts(normed_, packs.up, nullptr, up_, 0);
        const nk_output_t gated = gate_.output();
        check(nk_gated(NK_ACTIVATION_SILU, &gate_.view(), &up_.view(), &gated, nullptr));
        experts(gate_, packs.down, &weights_.view(), state, NK_FLAG_ACCUMULATE);
    }

    /// From row 0 of `states`, writes the state after each layer to the next row.
    void decode(const Matrix &states, const nk_options_t &options) const {
        load(states, 0);
        for (size_t index = 0; index < packs_.size(); ++index) {
            apply(index, state_, NK_PRECISION_INT8, options);
            std::memcpy(row_of(states, index + 1), state_.bytes().data(), state_.bytes().size());
        }
    }

    /// Holds each step of `states` against precision exact. Over several layers, rounding could change the routes.
    void verify(const Matrix &states, const nk_options_t &options, const std::string &whose) const {
        for (size_t index = 0; index < packs_.size(); ++index) {
            load(states, index);
            apply(index, state_, NK_PRECISION_EXACT, options);
            const auto step_to = [before = states.row(index)](std::vector<double> after) {
                std::ranges::transform(after, before, after.begin(), std::minus());
                return after;
            };
            verify_close(step_to(states.row(index + 1)), step_to(state_.row(0)), layer_tolerance, whose);
        }
    }

  private:
    struct Packs {
        Buffer router, gate, up, down;
    };

    void load(const Matrix &states, size_t row) const {
        std::memcpy(state_.bytes().data(), row_of(states, row), state_.bytes().size());
    }

    void route(const nk_matrix_t &router, const nk_options_t &threaded) const {
        const nk_output_t logits = logits_.output();
        const nk_output_t ids = ids_.output();
        const nk_output_t weights = weights_.output();
        nk_options_t renormalize{};
        renormalize.size = sizeof renormalize;
        renormalize.flags = NK_FLAG_RENORMALIZE;
        check(nk_matmul(&normed_.view(), &router, nullptr, &logits, &threaded));
        check(nk_route(&logits_.view(), &ids, &weights, &renormalize));
    }

    const Stack &stack_;
    std::vector<Packs> packs_;
    Matrix state_{NK_TYPE_F32, 1, stack_.shape.width};
    Matrix normed_{NK_TYPE_F32, 1, stack_.shape.width};
    Matrix logits_{NK_TYPE_F32, 1, stack_.shape.experts};
    Matrix ids_{NK_TYPE_I32, 1, stack_.shape.slots};
    Matrix weights_{NK_TYPE_F32, 1, stack_.shape.slots};
    Matrix gate_{NK_TYPE_F32, stack_.shape.slots, stack_.shape.hidden};
    Matrix up_{NK_TYPE_F32, stack_.shape.slots, stack_.shape.hidden};
};

double bytes_per_token(const Stack &stack) {
    size_t bytes = 0;
    for (const StackLayer &layer : stack.layers)
        bytes += layer.router.bytes().size() +
                 (layer.gate.bytes() + layer.up.bytes() + layer.down.bytes()) / stack.shape.experts * stack.shape.slots;
    return static_cast<double>(bytes);
}

} // namespace

StackLayer::StackLayer(const StackShape &shape, unsigned index)
    : norm(Matrix::random(NK_TYPE_F32, 1, shape.width, 5 * index + 2)), router(random_router(shape, 5 * index + 3)),
      gate(NK_GGUF_Q4_K, shape.experts * shape.hidden, shape.width, 5 * index + 4),
      up(NK_GGUF_Q4_K, shape.experts * shape.hidden, shape.width, 5 * index + 5),
      down(NK_GGUF_Q6_K, shape.experts * shape.width, shape.hidden, 5 * index + 6) {}

void bench_stack(Session &session) {
    // The stack of `moe_decode THREADS TOKENS 4 2048 768 32` in docs/examples, whose experts take 370 MiB.
    const StackShape shape = session.settings().quick ? StackShape{2, 4, 2, 256, 256} : StackShape{4, 32, 2, 768, 2048};
    const std::string sizes = std::to_string(shape.layers) + "x" + std::to_string(shape.experts) + "x" +
                              Shape{shape.slots, shape.hidden, shape.width}.name();
    const auto name = [&](size_t threads) { return case_name("stack", "Q4_K_M", sizes, threads); };
    std::vector<size_t> thread_counts = Session::thread_counts();
    std::erase_if(thread_counts, [&](size_t threads) { return !session.wants(name(threads)); });
    if (thread_counts.empty()) return;

    Stack stack{shape};
    for (unsigned index = 0; index < shape.layers; ++index) stack.layers.emplace_back(shape, index);
    const Decoder decoder(stack);
    const Matrix tokens = Matrix::random(NK_TYPE_F32, 256, shape.width, 1);
    const Matrix states(NK_TYPE_F32, shape.layers + 1, shape.width);
    const auto next_token = [&, turn = size_t{0}]() mutable {
        std::memcpy(row_of(states, 0), row_of(tokens, turn++ % tokens.view().rows), shape.width * sizeof(float));
    };
    for (const size_t threads : thread_counts) {
        const nk_options_t options = session.options(threads);
        const auto verify = [&](Contender &contender, const std::string &whose) {
            std::memset(states.bytes().data(), 0, states.bytes().size());
            contender.run_first();
            decoder.verify(states, options, name(threads) + ": " + whose);
        };
        Case timed{.name = name(threads),
                   .threads = threads,
                   .bytes = bytes_per_token(stack),
                   .streams = true,
                   .ours = {[&, next = next_token]() mutable {
                       next();
                       decoder.decode(states, options);
                   }},
                   .tokens = 1,
                   .least_seconds = 2}; // enough tokens to go through all the experts
        verify(timed.ours, "our");
        if (ggml_description()) {
            timed.rival = ggml_stack(stack, next_token, threads, states);
            verify(timed.rival->contender, "ggml's");
        }
        session.run(timed);
    }
}

} // namespace bench
