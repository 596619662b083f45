/* Rank 0. While its own threads count, one more answers the followers. A unit is handed out once,
 * and the count is whole only when every one has come back. */
#include "cluster/mpi/post.h"

#include "base/array.h"
#include "run/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The followers, by rank. */
static struct {
    struct follower {
        enum { ABSENT, WAITING, WORKING, GONE } state;
        double heard; /* by the post's clock */
    } * ranks;
    int gone;
} roll;

static bt_status open_roll(bt_error *error)
{
    if (!roll.ranks && !(roll.ranks = calloc((size_t)post_ranks(), sizeof *roll.ranks)))
        return bt_fail_memory(error);
    return BT_OK;
}

static bool is_anyone_left(void)
{
    return roll.gone < post_ranks() - 1 && post_check(NULL) == BT_OK;
}

/* Notes who is there. A goodbye may bring a failure. */
static bt_status register_letter(const letter *received, bt_error *error)
{
    struct follower *sender = &roll.ranks[received->sender];
    const goodbye *parting = received->content;
    sender->heard = post_clock();
    sender->state = received->kind == HELLO ? WAITING : received->kind == GOODBYE ? GONE : WORKING;
    roll.gone += sender->state == GONE;
    if (sender->state != GONE || parting->status == BT_OK)
        return BT_OK;
    if (parting->status == BT_OUT_OF_TIME)
        return bt_fail(error, parting->status, "%s", parting->error.message);
    return bt_fail(error, parting->status, "rank %d: %s", received->sender, parting->error.message);
}

static bt_status check_silence(bt_error *error)
{
    for (int rank = 1; rank < post_ranks(); rank++)
        if (roll.ranks[rank].state == WORKING &&
            post_clock() > roll.ranks[rank].heard + SILENT_SECONDS)
            return post_fail_silent(rank, error);
    return BT_OK;
}

static void answer_waiting(letter_kind kind, const char *text)
{
    for (int rank = 1; rank < post_ranks(); rank++)
        if (roll.ranks[rank].state == WAITING) {
            post_send(rank, kind, text, strlen(text));
            roll.ranks[rank] = (struct follower){WORKING, post_clock()};
        }
}

/* --- Mustering --- */

static void enlist(cluster_team *team, uint64_t threads, const char *engine)
{
    size_t length = strlen(team->engines);
    team->threads += threads;
    if (!strstr(team->engines, engine))
        snprintf(team->engines + length, sizeof team->engines - length, "%s ", engine);
}

static bt_status greet(const letter *received, bt_fingerprint own, cluster_team *team,
                       bt_error *error)
{
    const hello *greeting = received->content;
    BT_TRY(register_letter(received, error));
    if (received->kind != HELLO || memcmp(&greeting->fingerprint, &own, sizeof own) != 0)
        return bt_fail(error, BT_BAD_INPUT,
                       "rank %d has another problem than rank 0; every rank needs the same "
                       "arguments and files, and none may read standard input",
                       received->sender);
    enlist(team, greeting->threads, greeting->engine);
    return BT_OK;
}

bt_status cluster_muster(const bt_units *units, const bt_run *run, cluster_team *team,
                         bt_error *error)
{
    *team = (cluster_team){0};
    enlist(team, bt_units_workers(units, run), bt_units_engine(units, 0));
    BT_TRY(open_roll(error));
    for (int present = 1; present < post_ranks();) {
        letter received;
        BT_TRY(bt_run_poll(run, error));
        BT_TRY(post_check(error));
        if (!post_receive(&received))
            continue;
        BT_TRY(greet(&received, bt_units_fingerprint(units), team, error));
        present++;
    }
    return BT_OK;
}

/* --- Counting --- */

typedef struct desk {
    const cluster_work *work;
    bt_count *result;
    atomic_bool closed;
    bool inputs_differ;

    pthread_mutex_t lock; /* guards the dispatch and the rest */
    uint64_t given, returned;
    bt_status status; /* the first failure, anywhere */
    bt_error error;
} desk;

static bool give_unit(void *context, uint64_t units, uint64_t *unit)
{
    desk *self = context;
    const bt_dispatch *dispatch = &self->work->dispatch;
    pthread_mutex_lock(&self->lock);
    bool found = dispatch->next(dispatch->context, units, unit);
    self->given += found;
    pthread_mutex_unlock(&self->lock);
    return found;
}

static bt_status take_result(void *context, uint64_t unit, const bt_count *result, double seconds,
                             bt_error *error)
{
    desk *self = context;
    const bt_dispatch *dispatch = &self->work->dispatch;
    pthread_mutex_lock(&self->lock);
    bt_status status = dispatch->done(dispatch->context, unit, result, seconds, error);
    self->returned += status == BT_OK;
    pthread_mutex_unlock(&self->lock);
    return status;
}

/* Keeps the first failure, and stops everyone for it. False once there has been one. */
static bool goes_on(desk *self, bt_status status, const bt_error *error)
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

static bt_status take_results(desk *self, char *text, bt_error *error)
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
static void grant(desk *self, int rank, uint64_t wanted)
{
    uint64_t units[GRANT_MAX], number = bt_units_number(self->work->units);
    size_t count = 0;
    pthread_mutex_lock(&self->lock);
    uint64_t fair = 1 + (self->work->count - self->given) / (8 * (uint64_t)post_ranks());
    pthread_mutex_unlock(&self->lock);
    while (count < bt_min(bt_min(wanted, fair), GRANT_MAX) &&
           give_unit(self, number, &units[count]))
        count++;
    post_send(rank, GRANT, units, count * sizeof *units);
}

static bt_status confirm_input(const desk *self, const letter *received, bt_error *error)
{
    bt_input input = {.name = received->content};
    input.digest = strchr(input.name, '\0') + 1;
    input.path = strchr(input.digest, '\0') + 1;
    bt_status status = bt_inputs_confirm(self->work->inputs, &input, error);
    if (status != BT_END)
        return status;
    return bt_fail(error, BT_BAD_INPUT,
                   "rank %d has another problem than rank 0: the input differs in the %s",
                   received->sender, input.name);
}

/* Once an input has failed, no result is taken, since it may rest on that. */
static void answer(desk *self, const letter *received)
{
    bt_error error;
    char *results;
    goes_on(self, register_letter(received, &error), &error);
    if (received->kind == INPUT) {
        bt_status status = confirm_input(self, received, &error);
        self->inputs_differ |= status != BT_OK;
        goes_on(self, status, &error);
    }
    if (received->kind != REPORT)
        return;
    uint64_t wanted = strtoull(received->content, &results, 10);
    if (!self->inputs_differ && goes_on(self, take_results(self, results, &error), &error))
        grant(self, received->sender, wanted);
    else
        post_send(received->sender, STOP, NULL, 0);
}

static void *serve(void *argument)
{
    desk *self = argument;
    for (double checked = 0; is_anyone_left();) {
        letter received;
        bt_error error;
        if (post_receive(&received))
            answer(self, &received);
        if (post_clock() > checked + 1) {
            checked = post_clock();
            goes_on(self, check_silence(&error), &error);
        }
    }
    bt_error error;
    goes_on(self, post_check(&error), &error);
    self->closed = true;
    return NULL;
}

/* Once its own threads have run out of units, the leader still keeps the time and the progress. */
static void count_and_wait(desk *self)
{
    const cluster_work *work = self->work;
    bt_dispatch shared = {self, give_unit, .done = take_result};
    bt_error error;
    bt_progress_tracker progress;
    goes_on(self, bt_units_count(work->units, work->engine, &shared, work->run, NULL, &error),
            &error);
    for (bt_progress_start(&progress, work->run); !self->closed; post_nap())
        goes_on(self, bt_progress_poll(&progress, &error), &error);
}

bt_status cluster_count(const cluster_work *work, bt_error *error)
{
    desk self = {work, bt_count_new(), .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_t server;
    if (!self.result)
        return bt_fail_memory(error);
    answer_waiting(WELCOME, work->engine ? bt_units_engine(work->units, work->engine) : "");
    bt_status status = bt_pool_start_helper(&server, serve, &self, error);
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

void leader_dismiss(void)
{
    if (open_roll(NULL) != BT_OK)
        return;
    for (answer_waiting(STOP, ""); is_anyone_left(); check_silence(NULL)) {
        letter received;
        if (!post_receive(&received))
            continue;
        register_letter(&received, NULL);
        if (received.kind != GOODBYE && received.kind != INPUT)
            post_send(received.sender, STOP, NULL, 0);
    }
    free(roll.ranks);
}
