/* What the verbs need of a subject. Each verb is written once, against this. */
#ifndef BT_CLI_SUBJECT_H
#define BT_CLI_SUBJECT_H

#include "cli/output.h"
#include "view/view.h"

typedef enum subject_kind { PROBLEM, GAME } subject_kind;

typedef struct subject {
    subject_kind kind;
    const char *name, *arguments, *summary;

    /* The arguments are the request's words from the third on. The request outlives the instance.
     */
    bt_status (*open)(const request *asked, void **instance, bt_error *error);
    void (*close)(void *instance);

    /* A game's instance is a bt_game, and the rest is for problems alone. */

    const pseudocode *forms; /* optional */
    bt_problem (*problem)(void *instance);

    bt_status (*count)(void *instance, bt_run *run, bt_count *total, bt_error *error);
    bt_status (*list)(void *instance, bt_run *run, bt_solution_visit *visit, void *context,
                      bt_error *error);
    /* Visits one solution, if there is any. */
    bt_status (*solve)(void *instance, bt_run *run, bt_solution_visit *visit, void *context,
                       bt_error *error);

    /* Writes a solution, drawn if --show was given. False once a write has failed. */
    bool (*write)(void *instance, output *out, const bt_choice *choices, size_t length);
    /* Says why there is no solution, if that is plain to see. */
    bool (*explain)(void *instance, char *text, size_t size);

    /* Opens nothing: it judges each placement that the arguments name, in turn. */
    bt_status (*check)(const request *asked, output *out, bool *faulty, bt_error *error);
} subject;

extern const subject QUEENS, SUGAR, CONNECT4, TICTACTOE, DODGEM;

/* Ends in NULL. */
extern const subject *const SUBJECTS[];

#endif
