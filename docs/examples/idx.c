/* An IDX file is two zero bytes, a type, the number of axes, a big-endian 32-bit extent for each, and the data. */
#include "idx.h"

#include <errno.h>
#include <isa-l/igzip_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { IDX_UNSIGNED_BYTES = 8 };

typedef struct gzip_t {
    FILE *file;
    struct inflate_state state;
    uint8_t input[1 << 14];
} gzip_t;

/* Inflates up to `size` bytes. Returns how many there were, or -1 if the stream is damaged or cut short. */
static int64_t gzip_read(gzip_t *gzip, uint8_t *target, uint32_t size) {
    struct inflate_state *state = &gzip->state;
    state->next_out = target;
    state->avail_out = size;
    while (isal_inflate(state) == ISAL_DECOMP_OK) {
        if (state->avail_out == 0 || state->block_state == ISAL_BLOCK_FINISH) return size - state->avail_out;
        state->next_in = gzip->input;
        state->avail_in = (uint32_t)fread(gzip->input, 1, sizeof gzip->input, gzip->file);
        if (state->avail_in == 0) break;
    }
    return -1;
}

/* Returns what is wrong with the file, or null. */
static const char *read_items(gzip_t *gzip, size_t item_bytes, idx_t *idx) {
    const char *damaged = "is damaged, cut short or not a gzip file", *unexpected = "holds other data than expected";
    uint8_t word[4];
    if (gzip_read(gzip, word, 4) != 4) return damaged;
    if (word[0] || word[1] || word[2] != IDX_UNSIGNED_BYTES) return unexpected;
    uint64_t bytes = 1;
    for (int axis = 0, axes = word[3]; axis < axes; ++axis) {
        if (gzip_read(gzip, word, 4) != 4) return damaged;
        const uint32_t extent = (uint32_t)word[0] << 24 | (uint32_t)word[1] << 16 | (uint32_t)word[2] << 8 | word[3];
        if (axis == 0) idx->count = extent;
        bytes *= extent;
        if (bytes == 0 || bytes > UINT32_MAX) return unexpected;
    }
    if (bytes != (uint64_t)idx->count * item_bytes) return unexpected;
    idx->items = malloc(bytes);
    if (!idx->items) return "does not fit in memory";
    if (gzip_read(gzip, idx->items, (uint32_t)bytes) != (int64_t)bytes) return damaged;
    /* Reading on to the end verifies the checksum. */
    return gzip_read(gzip, word, 1) == 0 ? NULL : damaged;
}

idx_t idx_read(const char *folder, const char *name, size_t item_bytes) {
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    idx_t idx = {NULL, 0};
    gzip_t gzip = {.file = fopen(path, "rb")};
    if (!gzip.file) {
        fprintf(stderr, "cannot open %s: %s\n", path, strerror(errno));
        return idx;
    }
    isal_inflate_init(&gzip.state);
    gzip.state.crc_flag = ISAL_GZIP;
    const char *problem = read_items(&gzip, item_bytes, &idx);
    fclose(gzip.file);
    if (!problem) return idx;
    fprintf(stderr, "%s %s\n", path, problem);
    free(idx.items);
    return (idx_t){NULL, 0};
}
