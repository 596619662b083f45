/* The kernel for any CPU. It takes lists a word at a time, and leaves planes to the compiler. */
#include "queens/kernels/kernel.h"

typedef uint32_t narrows __attribute__((vector_size(4)));
typedef uint64_t wides __attribute__((vector_size(8)));
typedef uint32_t plane __attribute__((vector_size(16)));
typedef uint64_t plane_sums __attribute__((vector_size(16)));
enum { NARROWS = 1, WIDES = 1 };

static inline unsigned narrow_zeros(narrows words)
{
    return !words[0];
}

static inline unsigned wide_zeros(wides words)
{
    return !words[0];
}

static inline void narrow_pack(uint32_t *front, narrows words, unsigned chosen)
{
    (void)chosen;
    *front = words[0];
}

static inline void wide_pack(uint64_t *front, wides words, unsigned chosen)
{
    (void)chosen;
    *front = words[0];
}

static inline void narrow_partition(uint32_t *front, uint32_t *back, narrows words, unsigned chosen)
{
    (void)chosen;
    *front = back[-1] = words[0];
}

static inline void wide_partition(uint64_t *front, uint64_t *back, wides words, unsigned chosen)
{
    (void)chosen;
    *front = back[-1] = words[0];
}

static inline narrows pick_lows(const uint64_t *from)
{
    return (narrows){(uint32_t)*from};
}

static inline narrows pick_highs(const uint64_t *from)
{
    return (narrows){(uint32_t)(*from >> 32)};
}

static inline void store_picked(uint32_t *to, narrows words)
{
    *to = words[0];
}

static inline plane add_planes(plane *sum, plane a, plane b)
{
    plane odd = a ^ b, carries = (a & b) | (odd & *sum);
    *sum ^= odd;
    return carries;
}

static inline plane_sums count_plane(plane bits)
{
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    plane_sums bytes = (plane_sums)((bits + (bits >> 4)) & 0x0f0f0f0f);
    bytes += bytes >> 8;
    bytes += bytes >> 16;
    return (bytes + (bytes >> 32)) & 0x7f;
}

static inline int count_lanes(unsigned chosen)
{
    return (int)chosen;
}

#include "queens/kernels/lists.h"

#include "queens/kernels/blocks.h"

const bt_kernel *const bt_kernel_portable = &KERNEL;
