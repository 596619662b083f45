/* Published counts, by board size from 0: OEIS A000170, A002562, A032522 and A033148. */
#ifndef TESTS_KNOWN_H
#define TESTS_KNOWN_H

#include <stdint.h>

enum { KNOWN_MAX = 16 };

static const uint64_t KNOWN_ALL[] = {1,   1,   0,    0,     2,     10,     4,       40,      92,
                                     352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512};
static const uint64_t KNOWN_CLASSES[] = {1,  1,  0,   0,    1,    2,     1,      6,      12,
                                         46, 92, 341, 1787, 9233, 45752, 285053, 1846955};
static const uint64_t KNOWN_HALF_TURN[] = {1,  1,  0,  0,  2,   2,   4,    8,   4,
                                           16, 12, 48, 80, 136, 420, 1240, 3000};
static const uint64_t KNOWN_QUARTER_TURN[] = {1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64};

#endif
