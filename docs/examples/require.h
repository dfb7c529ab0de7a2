/* The examples end at their first failure, and say why. */
#ifndef REQUIRE_H
#define REQUIRE_H

#include <nkernels/status.h>
#include <stdio.h>
#include <stdlib.h>

static inline void require(nk_status_t status) {
    if (status == NK_SUCCESS) return;
    fprintf(stderr, "%s: %s\n", nk_status_name(status), nk_last_error());
    exit(EXIT_FAILURE);
}

/* For calls that report through errno. */
static inline void require_system(int succeeded, const char *subject) {
    if (succeeded) return;
    perror(subject);
    exit(EXIT_FAILURE);
}

static inline void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    require_system(memory != NULL, "calloc");
    return memory;
}

#endif
