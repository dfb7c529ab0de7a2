/* Labels each Fashion-MNIST test image with the label of its nearest training image, by exact search.
 *
 * The squared distance |q - t|^2 is |q|^2 + |t|^2 - 2 q.t, so all the work is one product of bytes: the test images
 * against a pack of the training images.
 */
#include "idx.h"

#include <nkernels/nkernels.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PIXELS = 28 * 28, BATCH = 250 /* test images for each call; their dots take 60 MB */ };

static const char default_folder[] = "/usr/share/datasets/fashion-mnist";

/* Ends the program if a call failed. */
static void require(nk_status_t status) {
    if (status == NK_SUCCESS) return;
    fprintf(stderr, "%s: %s\n", nk_status_name(status), nk_last_error());
    exit(EXIT_FAILURE);
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (memory) return memory;
    perror("fashion_mnist");
    exit(EXIT_FAILURE);
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static nk_matrix_t image_rows(const uint8_t *pixels, size_t count) {
    return (nk_matrix_t){.data = pixels, .type = NK_TYPE_U8, .rows = count, .columns = PIXELS, .row_stride = PIXELS};
}

/* Sets nearest[i] to the training image nearest to test image i; of equally near ones, the first. */
static void search(idx_t train, idx_t test, const nk_executor_t *executor, size_t *nearest) {
    const nk_options_t options = {.size = sizeof options, .executor = executor};
    const nk_matrix_t source = image_rows(train.items, train.count);
    size_t bytes = 0;
    require(nk_pack_size(NK_TYPE_U8, train.count, PIXELS, &bytes));
    void *packed = allocate(bytes, 1);
    require(nk_pack(&source, NK_TYPE_U8, 0, packed, bytes, &options));
    nk_matrix_t pack;
    require(nk_packed_view(packed, &pack));

    int32_t *norms = allocate(train.count, sizeof *norms);
    for (size_t i = 0; i < train.count * PIXELS; ++i) norms[i / PIXELS] += train.items[i] * train.items[i];

    uint32_t *dots = allocate(BATCH * train.count, sizeof *dots);
    for (size_t first = 0; first < test.count; first += BATCH) {
        const size_t rows = test.count - first < BATCH ? test.count - first : BATCH;
        const nk_matrix_t batch = image_rows(test.items + first * PIXELS, rows);
        const nk_output_t output = {.data = dots,
                                    .type = NK_TYPE_U32,
                                    .rows = rows,
                                    .columns = train.count,
                                    .row_stride = (ptrdiff_t)(train.count * sizeof *dots)};
        require(nk_dots(&batch, &pack, &output, &options));
        for (size_t row = 0; row < rows; ++row) {
            int32_t least = INT32_MAX;
            for (size_t i = 0; i < train.count; ++i) {
                /* |q|^2 is the same all along the row, so it is left out. */
                const int32_t distance = norms[i] - 2 * (int32_t)dots[row * train.count + i];
                if (distance >= least) continue;
                least = distance;
                nearest[first + row] = i;
            }
        }
        fprintf(stderr, "\rsearched  %zu of %zu", first + rows, test.count);
    }
    fputc('\n', stderr);
    free(dots);
    free(norms);
    free(packed);
}

static void classify(idx_t train, const uint8_t *train_labels, idx_t test, const uint8_t *test_labels) {
    nk_pool_t *pool = NULL;
    require(nk_pool_create(0, &pool));
    const nk_executor_t *executor = nk_pool_executor(pool);
    printf("data      %zu test images against %zu training images of %d pixels\n", test.count, train.count, PIXELS);
    printf("path      %s on %s\nthreads   %zu\n", nk_isa_name(), nk_cpu_name(), executor->threads);
    fflush(stdout);

    size_t *nearest = allocate(test.count, sizeof *nearest);
    const double start = seconds();
    search(train, test, executor, nearest);
    const double elapsed = seconds() - start;

    size_t right = 0;
    for (size_t i = 0; i < test.count; ++i) right += train_labels[nearest[i]] == test_labels[i];
    const double operations = 2.0 * (double)test.count * (double)train.count * PIXELS;
    printf("time      %.2f s with packing and selection, %.0f Gop/s\n", elapsed, operations / elapsed * 1e-9);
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
