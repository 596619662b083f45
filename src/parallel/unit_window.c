/* Sorts a window of units into the tree's order before they are handed out. The window doubles
 * after a round of units that ends quickly, and halves after a slow one. No unit is lost or
 * repeated. */
#include "parallel/unit_window.h"

#include "base/array.h"
#include "base/machine.h"
#include "run/job.h"
#include "run/thread_pool.h"

#include <assert.h>
#include <stdlib.h>

enum { WIDE_NODE = 1024 };
static const double QUICK_SECONDS = 0.25, SLOW_SECONDS = 1;

static int compare_nodes(const void *a, const void *b)
{
    const struct bt_window_entry *one = a, *other = b;
    return (one->node > other->node) - (one->node < other->node);
}

/* A unit that does not exist is passed on, for the caller to refuse. */
static void fill(bt_unit_window *self, uint64_t units)
{
    assert(self->next == self->length && "no unit is dropped");
    double now = bt_machine_seconds(), took = now - self->filled_at;
    self->wanted = took < QUICK_SECONDS  ? bt_min(2 * self->wanted, BT_WINDOW_MAX)
                   : took > SLOW_SECONDS ? bt_max(self->wanted / 2, 1)
                                         : self->wanted;
    assert(self->wanted >= 1 && self->wanted <= BT_WINDOW_MAX);
    self->filled_at = now;
    self->length = self->next = 0;
    while (self->length < self->wanted && !self->ended) {
        uint64_t unit = 0;
        self->ended = bt_dispatch_next(&self->source, units, &self->taken, &unit, NULL) == BT_END;
        if (!self->ended)
            self->entries[self->length++] =
                (struct bt_window_entry){unit < units ? self->frontier->order[unit] : 0, unit};
    }
    qsort(self->entries, self->length, sizeof *self->entries, compare_nodes);
}

static bool next_unit(void *context, uint64_t units, uint64_t *unit)
{
    bt_unit_window *self = context;
    if (self->next == self->length)
        fill(self, units);
    if (!self->length)
        return false;
    *unit = self->entries[self->next++].unit;
    return true;
}

static bt_status pass_result(void *context, uint64_t unit, const bt_count *result, double seconds,
                             bt_error *error)
{
    const bt_dispatch *source = &((const bt_unit_window *)context)->source;
    return source->done ? source->done(source->context, unit, result, seconds, error) : BT_OK;
}

bt_dispatch bt_unit_window_open(bt_unit_window *window, const bt_frontier *frontier,
                                const bt_dispatch *source)
{
    *window = (bt_unit_window){
        .frontier = frontier, .source = source ? *source : (bt_dispatch){0}, .wanted = 1};
    if (frontier->most_choices < WIDE_NODE)
        return window->source;
    return (bt_dispatch){.context = window, .next = next_unit, .done = pass_result};
}
