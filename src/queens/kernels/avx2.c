/* The kernel for x86-64 with AVX2. It avoids PEXT and PDEP, which are slow on AMD before Zen 3. */
#include "queens/kernels/kernel.h"

#ifdef __AVX2__
#include "queens/kernels/shuffle_tables.h"

#include <immintrin.h>

typedef uint32_t narrows __attribute__((vector_size(32)));
typedef uint64_t wides __attribute__((vector_size(32)));
typedef narrows plane;
typedef wides plane_sums;
enum { NARROWS = 8, WIDES = 4 };

#define NARROW(set, lane) [BT_NEW_LANE(set, lane, 8)] = (lane)
#define NARROW_ORDER(set)                                                                          \
    {                                                                                              \
        NARROW(set, 0), NARROW(set, 1), NARROW(set, 2), NARROW(set, 3), NARROW(set, 4),            \
            NARROW(set, 5), NARROW(set, 6), NARROW(set, 7)                                         \
    }
#define WIDE(set, lane)                                                                            \
    [2 * BT_NEW_LANE(set, lane, 4)] = 2 * (lane),                                                  \
                                [2 * BT_NEW_LANE(set, lane, 4) + 1] = 2 * (lane) + 1
#define WIDE_ORDER(set)                                                                            \
    {                                                                                              \
        WIDE(set, 0), WIDE(set, 1), WIDE(set, 2), WIDE(set, 3)                                     \
    }

static const _Alignas(32) uint8_t NARROW_ORDERS[256][8] = {
    BT_EACH_64(NARROW_ORDER, 0), BT_EACH_64(NARROW_ORDER, 64), BT_EACH_64(NARROW_ORDER, 128),
    BT_EACH_64(NARROW_ORDER, 192)};
static const _Alignas(32) uint32_t WIDE_ORDERS[16][8] = {BT_EACH_16(WIDE_ORDER, 0)};

static inline unsigned narrow_zeros(narrows words)
{
    return (unsigned)_mm256_movemask_ps((__m256)(words == 0));
}

static inline unsigned wide_zeros(wides words)
{
    return (unsigned)_mm256_movemask_pd((__m256d)(words == 0));
}

static inline int count_lanes(unsigned chosen)
{
    return __builtin_popcount(chosen);
}

static inline __m256i narrow_order(narrows words, unsigned chosen)
{
    __m128i order = _mm_loadl_epi64((const __m128i *)NARROW_ORDERS[chosen]);
    return _mm256_permutevar8x32_epi32((__m256i)words, _mm256_cvtepu8_epi32(order));
}

static inline __m256i wide_order(wides words, unsigned chosen)
{
    __m256i order = _mm256_load_si256((const __m256i *)WIDE_ORDERS[chosen]);
    return _mm256_permutevar8x32_epi32((__m256i)words, order);
}

static inline void narrow_pack(uint32_t *front, narrows words, unsigned chosen)
{
    _mm256_storeu_si256((__m256i *)front, narrow_order(words, chosen));
}

static inline void wide_pack(uint64_t *front, wides words, unsigned chosen)
{
    _mm256_storeu_si256((__m256i *)front, wide_order(words, chosen));
}

static inline void narrow_partition(uint32_t *front, uint32_t *back, narrows words, unsigned chosen)
{
    __m256i ordered = narrow_order(words, chosen);
    _mm256_storeu_si256((__m256i *)front, ordered);
    _mm256_storeu_si256((__m256i *)back - 1, ordered);
}

static inline void wide_partition(uint64_t *front, uint64_t *back, wides words, unsigned chosen)
{
    __m256i ordered = wide_order(words, chosen);
    _mm256_storeu_si256((__m256i *)front, ordered);
    _mm256_storeu_si256((__m256i *)back - 1, ordered);
}

static inline narrows pick_lows(const uint64_t *from)
{
    __m256 first = _mm256_loadu_ps((const float *)from);
    __m256 second = _mm256_loadu_ps((const float *)(from + WIDES));
    return (narrows)_mm256_shuffle_ps(first, second, 0x88);
}

static inline narrows pick_highs(const uint64_t *from)
{
    __m256 first = _mm256_loadu_ps((const float *)from);
    __m256 second = _mm256_loadu_ps((const float *)(from + WIDES));
    return (narrows)_mm256_shuffle_ps(first, second, 0xdd);
}

static inline void store_picked(uint32_t *to, narrows words)
{
    _mm256_storeu_si256((__m256i *)to, _mm256_permute4x64_epi64((__m256i)words, 0xd8));
}

static inline plane add_planes(plane *sum, plane a, plane b)
{
    plane odd = a ^ b, carries = (a & b) | (odd & *sum);
    *sum ^= odd;
    return carries;
}

/* Looks up each nibble, as Wojciech Mula does. */
static inline plane_sums count_plane(plane bits)
{
    __m256i ones = _mm256_broadcastsi128_si256(_mm_setr_epi8(BT_EACH_16(BT_ONES_4, 0)));
    __m256i low = _mm256_shuffle_epi8(ones, (__m256i)(bits & 0x0f0f0f0f));
    __m256i high = _mm256_shuffle_epi8(ones, (__m256i)(bits >> 4 & 0x0f0f0f0f));
    return (plane_sums)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
}

typedef uint16_t shorts __attribute__((vector_size(32)));
enum { PARTS = 2 };

static inline shorts load_parts(const uint64_t *first, const uint64_t *second)
{
    __m256i words =
        _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)first)),
                                _mm_loadu_si128((const __m128i *)second), 1);
    return (shorts)_mm256_shuffle_epi8(
        words, _mm256_setr_epi8(BT_INTERLEAVED_BYTES, BT_INTERLEAVED_BYTES));
}

static inline shorts zip_low(shorts a, shorts b)
{
    return (shorts)_mm256_unpacklo_epi16((__m256i)a, (__m256i)b);
}

static inline shorts zip_high(shorts a, shorts b)
{
    return (shorts)_mm256_unpackhi_epi16((__m256i)a, (__m256i)b);
}

static inline shorts count_nibbles(shorts nibbles)
{
    return (shorts)_mm256_shuffle_epi8(
        _mm256_setr_epi8(BT_EACH_16(BT_ONES_4, 0), BT_EACH_16(BT_ONES_4, 0)), (__m256i)nibbles);
}

static inline void add_counts(uint16_t *counts, shorts bytes)
{
    __m256i sums = _mm256_maddubs_epi16((__m256i)bytes, _mm256_set1_epi8(1));
    _mm256_storeu_si256((__m256i *)counts,
                        _mm256_adds_epu16(sums, _mm256_loadu_si256((const __m256i *)counts)));
}

#include "queens/kernels/lists.h"

#include "queens/kernels/colours.h"

#include "queens/kernels/blocks.h"

const bt_kernel *const bt_kernel_avx2 = &KERNEL;
#else
const bt_kernel *const bt_kernel_avx2 = NULL;
#endif
