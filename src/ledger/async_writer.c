/* Writes a ledger on a thread of its own, with double buffering. Results gather in one batch while
 * the other is written, as one transaction. That one is kept until the ledger has it. */
#include "ledger/async_writer.h"

#include "base/array.h"
#include "base/machine.h"
#include "run/thread.h"

#include <assert.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double SECONDS_BETWEEN_WRITES = 0.5, SECONDS_TO_GIVE_UP = 30;

/* While a commit waits for a reader it shuts out new ones, so it does not wait for long. */
enum { RETRIES_PER_WRITE = 50, LAST_TRIES = 8, LAST_TRIES_IF_STOPPED = 2 };

typedef struct batch {
    ledger_result *results; /* which own their digits */
    size_t length, capacity;
} batch;

/* A ledger, and how much of the inputs and of the kept batch it has. */
typedef struct store {
    ledger *records;
    size_t inputs, results;
} store;

struct async_writer {
    store main, pending;
    ledger pending_ledger;
    ledger_path pending_name;
    ledger_run record;
    bt_inputs *inputs;
    bt_run *run;
    pthread_t thread;
    batch kept;
    bt_error error; /* why the main ledger did not take it */
    bt_status status;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t ended;
    batch gathering;
    bool ending;
};

static bt_status put_unwritten(const async_writer *self, store *into, bt_error *error)
{
    assert(into->results <= self->kept.length);
    ledger *records = into->records;
    ledger_conflict conflict;
    BT_TRY(ledger_put_run(records, &self->record, error));
    for (const bt_input *input; (input = bt_inputs_at(self->inputs, into->inputs));
         into->inputs++) {
        BT_TRY(ledger_put_input(records, input, &conflict, error));
        if (conflict.found)
            return ledger_file_fail_damaged(&records->file, "an input has been altered", error);
    }
    for (; into->results < self->kept.length; into->results++) {
        const ledger_result *result = &self->kept.results[into->results];
        BT_TRY(ledger_put_result(records, result, &conflict, error));
        if (conflict.found) /* some other program has put it there */
            return ledger_fail_altered(records, result->unit, error);
    }
    return BT_OK;
}

static bt_status write_to(const async_writer *self, store *into, bt_error *error)
{
    store after = *into;
    const ledger *main = self->main.records;
    bt_status status = ledger_begin(into->records, error);
    if (status == BT_OK && into->records->blank)
        status = ledger_put_problem(into->records, &main->problem, main->of_script, error);
    if (status == BT_OK && (status = put_unwritten(self, &after, error)) == BT_OK)
        status = ledger_commit(into->records, error);
    if (status == BT_OK)
        *into = after;
    else
        ledger_roll_back(into->records);
    return status;
}

static void close_pending(async_writer *self)
{
    if (self->pending.records)
        ledger_close(self->pending.records);
    self->pending.records = NULL;
}

static void write_pending(async_writer *self)
{
    bt_status status = BT_OK;
    if (!self->pending.records)
        status = ledger_open(self->pending.records = &self->pending_ledger, self->pending_name.text,
                             true, NULL);
    if (status != BT_OK || write_to(self, &self->pending, NULL) != BT_OK)
        close_pending(self);
}

static void clear(batch *self)
{
    while (self->length)
        free((char *)self->results[--self->length].digits);
}

static void write_kept(async_writer *self)
{
    assert(self->main.results == 0);
    if (!self->kept.length)
        return;
    if ((self->status = write_to(self, &self->main, &self->error)) != BT_OK) {
        write_pending(self);
        return;
    }
    close_pending(self);
    if (self->pending.results)
        unlink(self->pending_name.text);
    self->pending = (store){0};
    self->main.results = 0;
    clear(&self->kept);
}

/* Adds what has gathered to the kept batch, memory allowing. False once the count has ended. */
static bool take_batch(async_writer *self, double due)
{
    batch *kept = &self->kept, *added = &self->gathering;
    pthread_mutex_lock(&self->lock);
    while (!self->ending && (!(kept->length + added->length) || bt_machine_seconds() < due))
        bt_condition_wait_briefly(&self->ended, &self->lock);
    bool more = !self->ending;
    if (!kept->length) {
        batch empty = *kept;
        *kept = *added;
        *added = empty;
    } else if (added->length && BT_RESERVE(kept->results, kept->capacity,
                                           kept->length + added->length, NULL) == BT_OK) {
        memcpy(kept->results + kept->length, added->results,
               added->length * sizeof *added->results);
        kept->length += added->length;
        added->length = 0;
    }
    pthread_mutex_unlock(&self->lock);
    return more;
}

static void *write_batches(void *argument)
{
    async_writer *self = argument;
    for (double due = 0, safe = bt_machine_seconds(); take_batch(self, due);) {
        double now = bt_machine_seconds();
        safe = self->status == BT_OK ? now : safe;
        write_kept(self);
        due = self->status == BT_OK ? now + SECONDS_BETWEEN_WRITES
                                    : bt_machine_seconds() + SECONDS_BETWEEN_WRITES;
        safe = self->pending.results == self->kept.length ? now : safe;
        if (now > safe + SECONDS_TO_GIVE_UP)
            bt_run_cancel(self->run);
    }
    int tries = bt_run_poll(self->run, NULL) == BT_OK ? LAST_TRIES : LAST_TRIES_IF_STOPPED;
    for (write_kept(self); --tries && self->kept.length + self->gathering.length;
         write_kept(self)) {
        sqlite3_sleep(10 * LEDGER_RETRY_MILLISECONDS);
        take_batch(self, 0);
    }
    return NULL;
}

bt_status async_writer_start(ledger *into, const ledger_run *record, bt_inputs *inputs, bt_run *run,
                             async_writer **started, bt_error *error)
{
    assert(into->file.writing && !into->blank);
    async_writer *self = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (async_writer){.main = {.records = into},
                           .pending_name = ledger_file_beside(into->file.name, LEDGER_PENDING),
                           .record = *record,
                           .inputs = inputs,
                           .run = run,
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    bt_condition_init(&self->ended);
    into->file.retries = RETRIES_PER_WRITE;
    bt_status status = bt_thread_start(&self->thread, write_batches, self, error);
    if (status == BT_OK)
        *started = self;
    else
        free(self);
    return status;
}

bt_status async_writer_put(async_writer *self, uint64_t unit, const bt_count *result,
                           double seconds, bt_error *error)
{
    batch *open = &self->gathering;
    char *digits = bt_count_to_text(result);
    if (!digits)
        return bt_fail_memory(error);
    pthread_mutex_lock(&self->lock);
    assert(!self->ending);
    bt_status status = BT_RESERVE(open->results, open->capacity, open->length + 1, error);
    if (status == BT_OK)
        open->results[open->length++] =
            (ledger_result){.unit = unit, .digits = digits, .seconds = seconds};
    else
        free(digits);
    pthread_mutex_unlock(&self->lock);
    return status;
}

bt_status async_writer_finish(async_writer *self, async_writer_backlog *backlog, bt_error *error)
{
    pthread_mutex_lock(&self->lock);
    self->ending = true;
    pthread_cond_signal(&self->ended);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    assert(self->pending.results <= self->kept.length);
    *backlog = (async_writer_backlog){
        self->pending.results, self->kept.length + self->gathering.length - self->pending.results};
    bt_status status = self->status;
    if (status != BT_OK)
        *error = self->error;
    close_pending(self);
    clear(&self->kept);
    clear(&self->gathering);
    free(self->kept.results);
    free(self->gathering.results);
    pthread_cond_destroy(&self->ended);
    pthread_mutex_destroy(&self->lock);
    free(self);
    return status;
}
