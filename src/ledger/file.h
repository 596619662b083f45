/* A ledger as a file: who may write it, whether it is one, and what its failures mean. */
#ifndef BT_LEDGER_FILE_H
#define BT_LEDGER_FILE_H

#include <backtrack/status.h>

#include <sqlite3.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Both stand in SQLite's header. The first spells BTLG. */
enum { LEDGER_APPLICATION = 0x42544c47, LEDGER_FORMAT = 1 };

typedef struct ledger_file {
    const char *name;
    int descriptor; /* holds the writer's lock */
    sqlite3 *database;
    bool created;
    bool held;           /* by a run, if this is only a reader */
    atomic_bool patient; /* wait for other programs' locks however long they last */
} ledger_file;

/* A writer makes the file if it is missing, and keeps other writers out. A file that is refused is
 * left as it was. Close it even if it fails to open; until then it must stay where it is. */
bt_status ledger_file_open(ledger_file *self, const char *name, bool writing, bt_error *error);
/* Undoes what was not committed, and removes a file that it made if that leaves it empty. */
void ledger_file_close(ledger_file *self);

bool ledger_file_is_part(const char *name);

/* Turns one of SQLite's codes into a status. A row or the end of a statement is BT_OK. */
bt_status ledger_file_check(const ledger_file *self, int code, bt_error *error);
bt_status ledger_file_run(const ledger_file *self, const char *statements, bt_error *error);
bt_status ledger_file_fail_damaged(const ledger_file *self, const char *how, bt_error *error);

#endif
