// Spoils one of a set of valid arguments, makes some calls with them, and notes how each call took it.
#pragma once

#include "support/statuses.hpp"
#include "support/stored.hpp"

#include <functional>

namespace support {

struct Refusal {
    unsigned line; // where it is listed
    nk_status_t status;
    nk_status_t expected;
    const char *argument; // that the message must name
    bool wrote;
};

// Hears of each call before the next is made, while the library's message is still that call's.
using Judge = std::function<void(const Refusal &)>;

// The base of a set of arguments, any of which may be passed as null.
struct Omission {
    const void *missing = nullptr;

    template <class Argument>
    Argument *given(Argument &argument) const {
        return &argument != missing ? &argument : nullptr;
    }
};

// Arguments::outputs() is every byte that a call could write.
template <class Arguments>
class Refuser {
  public:
    using Entry = nk_status_t (*)(Arguments &);

    explicit Refuser(Judge judge) : judge_(std::move(judge)) {}

    // Chooses the calls for the faults that follow. They must take the unspoiled arguments.
    void calls(const std::vector<Entry> &entries) {
        entries_ = entries;
        for (const Entry entry : entries) {
            Arguments arguments;
            succeed(entry(arguments));
        }
    }

    void operator()(nk_status_t expected, const char *argument, void (*spoil)(Arguments &),
                    unsigned line = __builtin_LINE()) const {
        for (const Entry entry : entries_) {
            Arguments arguments;
            spoil(arguments);
            const Bytes before = arguments.outputs();
            const nk_status_t status = entry(arguments);
            judge_({line, status, expected, argument, arguments.outputs() != before});
        }
    }

  private:
    Judge judge_;
    std::vector<Entry> entries_;
};

template <class... Objects>
Bytes bytes_of(const Objects &...objects) {
    Bytes bytes;
    (bytes.insert(bytes.end(), reinterpret_cast<const std::uint8_t *>(&objects),
                  reinterpret_cast<const std::uint8_t *>(&objects + 1)),
     ...);
    return bytes;
}

void try_bad_layouts(const Judge &judge);
void try_bad_requantized_calls(const Judge &judge);

} // namespace support
