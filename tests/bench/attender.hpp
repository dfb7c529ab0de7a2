// The library's attention over a pack, over pages or in place, ready to be timed.
#pragma once

#include "attention_problem.hpp"
#include "session.hpp"

#include <array>

namespace bench {

inline constexpr std::array<nk_type_t, 5> cache_types{NK_TYPE_F32, NK_TYPE_BF16, NK_TYPE_F16, NK_TYPE_E4M3, NK_TYPE_I8};

/// Those of a model of 8 billion weights, or in a quick run few and short.
Heads usual_heads(const Settings &settings);

/// That many tokens, or in a quick run far fewer.
size_t sized_length(const Settings &settings, size_t tokens);

/// An uninitialized pool whose pages are dealt to sequences of one length in random order.
class PagedCache {
  public:
    PagedCache(nk_type_t type, const Heads &heads, size_t page_size, size_t sequences, size_t length);

    /// Stores the problem's keys and values as the last tokens of each sequence.
    void append(const AttentionProblem &problem);

    /// From now on, each `attend` reads the next of as many copies of the pool as make `total_bytes`.
    void rotate(size_t total_bytes);

    void attend(const AttentionProblem &problem, const Matrix &output);

  private:
    [[nodiscard]] nk_kv_table_t table() const;

    nk_kv_pool_t pool_{};
    std::vector<uint32_t> lengths_;
    std::vector<int32_t> page_ids_;
    Buffer memory_{0};
    std::optional<Rotation> copies_;
};

/// The calls on one problem, whose operands and pack are made when they are first needed. Each contender's result has
/// been verified, and it lasts as long as the attender.
class Attender {
  public:
    /// Calls go through `rotation_bytes` of copies of the cache, so that it comes from memory unless that is 0.
    Attender(nk_type_t type, AttentionShape shape, size_t rotation_bytes = 0, Scores scores = Scores::level)
        : type(type), shape(std::move(shape)), rotation_bytes(rotation_bytes), scores(scores) {}

    const AttentionProblem &problem();
    Contender packed(const nk_options_t &options);
    Contender paged(size_t page_size);
    /// In place, on segments of one length: [tokens][heads] as llama.cpp keeps them, or [heads][tokens] as PyTorch
    /// does.
    Contender strided(bool is_by_head);

    /// One call on the pack, whose result is not verified.
    void attend_pack(const nk_options_t &options, const Matrix &output);

    /// A case without contenders: against the bandwidth if the cache comes from memory, and otherwise against the peak.
    [[nodiscard]] Case describe(const std::string &family, const std::string &variant = "", size_t threads = 1) const;

    const nk_type_t type;
    const AttentionShape shape;
    const size_t rotation_bytes;
    const Scores scores;

  private:
    Rotation &packs();
    Contender verified(const std::function<void(const Matrix &)> &attend);

    std::optional<AttentionProblem> problem_;
    std::optional<Rotation> packs_;
    std::optional<Matrix> output_;
};

} // namespace bench
