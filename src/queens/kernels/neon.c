/* The kernel for little-endian 64-bit Arm. A plane is one register. */
#include "queens/kernels/kernel.h"

#if defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)
#include "queens/kernels/shuffle_tables.h"

#include <arm_neon.h>

typedef uint32_t narrows __attribute__((vector_size(16)));
typedef uint64_t wides __attribute__((vector_size(16)));
typedef narrows plane;
typedef wides plane_sums;
enum { NARROWS = 4, WIDES = 2 };

/* The numbers of a lane's four bytes. */
#define LANE(set, lane) [BT_NEW_LANE(set, lane, 4)] = (0x03020100U + 0x04040404U * (lane))
#define ORDER(set)                                                                                 \
    {                                                                                              \
        LANE(set, 0), LANE(set, 1), LANE(set, 2), LANE(set, 3)                                     \
    }

static const uint32_t ORDERS[16][4] = {BT_EACH_16(ORDER, 0)};

static inline unsigned narrow_zeros(narrows words)
{
    return vaddvq_u32(vandq_u32(vceqzq_u32((uint32x4_t)words), (uint32x4_t){1, 2, 4, 8}));
}

static inline unsigned wide_zeros(wides words)
{
    return (unsigned)vaddvq_u64(vandq_u64(vceqzq_u64((uint64x2_t)words), (uint64x2_t){1, 2}));
}

static inline int count_lanes(unsigned chosen)
{
    return BT_ONES_4(chosen);
}

static inline uint8x16_t narrow_order(narrows words, unsigned chosen)
{
    return vqtbl1q_u8((uint8x16_t)words, (uint8x16_t)vld1q_u32(ORDERS[chosen]));
}

/* Only a chosen second lane after an unchosen first needs moving. */
static inline uint64x2_t wide_order(wides words, unsigned chosen)
{
    static const uint8_t BYTES[24] = {0,  1,  2,  3,  4, 5, 6, 7, 8, 9, 10, 11,
                                      12, 13, 14, 15, 0, 1, 2, 3, 4, 5, 6,  7};
    return (uint64x2_t)vqtbl1q_u8((uint8x16_t)words, vld1q_u8(BYTES + (chosen == 2 ? 8 : 0)));
}

static inline void narrow_pack(uint32_t *front, narrows words, unsigned chosen)
{
    vst1q_u32(front, (uint32x4_t)narrow_order(words, chosen));
}

static inline void wide_pack(uint64_t *front, wides words, unsigned chosen)
{
    vst1q_u64(front, wide_order(words, chosen));
}

static inline void narrow_partition(uint32_t *front, uint32_t *back, narrows words, unsigned chosen)
{
    uint32x4_t ordered = (uint32x4_t)narrow_order(words, chosen);
    vst1q_u32(front, ordered);
    vst1q_u32(back - NARROWS, ordered);
}

static inline void wide_partition(uint64_t *front, uint64_t *back, wides words, unsigned chosen)
{
    uint64x2_t ordered = wide_order(words, chosen);
    vst1q_u64(front, ordered);
    vst1q_u64(back - WIDES, ordered);
}

static inline narrows pick_lows(const uint64_t *from)
{
    return (narrows)vuzp1q_u32((uint32x4_t)vld1q_u64(from), (uint32x4_t)vld1q_u64(from + WIDES));
}

static inline narrows pick_highs(const uint64_t *from)
{
    return (narrows)vuzp2q_u32((uint32x4_t)vld1q_u64(from), (uint32x4_t)vld1q_u64(from + WIDES));
}

static inline void store_picked(uint32_t *to, narrows words)
{
    vst1q_u32(to, (uint32x4_t)words);
}

/* Where the two differ the carry is the old sum, and elsewhere it is either of them. */
static inline plane add_planes(plane *sum, plane a, plane b)
{
    plane odd = a ^ b;
    plane carries = (plane)vbslq_u32((uint32x4_t)odd, (uint32x4_t)*sum, (uint32x4_t)a);
    *sum ^= odd;
    return carries;
}

static inline plane_sums count_plane(plane bits)
{
    return (plane_sums)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8((uint8x16_t)bits))));
}

typedef uint16_t shorts __attribute__((vector_size(16)));
enum { PARTS = 1 };

static inline shorts load_parts(const uint64_t *first, const uint64_t *second)
{
    (void)second;
    static const uint8_t BYTES[] = {BT_INTERLEAVED_BYTES};
    return (shorts)vqtbl1q_u8((uint8x16_t)vld1q_u64(first), vld1q_u8(BYTES));
}

static inline shorts zip_low(shorts a, shorts b)
{
    return (shorts)vzip1q_u16((uint16x8_t)a, (uint16x8_t)b);
}

static inline shorts zip_high(shorts a, shorts b)
{
    return (shorts)vzip2q_u16((uint16x8_t)a, (uint16x8_t)b);
}

static inline shorts count_nibbles(shorts nibbles)
{
    return (shorts)vcntq_u8((uint8x16_t)nibbles);
}

static inline void add_counts(uint16_t *counts, shorts bytes)
{
    vst1q_u16(counts, vqaddq_u16(vld1q_u16(counts), vpaddlq_u8((uint8x16_t)bytes)));
}

#include "queens/kernels/lists.h"

#include "queens/kernels/colours.h"

#include "queens/kernels/blocks.h"

const bt_kernel *const bt_kernel_neon = &KERNEL;
#else
const bt_kernel *const bt_kernel_neon = NULL;
#endif
