/* Which queen holds each column and diagonal of a board. Rows and columns count from 0 here. */
#ifndef BT_QUEENS_LINES_H
#define BT_QUEENS_LINES_H

#include <assert.h>

enum { BT_LINES_PER_ROW = 5 };

typedef struct bt_lines {
    int size;
    int *owners; /* the columns, the rising diagonals and the falling ones; zeros at first */
} bt_lines;

/* The owner is its queen's row, from 1, or 0 to free the square's three lines. */
static inline void bt_lines_mark(bt_lines *lines, int row, int column, int owner)
{
    assert(row >= 0 && row < lines->size && column >= 0 && column < lines->size);
    int size = lines->size, *owners = lines->owners;
    owners[column] = owners[size + row + column] = owners[4 * size + row - column] = owner;
}

/* The owner of one of a square's lines, or 0. */
static inline int bt_lines_owner(const bt_lines *lines, int row, int column)
{
    int size = lines->size;
    const int *owners = lines->owners;
    if (owners[column])
        return owners[column];
    return owners[size + row + column] ? owners[size + row + column]
                                       : owners[4 * size + row - column];
}

#endif
