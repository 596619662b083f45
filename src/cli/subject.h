/*
 * How the command opens each subject from its arguments, and prints its
 * solutions. What a subject computes is in the library, under subject/.
 */
#ifndef BT_CLI_SUBJECT_H
#define BT_CLI_SUBJECT_H

#include "cli/output.h"
#include "subject/subject.h"

typedef enum subject_kind { PROBLEM, GAME, EITHER } subject_kind;

/* The options that only some problems take. */
#define BOARD_OPTIONS (WITH(START) | WITH(BASE) | WITH(DIAGONALS))
#define COVER_OPTIONS (WITH(WITH) | WITH(WITHOUT))
#define INSTANCE_OPTIONS (BOARD_OPTIONS | COVER_OPTIONS)
#define DEVICE_OPTIONS (WITH(GPU) | WITH(DEVICE))
#define QUEENS_OPTIONS (BOARD_OPTIONS | DEVICE_OPTIONS | WITH(UNIQUE) | WITH(SCHEME) | WITH(KERNEL))
#define COST_LIMITS (WITH(MAX_COST) | WITH(MIN_COST))
#define COST_OPTIONS (COST_LIMITS | WITH(OPTIMAL) | WITH(BY_COST))
#define PRIVATE_OPTIONS (QUEENS_OPTIONS | COVER_OPTIONS | COST_OPTIONS | WITH(EACH_OPTION))

typedef struct command_subject {
    subject_kind kind;
    const char *name; /* one with a dot stands for any file with that extension */
    const char *arguments, *summary;

    /* The arguments are the words from the third on. The options and the run outlive the
     * instance. A failure may still leave one to close. */
    bt_status (*open)(const command_options *options, bt_run *run, void **instance,
                      bt_error *error);
    void (*close)(void *instance);
    /* For EITHER: what the instance has turned out to be. */
    const struct command_subject *(*resolve)(void *instance);
    bool is_own; /* its rules are a user's, and so may never return */

    bool positions_are_boards; /* or may be, of x and o */
    /* Optional: whether a position's text is a digit for each move played. */
    bool (*positions_are_digits)(const void *instance);
    option_set options; /* that it offers, of those that not every subject has */

    /* A game's instance is a bt_game, and the rest is for problems alone. */

    bt_subject (*problem)(void *instance);
    /* Writes a solution's choices, with the output's separator between them. */
    void (*write)(void *instance, output *out, const bt_choice *choices, size_t length);
    bt_status (*draw)(void *instance, output *out, const bt_choice *choices, size_t length,
                      bt_error *error);
    /* Optional, for --show in any format. Writes what a choice stands for: in JSON as a list, and
     * otherwise with the separator before each word. */
    void (*spell)(void *instance, output *out, bt_choice choice);
    /* Optional. Opens nothing: it judges each placement that the arguments name, in turn. */
    bt_status (*check)(const command_options *options, output *out, bool *faulty, bt_error *error);
} command_subject;

extern const command_subject QUEENS, COVER, SUGAR, CONNECT4, TICTACTOE, DODGEM, SCRIPT, C_RULES,
    PLUGIN;

#endif
