/* Work on many threads, with progress, cancellation and budgets.
 *
 * A unit is a numbered piece of a count that depends on the input alone: never on threads, memory
 * or kernel. A job is a set of units, and a run holds the settings under which jobs are done. */
#ifndef BACKTRACK_RUN_H
#define BACKTRACK_RUN_H

#include <backtrack/count.h>
#include <backtrack/search.h>

BT_BEGIN_API

enum { BT_THREADS_MAX = 4096 };

/* A run does one call at a time, and may be used again. Where a call only reads a run, NULL
 * stands for the defaults. */
typedef struct bt_run bt_run;

/* NULL without memory. */
bt_run *bt_run_new(void);
void bt_run_free(bt_run *run);

/* In each of these four setters, 0 restores the default. */

/* Default: the CPUs that this process may use. Fewer start if units or memory are short. */
void bt_run_set_threads(bt_run *run, unsigned threads);
/* For all threads together. Default: half of what this process may use. */
void bt_run_set_memory(bt_run *run, size_t bytes);
/* Counted from this call, so set it again for each use. Default, and below 0: none. */
void bt_run_set_time_limit(bt_run *run, double seconds);
/* Counting and listing stop at this many solutions, with BT_LIMIT_REACHED. So does a game's
 * list, but not its count. Default: none. */
void bt_run_set_limit(bt_run *run, uint64_t solutions);

/* These three bear on bt_problem_count, _list, _sample and _solve and their variants, and the first
 * also on bt_problem_units. The first two need a problem with costs, and whole ones if it has
 * subproblems. */

/* Only the solutions whose costs are from `least` to `most`. Default: -INFINITY and INFINITY. */
void bt_run_set_cost_limits(bt_run *run, double least, double most);
/* Only the solutions of the best cost, among those. */
void bt_run_set_optimal(bt_run *run, bool optimal);
/* Solving tries the choices in a random order, which the seed repeats. Default: NULL, for the
 * rules' own order. */
void bt_run_set_seed(bt_run *run, const uint64_t *seed);

unsigned bt_run_threads(const bt_run *run);
size_t bt_run_memory(const bt_run *run);
/* The nodes that searches of problems have entered, in all the calls that have ended. */
uint64_t bt_run_nodes(const bt_run *run);

/* `units` is known only in a job that has a fixed number of them: bt_job_count if the job gives it,
 * a count of queens that is joined, and bt_units_count by a problem's "plain" engine. It is then
 * the whole job's, even if a dispatch takes only a part. In any other call it is BT_UNITS_UNKNOWN,
 * and `units_done` counts that call's own steps, such as tries, probes or positions. */
typedef struct bt_progress {
    uint64_t units_done;
    uint64_t units;
    double share; /* an estimate of the work done, from 0 to 1; 0 if there is none */
    double seconds;
    /* While the best cost is being sought: the best so far, and one that no solution can beat. */
    bool has_best, has_bound;
    double best, bound;
} bt_progress;

/* `report` is called about ten times a second, on the thread that started the job. */
typedef void bt_progress_report(void *context, const bt_progress *progress);
void bt_run_on_progress(bt_run *run, bt_progress_report *report, void *context);

/* Ends the call under way, and every later one, with BT_CANCELLED. Safe from any thread and from
 * a signal handler. It ignores NULL. */
void bt_run_cancel(bt_run *run);

/* BT_CANCELLED or BT_OUT_OF_TIME once work must end, for rules that can take long. */
bt_status bt_run_poll(const bt_run *run, bt_error *error);

/* --- Any problem, on all threads --- */

/* `total` is the answer on BT_OK, the limit on BT_LIMIT_REACHED, and zero otherwise. A problem
 * with keys or subproblems has its subtrees remembered, as far as the memory goes. */
bt_status bt_problem_count(const bt_problem *problem, bt_run *run, bt_count *total,
                           bt_error *error);

/* Hears of each cost that occurs, in ascending order, once all are counted. Returning false ends
 * the call with BT_CANCELLED. The run's limit on solutions does not apply. */
typedef bool bt_cost_visit(void *context, double cost, const bt_count *solutions);
bt_status bt_problem_count_by_cost(const bt_problem *problem, bt_run *run, bt_cost_visit *visit,
                                   void *context, bt_error *error);

/* Hears of each depth from 0, as far as `depth` or the deepest node, once all are counted: the
 * nodes of the plain rules' tree, and the solutions among them. Returning false ends the call with
 * BT_CANCELLED. The run's settings for costs and its limit on solutions do not apply. */
typedef bool bt_level_visit(void *context, size_t depth, const bt_count *nodes,
                            const bt_count *solutions);
bt_status bt_problem_count_by_depth(const bt_problem *problem, size_t depth, bt_run *run,
                                    bt_level_visit *visit, void *context, bt_error *error);

/* Receives solutions, which it may not keep, one at a time, on any of the run's threads. On one
 * thread they come in the search's order. Returning false ends the call with BT_CANCELLED. */
typedef bool bt_solution_visit(void *context, const bt_choice *choices, size_t length);
bt_status bt_problem_list(const bt_problem *problem, bt_run *run, bt_solution_visit *visit,
                          void *context, bt_error *error);

/* The same, with the cost of each solution. */
typedef bool bt_costed_visit(void *context, const bt_choice *choices, size_t length, double cost);
bt_status bt_problem_list_with_costs(const bt_problem *problem, bt_run *run, bt_costed_visit *visit,
                                     void *context, bt_error *error);

/* Visits `samples` solutions on the caller's thread, each drawn uniformly and independently. The
 * seed repeats them with any threads and memory. Without costs, each cost is 0. BT_END if there is
 * no solution. The run's limit on solutions does not apply. */
bt_status bt_problem_sample(const bt_problem *problem, uint64_t samples, uint64_t seed, bt_run *run,
                            bt_costed_visit *visit, void *context, bt_error *error);

typedef struct bt_solution {
    bool found;
    bt_choice *choices; /* for the caller to free(), whatever the status */
    size_t length;
    double cost; /* if the problem has costs */
    bt_reserved reserved[2];
} bt_solution;

/* One solution, and the best if there are costs. BT_END if there is none. If a budget ends or
 * the run is cancelled, `solution` has the best so far, if any, which is not proved. */
bt_status bt_problem_solve(const bt_problem *problem, bt_run *run, bt_solution *solution,
                           bt_error *error);

/* --- Jobs of your own --- */

#define BT_UNITS_UNKNOWN UINT64_MAX

/* One thread's view of the job under way. */
typedef struct bt_worker bt_worker;
/* This worker's part of the memory budget. */
size_t bt_worker_memory(const bt_worker *worker);
/* Once this is true, a unit under way should return BT_CANCELLED soon. */
bool bt_worker_stopped(const bt_worker *worker);

typedef struct bt_job {
    void *context;
    uint64_t units;      /* or BT_UNITS_UNKNOWN: until `count` returns BT_END */
    size_t least_memory; /* what one worker needs */
    /* Called on each worker's own thread, before and after its units. */
    bt_status (*open)(void *context, const bt_worker *worker, void **scratch, bt_error *error);
    void (*close)(void *scratch);
    /* `result` arrives as zero. */
    bt_status (*count)(void *scratch, uint64_t unit, bt_count *result, bt_error *error);
    /* Optional, for units of uneven cost: the share of the work in the first `done`. */
    double (*share)(void *context, uint64_t done);
    bt_reserved reserved[4];
} bt_job;

/* Where units come from and where their results go, for a caller that takes a part of a job or
 * records it. Both are called under one lock, and either may be NULL. */
typedef struct bt_dispatch {
    void *context;
    /* The next unit to do, below `units`; false when there is none. Default: all, in order. */
    bool (*next)(void *context, uint64_t units, uint64_t *unit);
    /* Hears of whole units only. `seconds` is that of all the threads that worked on it. */
    bt_status (*done)(void *context, uint64_t unit, const bt_count *result, double seconds,
                      bt_error *error);
    bt_reserved reserved[2];
} bt_dispatch;

/* Adds up the results of a job's units. `dispatch` may be NULL. `total` is as for
 * bt_problem_count. */
bt_status bt_job_count(const bt_job *job, const bt_dispatch *dispatch, bt_run *run, bt_count *total,
                       bt_error *error);

BT_END_API

#endif
