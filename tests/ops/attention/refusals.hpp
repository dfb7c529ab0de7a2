// Valid arguments for every general call of attention, and the ways in which to spoil one of them.
#pragma once

#include "support/attention.hpp"

namespace support {

// Two segments of 2 and 4 queries against 20 and 33 keys, with 4 heads on 2 KV heads, all in f32 at depth 8. The
// descriptors are public, and point at the scene's own memory.
struct Scene {
    Random random{540};
    StoredAttention stored;
    PagedCache cache;
    Buffer new_pack;
    StoredAttended results;
    std::vector<Stored> owned;

    Offsets key_offsets = stored.problem.key_offsets;
    Offsets key_lengths = stored.problem.key_lengths;
    Offsets query_offsets = stored.problem.query_offsets;
    Offsets token_offsets = {0, 20, 53};
    std::size_t kv_heads = 2;
    std::size_t segments = 2;
    std::size_t shards = 1;
    nk_type_t type = NK_TYPE_F32;
    void *target = new_pack.data();
    std::size_t bytes = new_pack.size();
    const void *packed = stored.packed.data();
    nk_attention_t attention = stored.settings;
    nk_rope_t rope{sizeof rope, 4, NK_PAIRING_SPLIT_HALF, 0, 0};
    double base = 10'000;
    double magnitude = 1;
    std::vector<double> factors = {1, 1, 1, 1};
    nk_options_t options = make_options();

    nk_matrix_t queries = *stored.queries.input();
    nk_matrix_t keys = *stored.keys.input();
    nk_matrix_t values = *stored.values.input();
    nk_matrix_t mask = *own(6, 33).input();
    nk_matrix_t tile = *own(6, 32).input();
    nk_matrix_t square = *own(32, 32).input();
    nk_matrix_t cosines = *own(6, 4).input();
    nk_matrix_t sines = *own(6, 4).input();
    nk_output_t output = *results.output.output();
    nk_output_t log_sum_exp = *results.log_sum_exp.output();
    nk_output_t grid = *own(6, 4).output();
    nk_output_t column = *own(6, 1).output();
    float *maxima = static_cast<float *>(own(6, 1).data());
    float *sums = static_cast<float *>(own(6, 1).data());
    float *alphas = static_cast<float *>(own(6, 1).data());
    const void *missing = nullptr; // the descriptor that is passed as null

    Scene();

    template <class Descriptor>
    const Descriptor *give(const Descriptor &descriptor) const {
        return &descriptor == missing ? nullptr : &descriptor;
    }

    // Every byte that a call might write.
    [[nodiscard]] Bytes memory() const;

  private:
    const Stored &own(std::size_t rows, std::size_t columns);
};

struct SceneCall {
    std::string name; // without "nk_"
    nk_status_t (*invoke)(const Scene &);
    std::vector<std::pair<nk_matrix_t Scene::*, const char *>> inputs; // with their names in the header
    std::vector<std::pair<nk_output_t Scene::*, const char *>> outputs;
};

const std::vector<SceneCall> &scene_calls();

struct Refusal {
    const SceneCall *call;
    nk_status_t status;
    std::string argument;
    std::function<void(Scene &)> spoil;
    unsigned line; // where it is listed
};

std::vector<Refusal> refusals();

} // namespace support
