/* The kernel for x86-64 with AVX-512 F and BW. It compresses in registers, because compressing
 * straight to memory is very slow on AMD. The tests also build it over emulated intrinsics. */
#include "queens/kernels/kernel.h"

#if defined(__AVX512BW__) || defined(BT_EMULATED_AVX512)
#include "queens/kernels/shuffle_tables.h"

#include <string.h>

#ifndef BT_EMULATED_AVX512
#include <immintrin.h>
#endif

typedef uint32_t narrows __attribute__((vector_size(64)));
typedef uint64_t wides __attribute__((vector_size(64)));
typedef narrows plane;
typedef wides plane_sums;
enum { NARROWS = 16, WIDES = 8 };

/* Truth tables of three inputs. */
enum { MAJORITY = 0xe8, PARITY = 0x96 };

static inline unsigned narrow_zeros(narrows words)
{
    return _mm512_cmpeq_epi32_mask((__m512i)words, _mm512_setzero_si512());
}

static inline unsigned wide_zeros(wides words)
{
    return _mm512_cmpeq_epi64_mask((__m512i)words, _mm512_setzero_si512());
}

static inline int count_lanes(unsigned chosen)
{
    return __builtin_popcount(chosen);
}

static inline void narrow_pack(uint32_t *front, narrows words, unsigned chosen)
{
    _mm512_storeu_si512(front, _mm512_maskz_compress_epi32((uint16_t)chosen, (__m512i)words));
}

static inline void wide_pack(uint64_t *front, wides words, unsigned chosen)
{
    _mm512_storeu_si512(front, _mm512_maskz_compress_epi64((uint8_t)chosen, (__m512i)words));
}

/* The other lanes are reversed into the top of the same vector, which is then stored twice. */
static inline void narrow_partition(uint32_t *front, uint32_t *back, narrows words, unsigned chosen)
{
    narrows reversed = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
    __m512i others = _mm512_maskz_compress_epi32((uint16_t)~chosen, (__m512i)words);
    __m512i ordered = _mm512_or_si512(_mm512_maskz_compress_epi32((uint16_t)chosen, (__m512i)words),
                                      _mm512_permutexvar_epi32((__m512i)reversed, others));
    _mm512_storeu_si512(front, ordered);
    _mm512_storeu_si512(back - NARROWS, ordered);
}

static inline void wide_partition(uint64_t *front, uint64_t *back, wides words, unsigned chosen)
{
    wides reversed = {7, 6, 5, 4, 3, 2, 1, 0};
    __m512i others = _mm512_maskz_compress_epi64((uint8_t)~chosen, (__m512i)words);
    __m512i ordered = _mm512_or_si512(_mm512_maskz_compress_epi64((uint8_t)chosen, (__m512i)words),
                                      _mm512_permutexvar_epi64((__m512i)reversed, others));
    _mm512_storeu_si512(front, ordered);
    _mm512_storeu_si512(back - WIDES, ordered);
}

static inline narrows pick(const uint64_t *from, uint32_t half)
{
    narrows evens = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    return (narrows)_mm512_permutex2var_epi32(_mm512_loadu_si512(from), (__m512i)(evens + half),
                                              _mm512_loadu_si512(from + WIDES));
}

static inline narrows pick_lows(const uint64_t *from)
{
    return pick(from, 0);
}

static inline narrows pick_highs(const uint64_t *from)
{
    return pick(from, 1);
}

static inline void store_picked(uint32_t *to, narrows words)
{
    memcpy(to, &words, sizeof words);
}

static inline plane add_planes(plane *sum, plane a, plane b)
{
    __m512i carries = _mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)*sum, MAJORITY);
    *sum = (plane)_mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)*sum, PARITY);
    return (plane)carries;
}

static inline plane_sums count_plane(plane bits)
{
    __m512i ones = _mm512_broadcast_i32x4(_mm_setr_epi8(BT_EACH_16(BT_ONES_4, 0)));
    __m512i low = _mm512_shuffle_epi8(ones, (__m512i)(bits & 0x0f0f0f0f));
    __m512i high = _mm512_shuffle_epi8(ones, (__m512i)(bits >> 4 & 0x0f0f0f0f));
    return (plane_sums)_mm512_sad_epu8(_mm512_add_epi8(low, high), _mm512_setzero_si512());
}

typedef uint16_t shorts __attribute__((vector_size(64)));
enum { PARTS = 4 };

static inline shorts load_parts(const uint64_t *first, const uint64_t *second)
{
    __m512i words = _mm512_castsi128_si512(_mm_loadu_si128((const __m128i *)first));
    words = _mm512_inserti32x4(words, _mm_loadu_si128((const __m128i *)second), 1);
    words = _mm512_inserti32x4(words, _mm_loadu_si128((const __m128i *)(first + 8)), 2);
    words = _mm512_inserti32x4(words, _mm_loadu_si128((const __m128i *)(second + 8)), 3);
    return (shorts)_mm512_shuffle_epi8(words,
                                       _mm512_broadcast_i32x4(_mm_setr_epi8(BT_INTERLEAVED_BYTES)));
}

static inline shorts zip_low(shorts a, shorts b)
{
    return (shorts)_mm512_unpacklo_epi16((__m512i)a, (__m512i)b);
}

static inline shorts zip_high(shorts a, shorts b)
{
    return (shorts)_mm512_unpackhi_epi16((__m512i)a, (__m512i)b);
}

static inline shorts count_nibbles(shorts nibbles)
{
    return (shorts)_mm512_shuffle_epi8(
        _mm512_broadcast_i32x4(_mm_setr_epi8(BT_EACH_16(BT_ONES_4, 0))), (__m512i)nibbles);
}

static inline void add_counts(uint16_t *counts, shorts bytes)
{
    __m512i parts = _mm512_maddubs_epi16((__m512i)bytes, _mm512_set1_epi8(1));
    __m256i sums =
        _mm256_add_epi16(_mm512_castsi512_si256(parts), _mm512_extracti64x4_epi64(parts, 1));
    _mm256_storeu_si256((__m256i *)counts,
                        _mm256_adds_epu16(sums, _mm256_loadu_si256((const __m256i *)counts)));
}

#include "queens/kernels/lists.h"

#include "queens/kernels/colours.h"

#include "queens/kernels/blocks.h"

const bt_kernel *const bt_kernel_avx512 = &KERNEL;
#else
const bt_kernel *const bt_kernel_avx512 = NULL;
#endif
