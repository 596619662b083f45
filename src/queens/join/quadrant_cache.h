/* One worker's tables of placements: for a quadrant's columns, a list for each set of rows. */
#ifndef BT_QUEENS_JOIN_QUADRANT_CACHE_H
#define BT_QUEENS_JOIN_QUADRANT_CACHE_H

#include "base/stop.h"
#include "queens/join/mask_list.h"
#include "queens/join/plan.h"
#include "queens/join/quadrant.h"

/* The placements on the rows numbered i are words[start[i]] up to words[start[i + 1]]. In a left
 * table of a transposed family, the list whose rows are its columns has its lesser half first. */
typedef struct bt_quadrant_table {
    uint32_t *start; /* NULL if the table is too large to hold */
    uint64_t *words;
} bt_quadrant_table;

/* Successive joins share their left columns, and run through the same right ones again and again.
 * So the last table of each quadrant is kept, and as many right ones of a family as fit. */
typedef struct bt_quadrant_cache {
    const bt_plan *plan;
    bt_stop *stop;
    size_t keep_limit, kept_bytes; /* for the right ones */
    const bt_family *family;
    bt_quadrant_table *kept[2]; /* by half, then by the number of the columns */
    struct bt_last_table {
        bt_quadrant_table table;
        uint32_t columns;
        bool valid;
    } last[2][2];
    bt_mask_list found; /* its limit is that of a table */
    uint16_t *found_rows;
    size_t found_rows_capacity;
} bt_quadrant_cache;

/* The table stays valid until the next call for that quadrant, or for another family. */
bt_status bt_quadrant_cache_get(bt_quadrant_cache *cache, const bt_family *family,
                                const bt_quadrant *quadrant, bt_quadrant_table *table,
                                bt_error *error);
void bt_quadrant_cache_close(bt_quadrant_cache *cache);

#endif
