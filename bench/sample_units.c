/* Times random units of an empty board on one thread, to tune boards too large to count whole.
 * Each unit builds its own tables, which a full run shares, so small boards come out too slow.
 *
 * Usage: sample-units N UNITS [MEGABYTES [KERNEL]] */
#include "base/machine.h"
#include "base/random.h"
#include "queens/join/job.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct sample {
    bt_random random;
    long left;
} sample;

static bool next_random(void *context, uint64_t units, uint64_t *unit)
{
    sample *self = context;
    *unit = bt_random_next(&self->random) % units;
    return self->left-- > 0;
}

static bt_status time_sample(bt_join *join, long units, bt_run *run, bt_count *total,
                             bt_error *error)
{
    bt_job job = bt_join_job(join);
    sample taken = {.left = units};
    double started = bt_machine_seconds();
    bt_status status =
        bt_job_count(&job, &(bt_dispatch){&taken, next_random, NULL}, run, total, error);
    double each = (bt_machine_seconds() - started) / (double)units;
    uint64_t found = 0;
    if (status == BT_OK && bt_count_to_u64(total, &found))
        printf("%ld of %" PRIu64 " units: %.3g s each, so about %.3g s and %.3g solutions in all\n",
               units, job.units, each, each * (double)job.units,
               (double)found / (double)units * (double)job.units);
    return status;
}

static long argument(int argc, char **argv, int index)
{
    return index < argc ? strtol(argv[index], NULL, 10) : 0;
}

int main(int argc, char **argv)
{
    long size = argument(argc, argv, 1), units = argument(argc, argv, 2);
    const bt_kernel *kernel;
    bt_error error = {"usage: sample-units N UNITS [MEGABYTES [KERNEL]], with N from 4 to 32"};
    if (size < 4 || size > BT_QUEENS_COUNT_MAX || units < 1 ||
        bt_kernel_find(argc > 4 ? argv[4] : NULL, &kernel, &error) != BT_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    bt_squares squares = bt_squares_all((int)size);
    bt_join *join = bt_join_new(&squares, kernel);
    bt_run *run = bt_run_new();
    bt_count *total = bt_count_new();
    bt_status status = bt_fail(&error, BT_OUT_OF_MEMORY, "out of memory");
    if (join && run && total) {
        bt_run_set_threads(run, 1);
        bt_run_set_memory(run, (size_t)argument(argc, argv, 3) << 20);
        status = time_sample(join, units, run, total, &error);
    }
    if (status != BT_OK)
        fprintf(stderr, "%s\n", error.message);
    bt_count_free(total);
    bt_run_free(run);
    free(join);
    return status != BT_OK;
}
