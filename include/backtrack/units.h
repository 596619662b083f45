/* A count cut into numbered units, for runs that are recorded, resumed or spread over machines.
 *
 * The units depend on the input and on `wanted` alone. So the results of any runs that have the
 * same fingerprint may be put together: the count is the sum of one result for each unit, divided
 * by the divisor. queens.h and cover.h cut their own counts. */
#ifndef BACKTRACK_UNITS_H
#define BACKTRACK_UNITS_H

#include <backtrack/run.h>

BT_BEGIN_API

enum { BT_UNITS_WANTED_MAX = 10000000 };

/* For one call at a time. Whatever was cut must outlive it. */
typedef struct bt_units bt_units;

/* `wanted` is roughly the number of units, or 0 to suit the size of the search. The fingerprint
 * covers the top of the tree and some random paths, so it cannot tell all problems apart. */
bt_status bt_problem_units(const bt_problem *problem, uint64_t wanted, bt_run *run,
                           bt_units **units, bt_error *error);
void bt_units_free(bt_units *units);

/* It can be 0, and then so is the count. */
uint64_t bt_units_number(const bt_units *units);
uint32_t bt_units_divisor(const bt_units *units);
/* The name and version of the way in which they were cut. */
const char *bt_units_scheme(const bt_units *units);

typedef struct bt_fingerprint {
    uint64_t words[2];
} bt_fingerprint;

/* Of the input and the cut. It guards against mistakes, not against forgery. */
bt_fingerprint bt_units_fingerprint(const bt_units *units);

/* The name of engine 0, 1, ..., and NULL past the last. The first is for counting. The others, of
 * which there is at least one, come to the same results in other ways and are for checking it. */
const char *bt_units_engine(const bt_units *units, size_t engine);

/* How many units are under way at once, at most: the run's threads, unless there are devices. */
unsigned bt_units_workers(const bt_units *units, const bt_run *run);

/* As bt_job_count: `sum` is that of the units that `dispatch` chose, and is not divided. It may be
 * NULL. The run's limit plays no part. */
bt_status bt_units_count(bt_units *units, size_t engine, const bt_dispatch *dispatch, bt_run *run,
                         bt_count *sum, bt_error *error);

BT_END_API

#endif
