// The activations over the whole range of f32, alone and gated.
#include "reference/layers.hpp"
#include "support/expect.hpp"
#include "support/float_mode.hpp"
#include "support/random.hpp"
#include "support/threads.hpp"

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

using namespace support;

namespace {

struct Promise {
    const char *name;
    double ulps; // as docs/accuracy.md states
};

// In the order of their numbers.
constexpr Promise promises[] = {
    {"none", 0},           {"relu", 0},         {"gelu", 8},  {"gelu_tanh", 4},     {"silu", 3},     {"sigmoid", 3},
    {"tanh", 2.5},         {"softplus", 3.5},   {"mish", 5},  {"log_sigmoid", 3.5}, {"elu", 2},      {"softsign", 1.5},
    {"hard_sigmoid", 1.5}, {"hard_swish", 2.5}, {"exp", 1.5}, {"log", 1},           {"sqrt", 0.501}, {"rsqrt", 1.5},
    {"reciprocal", 0.5},   {"neg", 0},          {"abs", 0},   {"sign", 0},          {"erf", 2},      {"floor", 0},
    {"ceil", 0},           {"round", 0},        {"sin", 2},   {"cos", 2},           {"tan", 4},      {"atan", 2}};
constexpr auto activation_count = static_cast<nk_activation_t>(std::size(promises));

// The ends of the range, ties, where tails become subnormal and vanish, and where one formula gives way to another.
constexpr float landmarks[] = {0,     FLT_TRUE_MIN, FLT_MIN, 0x1p-64F, 0x1p-30F, 0x1p-25F, 0.5,     0.625,    1,
                               1.5,   2.5,          3,       4,        6,        10.3,     10.8,    11,       13.5,
                               14.3,  14.6,         20,      87.4,     88.72284, 95,       103.97F, 108.5,    112,
                               65535, 65536,        0x1p22F, 0x1p23F,  0x1p24F,  0x1p64F,  FLT_MAX, INFINITY, NAN};
// Close to multiples of pi / 2; the last is the closest of all.
constexpr float hard_angles[] = {1.5707964F, 3.1415927F, 4.712389F, 252.89821F, 52516.434F, 0x1.f37c8ap95F};

std::vector<float> sample_arguments() {
    std::vector<float> arguments;
    const auto add_around = [&](float value) {
        for (const float near : {std::nextafter(value, 0.0F), value, std::nextafter(value, INFINITY)})
            arguments.insert(arguments.end(), {near, -near});
    };
    for (const float value : landmarks) add_around(value);
    for (const float value : hard_angles) add_around(value);
    Random random(610);
    const auto within = [&](float limit) { return limit * (static_cast<float>(random.below(1 << 24)) * 0x1p-23F - 1); };
    for (int round = 0; round < 2000; ++round)
        arguments.insert(arguments.end(), {std::bit_cast<float>(static_cast<std::uint32_t>(random.below(1ULL << 32))),
                                           within(1.7F), within(15), within(120)});
    return arguments;
}

// In place.
std::vector<float> activated(nk_activation_t activation, std::vector<float> values) {
    const nk_matrix_t x{values.data(), NK_TYPE_F32, NK_STORAGE_STRIDED, 1, values.size(), 0, 0, 0};
    const nk_output_t y{values.data(), NK_TYPE_F32, 0, 1, values.size(), 0, 0};
    succeed(nk_activate(activation, &x, &y, nullptr));
    return values;
}

// What any layout must give: the bits of one plain row, times `up`, rounded to `type`.
Matrix expected_for(nk_activation_t activation, const Matrix &x, const Matrix *up, nk_type_t type) {
    const std::vector<double> arguments = x.converted(NK_TYPE_F32).values();
    std::vector<float> results = activated(activation, {arguments.begin(), arguments.end()});
    if (up != nullptr) {
        const std::vector<double> factors = up->converted(NK_TYPE_F32).values();
        for (std::size_t index = 0; index < results.size(); ++index)
            results[index] *= static_cast<float>(factors[index]);
    }
    return with_plain_nans(Matrix(type, x.rows, x.columns, {results.begin(), results.end()}));
}

} // namespace

TEST_CASE("Activations have names", "[layers][once]") {
    for (nk_activation_t activation = 0; activation < activation_count; ++activation)
        CHECK(std::string(nk_activation_name(activation)) == promises[activation].name);
    CHECK(nk_activation_name(activation_count) == nullptr);
    CHECK(nk_activation_name(-1) == nullptr);
}

TEST_CASE("Each activation is within its stated ulps, with the right signs, limits and NaNs", "[layers][quick]") {
    const std::vector<float> arguments = sample_arguments();
    for (nk_activation_t activation = 0; activation < activation_count; ++activation) {
        const std::vector<float> results = activated(activation, arguments);
        double worst = 0;
        float worst_argument = 0;
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            const double error = reference::ulps(results[index], reference::activation(activation, arguments[index]));
            if (error <= worst) continue;
            worst = error;
            worst_argument = arguments[index];
        }
        CAPTURE(promises[activation].name, worst_argument);
        CHECK(worst <= promises[activation].ulps);

        // A limit is reached exactly.
        const std::vector<float> limits = activated(activation, {-INFINITY, INFINITY});
        CHECK(reference::ulps(limits[0], reference::activation(activation, -HUGE_VAL)) <= 0.5);
        CHECK(reference::ulps(limits[1], reference::activation(activation, HUGE_VAL)) <= 0.5);
    }
}

TEST_CASE("An activation's bits depend neither on the neighbours nor on the floating-point mode", "[layers][quick]") {
    std::vector<float> arguments = sample_arguments();
    arguments.resize(400);
    const std::vector<FloatMode> modes = unusual_float_modes();
    for (nk_activation_t activation = 0; activation < activation_count; ++activation) {
        const std::vector<float> together = activated(activation, arguments);
        std::size_t differences = 0;
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            float alone = 0;
            run_in_float_mode(modes[index % modes.size()],
                              [&] { alone = activated(activation, {arguments[index]})[0]; });
            differences += reference::ulps(alone, together[index]) != 0 ? 1 : 0;
        }
        CAPTURE(promises[activation].name);
        CHECK(differences == 0);
    }
}

TEST_CASE("Activations and gating take every type, layout and threading", "[layers]") {
    constexpr std::pair<std::size_t, std::size_t> shapes[] = {{0, 5},   {3, 0},    {1, 1},   {1, 17},  {5, 33},
                                                              {19, 70}, {1100, 1}, {400, 3}, {2, 1100}};
    constexpr nk_type_t output_types[] = {NK_TYPE_F32, NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16};
    Random random(611);
    const std::vector<nk_type_t> types = reference::packable_types();
    const std::vector<Threading> ways = threadings();
    for (std::size_t round = 0; round < 90; ++round) {
        const auto [rows, columns] = shapes[round % std::size(shapes)];
        const auto activation = static_cast<nk_activation_t>(round % activation_count);
        const auto operand = [&, rows = rows, columns = columns] {
            return random.matrix(random.below(3) == 0 ? NK_TYPE_F32 : types[random.below(types.size())], rows, columns);
        };
        const Matrix x = operand();
        const Matrix up = operand();
        const Stored stored_x(x, random.output_layout());
        const Stored stored_up(up, random.output_layout());
        const nk_type_t type = output_types[random.below(std::size(output_types))];
        const Stored y(unwritten(type, rows, columns), random.output_layout());
        const bool is_gated = round % 2 == 0;
        const Threading &way = ways[random.below(ways.size())];
        CAPTURE(round, way.name);
        way.run(
            [&](const nk_options_t *options) {
                return is_gated ? nk_gated(activation, stored_x.input(), stored_up.input(), y.output(), options)
                                : nk_activate(activation, stored_x.input(), y.output(), options);
            },
            0);
        expect_same(with_plain_nans(y.read()), expected_for(activation, x, is_gated ? &up : nullptr, type));
    }
}

TEST_CASE("Gating works in place on either operand", "[layers][quick]") {
    Random random(612);
    for (const nk_type_t type : {NK_TYPE_F32, NK_TYPE_BF16}) {
        const Matrix gate = random.matrix(type, 3, 1100);
        const Matrix up = random.matrix(type, 3, 1100);
        const Matrix expected = expected_for(NK_ACTIVATION_SILU, gate, &up, type);
        for (const Order order : output_orders) {
            for (const bool replaces_gate : {false, true}) {
                const Stored stored_gate(gate, {order});
                const Stored stored_up(up, {order});
                const Stored &y = replaces_gate ? stored_gate : stored_up;
                succeed(nk_gated(NK_ACTIVATION_SILU, stored_gate.input(), stored_up.input(), y.output(), nullptr));
                expect_same(y.read(), expected);
            }
        }
    }
}

TEST_CASE("One long row is shared out in place, and can be cancelled", "[layers]") {
    std::vector<float> arguments(600000);
    for (std::size_t index = 0; index < arguments.size(); ++index) arguments[index] = static_cast<float>(index);
    const std::vector<float> expected = activated(NK_ACTIVATION_SQRT, arguments);
    std::vector<float> values = arguments;
    const nk_matrix_t x{values.data(), NK_TYPE_F32, NK_STORAGE_STRIDED, 1, values.size(), 0, 0, 0};
    const nk_output_t y{values.data(), NK_TYPE_F32, 0, 1, values.size(), 0, 0};
    const Call call = [&](const nk_options_t *options) { return nk_activate(NK_ACTIVATION_SQRT, &x, &y, options); };
    for (const Threading &way : threadings()) {
        CAPTURE(way.name);
        way.run(call, 0);
        CHECK(std::memcmp(static_cast<void *>(values.data()), expected.data(), 4 * values.size()) == 0);
        std::copy(arguments.begin(), arguments.end(), values.begin());
    }
    nk_options_t options = make_options();
    options.progress = [](void *, double) { return 1; };
    CHECK(call(&options) == NK_ERROR_CANCELLED);
    CHECK(values.back() == arguments.back());
}
