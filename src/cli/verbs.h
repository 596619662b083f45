/* The verbs. */
#ifndef BT_CLI_VERBS_H
#define BT_CLI_VERBS_H

#include "cli/exit.h"
#include "cli/subject.h"

/* All that a verb works with. */
typedef struct command_context {
    const command_options *options;
    const command_subject *subject; /* NULL for a verb that takes none */
    void *instance;                 /* NULL unless the verb needs the subject opened */
    bt_subject opened;              /* the instance with its methods, unless it is a game */
    bt_run *run;
    output out;
    /* For a verb that asks the library many questions: when it began, and how far it is. */
    double started, reported;
    _Atomic double share;
    double share_before; /* what earlier runs had done */
    bool quiet;          /* set by the verb: its answers scroll past, so no bar is wanted */
    bool refuted;        /* set by the verb: no solution exists, or a check found a fault */
} command_context;

extern const char *const EXIT_MEANINGS[EXIT_STATUSES];

/* Sets the time limit from now. 0 is none. */
void context_start_clock(command_context *self, double seconds);

/* That of --seed, or else a fresh one. */
uint64_t context_seed(const command_context *self);

void context_on_progress(void *context, const bt_progress *progress);
/* Between two questions. */
void context_report(command_context *self, bool at_once);

typedef enum verb_needs { NEEDS_NOTHING, NEEDS_SUBJECT, NEEDS_INSTANCE } verb_needs;

/* What a verb does with one kind of subject. */
typedef struct verb_variant {
    const char *summary, *example;
    option_set options;
    bt_status (*perform)(command_context *self,
                         bt_error *error); /* NULL if the verb does not apply */
    option_set if_offered; /* those of its options that need the subject's consent for this verb */
    bool shared;           /* the followers of a cluster have a part in it */
    bool tidies;           /* after a signal, though it opens no subject */
} verb_variant;

typedef struct verb {
    const char *name;
    verb_needs needs;
    unsigned formats;   /* the lowest is the default */
    verb_variant on[2]; /* by kind of subject; a verb that takes none has the first */
    const char *files;  /* for help, if it takes these in place of a subject */
} verb;

bt_status problem_count(command_context *self, bt_error *error);
bt_status problem_list(command_context *self, bt_error *error);
bt_status problem_solve(command_context *self, bt_error *error);
bt_status problem_estimate(command_context *self, bt_error *error);
bt_status problem_check(command_context *self, bt_error *error);
bt_status problem_verify(command_context *self, bt_error *error);
bt_status game_count(command_context *self, bt_error *error);
bt_status game_list(command_context *self, bt_error *error);
bt_status game_solve(command_context *self, bt_error *error);
bt_status game_play(command_context *self, bt_error *error);
bt_status any_trace(command_context *self, bt_error *error);
bt_status any_tree(command_context *self, bt_error *error);
bt_status any_watch(command_context *self, bt_error *error);
bt_status ledger_status(command_context *self, bt_error *error);
bt_status ledgers_merge(command_context *self, bt_error *error);
bt_status info(command_context *self, bt_error *error);

/* Counts by `method`, and writes the answer, or in JSON that there is none. */
typedef bt_status count_method(command_context *self, bt_count *total, bt_error *error);
bt_status answer_count(command_context *self, count_method *method, bt_error *error);

/* Its two endings. Without a total, only JSON is written. The second returns `status`. */
bt_status write_count(command_context *self, const bt_count *total, bool complete, bt_error *error);
bt_status write_no_count(command_context *self, bt_status status);

/* Ends in a verb without a name. */
extern const verb VERBS[];

/* The options of a verb on a subject, which is NULL for none. One of either kind may have those of
 * both kinds. */
option_set verb_options(const verb *action, const command_subject *on);
bool verb_applies(const verb *action, const command_subject *on);

/* For the whole command if `topic` is NULL. */
void help_write(output *out, const verb *topic);

#endif
