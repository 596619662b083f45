/* Finished units on disk. docs/ledgers.md has the format. One thread at a time may use a ledger. */
#ifndef BT_LEDGER_LEDGER_H
#define BT_LEDGER_LEDGER_H

#include "base/inputs.h"
#include "ledger/file.h"
#include "ledger/shard.h"

#include <backtrack/units.h>

/* What is being counted. Its texts are printable UTF-8. */
typedef struct ledger_problem {
    char subject[256]; /* as it was typed; only for people to read */
    char scheme[32], fingerprint[33];
    uint64_t units;
    uint32_t divisor;
} ledger_problem;

ledger_problem ledger_describe(const char *subject, const bt_units *units);

/* A shard has that scheme only if it is named. */
bool ledger_is_of_colours(const ledger_problem *problem);

typedef struct ledger_result {
    uint64_t unit;
    const char *digits;
    double seconds;
    bool altered;   /* since it was written */
    bool unchecked; /* it comes from a script's ledger of format 1, which may hold a miscount */
} ledger_result;

typedef struct ledger_run {
    char started[32]; /* in ISO 8601 */
    shard part;
    uint64_t threads;
    char engines[64]; /* names, each followed by a space */
} ledger_run;

typedef struct ledger {
    ledger_file file;
    bool blank; /* it has no problem yet, which only a writer accepts */
    ledger_problem problem;
    int format;
    bool of_script;       /* for a ledger of format 1, only as far as its subject shows */
    bool keeps_lua_order; /* some units were first counted into format 1: see script/rules.h */
    struct sqlite3_stmt *insert;
} ledger;

/* As ledger_file_open and ledger_file_close. */
bt_status ledger_open(ledger *self, const char *name, bool writing, bt_error *error);
void ledger_close(ledger *self);

/* Refuses any problem but its own. `source` is where that one comes from, for the message. */
bt_status ledger_match(const ledger *self, const ledger_problem *problem, const char *source,
                       bt_error *error);

/* Results come by ascending unit, and runs from the earliest. Reading never keeps a writer waiting
 * for long. */
typedef bt_status ledger_result_visit(void *context, const ledger_result *result, bt_error *error);
typedef bt_status ledger_run_visit(void *context, const ledger_run *run, bt_error *error);
bt_status ledger_each_result(ledger *self, const bt_run *run, ledger_result_visit *visit,
                             void *context, bt_error *error);
typedef bt_status ledger_input_visit(void *context, const bt_input *input, bt_error *error);
bt_status ledger_each_input(ledger *self, ledger_input_visit *visit, void *context,
                            bt_error *error);
bt_status ledger_each_run(ledger *self, ledger_run_visit *visit, void *context, bt_error *error);

/* For a result that has been altered. */
bt_status ledger_fail_altered(const ledger *self, uint64_t unit, bt_error *error);

/* The rest changes a ledger, between these two. After a failure, roll it back or close it. */
bt_status ledger_begin(ledger *self, bt_error *error);
bt_status ledger_commit(ledger *self, bt_error *error);
void ledger_roll_back(ledger *self);

/* For a blank one. A script's gets format 2, and any other format 1. */
bt_status ledger_put_problem(ledger *self, const ledger_problem *problem, bool of_script,
                             bt_error *error);
/* Takes a script's ledger from format 1 to 2, with all of its results unchecked. Any other stays as
 * it is. */
bt_status ledger_migrate(ledger *self, bt_error *error);
bt_status ledger_mark_checked(ledger *self, bt_error *error);
bt_status ledger_keep_lua_order(ledger *self, bt_error *error);

/* Where the ledger has another digest for the input, or another count for the unit, it keeps that.
 */
typedef struct ledger_conflict {
    bool found;
    char stored[64]; /* the start of what it has */
} ledger_conflict;

bt_status ledger_put_input(ledger *self, const bt_input *input, ledger_conflict *conflict,
                           bt_error *error);
bt_status ledger_put_result(ledger *self, const ledger_result *result, ledger_conflict *conflict,
                            bt_error *error);
bt_status ledger_put_run(ledger *self, const ledger_run *run, bt_error *error);

#endif
