// Packs vectors as bf16, adds one, and finds the two nearest to a query.
#include <nkernels/nkernels.hpp>

#include <iostream>
#include <vector>

int main() try {
    using namespace nkernels;
    const std::vector<float> vectors = {0, 0, 3, 4, 9, 9}, later = {6, 7}, query = {6, 8};

    Pack<bf16> pack(View(vectors, 3, 2));
    pack.append(View(later, 1, 2));

    const Pool pool;
    const auto [distances, ids] = search(metric::squared_euclidean, View(query, 1, 2), pack, 2, {}, pool);
    for (std::size_t rank = 0; rank < ids.columns(); ++rank)
        std::cout << "row " << ids(0, rank) << " at " << distances(0, rank) << '\n'; // row 3 at 1, row 2 at 10
} catch (const nkernels::Error &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
