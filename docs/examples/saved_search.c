/* The life of a small index: pack with room to grow, append, seal and save; then map, verify and search with a filter.
 *
 * The index is built only if FILE does not exist, so a second run searches the saved bytes.
 */
#include "require.h"

#include <fcntl.h>
#include <inttypes.h>
#include <nkernels/nkernels.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEPTH = 2, CAPACITY = 64, K = 3 };

static nk_matrix_t points(const float *data, size_t rows) {
    return (nk_matrix_t){
        .data = data, .type = NK_TYPE_F32, .rows = rows, .columns = DEPTH, .row_stride = DEPTH * sizeof *data};
}

static void build(const char *path) {
    const float first[] = {0, 0, 3, 4, 1, 0, 20, 21}, later[] = {0, 2, 5, 12};
    const nk_matrix_t first_rows = points(first, 4), later_rows = points(later, 2);
    size_t bytes = 0;
    require(nk_pack_size(NK_TYPE_F16, CAPACITY, DEPTH, &bytes));
    void *packed = allocate(bytes, 1);
    require(nk_pack(&first_rows, NK_TYPE_F16, CAPACITY, packed, bytes, NULL)); /* stored at half the size */
    require(nk_packed_append(packed, &later_rows, NULL));
    require(nk_packed_seal(packed, NULL));

    FILE *file = fopen(path, "wb");
    require_system(file && fwrite(packed, 1, bytes, file) == bytes && fclose(file) == 0, path);
    free(packed);
}

static void search(const void *packed) {
    nk_matrix_t vectors;
    require(nk_packed_view(packed, &vectors));
    uint8_t *keep = allocate(vectors.rows / 8 + 1, 1);
    for (size_t row = 1; row < vectors.rows; ++row) keep[row / 8] |= 1U << row % 8; /* all but the query's own row */

    const float origin[DEPTH] = {0, 0};
    float distances[K];
    int64_t ids[K];
    const nk_matrix_t query = points(origin, 1);
    const nk_search_t settings = {.size = sizeof settings, .metric = NK_METRIC_EUCLIDEAN, .filter = keep};
    const nk_output_t distances_output = {.data = distances, .type = NK_TYPE_F32, .rows = 1, .columns = K};
    const nk_output_t ids_output = {.data = ids, .type = NK_TYPE_I64, .rows = 1, .columns = K};
    require(nk_search(&query, &vectors, &settings, &distances_output, &ids_output, NULL));
    for (size_t i = 0; i < K; ++i) printf("row %" PRId64 " at %g\n", ids[i], distances[i]); /* 2 at 1, 4 at 2, 1 at 5 */
    free(keep);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s FILE\n", argv[0]);
        return 2;
    }
    const char *path = argv[1];
    if (access(path, F_OK) != 0) build(path);

    const int file = open(path, O_RDONLY);
    struct stat facts;
    require_system(file >= 0 && fstat(file, &facts) == 0, path);
    const size_t bytes = (size_t)facts.st_size;
    void *mapped = mmap(NULL, bytes, PROT_READ, MAP_SHARED, file, 0);
    require_system(mapped != MAP_FAILED, path);
    close(file);

    require(nk_packed_verify(mapped, bytes, NULL)); /* bytes from outside are checked before any other use */
    search(mapped);
    munmap(mapped, bytes);
    return EXIT_SUCCESS;
}
