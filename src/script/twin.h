/* Lockstep execution, for a script that has used something that may differ between interpreters,
 * such as the clock. A silent second interpreter makes every call again, with another clock and
 * other late random numbers. If an answer differs, the script is no one set of rules, and the run
 * fails. The order of a list of choices or moves may differ. */
#ifndef BT_SCRIPT_TWIN_H
#define BT_SCRIPT_TWIN_H

#include "script/interpreter.h"

bool twin_repeat(interpreter *self, function called, const bt_word *position, int64_t step);

/* After a call, whose result must still be on the stack, and before a choice is recorded. `step` is
 * the choice or move of APPLY, and `position` a game's. False after a failure. */
static inline bool twin_agrees(interpreter *self, function called, const bt_word *position,
                               int64_t step)
{
    return __builtin_expect(!self->suspicion, 1) || twin_repeat(self, called, position, step);
}

#endif
