/* Each thread is one unit of a job for the pool, and takes tasks until none is left or under way.
 */
#include "run/crew.h"

#include "base/array.h"
#include "base/machine.h"

#include <stdlib.h>

/* Between two splits of one stack. The taker makes every level again, which in a script can take
 * a microsecond. */
static const double LEAST_SECONDS = 100e-6, SECONDS_PER_LEVEL = 5e-6;

typedef struct bt_crew {
    atomic_bool wanted;
    const bt_crew_work *work;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    bt_task *tasks;
    size_t task_count, task_capacity, waiting, busy;
    bool failed;
} crew;

typedef struct member {
    bt_hand hand;
    void *scratch;
} member;

/* Needs the lock. */
static void update_wanted(crew *self)
{
    self->wanted = self->waiting > self->task_count;
}

static bt_status give(crew *self, bt_task task, bt_error *error)
{
    pthread_mutex_lock(&self->lock);
    bt_status status = BT_RESERVE(self->tasks, self->task_capacity, self->task_count + 1, error);
    if (status == BT_OK)
        self->tasks[self->task_count++] = task;
    update_wanted(self);
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    return status;
}

bool bt_hand_is_asked(bt_hand *hand, size_t depth)
{
    double now = *hand->wanted && !*hand->stop ? bt_machine_seconds() : 0;
    if (now < hand->last_split + LEAST_SECONDS + SECONDS_PER_LEVEL * (double)depth)
        return false;
    hand->last_split = now;
    return true;
}

bt_status bt_hand_give(bt_hand *hand, bt_task *task, bt_status status, bt_error *error)
{
    if (status == BT_OK && task->length && (status = give(hand->crew, *task, error)) == BT_OK)
        return BT_OK;
    free(task->items);
    return status;
}

/* BT_END when all the work is done, or another thread has a failure to tell. */
static bt_status take(bt_hand *hand, bool was_busy, bt_task *task)
{
    crew *self = hand->crew;
    pthread_mutex_lock(&self->lock);
    self->busy -= was_busy;
    self->waiting++;
    while (!self->task_count && self->busy && !self->failed && !*hand->stop) {
        update_wanted(self);
        bt_pool_wait(&self->changed, &self->lock);
    }
    self->waiting--;
    bt_status status = *hand->stop                         ? BT_CANCELLED
                       : self->task_count && !self->failed ? BT_OK
                                                           : BT_END;
    if (status == BT_OK) {
        *task = self->tasks[--self->task_count];
        self->busy++;
    } else {
        pthread_cond_broadcast(&self->changed);
    }
    update_wanted(self);
    pthread_mutex_unlock(&self->lock);
    return status;
}

static bt_status fail(crew *self, bt_status status)
{
    pthread_mutex_lock(&self->lock);
    self->failed = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->lock);
    return status;
}

static bt_status do_task(member *self, const bt_task *task, bt_count *total, bt_error *error)
{
    const bt_crew_work *work = self->hand.crew->work;
    if (!self->scratch)
        BT_TRY(work->open(work->context, &self->hand, &self->scratch, error));
    self->hand.last_split = bt_machine_seconds();
    return work->run(self->scratch, task, total, error);
}

static bt_status do_tasks(void *scratch, uint64_t unit, bt_count *total, bt_error *error)
{
    (void)unit;
    member *self = scratch;
    for (bool was_busy = false;; was_busy = true) {
        bt_task task;
        bt_status status = take(&self->hand, was_busy, &task);
        if (status != BT_OK)
            return status == BT_END ? BT_OK : status;
        status = do_task(self, &task, total, error);
        free(task.items);
        if (status != BT_OK)
            return fail(self->hand.crew, status);
    }
}

static bt_status open_member(void *context, const bt_worker *worker, void **scratch,
                             bt_error *error)
{
    crew *shared = context;
    member *self = *scratch = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (member){.hand = {shared, worker->stop, &shared->wanted, 0}};
    return BT_OK;
}

static void close_member(void *scratch)
{
    member *self = scratch;
    if (self->scratch)
        self->hand.crew->work->close(self->scratch);
    free(self);
}

bt_status bt_crew_run(const bt_crew_work *work, const bt_settings *settings, bt_count *total,
                      bt_error *error)
{
    crew self = {
        .work = work, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    bt_settings unlimited = *settings;
    unlimited.limit = 0;
    bt_job job = {&self,
                  bt_settings_threads(settings),
                  work->least_memory,
                  open_member,
                  close_member,
                  do_tasks,
                  NULL};
    bt_count_set(total, 0);
    bt_status status = give(&self, (bt_task){0}, error);
    if (status == BT_OK)
        status = bt_pool_count(&job, NULL, &unlimited, total, error);
    for (size_t i = 0; i < self.task_count; i++)
        free(self.tasks[i].items);
    free(self.tasks);
    pthread_cond_destroy(&self.changed);
    pthread_mutex_destroy(&self.lock);
    return status;
}
