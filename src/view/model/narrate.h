/* Steps in plain words. Each call needs a replay that has followed the step, and is settled. */
#ifndef BT_VIEW_MODEL_NARRATE_H
#define BT_VIEW_MODEL_NARRATE_H

#include "view/model/replay.h"

typedef struct bt_phrase {
    char text[BT_TEXT_SIZE];
} bt_phrase;

typedef struct bt_short_phrase {
    char text[64];
} bt_short_phrase;

/* These three need no replay. The second is such as "cost 3, bound 5", and leaves out a NAN. */
bt_short_phrase bt_narrate_number(double cost);
bt_short_phrase bt_narrate_costs(double cost, double bound);
bt_short_phrase bt_narrate_solutions(uint64_t solutions);

/* One level of the stack, such as "row 3, column 1" or "Vera plays 2". */
bt_phrase bt_narrate_record(bt_replay *stack, size_t depth);

/* One sentence on why `now` happens. */
bt_phrase bt_narrate_step(bt_replay *stack, const bt_step *before, const bt_step *now);

/* What a step does, to find its line of pseudocode: start, first (the first push), push, shift,
 * pop, solution, prune, recall, end or stopped (by the limit); in a game also cutoff (a pop after a
 * winning move), over, repeat, limit, good, bad or draw. A problem's try then goes on to accept or
 * reject, and a shift that takes back a legal choice starts with unfill. */
const char *bt_narrate_role(const bt_view *shown, const bt_step *before, const bt_step *now);

/* win, loss or draw; and good, bad or draw. */
const char *bt_value_name(bt_value value);
const char *bt_value_label(bt_value value);

#endif
