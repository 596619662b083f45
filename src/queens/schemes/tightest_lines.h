/* The scheme that counts a board with the constraint solver. */
#ifndef BT_QUEENS_SCHEMES_TIGHTEST_LINES_H
#define BT_QUEENS_SCHEMES_TIGHTEST_LINES_H

#include "queens/schemes/scheme.h"

extern const bt_queens_scheme bt_tightest_lines;

#endif
