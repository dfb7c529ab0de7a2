// saved/  sealing and verifying a pack against the memory bandwidth, and appending to one against memcpy.
#include "families.hpp"

#include <cstring>

namespace bench {
namespace {

constexpr size_t depth = 768;

std::string name_of(const std::string &subject, size_t rows) {
    return case_name("saved", subject, std::to_string(rows) + "x" + std::to_string(depth), 1);
}

void checksums(Session &session) {
    const size_t rows = session.settings().memory_bytes / (depth * sizeof(float));
    const std::string seal_all = name_of("seal", rows);
    const std::string seal_one = name_of("seal-one-changed-row", rows);
    const std::string verify_all = name_of("verify", rows);
    const std::string verify_header = name_of("verify-structure", rows);
    if (!session.wants(seal_all) && !session.wants(seal_one) && !session.wants(verify_all) &&
        !session.wants(verify_header))
        return;

    const Matrix vectors = Matrix::random(NK_TYPE_F32, rows, depth, 1);
    const Buffer packed = pack(vectors.view());
    nk_matrix_t first_row = vectors.view();
    first_row.rows = 1;
    const auto seal = [&] { check(nk_packed_seal(packed.data(), nullptr)); };
    const auto verify = [&](nk_flags_t flags) {
        nk_options_t options = session.options(1);
        options.flags = flags;
        return Contender{[&packed, options] { check(nk_packed_verify(packed.data(), packed.size(), &options)); }};
    };
    const auto seal_after_replacing = [&](const nk_matrix_t &source) {
        return with_preparation([&] { check(nk_packed_replace(packed.data(), 0, &source, nullptr)); }, seal);
    };
    const auto run = [&](const std::string &name, const Contender &ours, bool reads_all) {
        if (!session.wants(name)) return;
        session.run({.name = name,
                     .bytes = reads_all ? static_cast<double>(packed.size()) : 0,
                     .streams = reads_all,
                     .ours = ours});
        verify(0).call();
    };
    seal();
    run(seal_all, seal_after_replacing(vectors.view()), true);
    run(seal_one, seal_after_replacing(first_row), false);
    run(verify_all, verify(0), true);
    run(verify_header, verify(NK_FLAG_STRUCTURE_ONLY), false);
}

void append_against_memcpy(Session &session, size_t batch) {
    const size_t rows = session.settings().quick ? 200 : 16000;
    const std::string name = name_of("append-by-" + std::to_string(batch), rows);
    if (!session.wants(name)) return;

    const Matrix vectors = Matrix::random(NK_TYPE_F32, rows, depth, 1);
    const Buffer whole = pack(vectors.view());
    const Buffer grown = copy_of(whole);
    Contender append = with_preparation([&] { check(nk_packed_truncate(grown.data(), 0)); },
                                        [&] {
                                            nk_matrix_t source = vectors.view();
                                            source.rows = batch;
                                            for (size_t row = 0; row < rows; row += batch) {
                                                source.data = vectors.bytes().data() + row * depth * sizeof(float);
                                                check(nk_packed_append(grown.data(), &source, nullptr));
                                            }
                                        });
    append.run_first();
    for (const Buffer *packed : {&whole, &grown}) check(nk_packed_seal(packed->data(), nullptr));
    if (std::memcmp(whole.data(), grown.data(), whole.size()) != 0)
        throw std::runtime_error(name + ": appending made another pack than packing");

    const Buffer &source = vectors.bytes();
    session.run({.name = name,
                 .bytes = static_cast<double>(source.size()),
                 .ours = append,
                 .rival = Rival{"memcpy", {[&] { std::memcpy(whole.data(), source.data(), source.size()); }}}});
}

} // namespace

void bench_saved(Session &session) {
    checksums(session);
    for (const size_t batch : {1, 100}) append_against_memcpy(session, batch);
}

} // namespace bench
