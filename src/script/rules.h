/* Opens a user's own rules, from a Lua script, a file of C or a plug-in. */
#ifndef BT_SCRIPT_RULES_H
#define BT_SCRIPT_RULES_H

#include "subject/user_rules.h"

/* How the rules are going to be run. */
typedef struct rules_setting {
    const char *output; /* the file that the answer will replace, or NULL */
    bool by_units, on_cluster;
    /* A ledger of format 1 was counted with `pairs` in Lua's order. Where that is the same in every
     * run, which is where no key is a string or an object, resuming the ledger needs it kept. */
    bool keeps_lua_order;
    bool for_check; /* they are opened for `check`, which makes the spot checks itself */
    /* Hears of a field or a function that means nothing, with the names that may be meant, and
     * NULL.
     */
    void (*on_unknown_name)(const char *file, const char *kind, const char *name,
                            const char *const *meant);
    /* Must end the process: rules in C have given up in the middle of a search. */
    void (*on_refusal)(const char *message);
    /* Must end the process: the system has refused Lua memory at a point where it cannot go on. */
    void (*on_panic)(void);
} rules_setting;

/* As for main, the first argument is the file. The arguments outlive the rules. A failure may still
 * leave rules to close. */
typedef bt_status user_rules_open(int argc, char **argv, rules_setting setting, bt_run *run,
                                  bt_user_rules **rules, bt_error *error);

/* The first two take their part of the run's memory, and leave the run the rest. */
user_rules_open script_open, c_rules_open, plugin_open;

/* A call into a script heeds the end of the run only through this. The host calls it on each busy
 * thread, about once in this much CPU time. It is safe in a signal handler. */
enum { SCRIPT_TICK_MICROSECONDS = 10000 };
void script_tick(void);

#endif
