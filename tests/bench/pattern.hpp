// POSIX extended regular expressions, because <regex> takes longer to compile than the sources that use it.
#pragma once

#include <memory>
#include <regex.h>
#include <stdexcept>
#include <string>

namespace bench {

class Pattern {
  public:
    explicit Pattern(const std::string &text) {
        auto compiled = std::make_unique<regex_t>();
        if (regcomp(compiled.get(), text.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
            throw std::invalid_argument("'" + text + "' is no regular expression");
        compiled_.reset(compiled.release(), [](regex_t *owned) {
            regfree(owned);
            delete owned;
        });
    }

    /// One that must match from the first character to the last.
    static Pattern whole(const std::string &text) { return Pattern("^(" + text + ")$"); }

    [[nodiscard]] bool found_in(const std::string &text) const {
        return regexec(compiled_.get(), text.c_str(), 0, nullptr, 0) == 0;
    }

  private:
    std::shared_ptr<regex_t> compiled_;
};

} // namespace bench
