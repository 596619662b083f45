/* Constant expressions for shuffle tables that bring the chosen lanes of a vector to the front. */
#ifndef BT_QUEENS_KERNELS_SHUFFLE_TABLES_H
#define BT_QUEENS_KERNELS_SHUFFLE_TABLES_H

#include <stdint.h>

#define BT_ONES_4(set) ((int)(UINT64_C(0x4332322132212110) >> 4 * ((set)&15) & 15))
#define BT_ONES_8(set) (BT_ONES_4(set) + BT_ONES_4((set) >> 4))
#define BT_ONES_BELOW(set, lane) BT_ONES_8((set) & ((1 << (lane)) - 1))

/* Where a lane goes: the chosen ones fill the front, and the others fill the back. */
#define BT_NEW_LANE(set, lane, lanes)                                                              \
    ((set) >> (lane)&1 ? BT_ONES_BELOW(set, lane) : (lanes)-1 - (lane) + BT_ONES_BELOW(set, lane))

/* The bytes of two 64-bit words, taken in turn. */
#define BT_INTERLEAVED_BYTES 0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15

#define BT_EACH_4(F, from) F(from), F((from) + 1), F((from) + 2), F((from) + 3)
#define BT_EACH_16(F, from)                                                                        \
    BT_EACH_4(F, from), BT_EACH_4(F, (from) + 4), BT_EACH_4(F, (from) + 8),                        \
        BT_EACH_4(F, (from) + 12)
#define BT_EACH_64(F, from)                                                                        \
    BT_EACH_16(F, from), BT_EACH_16(F, (from) + 16), BT_EACH_16(F, (from) + 32),                   \
        BT_EACH_16(F, (from) + 48)

#endif
