/* Prints the library's version, the CPU, the path and tuning chosen for it and the kernel for each type. */
#include <nkernels/nkernels.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc > 1) {
        fprintf(stderr, "usage: %s\nPrints the CPU, the path and the kernels. NK_ISA=name caps the path.\n", argv[0]);
        return 2;
    }
    const size_t size = nk_describe(NULL, 0) + 1;
    char *report = malloc(size);
    if (report) nk_describe(report, size);
    const int printed = report && fputs(report, stdout) != EOF && fflush(stdout) == 0;
    if (!printed) perror("nk-info");
    free(report);
    return printed ? EXIT_SUCCESS : EXIT_FAILURE;
}
