/* The views. Each shows the real engine's steps on any problem or game, and knows no rules. One
 * that writes to a file stops early once a write has failed, which it leaves for the caller to
 * find. */
#ifndef BT_VIEW_VIEW_H
#define BT_VIEW_VIEW_H

#include "subject/subject.h"

#include <backtrack/solver.h>

#include <stdio.h>

typedef struct bt_view {
    const char *title;
    /* One of these two. */
    const bt_problem *problem;
    const bt_game *game;
    const bt_word *position; /* where the game starts */
    bt_commentary commentary;
    const char *remark; /* optional: why there is no solution, if that is plain to see */

    bt_run *run;
    size_t depth;   /* SIZE_MAX for all */
    uint64_t limit; /* of solutions; 0 for all */
    bool rejected;  /* a tree includes the tries that failed */
    bool each_move; /* a game's recursion goes on after a winning move, and finds the plies */
    bool value_only;
    bool solves_leaves; /* at the limit of depth, a game's position gets its true value */
    bool remember;      /* a subproblem or a position that was met before is a leaf */
} bt_view;

/* The first failure of the rules, for the caller to ask before it takes a view as whole. */
bt_status bt_view_fault(const bt_view *shown, bt_error *error);

bt_status bt_view_trace(const bt_view *shown, FILE *file, bt_error *error);

/* Draws the state that a solution's choices lead to: as a figure in SVG with this caption, or as
 * plain text for NULL. */
bt_status bt_view_solution(const bt_problem *problem, const bt_choice *choices, size_t length,
                           const char *caption, FILE *file, bt_error *error);

/* The same, for a position of a game. */
bt_status bt_view_position(const bt_game *game, const bt_word *position, const char *caption,
                           FILE *file, bt_error *error);

typedef enum bt_tree_format {
    BT_TREE_ASCII,
    BT_TREE_TEXT,
    BT_TREE_JSON,
    BT_TREE_DOT,
    BT_TREE_SVG
} bt_tree_format;
bt_status bt_view_tree(const bt_view *shown, bt_tree_format format, FILE *file, bt_error *error);

typedef struct bt_page_report {
    uint64_t cut_after; /* the steps recorded if the search is longer, and otherwise 0 */
    bool remembers;     /* it would have been cut without, though it was not asked to */
} bt_page_report;
bt_status bt_view_page(const bt_view *shown, FILE *file, bt_page_report *report, bt_error *error);

#endif
