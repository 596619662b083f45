/* Cuts a block into tiles that fit the device, and runs the kernels on each. A tile's sum is taken
 * only if every group has ended, no entry is too large, and the tables add up to the placements
 * that were tallied. */
#include "queens/gpu/colours/worker.h"

#include "base/array.h"
#include "base/fail.h"
#include "base/machine.h"
#include "queens/gpu/fitness.h"
#include "queens/gpu/launcher.h"

#include <assert.h>
#include <stdlib.h>

enum {
    FIXED_BYTES = 1 << 20, /* all but the tables */
    MOST_TABLE_BYTES = 1 << 30,
    BYTES_PER_COMPUTE_UNIT = 8 << 20, /* more lanes in a tile would gain nothing */
    GROUP_NODES = 400000,
    GROUP_TICKETS = 256,
    GROUP_COST = 2000, /* of one that finds nothing to do, in nodes */
};

struct bt_gpu_colour_worker {
    bt_colour_program program;
    const bt_colour_plan *plan;
    bt_gpu_colour_limits limits;
    bt_launcher launcher;
    bt_entry_order order;

    /* Of the tile that the device has. */
    bt_gpu_tile tile;
    double nodes[2];
    bt_tile_descriptor descriptor;
    bt_tile_report report;
};

/* --- Opening --- */

bt_status bt_gpu_colour_limits_for(const bt_device *device, size_t memory,
                                   bt_gpu_colour_limits *limits, bt_error *error)
{
    BT_TRY(bt_gpu_share_memory(device, &memory, error));
    *limits = (bt_gpu_colour_limits){
        .tables =
            bt_min(bt_min(memory - FIXED_BYTES, device->allocation), MOST_TABLE_BYTES) / 4 * 4,
        .counters = SIZE_MAX,
        .tasks = {.siblings = BT_SIBLINGS_MAX, .nodes = GROUP_NODES, .tickets = GROUP_TICKETS}};
    return BT_OK;
}

/* The longest tables have about a third of that many entries on a mirrored plan, and a fifth on
 * others. So they are all cut into parts. */
bt_gpu_colour_limits bt_gpu_colour_limits_to_check(bt_gpu_colour_limits limits,
                                                   const bt_colour_plan *plan)
{
    limits.counters = ((size_t)1 << (plan->squares.size + 1) / 2) / (plan->mirrored ? 4 : 7) + 1;
    limits.tasks = (bt_task_sizes){.siblings = 3,
                                   .nodes = 0.7 * limits.tasks.nodes,
                                   .tickets = limits.tasks.tickets / 8 + 1,
                                   .bias = 253};
    return limits;
}

bt_status bt_gpu_colour_worker_new(bt_colour_program program, const bt_colour_plan *plan,
                                   bt_gpu_colour_limits limits, bt_stop *stop,
                                   bt_gpu_colour_worker **worker, bt_error *error)
{
    bt_gpu_colour_worker *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->program = program, self->plan = plan, self->limits = limits;
    self->limits.counters = bt_min(limits.counters, bt_colour_program_counters(&program));
    self->launcher = (bt_launcher){.device = program.device,
                                   .stop = stop,
                                   .report_buffer = BT_REPORT_BUFFER,
                                   .report = &self->report};
    bt_status status = bt_queue_new(program.program, &self->launcher.queue, error);
    if (status == BT_OK)
        *worker = self;
    else
        free(self);
    return status;
}

bt_status bt_gpu_colour_worker_for(bt_colour_program program, const bt_colour_plan *plan,
                                   size_t memory, bool checking, bt_stop *stop,
                                   bt_gpu_colour_worker **worker, bt_error *error)
{
    bt_gpu_colour_limits limits;
    BT_TRY(bt_gpu_colour_limits_for(program.device, memory, &limits, error));
    if (checking)
        limits = bt_gpu_colour_limits_to_check(limits, plan);
    return bt_gpu_colour_worker_new(program, plan, limits, stop, worker, error);
}

void bt_gpu_colour_worker_free(bt_gpu_colour_worker *worker)
{
    if (!worker)
        return;
    bt_queue_free(worker->launcher.queue);
    bt_entry_order_close(&worker->order);
    free(worker);
}

/* --- Tiles --- */

static bt_status open_block(bt_gpu_colour_worker *self, const bt_colour_block *block,
                            bt_gpu_tile *whole, bt_error *error)
{
    bt_entry_order *order = &self->order;
    *whole = (bt_gpu_tile){bt_colour_tile_of(block), block->group->odd_columns,
                           (size_t)block->group->lanes};
    if (order->of == block->group->of)
        return BT_OK;
    BT_TRY(bt_entry_order_make(order, self->plan, block->group->of, self->limits.counters, error));
    BT_TRY(bt_launcher_send(&self->launcher, BT_PARTS_BUFFER, order->parts,
                            order->part_count * sizeof *order->parts, error));
    return bt_launcher_send(&self->launcher, BT_TERMS_BUFFER, order->terms,
                            order->term_count * sizeof *order->terms, error);
}

static uint64_t bytes_of(const bt_gpu_colour_worker *self, bt_gpu_tile tile)
{
    return (uint64_t)bt_gpu_tile_tables(tile) * sizeof(uint32_t) *
           (self->order.entries[BT_BLACK] + self->order.entries[BT_WHITE]);
}

static bool is_too_large(const bt_gpu_colour_worker *self, bt_gpu_tile tile)
{
    uint64_t bytes = bytes_of(self, tile),
             useful = (uint64_t)BYTES_PER_COMPUTE_UNIT * self->program.device->info.compute_units;
    return (bytes > self->limits.tables && bt_gpu_tile_tables(tile) > 1) ||
           (bytes > useful && tile.lanes > 1);
}

/* Lanes share no search, so they are the first to be parted. */
static bt_gpu_tile halve(bt_gpu_tile *tile)
{
    bt_gpu_tile second = *tile;
    if (tile->lanes == 1) {
        second.rows = bt_colour_tile_halve(&tile->rows);
    } else {
        tile->lanes /= 2;
        second.odd_columns += tile->lanes;
        second.lanes -= tile->lanes;
    }
    return second;
}

static bt_status begin_report(bt_gpu_colour_worker *self, bt_error *error)
{
    return bt_launcher_begin(&self->launcher, sizeof self->report, sizeof self->report, error);
}

static bt_status load_tile(bt_gpu_colour_worker *self, bt_gpu_tile tile, bt_error *error)
{
    size_t bytes = (size_t)bytes_of(self, tile);
    self->tile = tile;
    bt_tile_descriptor_write(&self->descriptor, self->plan, &self->order, tile, self->limits.tasks,
                             self->nodes);
    BT_TRY(bt_launcher_send(&self->launcher, BT_TILE_BUFFER, &self->descriptor,
                            sizeof self->descriptor, error));
    BT_TRY(bt_launcher_clear(&self->launcher, BT_TABLES_BUFFER, bytes,
                             bt_max(bytes, self->limits.tables), error));
    return begin_report(self, error);
}

/* A tile has a pass for each part of its tables, and then one that multiplies them. */
typedef struct pass {
    bt_launch launch;
    bt_group_range range;
} pass;

static pass pass_of(const bt_gpu_colour_worker *self, size_t number)
{
    if (number == self->order.part_count) {
        uint32_t groups = (uint32_t)bt_gpu_tile_tables(self->tile);
        return (pass){bt_colour_program_multiply(&self->program),
                      {0, groups, groups * (double)(GROUP_COST + self->order.term_count)}};
    }
    const bt_table_part *part = &self->order.parts[number];
    const bt_colour_descriptor *colour = &self->descriptor.colours[part->colour];
    uint32_t groups = colour->searches * colour->slices;
    pass made = {bt_colour_program_tally(&self->program, part->entries,
                                         bt_max(colour->second.queens, 2) - 1),
                 {0, groups, groups * (GROUP_COST + self->nodes[part->colour])}};
    made.launch.numbers[0] = (uint32_t)number;
    return made;
}

/* --- Summing --- */

static bt_status check_report(const bt_gpu_colour_worker *self, bt_error *error)
{
    const bt_tile_report *report = &self->report;
    BT_TRY(bt_launcher_check(&self->launcher, report->groups, error));
    if (report->overflowed)
        return bt_device_fail(
            self->program.device, BT_SYSTEM_ERROR,
            "made a table with an entry that would overflow its sums; count this unit on CPUs",
            error);
    if (BT_WIDE_VALUE(report->entries) != BT_WIDE_VALUE(report->placements))
        return bt_device_fail(self->program.device, BT_SYSTEM_ERROR,
                              "cannot be trusted: its tables do not add up to the placements that "
                              "it made; check its cooling and its driver, or leave it out",
                              error);
    return BT_OK;
}

static bt_status sum_tile(bt_gpu_colour_worker *self, bt_gpu_tile tile, bt_block_sum *sum,
                          bt_error *error)
{
    while (is_too_large(self, tile))
        BT_TRY(sum_tile(self, halve(&tile), sum, error));
    BT_TRY(load_tile(self, tile, error));
    for (size_t number = 0; number <= self->order.part_count; number++) {
        pass next = pass_of(self, number);
        BT_TRY(bt_launcher_run(&self->launcher, next.launch, next.range, error));
    }
    BT_TRY(check_report(self, error));
    *sum += BT_WIDE_VALUE(self->report.sum[0]) +
            ((bt_block_sum)BT_WIDE_VALUE(self->report.sum[1]) << 32);
    return BT_OK;
}

bt_status bt_gpu_colour_worker_sum(bt_gpu_colour_worker *worker, const bt_colour_block *block,
                                   bt_block_sum *sum, bt_error *error)
{
    bt_gpu_tile whole;
    *sum = 0;
    BT_TRY(open_block(worker, block, &whole, error));
    return sum_tile(worker, whole, sum, error);
}

/* --- Sampling --- */

/* `scale` is how many times as large the block is. */
static bt_status load_random_tile(bt_gpu_colour_worker *self, const bt_colour_block *block,
                                  bt_random *random, double *scale, bt_error *error)
{
    bt_gpu_tile tile;
    BT_TRY(open_block(self, block, &tile, error));
    *scale = (double)bt_gpu_tile_tables(tile);
    while (is_too_large(self, tile)) {
        bt_gpu_tile second = halve(&tile);
        tile = bt_random_below(random, 2) ? second : tile;
    }
    *scale /= (double)bt_gpu_tile_tables(tile);
    BT_TRY(load_tile(self, tile, error));
    return bt_queue_wait(self->launcher.queue, error);
}

/* In a real count, the buffers have long been there, and other workers hide the host's part. */
bt_status bt_gpu_colour_worker_time(bt_gpu_colour_worker *worker, const bt_colour_block *block,
                                    uint64_t seed, double *seconds, bt_error *error)
{
    bt_random random = {seed};
    double scale;
    BT_TRY(load_random_tile(worker, block, &random, &scale, error));
    double started = bt_machine_seconds();
    BT_TRY(bt_queue_clear(worker->launcher.queue, BT_TABLES_BUFFER,
                          (size_t)bytes_of(worker, worker->tile), error));
    BT_TRY(bt_queue_wait(worker->launcher.queue, error));
    *seconds = bt_machine_seconds() - started;
    for (size_t number = 0; number <= worker->order.part_count; number++) {
        pass next = pass_of(worker, number);
        BT_TRY(
            bt_launcher_time(&worker->launcher, next.launch, next.range, &random, seconds, error));
    }
    *seconds *= scale;
    return BT_OK;
}

bt_status bt_gpu_colour_worker_simulate(bt_gpu_colour_worker *worker, const bt_colour_block *block,
                                        uint64_t seed, bt_search_figures *figures, bt_error *error)
{
    bt_random random = {seed};
    double scale;
    *figures = (bt_search_figures){0};
    BT_TRY(load_random_tile(worker, block, &random, &scale, error));
    for (size_t number = 0; number < worker->order.part_count; number++) {
        pass next = pass_of(worker, number);
        uint32_t group = (uint32_t)(bt_random_next(&random) % next.range.end);
        double groups = scale * next.range.end;
        BT_TRY(begin_report(worker, error));
        BT_TRY(bt_launcher_run(&worker->launcher, next.launch,
                               (bt_group_range){group, group + 1, 1}, error));
        figures->placements += groups * (double)BT_WIDE_VALUE(worker->report.placements);
        for (size_t phase = 0; phase < BT_PHASES; phase++) {
            figures->team_steps[phase] +=
                groups * (double)BT_WIDE_VALUE(worker->report.team_steps[phase]);
            figures->item_steps[phase] +=
                groups * (double)BT_WIDE_VALUE(worker->report.item_steps[phase]);
        }
    }
    return BT_OK;
}
