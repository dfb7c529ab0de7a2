#include "messages.hpp"

#include <string_view>
#include <utility>

namespace nk::python {
namespace {

// Whole words and phrases, replaced in this order.
constexpr std::pair<std::string_view, std::string_view> translations[] = {
    {"has encoded storage", "is encoded"},
    {"nk_compressed_pack", "nk.compress"},
    {"nk_convert it first", "nk.dequantize it first"},
    {"call nk_packed_seal after its last change", "it has no checksums, so only verify=False can open it"},
    {"options->flags", "the keywords"},
    {"compensated sums are for f64, and signed bits", "compensated is for f64, and signed_bits"},
    {"and source has", "and rows has"},
    {"keys has", "k has"},
    {"but values has", "but v has"},
    {"queries has", "q has"},
    {"the filter", "mask"},
    {"cosines", "cos"},
    {"sines", "sin"},
    {"global_scales", "global_scale"},
    {"packed", "the pack"},
    {"y_zero", "out_zero"},
    {"y", "the result"},
};

bool is_in_word(const std::string &text, size_t at) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    return at < text.size() && letters.find(text[at]) != std::string_view::npos;
}

void replace_words(std::string &text, std::string_view words, std::string_view replacement) {
    for (size_t at = text.find(words); at != std::string::npos; at = text.find(words, at)) {
        const bool is_whole = (at == 0 || !is_in_word(text, at - 1)) && !is_in_word(text, at + words.size());
        if (is_whole) text.replace(at, words.size(), replacement);
        at += is_whole ? replacement.size() : 1;
    }
}

// A member of a struct of settings is a keyword in Python: "rope->first" becomes "first".
void drop_struct_names(std::string &text) {
    constexpr std::string_view arrow = "->";
    for (size_t at = text.find(arrow); at != std::string::npos; at = text.find(arrow)) {
        size_t begin = at;
        while (begin > 0 && is_in_word(text, begin - 1)) --begin;
        text.erase(begin, at + arrow.size() - begin);
    }
}

} // namespace

std::string in_python_terms(std::string message) {
    for (const auto &[words, replacement] : translations) replace_words(message, words, replacement);
    drop_struct_names(message);
    return message;
}

} // namespace nk::python
