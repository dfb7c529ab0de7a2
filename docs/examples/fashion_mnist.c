/* Labels each Fashion-MNIST test image with the label of its nearest training image, by exact search.
 *
 * The training images are packed once, and one call of nk_search does the rest.
 */
#include "idx.h"
#include "require.h"

#include <nkernels/nkernels.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PIXELS = 28 * 28 };

static const char default_folder[] = "/usr/share/datasets/fashion-mnist";

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static nk_matrix_t image_rows(idx_t images) {
    return (nk_matrix_t){
        .data = images.items, .type = NK_TYPE_U8, .rows = images.count, .columns = PIXELS, .row_stride = PIXELS};
}

static nk_output_t column(void *data, nk_type_t type, size_t rows) {
    return (nk_output_t){
        .data = data, .type = type, .rows = rows, .columns = 1, .row_stride = (ptrdiff_t)(nk_type_bits(type) / 8)};
}

/* Reports come every few milliseconds, so only a new percentage is printed. `context` holds the last one. */
static int32_t show_progress(void *context, double done) {
    int *shown = context;
    const int percent = (int)(100 * done);
    if (percent != *shown) fprintf(stderr, "\rsearched  %d%%%s", percent, percent == 100 ? "\n" : "");
    *shown = percent;
    return 0;
}

/* Sets nearest[i] to the training image nearest to test image i; of equally near ones, the first. */
static void search(idx_t train, idx_t test, const nk_executor_t *executor, int64_t *nearest) {
    nk_options_t options = {.size = sizeof options, .executor = executor};
    const nk_matrix_t source = image_rows(train);
    size_t bytes = 0;
    require(nk_pack_size(NK_TYPE_U8, train.count, PIXELS, &bytes));
    void *packed = allocate(bytes, 1);
    require(nk_pack(&source, NK_TYPE_U8, 0, packed, bytes, &options));
    nk_matrix_t pack;
    require(nk_packed_view(packed, &pack));

    float *distances = allocate(test.count, sizeof *distances);
    const nk_matrix_t queries = image_rows(test);
    const nk_search_t settings = {.size = sizeof settings, .metric = NK_METRIC_SQUARED_EUCLIDEAN};
    const nk_output_t values = column(distances, NK_TYPE_F32, test.count);
    const nk_output_t ids = column(nearest, NK_TYPE_I64, test.count);
    int shown = -1;
    options.progress = show_progress;
    options.progress_context = &shown;
    require(nk_search(&queries, &pack, &settings, &values, &ids, &options));
    free(distances);
    free(packed);
}

static void classify(idx_t train, const uint8_t *train_labels, idx_t test, const uint8_t *test_labels) {
    nk_pool_t *pool = NULL;
    require(nk_pool_create(0, &pool));
    const nk_executor_t *executor = nk_pool_executor(pool);
    printf("data      %zu test images against %zu training images of %d pixels\n", test.count, train.count, PIXELS);
    printf("path      %s on %s\nthreads   %zu\n", nk_isa_name(), nk_cpu_name(), executor->threads);
    fflush(stdout);

    int64_t *nearest = allocate(test.count, sizeof *nearest);
    const double start = seconds();
    search(train, test, executor, nearest);
    const double elapsed = seconds() - start;

    size_t right = 0;
    for (size_t i = 0; i < test.count; ++i) right += train_labels[nearest[i]] == test_labels[i];
    const double operations = 2.0 * (double)test.count * (double)train.count * PIXELS;
    printf("time      %.2f s with packing, %.0f Gop/s\n", elapsed, operations / elapsed * 1e-9);
    printf("accuracy  %zu of %zu right, %.2f%%\n", right, test.count, 100.0 * (double)right / (double)test.count);
    free(nearest);
    nk_pool_destroy(pool);
}

int main(int argc, char **argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        fprintf(stderr, "usage: %s [FOLDER]\nFOLDER holds the four .gz files; by default %s\n", argv[0],
                default_folder);
        return 2;
    }
    const char *folder = argc == 2 ? argv[1] : default_folder;
    const idx_t train = idx_read(folder, "train-images-idx3-ubyte.gz", PIXELS);
    const idx_t train_labels = idx_read(folder, "train-labels-idx1-ubyte.gz", 1);
    const idx_t test = idx_read(folder, "t10k-images-idx3-ubyte.gz", PIXELS);
    const idx_t test_labels = idx_read(folder, "t10k-labels-idx1-ubyte.gz", 1);
    int status = EXIT_FAILURE;
    if (!train.items || !train_labels.items || !test.items || !test_labels.items) {
        fputs("Install Debian's dataset-fashion-mnist, or name a folder that holds its four files.\n", stderr);
    } else if (train.count != train_labels.count || test.count != test_labels.count) {
        fprintf(stderr, "%s does not hold one label for each image\n", folder);
    } else {
        classify(train, train_labels.items, test, test_labels.items);
        status = EXIT_SUCCESS;
    }
    free(train.items);
    free(train_labels.items);
    free(test.items);
    free(test_labels.items);
    return status;
}
