/* The scheme that counts a board by the colour split. */
#ifndef BT_QUEENS_SCHEMES_COLOURS_H
#define BT_QUEENS_SCHEMES_COLOURS_H

#include "queens/schemes/scheme.h"

extern const bt_queens_scheme bt_colours;

#endif
