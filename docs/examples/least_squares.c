/* Fits a polynomial to more points than it has coefficients. With the powers of the points factored as Q R, the least
 * squares fit solves R c = Q^T y.
 */
#include "require.h"

#include <math.h>
#include <nkernels/nkernels.h>

enum { POINTS = 50, TERMS = 4 };

static const double truth[TERMS] = {1, -2, 0.5, 3};
static double powers[POINTS][TERMS], y[POINTS], q[POINTS][TERMS], r[TERMS][TERMS], c[TERMS];

static void sample(void) {
    for (int point = 0; point < POINTS; ++point) {
        for (int term = 0; term < TERMS; ++term) {
            powers[point][term] = pow((double)point / POINTS, term);
            y[point] += truth[term] * powers[point][term];
        }
    }
}

static void fit(void) {
    const nk_tensor_t a = {.data = powers, .type = NK_TYPE_F64, .rank = 2, .shape = {POINTS, TERMS}};
    const nk_output_tensor_t q_out = {.data = q, .type = NK_TYPE_F64, .rank = 2, .shape = {POINTS, TERMS}};
    const nk_output_tensor_t r_out = {.data = r, .type = NK_TYPE_F64, .rank = 2, .shape = {TERMS, TERMS}};
    require(nk_linalg_qr(&a, &q_out, &r_out, NULL, NULL));

    /* The transpose of Q is the same memory, with the extents and the strides swapped. */
    const nk_tensor_t q_transposed = {
        .data = q, .type = NK_TYPE_F64, .rank = 2, .shape = {TERMS, POINTS}, .strides = {sizeof q[0][0], sizeof q[0]}};
    const nk_tensor_t y_in = {.data = y, .type = NK_TYPE_F64, .rank = 1, .shape = {POINTS}};
    const nk_output_tensor_t c_out = {.data = c, .type = NK_TYPE_F64, .rank = 1, .shape = {TERMS}};
    require(nk_blas_gemv(NULL, &q_transposed, &y_in, NULL, &c_out, NULL));

    /* The solution replaces its right-hand side. */
    const nk_tensor_t r_in = {.data = r, .type = NK_TYPE_F64, .rank = 2, .shape = {TERMS, TERMS}};
    const nk_tensor_t c_in = {.data = c, .type = NK_TYPE_F64, .rank = 1, .shape = {TERMS}};
    const nk_options_t upper = {.size = sizeof upper, .flags = NK_FLAG_UPPER};
    require(nk_linalg_solve_triangular(&r_in, &c_in, &c_out, NULL, &upper));
}

int main(void) {
    sample();
    fit();
    for (int term = 0; term < TERMS; ++term) {
        printf("x^%d: %g\n", term, c[term]);
        if (!(fabs(c[term] - truth[term]) < 1e-10)) return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
