/* Estimates the states before each step from the widths of the open items.
 *
 * Colours are often tied together. If all the options of a required item are in one step, and they
 * give colours to several items, those items can have only as many combinations as there are
 * options. That holds until the first of them closes. */
#include "cover/sweep/order.h"

#include "base/array.h"
#include "base/bits.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH_PER_BIT = 12, WIDTH_PER_COLOUR_BIT = 16, STATE_WORK = 60 };

/* The logarithm is linear between powers of two. */
static int32_t width_of(uint64_t values, int per_bit)
{
    int bits = bt_bits_last(values);
    return (int32_t)(values * (uint64_t)per_bit >> bits) + (bits - 1) * per_bit;
}

static double states_at(int64_t width)
{
    width = width < 0 ? 0 : width < BT_WIDEST ? width : BT_WIDEST;
    uint64_t bits =
        (UINT64_C(1023) << 52) + (uint64_t)width * ((UINT64_C(1) << 52) / BT_WIDTH_PER_DOUBLING);
    double states;
    memcpy(&states, &bits, sizeof states);
    return states;
}

/* `seen` has a place for each item colour. An item with colours has as a rule been given one. */
static int32_t item_width(const bt_cover_index *index, uint32_t item, bool *seen)
{
    const bt_item *own = &index->cover->items[item];
    uint64_t values = 0;
    if (!bt_item_is_binding(own))
        return 0;
    seen[0] = false;
    for (size_t at = index->list_starts[item]; !own->primary && at < index->list_starts[item + 1];
         at++) {
        values += !seen[index->list_item_colours[at]];
        seen[index->list_item_colours[at]] = true;
    }
    if (values > 1)
        return width_of(values, WIDTH_PER_COLOUR_BIT);
    return width_of(UINT64_C(1) + (own->most < own->options ? own->most : own->least),
                    WIDTH_PER_BIT);
}

bt_status bt_sweep_find_widths(const bt_cover_index *index, int32_t *widths, bt_error *error)
{
    bool *seen = calloc(index->cover->item_colour_count + 1, sizeof *seen);
    if (!seen)
        return bt_fail_memory(error);
    for (uint32_t item = 0; item < index->items; item++)
        widths[item] = item_width(index, item, seen);
    free(seen);
    return BT_OK;
}

typedef struct order_estimate {
    const bt_sweep_order *order;
    const bt_cover *cover;
    const int32_t *widths;
    struct item_span {
        uint32_t first, last; /* the steps, from 1 */
    } * spans;
    int64_t *changes; /* of the width, by step from 1 */
} order_estimate;

static void find_spans(order_estimate *self)
{
    const bt_cover *cover = self->cover;
    for (uint32_t step = 1, place = 0; step <= self->order->steps; step++)
        for (; place < self->order->step_ends[step - 1]; place++) {
            const size_t *starts = cover->starts + self->order->options[place];
            for (const bt_use *use = cover->uses + starts[0]; use < cover->uses + starts[1];
                 use++) {
                struct item_span *span = &self->spans[use->item];
                *span = (struct item_span){span->first ? span->first : step, step};
            }
        }
    for (size_t item = 0; item < cover->item_count; item++) {
        self->changes[self->spans[item].first] += self->widths[item];
        self->changes[self->spans[item].last] -= self->widths[item];
    }
}

/* The step's first option stands for them all. */
static void allow_for_colours(order_estimate *self, uint32_t step)
{
    const bt_cover *cover = self->cover;
    const size_t *starts =
        cover->starts + self->order->options[bt_sweep_step_start(self->order, step - 1)];
    int64_t excess = -width_of(bt_sweep_step_options(self->order, step - 1), WIDTH_PER_COLOUR_BIT);
    size_t end = self->order->steps;
    bool required = false;
    for (const bt_use *use = cover->uses + starts[0]; use < cover->uses + starts[1]; use++) {
        struct item_span span = self->spans[use->item];
        required |= cover->items[use->item].least && span.first == span.last;
        excess += use->item_colour ? self->widths[use->item] : 0;
        end = use->item_colour ? bt_min(end, span.last) : end;
    }
    if (required && excess > 0) {
        self->changes[step] -= excess;
        self->changes[end] += excess;
    }
}

static double sum_work(order_estimate *self)
{
    double work = 0;
    int64_t width = 0;
    find_spans(self);
    for (uint32_t step = 1; step <= self->order->steps; step++) {
        size_t options = bt_sweep_step_options(self->order, step - 1);
        if (self->cover->item_colour_count)
            allow_for_colours(self, step);
        work += states_at(width) * (double)options;
        width += self->changes[step];
        work += states_at(width) * STATE_WORK;
    }
    return work;
}

bt_status bt_sweep_order_estimate(bt_sweep_order *order, const bt_cover_index *index,
                                  const int32_t *widths, bt_error *error)
{
    order_estimate self = {.order = order,
                           .cover = index->cover,
                           .widths = widths,
                           .spans = calloc(index->items + 1, sizeof *self.spans),
                           .changes = calloc(order->steps + 1, sizeof *self.changes)};
    bool complete = self.spans && self.changes;
    if (complete)
        order->work = sum_work(&self);
    free(self.spans);
    free(self.changes);
    return complete ? BT_OK : bt_fail_memory(error);
}
