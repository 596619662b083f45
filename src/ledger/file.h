/* A ledger as a file: who may write it, whether it is one, and what its failures mean. */
#ifndef BT_LEDGER_FILE_H
#define BT_LEDGER_FILE_H

#include <backtrack/status.h>

#include <limits.h>
#include <stdbool.h>

/* Both stand in SQLite's header. The first spells BTLG. */
enum { LEDGER_APPLICATION = 0x42544c47, LEDGER_NEWEST_FORMAT = 2 };

/* The files that may lie beside a ledger have its name and one of these. */
#define LEDGER_JOURNAL "-journal"
#define LEDGER_PENDING "-pending"

enum { LEDGER_RETRY_MILLISECONDS = 10, LEDGER_USUAL_RETRIES = 3000 };

typedef struct ledger_file {
    const char *name;
    int descriptor; /* holds the writer's lock */
    struct sqlite3 *database;
    bool writing, created;
    bool held;    /* by a run, if this is only a reader */
    bool is_copy; /* the database is a reader's own copy of the file */
    int retries;  /* how often to try again for another program's lock */
} ledger_file;

/* A writer makes the file if it is missing, and keeps other writers out. A reader never changes it,
 * nor does a refusal. Close it even if it fails to open; until then it must stay where it is. */
bt_status ledger_file_open(ledger_file *self, const char *name, bool writing, bt_error *error);
/* Undoes what was not committed, and removes a file that it made if that leaves it empty. */
void ledger_file_close(ledger_file *self);

/* Opens `path` as the database, in place of the one before. */
bt_status ledger_file_connect(ledger_file *self, const char *path, bool writing, bt_error *error);

typedef struct ledger_path {
    char text[PATH_MAX + 16];
} ledger_path;

/* Of a file beside the ledger itself, if its name is a link. */
ledger_path ledger_file_beside(const char *name, const char *suffix);

/* Whether this is a ledger, if only just begun, or a name that one keeps for a file beside it. */
bool ledger_file_is_part(const char *name);

bool ledger_file_is_in_transaction(const ledger_file *self);

/* Turns one of SQLite's codes into a status. A row or the end of a statement is BT_OK. */
bt_status ledger_file_check(const ledger_file *self, int code, bt_error *error);
bt_status ledger_file_run(const ledger_file *self, const char *statements, bt_error *error);
bt_status ledger_file_fail_damaged(const ledger_file *self, const char *how, bt_error *error);

#endif
