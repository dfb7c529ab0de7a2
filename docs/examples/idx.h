/* Reads the gzipped IDX files in which MNIST and its relatives come. */
#ifndef IDX_H
#define IDX_H

#include <stddef.h>
#include <stdint.h>

typedef struct idx_t {
    uint8_t *items; /* [count, item_bytes]; the caller frees it */
    size_t count;
} idx_t;

/* Reads folder/name, which must hold at least one item, each of `item_bytes` unsigned bytes. On failure it says why on
 * stderr and returns null items.
 */
idx_t idx_read(const char *folder, const char *name, size_t item_bytes);

#endif
