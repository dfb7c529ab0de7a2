// What the tests of the layer operations share: each call meets random types, layouts and threadings.
#pragma once

#include "reference/layers.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"
#include "support/threads.hpp"

namespace support {

struct LayerVariety : Random {
    using Random::Random;

    Matrix operand(std::size_t rows, std::size_t columns) {
        return matrix(below(3) == 0 ? NK_TYPE_F32 : types[below(types.size())], rows, columns);
    }
    nk_type_t real_type() { return std::array{NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16}.at(below(3)); }
    Stored place(const Matrix &values) { return Stored(values, output_layout()); }
    void run(const Call &call, nk_flags_t flags = 0) { ways[below(ways.size())].run(call, flags); }

    // call(x, y, options) is accurate on plain f32, and has the same bits in any layout, in place and for one row.
    template <class Layer, class Check>
    void check_layer(const Matrix &x, const Layer &layer, const Check &check) {
        const Stored plain(x.converted(NK_TYPE_F32));
        succeed(layer(plain.input(), plain.output(), nullptr));
        const Matrix results = with_plain_nans(plain.read());
        CHECK(check(results) == "");

        const nk_type_t type = real_type();
        const Stored source = place(x);
        const Stored target = place(unwritten(type, x.rows, x.columns));
        run([&](const nk_options_t *options) { return layer(source.input(), target.output(), options); });
        expect_same(with_plain_nans(target.read()), with_plain_nans(results.converted(type)));

        if (x.rows == 0) return;
        const Stored last = place(x.row_range(x.rows - 1, 1).converted(NK_TYPE_F32));
        succeed(layer(last.input(), last.output(), nullptr));
        expect_same(with_plain_nans(last.read()), results.row_range(x.rows - 1, 1));
    }

    std::vector<nk_type_t> types = reference::packable_types();
    std::vector<Threading> ways = threadings();
};

using Sizes = std::array<std::size_t, 3>;

} // namespace support
