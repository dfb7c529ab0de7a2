/* Packs B once, then computes C = A x B^T with the typed calls. */
#include <nkernels/nkernels.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const float a[2][3] = {{1, 2, 3}, {4, 5, 6}}, b[2][3] = {{1, 0, 1}, {0, 1, 0}};
    double c[2][2];
    size_t bytes = 0;
    nk_status_t status = nk_dots_pack_size_f32(2, 3, &bytes);
    void *packed = malloc(bytes);
    if (!status) status = nk_dots_pack_f32(b[0], 2, 3, sizeof b[0], packed, 0, 2);
    if (!status) status = nk_dots_packed_f32(a[0], packed, c[0], 2, 2, 3, sizeof a[0], sizeof c[0]);
    if (!status) printf("%g %g\n%g %g\n", c[0][0], c[0][1], c[1][0], c[1][1]); /* 4 2, 10 5 */
    if (status) fprintf(stderr, "%s\n", nk_last_error());
    free(packed);
    return status;
}
