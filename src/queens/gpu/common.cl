/* What the kernels of both schemes share. A scheme's files are compiled as one, in the order of
 * cmake/kernels.cmake. */

/* Every function but a kernel has this. A struct that a call can reach would live in memory, and
 * not in registers. And where the join's functions are left as calls, Intel's compiler for CPUs
 * makes them miscount, and that of PoCL 7.1 crashes. */
#define INLINE static inline __attribute__((always_inline))

INLINE uint lowest_bit(uint set)
{
    return set & (0 - set);
}

INLINE uint place_of(uint bit)
{
    return 31 - clz(bit);
}

#define ADD_WIDE(sum, value)                                                                       \
    do {                                                                                           \
        uint low = (uint)(value), high = (uint)((value) >> 32);                                    \
        if (low && atomic_add(&(sum)[0], low) + low < low)                                         \
            high++;                                                                                \
        if (high)                                                                                  \
            atomic_add(&(sum)[1], high);                                                           \
    } while (0)

/* For the whole group. Its first item gets the sum of every item's `value`, and the others 0. */
INLINE ulong sum_of_group(ulong value, volatile local uint *subtotal)
{
    if (get_local_id(0) == 0)
        subtotal[0] = subtotal[1] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    ADD_WIDE(subtotal, value);
    barrier(CLK_LOCAL_MEM_FENCE);
    return get_local_id(0) == 0 ? BT_WIDE_VALUE(subtotal) : 0;
}

/* Some drivers end a kernel that takes too long, and report no error. */
INLINE void report_group_done(volatile global uint *groups)
{
    if (get_local_id(0) == 0)
        atomic_inc(groups);
}
