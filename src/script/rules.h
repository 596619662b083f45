/* A user's own rules, from a Lua script or a plug-in. */
#ifndef BT_SCRIPT_RULES_H
#define BT_SCRIPT_RULES_H

#include "base/inputs.h"

#include <backtrack/game.h>
#include <backtrack/units.h>

typedef struct user_rules {
    bt_game game; /* first, so that this is a game's instance too */
    bt_problem problem;
    bool is_game;
    /* Optional: whether a choice that has a name is a number all the same. */
    bool (*is_number)(const void *rules, bt_choice choice);
    /* Rules that run slower than C say how many tries a second they can be relied on for. */
    double tries_per_second;
    /* Folds in all that the rules have been made from so far, but for their arguments. */
    bt_status (*digest)(struct user_rules *self, bt_fingerprint *print, bt_error *error);
    bt_inputs *inputs; /* optional: what they have read, which may grow during a count */
    int argc;
    char **argv;
    void (*close)(struct user_rules *self);
} user_rules;

/* How the rules are going to be run. */
typedef struct rules_setting {
    const char *output; /* the file that the answer will replace, or NULL */
    bool by_units, on_cluster;
    /* A ledger of format 1 was counted with `pairs` in Lua's order. Where that is the same in every
     * run, which is where no key is a string or an object, resuming the ledger needs it kept. */
    bool keeps_lua_order;
    /* Hears of a field that means nothing, with the names that the rules leave unused, and NULL. */
    void (*on_unknown_field)(const char *file, const char *field, const char *const *unused);
} rules_setting;

/* As for main, the first argument is the file. The arguments outlive the rules. A failure may still
 * leave rules to close. */
typedef bt_status user_rules_open(int argc, char **argv, rules_setting setting, bt_run *run,
                                  user_rules **rules, bt_error *error);

/* A script takes its part of the run's memory, and leaves the run the rest. */
user_rules_open script_open, plugin_open;

#endif
