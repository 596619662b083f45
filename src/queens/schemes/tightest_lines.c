/* The scheme "tightest lines 1": forward checking that branches on the row or column with the
 * fewest open squares. A unit is a subtree of that search, and the dom/wdeg solver counts it. */
#include "queens/schemes/tightest_lines.h"

#include "base/digest.h"
#include "base/fail.h"
#include "parallel/reference_count.h"
#include "queens/csp/domains.h"
#include "queens/csp/restarts.h"
#include "queens/schemes/cost_model.h"

#include <assert.h>

typedef struct counter {
    bt_queens_counter common;
    bt_residual residual;
    bt_csp_solver solver;
    bt_units *subtrees; /* once it has been cut */
} counter;

static bool applies(const bt_queens_analysis *analysis, uint64_t limit)
{
    (void)limit;
    return !analysis->infeasible;
}

static bt_status open_counter(bt_queens_counter *common, const bt_settings *settings,
                              bt_error *error)
{
    counter *self = (counter *)common;
    self->solver.residual = &self->residual;
    self->solver.group = bt_queens_classes(&common->analysis);
    return bt_residual_open(&self->residual, common->board, settings, error);
}

static void close_counter(bt_queens_counter *common)
{
    bt_units_free(((counter *)common)->subtrees);
    bt_residual_close(&((counter *)common)->residual);
}

static bt_status cost(const bt_queens_counter *common, double *nanoseconds, bt_error *error)
{
    return bt_queens_solver_cost(&((const counter *)common)->residual, nanoseconds, error);
}

static bt_status count(bt_queens_counter *common, const bt_settings *settings, bt_count *total,
                       bt_error *error)
{
    return bt_csp_solve(&((counter *)common)->solver, settings, total, error);
}

typedef struct repeated_search {
    bt_csp_solver *solver;
    bt_progress_tracker progress;
} repeated_search;

static bt_status search_for_pass(void *context, bt_radix_pass *pass, bt_error *error)
{
    repeated_search *self = context;
    self->solver->pass = pass;
    self->solver->progress = &self->progress;
    return bt_csp_solve(self->solver, &self->progress.settings, NULL, error);
}

/* The solver's order depends on its threads, so a descent could not repeat it. */
static bt_status sample(bt_queens_counter *common, const bt_sample_request *request,
                        const bt_settings *settings, bt_error *error)
{
    repeated_search search = {.solver = &((counter *)common)->solver};
    bt_progress_start_with(&search.progress, *settings);
    bt_radix_source source = {.context = &search,
                              .search = search_for_pass,
                              .memory = search.progress.settings.memory / 4};
    search.progress.settings.memory -= source.memory;
    return bt_radix_select_sample(&source, request, settings, error);
}

/* The probes know neither the weights nor the dual bound, so this tends to be too high. */
static bt_status forecast(bt_queens_counter *common, const bt_estimate_budget *budget,
                          bt_count_time *time, bt_error *error)
{
    (void)budget;
    const counter *self = (counter *)common;
    double nodes;
    BT_TRY(bt_residual_probe(&self->residual, &nodes, error));
    double factor = nodes / (double)(self->solver.nodes + 1);
    time->seconds = bt_guess_scaled(time->seconds, factor < 1 ? 1 : factor < 1e90 ? factor : 1e90);
    time->extrapolated = true;
    return BT_OK;
}

static bt_status cut(bt_queens_counter *common, uint64_t wanted, bt_run *run, bt_units *units,
                     bt_error *error)
{
    counter *self = (counter *)common;
    bt_problem problem = bt_residual_problem(&self->residual);
    BT_TRY(bt_frontier_new(&problem, wanted, true, run, &self->subtrees, error));
    units->number = self->subtrees->number;
    units->divisor = 1;
    units->engines[0] = "weighted";
    units->engines[1] = self->solver.group ? "reseeded" : "plain";
    units->bytes = self->subtrees->bytes;
    units->fingerprint = bt_units_fingerprint(self->subtrees);
    bt_queens_counter_digest(common, &units->fingerprint);
    /* These two zeros are part of the stored format. */
    bt_digest_word(&units->fingerprint, 0);
    bt_digest_word(&units->fingerprint, 0);
    return BT_OK;
}

/* The reference count knows nothing of symmetry classes, so those are checked by the solver with
 * another seed, which makes it branch differently. */
static bt_status count_units(bt_queens_counter *common, size_t engine, const bt_dispatch *dispatch,
                             const bt_settings *settings, bt_count *sum, bt_error *error)
{
    counter *self = (counter *)common;
    bt_csp_solver *solver = &self->solver;
    assert(self->subtrees);
    solver->frontier = (const bt_frontier *)self->subtrees;
    solver->dispatch = dispatch;
    solver->seed = (uint64_t)engine << 32;
    return engine && !solver->group
               ? bt_reference_count(solver->frontier, NULL, dispatch, settings, sum, error)
               : bt_csp_solve(solver, settings, sum, error);
}

const bt_queens_scheme bt_tightest_lines = {
    .name = "tightest lines 1",
    .bytes = sizeof(counter),
    .pilot_share = 1,
    .applies = applies,
    .open = open_counter,
    .close = close_counter,
    .cost = cost,
    .count = count,
    .sample = sample,
    .forecast = forecast,
    .cut = cut,
    .count_units = count_units,
};
