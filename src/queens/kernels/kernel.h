/* The join's inner loops, once for each instruction set.
 *
 * A word is a set of diagonals, and two words fit when they share none. Wide words have 64 bits and
 * narrow ones 32. Every list needs BT_SLACK more words after its end, which a kernel may read and,
 * in an output, overwrite. No kernel keeps the order of a list. */
#ifndef BT_QUEENS_KERNELS_KERNEL_H
#define BT_QUEENS_KERNELS_KERNEL_H

#include <backtrack/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "queens/kernels/colour_kernel.h"

enum {
    BT_BLOCK_MAX = 512,
    BT_SLACK = BT_BLOCK_MAX,
    BT_MATCH_TABLES_ALIGNMENT = 64,
    BT_MATCH_TABLES_BYTES = (4 * 256 + 1) * (BT_BLOCK_MAX / 8),
};

/* How to make a wide word narrow: keep some low bits, and rotate groups of high bits into the
 * places left free. */
typedef struct bt_fold {
    uint32_t keep;
    int moves;
    struct {
        unsigned turn; /* to the left, from 0 to 31 */
        uint32_t into;
    } move[32];
} bt_fold;

/* How many of the words in an even sample of a list have each bit. */
typedef struct bt_tally {
    uint32_t sampled;
    uint32_t uses[32];
} bt_tally;

typedef struct bt_kernel {
    size_t block; /* the words that `match` takes at once; a power of two */

    /* Writes the union of each pair that fits, and returns their number. */
    size_t (*unite)(const uint64_t *few, size_t few_length, const uint64_t *many,
                    size_t many_length, uint64_t *out);
    uint64_t (*bits_used)(const uint64_t *list, size_t length);
    /* Moves the words without `bit` to the front, and returns their number. It touches nothing
     * outside the list. */
    size_t (*partition)(uint64_t *list, size_t length, uint64_t bit);
    void (*narrow)(const uint64_t *list, size_t length, const bt_fold *fold, uint32_t *out);

    void (*tally)(const uint32_t *list, size_t length, size_t sample, bt_tally *tally);
    /* Copies a list so that the words with all of `bits` come first, and returns their number. */
    size_t (*split)(const uint32_t *list, size_t length, uint32_t bits, uint32_t *out);
    /* Copies the words with none of `bits`, and returns their number. */
    size_t (*filter)(const uint32_t *list, size_t length, uint32_t bits, uint32_t *out);
    /* Counts the pairs that fit between a block and a list, looking at the `live` bits alone. */
    uint64_t (*match)(const uint32_t *block, size_t block_length, const uint32_t *list,
                      size_t length, uint32_t live, void *tables);

    const bt_colour_kernel *colours;
} bt_kernel;

/* Each is NULL in a build for another kind of CPU. */
extern const bt_kernel *const bt_kernel_portable, *const bt_kernel_avx2, *const bt_kernel_avx512,
                                                                             *const bt_kernel_neon;

const char *bt_kernel_name(const bt_kernel *kernel);

/* NULL names the kernel chosen for this CPU. */
bt_status bt_kernel_find(const char *name, const bt_kernel **kernel, bt_error *error);

#endif
