/* What the join's kernels share.
 * The host defines GROUP and MAKERS, the sizes of work-groups, which are powers of two; and BLOCK.
 *
 * No kernel relies on the width of a warp, and every barrier is reached by a whole group. */

/* While halves are counted, `end` is the count. Afterwards these are the first place in the
 * list, and the one past the last that is filled. */
typedef struct bucket {
    uint start, end;
} bucket;

/* `first_group` is the number, within its stage, of a launch's first group. */
#define PARAMETERS                                                                                 \
    global const bt_join_descriptor *descriptors, global const uint *row_sets,                     \
        global bucket *buckets, global uint *tiles, global uint8 *cells,                           \
        global bt_report *reports, uint joins, uint first_group

#define KERNEL(items) kernel __attribute__((reqd_work_group_size(items, 1, 1))) void

enum { TOP, BOTTOM };

/* The join that a group works on, and the group's number among those of that join. */
typedef struct assignment {
    uint join, group;
} assignment;

INLINE assignment find_assignment(global const bt_join_descriptor *descriptors, uint joins,
                                  int stage, uint first_group)
{
    uint group = first_group + (uint)get_group_id(0), low = 0, high = joins;
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (descriptors[middle].first_group[stage] <= group)
            low = middle;
        else
            high = middle;
    }
    assignment found = {low, group - descriptors[low].first_group[stage]};
    return found;
}

/* For up to 32 bits. */
INLINE uint bits_at(ulong word, uint first, uint count)
{
    return (uint)(word >> first & (((ulong)1 << count) - 1));
}

/* For the whole group: adds every item's `value` to `sum`. */
INLINE void add_for_group(volatile global uint *sum, ulong value, volatile local uint *subtotal)
{
    ulong whole = sum_of_group(value, subtotal);
    ADD_WIDE(sum, whole);
}
