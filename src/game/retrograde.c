/* Retrograde analysis over a game's state graph. Scores spread back from the finished positions,
 * nearest first. A position is won as soon as one move is known to win, which is then its quickest.
 * It is lost when its last move is known to lose, which is then its slowest. What is never reached
 * is a draw. No path plays any part.
 *
 * Positions that were scored by an earlier analysis stay as they are. The moves to them are taken
 * in at their own distance. */
#include "game/retrograde.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>

enum { STEPS_PER_POLL = 1 << 14 };

enum { ENDS, PARENTS, QUEUE, EXITS, ARRAYS };

/* A move from a new position to one that was known to be won or lost. */
typedef struct exit_move {
    bt_edge parent;
    bt_score score; /* of the position that it makes */
} exit_move;

typedef struct analysis {
    bt_state_graph *graph;
    bt_retrograde *result;
    uint32_t first; /* of the new positions, which are numbered from here in `ends` */
    size_t *ends;   /* the parents of position p lie from ends[p - 1], or 0, up to ends[p] */
    bt_edge *parents;
    uint32_t *queue;  /* the positions that are won or lost, by distance */
    exit_move *exits; /* likewise */
    size_t queued, exit_count;
    size_t bytes[ARRAYS];
} analysis;

/* Each of the three passes over the positions stands for a third of what is left to do. */
static bt_status poll_progress(const analysis *self, int pass, size_t step, bt_error *error)
{
    bt_progress_tracker *progress = self->graph->progress;
    if (step % STEPS_PER_POLL)
        return BT_OK;
    progress->share = 0.7 + 0.1 * (pass + (double)step / self->graph->count);
    return bt_progress_poll(progress, error);
}

static bt_status count_parents(analysis *self, size_t *exits, bt_error *error)
{
    const bt_state_graph *graph = self->graph;
    memset(self->ends, 0, self->bytes[ENDS]);
    for (size_t edge = 0; edge < graph->edge_count; edge++) {
        if (edge % STEPS_PER_POLL == 0)
            BT_TRY(bt_progress_poll(graph->progress, error));
        if (graph->edges[edge] / 2 < self->first)
            ++*exits;
        else
            self->ends[graph->edges[edge] / 2 - self->first + 1]++;
    }
    for (size_t at = 1, count = graph->count - self->first; at < count; at++)
        self->ends[at] += self->ends[at - 1];
    return BT_OK;
}

static void reverse_edge(analysis *self, uint32_t number, bt_edge edge)
{
    bt_edge parent = 2 * number + edge % 2;
    if (edge / 2 >= self->first)
        self->parents[self->ends[edge / 2 - self->first]++] = parent;
    else if (self->result->scores[edge / 2])
        self->exits[self->exit_count++] = (exit_move){parent, self->result->scores[edge / 2]};
}

static int compare_distances(const void *a, const void *b)
{
    return abs(((const exit_move *)b)->score) - abs(((const exit_move *)a)->score);
}

static bt_status reverse_edges(analysis *self, bt_error *error)
{
    bt_state_graph *graph = self->graph;
    size_t count = graph->count, exits = 0;
    BT_TRY(bt_state_graph_resize(graph, &self->ends, &self->bytes[ENDS],
                                 (count - self->first + 1) * sizeof *self->ends, error));
    BT_TRY(bt_state_graph_resize(graph, &self->parents, &self->bytes[PARENTS],
                                 (graph->edge_count + 1) * sizeof *self->parents, error));
    BT_TRY(count_parents(self, &exits, error));
    BT_TRY(bt_state_graph_resize(graph, &self->exits, &self->bytes[EXITS],
                                 (exits + 1) * sizeof *self->exits, error));
    const bt_edge *edge = graph->edges;
    for (uint32_t number = self->first; number < count; number++) {
        BT_TRY(poll_progress(self, 0, number, error));
        for (const bt_edge *end = edge + graph->degrees[number]; edge < end; edge++)
            reverse_edge(self, number, *edge);
    }
    assert(edge == graph->edges + graph->edge_count && self->exit_count <= exits);
    qsort(self->exits, self->exit_count, sizeof *self->exits, compare_distances);
    return bt_state_graph_resize(graph, &graph->edges, &graph->edges_bytes, 0, error);
}

static void settle(analysis *self, uint32_t number, bt_score score)
{
    assert(number >= self->first && self->queued < self->graph->count - self->first);
    self->result->scores[number] = score;
    if (score)
        self->queue[self->queued++] = number;
}

static bt_status settle_finished(analysis *self, bt_error *error)
{
    bt_state_graph *graph = self->graph;
    bt_retrograde *made = self->result;
    const bt_game *game = graph->game;
    size_t count = graph->count, bytes = count * sizeof(bt_score);
    BT_TRY(bt_state_graph_resize(graph, &self->queue, &self->bytes[QUEUE],
                                 (count - self->first + 1) * sizeof(uint32_t), error));
    if (bytes > made->scores_bytes)
        BT_TRY(bt_state_graph_resize(graph, &made->scores, &made->scores_bytes,
                                     self->first ? bytes + bytes / 8 : bytes, error));
    for (uint32_t number = self->first; number < count; number++) {
        BT_TRY(poll_progress(self, 1, number, error));
        bt_value result = graph->degrees[number] ? BT_DRAW : BT_UNDECIDED;
        if (result == BT_UNDECIDED && game->result)
            result = game->result(game->rules, bt_state_graph_position(graph, number));
        settle(self, number, bt_score_of(result == BT_UNDECIDED ? BT_LOSS : result));
    }
    return BT_OK;
}

/* A position's degree counts down as its moves are found to lose. */
static void update_parent(analysis *self, bt_edge parent, bt_score of_the_child)
{
    assert(of_the_child != 0 && "a draw is never propagated");
    assert(self->result->scores[parent / 2] || self->graph->degrees[parent / 2] > 0);
    bt_score score = bt_score_back(of_the_child, parent % 2);
    if (!self->result->scores[parent / 2] && (score > 0 || !--self->graph->degrees[parent / 2]))
        settle(self, parent / 2, score);
}

static bt_status propagate_scores(analysis *self, bt_error *error)
{
    const bt_score *scores = self->result->scores;
    const exit_move *known = self->exits, *end = known + self->exit_count;
    for (size_t next = 0; next < self->queued || known < end;) {
        if (known < end &&
            (next == self->queued || abs(known->score) > abs(scores[self->queue[next]]))) {
            update_parent(self, known->parent, known->score);
            known++;
            continue;
        }
        BT_TRY(poll_progress(self, 2, next, error));
        uint32_t child = self->queue[next++], place = child - self->first;
        for (size_t at = place ? self->ends[place - 1] : 0; at < self->ends[place]; at++)
            update_parent(self, self->parents[at], scores[child]);
    }
    return BT_OK;
}

static bt_status analyse(analysis *self, const bt_word *root, size_t most,
                         bt_progress_tracker *progress, bt_error *error)
{
    self->graph->with_edges = true;
    BT_TRY(bt_state_graph_extend(self->graph, root, most, progress, error));
    BT_TRY(reverse_edges(self, error));
    BT_TRY(settle_finished(self, error));
    return propagate_scores(self, error);
}

bt_status bt_retrograde_extend(bt_retrograde *retrograde, const bt_word *root, size_t most,
                               bt_progress_tracker *progress, bt_error *error)
{
    assert(!retrograde->graph.count || retrograde->scores);
    bt_state_graph *graph = &retrograde->graph;
    analysis self = {.graph = graph, .result = retrograde, .first = graph->count};
    bt_status status = analyse(&self, root, most, progress, error);
    retrograde->peak_bytes = graph->bytes;
    for (size_t i = 0; i < ARRAYS; i++)
        graph->bytes -= self.bytes[i];
    free(self.ends);
    free(self.parents);
    free(self.queue);
    free(self.exits);
    graph->progress = NULL;
    if (status != BT_OK)
        bt_retrograde_close(retrograde);
    return status;
}

bt_status bt_retrograde_analyse(bt_retrograde *retrograde, const bt_word *root,
                                bt_progress_tracker *progress, bt_error *error)
{
    bt_retrograde_close(retrograde);
    return bt_retrograde_extend(retrograde, root, SIZE_MAX, progress, error);
}

void bt_retrograde_close(bt_retrograde *retrograde)
{
    bt_state_graph_close(&retrograde->graph);
    free(retrograde->scores);
    retrograde->scores = NULL;
    retrograde->scores_bytes = 0;
}

bool bt_retrograde_find(const bt_retrograde *retrograde, const bt_word *position, bt_score *score)
{
    uint32_t number;
    if (!retrograde->scores || !bt_state_graph_find(&retrograde->graph, position, &number))
        return false;
    *score = retrograde->scores[number];
    return true;
}
