/* The tables of format 1. SQLite would not notice a changed digit, so the problem and each result
 * carry a seal, and a result's seal ties it to its problem. A row that is lost only costs time. */
#include "ledger/ledger.h"

#include "base/digest.h"
#include "base/text.h"

#include <inttypes.h>

enum { ROWS_PER_READ = 50000 };

static const char SCHEMA[] =
    "CREATE TABLE problem (subject TEXT NOT NULL, scheme TEXT NOT NULL, fingerprint TEXT NOT NULL,"
    " units INTEGER NOT NULL, divisor INTEGER NOT NULL,"
    " seal INTEGER NOT NULL);"
    "CREATE TABLE results (unit INTEGER PRIMARY KEY, count TEXT NOT NULL, seconds REAL NOT NULL,"
    " seal INTEGER NOT NULL);"
    "CREATE TABLE runs (started TEXT NOT NULL, shard INTEGER NOT NULL, shards INTEGER NOT NULL,"
    " threads INTEGER NOT NULL, engines TEXT NOT NULL, PRIMARY KEY (started, shard, shards))"
    " WITHOUT ROWID";

/* As much as fits, with a question mark for whatever is not printable. */
static void copy_printable(char *into, size_t size, const char *text)
{
    for (const char *end = into + size - 4; *text && into < end;) {
        bt_character next = bt_text_character(text, 4);
        into = next.printable ? mempcpy(into, text, next.length) : mempcpy(into, "?", 1);
        text += next.length;
    }
    *into = '\0';
}

ledger_problem ledger_describe(const char *subject, const bt_units *units)
{
    bt_fingerprint print = bt_units_fingerprint(units);
    ledger_problem made = {.units = bt_units_number(units), bt_units_divisor(units)};
    copy_printable(made.subject, sizeof made.subject, subject);
    copy_printable(made.scheme, sizeof made.scheme, bt_units_scheme(units));
    snprintf(made.fingerprint, sizeof made.fingerprint, "%016" PRIx64 "%016" PRIx64, print.words[0],
             print.words[1]);
    return made;
}

static int64_t seal(const ledger_problem *problem, uint64_t number, const char *text)
{
    bt_fingerprint print = {0};
    bt_digest_text(&print, problem->fingerprint);
    bt_digest_word(&print, number);
    bt_digest_text(&print, text);
    return (int64_t)(print.words[1] >> 1);
}

static int64_t seal_of_problem(const ledger_problem *problem)
{
    return seal(problem, problem->units << 8 ^ problem->divisor, problem->scheme);
}

/* --- Statements --- */

static const char *text_at(sqlite3_stmt *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

static uint64_t number_at(sqlite3_stmt *row, int column)
{
    return (uint64_t)sqlite3_column_int64(row, column);
}

typedef bt_status row_visit(void *context, sqlite3_stmt *row, bt_error *error);

/* Runs a statement that was made by sqlite3_mprintf, and frees it. `visit` hears of any rows. */
static bt_status query(ledger *self, char *sql, row_visit *visit, void *context, bt_error *error)
{
    sqlite3_stmt *rows = NULL;
    int code = sql ? sqlite3_prepare_v2(self->file.database, sql, -1, &rows, NULL) : SQLITE_NOMEM;
    bt_status status = ledger_file_check(&self->file, code, error);
    while (status == BT_OK && (code = sqlite3_step(rows)) == SQLITE_ROW)
        status = visit ? visit(context, rows, error) : BT_OK;
    if (status == BT_OK)
        status = ledger_file_check(&self->file, code, error);
    sqlite3_finalize(rows);
    sqlite3_free(sql);
    return status;
}

/* --- Opening --- */

static bt_status take_page_count(void *context, sqlite3_stmt *row, bt_error *error)
{
    (void)error;
    ((ledger *)context)->blank = number_at(row, 0) == 0;
    return BT_OK;
}

static bt_status take_health(void *context, sqlite3_stmt *row, bt_error *error)
{
    return strcmp(text_at(row, 0), "ok") == 0
               ? BT_OK
               : ledger_file_fail_damaged(&((ledger *)context)->file,
                                          "its pages do not fit together", error);
}

/* A divisor of 0 stands for a problem that is missing or altered. */
static bt_status take_problem(void *context, sqlite3_stmt *row, bt_error *error)
{
    (void)error;
    ledger_problem *problem = context;
    *problem = (ledger_problem){.units = number_at(row, 3), (uint32_t)number_at(row, 4)};
    copy_printable(problem->subject, sizeof problem->subject, text_at(row, 0));
    copy_printable(problem->scheme, sizeof problem->scheme, text_at(row, 1));
    snprintf(problem->fingerprint, sizeof problem->fingerprint, "%s", text_at(row, 2));
    if (sqlite3_column_int64(row, 5) != seal_of_problem(problem))
        problem->divisor = 0;
    return BT_OK;
}

bt_status ledger_open(ledger *self, const char *name, bool writing, bt_error *error)
{
    *self = (ledger){0};
    BT_TRY(ledger_file_open(&self->file, name, writing, error));
    BT_TRY(query(self, sqlite3_mprintf("PRAGMA page_count"), take_page_count, self, error));
    if (self->blank)
        return writing ? BT_OK
                       : bt_fail(error, BT_BAD_INPUT,
                                 "%s is empty: no run has begun a ledger in it yet", name);
    if (!self->file.held) /* its run has done this, and would have to wait for it */
        BT_TRY(query(self, sqlite3_mprintf("PRAGMA quick_check(1)"), take_health, self, error));
    BT_TRY(query(self,
                 sqlite3_mprintf("SELECT subject, scheme, fingerprint, units, divisor, seal"
                                 " FROM problem"),
                 take_problem, &self->problem, error));
    return self->problem.divisor
               ? BT_OK
               : ledger_file_fail_damaged(&self->file, "it no longer says what it counts", error);
}

void ledger_close(ledger *self)
{
    sqlite3_finalize(self->insert);
    ledger_file_close(&self->file);
}

bt_status ledger_match(const ledger *self, const ledger_problem *problem, const char *source,
                       bt_error *error)
{
    const ledger_problem *own = &self->problem;
    if (seal_of_problem(own) == seal_of_problem(problem))
        return BT_OK;
    if (strcmp(own->subject, problem->subject) != 0)
        return bt_fail(error, BT_BAD_INPUT,
                       "%s is the ledger of another problem: it counts '%s', and %s counts '%s'; "
                       "each needs a ledger of its own",
                       self->file.name, own->subject, source, problem->subject);
    return bt_fail(error, BT_BAD_INPUT,
                   "%s is the ledger of another problem: both it and %s count '%s', but the input "
                   "or a file that it reads differs; restore that, or begin a new ledger",
                   self->file.name, source, own->subject);
}

/* --- Reading --- */

typedef struct reading {
    ledger *from;
    ledger_result_visit *visit_result;
    ledger_run_visit *visit_run;
    void *context;
    uint64_t next, rows;
} reading;

static bt_status take_result(void *context, sqlite3_stmt *row, bt_error *error)
{
    reading *self = context;
    const ledger_problem *problem = &self->from->problem;
    ledger_result result = {number_at(row, 0), text_at(row, 1), sqlite3_column_double(row, 2),
                            false};
    if (result.unit < self->next || result.unit >= problem->units)
        return ledger_file_fail_damaged(&self->from->file, "a unit is out of place", error);
    result.altered = sqlite3_column_int64(row, 3) != seal(problem, result.unit, result.digits);
    result.seconds = result.seconds > 0 && result.seconds < 1e12 ? result.seconds : 0;
    self->next = result.unit + 1;
    self->rows++;
    return self->visit_result(self->context, &result, error);
}

bt_status ledger_each_result(ledger *self, const bt_run *run, ledger_result_visit *visit,
                             void *context, bt_error *error)
{
    reading read = {self, visit, NULL, context, 0, ROWS_PER_READ};
    while (!self->blank && read.rows == ROWS_PER_READ) {
        read.rows = 0;
        BT_TRY(query(self,
                     sqlite3_mprintf("SELECT unit, count, seconds, seal FROM results"
                                     " WHERE unit >= %lld ORDER BY unit LIMIT %d",
                                     (long long)read.next, ROWS_PER_READ),
                     take_result, &read, error));
        BT_TRY(bt_run_poll(run, error));
    }
    return BT_OK;
}

static bt_status take_run(void *context, sqlite3_stmt *row, bt_error *error)
{
    const reading *self = context;
    ledger_run run = {.part = {number_at(row, 1), number_at(row, 2)}, number_at(row, 3)};
    if (run.part.index >= run.part.count || run.part.count > SHARDS_MAX || !run.threads)
        return BT_OK; /* no count rests on it */
    copy_printable(run.started, sizeof run.started, text_at(row, 0));
    copy_printable(run.engines, sizeof run.engines, text_at(row, 4));
    return self->visit_run(self->context, &run, error);
}

bt_status ledger_each_run(ledger *self, ledger_run_visit *visit, void *context, bt_error *error)
{
    if (self->blank)
        return BT_OK;
    return query(self,
                 sqlite3_mprintf(
                     "SELECT started, shard, shards, threads, engines FROM runs ORDER BY started"),
                 take_run, &(reading){self, .visit_run = visit, context}, error);
}

bt_status ledger_fail_altered(const ledger *self, uint64_t unit, bt_error *error)
{
    return bt_fail(error, BT_BAD_INPUT,
                   "%s is damaged: the result of unit %" PRIu64
                   " has been altered; restore a copy, "
                   "or have it counted again by running 'DELETE FROM results WHERE unit = %" PRIu64
                   "' in sqlite3",
                   self->file.name, unit, unit);
}

/* --- Writing --- */

bt_status ledger_begin(ledger *self, bt_error *error)
{
    return ledger_file_run(&self->file, "BEGIN IMMEDIATE", error);
}

bt_status ledger_commit(ledger *self, bt_error *error)
{
    return ledger_file_run(&self->file, "COMMIT", error);
}

static bt_status change(ledger *self, char *sql, bt_error *error)
{
    return query(self, sql, NULL, NULL, error);
}

bt_status ledger_put_problem(ledger *self, const ledger_problem *problem, bt_error *error)
{
    self->problem = *problem;
    self->blank = false;
    BT_TRY(change(self, sqlite3_mprintf("PRAGMA application_id = %d", LEDGER_APPLICATION), error));
    BT_TRY(change(self, sqlite3_mprintf("PRAGMA user_version = %d", LEDGER_FORMAT), error));
    BT_TRY(ledger_file_run(&self->file, SCHEMA, error));
    return change(self,
                  sqlite3_mprintf("INSERT INTO problem VALUES (%Q, %Q, %Q, %lld, %u, %lld)",
                                  problem->subject, problem->scheme, problem->fingerprint,
                                  (long long)problem->units, problem->divisor,
                                  (long long)seal_of_problem(problem)),
                  error);
}

static bt_status compare_result(void *context, sqlite3_stmt *row, bt_error *error)
{
    const char *digits = text_at(row, 0);
    return strcmp(digits, *(const char **)context) == 0 ? BT_OK
                                                        : bt_fail(error, BT_END, "%s", digits);
}

bt_status ledger_put_result(ledger *self, const ledger_result *result, bt_error *error)
{
    sqlite3 *database = self->file.database;
    const char *digits = result->digits;
    if (!self->insert)
        BT_TRY(ledger_file_check(
            &self->file,
            sqlite3_prepare_v2(database, "INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?)", -1,
                               &self->insert, NULL),
            error));
    sqlite3_bind_int64(self->insert, 1, (int64_t)result->unit);
    sqlite3_bind_text(self->insert, 2, digits, -1, SQLITE_STATIC);
    sqlite3_bind_double(self->insert, 3, result->seconds);
    sqlite3_bind_int64(self->insert, 4, seal(&self->problem, result->unit, digits));
    BT_TRY(ledger_file_check(&self->file, sqlite3_step(self->insert), error));
    sqlite3_reset(self->insert);
    if (sqlite3_changes(database))
        return BT_OK;
    return query(
        self,
        sqlite3_mprintf("SELECT count FROM results WHERE unit = %lld", (long long)result->unit),
        compare_result, (void *)&digits, error);
}

bt_status ledger_put_run(ledger *self, const ledger_run *run, bt_error *error)
{
    return change(self,
                  sqlite3_mprintf("INSERT OR IGNORE INTO runs VALUES (%Q, %lld, %lld, %lld, %Q)",
                                  run->started, (long long)run->part.index,
                                  (long long)run->part.count, (long long)run->threads,
                                  run->engines),
                  error);
}
