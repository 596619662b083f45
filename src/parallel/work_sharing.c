/* Each thread is one unit of a job for the pool, and takes tasks until none is left or under way.
 * A unit of the work is handed in when the last of its tasks ends. */
#include "parallel/work_sharing.h"

#include "base/array.h"
#include "base/machine.h"

#include <stdlib.h>

/* Between two splits of one stack. The taker makes every level again, which in a script can take
 * a microsecond. */
static const double LEAST_SECONDS = 100e-6, SECONDS_PER_LEVEL = 5e-6;

/* One that is under way. */
typedef struct bt_crew_unit {
    uint64_t number;
    size_t tasks; /* waiting or running */
    double seconds;
    bt_count *result;
    struct bt_crew_unit *next;
} unit;

typedef struct parcel {
    bt_task task;
    unit *unit;
} parcel;

typedef struct bt_crew {
    atomic_bool wanted;
    const bt_crew_work *work;
    bt_dispatch dispatch;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    parcel *tasks;
    size_t task_count, task_capacity, waiting, busy;
    unit *units; /* a list, in which those without tasks are spare */
    uint64_t taken;
    bool failed, all_taken;
} crew;

typedef struct member {
    bt_hand hand;
    void *scratch;
    bt_choices path;
    bt_count *found;
} member;

/* Needs the lock. */
static void update_wanted(crew *self)
{
    self->wanted = self->waiting > self->task_count;
}

static bt_status give(crew *self, parcel task, bt_error *error)
{
    pthread_mutex_lock(&self->lock);
    bt_status status = BT_RESERVE(self->tasks, self->task_capacity, self->task_count + 1, error);
    if (status == BT_OK) {
        self->tasks[self->task_count++] = task;
        task.unit->tasks++;
    }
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
    if (status == BT_OK && task->length &&
        (status = give(hand->crew, (parcel){*task, hand->unit}, error)) == BT_OK)
        return BT_OK;
    free(task->items);
    return status;
}

/* Needs the lock. */
static bt_status begin_unit(crew *self, unit **begun, bt_error *error)
{
    const bt_frontier *frontier = self->work->frontier;
    uint64_t number;
    BT_TRY(bt_dispatch_next(&self->dispatch, frontier ? frontier->units.number : 1, &self->taken,
                            &number, error));
    unit **link = &self->units;
    while (*link && (*link)->tasks)
        link = &(*link)->next;
    if ((!*link && !(*link = calloc(1, sizeof **link))) ||
        (!(*link)->result && !((*link)->result = bt_count_new())))
        return bt_fail_memory(error);
    *begun = *link;
    **begun = (unit){number, 1, 0, (*link)->result, (*link)->next};
    bt_count_set((*begun)->result, 0);
    return BT_OK;
}

/* Needs the lock. BT_END when all the work is done, or another thread has a failure to tell. A new
 * unit comes with an empty task. */
static bt_status await_task(crew *self, bt_hand *hand, bt_task *task, bt_error *error)
{
    while (!self->failed && !*hand->stop) {
        if (self->task_count) {
            *task = self->tasks[--self->task_count].task;
            hand->unit = self->tasks[self->task_count].unit;
            return BT_OK;
        }
        bt_status status = self->all_taken ? BT_END : begin_unit(self, &hand->unit, error);
        self->all_taken = status == BT_END;
        if (status != BT_END || !self->busy)
            return status;
        update_wanted(self);
        bt_pool_wait(&self->changed, &self->lock);
    }
    return *hand->stop ? BT_CANCELLED : BT_END;
}

static bt_status take(bt_hand *hand, bt_task *task, bt_error *error)
{
    crew *self = hand->crew;
    pthread_mutex_lock(&self->lock);
    self->waiting++;
    bt_status status = await_task(self, hand, task, error);
    self->waiting--;
    if (status == BT_OK)
        self->busy++;
    else
        pthread_cond_broadcast(&self->changed);
    update_wanted(self);
    pthread_mutex_unlock(&self->lock);
    return status;
}

static bt_status end_task(crew *self, unit *of, const bt_count *found, double seconds,
                          bt_error *error)
{
    pthread_mutex_lock(&self->lock);
    bt_status status = bt_count_add(of->result, found, error);
    of->seconds += seconds;
    if (status == BT_OK && !--of->tasks && self->dispatch.done)
        status =
            self->dispatch.done(self->dispatch.context, of->number, of->result, of->seconds, error);
    self->busy--;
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

/* BT_END for a lone solution, unless it is known to be a whole subtree. */
static bt_status describe_unit(member *self, bt_task *task, bt_error *error)
{
    const bt_crew_work *work = self->hand.crew->work;
    bt_status status =
        bt_frontier_path(work->frontier, self->hand.unit->number, &self->path, error);
    if (status != BT_OK && !(status == BT_END && work->frontier->problem.never_extends))
        return status;
    for (size_t i = 0; i < self->path.length; i++)
        BT_TRY(work->descend(work->frontier, (size_t)self->path.items[i], task, error));
    return BT_OK;
}

static bt_status do_task(member *self, bt_task *task, bt_count *total, bt_error *error)
{
    const bt_crew_work *work = self->hand.crew->work;
    if (!self->scratch)
        BT_TRY(work->open(work->context, &self->hand, &self->scratch, error));
    double started = self->hand.last_split = bt_machine_seconds();
    bt_status status = work->frontier && !task->length ? describe_unit(self, task, error) : BT_OK;
    bt_count_set(self->found, status == BT_END);
    if (status != BT_END)
        BT_TRY(status == BT_OK ? work->run(self->scratch, task, self->found, error) : status);
    BT_TRY(bt_count_add(total, self->found, error));
    return end_task(self->hand.crew, self->hand.unit, self->found, bt_machine_seconds() - started,
                    error);
}

static bt_status do_tasks(void *scratch, uint64_t thread, bt_count *total, bt_error *error)
{
    (void)thread;
    member *self = scratch;
    bt_status status;
    for (bt_task task = {0}; (status = take(&self->hand, &task, error)) == BT_OK;
         task = (bt_task){0}) {
        status = do_task(self, &task, total, error);
        free(task.items);
        if (status != BT_OK)
            return fail(self->hand.crew, status);
    }
    return status == BT_END ? BT_OK : fail(self->hand.crew, status);
}

static bt_status open_member(void *context, const bt_worker *worker, void **scratch,
                             bt_error *error)
{
    crew *shared = context;
    member *self = *scratch = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (member){{shared, worker->stop, &shared->wanted, 0, NULL}, .found = bt_count_new()};
    if (self->found)
        return BT_OK;
    free(self);
    return bt_fail_memory(error);
}

static void close_member(void *scratch)
{
    member *self = scratch;
    if (self->scratch)
        self->hand.crew->work->close(self->scratch);
    bt_count_free(self->found);
    free(self->path.items);
    free(self);
}

bt_status bt_crew_run(const bt_crew_work *work, const bt_settings *settings, bt_count *total,
                      bt_error *error)
{
    crew self = {.work = work,
                 .dispatch = work->dispatch ? *work->dispatch : (bt_dispatch){0},
                 .lock = PTHREAD_MUTEX_INITIALIZER};
    bt_pool_condition_init(&self.changed);
    bt_settings unlimited = *settings;
    unlimited.limit = 0;
    bt_job job = {&self,
                  bt_settings_threads(settings),
                  work->least_memory,
                  open_member,
                  close_member,
                  do_tasks,
                  .share = NULL};
    bt_status status = bt_pool_count(&job, NULL, &unlimited, total, error);
    for (size_t i = 0; i < self.task_count; i++)
        free(self.tasks[i].task.items);
    for (unit *next; self.units; self.units = next) {
        next = self.units->next;
        bt_count_free(self.units->result);
        free(self.units);
    }
    free(self.tasks);
    pthread_cond_destroy(&self.changed);
    pthread_mutex_destroy(&self.lock);
    return status;
}
