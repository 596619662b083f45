/* The killer, countermove and history heuristics, and a bandit that chooses among orderings.
 *
 * No ordering is best for all games, and the rules' own may be. So each is tried on some of the
 * subtrees of a middling size. One that seems worse is tried less as the evidence grows. */
#include "game/move_order.h"

#include "base/array.h"
#include "base/bits.h"

#include <assert.h>

/* These were tuned on eleven instances of eight games. */
enum {
    LOOK_WORK = 2,     /* for each move, above which a position's children are looked at first */
    TRIAL_WORK = 200,  /* the most that a subtree for a trial is expected to take */
    WORK_OFFSET = 400, /* added before the logarithm, so that tiny subtrees weigh little */
    FIRST_TRIALS = 4,
    CONFIDENCE = 3, /* squared standard errors */
    TRIALS_REMEMBERED = 10000,
};
static const float KILLER_BONUS = 0.15F, COUNTER_BONUS = 0.05F, HISTORY_RATE = 0.02F;

static size_t ply_slot(size_t ply)
{
    return bt_min(ply, BT_ORDER_PLIES - 1);
}

static size_t move_slot(bt_move move)
{
    return (uint32_t)move * 0x9e3779b1U >> 21;
}

bool bt_move_order_looks_ahead(const bt_move_order *order, size_t ply, size_t moves)
{
    float work = order->work[ply_slot(ply)];
    return work == 0 || work > LOOK_WORK * (float)moves;
}

float bt_move_order_promise(const bt_move_order *order, bt_move_context at, bt_move move)
{
    return 1 + order->history[at.second][move_slot(move)] +
           (order->killers[ply_slot(at.ply)] == move ? KILLER_BONUS : 0) +
           (order->counters[at.second][move_slot(at.last)] == move ? COUNTER_BONUS : 0);
}

/* A move's history is a running mean of 1 where it refuted, and -1 where another did later. */
void bt_move_order_note_move(bt_move_order *order, bt_move_context at, bt_move move, bool refuted)
{
    float *history = &order->history[at.second][move_slot(move)];
    *history += ((refuted ? 1.0F : -1.0F) - *history) * HISTORY_RATE;
    if (!refuted)
        return;
    order->killers[ply_slot(at.ply)] = move;
    order->counters[at.second][move_slot(at.last)] = move;
}

void bt_move_order_note_position(bt_move_order *order, size_t ply, uint64_t work)
{
    float *mean = &order->work[ply_slot(ply)];
    *mean += ((float)work - *mean) / (*mean == 0 ? 1.0F : 32.0F);
}

static double mean_of(const struct bt_ordering_record *record)
{
    return record->sum / record->trials;
}

/* One that is worse by a mean of d is tried about 1 / d^2 times, which is what it takes to tell. */
static bool deserves_trial(const bt_move_order *self, bt_ordering ordering)
{
    const struct bt_ordering_record *own = &self->records[ordering],
                                    *best = &self->records[self->best];
    if (own->trials < FIRST_TRIALS || best->trials < 1)
        return true;
    double excess = mean_of(own) - mean_of(best);
    double variance = best->squares / best->trials - mean_of(best) * mean_of(best);
    return own->trials * excess * excess < CONFIDENCE * variance && own->trials < best->trials;
}

bool bt_move_order_begins_trial(bt_move_order *order, size_t ply, bt_ordering *tried)
{
    float work = order->work[ply_slot(ply)];
    *tried = order->best;
    if (!order->trials)
        *tried = order->best = BT_ORDER_REPLIES;
    if (work == 0 || work > TRIAL_WORK)
        return false;
    bt_ordering other = (bt_ordering)(order->trials++ % BT_ORDERINGS);
    *tried = deserves_trial(order, other) ? other : order->best;
    return true;
}

/* To within a tenth, without the maths library. */
static double logarithm(uint64_t number)
{
    int whole = bt_bits_last(number);
    return whole + (double)number / (double)(UINT64_C(1) << whole) - 1;
}

/* Old trials fade, since the positions change as the search goes on. */
void bt_move_order_end_trial(bt_move_order *order, bt_ordering tried, uint64_t work)
{
    assert(tried < BT_ORDERINGS);
    double size = logarithm(work + WORK_OFFSET), kept = 1 - 1.0 / TRIALS_REMEMBERED;
    for (struct bt_ordering_record *at = order->records; at < order->records + BT_ORDERINGS; at++)
        *at = (struct bt_ordering_record){
            .trials = at->trials * kept, .sum = at->sum * kept, .squares = at->squares * kept};
    struct bt_ordering_record *own = &order->records[tried];
    own->trials++;
    own->sum += size;
    own->squares += size * size;
    for (bt_ordering other = 0; other < BT_ORDERINGS; other++)
        if (order->records[other].trials >= FIRST_TRIALS - 0.5 &&
            order->records[order->best].trials >= FIRST_TRIALS - 0.5 &&
            mean_of(&order->records[other]) < mean_of(&order->records[order->best]))
            order->best = other;
}
