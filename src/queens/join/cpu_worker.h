/* A CPU worker counts the sets of a join's plan on one thread, within a limit of memory. */
#ifndef BT_QUEENS_JOIN_CPU_WORKER_H
#define BT_QUEENS_JOIN_CPU_WORKER_H

#include "base/stop.h"
#include "queens/join/plan.h"
#include "queens/join/slice.h"
#include "queens/kernels/kernel.h"

enum { BT_CPU_WORKER_LEAST_MEMORY = 4 << 20 };

/* How a worker spends its memory. These change the speed of a set, never its result. */
typedef struct bt_cpu_worker_limits {
    size_t list;   /* halves held for each of top and bottom; more make several tasks */
    int cuts;      /* how deep to slice lists that are too long, before taking them in parts */
    size_t narrow; /* narrow words of each list */
    uint64_t narrow_pairs; /* longer lists are split as wide words */
    size_t piece;          /* placements taken at a time; at most `list` */
    size_t table;          /* placements in one table */
    size_t kept_bytes;     /* tables kept for later sets */
} bt_cpu_worker_limits;

/* For at least BT_CPU_WORKER_LEAST_MEMORY. */
bt_cpu_worker_limits bt_cpu_worker_limits_for(size_t memory);

typedef struct bt_cpu_worker bt_cpu_worker;

/* `plan` and `stop` must outlive it. */
bt_status bt_cpu_worker_new(const bt_plan *plan, const bt_kernel *kernel,
                            bt_cpu_worker_limits limits, bt_stop *stop, bt_cpu_worker **cpu_worker,
                            bt_error *error);
void bt_cpu_worker_free(bt_cpu_worker *cpu_worker);

/* What a slice of a set adds to the number of solutions. BT_CANCELLED soon after a stop is
 * requested. */
bt_status bt_cpu_worker_count(bt_cpu_worker *cpu_worker, uint64_t set, bt_slice slice,
                              uint64_t *result, bt_error *error);

#endif
