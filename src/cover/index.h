/* An instance arranged for searching. Threads share it, and only read it. */
#ifndef BT_COVER_INDEX_H
#define BT_COVER_INDEX_H

#include "cover/instance.h"

typedef struct bt_cover_index {
    const bt_cover *cover;
    size_t items, options, words; /* a word has a bit for each of 64 options */

    /* By item, and one more: where its usable options lie, in order, and their item colours of it.
     */
    size_t *list_starts;
    uint32_t *lists, *list_item_colours;
    /* By option, and one more: where its primary items lie. */
    size_t *primary_starts;
    uint32_t *primaries;

    uint32_t *ranged; /* the numbers of the ranged items */
    size_t ranged_count;
} bt_cover_index;

/* Close it even if it fails to open. */
bt_status bt_cover_index_open(bt_cover_index *index, const bt_cover *cover, bt_error *error);
void bt_cover_index_close(bt_cover_index *index);

/* The memory that the index of this instance takes. */
size_t bt_cover_index_bytes(const bt_cover *cover);

#endif
