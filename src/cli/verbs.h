/* The verbs. */
#ifndef BT_CLI_VERBS_H
#define BT_CLI_VERBS_H

#include "cli/subject.h"

/* All that a verb works with. */
typedef struct errand {
    const request *asked;
    const subject *subject; /* NULL for a verb that takes none */
    void *instance;         /* NULL unless the verb needs the subject opened */
    bt_run *run;
    output out;
    bool refuted; /* set by the verb: no solution exists, or a check found a fault */
} errand;

typedef enum verb_needs { NEEDS_NOTHING, NEEDS_SUBJECT, NEEDS_INSTANCE } verb_needs;

typedef struct verb {
    const char *name, *summary, *example;
    verb_needs needs;
    unsigned options;
    bt_status (*perform)(errand *self, bt_error *error);
} verb;

/* Ends in a verb without a name. */
extern const verb VERBS[];

/* For the whole command if `topic` is NULL. */
void help_write(output *out, const verb *topic);

#endif
