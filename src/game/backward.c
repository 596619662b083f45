/* Scores spread back from the finished positions, nearest first. A position is won as soon as one
 * move is known to win, which is then its quickest. It is lost when its last move is known to lose,
 * which is then its slowest. What is never reached is a draw. No path plays any part. */
#include "game/backward.h"

#include "base/array.h"

#include <stdlib.h>

enum { STEPS_PER_BEAT = 1 << 14 };

enum { ENDS, PARENTS, QUEUE, SCORES, ARRAYS };

typedef struct analysis {
    bt_census *census;
    size_t *ends; /* the parents of position p lie from ends[p - 1], or 0, up to ends[p] */
    bt_edge *parents;
    uint32_t *queue; /* the positions that are won or lost, by distance */
    size_t queued;
    bt_score *scores;
    size_t bytes[ARRAYS];
} analysis;

/* Each of the three passes over the positions stands for a third of what is left to do. */
static bt_status beat(const analysis *self, int pass, size_t step, bt_error *error)
{
    bt_pulse *pulse = self->census->pulse;
    if (step % STEPS_PER_BEAT)
        return BT_OK;
    pulse->share = 0.7 + 0.1 * (pass + (double)step / self->census->count);
    return bt_pulse_beat(pulse, error);
}

static bt_status count_parents(analysis *self, bt_error *error)
{
    const bt_census *census = self->census;
    memset(self->ends, 0, self->bytes[ENDS]);
    for (size_t edge = 0; edge < census->edge_count; edge++) {
        if (edge % STEPS_PER_BEAT == 0)
            BT_TRY(bt_pulse_beat(census->pulse, error));
        self->ends[census->edges[edge] / 2 + 1]++;
    }
    for (size_t number = 1, count = census->count; number < count; number++)
        self->ends[number] += self->ends[number - 1];
    return BT_OK;
}

static bt_status reverse_edges(analysis *self, bt_error *error)
{
    bt_census *census = self->census;
    size_t count = census->count;
    BT_TRY(bt_census_resize(census, &self->ends, &self->bytes[ENDS],
                            (count + 1) * sizeof *self->ends, error));
    BT_TRY(bt_census_resize(census, &self->parents, &self->bytes[PARENTS],
                            (census->edge_count + 1) * sizeof *self->parents, error));
    BT_TRY(count_parents(self, error));
    const bt_edge *edge = census->edges;
    for (uint32_t number = 0; number < count; number++) {
        BT_TRY(beat(self, 0, number, error));
        for (const bt_edge *end = edge + census->degrees[number]; edge < end; edge++)
            self->parents[self->ends[*edge / 2]++] = 2 * number + *edge % 2;
    }
    return bt_census_resize(census, &census->edges, &census->edges_bytes, 0, error);
}

static void settle(analysis *self, uint32_t number, bt_score score)
{
    self->scores[number] = score;
    if (score)
        self->queue[self->queued++] = number;
}

static bt_status settle_finished(analysis *self, bt_error *error)
{
    bt_census *census = self->census;
    const bt_game *game = census->game;
    size_t count = census->count;
    BT_TRY(bt_census_resize(census, &self->queue, &self->bytes[QUEUE], count * sizeof(uint32_t),
                            error));
    BT_TRY(bt_census_resize(census, &self->scores, &self->bytes[SCORES], count * sizeof(bt_score),
                            error));
    for (uint32_t number = 0; number < count; number++) {
        BT_TRY(beat(self, 1, number, error));
        bt_value result = census->degrees[number] ? BT_DRAW : BT_UNDECIDED;
        if (result == BT_UNDECIDED && game->result)
            result = game->result(game->rules, bt_census_position(census, number));
        settle(self, number, bt_score_of(result == BT_UNDECIDED ? BT_LOSS : result));
    }
    return BT_OK;
}

/* A position's degree counts down as its moves are found to lose. */
static bt_status spread_back(analysis *self, bt_error *error)
{
    for (size_t next = 0; next < self->queued; next++) {
        BT_TRY(beat(self, 2, next, error));
        uint32_t child = self->queue[next];
        for (size_t at = child ? self->ends[child - 1] : 0; at < self->ends[child]; at++) {
            uint32_t parent = self->parents[at] / 2;
            bt_score score = bt_score_back(self->scores[child], self->parents[at] % 2);
            if (!self->scores[parent] && (score > 0 || !--self->census->degrees[parent]))
                settle(self, parent, score);
        }
    }
    return BT_OK;
}

static bt_status analyse(analysis *self, const bt_word *root, bt_pulse *pulse, bt_error *error)
{
    self->census->with_edges = true;
    BT_TRY(bt_census_take(self->census, root, pulse, error));
    BT_TRY(reverse_edges(self, error));
    BT_TRY(settle_finished(self, error));
    return spread_back(self, error);
}

bt_status bt_backward_analyse(bt_backward *backward, const bt_word *root, bt_pulse *pulse,
                              bt_error *error)
{
    bt_backward_close(backward);
    analysis self = {.census = &backward->census};
    bt_status status = analyse(&self, root, pulse, error);
    free(self.ends);
    free(self.parents);
    free(self.queue);
    backward->scores = self.scores;
    backward->census.pulse = NULL;
    if (status != BT_OK)
        bt_backward_close(backward);
    return status;
}

void bt_backward_close(bt_backward *backward)
{
    bt_census_close(&backward->census);
    free(backward->scores);
    backward->scores = NULL;
}

bool bt_backward_find(const bt_backward *backward, const bt_word *position, bt_score *score)
{
    uint32_t number;
    if (!backward->scores || !bt_census_find(&backward->census, position, &number))
        return false;
    *score = backward->scores[number];
    return true;
}
