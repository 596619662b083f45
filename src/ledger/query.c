/* Runs SQL on a ledger, safely even while another run writes to it. A reader cannot rely on locks,
 * which on some file systems hold only within a node. There, a live run's journal looks like that
 * of a killed one, and undoing it would ruin the ledger. So a reader opens the file read-only, and
 * keeps rows only if no transaction overlapped the reading. Where there is a journal, it copies
 * both files, and has SQLite undo the transaction in the copy. */
#include "ledger/query.h"

#include "base/fail.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { TRIES_BEFORE_COPYING = 3 };

/* Every commit changes the start of the file, and every transaction has a journal that starts with
 * a random number. */
typedef struct version {
    unsigned char file[32], journal[32];
    int has_journal;
} version;

static version version_of(const ledger_file *self)
{
    version made = {0};
    int journal = open(ledger_file_beside(self->name, LEDGER_JOURNAL).text, O_RDONLY | O_CLOEXEC);
    made.has_journal = journal >= 0 && read(journal, made.journal, sizeof made.journal) >= 0;
    if (journal >= 0)
        close(journal);
    if (pread(self->descriptor, made.file, sizeof made.file, 0) < 0)
        memset(made.file, 0, sizeof made.file);
    return made;
}

static bool is_still(const ledger_file *self, version before)
{
    version now = version_of(self);
    return memcmp(&now, &before, sizeof now) == 0;
}

static bool copy_file(int from, const char *name)
{
    char bytes[1 << 16];
    ssize_t length = 0;
    FILE *into = fopen(name, "wxe");
    for (off_t at = 0; into && (length = pread(from, bytes, sizeof bytes, at)) > 0; at += length)
        if (fwrite(bytes, 1, (size_t)length, into) != (size_t)length)
            break;
    return into && fclose(into) == 0 && length == 0;
}

static const char *temporary_folder(void)
{
    return getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir;
}

static bt_status fail_to_copy(const ledger_file *self, bt_error *error)
{
    return bt_fail(error, BT_SYSTEM_ERROR, "cannot copy %s to %s in order to read it: %s",
                   self->name, temporary_folder(), strerror(errno));
}

/* A page is in the journal before it changes in the file, so the journal is copied last. Does
 * nothing if a transaction begins or ends meanwhile. */
static bt_status turn_to_copy_in(ledger_file *self, const char *name, bt_error *error)
{
    version before = version_of(self);
    bool copied = copy_file(self->descriptor, name);
    int journal = open(ledger_file_beside(self->name, LEDGER_JOURNAL).text, O_RDONLY | O_CLOEXEC);
    if (journal >= 0) {
        copied = copied && copy_file(journal, ledger_file_beside(name, LEDGER_JOURNAL).text);
        close(journal);
    }
    if (!is_still(self, before))
        return BT_OK;
    if (!copied)
        return fail_to_copy(self, error);
    self->is_copy = true;
    BT_TRY(ledger_file_connect(self, name, true, error));
    return ledger_file_run(self, "PRAGMA schema_version", error);
}

/* The copy lasts as long as it is open. */
static bt_status turn_to_copy(ledger_file *self, bt_error *error)
{
    assert(!self->writing && !self->is_copy);
    char folder[PATH_MAX], name[PATH_MAX + 8];
    snprintf(folder, sizeof folder, "%s/backtrack-XXXXXX", temporary_folder());
    bool made = mkdtemp(folder);
    snprintf(name, sizeof name, "%s/copy", folder);
    bt_status status = made ? turn_to_copy_in(self, name, error) : fail_to_copy(self, error);
    if (made) {
        unlink(ledger_file_beside(name, LEDGER_JOURNAL).text);
        unlink(name);
        rmdir(folder);
    }
    return status;
}

typedef struct table {
    char **cells;
    int rows, columns;
} table;

/* To see a run's lock is to know that locks hold between the two processes. */
static bt_status fetch(ledger_file *self, const char *sql, table *made, bt_error *error)
{
    for (int tries = 1; tries < self->retries; tries++) {
        bool guarded = self->writing || self->is_copy;
        version before = guarded ? (version){0} : version_of(self);
        if (self->held || !before.has_journal) {
            int code = sqlite3_get_table(self->database, sql, &made->cells, &made->rows,
                                         &made->columns, NULL);
            if (guarded || (self->held ? code != SQLITE_READONLY : is_still(self, before)))
                return ledger_file_check(self, code, error);
            sqlite3_free_table(made->cells);
            *made = (table){0};
            BT_TRY(ledger_file_connect(self, self->name, false, error)); /* forgets torn pages */
        }
        if (before.has_journal || tries >= TRIES_BEFORE_COPYING)
            BT_TRY(turn_to_copy(self, error));
        sqlite3_sleep(self->is_copy ? 0 : LEDGER_RETRY_MILLISECONDS);
    }
    return ledger_file_check(self, SQLITE_BUSY, error);
}

bt_status query_run(ledger_file *file, char *sql, query_visit *visit, void *context,
                    bt_error *error)
{
    enum { MOST_COLUMNS = 8 };
    table found = {0};
    bt_status status = sql ? fetch(file, sql, &found, error) : bt_fail_memory(error);
    assert(status != BT_OK || found.columns <= MOST_COLUMNS);
    for (int row = 1; status == BT_OK && visit && row <= found.rows; row++) {
        char *texts[MOST_COLUMNS], **cells = found.cells + (size_t)row * (size_t)found.columns;
        for (int i = 0; i < MOST_COLUMNS; i++)
            texts[i] = i < found.columns && cells[i] ? cells[i] : "";
        status = visit(context, texts, error);
    }
    sqlite3_free_table(found.cells);
    sqlite3_free(sql);
    return status;
}
