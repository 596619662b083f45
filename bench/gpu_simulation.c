/* Counts the steps of the colour split's kernels, and the lanes that are busy in them, as a GPU
 * with warps of 32 would run them. It needs any OpenCL device, and PoCL will do. It times nothing.
 *
 * Usage: gpu-simulation SAMPLES N...
 *
 * A team here is a whole group of 32. On a GPU four such teams share a group's tickets, so each
 * group here gets a quarter of the usual nodes and tickets. */
#include "base/array.h"
#include "base/fail.h"
#include "base/random.h"
#include "queens/gpu/colours/worker.h"
#include "queens/gpu/devices.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEAMS_IN_A_GROUP = 4, LOCAL_MEMORY = 48 << 10, MEMORY = 1 << 30 };

typedef struct totals {
    bt_search_figures sum;
    double squares; /* of the samples' steps */
} totals;

static double sum_of(const double steps[BT_PHASES])
{
    return steps[BT_ROOT_PHASE] + steps[BT_SEARCH_PHASE] + steps[BT_TALLY_PHASE];
}

/* Each sample is a block from its own stretch of the pairs of row sets. */
static bt_status sample(bt_gpu_colour_worker *worker, const bt_colour_plan *plan, uint64_t samples,
                        totals *found, bt_error *error)
{
    static bt_colour_block block;
    bt_random random = {0};
    for (uint64_t i = 0; i < samples; i++) {
        bt_search_figures own;
        bt_colour_plan_block_of_pair(
            plan, (i * plan->pairs + bt_random_next(&random) % plan->pairs) / samples, &block);
        BT_TRY(bt_gpu_colour_worker_simulate(worker, &block, bt_random_next(&random), &own, error));
        double scale =
            (double)plan->pairs / (double)(samples * block.counts[BT_EVEN] * block.counts[BT_ODD]);
        found->sum.placements += scale * own.placements;
        for (size_t phase = 0; phase < BT_PHASES; phase++) {
            found->sum.team_steps[phase] += scale * own.team_steps[phase];
            found->sum.item_steps[phase] += scale * own.item_steps[phase];
        }
        found->squares += pow(scale * sum_of(own.item_steps), 2);
    }
    return BT_OK;
}

static void print_steps(double items, double teams)
{
    printf("  %8.2e  %3.0f%%", items, 100 * items / BT_WARP / teams);
}

/* The error is one standard error of all the steps. */
static void print_row(int size, const totals *found, uint64_t samples)
{
    const bt_search_figures *sum = &found->sum;
    double steps = sum_of(sum->item_steps);
    printf("%2d  %10.2e", size, sum->placements);
    for (size_t phase = 0; phase < BT_PHASES; phase++)
        print_steps(sum->item_steps[phase], sum->team_steps[phase]);
    print_steps(steps, sum_of(sum->team_steps));
    printf("  %4.1f%%\n", 100 * sqrt(found->squares - steps * steps / (double)samples) / steps);
    fflush(stdout);
}

static bt_status simulate(bt_colour_program program, int size, uint64_t samples, bt_error *error)
{
    bt_colour_plan plan;
    bt_gpu_colour_limits limits;
    bt_gpu_colour_worker *worker = NULL;
    totals found = {0};
    BT_TRY(bt_gpu_colour_limits_for(program.device, MEMORY, &limits, error));
    limits.tasks.nodes /= TEAMS_IN_A_GROUP;
    limits.tasks.tickets /= TEAMS_IN_A_GROUP;
    bt_status status = bt_colour_plan_open_empty(&plan, size, error);
    if (status == BT_OK)
        status = bt_gpu_colour_worker_new(program, &plan, limits, NULL, &worker, error);
    if (status == BT_OK)
        status = sample(worker, &plan, samples, &found, error);
    if (status == BT_OK)
        print_row(size, &found, samples);
    bt_gpu_colour_worker_free(worker);
    bt_colour_plan_close(&plan);
    return status;
}

static bt_status simulate_all(bt_device device, char **arguments, bt_error *error)
{
    bt_colour_programs programs = {.device = &device, .simulated = true};
    bt_colour_program program;
    uint64_t samples = strtoull(*arguments, NULL, 10);
    device.local_memory = bt_min(device.local_memory, LOCAL_MEMORY);
    bt_status status = bt_colour_programs_get(
        &programs, (bt_variant){BT_TEAM_GROUP, BT_TALLY_LOOP, BT_WARP}, &program, error);
    printf(
        " n  placements     roots  busy    search  busy   tallies  busy       all  busy  error\n");
    while (status == BT_OK && *++arguments) {
        long size = strtol(*arguments, NULL, 10);
        status =
            samples > 1 && samples < 1000000 && size >= 12 && size <= BT_MASK_SIZE
                ? simulate(program, (int)size, samples, error)
                : bt_fail(error, BT_BAD_INPUT, "SAMPLES is from 2 to 999999, and N from 12 to 32");
    }
    bt_colour_programs_close(&programs);
    return status;
}

int main(int argc, char **argv)
{
    bt_error error = {"usage: gpu-simulation SAMPLES N..."};
    bt_devices *devices = NULL;
    bt_status status = argc > 2 ? bt_devices_find(&devices, &error) : BT_BAD_INPUT;
    if (status == BT_OK)
        status = devices->list.count
                     ? simulate_all(devices->list.devices[0], argv + 1, &error)
                     : bt_fail(&error, BT_SYSTEM_ERROR, "%s", bt_devices_trouble(devices));
    bt_devices_free(devices);
    if (status != BT_OK)
        fprintf(stderr, "%s\n", error.message);
    return status == BT_OK ? 0 : 2;
}
