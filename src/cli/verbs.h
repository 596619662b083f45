/* The tables of verbs and subjects, from which dispatch, validation, help and the manual are all
 * derived. */
#ifndef BT_CLI_VERBS_H
#define BT_CLI_VERBS_H

#include "cli/context.h"
#include "cli/exit.h"

/* With NEEDS_SUBJECT, one that has a `check` of its own is not opened. */
typedef enum verb_needs { NEEDS_NOTHING, NEEDS_SUBJECT, NEEDS_INSTANCE } verb_needs;

/* What a verb does with one kind of subject. */
typedef struct verb_variant {
    const char *summary, *example;
    option_set options;
    bt_status (*perform)(command_context *self,
                         bt_error *error); /* NULL if the verb does not apply */
    bool shared;                           /* the followers of a cluster have a part in it */
    bool cleans_up; /* a signal cancels its run, though it opens no subject */
} verb_variant;

typedef struct verb {
    const char *name;
    verb_needs needs;
    bool samples;       /* its time limit is how long to work, and it then answers */
    unsigned formats;   /* the lowest is the default */
    verb_variant on[2]; /* by kind of subject; a verb that takes none has the first */
    const char *files;  /* for help, if it takes these in place of a subject */
} verb;

/* Ends in a verb without a name. */
extern const verb VERBS[];

/* Ends in NULL. */
extern const command_subject *const SUBJECTS[];

extern const char *const EXIT_MEANINGS[EXIT_STATUSES];

/* The options of a verb on a subject, which is NULL for none. One of either kind may have those of
 * both kinds. */
option_set verb_options(const verb *action, const command_subject *on);
bool verb_applies(const verb *action, const command_subject *on);

#endif
