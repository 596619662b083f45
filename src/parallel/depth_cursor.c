/* Finds the units of a tree that is cut at a fixed depth. A cursor is a search that stops at the
 * cut. Each worker has its own and skips the units of the others, which costs little beside the
 * subtrees and needs neither a lock nor a list. */
#include "parallel/depth_cursor.h"

#include "base/fail.h"

#include <assert.h>

enum { ENOUGH_UNITS = 4096, STEPS_PER_POLL = 4096 };

bt_status bt_depth_cursor_open(bt_depth_cursor *cursor, const bt_problem *problem, size_t cut,
                               bt_error *error)
{
    *cursor = (bt_depth_cursor){.cut = cut};
    BT_TRY(bt_search_new(problem, &cursor->search, error));
    bt_search_limit_depth(cursor->search, cut);
    return BT_OK;
}

void bt_depth_cursor_close(bt_depth_cursor *cursor)
{
    bt_search_free(cursor->search);
}

static bt_status poll(bt_depth_cursor *cursor, bt_error *error)
{
    if (++cursor->steps % STEPS_PER_POLL)
        return BT_OK;
    if (cursor->settings)
        return bt_settings_poll(cursor->settings, error);
    return bt_worker_stopped(cursor->worker) ? BT_CANCELLED : BT_OK;
}

static bool is_unit(const bt_event *event, size_t cut)
{
    if (event->kind == BT_EVENT_SOLUTION)
        return event->depth < cut;
    return event->kind != BT_EVENT_POP && event->filled == cut;
}

bt_status bt_depth_cursor_seek(bt_depth_cursor *cursor, uint64_t unit, bt_error *error)
{
    assert(cursor->worker || cursor->settings);
    if (cursor->cut == 0)
        return unit == 0 ? BT_OK : BT_END;
    if (unit + 1 < cursor->found) {
        BT_TRY(bt_search_restart(cursor->search, NULL, 0, error));
        cursor->found = 0;
    }
    while (cursor->found <= unit) {
        const bt_event *event;
        BT_TRY(poll(cursor, error));
        BT_TRY(bt_search_step(cursor->search, &event, error));
        if (event->kind == BT_EVENT_END)
            return BT_END;
        cursor->found += is_unit(event, cursor->cut);
    }
    return BT_OK;
}

/* Counts the units at the cursor's cut, and notes whether any of them reaches it. */
static bt_status count_units(bt_depth_cursor *cursor, bool *reached, bt_error *error)
{
    bt_status status;
    while ((status = bt_depth_cursor_seek(cursor, cursor->found, error)) == BT_OK) {
        size_t depth;
        bt_search_stack(cursor->search, &depth);
        *reached |= depth == cursor->cut;
    }
    return status == BT_END ? bt_settings_poll(cursor->settings, error) : status;
}

bt_status bt_depth_cursor_choose_depth(const bt_problem *problem, uint64_t wanted,
                                       const bt_settings *settings, size_t *cut, uint64_t *units,
                                       bt_error *error)
{
    *cut = 0;
    for (bool reached = true; reached;) {
        /* Long forced sequences are crossed in growing strides, or this would be quadratic. */
        *cut += 1 + *cut / 64;
        reached = false;
        bt_depth_cursor cursor;
        BT_TRY(bt_depth_cursor_open(&cursor, problem, *cut, error));
        cursor.settings = settings;
        bt_status status = count_units(&cursor, &reached, error);
        *units = cursor.found;
        bt_depth_cursor_close(&cursor);
        if (status != BT_OK || *units >= (wanted ? wanted : ENOUGH_UNITS))
            return status;
    }
    return BT_OK;
}
