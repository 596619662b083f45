/*
 * A user's own problem or game. Each language that rules can be written in
 * puts this first in a struct of its own.
 */
#ifndef BT_SUBJECT_USER_RULES_H
#define BT_SUBJECT_USER_RULES_H

#include "subject/subject.h"

#include <backtrack/game.h>

typedef struct bt_user_rules {
    bt_game game; /* first, so that this is a game's instance too */
    bt_problem problem;
    bool is_game;
    bt_commentary commentary;
    /* Optional: whether a choice that has a name is a number all the same. */
    bool (*is_number)(const void *rules, bt_choice choice);
    /* Rules that run slower than C say how many tries a second they can be relied on for. */
    double tries_per_second;
    /* Folds in all that the rules have been made from so far, but for their arguments. */
    bt_status (*digest)(struct bt_user_rules *self, bt_fingerprint *print, bt_error *error);
    bt_inputs *inputs; /* optional: what they have read, which may grow during a count */
    bool copies_states, lacks_parse; /* as in bt_checking */
    bool is_interpreted;
    /* Optional, and safe in a signal handler: whether the rules may only read this address. */
    bool (*is_shared)(const struct bt_user_rules *self, const void *address);
    int argc;
    char **argv;
    void (*close)(struct bt_user_rules *self);
} bt_user_rules;

/* For rules that are not a game. */
bt_subject bt_user_rules_subject(bt_user_rules *rules);

#endif
