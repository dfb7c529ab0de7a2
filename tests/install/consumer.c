/* A user's C99 program, built against the installed library. It uses the pool and a checksum, so that a static link
 * needs all that the library does.
 */
#include <nkernels/nkernels.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const nk_i8_t vectors[2][3] = {{1, -2, 3}, {-128, 127, 5}};
    nk_i32_t dots[2][2] = {{0}};
    const nk_matrix_t input = {.data = vectors, .type = NK_TYPE_I8, .rows = 2, .columns = 3, .row_stride = 3};
    const nk_output_t output = {.data = dots, .type = NK_TYPE_I32, .rows = 2, .columns = 2, .row_stride = 8};

    nk_pool_t *pool = NULL;
    nk_status_t status = nk_pool_create(2, &pool);
    const nk_options_t options = {.size = sizeof options, .executor = nk_pool_executor(pool)};
    size_t bytes = 0;
    if (status == NK_SUCCESS) status = nk_pack_size(NK_TYPE_I8, 2, 3, &bytes);
    void *packed = malloc(bytes);
    nk_matrix_t view;
    if (status == NK_SUCCESS) status = nk_pack(&input, NK_TYPE_I8, 2, packed, bytes, &options);
    if (status == NK_SUCCESS) status = nk_packed_seal(packed, &options);
    if (status == NK_SUCCESS) status = nk_packed_view(packed, &view);
    if (status == NK_SUCCESS) status = nk_dots(&input, &view, &output, &options);
    free(packed);
    nk_pool_destroy(pool);
    if (status != NK_SUCCESS) fprintf(stderr, "%s\n", nk_last_error());
    printf("%s: %d %d %d %d\n", nk_version(), dots[0][0], dots[0][1], dots[1][0], dots[1][1]);
    return status;
}
