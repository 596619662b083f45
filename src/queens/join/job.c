/* Cuts the meet-in-the-middle join into units, and gives each of the thread pool's workers a CPU
 * worker or a GPU worker that fits its memory. The units depend on the board and the number
 * wanted, never on the machine. */
#include "queens/join/job.h"

#include "base/array.h"
#include "base/bits.h"
#include "base/random.h"
#include "base/stride.h"
#include "queens/gpu/join/gpu_worker.h"
#include "run/thread_pool.h"

#include <assert.h>
#include <stdlib.h>

enum { USUAL_UNITS = 1 << 14, PROBES = 2048, CHECKING_PAIRS = 1 << 22 };

/* In halves. One core joins two lists of the first length in about half a minute. From the second
 * on, tables are too large to keep. The third is for timing. */
static const double LONGEST = 1.5e8, SHARING = 5e4, TIMED = 3e6;
/* A cut shortens the longest slice as much as lists this many times shorter would. */
static const double GAIN_PER_CUT = 1.8;

/* One of Knuth's probes, for the number of ways to fill a half. */
static double probe_half(const bt_set *set, int half, bt_random *random)
{
    const bt_quadrant_layout *layout = set->family->layout;
    uint32_t rows = 0;
    uint64_t rising = 0, falling = 0;
    double ways = 1;
    for (int i = 0; i < layout->rows[half].count; i++)
        rows |= UINT32_C(1) << layout->rows[half].line[i];
    for (int side = 0; side < 2; side++)
        for (uint32_t rest = set->columns[half][side]; rest; rest &= rest - 1) {
            int column = layout->columns[side].line[bt_bits_first(rest)];
            int mirrored = BT_MASK_SIZE - 1 - column;
            uint32_t safe =
                layout->open[column] & rows & ~(uint32_t)(rising >> column | falling >> mirrored);
            if (!safe)
                return 0;
            ways *= bt_bits_count(safe);
            for (int skip = bt_random_below(random, bt_bits_count(safe)); skip; skip--)
                safe &= safe - 1;
            uint64_t queen = safe & -safe;
            rows ^= (uint32_t)queen, rising |= queen << column, falling |= queen << mirrored;
        }
    return ways;
}

static double probe_length(const bt_plan *plan)
{
    bt_random random = {0};
    double sum = 0;
    for (int i = 0; plan->sets && i < PROBES; i++) {
        bt_set set = bt_plan_set(plan, bt_random_next(&random) % plan->sets);
        sum += probe_half(&set, i % 2, &random);
    }
    return sum / PROBES;
}

bt_join *bt_join_new(const bt_squares *squares, const bt_kernel *kernel)
{
    bt_join *join = malloc(sizeof *join);
    if (!join)
        return NULL;
    *join = (bt_join){.kernel = kernel};
    bt_plan_init(&join->plan, squares);
    join->length = probe_length(&join->plan);
    return join;
}

static void cut_in_order(bt_join *join, uint64_t wanted, double longest)
{
    uint64_t sets = join->plan.sets, most = (uint64_t)(longest / (join->length + 1));
    join->batch = bt_max(bt_min(sets / (wanted ? wanted : USUAL_UNITS), most), 1);
    join->cuts = 0;
    for (double length = join->length; length > LONGEST; join->cuts++)
        length /= GAIN_PER_CUT;
    join->units = (sets + join->batch - 1) / join->batch << join->cuts;
    join->stride = 1;
}

bool bt_join_shares_tables(const bt_join *join)
{
    return join->length < SHARING;
}

void bt_join_cut(bt_join *join, uint64_t wanted)
{
    cut_in_order(join, wanted, LONGEST);
    if (!bt_join_shares_tables(join))
        join->stride = bt_golden_stride(join->units);
}

void bt_join_cut_for_timing(bt_join *join)
{
    cut_in_order(join, 0, TIMED);
}

uint64_t bt_join_first_set(const bt_join *join, uint64_t unit)
{
    return (bt_stride_place(unit, join->stride, join->units) >> join->cuts) * join->batch;
}

typedef struct worker {
    const bt_join *join;
    bt_cpu_worker *cpu_worker; /* one of the two */
    bt_gpu_worker *gpu_worker;
} worker;

static bt_status open_cpu_worker(worker *self, const bt_worker *place, bt_error *error)
{
    const bt_join *join = self->join;
    bt_cpu_worker_limits limits = bt_cpu_worker_limits_for(place->memory);
    limits.narrow_pairs = join->checking ? CHECKING_PAIRS : limits.narrow_pairs;
    return bt_cpu_worker_new(&join->plan, join->kernel, limits, place->stop, &self->cpu_worker,
                             error);
}

static bt_status open_gpu_worker(worker *self, const bt_join_program *program,
                                 const bt_worker *place, bt_error *error)
{
    const bt_join *join = self->join;
    bt_gpu_batch_limits limits;
    BT_TRY(bt_gpu_worker_limits_for(program->device, place->memory, &limits, error));
    limits.tuning.narrow_bits = join->checking ? 0 : limits.tuning.narrow_bits;
    limits.tuning.bucket <<= join->checking;
    return bt_gpu_worker_new(program, &join->plan, join->length, limits, place->stop,
                             &self->gpu_worker, error);
}

static bt_status open_worker(void *context, const bt_worker *place, void **scratch, bt_error *error)
{
    bt_join *join = context;
    worker *self = *scratch = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (worker){.join = join};
    const bt_gpu *gpu = bt_gpus_for_worker(join->gpus, place->number);
    bt_status status =
        gpu ? open_gpu_worker(self, &gpu->join, place, error) : open_cpu_worker(self, place, error);
    if (status != BT_OK)
        free(self);
    return status;
}

static void close_worker(void *scratch)
{
    worker *self = scratch;
    if (self->gpu_worker)
        bt_gpu_worker_free(self->gpu_worker);
    else
        bt_cpu_worker_free(self->cpu_worker);
    free(self);
}

static bt_status count_unit(void *scratch, uint64_t unit, bt_count *result, bt_error *error)
{
    const worker *self = scratch;
    const bt_join *join = self->join;
    assert(unit < join->units);
    uint64_t place = bt_stride_place(unit, join->stride, join->units);
    uint64_t first = bt_join_first_set(join, unit), solutions = 0;
    bt_slice slice = bt_slice_numbered(join->cuts, place);
    uint64_t end = bt_min(first + join->batch, join->plan.sets);
    assert(first < end);
    if (self->gpu_worker) {
        BT_TRY(bt_gpu_worker_count(self->gpu_worker, first, end, slice, &solutions, error));
        return bt_count_add_u64(result, solutions, error);
    }
    for (uint64_t set = first; set < end; set++) {
        BT_TRY(bt_cpu_worker_count(self->cpu_worker, set, slice, &solutions, error));
        BT_TRY(bt_count_add_u64(result, solutions, error));
    }
    return BT_OK;
}

static double share_done(void *context, uint64_t done)
{
    const bt_join *join = context;
    return bt_plan_share(&join->plan, (done >> join->cuts) * join->batch);
}

bt_job bt_join_job(bt_join *join)
{
    _Static_assert((int)BT_GPU_WORKER_LEAST_MEMORY <= BT_CPU_WORKER_LEAST_MEMORY,
                   "a worker may be either");
    assert(join->batch > 0); /* it has been cut */
    return (bt_job){.context = join,
                    .units = join->units,
                    .least_memory = BT_CPU_WORKER_LEAST_MEMORY,
                    .open = open_worker,
                    .close = close_worker,
                    .count = count_unit,
                    .share = join->stride == 1 ? share_done : NULL};
}
