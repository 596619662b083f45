/*
 * Numbers texts from 0, in the order in which they are first met. A text
 * belongs to a group, and equal texts of two groups differ. All zeros is the
 * empty table.
 */
#ifndef BT_BASE_INTERN_H
#define BT_BASE_INTERN_H

#include <backtrack/status.h>

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct bt_intern_table {
    char *texts; /* end to end, each with a zero after it */
    struct bt_interned {
        size_t text;
        uint32_t group, hash;
    } * names;
    struct bt_intern_slot {
        uint32_t hash, number; /* one more than the number, or 0 */
    } * slots;
    size_t count, capacity, slot_count, texts_length, texts_capacity;
} bt_intern_table;

void bt_intern_table_close(bt_intern_table *table);

bool bt_intern_table_find(const bt_intern_table *table, uint32_t group, const char *text,
                          uint32_t *number);
/* Finds it, or adds it. */
bt_status bt_intern_table_add(bt_intern_table *table, uint32_t group, const char *text,
                              uint32_t *number, bt_error *error);

/* The same two, for a text that may hold zeros. */
bool bt_intern_table_find_bytes(const bt_intern_table *table, uint32_t group, const void *bytes,
                                size_t length, uint32_t *number);
bt_status bt_intern_table_add_bytes(bt_intern_table *table, uint32_t group, const void *bytes,
                                    size_t length, uint32_t *number, bt_error *error);

/* Forgets all but the first `count` texts. */
void bt_intern_table_truncate(bt_intern_table *table, size_t count);

static inline const char *bt_intern_table_text(const bt_intern_table *table, size_t number)
{
    assert(number < table->count);
    return table->texts + table->names[number].text;
}

static inline size_t bt_intern_table_length(const bt_intern_table *table, size_t number)
{
    assert(number < table->count);
    size_t end = number + 1 < table->count ? table->names[number + 1].text : table->texts_length;
    return end - table->names[number].text - 1;
}

/* The memory that is in use. */
static inline size_t bt_intern_table_bytes(const bt_intern_table *table)
{
    return table->texts_length + table->count * sizeof *table->names +
           table->slot_count * sizeof *table->slots;
}

#endif
