/* Builds an exact cover instance, and checks each item and option as it is added. One that is
 * refused is not added. */
#include "cover/instance.h"

#include "base/array.h"
#include "base/text.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* No sum of costs can then overflow, and nor can its square. */
static const double MOST_COST = 1e100;

bt_status bt_cover_new(bt_cover **cover, bt_error *error)
{
    bt_cover *self = *cover = calloc(1, sizeof *self);
    if (self && (self->starts = calloc(self->starts_capacity = 1, sizeof *self->starts)))
        return BT_OK;
    free(self);
    *cover = NULL;
    return bt_fail_memory(error);
}

void bt_cover_free(bt_cover *cover)
{
    if (!cover)
        return;
    bt_intern_table_close(&cover->item_names);
    bt_intern_table_close(&cover->item_colours);
    free(cover->items);
    free(cover->uses);
    free(cover->starts);
    free(cover->costs);
    free(cover);
}

static bt_status add_item(bt_cover *self, const char *name, bt_item added, size_t *item,
                          bt_error *error)
{
    size_t count = self->item_count;
    uint32_t number;
    if (count == BT_COVER_MAX)
        return bt_fail(error, BT_BAD_INPUT, "an instance has at most %d items", BT_COVER_MAX);
    BT_TRY(BT_RESERVE(self->items, self->items_capacity, count + 1, error));
    BT_TRY(bt_intern_table_add(&self->item_names, 0, name, &number, error));
    if (number < count)
        return bt_fail(
            error, BT_BAD_INPUT,
            "the item '%s' is listed twice; remove one, or write 2|%s to have it used twice",
            bt_text_quote(name).text, bt_text_quote(name).text);
    self->items[self->item_count++] = added;
    if (item)
        *item = number;
    return BT_OK;
}

bt_status bt_cover_add_primary(bt_cover *cover, const char *name, uint64_t least, uint64_t most,
                               size_t *item, bt_error *error)
{
    if (least > most)
        return bt_fail(error, BT_BAD_INPUT,
                       "the bounds of '%s' are reversed; write the lower first, as in %" PRIu64
                       ":%" PRIu64 "|%s",
                       bt_text_quote(name).text, most, least, bt_text_quote(name).text);
    /* No item has more options than that, so larger bounds all mean the same. */
    bt_item added = {.least = (uint32_t)bt_min(least, BT_COVER_MAX + 1),
                     .most = (uint32_t)bt_min(most, BT_COVER_MAX + 1),
                     .primary = true};
    return add_item(cover, name, added, item, error);
}

bt_status bt_cover_add_secondary(bt_cover *cover, const char *name, size_t *item, bt_error *error)
{
    return add_item(cover, name, (bt_item){.most = 1}, item, error);
}

static bt_status convert(bt_cover *self, bt_cover_use given, bt_use *use, bt_error *error)
{
    if (given.item >= self->item_count)
        return bt_fail(error, BT_BAD_INPUT, "there is no item %zu", given.item);
    bt_item *item = &self->items[given.item];
    if (item->stamp == self->attempts)
        return bt_fail(error, BT_BAD_INPUT, "the option has the item '%s' twice; remove one",
                       bt_text_quote(bt_cover_item_name(self, given.item)).text);
    if (given.colour && item->primary)
        return bt_fail(
            error, BT_BAD_INPUT,
            "the item '%s' is primary, and cannot have a colour; remove the colour, or make "
            "the item secondary",
            bt_text_quote(bt_cover_item_name(self, given.item)).text);
    item->stamp = self->attempts;
    *use = (bt_use){(uint32_t)given.item, 0};
    if (given.colour)
        BT_TRY(bt_intern_table_add(&self->item_colours, use->item, given.colour, &use->item_colour,
                                   error));
    use->item_colour += given.colour != NULL;
    self->item_colour_count = self->item_colours.count;
    return BT_OK;
}

bt_status bt_cover_add_option(bt_cover *cover, const bt_cover_use *uses, size_t count,
                              bt_error *error)
{
    size_t option = cover->option_count, first = cover->starts[option];
    if (option == BT_COVER_MAX)
        return bt_fail(error, BT_BAD_INPUT, "an instance has at most %d options", BT_COVER_MAX);
    BT_TRY(BT_RESERVE(cover->starts, cover->starts_capacity, option + 2, error));
    BT_TRY(BT_RESERVE(cover->uses, cover->uses_capacity, first + count, error));
    if (cover->costs) {
        BT_TRY(BT_RESERVE(cover->costs, cover->costs_capacity, option + 1, error));
        cover->costs[option] = 0;
    }
    cover->attempts++;
    for (size_t i = 0; i < count; i++)
        BT_TRY(convert(cover, uses[i], &cover->uses[first + i], error));
    cover->starts[++cover->option_count] = first + count;
    for (size_t i = bt_cover_is_usable(cover, option) ? count : 0; i--;)
        cover->items[uses[i].item].options++;
    return BT_OK;
}

bt_status bt_cover_set_cost(bt_cover *cover, size_t option, double cost, bt_error *error)
{
    if (option - 1 >= cover->option_count)
        return bt_fail(error, BT_BAD_INPUT, "there is no option %zu", option);
    if (!(fabs(cost) <= MOST_COST))
        return bt_fail(error, BT_BAD_INPUT, "a cost must be a number from -1e100 to 1e100");
    if (!cover->costs) {
        if (!(cover->costs = calloc(cover->option_count, sizeof *cover->costs)))
            return bt_fail_memory(error);
        cover->costs_capacity = cover->option_count;
    }
    cover->costs[option - 1] = cost + 0.0;
    return BT_OK;
}

bool bt_cover_has_costs(const bt_cover *cover)
{
    return cover->costs;
}

double bt_cover_option_cost(const bt_cover *cover, size_t option)
{
    return option - 1 < cover->option_count ? bt_cover_cost_of(cover, option - 1) : 0;
}

bool bt_cover_is_usable(const bt_cover *cover, size_t option)
{
    assert(option < cover->option_count);
    for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++)
        if (cover->items[cover->uses[at].item].primary)
            return true;
    return false;
}

bool bt_cover_may_force(const bt_cover *cover)
{
    for (size_t i = 0; i < cover->item_count; i++) {
        const bt_item *item = &cover->items[i];
        if (!item->most || (item->least && item->options <= item->least))
            return true;
    }
    return false;
}

/* An option takes up at least as many uses of primary items as the shortest has. */
size_t bt_cover_most_options(const bt_cover *cover)
{
    size_t uses = 0, shortest = SIZE_MAX;
    for (const bt_item *item = cover->items; item < cover->items + cover->item_count; item++)
        uses += item->primary ? bt_min(item->most, item->options) : 0;
    for (size_t option = 0; option < cover->option_count; option++) {
        size_t length = 0;
        for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++)
            length += cover->items[cover->uses[at].item].primary;
        shortest = length ? bt_min(shortest, length) : shortest;
    }
    return uses / shortest;
}

size_t bt_cover_item_count(const bt_cover *cover)
{
    return cover->item_count;
}

size_t bt_cover_option_count(const bt_cover *cover)
{
    return cover->option_count;
}

bool bt_cover_find_item(const bt_cover *cover, const char *name, size_t *item)
{
    uint32_t number;
    bool found = bt_intern_table_find(&cover->item_names, 0, name, &number);
    *item = number;
    return found;
}

const char *bt_cover_item_name(const bt_cover *cover, size_t item)
{
    return item < cover->item_count ? bt_intern_table_text(&cover->item_names, item) : NULL;
}

size_t bt_cover_option_length(const bt_cover *cover, size_t option)
{
    return option - 1 < cover->option_count ? cover->starts[option] - cover->starts[option - 1] : 0;
}

bt_cover_use bt_cover_option_use(const bt_cover *cover, size_t option, size_t index)
{
    if (index >= bt_cover_option_length(cover, option))
        return (bt_cover_use){SIZE_MAX, NULL};
    bt_use use = cover->uses[cover->starts[option - 1] + index];
    return (bt_cover_use){
        use.item,
        use.item_colour ? bt_intern_table_text(&cover->item_colours, use.item_colour - 1) : NULL};
}
