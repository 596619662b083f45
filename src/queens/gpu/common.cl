/* What all the kernels share. The files are compiled as one, in the order of cmake/kernels.cmake.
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

assignment find_assignment(global const bt_join_descriptor *descriptors, uint joins, int stage,
                           uint first_group)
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

uint lowest_bit(uint set)
{
    return set & (0 - set);
}

uint place_of(uint bit)
{
    return 31 - clz(bit);
}

/* For up to 32 bits. */
uint bits_at(ulong word, uint first, uint count)
{
    return (uint)(word >> first & (((ulong)1 << count) - 1));
}

#define ADD_WIDE(sum, value)                                                                       \
    do {                                                                                           \
        uint low = (uint)(value), high = (uint)((value) >> 32);                                    \
        if (low && atomic_add(&(sum)[0], low) + low < low)                                         \
            high++;                                                                                \
        if (high)                                                                                  \
            atomic_add(&(sum)[1], high);                                                           \
    } while (0)

/* For the whole group: adds every item's `value` to `sum`. */
void add_for_group(volatile global uint *sum, ulong value, volatile local uint *subtotal)
{
    if (get_local_id(0) == 0)
        subtotal[0] = subtotal[1] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    ADD_WIDE(subtotal, value);
    barrier(CLK_LOCAL_MEM_FENCE);
    ulong whole = get_local_id(0) == 0 ? upsample(subtotal[1], subtotal[0]) : 0;
    ADD_WIDE(sum, whole);
}

/* Some drivers end a kernel that takes too long, and report no error. */
void report_group_done(global bt_report *report)
{
    if (get_local_id(0) == 0)
        atomic_inc(&report->groups);
}
