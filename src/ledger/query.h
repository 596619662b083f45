/* Runs a statement on a ledger, and gives its rows as they stood at one moment. */
#ifndef BT_LEDGER_QUERY_H
#define BT_LEDGER_QUERY_H

#include "ledger/file.h"

#include <sqlite3.h>

/* Each column is text, and "" for none. */
typedef bt_status query_visit(void *context, char *const *row, bt_error *error);

/* `sql` was made by sqlite3_mprintf, and is freed. `visit` may be NULL. No lock is held while it
 * hears of the rows. */
bt_status query_run(ledger_file *file, char *sql, query_visit *visit, void *context,
                    bt_error *error);

#endif
