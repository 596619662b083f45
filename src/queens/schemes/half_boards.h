/* The scheme that counts a board by a meet-in-the-middle join of its top and bottom halves. */
#ifndef BT_QUEENS_SCHEMES_HALF_BOARDS_H
#define BT_QUEENS_SCHEMES_HALF_BOARDS_H

#include "queens/schemes/scheme.h"

extern const bt_queens_scheme bt_half_boards;

#endif
