/* The views. Each shows the real engine's steps on any problem or game, and knows no rules. One
 * that writes to a file stops early once a write has failed, which it leaves for the caller to
 * find. */
#ifndef BT_VIEW_VIEW_H
#define BT_VIEW_VIEW_H

#include "view/model/pseudocode.h"

#include <backtrack/solver.h>

#include <stdio.h>

typedef struct view {
    const char *title;
    /* One of these two. */
    const bt_problem *problem;
    const bt_game *game;
    const bt_word *position; /* where the game starts */
    const pseudocode *forms; /* optional: the algorithm in the subject's own terms */
    const char *remark;      /* optional: why there is no solution, if that is plain to see */

    bt_run *run;
    size_t depth;   /* SIZE_MAX for all */
    uint64_t limit; /* of solutions; 0 for all */
    bool rejected;  /* a tree includes the tries that failed */
    bool each_move; /* a game's recursion goes on after a winning move, and finds the plies */
    bool value_only;
} view;

/* The first failure of the rules, for the caller to ask before it takes a view as whole. */
bt_status view_fault(const view *shown, bt_error *error);

bt_status view_trace(const view *shown, FILE *file, bt_error *error);

typedef enum tree_format { TREE_ASCII, TREE_TEXT, TREE_JSON, TREE_DOT, TREE_SVG } tree_format;
bt_status view_tree(const view *shown, tree_format format, FILE *file, bt_error *error);

/* `cut_after` is the number of steps recorded if the search is longer, and otherwise 0. */
bt_status view_page(const view *shown, FILE *file, uint64_t *cut_after, bt_error *error);

/* `set_clock` stops the run's time limit while the view waits for the person, and otherwise starts
 * it afresh. */
typedef void view_clock(void *context, bool running);
bt_status view_terminal(const view *shown, view_clock *set_clock, void *context, bt_error *error);
/* Puts the terminal back, if that view has it. Safe in a signal handler. */
void view_terminal_rescue(void);

#endif
