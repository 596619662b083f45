/* Counts solutions, by the join or by the complete search. Which one depends on the input alone. */
#include "queens/count.h"

#include "base/bits.h"
#include "base/count.h"
#include "base/fail.h"
#include "base/reserved.h"
#include "run/job.h"

#include <stdlib.h>

/* The search stops at the very solution, and the join only after a unit. */
enum { SEARCH_LIMIT_MAX = 1 << 20, SHORT_UNITS_SIZE_MAX = 24 };

/* A device wants much at a time. Where no ledger fixes the units, they are this few for each. */
enum { UNITS_PER_GPU_WORKER = 64 };

/* Nanoseconds. */
enum { VISIT = 36, HALF = 15 };

/* The join visits every set of rows for every set of columns, however few squares are open. On a
 * sparse board that alone can cost more than the whole search. */
static double join_cost(const bt_join *join)
{
    const bt_plan *plan = &join->plan;
    uint64_t visits = 0;
    for (int i = 0; i < plan->family_count; i++) {
        bt_set set = bt_plan_set(plan, plan->families[i].first);
        visits += set.family->sets * bt_subsets_count(set.family->layout->rows[BT_TOP].count,
                                                      bt_bits_count(set.columns[0][0]));
    }
    return VISIT * (double)visits + HALF * join->length * (double)plan->sets;
}

/* The solutions that a turn fixes. Three quarters of a turn fix what one quarter does. */
static bt_status add_fixed(bt_queens_method *self, int turn, uint64_t wanted,
                           const bt_settings *settings, bt_error *error)
{
    if (!(self->analysis.group.members >> turn & 1))
        return BT_OK;
    size_t at = self->sequence.length++;
    self->turns[at] = (bt_rotation_invariant){self->analysis.squares, turn};
    self->turn_trees[at] =
        (bt_depth_split){.problem = bt_rotation_invariant_problem(&self->turns[at])};
    self->sequence.jobs[at].doubled = turn == BT_QUARTER_TURN;
    return bt_depth_split_cut(&self->tree_jobs[at], &self->turn_trees[at], (wanted + 15) / 16,
                              settings, &self->sequence.jobs[at].job, error);
}

/* Burnside's lemma: the classes are the mean number of solutions that a symmetry fixes. A
 * reflection fixes none that has two queens. */
bt_status bt_queens_method_cut(bt_queens_method *method, uint64_t wanted,
                               const bt_settings *settings, bt_error *error)
{
    method->sequence = (bt_job_sequence){0};
    method->divisor = (uint32_t)bt_bits_count(method->analysis.group.members);
    if (!method->join)
        return BT_OK;
    bt_join_cut(method->join, settings->limit ? UINT64_MAX : wanted);
    method->sequence.jobs[method->sequence.length++].job = bt_join_job(method->join);
    BT_TRY(add_fixed(method, BT_HALF_TURN, wanted, settings, error));
    return add_fixed(method, BT_QUARTER_TURN, wanted, settings, error);
}

static bool may_join(const bt_queens_analysis *analysis, uint64_t limit)
{
    return analysis->masked && analysis->squares.size > 1 &&
           (!limit || (limit > SEARCH_LIMIT_MAX && analysis->squares.size <= SHORT_UNITS_SIZE_MAX));
}

bt_status bt_queens_method_open(bt_queens_method *method, const bt_queens *board,
                                const bt_queens_options *options, const bt_settings *settings,
                                bt_error *error)
{
    const bt_kernel *kernel = NULL;
    double search_cost;
    *method = (bt_queens_method){.with_cpus = options && options->with_cpus};
    BT_TRY(BT_CHECK_RESERVED(bt_queens_options, options, error));
    BT_TRY(bt_kernel_find(options ? options->kernel : NULL, &kernel, error));
    BT_TRY(bt_queens_analyse(&method->analysis, board, options && options->unique, error));
    if (may_join(&method->analysis, settings->limit)) {
        if (!(method->join = bt_join_new(&method->analysis.squares, kernel)))
            return bt_fail_memory(error);
        method->join->devices = options ? options->devices : NULL;
        if (bt_queens_is_empty(board))
            return BT_OK;
        BT_TRY(bt_queens_search_cost(board, &search_cost, error));
        if (join_cost(method->join) <= search_cost)
            return BT_OK;
        free(method->join);
        method->join = NULL;
    }
    if (method->analysis.infeasible)
        return BT_OK;
    method->solver =
        (bt_csp_solver){&method->residual, .group = bt_queens_classes(&method->analysis)};
    return bt_residual_open(&method->residual, board, settings, error);
}

void bt_queens_method_close(bt_queens_method *method)
{
    free(method->join);
    bt_residual_close(&method->residual);
}

unsigned bt_queens_method_workers(const bt_queens_method *method, unsigned threads)
{
    unsigned gpu_workers = method->join ? bt_join_gpu_workers(method->join) : 0;
    return gpu_workers + (!gpu_workers || method->with_cpus ? threads : 0);
}

/* Fewer threads only take longer, but a device that was asked for must not be left idle. */
bt_status bt_queens_method_run(bt_queens_method *method, const bt_dispatch *dispatch,
                               const bt_settings *settings, bt_count *sum, bt_error *error)
{
    bt_job job = bt_job_sequence_job(&method->sequence);
    size_t needed = job.least_memory * bt_settings_threads(settings);
    if (bt_queens_method_workers(method, 0) && needed > bt_settings_memory(settings))
        return bt_fail_budget(error, needed);
    return bt_job_run(&job, dispatch, settings, sum, error);
}

bt_status bt_queens_divide_by_symmetries(bt_count *total, uint32_t divisor, bt_error *error)
{
    if (bt_count_divide(total, divisor))
        return bt_fail(error, BT_SYSTEM_ERROR,
                       "the solutions that the %u symmetries fix do not add up to a multiple of "
                       "that; this is a fault in backtrack or in the hardware",
                       divisor);
    return BT_OK;
}

bt_status bt_queens_method_count(bt_queens_method *method, const bt_settings *settings,
                                 bt_count *total, bt_error *error)
{
    if (method->solver.residual)
        return bt_csp_solve(&method->solver, settings, total, error);
    unsigned gpu_workers = method->with_cpus ? 0 : bt_queens_method_workers(method, 0);
    BT_TRY(bt_queens_method_cut(method, (uint64_t)UNITS_PER_GPU_WORKER * gpu_workers, settings,
                                error));
    bt_settings scaled = *settings;
    scaled.threads = bt_queens_method_workers(method, bt_settings_threads(settings));
    if (__builtin_mul_overflow(settings->limit, method->divisor, &scaled.limit))
        scaled.limit = 0;
    BT_TRY(bt_queens_method_run(method, NULL, &scaled, total, error));
    BT_TRY(bt_queens_divide_by_symmetries(total, method->divisor, error));
    return settings->limit && bt_count_clipped(total) >= settings->limit ? BT_LIMIT_REACHED : BT_OK;
}

bt_status bt_queens_check_countable(const bt_queens *board, bt_error *error)
{
    if (bt_queens_is_empty(board) && board->size > BT_QUEENS_COUNT_MAX)
        return bt_fail(error, BT_BAD_INPUT,
                       "an empty board can be counted up to size %d, not %d; give some queens "
                       "first, or ask for one solution",
                       BT_QUEENS_COUNT_MAX, board->size);
    return BT_OK;
}

static bt_status count(const bt_queens *board, const bt_queens_options *options,
                       const bt_settings *settings, bt_count *total, bt_error *error)
{
    BT_TRY(bt_queens_check_countable(board, error));
    bt_queens_method method;
    bt_status status = bt_queens_method_open(&method, board, options, settings, error);
    if (status == BT_OK)
        status = bt_queens_method_count(&method, settings, total, error);
    bt_queens_method_close(&method);
    return status;
}

bt_status bt_queens_count(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                          bt_count *total, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    return bt_settings_conclude(&settings, count(board, options, &settings, total, error), total);
}

bt_status bt_queens_is_joined(const bt_queens *board, const bt_queens_options *options, bt_run *run,
                              bool *joined, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    bt_queens_method method;
    BT_TRY(bt_queens_check_countable(board, error));
    bt_status status = bt_queens_method_open(&method, board, options, &settings, error);
    *joined = method.join != NULL;
    bt_queens_method_close(&method);
    return status;
}
