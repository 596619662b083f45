/* Probe k draws on the seed and k alone. Probes go in batches, which are the units of a job, and
 * only an unbroken run of batches from the first counts. That also keeps a deadline from favouring
 * short probes. */
#include "estimate/parallel_probes.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/machine.h"
#include "base/reserved.h"

#include <stdlib.h>

/* Batches start with one probe, in case probes are slow, and double every so often. */
enum { BATCHES_PER_SIZE = 64, DOUBLINGS = 8, WINDOW = 1024 };

static const double PILOT_SHARE = 0.25, LONGEST_PILOT = 600;

typedef struct shared_probes {
    const bt_probe_method *method;
    bt_probing probing;
    bt_settings settings;
    _Atomic double share;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t moved;
    bt_probe_totals *all;
    uint64_t merged; /* batches */
    bool enough;
    bt_probe_totals waiting[WINDOW]; /* by batch; one without probes has not ended */
} shared_probes;

typedef struct member {
    shared_probes *shared;
    const bt_worker *worker;
    void *scratch;
} member;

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
        self->share = self->probing.probes ? all->nodes.count / (double)self->probing.probes
                                           : (double)all->effort / (double)self->probing.tries;
    pthread_cond_broadcast(&self->moved);
}

/* BT_END once no more probes are wanted. */
static bt_status submit(const member *self, uint64_t batch, const bt_probe_totals *taken)
{
    shared_probes *shared = self->shared;
    pthread_mutex_lock(&shared->lock);
    while (batch >= shared->merged + WINDOW && !shared->enough && !bt_worker_stopped(self->worker))
        bt_pool_wait(&shared->moved, &shared->lock);
    if (batch < shared->merged + WINDOW)
        shared->waiting[batch % WINDOW] = *taken;
    merge_waiting(shared);
    bt_status status = shared->enough ? BT_END : BT_OK;
    pthread_mutex_unlock(&shared->lock);
    return status;
}

static bt_status do_batch(void *scratch, uint64_t batch, bt_count *unused, bt_error *error)
{
    (void)unused;
    const member *self = scratch;
    const shared_probes *shared = self->shared;
    uint64_t most = shared->probing.probes ? shared->probing.probes : UINT64_MAX;
    uint64_t end = bt_min(probes_before(batch + 1), most);
    bt_probe_totals taken = {0};
    for (uint64_t probe = probes_before(batch); probe < end; probe++) {
        bt_random random = {bt_hash_word(bt_hash_word(shared->probing.seed) + probe)};
        bt_sample sample;
        BT_TRY(shared->method->probe(self->scratch, &random, &sample, error));
        bt_running_mean_add(&taken.solutions, sample.solutions);
        bt_running_mean_add(&taken.nodes, sample.nodes);
        bt_running_mean_add(&taken.tries, sample.tries);
        taken.hits += sample.solutions.value > 0;
        taken.effort += sample.effort;
    }
    return taken.nodes.count > 0 ? submit(self, batch, &taken) : BT_END;
}

static void close_member(void *scratch)
{
    member *self = scratch;
    if (self->scratch)
        self->shared->method->close(self->scratch);
    free(self);
}

static bt_status open_member(void *context, const bt_worker *worker, void **scratch,
                             bt_error *error)
{
    shared_probes *shared = context;
    member *self = *scratch = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (member){shared, worker, NULL};
    bt_status status = shared->method->open(shared->method->context, worker, &self->scratch, error);
    if (status != BT_OK)
        close_member(self);
    return status;
}

static double share_done(void *context, uint64_t done)
{
    (void)done;
    const shared_probes *self = context;
    double limit = self->settings.time_limit, share = self->share;
    double spent = limit > 0 ? 1 - (self->settings.deadline - bt_machine_seconds()) / limit : 0;
    return spent > share ? spent : share;
}

bt_status bt_probes_run(const bt_probe_method *method, const bt_estimate_budget *budget,
                        bt_probe_totals *totals, bt_estimate *estimate, bt_error *error)
{
    BT_TRY(BT_CHECK_RESERVED(bt_probing, &budget->probing, error));
    shared_probes *self = malloc(sizeof *self);
    bt_count *unused = bt_count_new();
    bt_status status = self && unused ? BT_OK : bt_fail_memory(error);
    *totals = (bt_probe_totals){0};
    if (status == BT_OK) {
        *self = (shared_probes){method, budget->probing, budget->probes, .all = totals,
                                .lock = PTHREAD_MUTEX_INITIALIZER};
        bt_pool_condition_init(&self->moved);
        bt_job job = {self,         BT_UNITS_UNKNOWN, method->least_memory, open_member,
                      close_member, do_batch,         .share = share_done};
        status = bt_pool_count(&job, NULL, &self->settings, unused, error);
        pthread_cond_destroy(&self->moved);
        pthread_mutex_destroy(&self->lock);
    }
    bt_count_free(unused);
    free(self);
    *estimate = (bt_estimate){bt_running_mean_guess(&totals->solutions),
                              bt_running_mean_guess(&totals->nodes),
                              .probes = (uint64_t)totals->nodes.count, .hits = totals->hits};
    return status == BT_OUT_OF_TIME && estimate->probes ? BT_OK : status;
}
