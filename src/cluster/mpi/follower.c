/* The follower's side of a count under MPI, which every rank but 0 runs. While its threads count,
 * one more reports their results and asks for units. It keeps a few hundredths of a second's worth
 * in stock, so long units are asked for one by one. */
#include "cluster/mpi/messages.h"

#include "base/array.h"
#include "base/machine.h"
#include "run/thread.h"
#include "run/units.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double STOCK_SECONDS = 0.04, SECONDS_BETWEEN_REPORTS = 0.2;

/* The first line of a report, with its newline. */
enum { HEADING = 6 };

typedef struct unit_queue {
    bt_run *run;
    unsigned workers;
    bt_inputs *inputs;
    size_t inputs_sent;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t needed, stocked;
    uint64_t stock[GRANT_MAX]; /* a ring */
    size_t first, length, waiting;
    double unit_seconds; /* the seconds that a unit takes, lately; 0 until one has ended */
    char *report;
    size_t report_length, report_capacity;
    bool exhausted, finished;
    bt_status status; /* of the transport */
    bt_error error;
} unit_queue;

/* Needs the lock. */
static size_t stock_wanted(const unit_queue *self)
{
    double fill = self->unit_seconds > 0 ? STOCK_SECONDS * self->workers / self->unit_seconds : 0;
    size_t full = bt_min(self->waiting + (fill < GRANT_MAX ? (size_t)fill : GRANT_MAX), GRANT_MAX);
    return self->exhausted || self->finished || 2 * self->length >= full ? 0 : full - self->length;
}

static bool take_unit(void *context, uint64_t units, uint64_t *unit)
{
    (void)units;
    unit_queue *self = context;
    pthread_mutex_lock(&self->lock);
    for (self->waiting++; !self->length && !self->exhausted;) {
        pthread_cond_signal(&self->needed);
        pthread_cond_wait(&self->stocked, &self->lock);
    }
    self->waiting--;
    bool found = self->length > 0;
    *unit = self->stock[self->first % GRANT_MAX];
    self->first += found;
    self->length -= found;
    if (stock_wanted(self))
        pthread_cond_signal(&self->needed);
    pthread_mutex_unlock(&self->lock);
    return found;
}

static bt_status put_result(void *context, uint64_t unit, const bt_count *result, double seconds,
                            bt_error *error)
{
    unit_queue *self = context;
    char *digits = bt_count_to_text(result);
    if (!digits)
        return bt_fail_memory(error);
    pthread_mutex_lock(&self->lock);
    size_t at = bt_max(self->report_length, HEADING), room = strlen(digits) + 64;
    bt_status status = BT_RESERVE(self->report, self->report_capacity, at + room, error);
    if (status == BT_OK)
        self->report_length = at + (size_t)snprintf(self->report + at, room,
                                                    "%" PRIu64 " %.6g %s\n", unit, seconds, digits);
    self->unit_seconds = self->unit_seconds > 0 ? (3 * self->unit_seconds + seconds) / 4 : seconds;
    pthread_mutex_unlock(&self->lock);
    free(digits);
    return status;
}

static bt_status await_reply(message *reply, bt_error *error)
{
    for (double asked = messages_clock(); !messages_receive(reply);)
        BT_TRY(messages_clock() > asked + SILENT_SECONDS ? messages_fail_silent(LEADER, error)
                                                         : messages_check(error));
    return BT_OK;
}

static void send_inputs(unit_queue *self)
{
    for (const bt_input *input; (input = bt_inputs_at(self->inputs, self->inputs_sent));
         self->inputs_sent++)
        messages_send(LEADER, INPUT, input->name,
                      (size_t)(strchr(input->path, '\0') - input->name));
}

/* Needs the lock, and lets go of it while the leader answers. */
static void exchange(unit_queue *self)
{
    char heading[32], *report = self->report;
    size_t wanted = stock_wanted(self), length = self->report_length;
    assert(self->length + wanted <= GRANT_MAX);
    assert(!length || length > HEADING);
    message reply = {.kind = STOP};
    self->report = NULL;
    self->report_length = self->report_capacity = 0;
    pthread_mutex_unlock(&self->lock);
    send_inputs(self);
    snprintf(heading, sizeof heading, "%*zu\n", HEADING - 1, wanted);
    messages_send(LEADER, REPORT, length ? memcpy(report, heading, HEADING) : heading,
                  bt_max(length, HEADING));
    free(report);
    self->status = await_reply(&reply, &self->error);
    if (reply.kind == STOP)
        bt_run_cancel(self->run);
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < reply.length / sizeof(uint64_t); i++)
        self->stock[(self->first + self->length++) % GRANT_MAX] =
            ((const uint64_t *)reply.content)[i];
    self->exhausted |= reply.kind == STOP || (wanted && !reply.length);
    pthread_cond_broadcast(&self->stocked);
}

static void *communicate(void *argument)
{
    unit_queue *self = argument;
    pthread_mutex_lock(&self->lock);
    while (self->status == BT_OK && (!self->finished || self->report_length)) {
        double due = bt_machine_seconds() + SECONDS_BETWEEN_REPORTS;
        while (!self->finished && !stock_wanted(self) && bt_machine_seconds() < due)
            bt_condition_wait_briefly(&self->needed, &self->lock);
        exchange(self);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static bt_status count(unit_queue *self, bt_units *units, size_t engine, bt_error *error)
{
    pthread_t comm_thread;
    BT_TRY(bt_thread_start(&comm_thread, communicate, self, error));
    bt_status status = bt_units_count(
        units, engine, &(bt_dispatch){.context = self, .next = take_unit, .done = put_result},
        self->run, NULL, error);
    pthread_mutex_lock(&self->lock);
    self->finished = true;
    pthread_cond_signal(&self->needed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(comm_thread, NULL);
    return self->status == BT_OK ? status : bt_fail(error, self->status, "%s", self->error.message);
}

/* The first checking engine stands in for one that this machine lacks. */
static size_t find_engine(const bt_units *units, const char *name)
{
    for (size_t engine = 1; *name && bt_units_engine(units, engine); engine++)
        if (strcmp(bt_units_engine(units, engine), name) == 0)
            return engine;
    return *name != '\0';
}

/* This wait has no limit, since the leader may have a long ledger to read. */
static bt_status ask_leader(message_kind kind, const void *content, size_t length, message *reply,
                            bt_error *error)
{
    messages_send(LEADER, kind, content, length);
    while (!messages_receive(reply))
        BT_TRY(messages_check(error));
    return BT_OK;
}

static bt_status follow(bt_units *units, bt_inputs *inputs, bt_run *run, bt_error *error)
{
    hello greeting = {.fingerprint = bt_units_fingerprint(units),
                      .threads = bt_units_workers(units, run)};
    message reply;
    snprintf(greeting.engine, sizeof greeting.engine, "%s", bt_units_engine(units, 0));
    BT_TRY(ask_leader(HELLO, &greeting, sizeof greeting, &reply, error));
    if (reply.kind == STOP)
        return BT_OK;
    unit_queue self = {.run = run,
                       .workers = (unsigned)greeting.threads,
                       .inputs = inputs,
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    bt_condition_init(&self.needed);
    bt_condition_init(&self.stocked);
    char *engine;
    units->expected = strtoull(reply.content, &engine, 10);
    bt_status status = count(&self, units, find_engine(units, engine + strspn(engine, " ")), error);
    assert(!self.waiting);
    free(self.report);
    pthread_cond_destroy(&self.stocked);
    pthread_cond_destroy(&self.needed);
    pthread_mutex_destroy(&self.lock);
    return status;
}

bt_status cluster_follow(const bt_subject *subject, uint64_t wanted, bt_run *run, bt_error *error)
{
    assert(!cluster_leads());
    message reply;
    bt_units *units;
    BT_TRY(ask_leader(READY, NULL, 0, &reply, error));
    if (reply.kind == STOP)
        return BT_OK;
    BT_TRY(subject->methods->units(subject, reply.content, wanted, run, &units, error));
    bt_status status = follow(units, subject->inputs, run, error);
    bt_units_free(units);
    return status;
}

void cluster_leave(bt_status status, const bt_error *error)
{
    if (cluster_leads())
        return;
    goodbye parting = {status, {""}};
    if (status != BT_OK)
        snprintf(parting.error.message, sizeof parting.error.message, "%s", error->message);
    messages_send(LEADER, GOODBYE, &parting, sizeof parting);

    bt_error silence;
    if (messages_check(&silence) != BT_OK) /* nobody else is left to say it */
        fprintf(stderr, "backtrack: %s\n", silence.message);
}
