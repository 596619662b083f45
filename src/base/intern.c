/* Interns texts in a hash table with linear probing, which is at most half full. */
#include "base/intern.h"

#include "base/array.h"
#include "base/hash.h"

#include <assert.h>
#include <stdlib.h>

void bt_intern_table_close(bt_intern_table *table)
{
    free(table->texts);
    free(table->names);
    free(table->slots);
}

static uint32_t hash_of(uint32_t group, const char *text)
{
    return (uint32_t)bt_hash_bytes(text, strlen(text)) + group * 0x9e3779b1U;
}

/* The slot that has the text, or the empty one where it belongs. */
static struct bt_intern_slot *slot_for(const bt_intern_table *self, uint32_t hash, uint32_t group,
                                       const char *text)
{
    assert(self->count < self->slot_count && !(self->slot_count & (self->slot_count - 1)));
    for (size_t at = hash;; at++) {
        struct bt_intern_slot *slot = &self->slots[at & (self->slot_count - 1)];
        if (!slot->number ||
            (text && slot->hash == hash && self->names[slot->number - 1].group == group &&
             strcmp(bt_intern_table_text(self, slot->number - 1), text) == 0))
            return slot;
    }
}

bool bt_intern_table_find(const bt_intern_table *table, uint32_t group, const char *text,
                          uint32_t *number)
{
    uint32_t found = table->count ? slot_for(table, hash_of(group, text), group, text)->number : 0;
    *number = found - 1;
    return found;
}

static bt_status enlarge(bt_intern_table *self, bt_error *error)
{
    size_t old_count = self->slot_count, count = bt_max(2 * old_count, 16);
    struct bt_intern_slot *old = self->slots,
                          *slots = count >> 32 ? NULL : calloc(count, sizeof *slots);
    if (!slots)
        return bt_fail_memory(error);
    self->slots = slots;
    self->slot_count = count;
    for (size_t at = 0; at < old_count; at++)
        if (old[at].number)
            *slot_for(self, old[at].hash, 0, NULL) = old[at];
    free(old);
    return BT_OK;
}

bt_status bt_intern_table_add(bt_intern_table *table, uint32_t group, const char *text,
                              uint32_t *number, bt_error *error)
{
    if (2 * table->count >= table->slot_count)
        BT_TRY(enlarge(table, error));
    uint32_t hash = hash_of(group, text);
    struct bt_intern_slot *slot = slot_for(table, hash, group, text);
    if (!slot->number) {
        size_t size = strlen(text) + 1;
        BT_TRY(BT_RESERVE(table->names, table->capacity, table->count + 1, error));
        BT_TRY(BT_RESERVE(table->texts, table->texts_capacity, table->texts_length + size, error));
        memcpy(table->texts + table->texts_length, text, size);
        table->names[table->count++] = (struct bt_interned){table->texts_length, group};
        table->texts_length += size;
        *slot = (struct bt_intern_slot){hash, (uint32_t)table->count};
    }
    *number = slot->number - 1;
    return BT_OK;
}
