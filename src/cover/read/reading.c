/* Collects the options of a cover file, whatever its form. An option without a primary item is
 * noted, so that only the form that succeeds warns of it. */
#include "cover/read/reading.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>

bt_status bt_cover_reading_use(bt_cover_reading *self, bt_cover_use use, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->uses, self->uses_capacity, self->use_count + 1, error));
    self->uses[self->use_count++] = use;
    return BT_OK;
}

bt_status bt_cover_reading_end_option(bt_cover_reading *self, bt_error *error)
{
    assert(self->items_line && "the items come first");
    BT_TRY(bt_cover_add_option(self->cover, self->uses, self->use_count, error));
    if (self->has_cost)
        BT_TRY(bt_cover_set_cost(self->cover, self->cover->option_count, self->cost, error));
    self->use_count = 0;
    self->cost = 0;
    self->has_cost = false;
    if (bt_cover_is_usable(self->cover, self->cover->option_count - 1))
        return BT_OK;
    BT_TRY(BT_RESERVE(self->dropped, self->dropped_capacity, self->dropped_count + 1, error));
    self->dropped[self->dropped_count++] =
        (struct bt_dropped_option){self->input.text->number, self->cover->option_count};
    return BT_OK;
}

void bt_cover_reading_close(bt_cover_reading *self)
{
    bt_statements_close(&self->input);
    bt_cover_free(self->cover);
    free(self->uses);
    free(self->dropped);
}
