/* Reads and writes a ledger's tables. SQLite would not notice a changed digit, so the problem and
 * each result carry a checksum, the seal, and a result's seal ties it to its problem. A row that is
 * lost only costs time. */
#include "ledger/ledger.h"

#include "base/digest.h"
#include "base/text.h"
#include "ledger/query.h"

#include <assert.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <stdlib.h>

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

static const char ADDED_IN_FORMAT_2[] =
    "CREATE TABLE inputs (name TEXT PRIMARY KEY, digest TEXT NOT NULL, path TEXT NOT NULL)"
    " WITHOUT ROWID;"
    "CREATE TABLE unchecked (unit INTEGER PRIMARY KEY);"
    "ALTER TABLE problem ADD COLUMN lua_order INTEGER NOT NULL DEFAULT 0;"
    "PRAGMA user_version = 2";

/* As much as fits, with a question mark for whatever is not printable. */
static void copy_printable(char *into, size_t size, const char *text)
{
    assert(size > 4);
    for (const char *end = into + size - 4; *text && into < end;) {
        bt_character next = bt_text_character(text, 4);
        into = next.printable ? mempcpy(into, text, next.length) : mempcpy(into, "?", 1);
        text += next.length;
    }
    *into = '\0';
}

ledger_problem ledger_describe(const char *subject, const bt_units *units)
{
    ledger_problem made = {.units = bt_units_number(units), .divisor = bt_units_divisor(units)};
    copy_printable(made.subject, sizeof made.subject, subject);
    copy_printable(made.scheme, sizeof made.scheme, bt_units_scheme(units));
    stpcpy(made.fingerprint, bt_digest_hex(bt_units_fingerprint(units)).text);
    return made;
}

bool ledger_is_of_colours(const ledger_problem *problem)
{
    return strncmp(problem->scheme, "colours ", strlen("colours ")) == 0;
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

/* --- Opening --- */

static uint64_t number_in(const char *text)
{
    return (uint64_t)strtoll(text, NULL, 10);
}

static bt_status take_number(void *context, char *const *row, bt_error *error)
{
    (void)error;
    *(uint64_t *)context = number_in(row[0]);
    return BT_OK;
}

static bt_status take_health(void *context, char *const *row, bt_error *error)
{
    return strcmp(row[0], "ok") == 0
               ? BT_OK
               : ledger_file_fail_damaged(&((ledger *)context)->file,
                                          "its pages do not fit together", error);
}

/* A divisor of 0 stands for a problem that is missing or altered. */
static bt_status take_problem(void *context, char *const *row, bt_error *error)
{
    (void)error;
    ledger_problem *problem = context;
    *problem = (ledger_problem){.units = number_in(row[3]), .divisor = (uint32_t)number_in(row[4])};
    copy_printable(problem->subject, sizeof problem->subject, row[0]);
    copy_printable(problem->scheme, sizeof problem->scheme, row[1]);
    snprintf(problem->fingerprint, sizeof problem->fingerprint, "%s", row[2]);
    if ((int64_t)number_in(row[5]) != seal_of_problem(problem))
        problem->divisor = 0;
    return BT_OK;
}

static bool names_a_script(const char *subject)
{
    for (const char *at = subject; (at = strcasestr(at, ".lua")); at++)
        if (at[4] == ' ' || !at[4])
            return true;
    return false;
}

static bt_status read_format(ledger *self, bt_error *error)
{
    uint64_t format = 0, lua_order = 1;
    BT_TRY(query_run(&self->file, sqlite3_mprintf("PRAGMA user_version"), take_number, &format,
                     error));
    if (format > 1)
        BT_TRY(query_run(&self->file, sqlite3_mprintf("SELECT lua_order FROM problem"), take_number,
                         &lua_order, error));
    self->format = (int)format;
    self->of_script = format > 1 || (names_a_script(self->problem.subject) &&
                                     strcmp(self->problem.scheme, "subtrees 1") == 0);
    self->keeps_lua_order = lua_order;
    return BT_OK;
}

bt_status ledger_open(ledger *self, const char *name, bool writing, bt_error *error)
{
    uint64_t pages = 0;
    *self = (ledger){0};
    BT_TRY(ledger_file_open(&self->file, name, writing, error));
    BT_TRY(
        query_run(&self->file, sqlite3_mprintf("PRAGMA page_count"), take_number, &pages, error));
    if ((self->blank = !pages))
        return writing ? BT_OK
                       : bt_fail(error, BT_BAD_INPUT,
                                 "%s is empty: no run has begun a ledger in it yet", name);
    if (!self->file.held) /* its run has done this, and would have to wait for it */
        BT_TRY(query_run(&self->file, sqlite3_mprintf("PRAGMA quick_check(1)"), take_health, self,
                         error));
    BT_TRY(query_run(&self->file,
                     sqlite3_mprintf("SELECT subject, scheme, fingerprint, units, divisor, seal"
                                     " FROM problem"),
                     take_problem, &self->problem, error));
    return self->problem.divisor
               ? read_format(self, error)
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
    assert(!self->blank);
    const ledger_problem *own = &self->problem;
    if (seal_of_problem(own) == seal_of_problem(problem))
        return BT_OK;
    if (ledger_is_of_colours(own) != ledger_is_of_colours(problem) &&
        strncmp(own->subject, "queens ", 7) == 0 && strncmp(problem->subject, "queens ", 7) == 0)
        return bt_fail(error, BT_BAD_INPUT,
                       "shards need --scheme colours to join a ledger of colours: %s counts '%s' "
                       "by '%s', and %s counts '%s' by '%s'",
                       self->file.name, own->subject, own->scheme, source, problem->subject,
                       problem->scheme);
    if (strcmp(own->subject, problem->subject) != 0)
        return bt_fail(error, BT_BAD_INPUT,
                       "%s is the ledger of another problem: it counts '%s', and %s counts '%s'; "
                       "each needs a ledger of its own",
                       self->file.name, own->subject, source, problem->subject);
    return bt_fail(
        error, BT_BAD_INPUT,
        "%s is the ledger of another problem: both it and %s count '%s', but the input "
        "or a file that it reads differs%s; restore that, or begin a new ledger",
        self->file.name, source, own->subject,
        self->of_script && self->format == 1
            ? ", or release 1.0.0 gave the script another order of pairs or other random numbers"
            : "");
}

/* --- Reading --- */

typedef struct reading {
    ledger *from;
    ledger_result_visit *visit_result;
    ledger_run_visit *visit_run;
    ledger_input_visit *visit_input;
    void *context;
    uint64_t next, rows;
} reading;

static bt_status take_result(void *context, char *const *row, bt_error *error)
{
    reading *self = context;
    const ledger_problem *problem = &self->from->problem;
    ledger_result result = {.unit = number_in(row[0]),
                            .digits = row[1],
                            .seconds = strtod(row[2], NULL),
                            .unchecked = number_in(row[4])};
    if (result.unit < self->next || result.unit >= problem->units)
        return ledger_file_fail_damaged(&self->from->file, "a unit is out of place", error);
    result.altered = (int64_t)number_in(row[3]) != seal(problem, result.unit, result.digits);
    result.seconds = result.seconds > 0 && result.seconds < 1e12 ? result.seconds : 0;
    self->next = result.unit + 1;
    self->rows++;
    return self->visit_result(self->context, &result, error);
}

bt_status ledger_each_result(ledger *self, const bt_run *run, ledger_result_visit *visit,
                             void *context, bt_error *error)
{
    reading read = {.from = self, .visit_result = visit, .context = context, .rows = ROWS_PER_READ};
    const char *unchecked = self->format > 1 ? "unit IN unchecked" : self->of_script ? "1" : "0";
    while (!self->blank && read.rows == ROWS_PER_READ) {
        read.rows = 0;
        BT_TRY(query_run(&self->file,
                         sqlite3_mprintf("SELECT unit, count, seconds, seal, %s FROM results"
                                         " WHERE unit >= %lld ORDER BY unit LIMIT %d",
                                         unchecked, (long long)read.next, ROWS_PER_READ),
                         take_result, &read, error));
        BT_TRY(bt_run_poll(run, error));
    }
    return BT_OK;
}

static bt_status take_run(void *context, char *const *row, bt_error *error)
{
    const reading *self = context;
    ledger_run run = {.part = {number_in(row[1]), number_in(row[2])}, .threads = number_in(row[3])};
    if (run.part.index >= run.part.count || run.part.count > SHARDS_MAX || !run.threads)
        return BT_OK; /* no count rests on it */
    copy_printable(run.started, sizeof run.started, row[0]);
    copy_printable(run.engines, sizeof run.engines, row[4]);
    return self->visit_run(self->context, &run, error);
}

bt_status ledger_each_run(ledger *self, ledger_run_visit *visit, void *context, bt_error *error)
{
    if (self->blank)
        return BT_OK;
    return query_run(
        &self->file,
        sqlite3_mprintf(
            "SELECT started, shard, shards, threads, engines FROM runs ORDER BY started"),
        take_run, &(reading){.from = self, .visit_run = visit, .context = context}, error);
}

static bt_status take_input(void *context, char *const *row, bt_error *error)
{
    const reading *self = context;
    return self->visit_input(self->context, &(bt_input){row[0], row[1], row[2]}, error);
}

bt_status ledger_each_input(ledger *self, ledger_input_visit *visit, void *context, bt_error *error)
{
    if (self->format < 2)
        return BT_OK;
    return query_run(&self->file, sqlite3_mprintf("SELECT name, digest, path FROM inputs"),
                     take_input, &(reading){.from = self, .visit_input = visit, .context = context},
                     error);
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
    assert(self->file.writing);
    return ledger_file_run(&self->file, "BEGIN IMMEDIATE", error);
}

bt_status ledger_commit(ledger *self, bt_error *error)
{
    assert(ledger_file_is_in_transaction(&self->file));
    return ledger_file_run(&self->file, "COMMIT", error);
}

void ledger_roll_back(ledger *self)
{
    sqlite3_reset(self->insert);
    ledger_file_run(&self->file, "ROLLBACK", NULL);
}

static bt_status change(ledger *self, char *sql, bt_error *error)
{
    assert(ledger_file_is_in_transaction(&self->file));
    return query_run(&self->file, sql, NULL, NULL, error);
}

bt_status ledger_put_problem(ledger *self, const ledger_problem *problem, bool of_script,
                             bt_error *error)
{
    assert(self->blank);
    self->problem = *problem;
    self->format = 1;
    self->of_script = of_script;
    self->blank = false;
    BT_TRY(change(self, sqlite3_mprintf("PRAGMA application_id = %d", LEDGER_APPLICATION), error));
    BT_TRY(ledger_file_run(&self->file, "PRAGMA user_version = 1", error));
    BT_TRY(ledger_file_run(&self->file, SCHEMA, error));
    BT_TRY(change(self,
                  sqlite3_mprintf("INSERT INTO problem VALUES (%Q, %Q, %Q, %lld, %u, %lld)",
                                  problem->subject, problem->scheme, problem->fingerprint,
                                  (long long)problem->units, problem->divisor,
                                  (long long)seal_of_problem(problem)),
                  error));
    return ledger_migrate(self, error);
}

bt_status ledger_migrate(ledger *self, bt_error *error)
{
    if (!self->of_script || self->format > 1)
        return BT_OK;
    self->format = 2;
    BT_TRY(ledger_file_run(&self->file, ADDED_IN_FORMAT_2, error));
    BT_TRY(ledger_file_run(&self->file, "INSERT INTO unchecked SELECT unit FROM results", error));
    return self->keeps_lua_order ? ledger_keep_lua_order(self, error) : BT_OK;
}

bt_status ledger_mark_checked(ledger *self, bt_error *error)
{
    assert(self->format > 1);
    return ledger_file_run(&self->file, "DELETE FROM unchecked", error);
}

bt_status ledger_keep_lua_order(ledger *self, bt_error *error)
{
    assert(self->format > 1);
    self->keeps_lua_order = true;
    return ledger_file_run(&self->file, "UPDATE problem SET lua_order = 1", error);
}

typedef struct comparison {
    const char *offered;
    ledger_conflict *conflict;
} comparison;

static bt_status compare_text(void *context, char *const *row, bt_error *error)
{
    (void)error;
    const comparison *self = context;
    self->conflict->found = strcmp(row[0], self->offered) != 0;
    snprintf(self->conflict->stored, sizeof self->conflict->stored, "%s", row[0]);
    return BT_OK;
}

bt_status ledger_put_result(ledger *self, const ledger_result *result, ledger_conflict *conflict,
                            bt_error *error)
{
    assert(ledger_file_is_in_transaction(&self->file));
    assert(!self->blank && !result->altered);
    conflict->found = false;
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
        return result->unchecked
                   ? change(self,
                            sqlite3_mprintf("INSERT OR IGNORE INTO unchecked VALUES (%lld)",
                                            (long long)result->unit),
                            error)
                   : BT_OK;
    return query_run(
        &self->file,
        sqlite3_mprintf("SELECT count FROM results WHERE unit = %lld", (long long)result->unit),
        compare_text, &(comparison){digits, conflict}, error);
}

bt_status ledger_put_input(ledger *self, const bt_input *input, ledger_conflict *conflict,
                           bt_error *error)
{
    conflict->found = false;
    const char *digest = input->digest;
    BT_TRY(change(self,
                  sqlite3_mprintf("INSERT OR IGNORE INTO inputs VALUES (%Q, %Q, %Q)", input->name,
                                  digest, input->path),
                  error));
    return query_run(&self->file,
                     sqlite3_mprintf("SELECT digest FROM inputs WHERE name = %Q", input->name),
                     compare_text, &(comparison){digest, conflict}, error);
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
