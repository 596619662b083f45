/* What the command and a compiled file of rules tell each other. Both sides are always built from
 * this same text, so it may change freely. */
#ifndef BT_SCRIPT_C_MODULE_INTERFACE_H
#define BT_SCRIPT_C_MODULE_INTERFACE_H

#include "base/memory_budget.h"

#include <backtrack/game.h>
#include <backtrack/search.h>

typedef struct bt_module {
    /* From the command. */
    int argc;
    char **argv;
    bt_memory_budget memory; /* for the states of all threads */
    void (*refuse)(struct bt_module *module, const char *message); /* does not return */
    /* Makes room for this many choices, if they are not far too many for the memory. */
    bt_status (*reserve)(struct bt_module *module, bt_choices *list, size_t count, bt_error *error);
    /* While `start` runs, these two stand in for malloc, and hear of each block that may be freed.
     */
    void *(*allocate)(struct bt_module *module, size_t bytes);
    void (*forget)(struct bt_module *module, void *block);

    /* From the rules. */
    bool starting;
    int arguments_read;
    void *first_state; /* what `start` has made, for the command to free() */
    size_t state_bytes;
    bool is_game, undoes;
    const char *unused_functions; /* their names, with a space after each */
    bt_problem problem;
    bt_game game;
} bt_module;

/* Calls the rules' `start`, and fills in the rest. The module must outlive the rules. */
typedef void bt_module_entry(bt_module *module);

#endif
