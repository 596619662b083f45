/*
 * Retrograde analysis over a game's state graph. Ratings spread back from the
 * finished positions, those of the largest margin first, and then the nearest.
 * A position is won as soon as one move is known to win, which is then its
 * best. It is lost when its last move is known to lose, which is then its
 * least bad. What is never reached is a draw. No path plays any part.
 *
 * Positions that were rated by an earlier analysis stay as they are. The moves
 * to them are taken in at their own rating.
 */
#include "game/retrograde.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>

enum { STEPS_PER_POLL = 1 << 14 };

enum { ENDS, PARENTS, QUEUE, EXITS, ARRAYS };

/* A move from a new position to one that was known to be won or lost, or else a finished position
 * of a game with scores. */
typedef struct exit_move {
    bt_rating rating; /* of the position that it makes */
    bt_edge parent;
    bool finished; /* and `parent` is its own number */
} exit_move;

typedef struct analysis {
    bt_state_graph *graph;
    bt_retrograde *result;
    uint32_t first; /* of the new positions, which are numbered from here in `ends` */
    size_t *ends;   /* the parents of position p lie from ends[p - 1], or 0, up to ends[p] */
    bt_edge *parents;
    uint32_t *queue;  /* the positions that are won or lost, by the size of their ratings */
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
        self->exits[self->exit_count++] =
            (exit_move){.rating = bt_retrograde_rating(self->result, edge / 2), .parent = parent};
}

static int compare_sizes(const void *a, const void *b)
{
    bt_rating first = llabs(((const exit_move *)a)->rating),
              second = llabs(((const exit_move *)b)->rating);
    return (first < second) - (first > second);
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
    for (size_t number = self->first; graph->game->score && number < count; number++)
        exits += !graph->degrees[number];
    BT_TRY(bt_state_graph_resize(graph, &self->exits, &self->bytes[EXITS],
                                 (exits + 1) * sizeof *self->exits, error));
    const bt_edge *edge = graph->edges;
    for (uint32_t number = self->first; number < count; number++) {
        BT_TRY(poll_progress(self, 0, number, error));
        for (const bt_edge *end = edge + graph->degrees[number]; edge < end; edge++)
            reverse_edge(self, number, *edge);
    }
    assert(edge == graph->edges + graph->edge_count && self->exit_count <= exits);
    return bt_state_graph_resize(graph, &graph->edges, &graph->edges_bytes, 0, error);
}

static void settle(analysis *self, uint32_t number, bt_rating rating)
{
    assert(number >= self->first && self->queued < self->graph->count - self->first);
    self->result->scores[number] = bt_rating_to_score(rating);
    if (self->result->sizes)
        self->result->sizes[number] = abs(bt_rating_margin(rating));
    if (rating)
        self->queue[self->queued++] = number;
}

static bt_status make_room(analysis *self, bt_error *error)
{
    bt_state_graph *graph = self->graph;
    bt_retrograde *made = self->result;
    size_t bytes = graph->count * sizeof(bt_score), room = self->first ? bytes + bytes / 8 : bytes;
    BT_TRY(bt_state_graph_resize(graph, &self->queue, &self->bytes[QUEUE],
                                 (graph->count - self->first + 1) * sizeof(uint32_t), error));
    if (bytes <= made->scores_bytes)
        return BT_OK;
    BT_TRY(bt_state_graph_resize(graph, &made->scores, &made->scores_bytes, room, error));
    return bt_state_graph_resize(graph, &made->sizes, &made->sizes_bytes,
                                 graph->game->score ? room : 0, error);
}

/* Without scores, all finished positions have the largest rating there is, and need no sorting. */
static bt_status settle_finished(analysis *self, bt_error *error)
{
    const bt_state_graph *graph = self->graph;
    BT_TRY(make_room(self, error));
    for (uint32_t number = self->first, count = graph->count; number < count; number++) {
        bt_rating rating = 0;
        BT_TRY(poll_progress(self, 1, number, error));
        if (!graph->degrees[number])
            BT_TRY(bt_game_final_rating(graph->game, bt_state_graph_position(graph, number),
                                        &rating, error));
        settle(self, number, graph->game->score ? 0 : rating);
        if (rating && graph->game->score)
            self->exits[self->exit_count++] =
                (exit_move){.rating = rating, .parent = number, .finished = true};
    }
    qsort(self->exits, self->exit_count, sizeof *self->exits, compare_sizes);
    return BT_OK;
}

/* A position's degree counts down as its moves are found to lose. */
static void update_parent(analysis *self, bt_edge parent, bt_rating of_the_child)
{
    assert(of_the_child != 0 && "a draw is never propagated");
    assert(self->result->scores[parent / 2] || self->graph->degrees[parent / 2] > 0);
    bt_rating rating = bt_rating_back(of_the_child, parent % 2);
    if (!self->result->scores[parent / 2] && (rating > 0 || !--self->graph->degrees[parent / 2]))
        settle(self, parent / 2, rating);
}

static bt_status propagate_ratings(analysis *self, bt_error *error)
{
    const exit_move *known = self->exits, *end = known + self->exit_count;
    for (size_t next = 0; next < self->queued || known < end;) {
        bt_rating rating =
            next < self->queued ? bt_retrograde_rating(self->result, self->queue[next]) : 0;
        if (known < end && llabs(known->rating) >= llabs(rating)) {
            (known->finished ? settle : update_parent)(self, known->parent, known->rating);
            known++;
            continue;
        }
        BT_TRY(poll_progress(self, 2, next, error));
        uint32_t place = self->queue[next++] - self->first;
        for (size_t at = place ? self->ends[place - 1] : 0; at < self->ends[place]; at++)
            update_parent(self, self->parents[at], rating);
    }
    self->result->scored = self->graph->count;
    return BT_OK;
}

static bt_status analyse(analysis *self, const bt_word *root, size_t most,
                         bt_progress_tracker *progress, bt_error *error)
{
    self->graph->with_edges = true;
    BT_TRY(bt_state_graph_extend(self->graph, root, most, progress, error));
    BT_TRY(reverse_edges(self, error));
    BT_TRY(settle_finished(self, error));
    return propagate_ratings(self, error);
}

bt_status bt_retrograde_extend(bt_retrograde *retrograde, const bt_word *root, size_t most,
                               bt_progress_tracker *progress, bt_error *error)
{
    assert(!root == bt_retrograde_is_paused(retrograde));
    bt_state_graph *graph = &retrograde->graph;
    analysis self = {.graph = graph, .result = retrograde, .first = retrograde->scored};
    bt_status status = analyse(&self, root, most, progress, error);
    retrograde->peak_bytes = graph->bytes;
    for (size_t i = 0; i < ARRAYS; i++)
        graph->bytes -= self.bytes[i];
    free(self.ends);
    free(self.parents);
    free(self.queue);
    free(self.exits);
    graph->progress = NULL;
    if (status != BT_OK && status != BT_END)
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
    free(retrograde->sizes);
    *retrograde = (bt_retrograde){.graph.game = retrograde->graph.game};
}

bool bt_retrograde_find(const bt_retrograde *retrograde, const bt_word *position, bt_rating *rating)
{
    uint32_t number;
    if (!bt_state_graph_find(&retrograde->graph, position, &number) || number >= retrograde->scored)
        return false;
    *rating = bt_retrograde_rating(retrograde, number);
    return true;
}
