/* Tests a user's rules for the mistakes that would make an answer wrong (docs/check.md).
 *
 * States are compared by what the rules answer, and never by their bytes. A fault is reported only
 * with an example that shows it. Rules that pass may still be wrong where the check has not been.
 */
#ifndef BACKTRACK_CHECK_H
#define BACKTRACK_CHECK_H

#include <backtrack/game.h>
#include <backtrack/run.h>

BT_BEGIN_API

enum { BT_CHECKING_SECONDS = 2, BT_CHECK_EXAMPLES = 2 };

typedef struct bt_checking {
    double seconds; /* about how long to go on; 0 for BT_CHECKING_SECONDS */
    uint64_t seed;

    /* For rules that a front end has wrapped. */
    bool copies_states; /* their author wrote no `undo`, so a changed state is the fault of `apply`
                         */
    bool survives_cycles; /* nothing worse than an error comes of repeating a subproblem */
    bool lacks_parse;     /* a game's `parse` is not meant to read what its `format` writes */

    /* Optional: is kept at the choices that are being made, for the report of a crash. Its items
     * are the check's own. */
    bt_choices *path;
    bt_reserved reserved[4];
} bt_checking;

/* Choices or moves from the start. */
typedef struct bt_check_example {
    const char *role; /* such as "one state" */
    bt_choice *choices;
    size_t length;
} bt_check_example;

typedef struct bt_check_report {
    /* NULL if none was found. Otherwise the function or the declaration that is to blame, or
     * "cycle", or "error" where the rules have failed. */
    const char *fault;
    char message[1024];
    bt_check_example examples[BT_CHECK_EXAMPLES]; /* as far as they have roles */

    uint64_t states;    /* or positions, whose choices have all been tried */
    size_t whole_depth; /* they include all that lie above this depth */
    size_t deepest;
    bool complete;   /* they are all that there are */
    bool may_repeat; /* a branch went on in the same way for as long as it was followed */
    bt_reserved reserved[4];
} bt_check_report;

/* Both give BT_OK whether or not there is a fault, and work on the caller's thread. `checking` may
 * be NULL. Close the report whatever the status. */
bt_status bt_problem_check(const bt_problem *problem, const bt_checking *checking, bt_run *run,
                           bt_check_report *report, bt_error *error);
bt_status bt_game_check(const bt_game *game, const bt_checking *checking, bt_run *run,
                        bt_check_report *report, bt_error *error);
void bt_check_report_close(bt_check_report *report);

BT_END_API

#endif
