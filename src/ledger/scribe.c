/* Results gather in one batch while the other is written, as one transaction. */
#include "ledger/scribe.h"

#include "base/array.h"
#include "base/machine.h"
#include "run/pool.h"

#include <stdlib.h>

static const double SECONDS_BETWEEN_WRITES = 0.5;

typedef struct batch {
    ledger_result *results; /* which own their digits */
    size_t length, capacity;
} batch;

struct scribe {
    ledger *into;
    ledger_run record;
    bt_run *run;
    pthread_t thread;
    bt_status status;
    bt_error error;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t ended;
    batch gathering;
    bool ending;
};

static bt_status write_batch(scribe *self, const batch *full, bt_error *error)
{
    BT_TRY(ledger_begin(self->into, error));
    BT_TRY(ledger_put_run(self->into, &self->record, error));
    for (size_t i = 0; i < full->length; i++) {
        bt_status status = ledger_put_result(self->into, &full->results[i], error);
        if (status == BT_END) /* some other program has put it there */
            return ledger_fail_altered(self->into, full->results[i].unit, error);
        BT_TRY(status);
    }
    return ledger_commit(self->into, error);
}

/* False if it is the last. */
static bool take_batch(scribe *self, double due, batch *taken)
{
    pthread_mutex_lock(&self->lock);
    while (!self->ending && (!self->gathering.length || bt_machine_seconds() < due))
        bt_pool_wait(&self->ended, &self->lock);
    bool more = !self->ending;
    *taken = self->gathering;
    self->gathering = (batch){0};
    pthread_mutex_unlock(&self->lock);
    return more;
}

static void *write_batches(void *argument)
{
    scribe *self = argument;
    double due = 0;
    for (bool more = true; more;) {
        batch full;
        more = take_batch(self, due, &full);
        due = bt_machine_seconds() + SECONDS_BETWEEN_WRITES;
        if (full.length && self->status == BT_OK &&
            (self->status = write_batch(self, &full, &self->error)) != BT_OK)
            bt_run_cancel(self->run);
        for (size_t i = 0; i < full.length; i++)
            free((char *)full.results[i].digits);
        free(full.results);
    }
    return NULL;
}

bt_status scribe_start(ledger *into, const ledger_run *record, bt_run *run, scribe **started,
                       bt_error *error)
{
    scribe *self = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (scribe){into, *record, run, .lock = PTHREAD_MUTEX_INITIALIZER};
    bt_pool_condition_init(&self->ended);
    into->file.patient = true;
    bt_status status = bt_pool_start_helper(&self->thread, write_batches, self, error);
    if (status == BT_OK)
        *started = self;
    else
        free(self);
    return status;
}

bt_status scribe_put(scribe *self, uint64_t unit, const bt_count *result, double seconds,
                     bt_error *error)
{
    batch *open = &self->gathering;
    char *digits = bt_count_to_text(result);
    if (!digits)
        return bt_fail_memory(error);
    pthread_mutex_lock(&self->lock);
    bt_status status = BT_RESERVE(open->results, open->capacity, open->length + 1, error);
    if (status == BT_OK)
        open->results[open->length++] = (ledger_result){unit, digits, seconds, false};
    else
        free(digits);
    pthread_mutex_unlock(&self->lock);
    return status;
}

bt_status scribe_finish(scribe *self, bt_error *error)
{
    self->into->file.patient = false;
    pthread_mutex_lock(&self->lock);
    self->ending = true;
    pthread_cond_signal(&self->ended);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    bt_status status = self->status;
    if (status != BT_OK)
        *error = self->error;
    pthread_cond_destroy(&self->ended);
    pthread_mutex_destroy(&self->lock);
    free(self);
    return status;
}
