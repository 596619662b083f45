/* The scheme that counts a board by a meet-in-the-middle join of its top and bottom halves. */
#ifndef BT_QUEENS_SCHEMES_HALF_BOARDS_H
#define BT_QUEENS_SCHEMES_HALF_BOARDS_H

#include "queens/schemes/scheme.h"

extern const bt_queens_scheme bt_half_boards;

/* For a counter of this scheme: a closer estimate of its nanoseconds than the frozen `cost`. */
double bt_half_boards_nanoseconds(const bt_queens_counter *common);

#endif
