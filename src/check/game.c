/* Checks a game. It goes breadth first, so that the examples are short, and then plays random
 * games. Where there are keys, the ends of those games are solved by retrograde analysis, which
 * uses none. */
#include "base/array.h"
#include "check/game_claims.h"
#include "game/retrograde.h"
#include "game/spot_check.h"

#include <stdlib.h>

enum { MOST_PLIES = 1 << 10, MOST_ENDGAME_BITS = 14, SPOT_CHECKED_PLIES = 600 };

/* Of the check's seconds. */
static const double BREADTH_SHARE = 0.4;

typedef struct checker {
    bt_game_graph graph;
    bt_solved_keys known;
    bt_choices line, waiting; /* positions: of a random game, and of an endgame */
    bt_retrograde analysis;
    bool *rated; /* by the analysis's number: its key has been checked */
} checker;

/* The rules are asked again at once, and about some earlier position. */
static bt_status visit(checker *self, uint32_t number, bt_error *error)
{
    bt_game_graph *graph = &self->graph;
    const bt_game *game = graph->game;
    if (graph->positions[number].expanded)
        return BT_OK;
    BT_TRY(bt_game_graph_expand(graph, number, error));
    if (game->text.format && game->text.parse && !graph->inquiry->options.lacks_parse)
        BT_TRY(bt_check_parse(graph, number, error));
    uint32_t any = (uint32_t)bt_random_below(&graph->inquiry->random, 8 * ((int)number + 1));
    if (number < 1024 || any % 8 == 0)
        BT_TRY(bt_game_graph_expand(graph, number, error));
    return any < number && graph->positions[any].expanded ? bt_game_graph_expand(graph, any, error)
                                                          : BT_OK;
}

/* --- Keys --- */

/* Checks the key of each position from this one on, breadth first. The analysis has them all. */
static bt_status check_keys_from(checker *self, uint32_t root, bt_error *error)
{
    bt_game_graph *graph = &self->graph;
    self->waiting.length = 0;
    free(self->rated);
    if (!(self->rated = calloc(self->analysis.graph.count, sizeof *self->rated)))
        return bt_fail_memory(error);
    BT_TRY(bt_choices_add(&self->waiting, root, error));
    for (size_t next = 0; next < self->waiting.length; next++) {
        uint32_t number = (uint32_t)self->waiting.items[next], place;
        memcpy(graph->now, bt_intern_table_text(&graph->words, number),
               graph->game->words * sizeof(bt_word));
        if (!bt_state_graph_find(&self->analysis.graph, graph->now, &place) ||
            place >= self->analysis.scored || self->rated[place])
            continue;
        self->rated[place] = true;
        BT_TRY(bt_check_game_key(graph, &self->known, number,
                                 bt_retrograde_rating(&self->analysis, place), error));
        BT_TRY(visit(self, number, error));
        const bt_check_position *own = &graph->positions[number];
        for (uint32_t i = 0; i < own->arcs; i++)
            BT_TRY(bt_choices_add(&self->waiting, graph->arcs[own->first_arc + i].target, error));
    }
    return BT_OK;
}

/* Goes back along the line for as long as the analysis stays within this many positions. */
static bt_status check_endgame(checker *self, size_t most, bt_error *error)
{
    bt_game_graph *graph = &self->graph;
    size_t solved = self->line.length;
    bt_retrograde_close(&self->analysis);
    for (bt_status status = BT_OK; solved && status == BT_OK; solved -= status == BT_OK) {
        BT_TRY(bt_game_graph_load(graph, (uint32_t)self->line.items[solved - 1], error));
        status = bt_retrograde_extend(&self->analysis, graph->now, most, &graph->inquiry->progress,
                                      error);
        BT_TRY(bt_game_fault(graph->game, error));
        if (status == BT_OUT_OF_MEMORY)
            return BT_OK;
        BT_TRY(bt_inquiry_go_on(status));
    }
    return solved < self->line.length
               ? check_keys_from(self, (uint32_t)self->line.items[solved], error)
               : BT_OK;
}

/* --- Exploring --- */

static bt_status widen(checker *self, bt_error *error)
{
    bt_game_graph *graph = &self->graph;
    for (uint32_t number = 0; number < graph->words.count; number++) {
        if (number > UINT16_MAX && graph->words.count > 4 * (size_t)UINT16_MAX)
            return BT_END;
        BT_TRY(visit(self, number, error));
        graph->inquiry->report->whole_depth = graph->positions[number].depth;
    }
    graph->inquiry->report->complete = true;
    return BT_OK;
}

static bt_status play_at_random(checker *self, bt_error *error)
{
    bt_game_graph *graph = &self->graph;
    bt_random *random = &graph->inquiry->random;
    self->line.length = 0;
    for (uint32_t at = 0; self->line.length < MOST_PLIES;) {
        BT_TRY(visit(self, at, error));
        BT_TRY(bt_choices_add(&self->line, at, error));
        const bt_check_position *own = &graph->positions[at];
        if (!own->arcs)
            break;
        at = graph->arcs[own->first_arc + (uint32_t)bt_random_below(random, (int)own->arcs)].target;
    }
    if (graph->game->hints.key)
        BT_TRY(check_endgame(self, (size_t)4 << bt_random_below(random, MOST_ENDGAME_BITS - 1),
                             error));
    return bt_inquiry_poll(graph->inquiry, error);
}

static bt_status explore(checker *self, bt_error *error)
{
    bt_inquiry *inquiry = self->graph.inquiry;
    bt_inquiry_allow(inquiry, BREADTH_SHARE);
    BT_TRY(bt_inquiry_go_on(widen(self, error)));
    bt_inquiry_allow(inquiry, 1 - BREADTH_SHARE);
    while (!inquiry->report->complete)
        BT_TRY(play_at_random(self, error));
    self->line.length = 0;
    BT_TRY(bt_choices_add(&self->line, 0, error));
    return self->graph.game->hints.key ? check_endgame(self, SIZE_MAX, error) : BT_OK;
}

/* The spot check also compares keys by what lies one ply ahead, where no game can be solved. */
static bt_status check(checker *self, bt_error *error)
{
    const bt_game *game = self->graph.game;
    bt_inquiry *inquiry = self->graph.inquiry;
    BT_TRY(bt_inquiry_go_on(explore(self, error)));
    if (game->hints.horizon)
        BT_TRY(bt_check_horizons(&self->graph, error));
    bt_inquiry_cut(inquiry, 0);
    bt_status status = game->hints.key || game->score
                           ? bt_game_spot_check(game, SPOT_CHECKED_PLIES, error)
                           : BT_OK;
    if (status != BT_BAD_INPUT || bt_game_fault(game, NULL) != BT_OK)
        return status;
    const char *fault = strstr(error->message, "'key'")       ? "key"
                        : strstr(error->message, "'horizon'") ? "horizon"
                                                              : "score";
    return BT_ACCUSE(inquiry, fault, "%s", error->message);
}

bt_status bt_game_check(const bt_game *game, const bt_checking *checking, bt_run *run,
                        bt_check_report *report, bt_error *error)
{
    bt_inquiry inquiry;
    bt_error cause;
    checker self = {.analysis.graph.game = game};
    BT_TRY(bt_inquiry_open(&inquiry, checking, run, report, error));
    BT_TRY(bt_game_validate(game, error));
    bt_status status = bt_game_graph_open(&self.graph, &inquiry, game, &cause);
    if (status == BT_OK)
        status = check(&self, &cause);
    bt_game_graph_close(&self.graph);
    bt_solved_keys_close(&self.known);
    bt_retrograde_close(&self.analysis);
    free(self.line.items);
    free(self.waiting.items);
    free(self.rated);
    return bt_inquiry_close(&inquiry, status, &cause, error);
}
