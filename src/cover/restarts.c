/* Depth-first search with dom/wdeg and Luby's restarts.
 *
 * Of an item's options, it first tries the one whose other items are most pressed: those that need
 * the largest share of the options that they have left. So a rota gives a shift to whoever is
 * furthest behind, and does not find out on its last days that they cannot catch up. Noise makes
 * the restarts differ. */
#include "cover/restarts.h"

#include <assert.h>

#include "base/array.h"

enum { FAILURES_PER_LENGTH = 32 };

/* How much of an option's merit is chance, in turn for each restart. */
static const float NOISES[] = {0.001F, 0.1F, 0.02F, 1};

bt_status bt_cover_restarts_open(bt_cover_restarts *restarts, const bt_cover_index *index,
                                 bt_error *error)
{
    *restarts = (bt_cover_restarts){.luby = BT_LUBY_START};
    return bt_decisions_open(&restarts->decisions, index, error);
}

static float merit_of(bt_cover_restarts *self, uint32_t option, uint32_t branch)
{
    const bt_cover_state *state = &self->decisions.state;
    const size_t *starts = state->index->primary_starts + option;
    float merit = 0x1p-20F;
    for (const uint32_t *item = state->index->primaries + starts[0];
         item < state->index->primaries + starts[1]; item++)
        if (*item != branch)
            merit += (float)bt_cover_need(state, *item) / (float)bt_cover_live_count(state, *item);
    self->decisions.work += 10 + 6 * (starts[1] - starts[0]);
    float chance = (float)bt_random_below(&self->random, 1 << 20) * 0x1p-20F;
    return merit * (1 + NOISES[self->count % BT_LENGTH(NOISES)] * chance);
}

static uint32_t choose_option(bt_cover_restarts *self, uint32_t item)
{
    uint32_t best = BT_NO_OPTION, option;
    float most = 0;
    for (size_t place = 0;
         (option = bt_cover_next_option(&self->decisions.state, item, &place)) != BT_NO_OPTION;) {
        float merit = merit_of(self, option, item);
        best = merit > most ? option : best;
        most = merit > most ? merit : most;
    }
    assert(best != BT_NO_OPTION);
    return best;
}

static void restart_if_due(bt_cover_restarts *self)
{
    if (++self->failures < FAILURES_PER_LENGTH * self->luby.length)
        return;
    self->failures = 0;
    self->count++;
    bt_luby_advance(&self->luby);
    bt_decisions_cut(&self->decisions, 0);
}

bt_status bt_cover_restarts_advance(bt_cover_restarts *restarts, uint64_t work, bt_error *error)
{
    bt_decisions *decisions = &restarts->decisions;
    while (decisions->work < work) {
        uint32_t item;
        bool alive;
        BT_TRY(bt_decisions_propagate(decisions, &item, &alive, error));
        restarts->solved = alive && item == BT_NO_ITEM;
        if (restarts->solved || (!alive && !bt_decisions_backtrack(decisions)))
            return BT_END;
        if (alive)
            BT_TRY(bt_decisions_push(decisions,
                                     choose_option(restarts, bt_decisions_pick(decisions, item)),
                                     true, true, error));
        else
            restart_if_due(restarts);
    }
    return BT_OK;
}
