/* Keeps the records that have been scanned but not yet used, as a queue in an array that owns
 * their cells. */
#include "queens/read/lookahead.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void bt_lookahead_drop(bt_lookahead *self, size_t count)
{
    assert(count <= self->length);
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        free(self->records[i].cells);
    self->length -= count;
    memmove(self->records, self->records + count, self->length * sizeof *self->records);
}

void bt_lookahead_close(bt_lookahead *self)
{
    bt_lookahead_drop(self, self->length);
    free(self->records);
    bt_scanner_close(&self->scanner);
}

static void drop_rules_from(bt_lookahead *self, size_t first)
{
    bool after_rule = false;
    size_t end = self->length;
    self->length = first;
    for (bt_record *at = self->records + first; at < self->records + end; at++) {
        at->after_blank |= after_rule;
        if ((after_rule = at->is_rule))
            free(at->cells);
        else
            self->records[self->length++] = *at;
    }
    self->scanner.after_blank |= after_rule;
}

void bt_lookahead_drop_rules(bt_lookahead *self)
{
    self->without_rules = true;
    drop_rules_from(self, 0);
}

bt_status bt_lookahead_peek(bt_lookahead *self, size_t at, bt_error *error)
{
    while (self->length <= at) {
        BT_TRY(BT_RESERVE(self->records, self->capacity, at + 1, error));
        BT_TRY(bt_scanner_next(&self->scanner, &self->records[self->length], error));
        self->length++;
        if (self->without_rules)
            drop_rules_from(self, self->length - 1);
    }
    return BT_OK;
}
