/* The kernel for any CPU. It takes lists a word at a time, and leaves planes to the compiler. */
#include "queens/kernels/kernel.h"

#include <string.h>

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

typedef uint16_t shorts __attribute__((vector_size(16)));
enum { PARTS = 1 };

static inline shorts load_parts(const uint64_t *first, const uint64_t *second)
{
    (void)second;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    typedef uint8_t bytes __attribute__((vector_size(16)));
    bytes a = (bytes)(plane_sums){first[0]}, b = (bytes)(plane_sums){first[1]};
    return (shorts)(bytes){a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3],
                           a[4], b[4], a[5], b[5], a[6], b[6], a[7], b[7]};
#else
    shorts pairs = {0};
    for (int i = 0; i < 8; i++)
        pairs[i] = (uint16_t)((first[0] >> 8 * i & 255) | (first[1] >> 8 * i & 255) << 8);
    return pairs;
#endif
}

static inline shorts zip_low(shorts a, shorts b)
{
    return (shorts){a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]};
}

static inline shorts zip_high(shorts a, shorts b)
{
    return (shorts){a[4], b[4], a[5], b[5], a[6], b[6], a[7], b[7]};
}

static inline shorts count_nibbles(shorts nibbles)
{
    shorts pairs = nibbles - (nibbles >> 1 & 0x0505);
    return (pairs & 0x0303) + (pairs >> 2 & 0x0303);
}

static inline void add_counts(uint16_t *counts, shorts bytes)
{
    shorts before;
    memcpy(&before, counts, sizeof before);
    shorts after = before + (bytes & 255) + (bytes >> 8);
    after |= (shorts)(after < before);
    memcpy(counts, &after, sizeof after);
}

#include "queens/kernels/lists.h"

#include "queens/kernels/colours.h"

#include "queens/kernels/blocks.h"

const bt_kernel *const bt_kernel_portable = &KERNEL;
