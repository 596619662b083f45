/* Reads the statements of a cover file that names its items, as Knuth's DLX format does. */
#ifndef BT_COVER_READ_DLX_H
#define BT_COVER_READ_DLX_H

#include "cover/read/reading.h"

/* Takes a statement, whose first word has been cut off. Its messages name no line. */
bt_status bt_cover_read_dlx(bt_cover_reading *self, char *word, bt_error *error);

#endif
