/* Counts a batch of joins on a device. First the halves of all the joins are counted. Knowing
 * the lengths, the host then lays the lists out in rounds that fit the memory, and each round's
 * halves are stored and matched. */
#include "queens/gpu/join/batch.h"

#include "base/array.h"
#include "base/bits.h"
#include "queens/gpu/launcher.h"
#include "queens/join/rows.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* A batch is full at this many. One more join can add twice BT_ROW_SETS_MAX. */
    HALVES = 1 << 23,
    ROW_SETS = 1 << 16,

    FIXED_BYTES = 1 << 20, /* all but the cells and the buckets */
    BUCKET_BYTES = 8,
    KEY_BITS_MAX = 22,
    TILES_MAX = 2 * BT_GPU_BATCH_JOINS + (4 << (KEY_BITS_MAX - BT_TILE_BITS)),
    CHUNKS_MAX = (1 << (32 - BT_TICKET_BITS)) - 1,
    GROUP_COST = 1000, /* of one that finds nothing to do, in halves */
};

_Static_assert((int)BT_JOIN_DESCRIPTOR_LESSER == BT_ROWS_LESSER,
               "sets of rows go to the kernels as they are");

struct bt_gpu_batch {
    const bt_join_program *program;
    const bt_plan *plan;
    double length;
    bt_gpu_batch_limits limits;
    bt_launcher launcher;

    uint32_t joins, row_set_count, bucket_count;
    bt_join_descriptor descriptors[BT_GPU_BATCH_JOINS +
                                   1]; /* the one past the last has only the ends of the stages */
    uint32_t row_sets[ROW_SETS + 2 * BT_ROW_SETS_MAX];
    uint32_t tiles[TILES_MAX];
    bt_report reports[BT_GPU_BATCH_JOINS];
};

/* A batch has under twice the buckets that one join may have, and they take at most 1/4. */
bt_gpu_batch_limits bt_gpu_batch_limits_for(size_t memory, size_t allocation)
{
    assert(memory >= BT_GPU_WORKER_LEAST_MEMORY);
    size_t share = (memory - FIXED_BYTES) / 4;
    bt_gpu_batch_limits limits = {bt_min(3 * share, allocation) / BT_CELL_BYTES,
                                  {.most_key_bits = KEY_BITS_MAX,
                                   .bucket = 64,
                                   .narrow_bits = 32,
                                   .lone_columns = 9,
                                   .part = 1 << 22}};
    limits.cells = bt_min(limits.cells, (size_t)4 * CHUNKS_MAX);
    while ((size_t)4 * BUCKET_BYTES << limits.tuning.most_key_bits > bt_min(share, allocation))
        limits.tuning.most_key_bits--;
    return limits;
}

bt_status bt_gpu_batch_new(const bt_join_program *program, const bt_plan *plan, double length,
                           bt_gpu_batch_limits limits, bt_stop *stop, bt_gpu_batch **batch,
                           bt_error *error)
{
    bt_gpu_batch *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->program = program;
    self->plan = plan;
    self->length = length;
    self->limits = limits;
    self->launcher = (bt_launcher){.device = program->device,
                                   .stop = stop,
                                   .report_buffer = BT_REPORTS,
                                   .report = self->reports};
    bt_status status = bt_queue_new(program->program, &self->launcher.queue, error);
    if (status == BT_OK)
        *batch = self;
    else
        free(self);
    return status;
}

void bt_gpu_batch_free(bt_gpu_batch *batch)
{
    if (batch)
        bt_queue_free(batch->launcher.queue);
    free(batch);
}

/* --- Counting the halves --- */

static uint32_t tiles_of(const bt_join_descriptor *descriptor)
{
    return descriptor->key_bits > BT_TILE_BITS ? 1U << (descriptor->key_bits - BT_TILE_BITS) : 1;
}

static uint32_t makers_of(const bt_join_descriptor *descriptor)
{
    const bt_half_descriptor *top = &descriptor->halves[BT_TOP],
                             *bottom = &descriptor->halves[BT_BOTTOM];
    return top->row_sets * top->pieces + bottom->row_sets * bottom->pieces;
}

/* Returns a guess at the number of halves, as if there were no slice. */
static double add_join(bt_gpu_batch *self, const bt_pairing *pairing)
{
    assert(self->joins < BT_GPU_BATCH_JOINS && self->row_set_count < ROW_SETS);
    bt_join_descriptor *descriptor = &self->descriptors[self->joins++];
    uint32_t first_rows = self->row_set_count, counts[2];
    for (int half = 0; half < 2; half++) {
        counts[half] = bt_rows_list(self->plan, &pairing->set, half, pairing->ties_only,
                                    self->row_sets + self->row_set_count);
        self->row_set_count += counts[half];
    }
    double length = self->length * counts[BT_TOP] /
                    bt_subsets_count(pairing->set.family->layout->rows[BT_TOP].count,
                                     bt_bits_count(pairing->set.columns[BT_TOP][BT_LEFT]));
    uint32_t groups = descriptor->first_group[BT_STAGE_HALVES],
             tiles = descriptor->first_group[BT_STAGE_TILES];
    bt_join_descriptor_write(descriptor, pairing,
                             length / (double)(UINT64_C(1) << pairing->slice.cuts / 2),
                             self->limits.tuning);
    descriptor->first_group[BT_STAGE_HALVES] = groups;
    descriptor->first_group[BT_STAGE_TILES] = tiles;
    for (int half = 0; half < 2; half++) {
        bt_half_descriptor *own = &descriptor->halves[half];
        own->first_rows = first_rows;
        own->row_sets = counts[half];
        own->first_bucket = self->bucket_count;
        first_rows += counts[half];
        self->bucket_count += 1U << descriptor->key_bits;
    }
    descriptor[1].first_group[BT_STAGE_HALVES] = groups + makers_of(descriptor);
    descriptor[1].first_group[BT_STAGE_TILES] = tiles + 2 * tiles_of(descriptor);
    return 2 * length;
}

static bt_group_range range_of(const bt_gpu_batch *self, int stage, uint32_t first, uint32_t end,
                               double cost)
{
    assert(first < end && end <= self->joins);
    bt_group_range range = {self->descriptors[first].first_group[stage],
                            self->descriptors[end].first_group[stage], cost};
    range.cost += (double)GROUP_COST * (range.end - range.first);
    return range;
}

static bt_status run(bt_gpu_batch *self, int kernel, bt_group_range range, bt_error *error)
{
    bt_launch launch = {.kernel = kernel, .numbers = {self->joins}};
    BT_TRY(bt_launcher_run(&self->launcher, launch, range, error));
    uint64_t ended = 0;
    for (uint32_t i = 0; i < self->joins; i++)
        ended += self->reports[i].groups;
    return bt_launcher_check(&self->launcher, ended, error);
}

static size_t tile_bytes(const bt_gpu_batch *self)
{
    return self->descriptors[self->joins].first_group[BT_STAGE_TILES] * sizeof *self->tiles;
}

static bt_status count_halves(bt_gpu_batch *self, double guess, bt_error *error)
{
    assert(tile_bytes(self) <= sizeof self->tiles);
    bt_launcher *launcher = &self->launcher;
    BT_TRY(bt_launcher_send(launcher, BT_DESCRIPTORS, self->descriptors,
                            self->joins * sizeof(bt_join_descriptor), error));
    BT_TRY(bt_launcher_send(launcher, BT_ROW_SETS, self->row_sets,
                            self->row_set_count * sizeof(uint32_t), error));
    BT_TRY(
        bt_launcher_begin(launcher, self->joins * sizeof(bt_report), sizeof self->reports, error));
    BT_TRY(bt_launcher_clear(launcher, BT_BUCKETS, (size_t)self->bucket_count * BUCKET_BYTES,
                             (size_t)4 * BUCKET_BYTES << self->limits.tuning.most_key_bits, error));
    BT_TRY(
        bt_queue_reserve(launcher->queue, BT_TILES, tile_bytes(self), sizeof self->tiles, error));
    BT_TRY(
        run(self, BT_COUNT_HALVES, range_of(self, BT_STAGE_HALVES, 0, self->joins, guess), error));
    BT_TRY(run(self, BT_ADD_TILES, range_of(self, BT_STAGE_TILES, 0, self->joins, 0), error));
    BT_TRY(bt_queue_read(launcher->queue, BT_TILES, self->tiles, tile_bytes(self), error));
    return bt_queue_wait(launcher->queue, error);
}

/* --- Laying out the lists --- */

/* Turns the sums of a list's tiles into their places. Returns the room that the list takes. */
static uint64_t place_tiles(bt_gpu_batch *self, const bt_join_descriptor *descriptor, uint32_t half)
{
    uint32_t *tiles =
        self->tiles + descriptor->first_group[BT_STAGE_TILES] + half * tiles_of(descriptor);
    uint64_t room = 0;
    for (uint32_t i = 0; i < tiles_of(descriptor); i++) {
        uint32_t size = tiles[i];
        tiles[i] = (uint32_t)room;
        room += size;
    }
    return room;
}

/* Puts a join's lists at `start`, or at 0 if they do not fit there. Returns where the next may
 * begin. One that is not stored has no parts. The buckets' own 32-bit counts are trusted only for
 * short lists. */
static size_t lay_out(bt_gpu_batch *self, uint32_t join, size_t start, bt_join_result *result)
{
    assert(start <= self->limits.cells);
    bt_join_descriptor *descriptor = &self->descriptors[join];
    uint64_t tops = BT_WIDE_VALUE(self->reports[join].halves[BT_TOP]);
    uint64_t bottoms = BT_WIDE_VALUE(self->reports[join].halves[BT_BOTTOM]);
    *result = (bt_join_result){.longer = tops < bottoms ? BT_BOTTOM : BT_TOP};
    if (!tops || !bottoms)
        return start;
    if (!descriptor->key_bits) {
        result->too_long = __builtin_mul_overflow(tops, bottoms, &result->pairs);
        return start;
    }
    size_t top_cells =
        ((size_t)place_tiles(self, descriptor, BT_TOP) * sizeof(uint64_t) + BT_CELL_BYTES - 1) /
        BT_CELL_BYTES;
    size_t chunks = (size_t)place_tiles(self, descriptor, BT_BOTTOM) / BT_CHUNK,
           cells = top_cells + (chunks << descriptor->wide);
    result->too_long =
        bt_max(tops, bottoms) > INT32_MAX || chunks > CHUNKS_MAX || cells > self->limits.cells;
    if (result->too_long)
        return start;
    start = start + cells > self->limits.cells ? 0 : start;
    descriptor->halves[BT_TOP].first_cell = (uint32_t)start;
    descriptor->halves[BT_TOP].length = (uint32_t)tops;
    descriptor->halves[BT_BOTTOM].first_cell = (uint32_t)(start + top_cells);
    descriptor->halves[BT_BOTTOM].length = (uint32_t)bottoms;
    descriptor->parts = (uint32_t)((bottoms - 1) / self->limits.tuning.part + 1);
    return start + cells;
}

/* From here on, a join that is not stored has no groups for its halves. */
static bt_status lay_out_all(bt_gpu_batch *self, bt_join_result *results, bt_error *error)
{
    size_t end = 0, most = 0, block = self->program->block;
    self->descriptors[0].first_group[BT_STAGE_BLOCKS] = 0;
    for (uint32_t join = 0; join < self->joins; join++) {
        bt_join_descriptor *descriptor = &self->descriptors[join];
        end = lay_out(self, join, end, &results[join]);
        most = bt_max(most, end);
        descriptor[1].first_group[BT_STAGE_HALVES] =
            descriptor->first_group[BT_STAGE_HALVES] +
            (descriptor->parts ? makers_of(descriptor) : 0);
        descriptor[1].first_group[BT_STAGE_BLOCKS] =
            descriptor->first_group[BT_STAGE_BLOCKS] +
            (uint32_t)((descriptor->halves[BT_TOP].length + block - 1) / block * descriptor->parts);
    }
    BT_TRY(bt_queue_reserve(self->launcher.queue, BT_CELLS, most * BT_CELL_BYTES,
                            self->limits.cells * BT_CELL_BYTES, error));
    BT_TRY(bt_launcher_send(&self->launcher, BT_DESCRIPTORS, self->descriptors,
                            self->joins * sizeof(bt_join_descriptor), error));
    return bt_launcher_send(&self->launcher, BT_TILES, self->tiles, tile_bytes(self), error);
}

/* --- Matching --- */

static bt_status match_round(bt_gpu_batch *self, uint32_t first, uint32_t end, bt_error *error)
{
    assert(self->descriptors[first].parts &&
           self->descriptors[first].halves[BT_TOP].first_cell == 0);
    double halves = 0, meetings = 0;
    for (const bt_join_descriptor *descriptor = self->descriptors + first;
         descriptor < self->descriptors + end; descriptor++) {
        double tops = descriptor->halves[BT_TOP].length,
               bottoms = descriptor->halves[BT_BOTTOM].length;
        halves += tops + bottoms;
        meetings += (tops / (double)self->program->block + 1) * bottoms;
    }
    BT_TRY(run(self, BT_PLACE_BUCKETS, range_of(self, BT_STAGE_TILES, first, end, 0), error));
    BT_TRY(run(self, BT_STORE_HALVES, range_of(self, BT_STAGE_HALVES, first, end, halves), error));
    return run(self, BT_MATCH_BLOCKS, range_of(self, BT_STAGE_BLOCKS, first, end, meetings), error);
}

/* A round is a run of joins whose lists follow each other. */
static bt_status match_all(bt_gpu_batch *self, bt_join_result *results, bt_error *error)
{
    for (uint32_t first = 0, end; first < self->joins; first = end) {
        end = first + 1;
        if (!self->descriptors[first].parts)
            continue;
        while (end < self->joins &&
               (!self->descriptors[end].parts || self->descriptors[end].halves[BT_TOP].first_cell))
            end++;
        BT_TRY(match_round(self, first, end, error));
        for (uint32_t join = first; join < end; join++)
            results[join].pairs += BT_WIDE_VALUE(self->reports[join].pairs);
    }
    return bt_queue_wait(self->launcher.queue, error);
}

bt_status bt_gpu_batch_count(bt_gpu_batch *batch, const bt_pairing *pairings, size_t count,
                             size_t *taken, bt_join_result results[BT_GPU_BATCH_JOINS],
                             bt_error *error)
{
    assert(count > 0);
    double guess = 0;
    batch->joins = batch->row_set_count = batch->bucket_count = 0;
    do
        guess += add_join(batch, &pairings[batch->joins]);
    while (batch->joins < bt_min(count, BT_GPU_BATCH_JOINS) && guess < HALVES &&
           batch->row_set_count < ROW_SETS &&
           batch->bucket_count < 2U << batch->limits.tuning.most_key_bits);
    *taken = batch->joins;
    BT_TRY(count_halves(batch, guess, error));
    BT_TRY(lay_out_all(batch, results, error));
    return match_all(batch, results, error);
}
