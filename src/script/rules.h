/* A user's own rules, from a Lua script or a plug-in. */
#ifndef BT_SCRIPT_RULES_H
#define BT_SCRIPT_RULES_H

#include <backtrack/game.h>
#include <backtrack/units.h>

typedef struct own_rules {
    bt_game game; /* first, so that this is a game's instance too */
    bt_problem problem;
    bool is_game;
    /* Optional: whether a choice that has a name is a number all the same. */
    bool (*is_number)(const void *rules, bt_choice choice);
    /* Rules that run slower than C say how many tries a second they can be relied on for. */
    double pace;
    /* Folds in all that the rules have been made from so far, but for their arguments. */
    bt_status (*digest)(struct own_rules *self, bt_fingerprint *print, bt_error *error);
    int argc;
    char **argv;
    void (*close)(struct own_rules *self);
} own_rules;

/* As for main, the first argument is the file. The arguments outlive the rules. A failure may still
 * leave rules to close. */
typedef bt_status own_rules_open(int argc, char **argv, bt_run *run, own_rules **rules,
                                 bt_error *error);

/* A script takes its part of the run's memory, and leaves the run the rest. */
own_rules_open script_open, plugin_open;

#endif
