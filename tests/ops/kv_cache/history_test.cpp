// Random histories of a ledger, against a model in which a sequence is a list of tokens and a page is a shared_ptr.
#include "ops/kv_cache/managed_cache.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"
#include "support/threads.hpp"

#include <algorithm>
#include <map>
#include <set>

using namespace support;

namespace {

constexpr std::size_t pages = 8;
constexpr std::size_t layers = 2;

struct ModelSequence {
    TokenList tokens[layers];
    std::vector<std::shared_ptr<char>> pages; // null where one has been released

    [[nodiscard]] std::size_t shortest() const { return std::min(tokens[0].size(), tokens[1].size()); }
    [[nodiscard]] std::size_t longest() const { return std::max(tokens[0].size(), tokens[1].size()); }
    [[nodiscard]] std::size_t released() const {
        return static_cast<std::size_t>(std::count(pages.begin(), pages.end(), nullptr));
    }
};

using Model = std::map<nk_kv_sequence_t, ModelSequence>;

std::size_t pages_in_use(const Model &model) {
    std::set<const char *> distinct{nullptr};
    for (const auto &[id, sequence] : model)
        for (const auto &page : sequence.pages) distinct.insert(page.get());
    return distinct.size() - 1;
}

std::size_t holders(const Model &model, const std::shared_ptr<char> &page) {
    return static_cast<std::size_t>(std::count_if(model.begin(), model.end(), [&](const auto &entry) {
        return std::find(entry.second.pages.begin(), entry.second.pages.end(), page) != entry.second.pages.end();
    }));
}

// The attention of one query to the last `window` tokens. `call` takes the query, the settings and the output.
template <class Attend>
std::pair<nk_status_t, float> attend(std::size_t window, const Attend &call) {
    const TokenList query{0.25F};
    float result = 0;
    const nk_matrix_t queries = as_column(query);
    const nk_output_t output{&result, NK_TYPE_F32, 0, 1, 1, sizeof result, 0};
    nk_attention_t settings{};
    settings.size = sizeof settings;
    settings.heads = settings.segments = 1;
    settings.band = NK_BAND_WINDOW;
    settings.keys_before = window - 1;
    const nk_status_t status = call(&queries, &settings, &output);
    return {status, result};
}

std::pair<nk_status_t, float> attend_to_pack(const TokenList &tokens, std::size_t window) {
    std::size_t bytes = 0;
    succeed(nk_attention_pack_size(NK_TYPE_F32, 1, 1, 1, tokens.size(), 1, &bytes));
    Bytes packed(bytes);
    const nk_matrix_t rows = as_column(tokens);
    succeed(nk_attention_pack(&rows, &rows, 1, nullptr, nullptr, 1, NK_TYPE_F32, packed.data(), bytes, nullptr));
    return attend(window, [&](auto *queries, auto *settings, auto *output) {
        return nk_attention(queries, packed.data(), settings, output, nullptr, nullptr);
    });
}

class History {
  public:
    History(std::uint64_t seed, std::size_t page_size)
        : random_(seed), page_size_(page_size), cache_(pages, page_size, layers) {}

    // How often the rarer cases came up.
    std::size_t refusals = 0, commits = 0, cancellations = 0, windows = 0;

    void edit() {
        if (model_.empty()) model_[cache_.add()] = {};
        const auto chosen = std::next(model_.begin(), static_cast<std::ptrdiff_t>(random_.below(model_.size())));
        const nk_kv_sequence_t id = chosen->first;
        const std::size_t longest = chosen->second.longest();
        switch (random_.below(12)) {
        case 0:
        case 1:
            if (model_.size() < 5) model_[cache_.add(&id)] = chosen->second;
            return;
        case 2:
            succeed(nk_kv_ledger_remove(cache_.ledger(), id, nullptr));
            model_.erase(chosen);
            return;
        case 3: return keep(id, 0, random_.below(longest + 2));
        case 4: return keep(id, 0, chosen->second.shortest());
        case 5: return keep(id, random_.below(longest + 20), SIZE_MAX);
        case 6: return keep(id, longest / 2, longest - random_.below(longest / 2 + 1));
        case 7:
        case 8: return append();
        default: return step();
        }
    }

    void check() {
        REQUIRE(cache_.free_pages() == pages - pages_in_use(model_));
        for (const auto &[id, sequence] : model_)
            for (std::size_t layer = 0; layer < layers; ++layer) check_layer(id, sequence, layer);
    }

  private:
    struct Batch {
        Ids ids;
        Offsets offsets{0};
        TokenList tokens[layers];
    };

    Batch draw_batch() {
        Batch batch;
        for (const auto &entry : model_) {
            if (random_.below(4) == 0) continue;
            const auto place = static_cast<std::ptrdiff_t>(random_.below(batch.ids.size() + 1));
            batch.ids.insert(batch.ids.begin() + place, entry.first);
            constexpr std::uint32_t counts[] = {0, 1, 1, 5, 16, 41};
            batch.offsets.push_back(batch.offsets.back() + counts[random_.below(std::size(counts))]);
        }
        for (TokenList &tokens : batch.tokens)
            while (tokens.size() < batch.offsets.back()) tokens.push_back(static_cast<float>(random_.below(999)) / 256);
        return batch;
    }

    // Adds one token at a time, and copies its page first if another sequence holds that.
    [[nodiscard]] Model grown(Model model, const Batch &batch, std::size_t layer) const {
        for (std::size_t row = 0; row < batch.ids.size(); ++row) {
            ModelSequence &sequence = model.at(batch.ids[row]);
            for (std::size_t token = batch.offsets[row]; token < batch.offsets[row + 1]; ++token) {
                const std::size_t column = sequence.tokens[layer].size() / page_size_;
                if (column == sequence.pages.size()) sequence.pages.push_back(std::make_shared<char>());
                if (holders(model, sequence.pages[column]) > 1) sequence.pages[column] = std::make_shared<char>();
                sequence.tokens[layer].push_back(batch.tokens[layer][token]);
            }
        }
        return model;
    }

    void keep(nk_kv_sequence_t id, std::size_t first, std::size_t end) {
        ModelSequence &sequence = model_.at(id);
        const nk_status_t status = nk_kv_ledger_keep(cache_.ledger(), id, first, end, nullptr);
        if (end != 0 && end < sequence.released() * page_size_)
            return expect_error(status, NK_ERROR_OUT_OF_RANGE, "released");
        succeed(status);
        for (TokenList &tokens : sequence.tokens) tokens.resize(std::min(tokens.size(), end));
        sequence.pages.resize((sequence.longest() + page_size_ - 1) / page_size_);
        std::fill_n(sequence.pages.begin(), std::min(first, sequence.shortest()) / page_size_, nullptr);
    }

    void append() {
        const Batch batch = draw_batch();
        const std::size_t layer = random_.below(layers);
        nk_options_t options = make_options();
        if (random_.below(4) == 0) options.progress = [](void *, double) { return 1; };
        const Model after = grown(model_, batch, layer);
        const nk_status_t status = cache_.append(layer, batch.ids, batch.tokens[layer], batch.offsets, &options);
        if (options.progress == nullptr)
            REQUIRE(status == (pages_in_use(after) <= pages ? NK_SUCCESS : NK_ERROR_BUFFER_TOO_SMALL));
        refusals += status == NK_ERROR_BUFFER_TOO_SMALL;
        cancellations += status == NK_ERROR_CANCELLED;
        if (status == NK_SUCCESS) model_ = after;
    }

    // A third of the steps are given up after all their tokens have been stored.
    void step() {
        const Batch batch = draw_batch();
        nk_kv_table_t table{};
        const nk_status_t status = cache_.plan(batch.ids, batch.offsets, table);
        const auto is_uneven = [&](auto id) { return model_.at(id).shortest() != model_.at(id).longest(); };
        if (std::any_of(batch.ids.begin(), batch.ids.end(), is_uneven))
            return expect_error(status, NK_ERROR_SHAPE_MISMATCH, "layer");
        const Model after = grown(grown(model_, batch, 0), batch, 1);
        if (status != NK_SUCCESS) {
            // Until the commit, each shared page may need one copy more than is left afterwards.
            REQUIRE(pages_in_use(after) + batch.ids.size() / 2 > pages);
            return expect_error(status, NK_ERROR_BUFFER_TOO_SMALL, "pages");
        }
        for (std::size_t layer = 0; layer < layers; ++layer) {
            const nk_kv_pool_t pool = cache_.pool(layer);
            const nk_matrix_t rows = as_column(batch.tokens[layer]);
            succeed(nk_kv_append(&pool, &table, &rows, &rows, batch.offsets.data(), nullptr));
        }
        if (random_.below(3) == 0) return;
        succeed(cache_.commit());
        model_ = after;
        ++commits;
        for (std::size_t row = 0; row < batch.ids.size(); ++row) {
            const ManagedCache::Row now = cache_.row(batch.ids[row], 0);
            REQUIRE(table.lengths[row] == now.length);
            REQUIRE(std::equal(now.pages.begin(), now.pages.end(), table.page_ids + row * table.pages_per_sequence));
        }
    }

    // The widest window that the pages serve has the bits of a pack, and a wider one is refused.
    void check_layer(nk_kv_sequence_t id, const ModelSequence &sequence, std::size_t layer) {
        const ManagedCache::Row row = cache_.row(id, layer);
        REQUIRE(row.length == sequence.tokens[layer].size());
        const nk_kv_pool_t pool = cache_.pool(layer);
        const nk_kv_table_t table{sizeof table, 1, &row.length, row.pages.data(), row.pages.size()};
        const auto paged = [&](auto *queries, auto *settings, auto *output) {
            return nk_attention_paged(queries, &pool, &table, settings, output, nullptr, nullptr);
        };
        const std::size_t window = row.length - sequence.released() * page_size_;
        if (window != 0) REQUIRE((attend(window, paged) == attend_to_pack(sequence.tokens[layer], window)));
        if (sequence.released() == 0) return;
        REQUIRE(attend(window + 1, paged).first == NK_ERROR_OUT_OF_RANGE);
        ++windows;
    }

    Random random_;
    std::size_t page_size_;
    ManagedCache cache_;
    Model model_;
};

} // namespace

TEST_CASE("Any history of a ledger holds the tokens and the pages that a plain model does", "[kv_cache][once]") {
    for (const std::size_t page_size : {16, 48}) {
        History history(page_size, page_size);
        for (std::size_t edit = 0; edit < 3000; ++edit) {
            CAPTURE(page_size, edit);
            history.edit();
            history.check();
        }
        CHECK(history.refusals > 0);
        CHECK(history.commits > 0);
        CHECK(history.cancellations > 0);
        CHECK(history.windows > 0);
    }
}
