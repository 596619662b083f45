/* Numbers texts from 0, in the order in which they are first met. A text belongs to a group, and
 * equal texts of two groups differ. All zeros is the empty table. */
#ifndef BT_COVER_NAMES_H
#define BT_COVER_NAMES_H

#include <backtrack/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct bt_names {
    char *texts; /* end to end */
    struct bt_name {
        size_t text;
        uint32_t group;
    } * names;
    struct bt_name_slot {
        uint32_t hash, number; /* one more than the number, or 0 */
    } * slots;
    size_t count, capacity, slot_count, texts_length, texts_capacity;
} bt_names;

void bt_names_close(bt_names *names);

bool bt_names_find(const bt_names *names, uint32_t group, const char *text, uint32_t *number);
/* Finds it, or adds it. */
bt_status bt_names_add(bt_names *names, uint32_t group, const char *text, uint32_t *number,
                       bt_error *error);

static inline const char *bt_names_text(const bt_names *names, size_t number)
{
    return names->texts + names->names[number].text;
}

#endif
