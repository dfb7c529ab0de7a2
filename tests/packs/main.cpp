// Shows that packs are the same everywhere: one path or machine writes them all to a file, and another compares its
// own.
//
// A record of the file is a line with the size, and then the bytes.
#include "packs/every_pack.hpp"

#include <nkernels/info.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>

namespace {

using support::Bytes;

bool write_packs(const char *path) {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(path, std::ios::binary);
    packs::make_every_pack([&](const std::string & /*name*/, const Bytes &bytes) {
        file << bytes.size() << '\n';
        file.write(reinterpret_cast<const char *>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    });
    file.close();
    return true;
}

Bytes read_record(std::istream &file) {
    std::size_t size = 0;
    (file >> size).ignore();
    Bytes bytes(size);
    if (!file.read(reinterpret_cast<char *>(bytes.data()), static_cast<std::streamsize>(size)))
        throw std::runtime_error("the file is missing or has too few packs");
    return bytes;
}

void report(const std::string &name, const Bytes &here, const Bytes &saved) {
    const auto [mine, theirs] = std::ranges::mismatch(here, saved);
    std::cout << name << ": ";
    if (here.size() != saved.size())
        std::cout << here.size() << " bytes here, " << saved.size() << " in the file\n";
    else
        std::cout << "byte " << mine - here.begin() << " is " << +*mine << " here, " << +*theirs << " in the file\n";
}

bool compare_packs(const char *path) {
    std::ifstream file(path, std::ios::binary);
    std::size_t count = 0;
    std::size_t differing = 0;
    packs::make_every_pack([&](const std::string &name, const Bytes &bytes) {
        const Bytes saved = read_record(file);
        ++count;
        if (bytes == saved) return;
        ++differing;
        report(name, bytes, saved);
    });
    if (file.peek() != EOF) throw std::runtime_error("the file has too many packs");
    std::cout << nk_isa_name() << ": " << differing << " of " << count << " packs differ\n";
    return differing == 0;
}

} // namespace

int main(int count, char **arguments) try {
    const std::string mode = count == 3 ? arguments[1] : "";
    if (mode != "write" && mode != "compare") throw std::invalid_argument("usage: nk-packs write|compare FILE");
    return (mode == "write" ? write_packs : compare_packs)(arguments[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
