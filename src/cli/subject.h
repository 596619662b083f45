/* What the verbs need of a subject. Each verb is written once, against this. */
#ifndef BT_CLI_SUBJECT_H
#define BT_CLI_SUBJECT_H

#include "base/inputs.h"
#include "cli/output.h"
#include "view/view.h"

typedef enum subject_kind { PROBLEM, GAME, EITHER } subject_kind;

/* The options that only some problems take. */
enum {
    BOARD_OPTIONS = WITH(START) | WITH(BASE) | WITH(DIAGONALS),
    DEVICE_OPTIONS = WITH(GPU) | WITH(DEVICE),
    PRIVATE_OPTIONS = BOARD_OPTIONS | DEVICE_OPTIONS | WITH(UNIQUE) | WITH(KERNEL),
};

typedef struct subject {
    subject_kind kind;
    const char *name; /* one with a dot stands for any file with that extension */
    const char *arguments, *summary;

    /* The arguments are the request's words from the third on. The request and the run outlive the
     * instance. A failure may still leave one to close. */
    bt_status (*open)(const command_options *options, bt_run *run, void **instance,
                      bt_error *error);
    void (*close)(void *instance);
    /* For EITHER: what the instance has turned out to be. */
    const struct subject *(*resolve)(void *instance);
    bool may_hang; /* its rules may never return */

    bool positions_are_boards; /* or may be, of x and o */
    bool positions_are_moves;  /* a position's text is a digit for each move played */
    unsigned options;          /* that it offers, of those that not every subject has */

    /* A game's instance is a bt_game, and the rest is for problems alone. */

    const pseudocode *forms; /* optional */
    bt_problem (*problem)(void *instance);

    /* As the library's functions on a bt_problem. */
    bt_status (*count)(void *instance, bt_run *run, bt_count *total, bt_error *error);
    bt_status (*list)(void *instance, bt_run *run, bt_solution_visit *visit, void *context,
                      bt_error *error);
    bt_status (*solve)(void *instance, bt_run *run, bt_solution *solution, bt_error *error);
    bt_status (*estimate)(void *instance, const bt_probing *probing, bt_run *run,
                          bt_estimate *estimate, bt_error *error);
    bt_status (*units)(void *instance, uint64_t wanted, bt_run *run, bt_units **units,
                       bt_error *error);
    /* Optional: what its rules have read, if that can be seen. */
    bt_inputs *(*inputs)(void *instance);
    /* The tries a second that its probes make even on one slow core. */
    double (*tries_per_second)(void *instance);

    /* Writes a solution's choices, with the output's separator between them. */
    void (*write)(void *instance, output *out, const bt_choice *choices, size_t length);
    bt_status (*draw)(void *instance, output *out, const bt_choice *choices, size_t length,
                      bt_error *error);
    /* Optional: says why there is no solution, if that is plain to see. */
    bool (*explain)(void *instance, char *text, size_t size);

    /* Optional. Opens nothing: it judges each placement that the arguments name, in turn. */
    bt_status (*check)(const command_options *options, output *out, bool *faulty, bt_error *error);
} subject;

extern const subject QUEENS, COVER, SUGAR, CONNECT4, TICTACTOE, DODGEM, SCRIPT, PLUGIN;

/* Ends in NULL. */
extern const subject *const SUBJECTS[];

#endif
