// Dense storage, stated from the finest piece up, and the questions that it answers with yes or a misfit.
#pragma once

#include <nkernels/cpp/view.hpp>
#include <nkernels/layout.h>

#include <algorithm>
#include <optional>

namespace nkernels {

// layout.h gives their meanings.
enum class Reason : nk_reason_t {
    // generate `{lower} = {constant},` for NK_REASON_(.*)
    not_a_multiple = NK_REASON_NOT_A_MULTIPLE,
    cuts_piece = NK_REASON_CUTS_PIECE,
    not_contiguous = NK_REASON_NOT_CONTIGUOUS,
    crosses_row = NK_REASON_CROSSES_ROW,
    not_an_axis = NK_REASON_NOT_AN_AXIS,
    // end of generated lines
};

// NK_ERROR_MISFIT. Questions return it in a Fit; calls that have something else to return throw it.
class Misfit : public Error {
  public:
    Misfit(const nk_misfit_t &found, const std::string &message) : Error(NK_ERROR_MISFIT, message), found_(found) {}

    std::size_t dimension() const noexcept { return found_.dimension; }
    Reason reason() const noexcept { return static_cast<Reason>(found_.reason); }

  private:
    nk_misfit_t found_;
};

// True, or false with a misfit.
struct [[nodiscard]] Fit {
    std::optional<Misfit> misfit;

    explicit operator bool() const noexcept { return !misfit; }

    void require() const {
        if (misfit) throw Misfit(*misfit);
    }
};

namespace detail {

// Calls a C function with `arguments` and then a misfit. Any other failure is thrown.
template <class Function, class... Arguments>
Fit ask(Function question, Arguments... arguments) {
    nk_misfit_t found{};
    found.size = sizeof found;
    const nk_status_t status = question(arguments..., &found);
    if (status == NK_ERROR_MISFIT) return {Misfit(found, nk_last_error())};
    check(status);
    return {};
}

inline void require_at_most(const char *name, std::size_t value, std::size_t most) {
    if (value <= most) return;
    throw Error(NK_ERROR_OUT_OF_RANGE,
                name + (" is " + std::to_string(value)) + ", but may be at most " + std::to_string(most));
}

} // namespace detail

class Partitioning {
  public:
    // `pieces` are {dimension, count}, and `order` names every dimension once; both have the finest first. NCHW16c is
    // Partitioning({{1, 16}}, {3, 2, 1, 0}).
    Partitioning(const std::vector<nk_piece_t> &pieces, const std::vector<std::size_t> &order) {
        detail::require_at_most("the number of pieces", pieces.size(), NK_MAX_PIECES);
        detail::require_at_most("the number of dimensions", order.size(), NK_MAX_DIMENSIONS);
        stated_.dimensions = order.size();
        stated_.piece_count = pieces.size();
        std::copy(pieces.begin(), pieces.end(), stated_.pieces);
        std::copy(order.begin(), order.end(), stated_.order);
    }

    // Whether each extent is a multiple of the product of its pieces.
    Fit stores(const Extents &extents) const {
        return detail::ask(nk_layout_stores, &stated_, list("extents", extents));
    }

    // Whether every aligned tile is also one run.
    Fit holds(const Extents &extents, const Extents &tile) const {
        return detail::ask(nk_layout_holds, &stated_, list("extents", extents), list("tile", tile));
    }

    // Whether a load of that run also crosses no row end.
    Fit serves(const Extents &extents, const Extents &tile) const {
        return detail::ask(nk_layout_serves, &stated_, list("extents", extents), list("tile", tile));
    }

    // For the C ABI.
    const nk_partitioning_t &descriptor() const noexcept { return stated_; }

  private:
    const std::size_t *list(const char *name, const Extents &entries) const {
        detail::require_length(name, entries.size(), stated_.dimensions);
        return entries.data();
    }

    nk_partitioning_t stated_{};
};

} // namespace nkernels
