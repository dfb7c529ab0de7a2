// Radius search: every pair of a query and a row whose value is at most the radius, or for metric::dot at least it.
//
// Their number is not known beforehand, so they go into a container of the caller's size, or one by one to a callback.
// Each call returns that number. Values are computed in the type that search() gives, where T may ask for f32.
#pragma once

#include <nkernels/cpp/search.hpp>
#include <nkernels/search_radius.h>

namespace nkernels {

using RadiusMatch = nk_match_t;

// The container was too small. Its status is NK_ERROR_BUFFER_TOO_SMALL.
class TooManyMatches : public Error {
  public:
    TooManyMatches(std::size_t needed, const std::string &message)
        : Error(NK_ERROR_BUFFER_TOO_SMALL, message), needed_(needed) {}

    // The size that would do.
    std::size_t needed() const noexcept { return needed_; }

  private:
    std::size_t needed_;
};

namespace detail {

// The arguments that the forms share. Without queries, the vectors are searched against themselves.
class RadiusSearch {
  public:
    RadiusSearch(nk_metric_t id, nk_type_t type, const std::optional<nk_matrix_t> &queries, const nk_matrix_t &vectors,
                 double radius, const Scope &scope)
        : queries_(queries), vectors_(vectors),
          search_(search_descriptor(id, scope, queries.value_or(vectors).rows, vectors.rows)),
          radius_{sizeof radius_, radius, type, 0, nullptr, nullptr} {}

    std::size_t into(RadiusMatch *matches, std::size_t capacity, const Options &options) {
        options.call([&](const nk_options_t *given) {
            const nk_status_t status = run(matches, capacity, given);
            if (status == NK_ERROR_BUFFER_TOO_SMALL && count_ > capacity) throw TooManyMatches(count_, nk_last_error());
            return status;
        });
        return count_;
    }

    template <class Callback>
    std::size_t each(Callback &callback, const Options &options) {
        Sink<Callback> sink{callback, nullptr};
        radius_.sink = Sink<Callback>::take;
        radius_.sink_context = &sink;
        options.call([&](const nk_options_t *given) {
            const nk_status_t status = run(nullptr, 0, given);
            if (sink.thrown) std::rethrow_exception(sink.thrown);
            return status;
        });
        return count_;
    }

  private:
    // Keeps an exception from unwinding through the library, which calls it on one thread at a time.
    template <class Callback>
    struct Sink {
        Callback &callback;
        std::exception_ptr thrown;

        static int32_t take(void *context, const RadiusMatch *matches, std::size_t count) noexcept {
            using Answer = std::invoke_result_t<Callback &, const RadiusMatch &>;
            static_assert(std::is_void_v<Answer> || std::is_same_v<Answer, bool>, "a callback returns void or bool");
            auto &sink = *static_cast<Sink *>(context);
            try {
                for (std::size_t index = 0; index < count; ++index) {
                    if constexpr (std::is_void_v<Answer>)
                        sink.callback(matches[index]);
                    else if (!sink.callback(matches[index]))
                        return 1;
                }
                return 0;
            } catch (...) {
                sink.thrown = std::current_exception();
                return 1;
            }
        }
    };

    nk_status_t run(RadiusMatch *matches, std::size_t capacity, const nk_options_t *options) {
        if (!queries_)
            return nk_search_radius_symmetric(&vectors_, &search_, &radius_, matches, capacity, &count_, options);
        return nk_search_radius(&*queries_, &vectors_, &search_, &radius_, matches, capacity, &count_, options);
    }

    std::optional<nk_matrix_t> queries_;
    nk_matrix_t vectors_;
    nk_search_t search_;
    nk_radius_t radius_;
    std::size_t count_ = 0;
};

template <class T, nk_metric_t Id, class Queries, class Vectors>
RadiusSearch radius_search(const Queries &queries, const Vectors &vectors, double radius, const Scope &scope) {
    using Value = typename Searched<T, Id, Queries, Vectors>::type;
    return {Id, type_id<Value>, queries.descriptor(), vectors.descriptor(), radius, scope};
}

template <class T, nk_metric_t Id, class Vectors>
RadiusSearch symmetric_radius_search(const Vectors &vectors, double radius, const Scope &scope) {
    using Value = typename Checked<T, Id, Vectors, Vectors>::type;
    return {Id, type_id<Value>, std::nullopt, vectors.descriptor(), radius, scope};
}

} // namespace detail

// Fills the start of `matches`, a contiguous container of RadiusMatch, by query and then best first. Throws
// TooManyMatches if they do not fit.
template <class T = void, nk_metric_t Id, class Queries, class Vectors, class Matches>
std::size_t search_radius_into(Metric<Id> /*metric*/, const Queries &queries, const Vectors &vectors, double radius,
                               Matches &&matches, const Scope &scope = {}, const Options &options = {}) {
    return detail::radius_search<T, Id>(queries, vectors, radius, scope)
        .into(std::data(matches), std::size(matches), options);
}

// callback(match) hears the matches in no particular order, on any of the executor's threads but never on two at once.
// It returns nothing or whether to go on. False ends the call with NK_ERROR_CANCELLED. An exception ends it too, and is
// then thrown again on the calling thread.
template <class T = void, nk_metric_t Id, class Queries, class Vectors, class Callback>
std::size_t search_radius_each(Metric<Id> /*metric*/, const Queries &queries, const Vectors &vectors, double radius,
                               Callback &&callback, const Scope &scope = {}, const Options &options = {}) {
    return detail::radius_search<T, Id>(queries, vectors, radius, scope).each(callback, options);
}

// The same two for plain vectors against themselves. Each pair of different rows comes once, with the earlier row as
// the query, and only if the filter keeps both.
template <class T = void, nk_metric_t Id, class Vectors, class Matches>
std::size_t search_radius_symmetric_into(Metric<Id> /*metric*/, const Vectors &vectors, double radius,
                                         Matches &&matches, const Scope &scope = {}, const Options &options = {}) {
    return detail::symmetric_radius_search<T, Id>(vectors, radius, scope)
        .into(std::data(matches), std::size(matches), options);
}

template <class T = void, nk_metric_t Id, class Vectors, class Callback>
std::size_t search_radius_symmetric_each(Metric<Id> /*metric*/, const Vectors &vectors, double radius,
                                         Callback &&callback, const Scope &scope = {}, const Options &options = {}) {
    return detail::symmetric_radius_search<T, Id>(vectors, radius, scope).each(callback, options);
}

} // namespace nkernels
