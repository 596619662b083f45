/* Knuth's estimator on all threads. Probe k depends on the seed and k alone. Probes go in batches,
 * and only an unbroken run of batches from the first counts. That keeps the result independent of
 * the threads, and keeps a deadline from favouring short probes. */
#include "estimate/parallel_probes.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/machine.h"
#include "base/reserved.h"
#include "run/thread.h"

#include <assert.h>
#include <stdlib.h>

/* Batches start with one probe, in case probes are slow, and double every so often. */
enum { BATCHES_PER_SIZE = 64, DOUBLINGS = 8, WINDOW = 1024 };

static const double PILOT_SHARE = 0.25, LONGEST_PILOT = 600;

typedef struct shared_probes {
    const bt_probe_method *method;
    bt_probing probing;
    bt_progress_tracker progress;
    _Atomic uint64_t next_batch;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t moved;
    bt_probe_totals *all;
    uint64_t merged; /* batches */
    bool enough;
    bt_probe_totals waiting[WINDOW]; /* by batch; one without probes has not ended */
} shared_probes;

bt_estimate_budget bt_estimate_budget_of(const bt_probing *probing, const bt_run *run)
{
    bt_estimate_budget made = {probing ? *probing : (bt_probing){0}, bt_run_settings(run), 0};
    double seconds = made.probes.time_limit > 0 ? made.probes.time_limit : BT_PROBING_SECONDS;
    if (made.probes.time_limit <= 0 && !made.probing.probes && !made.probing.tries) {
        made.probes.time_limit = seconds;
        made.probes.deadline = bt_machine_seconds() + seconds;
    }
    made.probes.limit = 0;
    made.pilot_seconds =
        seconds * PILOT_SHARE < LONGEST_PILOT ? seconds * PILOT_SHARE : LONGEST_PILOT;
    return made;
}

bt_settings bt_estimate_budget_pilot(const bt_estimate_budget *budget, double share)
{
    bt_settings made = budget->probes;
    made.time_limit = share * budget->pilot_seconds;
    made.deadline = bt_machine_seconds() + made.time_limit;
    made.report = NULL;
    return made;
}

bt_settings bt_estimate_budget_sampling(const bt_estimate_budget *budget)
{
    bool by_the_clock = !budget->probing.probes && !budget->probing.tries;
    return bt_estimate_budget_pilot(
        budget, by_the_clock ? 0.7 * budget->probes.time_limit / budget->pilot_seconds : 0.9);
}

static uint64_t probes_before(uint64_t batch)
{
    uint64_t doublings = bt_min(batch / BATCHES_PER_SIZE, DOUBLINGS);
    return ((batch - (doublings - 1) * BATCHES_PER_SIZE) << doublings) - BATCHES_PER_SIZE;
}

/* Needs the lock. */
static void merge_waiting(shared_probes *self)
{
    bt_probe_totals *all = self->all, *next;
    while (!self->enough && (next = &self->waiting[self->merged % WINDOW])->nodes.count > 0) {
        bt_running_mean_merge(&all->solutions, &next->solutions);
        bt_running_mean_merge(&all->nodes, &next->nodes);
        bt_running_mean_merge(&all->tries, &next->tries);
        all->hits += next->hits;
        all->effort += next->effort;
        *next = (bt_probe_totals){0};
        self->merged++;
        self->enough = self->probing.tries && all->effort >= self->probing.tries;
    }
    if (self->probing.probes || self->probing.tries)
        self->progress.share = self->probing.probes
                                   ? all->nodes.count / (double)self->probing.probes
                                   : (double)all->effort / (double)self->probing.tries;
    self->progress.done = (uint64_t)all->nodes.count;
    pthread_cond_broadcast(&self->moved);
}

/* Says whether more probes are wanted. */
static bool submit(shared_probes *self, const bt_worker *worker, uint64_t batch,
                   const bt_probe_totals *taken)
{
    assert(taken->nodes.count > 0 && "an empty batch would look unfinished");
    pthread_mutex_lock(&self->lock);
    assert(batch >= self->merged);
    while (batch >= self->merged + WINDOW && !self->enough && !bt_worker_stopped(worker))
        bt_condition_wait_briefly(&self->moved, &self->lock);
    assert(batch >= self->merged + WINDOW || self->waiting[batch % WINDOW].nodes.count == 0);
    if (batch < self->merged + WINDOW)
        self->waiting[batch % WINDOW] = *taken;
    merge_waiting(self);
    bool wanted = !self->enough;
    pthread_mutex_unlock(&self->lock);
    return wanted;
}

static bt_status probe_batch(const shared_probes *self, void *scratch, uint64_t batch,
                             bt_probe_totals *taken, bt_error *error)
{
    uint64_t most = self->probing.probes ? self->probing.probes : UINT64_MAX;
    uint64_t end = bt_min(probes_before(batch + 1), most);
    for (uint64_t probe = probes_before(batch); probe < end; probe++) {
        bt_random random = {bt_hash_word(bt_hash_word(self->probing.seed) + probe)};
        bt_sample sample;
        BT_TRY(self->method->probe(scratch, &random, &sample, error));
        bt_running_mean_add(&taken->solutions, sample.solutions);
        bt_running_mean_add(&taken->nodes, sample.nodes);
        bt_running_mean_add(&taken->tries, sample.tries);
        taken->hits += sample.solutions.value > 0;
        taken->effort += sample.effort;
    }
    return BT_OK;
}

static bt_status run_worker(void *context, const bt_worker *worker, bt_error *error)
{
    shared_probes *self = context;
    void *scratch = NULL;
    bt_status status = self->method->open(self->method->context, worker, &scratch, error);
    while (status == BT_OK && !bt_worker_stopped(worker)) {
        uint64_t batch = self->next_batch++;
        bt_probe_totals taken = {0};
        status = probe_batch(self, scratch, batch, &taken, error);
        if (status == BT_OK && !(taken.nodes.count > 0 && submit(self, worker, batch, &taken)))
            break;
    }
    if (scratch)
        self->method->close(scratch);
    return status;
}

/* The probes end with their number or their time, whichever comes first. */
static double share_done(void *context, uint64_t done)
{
    (void)done;
    const bt_progress_tracker *progress = context;
    double limit = progress->settings.time_limit, share = progress->share;
    double spent = limit > 0 ? 1 - (progress->settings.deadline - bt_machine_seconds()) / limit : 0;
    return spent > share ? spent : share;
}

bt_status bt_probes_run(const bt_probe_method *method, const bt_estimate_budget *budget,
                        bt_probe_totals *totals, bt_estimate *estimate, bt_error *error)
{
    *totals = (bt_probe_totals){0};
    BT_TRY(BT_CHECK_RESERVED(bt_probing, &budget->probing, error));
    shared_probes *self = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (shared_probes){.method = method,
                            .probing = budget->probing,
                            .all = totals,
                            .lock = PTHREAD_MUTEX_INITIALIZER};
    bt_progress_start_with(&self->progress, budget->probes);
    self->progress.find_share = share_done;
    self->progress.context = &self->progress;
    bt_condition_init(&self->moved);

    bt_pool_work work = {.main = run_worker, .context = self, .least_memory = method->least_memory};
    bt_status status = bt_pool_run(&work, &self->progress, error);
    pthread_cond_destroy(&self->moved);
    pthread_mutex_destroy(&self->lock);
    free(self);
    *estimate = (bt_estimate){.solutions = bt_running_mean_guess(&totals->solutions),
                              .nodes = bt_running_mean_guess(&totals->nodes),
                              .probes = (uint64_t)totals->nodes.count,
                              .hits = totals->hits};
    return status == BT_OUT_OF_TIME && estimate->probes ? BT_OK : status;
}
