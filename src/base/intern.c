/* Interns texts in a hash table with linear probing, which is at most half full. The slots are
 * always as if the texts had been added in the order of their numbers, so the last one can be
 * removed by clearing its slot. */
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

static uint32_t hash_of(uint32_t group, const void *bytes, size_t length)
{
    return (uint32_t)bt_hash_bytes(bytes, length) + group * 0x9e3779b1U;
}

static bool is_same(const bt_intern_table *self, size_t number, uint32_t group, const void *bytes,
                    size_t length)
{
    return self->names[number].group == group && bt_intern_table_length(self, number) == length &&
           memcmp(bt_intern_table_text(self, number), bytes, length) == 0;
}

/* The slot that has the text, or the empty one where it belongs. */
static struct bt_intern_slot *slot_for(const bt_intern_table *self, uint32_t hash, uint32_t group,
                                       const void *bytes, size_t length)
{
    assert(self->count < self->slot_count && !(self->slot_count & (self->slot_count - 1)));
    for (size_t at = hash;; at++) {
        struct bt_intern_slot *slot = &self->slots[at & (self->slot_count - 1)];
        if (!slot->number ||
            (slot->hash == hash && is_same(self, slot->number - 1, group, bytes, length)))
            return slot;
    }
}

/* The first slot from the hash's own on that holds this value. */
static struct bt_intern_slot *slot_with(const bt_intern_table *self, uint32_t hash, size_t value)
{
    size_t at = hash & (self->slot_count - 1);
    while (self->slots[at].number != value)
        at = (at + 1) & (self->slot_count - 1);
    return &self->slots[at];
}

bool bt_intern_table_find_bytes(const bt_intern_table *table, uint32_t group, const void *bytes,
                                size_t length, uint32_t *number)
{
    uint32_t found =
        table->count ? slot_for(table, hash_of(group, bytes, length), group, bytes, length)->number
                     : 0;
    *number = found - 1;
    return found;
}

bool bt_intern_table_find(const bt_intern_table *table, uint32_t group, const char *text,
                          uint32_t *number)
{
    return bt_intern_table_find_bytes(table, group, text, strlen(text), number);
}

static bt_status enlarge(bt_intern_table *self, bt_error *error)
{
    size_t count = bt_max(2 * self->slot_count, 16);
    struct bt_intern_slot *slots = (uint64_t)count >> 32 ? NULL : calloc(count, sizeof *slots);
    if (!slots)
        return bt_fail_memory(error);
    free(self->slots);
    self->slots = slots;
    self->slot_count = count;
    for (uint32_t number = 0; number < self->count; number++) {
        uint32_t hash = self->names[number].hash;
        *slot_with(self, hash, 0) = (struct bt_intern_slot){.hash = hash, .number = number + 1};
    }
    return BT_OK;
}

bt_status bt_intern_table_add_bytes(bt_intern_table *table, uint32_t group, const void *bytes,
                                    size_t length, uint32_t *number, bt_error *error)
{
    if (2 * table->count >= table->slot_count)
        BT_TRY(enlarge(table, error));
    uint32_t hash = hash_of(group, bytes, length);
    struct bt_intern_slot *slot = slot_for(table, hash, group, bytes, length);
    if (!slot->number) {
        size_t start = table->texts_length;
        BT_TRY(BT_RESERVE(table->names, table->capacity, table->count + 1, error));
        BT_TRY(BT_RESERVE(table->texts, table->texts_capacity, start + length + 1, error));
        memcpy(table->texts + start, bytes, length);
        table->texts[start + length] = '\0';
        table->texts_length += length + 1;
        table->names[table->count++] =
            (struct bt_interned){.text = start, .group = group, .hash = hash};
        *slot = (struct bt_intern_slot){.hash = hash, .number = (uint32_t)table->count};
    }
    *number = slot->number - 1;
    return BT_OK;
}

bt_status bt_intern_table_add(bt_intern_table *table, uint32_t group, const char *text,
                              uint32_t *number, bt_error *error)
{
    return bt_intern_table_add_bytes(table, group, text, strlen(text), number, error);
}

void bt_intern_table_truncate(bt_intern_table *table, size_t count)
{
    for (; table->count > count; table->count--) {
        const struct bt_interned *last = &table->names[table->count - 1];
        slot_with(table, last->hash, table->count)->number = 0;
        table->texts_length = last->text;
    }
}
