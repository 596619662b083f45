/* Reads the statements of a cover file that is a matrix of 0s and 1s. */
#ifndef BT_COVER_READ_MATRIX_H
#define BT_COVER_READ_MATRIX_H

#include "cover/read/reading.h"

/* Takes a statement, whose first word has been cut off. Its messages name no line. */
bt_status bt_cover_read_matrix(bt_cover_reading *self, char *word, bt_error *error);

/* Checks the shape of a matrix after the last statement. Any other form passes. */
bt_status bt_cover_check_sizes(const bt_cover_reading *self, bt_error *error);

#endif
