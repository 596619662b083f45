/* Builds the inverted index of an exact cover instance: each item's options, in ascending order. An
 * option without a primary item is in no list. */
#include "cover/index.h"

#include "base/fail.h"

#include <stdlib.h>

size_t bt_cover_index_bytes(const bt_cover *cover)
{
    return 12 * (cover->starts[cover->option_count] + cover->item_count) + 8 * cover->option_count;
}

static void fill(bt_cover_index *self)
{
    const bt_cover *cover = self->cover;
    size_t *next = self->list_starts + 1, primaries = 0;
    for (size_t item = 0; item < self->items; item++) {
        next[item + 1] = next[item] + cover->items[item].options;
        if (bt_item_is_ranged(&cover->items[item]))
            self->ranged[self->ranged_count++] = (uint32_t)item;
    }
    for (size_t option = 0; option < self->options; option++) {
        size_t end = cover->starts[option + bt_cover_is_usable(cover, option)];
        for (size_t at = cover->starts[option]; at < end; at++) {
            bt_use use = cover->uses[at];
            self->lists[next[use.item]] = (uint32_t)option;
            self->list_item_colours[next[use.item]++] = use.item_colour;
            self->primaries[primaries] = use.item;
            primaries += cover->items[use.item].primary;
        }
        self->primary_starts[option + 1] = primaries;
    }
}

bt_status bt_cover_index_open(bt_cover_index *index, const bt_cover *cover, bt_error *error)
{
    size_t items = cover->item_count, options = cover->option_count;
    size_t uses = cover->starts[options] + 1;
    *index = (bt_cover_index){.cover = cover,
                              .items = items,
                              .options = options,
                              .words = options / 64 + 1,
                              .list_starts = calloc(items + 2, sizeof(size_t)),
                              .lists = calloc(uses, sizeof(uint32_t)),
                              .list_item_colours = calloc(uses, sizeof(uint32_t)),
                              .primary_starts = calloc(options + 1, sizeof(size_t)),
                              .primaries = calloc(uses, sizeof(uint32_t)),
                              .ranged = calloc(items + 1, sizeof(uint32_t)),
                              .ranged_count = 0};
    if (!index->list_starts || !index->lists || !index->list_item_colours ||
        !index->primary_starts || !index->primaries || !index->ranged)
        return bt_fail_memory(error);
    fill(index);
    return BT_OK;
}

void bt_cover_index_close(bt_cover_index *index)
{
    free(index->list_starts);
    free(index->lists);
    free(index->list_item_colours);
    free(index->primary_starts);
    free(index->primaries);
    free(index->ranged);
}
