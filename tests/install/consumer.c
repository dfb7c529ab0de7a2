/* A user's C99 program, built against the installed library. It uses the pool, so that a static link needs all that
 * the library does.
 */
#include <nkernels/nkernels.h>
#include <stdio.h>

int main(void) {
    const nk_i8_t vectors[2][3] = {{1, -2, 3}, {-128, 127, 5}};
    nk_i32_t dots[2][2] = {{0}};
    const nk_matrix_t input = {.data = vectors, .type = NK_TYPE_I8, .rows = 2, .columns = 3, .row_stride = 3};
    const nk_output_t output = {.data = dots, .type = NK_TYPE_I32, .rows = 2, .columns = 2, .row_stride = 8};

    nk_pool_t *pool = NULL;
    nk_status_t status = nk_pool_create(2, &pool);
    const nk_options_t options = {.size = sizeof options, .executor = nk_pool_executor(pool)};
    if (status == NK_SUCCESS) status = nk_dots(&input, &input, &output, &options);
    nk_pool_destroy(pool);
    if (status != NK_SUCCESS) fprintf(stderr, "%s\n", nk_last_error());
    printf("%s: %d %d %d %d\n", nk_version(), dots[0][0], dots[0][1], dots[1][0], dots[1][1]);
    return status;
}
