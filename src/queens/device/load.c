/* First the halves of all the joins are counted. Knowing the lengths, the host then lays the lists
 * out in rounds that fit the memory, and each round's halves are stored and matched. */
#include "queens/device/load.h"

#include "base/array.h"
#include "base/bits.h"
#include "queens/device/launcher.h"
#include "queens/join/rows.h"

#include <stdlib.h>

enum {
    /* A load is full at this many. One more join can add twice BT_ROW_SETS_MAX. */
    HALVES = 1 << 23,
    ROW_SETS = 1 << 16,

    FIXED_BYTES = 1 << 20, /* all but the cells and the buckets */
    BUCKET_BYTES = 8,
    KEY_BITS_MAX = 22,
    TILES_MAX = 2 * BT_LOAD_JOINS + (4 << (KEY_BITS_MAX - BT_TILE_BITS)),
    CHUNKS_MAX = (1 << (32 - BT_TICKET_BITS)) - 1,
    GROUP_COST = 1000, /* of one that finds nothing to do, in halves */
};

_Static_assert((int)BT_BRIEF_LESSER == BT_ROWS_LESSER,
               "sets of rows go to the kernels as they are");

struct bt_load {
    const bt_join_program *program;
    const bt_plan *plan;
    double length;
    bt_load_limits limits;
    bt_launcher launcher;

    uint32_t joins, row_set_count, bucket_count;
    bt_brief briefs[BT_LOAD_JOINS + 1]; /* the one past the last has only the ends of the stages */
    uint32_t row_sets[ROW_SETS + 2 * BT_ROW_SETS_MAX];
    uint32_t tiles[TILES_MAX];
    bt_report reports[BT_LOAD_JOINS];
};

/* A load has under twice the buckets that one join may have, and they take at most 1/4. */
bt_load_limits bt_load_limits_for(size_t memory, size_t allocation)
{
    size_t share = (memory - FIXED_BYTES) / 4;
    bt_load_limits limits = {bt_min(3 * share, allocation) / BT_CELL_BYTES,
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

bt_status bt_load_new(const bt_join_program *program, const bt_plan *plan, double length,
                      bt_load_limits limits, const atomic_bool *stop, bt_load **load,
                      bt_error *error)
{
    bt_load *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->program = program;
    self->plan = plan;
    self->length = length;
    self->limits = limits;
    self->launcher = (bt_launcher){program->device, .stop = stop, .reports = self->reports};
    bt_status status = bt_queue_new(program->program, &self->launcher.queue, error);
    if (status == BT_OK)
        *load = self;
    else
        free(self);
    return status;
}

void bt_load_free(bt_load *load)
{
    if (load)
        bt_queue_free(load->launcher.queue);
    free(load);
}

/* --- Counting the halves --- */

static uint32_t tiles_of(const bt_brief *brief)
{
    return brief->key_bits > BT_TILE_BITS ? 1U << (brief->key_bits - BT_TILE_BITS) : 1;
}

static uint32_t makers_of(const bt_brief *brief)
{
    const bt_half_brief *top = &brief->halves[BT_TOP], *bottom = &brief->halves[BT_BOTTOM];
    return top->row_sets * top->pieces + bottom->row_sets * bottom->pieces;
}

/* Returns a guess at the number of halves, as if there were no slice. */
static double add_join(bt_load *self, const bt_pairing *pairing)
{
    bt_brief *brief = &self->briefs[self->joins++];
    uint32_t first_rows = self->row_set_count, counts[2];
    for (int half = 0; half < 2; half++) {
        counts[half] = bt_rows_list(self->plan, &pairing->set, half, pairing->ties_only,
                                    self->row_sets + self->row_set_count);
        self->row_set_count += counts[half];
    }
    double length = self->length * counts[BT_TOP] /
                    bt_subsets_count(pairing->set.family->frame->rows[BT_TOP].count,
                                     bt_bits_count(pairing->set.columns[BT_TOP][BT_LEFT]));
    uint32_t groups = brief->first_group[BT_STAGE_HALVES],
             tiles = brief->first_group[BT_STAGE_TILES];
    bt_brief_write(brief, pairing, length / (double)(UINT64_C(1) << pairing->slice.cuts / 2),
                   self->limits.tuning);
    brief->first_group[BT_STAGE_HALVES] = groups;
    brief->first_group[BT_STAGE_TILES] = tiles;
    for (int half = 0; half < 2; half++) {
        bt_half_brief *own = &brief->halves[half];
        own->first_rows = first_rows;
        own->row_sets = counts[half];
        own->first_bucket = self->bucket_count;
        first_rows += counts[half];
        self->bucket_count += 1U << brief->key_bits;
    }
    brief[1].first_group[BT_STAGE_HALVES] = groups + makers_of(brief);
    brief[1].first_group[BT_STAGE_TILES] = tiles + 2 * tiles_of(brief);
    return 2 * length;
}

static bt_stint stint_of(const bt_load *self, int stage, uint32_t first, uint32_t end, double cost)
{
    bt_stint stint = {self->briefs[first].first_group[stage], self->briefs[end].first_group[stage],
                      cost};
    stint.cost += (double)GROUP_COST * (stint.end - stint.first);
    return stint;
}

static bt_status send(bt_load *self, int buffer, const void *from, size_t bytes, bt_error *error)
{
    BT_TRY(bt_queue_reserve(self->launcher.queue, buffer, bytes, bytes, error));
    return bt_queue_write(self->launcher.queue, buffer, from, bytes, error);
}

static bt_status clear(bt_load *self, int buffer, size_t bytes, size_t limit, bt_error *error)
{
    BT_TRY(bt_queue_reserve(self->launcher.queue, buffer, bytes, limit, error));
    return bt_queue_clear(self->launcher.queue, buffer, bytes, error);
}

static size_t tile_bytes(const bt_load *self)
{
    return self->briefs[self->joins].first_group[BT_STAGE_TILES] * sizeof *self->tiles;
}

static bt_status count_halves(bt_load *self, double guess, bt_error *error)
{
    bt_launcher *launcher = &self->launcher;
    launcher->joins = self->joins;
    launcher->groups = 0;
    BT_TRY(send(self, BT_BRIEFS, self->briefs, self->joins * sizeof(bt_brief), error));
    BT_TRY(send(self, BT_ROW_SETS, self->row_sets, self->row_set_count * sizeof(uint32_t), error));
    BT_TRY(clear(self, BT_REPORTS, self->joins * sizeof(bt_report), sizeof self->reports, error));
    BT_TRY(clear(self, BT_BUCKETS, (size_t)self->bucket_count * BUCKET_BYTES,
                 (size_t)4 * BUCKET_BYTES << self->limits.tuning.most_key_bits, error));
    BT_TRY(
        bt_queue_reserve(launcher->queue, BT_TILES, tile_bytes(self), sizeof self->tiles, error));
    BT_TRY(bt_launcher_run(launcher, BT_COUNT_HALVES,
                           stint_of(self, BT_STAGE_HALVES, 0, self->joins, guess), error));
    BT_TRY(bt_launcher_run(launcher, BT_ADD_TILES,
                           stint_of(self, BT_STAGE_TILES, 0, self->joins, 0), error));
    BT_TRY(bt_queue_read(launcher->queue, BT_TILES, self->tiles, tile_bytes(self), error));
    return bt_queue_wait(launcher->queue, error);
}

/* --- Laying out the lists --- */

static uint64_t sum_of(const uint32_t words[2])
{
    return (uint64_t)words[1] << 32 | words[0];
}

/* Turns the sums of a list's tiles into their places. Returns the room that the list takes. */
static uint64_t place_tiles(bt_load *self, const bt_brief *brief, uint32_t half)
{
    uint32_t *tiles = self->tiles + brief->first_group[BT_STAGE_TILES] + half * tiles_of(brief);
    uint64_t room = 0;
    for (uint32_t i = 0; i < tiles_of(brief); i++) {
        uint32_t size = tiles[i];
        tiles[i] = (uint32_t)room;
        room += size;
    }
    return room;
}

/* Puts a join's lists at `start`, or at 0 if they do not fit there. Returns where the next may
 * begin. One that is not stored has no parts. The buckets' own 32-bit counts are trusted only for
 * short lists. */
static size_t lay_out(bt_load *self, uint32_t join, size_t start, bt_yield *yield)
{
    bt_brief *brief = &self->briefs[join];
    uint64_t tops = sum_of(self->reports[join].halves[BT_TOP]);
    uint64_t bottoms = sum_of(self->reports[join].halves[BT_BOTTOM]);
    *yield = (bt_yield){.longer = tops < bottoms ? BT_BOTTOM : BT_TOP};
    if (!tops || !bottoms)
        return start;
    if (!brief->key_bits) {
        yield->too_long = __builtin_mul_overflow(tops, bottoms, &yield->pairs);
        return start;
    }
    size_t top_cells =
        (place_tiles(self, brief, BT_TOP) * sizeof(uint64_t) + BT_CELL_BYTES - 1) / BT_CELL_BYTES;
    size_t chunks = place_tiles(self, brief, BT_BOTTOM) / BT_CHUNK,
           cells = top_cells + (chunks << brief->wide);
    yield->too_long =
        bt_max(tops, bottoms) > INT32_MAX || chunks > CHUNKS_MAX || cells > self->limits.cells;
    if (yield->too_long)
        return start;
    start = start + cells > self->limits.cells ? 0 : start;
    brief->halves[BT_TOP].first_cell = (uint32_t)start;
    brief->halves[BT_TOP].length = (uint32_t)tops;
    brief->halves[BT_BOTTOM].first_cell = (uint32_t)(start + top_cells);
    brief->halves[BT_BOTTOM].length = (uint32_t)bottoms;
    brief->parts = (uint32_t)((bottoms - 1) / self->limits.tuning.part + 1);
    return start + cells;
}

/* From here on, a join that is not stored has no groups for its halves. */
static bt_status lay_out_all(bt_load *self, bt_yield *yields, bt_error *error)
{
    size_t end = 0, most = 0, block = self->program->block;
    self->briefs[0].first_group[BT_STAGE_BLOCKS] = 0;
    for (uint32_t join = 0; join < self->joins; join++) {
        bt_brief *brief = &self->briefs[join];
        end = lay_out(self, join, end, &yields[join]);
        most = bt_max(most, end);
        brief[1].first_group[BT_STAGE_HALVES] =
            brief->first_group[BT_STAGE_HALVES] + (brief->parts ? makers_of(brief) : 0);
        brief[1].first_group[BT_STAGE_BLOCKS] =
            brief->first_group[BT_STAGE_BLOCKS] +
            (uint32_t)((brief->halves[BT_TOP].length + block - 1) / block * brief->parts);
    }
    BT_TRY(bt_queue_reserve(self->launcher.queue, BT_CELLS, most * BT_CELL_BYTES,
                            self->limits.cells * BT_CELL_BYTES, error));
    BT_TRY(send(self, BT_BRIEFS, self->briefs, self->joins * sizeof(bt_brief), error));
    return send(self, BT_TILES, self->tiles, tile_bytes(self), error);
}

/* --- Matching --- */

static bt_status match_round(bt_load *self, uint32_t first, uint32_t end, bt_error *error)
{
    bt_launcher *launcher = &self->launcher;
    double halves = 0, meetings = 0;
    for (const bt_brief *brief = self->briefs + first; brief < self->briefs + end; brief++) {
        double tops = brief->halves[BT_TOP].length, bottoms = brief->halves[BT_BOTTOM].length;
        halves += tops + bottoms;
        meetings += (tops / (double)self->program->block + 1) * bottoms;
    }
    BT_TRY(bt_launcher_run(launcher, BT_PLACE_BUCKETS,
                           stint_of(self, BT_STAGE_TILES, first, end, 0), error));
    BT_TRY(bt_launcher_run(launcher, BT_STORE_HALVES,
                           stint_of(self, BT_STAGE_HALVES, first, end, halves), error));
    return bt_launcher_run(launcher, BT_MATCH_BLOCKS,
                           stint_of(self, BT_STAGE_BLOCKS, first, end, meetings), error);
}

/* A round is a run of joins whose lists follow each other. */
static bt_status match_all(bt_load *self, bt_yield *yields, bt_error *error)
{
    for (uint32_t first = 0, end; first < self->joins; first = end) {
        end = first + 1;
        if (!self->briefs[first].parts)
            continue;
        while (end < self->joins &&
               (!self->briefs[end].parts || self->briefs[end].halves[BT_TOP].first_cell))
            end++;
        BT_TRY(match_round(self, first, end, error));
        for (uint32_t join = first; join < end; join++)
            yields[join].pairs += sum_of(self->reports[join].pairs);
    }
    return bt_queue_wait(self->launcher.queue, error);
}

bt_status bt_load_count(bt_load *load, const bt_pairing *pairings, size_t count, size_t *taken,
                        bt_yield yields[BT_LOAD_JOINS], bt_error *error)
{
    double guess = 0;
    load->joins = load->row_set_count = load->bucket_count = 0;
    do
        guess += add_join(load, &pairings[load->joins]);
    while (load->joins < bt_min(count, BT_LOAD_JOINS) && guess < HALVES &&
           load->row_set_count < ROW_SETS &&
           load->bucket_count < 2U << load->limits.tuning.most_key_bits);
    *taken = load->joins;
    BT_TRY(count_halves(load, guess, error));
    BT_TRY(lay_out_all(load, yields, error));
    return match_all(load, yields, error);
}
