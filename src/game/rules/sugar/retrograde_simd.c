/* Vectorised retrograde analysis: it scores every sugar-packet board that lies ahead of one, last
 * first, many at a time.
 *
 * A block is all of Vera's places for one set of Horace's. His moves lead to the same cell of later
 * blocks, and hers to later cells of the same block. So his scores are needed only within a block,
 * and hers only while his first token is one or two places further on: two slabs are kept, and each
 * is written over the one before last. Impossible boards are scored too, and never read.
 *
 * A unit is the places of his first two tokens. Threads take units in order, and each keeps a block
 * behind the one before it. */
#include "game/rules/sugar/retrograde_simd.h"

#include "base/array.h"
#include "base/pages.h"
#include "game/rules/sugar/cells.h"
#include "game/rules/sugar/position.h"
#include "run/parallel_for.h"

#include <assert.h>
#include <sched.h>
#include <stdlib.h>

enum { LANES = BT_SUGAR_SWEEP_MAX, PLACES = 8, BYTES_PER_NODE = 250 };

/* Each token runs from its place at the root up to home. */
typedef struct shape {
    int size;
    bool bits;
    int first[2][LANES];
    size_t cell_step[LANES], cells;   /* for Vera's outer lanes, within a block */
    size_t block_step[LANES], blocks; /* for Horace's lanes, within the two slabs */
} shape;

typedef struct sweep {
    shape shape;
    cell at[3][PLACES]; /* where an inner lane is at a place */
    cell none, all, unused, finished;
    cell *slabs;
    const bt_children *children;
    bt_score *scores;
    bt_progress_tracker *progress;
    size_t units;
    _Atomic size_t blocks_done[PLACES * PLACES];
} sweep;

static size_t span(const shape *of, int player, int lane)
{
    return (size_t)(of->size + 2 - of->first[player][lane]);
}

static shape measure(const bt_sugar *rules, const bt_word *root, bool bits)
{
    assert(rules->size >= BT_SUGAR_SWEEP_MIN && rules->size <= BT_SUGAR_SWEEP_MAX);
    shape made = {.size = rules->size, .bits = bits, .cells = 1, .blocks = 1};
    for (int lane = rules->size - 1; lane >= 0; lane--) {
        for (int player = 0; player < 2; player++)
            made.first[player][lane] = bt_sugar_place(root[player], lane);
        made.block_step[lane] = made.blocks;
        made.blocks *= lane ? span(&made, BT_HORACE, lane) : 2;
        made.cell_step[lane] = made.cells;
        made.cells *= lane < inner_lanes(bits) ? 1 : span(&made, BT_VERA, lane);
    }
    return made;
}

static cell *block_of(const sweep *self, bt_word horace)
{
    const shape *of = &self->shape;
    size_t block = (size_t)bt_sugar_place(horace, 0) % 2 * of->block_step[0];
    for (int lane = 1; lane < of->size; lane++)
        block += (size_t)(bt_sugar_place(horace, lane) - of->first[BT_HORACE][lane]) *
                 of->block_step[lane];
    return self->slabs + block * of->cells;
}

/* Steps lanes `from` on back to the board before, as an odometer. */
static void step_back(const shape *of, int player, int from, bt_word *tokens)
{
    for (int lane = of->size - 1; lane >= from; lane--) {
        bt_word step = (bt_word)1 << 4 * (lane & 15);
        if (bt_sugar_place(*tokens, lane) > of->first[player][lane]) {
            *tokens -= step;
            return;
        }
        *tokens += (span(of, player, lane) - 1) * step;
    }
}

static bt_word all_home(int size)
{
    return (bt_word)(size + 1) * (UINT64_C(0x111111) >> 4 * (LANES - size));
}

/* What stays the same across one block. */
typedef struct block {
    bt_word horace;
    cell *his, *hers; /* the scores with each to move */
    int runners;      /* his tokens that are not home */
    struct runner {
        int lane, place;
        const cell *near, *far;
    } runner[LANES];
    bool he_may_pass;
    int stride[LANES][PLACES];
    cell no_step[3], no_jump[3], inner_can_move;
} block;

static void plan_vera(const sweep *self, block *plan)
{
    const shape *of = &self->shape;
    plan->inner_can_move = self->none;
    for (int lane = 0; lane < of->size; lane++) {
        bool inner = lane < inner_lanes(of->bits);
        if (inner)
            plan->no_step[lane] = plan->no_jump[lane] = self->none;
        for (int place = 0; place < PLACES; place++) {
            int stride = plan->stride[lane][place] =
                bt_sugar_stride(of->size, plan->horace, lane, place);
            if (inner && stride != 1)
                cell_or(&plan->no_step[lane], &plan->no_step[lane], &self->at[lane][place]);
            if (inner && stride != 2)
                cell_or(&plan->no_jump[lane], &plan->no_jump[lane], &self->at[lane][place]);
            if (inner && stride)
                cell_or(&plan->inner_can_move, &plan->inner_can_move, &self->at[lane][place]);
        }
    }
}

static void plan_block(const sweep *self, block *plan)
{
    int size = self->shape.size;
    plan->hers = block_of(self, plan->horace);
    plan->runners = 0;
    plan->he_may_pass = true;
    for (int lane = 0; lane < size; lane++) {
        int place = bt_sugar_place(plan->horace, lane);
        bt_word step = (bt_word)1 << 4 * lane;
        if (place > size)
            continue;
        const cell *near = block_of(self, plan->horace + step);
        plan->runner[plan->runners++] = (struct runner){
            lane, place, near, place < size ? block_of(self, plan->horace + 2 * step) : near};
        plan->he_may_pass &= place + 2 <= size && 2 * plan->runners <= size;
    }
    plan_vera(self, plan);
}

/* Where in this cell Vera's token of `lane` stands in Horace's `row`. */
BT_INLINE const cell *in_row(const sweep *self, bt_word vera, int lane, int row, bool bits)
{
    if (lane < inner_lanes(bits))
        return &self->at[lane][row + 1];
    return lane < self->shape.size && bt_sugar_place(vera, lane) == row + 1 ? &self->all
                                                                            : &self->none;
}

BT_INLINE void offer_his_moves(const sweep *self, const block *plan, size_t index, bt_word vera,
                               cell *best, bool bits)
{
    cell_fill(best, 0xff);
    for (const struct runner *token = plan->runner; token < plan->runner + plan->runners; token++) {
        const cell *ahead = in_row(self, vera, token->place, token->lane, bits);
        if (ahead == &self->none) {
            cell_offer(best, token->near[index].byte, bits);
            continue;
        }
        cell no_jump;
        cell_or_not(&no_jump, in_row(self, vera, token->place + 1, token->lane, bits), ahead);
        cell_offer_unless(best, token->near[index].byte, 0, ahead, bits);
        cell_offer_unless(best, token->far[index].byte, 0, &no_jump, bits);
    }
}

BT_INLINE void score_hers(const sweep *self, const block *plan, size_t index, bt_word vera,
                          const cell *over, bool bits)
{
    const uint8_t *his = plan->his[index].byte;
    cell best;
    cell_fill(&best, 0xff);
    bool outer_can_move = false;
    for (int lane = inner_lanes(bits); lane < self->shape.size; lane++) {
        size_t stride = (size_t)plan->stride[lane][bt_sugar_place(vera, lane)];
        if (stride)
            cell_offer(&best, his + stride * self->shape.cell_step[lane] * CELL, bits);
        outer_can_move |= stride != 0;
    }
    if (bits) {
        cell_offer_unless(&best, his, 1, &plan->no_step[0], bits);
        cell_offer_unless(&best, his, 2, &plan->no_jump[0], bits);
    }
    for (size_t lane = bits, apart = 1; apart <= PLACES; lane++, apart *= PLACES) {
        cell_offer_unless(&best, his + apart, 0, &plan->no_step[lane], bits);
        cell_offer_unless(&best, his + 2 * apart, 0, &plan->no_jump[lane], bits);
    }
    if (!outer_can_move)
        cell_offer_unless(&best, his, 0, &plan->inner_can_move, bits);
    cell_back(&plan->hers[index], &best, over, bits ? 0xff : WON, bits);
}

/* His pass leads to her score in this very cell, which may lead back to a later one of his. They
 * are never both stuck, so repeating settles one more each time. */
BT_INLINE void score_with_passes(const sweep *self, const block *plan, size_t index, bt_word vera,
                                 const cell *over, bool bits)
{
    cell moves, can_move = self->none, before;
    offer_his_moves(self, plan, index, vera, &moves, bits);
    for (const struct runner *token = plan->runner; token < plan->runner + plan->runners; token++)
        for (int ahead = 0; ahead < 2; ahead++)
            cell_or_not(&can_move, &can_move,
                        in_row(self, vera, token->place + ahead, token->lane, bits));
    do {
        cell best = moves;
        before = plan->hers[index];
        cell_offer_unless(&best, before.byte, 0, &can_move, bits);
        cell_back(&plan->his[index], &best, over, 0, bits);
        score_hers(self, plan, index, vera, over, bits);
    } while (memcmp(&before, &plan->hers[index], sizeof before) != 0);
}

/* Two passes where they can be apart, so that hers never waits on a store of his. */
BT_INLINE void score_cells(const sweep *self, const block *plan, bool bits)
{
    const shape *of = &self->shape;
    for (int pass = 0; pass < 2 - plan->he_may_pass; pass++) {
        bt_word vera = all_home(of->size);
        const cell *over = &self->finished;
        for (size_t index = of->cells; index--; over = &self->unused) {
            cell best;
            if (plan->he_may_pass) {
                score_with_passes(self, plan, index, vera, over, bits);
            } else if (pass) {
                score_hers(self, plan, index, vera, over, bits);
            } else {
                offer_his_moves(self, plan, index, vera, &best, bits);
                cell_back(&plan->his[index], &best, over, 0, bits);
            }
            step_back(of, BT_VERA, inner_lanes(bits), &vera);
        }
    }
}

static void score_block(const sweep *self, const block *plan)
{
    self->shape.bits ? score_cells(self, plan, true) : score_cells(self, plan, false);
}

BT_FOR_AVX2 static void score_block_avx2(const sweep *self, const block *plan)
{
    self->shape.bits ? score_cells(self, plan, true) : score_cells(self, plan, false);
}

static bt_score read_score(const shape *of, const cell *scores, bt_word vera)
{
    for (int lane = inner_lanes(of->bits); lane < of->size; lane++)
        scores +=
            (size_t)(bt_sugar_place(vera, lane) - of->first[BT_VERA][lane]) * of->cell_step[lane];
    uint8_t byte =
        scores->byte[bt_sugar_place(vera, of->bits) + PLACES * bt_sugar_place(vera, of->bits + 1)];
    if (of->bits)
        return byte >> bt_sugar_place(vera, 0) & 1 ? BT_WON : -BT_WON;
    return byte_score(byte);
}

static void do_block(const sweep *self, block *plan)
{
    plan_block(self, plan);
    if (plan->runners)
        (bt_machine_has_avx2() ? score_block_avx2 : score_block)(self, plan);
    else
        memset(plan->hers, 0, self->shape.cells * sizeof(cell));
    for (size_t i = 0; i < self->children->count; i++) {
        const bt_word *child = self->children->positions + 2 * i;
        if (child[BT_HORACE] << 1 == plan->horace << 1)
            self->scores[i] = read_score(
                &self->shape, bt_sugar_mover(child) ? plan->hers : plan->his, child[BT_VERA]);
    }
}

static bool wait_for(const sweep *self, size_t unit, size_t back, size_t blocks,
                     const bt_worker *worker)
{
    while (unit >= back && self->blocks_done[unit - back] < blocks && !bt_worker_stopped(worker))
        sched_yield();
    return !bt_worker_stopped(worker);
}

static bt_status do_unit(void *context, uint64_t unit, const bt_worker *worker, bt_error *error)
{
    sweep *self = context;
    const shape *of = &self->shape;
    size_t rows = span(of, BT_HORACE, 1), blocks = of->block_step[1], done = 0;
    block plan = {.horace = all_home(of->size) - unit / rows - (unit % rows << 4),
                  .his = aligned_alloc(CELL, (of->cells + 1) * sizeof(cell))};
    if (!plan.his)
        return bt_fail_memory(error);
    memset(plan.his, 0, (of->cells + 1) * sizeof(cell));
    /* The unit whose scores this one overwrites must have no more need of them. */
    wait_for(self, (size_t)unit, 2 * rows, blocks, worker);
    for (; done < blocks && wait_for(self, (size_t)unit, 1, done + 1, worker);
         self->blocks_done[unit] = ++done) {
        do_block(self, &plan);
        step_back(of, BT_HORACE, 2, &plan.horace);
        self->progress->share = (double)(unit * blocks + done) / (double)(self->units * blocks);
    }
    free(plan.his);
    return done == blocks ? BT_OK : BT_CANCELLED;
}

static void make_masks(sweep *self)
{
    bool bits = self->shape.bits;
    cell_fill(&self->all, 0xff);
    self->finished = self->all;
    for (int lane = 0; lane < inner_lanes(bits); lane++) {
        for (int place = 0; place < PLACES; place++) {
            cell *mask = &self->at[lane][place];
            for (int i = 0; i < CELL; i++)
                mask->byte[i] = lane < bits ? (uint8_t)(1 << place)
                                : (lane == bits ? i % PLACES : i / PLACES) == place ? 0xff
                                                                                    : 0;
            if (place > self->shape.size + 1)
                cell_or(&self->unused, &self->unused, mask);
        }
        cell_offer(&self->finished, self->at[lane][self->shape.size + 1].byte, true);
    }
    cell_or(&self->finished, &self->finished, &self->unused);
}

bt_sweep_cost bt_sugar_sweep_cost(const void *rules, const bt_word *root, bool value_only)
{
    shape of = measure(rules, root, value_only);
    size_t bytes = of.blocks * of.cells * sizeof(cell);
    return (bt_sweep_cost){bytes + 2 * (of.cells + 1) * sizeof(cell),
                           bytes / 2 * span(&of, BT_HORACE, 0) / BYTES_PER_NODE};
}

bt_status bt_sugar_sweep_score(const void *rules, const bt_word *root, const bt_children *children,
                               bool value_only, bt_progress_tracker *progress, bt_score *scores,
                               bt_error *error)
{
    sweep self = {.shape = measure(rules, root, value_only),
                  .children = children,
                  .scores = scores,
                  .progress = progress};
    const shape *of = &self.shape;
    size_t bytes = of->blocks * of->cells * sizeof(cell), each = (of->cells + 1) * sizeof(cell);
    self.units = span(of, BT_HORACE, 0) * span(of, BT_HORACE, 1);
    assert(self.units <= BT_LENGTH(self.blocks_done));
    assert(bytes + each <= progress->settings.memory && "the caller has checked the cost");
    progress->settings.threads =
        (unsigned)bt_min(progress->settings.threads, (progress->settings.memory - bytes) / each);
    make_masks(&self);
    self.slabs = bt_pages_new(bytes);
    if (!self.slabs)
        return bt_fail_memory(error);
    bt_status status = bt_parallel_for(progress, self.units, do_unit, &self, error);
    bt_pages_free(self.slabs, bytes);
    for (size_t i = 0; status == BT_OK && i < children->count; i++)
        if (!scores[i])
            return bt_fail(error, BT_BAD_INPUT,
                           "this game is too long to measure; use --value-only");
    return status;
}
