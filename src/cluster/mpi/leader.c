/* The leader's side of a count under MPI, which rank 0 runs as the master of a master-worker
 * scheme. While its own threads count, one more answers the followers. A unit is handed out once,
 * and the count is whole only when every one has come back. */
#include "cluster/mpi/messages.h"

#include "base/array.h"
#include "run/progress.h"
#include "run/thread.h"
#include "run/units.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The followers, by rank. */
static struct {
    struct follower {
        /* Only one that is working has a limit on its silence. */
        enum follower_state { PREPARING, WAITING, WORKING, GONE } state;
        double heard; /* by the transport's clock */
    } * ranks;
    int gone;
} followers;

static bt_status open_followers(bt_error *error)
{
    if (!followers.ranks &&
        !(followers.ranks = calloc((size_t)messages_ranks(), sizeof *followers.ranks)))
        return bt_fail_memory(error);
    return BT_OK;
}

static bool is_anyone_left(void)
{
    return followers.gone < messages_ranks() - 1 && messages_check(NULL) == BT_OK;
}

/* Notes who is there. A goodbye may bring a failure. */
static bt_status register_message(const message *received, bt_error *error)
{
    struct follower *sender = &followers.ranks[received->sender];
    const goodbye *parting = received->content;
    sender->heard = messages_clock();
    sender->state = received->kind == READY || received->kind == HELLO ? WAITING
                    : received->kind == GOODBYE                        ? GONE
                                                                       : WORKING;
    followers.gone += sender->state == GONE;
    if (sender->state != GONE || parting->status == BT_OK)
        return BT_OK;
    if (parting->status == BT_OUT_OF_TIME)
        return bt_fail(error, parting->status, "%s", parting->error.message);
    return bt_fail(error, parting->status, "rank %d: %s", received->sender, parting->error.message);
}

static bt_status check_silence(bt_error *error)
{
    for (int rank = 1; rank < messages_ranks(); rank++)
        if (followers.ranks[rank].state == WORKING &&
            messages_clock() > followers.ranks[rank].heard + SILENT_SECONDS)
            return messages_fail_silent(rank, error);
    return BT_OK;
}

static void answer_waiting(message_kind kind, const char *text)
{
    assert(kind == SCHEME || kind == WELCOME || kind == STOP);
    for (int rank = 1; rank < messages_ranks(); rank++)
        if (followers.ranks[rank].state == WAITING) {
            messages_send(rank, kind, text, strlen(text));
            followers.ranks[rank] = (struct follower){.state = kind == SCHEME ? PREPARING : WORKING,
                                                      .heard = messages_clock()};
        }
}

/* --- Handshake --- */

static void add_to_team(cluster_team *team, uint64_t threads, const char *engine)
{
    size_t length = strlen(team->engines);
    team->threads += threads;
    if (!strstr(team->engines, engine))
        snprintf(team->engines + length, sizeof team->engines - length, "%s ", engine);
}

/* Waits for the next message from any follower. */
static bt_status receive(message *received, bt_run *run, bt_error *error)
{
    do {
        BT_TRY(bt_run_poll(run, error));
        BT_TRY(messages_check(error));
    } while (!messages_receive(received));
    return register_message(received, error);
}

static bt_status fail_other_problem(int rank, bt_error *error)
{
    return bt_fail(error, BT_BAD_INPUT,
                   "rank %d has another problem than rank 0; every rank needs the same "
                   "arguments and files, and none may read standard input",
                   rank);
}

static bt_status send_scheme(const char *scheme, bt_run *run, bt_error *error)
{
    for (int rank = 1; rank < messages_ranks(); rank++) {
        message received;
        BT_TRY(receive(&received, run, error));
        if (received.kind != READY)
            return fail_other_problem(received.sender, error);
    }
    answer_waiting(SCHEME, scheme);
    return BT_OK;
}

static bt_status handshake(const bt_units *units, bt_run *run, cluster_team *team, bt_error *error)
{
    bt_fingerprint own = bt_units_fingerprint(units);
    *team = (cluster_team){0};
    add_to_team(team, bt_units_workers(units, run), bt_units_engine(units, 0));
    for (int rank = 1; rank < messages_ranks(); rank++) {
        message received;
        BT_TRY(receive(&received, run, error));
        const hello *greeting = received.content;
        if (received.kind != HELLO || memcmp(&greeting->fingerprint, &own, sizeof own) != 0)
            return fail_other_problem(received.sender, error);
        add_to_team(team, greeting->threads, greeting->engine);
    }
    return BT_OK;
}

bt_status cluster_cut(const bt_subject *subject, const char *scheme, uint64_t wanted, bt_run *run,
                      bt_units **units, cluster_team *team, bt_error *error)
{
    assert(cluster_leads());
    BT_TRY(open_followers(error));
    /* A cut can take long, so all the ranks cut at once unless they must wait for this one's
     * choice. */
    if (!subject->has_schemes)
        BT_TRY(send_scheme(scheme, run, error));
    BT_TRY(subject->methods->units(subject, scheme, wanted, run, units, error));
    if (subject->has_schemes)
        BT_TRY(send_scheme(bt_units_scheme(*units), run, error));
    return handshake(*units, run, team, error);
}

/* --- Counting --- */

typedef struct server_state {
    const cluster_work *work;
    bt_count *result;
    atomic_bool closed;
    bool inputs_differ;

    pthread_mutex_t lock; /* guards the dispatch and the rest */
    uint64_t given, returned;
    bt_status status; /* the first failure, anywhere */
    bt_error error;
} server_state;

static bool give_unit(void *context, uint64_t units, uint64_t *unit)
{
    server_state *self = context;
    const bt_dispatch *dispatch = &self->work->dispatch;
    pthread_mutex_lock(&self->lock);
    bool found = dispatch->next(dispatch->context, units, unit);
    self->given += found;
    assert(self->given <= self->work->count);
    pthread_mutex_unlock(&self->lock);
    return found;
}

static bt_status take_result(void *context, uint64_t unit, const bt_count *result, double seconds,
                             bt_error *error)
{
    server_state *self = context;
    const bt_dispatch *dispatch = &self->work->dispatch;
    pthread_mutex_lock(&self->lock);
    bt_status status = dispatch->done(dispatch->context, unit, result, seconds, error);
    self->returned += status == BT_OK;
    pthread_mutex_unlock(&self->lock);
    return status;
}

/* Keeps the first failure, and stops everyone for it. False once there has been one. */
static bool note_status(server_state *self, bt_status status, const bt_error *error)
{
    pthread_mutex_lock(&self->lock);
    if (status != BT_OK && self->status == BT_OK) {
        self->status = status;
        self->error = *error;
        bt_run_cancel(self->work->run);
    }
    bool sound = self->status == BT_OK;
    pthread_mutex_unlock(&self->lock);
    return sound;
}

static bt_status take_results(server_state *self, char *text, bt_error *error)
{
    for (char *rest, *line = strtok_r(text, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        uint64_t unit = strtoull(line, &line, 10);
        double seconds = strtod(line, &line);
        BT_TRY(bt_count_parse(self->result, line + 1, error));
        BT_TRY(take_result(self, unit, self->result, seconds, error));
    }
    return BT_OK;
}

/* Grants shrink towards the end, so that no rank is left with much when the others have none. */
static void grant(server_state *self, int rank, uint64_t wanted)
{
    uint64_t units[GRANT_MAX], number = bt_units_number(self->work->units);
    size_t count = 0;
    pthread_mutex_lock(&self->lock);
    uint64_t fair = 1 + (self->work->count - self->given) / (8 * (uint64_t)messages_ranks());
    pthread_mutex_unlock(&self->lock);
    while (count < bt_min(bt_min(wanted, fair), GRANT_MAX) &&
           give_unit(self, number, &units[count]))
        count++;
    messages_send(rank, GRANT, units, count * sizeof *units);
}

static bt_status confirm_input(const server_state *self, const message *received, bt_error *error)
{
    bt_input input = {.name = received->content};
    input.digest = strchr(input.name, '\0') + 1;
    input.path = strchr(input.digest, '\0') + 1;
    bool differs;
    BT_TRY(bt_inputs_confirm(self->work->inputs, &input, &differs, error));
    if (!differs)
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT,
                   "rank %d has another problem than rank 0: the input differs in the %s",
                   received->sender, input.name);
}

/* Once an input has failed, no result is taken, since it may rest on that. */
static void answer(server_state *self, const message *received)
{
    bt_error error;
    char *results;
    note_status(self, register_message(received, &error), &error);
    if (received->kind == INPUT) {
        bt_status status = confirm_input(self, received, &error);
        self->inputs_differ |= status != BT_OK;
        note_status(self, status, &error);
    }
    if (received->kind != REPORT)
        return;
    uint64_t wanted = strtoull(received->content, &results, 10);
    if (!self->inputs_differ && note_status(self, take_results(self, results, &error), &error))
        grant(self, received->sender, wanted);
    else
        messages_send(received->sender, STOP, NULL, 0);
}

static void *serve(void *argument)
{
    server_state *self = argument;
    for (double checked = 0; is_anyone_left();) {
        message received;
        bt_error error;
        if (messages_receive(&received))
            answer(self, &received);
        if (messages_clock() > checked + 1) {
            checked = messages_clock();
            note_status(self, check_silence(&error), &error);
        }
    }
    bt_error error;
    note_status(self, messages_check(&error), &error);
    self->closed = true;
    return NULL;
}

/* Once its own threads have run out of units, the leader still keeps the time and the progress. */
static void count_and_wait(server_state *self)
{
    const cluster_work *work = self->work;
    bt_dispatch shared = {.context = self, .next = give_unit, .done = take_result};
    bt_error error;
    bt_progress_tracker progress;
    note_status(self, bt_units_count(work->units, work->engine, &shared, work->run, NULL, &error),
                &error);
    for (bt_progress_start(&progress, work->run); !self->closed; messages_sleep())
        note_status(self, bt_progress_poll(&progress, &error), &error);
}

bt_status cluster_count(const cluster_work *work, bt_error *error)
{
    assert(followers.ranks);
    assert(work->dispatch.next && work->dispatch.done);
    server_state self = {.work = work, .result = bt_count_new(), .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_t server;
    if (!self.result)
        return bt_fail_memory(error);
    char welcome[24 + ENGINE_NAME_SIZE];
    work->units->expected = work->count / (uint64_t)messages_ranks() + 1;
    snprintf(welcome, sizeof welcome, "%" PRIu64 " %s", work->units->expected,
             work->engine ? bt_units_engine(work->units, work->engine) : "");
    answer_waiting(WELCOME, welcome);
    bt_status status = bt_thread_start(&server, serve, &self, error);
    if (status == BT_OK) {
        count_and_wait(&self);
        pthread_join(server, NULL);
    }
    bt_count_free(self.result);
    pthread_mutex_destroy(&self.lock);
    if (status != BT_OK || (self.returned == work->count && !self.inputs_differ))
        return status;
    if (self.status == BT_OK)
        return bt_fail(error, BT_SYSTEM_ERROR, "a rank left without the results of its units");
    return bt_fail(error, self.status, "%s", self.error.message);
}

static void stop_followers(void)
{
    if (open_followers(NULL) != BT_OK)
        return;
    for (answer_waiting(STOP, ""); is_anyone_left(); check_silence(NULL)) {
        message received;
        if (!messages_receive(&received))
            continue;
        register_message(&received, NULL);
        if (received.kind != GOODBYE && received.kind != INPUT)
            messages_send(received.sender, STOP, NULL, 0);
    }
    free(followers.ranks);
}

void cluster_finish(void)
{
    if (cluster_leads())
        stop_followers();
    messages_close();
}
