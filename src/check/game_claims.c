/* As for a problem, each accusation rests on moves that the rules themselves have shown. */
#include "check/game_claims.h"

#include "base/array.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LOCKSTEP_PLIES = 256 };

/* --- parse --- */

/* A text may leave out what does not bear on play. So both positions are played on at random, for
 * as long as their words differ. */
static bt_status play_alike(bt_game_graph *graph, bt_word *one, bt_word *other, bool *alike,
                            bt_error *error)
{
    const bt_game *game = graph->game;
    *alike = true;
    for (int ply = 0; ply < LOCKSTEP_PLIES && !bt_words_equal(one, other, game->words); ply++) {
        uint64_t answers, others;
        size_t count;
        BT_TRY(bt_game_graph_ask(graph, other, graph->moves, &count, &others, error));
        BT_TRY(bt_game_graph_ask(graph, one, graph->moves, &count, &answers, error));
        if (!(*alike = answers == others) || !count)
            return BT_OK;
        bt_move move = graph->moves[bt_random_below(&graph->inquiry->random, (int)count)];
        bt_game_apply(game, one, move, graph->next);
        bt_words_copy(one, graph->next, game->words);
        bt_game_apply(game, other, move, graph->next);
        bt_words_copy(other, graph->next, game->words);
    }
    return BT_OK;
}

static bt_status check_text(bt_game_graph *graph, uint32_t number, bt_word *read, bt_error *error)
{
    const bt_game *game = graph->game;
    char text[BT_TEXT_SIZE], again[BT_TEXT_SIZE];
    bt_error refusal;
    bool alike = false;
    BT_TRY(bt_game_graph_load(graph, number, error));
    bt_game_format(game, graph->now, text);
    bt_status status = bt_game_parse(game, text, read, &refusal);
    if (status == BT_OK)
        bt_game_format(game, read, again);
    BT_TRY(bt_game_fault(game, error));
    if (status != BT_OK && status != BT_BAD_INPUT)
        return bt_fail(error, status, "%s", refusal.message);
    if (status == BT_OK && strcmp(text, again) == 0)
        BT_TRY(play_alike(graph, graph->now, read, &alike, error));
    if (alike)
        return BT_OK;
    BT_TRY(bt_game_graph_add_example(graph, "after", number, error));
    if (status != BT_OK)
        return BT_ACCUSE(graph->inquiry, "parse",
                         "format writes '%.200s', which parse refuses: %.500s", text,
                         refusal.message);
    if (strcmp(text, again) != 0)
        return BT_ACCUSE(graph->inquiry, "parse",
                         "format writes '%.200s', which parse reads as '%.200s'", text, again);
    return BT_ACCUSE(
        graph->inquiry, "parse",
        "format writes '%.200s', which parse reads as a position that plays differently", text);
}

bt_status bt_check_parse(bt_game_graph *graph, uint32_t number, bt_error *error)
{
    bt_word *read = calloc(graph->game->words, sizeof *read);
    bt_status status = read ? check_text(graph, number, read, error) : bt_fail_memory(error);
    free(read);
    return status;
}

/* --- horizon --- */

/* Of a depth-first search for the longest play from each position. */
typedef struct longest_play {
    uint32_t plies, arc; /* the second is its first move */
    uint32_t tried, caller;
    enum { UNSEEN, ON_PATH, FINISHED } stage;
} longest_play;

static bt_status accuse_of_cycle(bt_game_graph *graph, const longest_play *plays, uint32_t again,
                                 bt_error *error)
{
    BT_TRY(bt_game_graph_add_example(graph, "the position", again, error));
    uint32_t at = again;
    do {
        const bt_check_arc *arc = &graph->arcs[graph->positions[at].first_arc + plays[at].tried];
        BT_TRY(bt_inquiry_push(graph->inquiry, arc->move, error));
        at = arc->target;
    } while (at != again);
    BT_TRY(bt_inquiry_add_example(graph->inquiry, "the same again", error));
    return BT_ACCUSE(graph->inquiry, "horizon",
                     "a position can repeat, so play may never end; such a game has no horizon");
}

static bt_status find_longest(bt_game_graph *graph, longest_play *plays, bt_error *error)
{
    plays[0].stage = ON_PATH;
    for (uint32_t at = 0; plays[0].stage != FINISHED;) {
        longest_play *own = &plays[at];
        if (own->tried == graph->positions[at].arcs) {
            own->stage = FINISHED;
            at = own->caller;
            continue;
        }
        uint32_t arc = graph->positions[at].first_arc + own->tried,
                 target = graph->arcs[arc].target;
        if (plays[target].stage == ON_PATH)
            return accuse_of_cycle(graph, plays, target, error);
        if (plays[target].stage == UNSEEN) {
            plays[target] = (longest_play){.caller = at, .stage = ON_PATH};
            at = target;
            continue;
        }
        own->arc = plays[target].plies >= own->plies ? arc : own->arc;
        own->plies = (uint32_t)bt_max(own->plies, plays[target].plies + 1);
        own->tried++;
    }
    return BT_OK;
}

static bt_status hold_horizons(bt_game_graph *graph, const longest_play *plays, bt_error *error)
{
    const bt_game *game = graph->game;
    for (uint32_t number = 0; number < graph->words.count; number++) {
        if (!plays[number].plies)
            continue;
        BT_TRY(bt_game_graph_load(graph, number, error));
        uint32_t horizon = game->hints.horizon(game->rules, graph->now);
        BT_TRY(bt_game_fault(game, error));
        if (horizon >= plays[number].plies)
            continue;
        BT_TRY(bt_inquiry_add_example(graph->inquiry, "the position", error));
        for (uint32_t at = number, ply = 0; ply <= horizon;
             ply++, at = graph->arcs[plays[at].arc].target)
            BT_TRY(bt_inquiry_push(graph->inquiry, graph->arcs[plays[at].arc].move, error));
        BT_TRY(bt_inquiry_add_example(graph->inquiry, "a longer play", error));
        return BT_ACCUSE(graph->inquiry, "horizon",
                         "a position has the horizon %" PRIu32
                         ", but play from it can last %" PRIu32 " plies",
                         horizon, plays[number].plies);
    }
    return BT_OK;
}

bt_status bt_check_horizons(bt_game_graph *graph, bt_error *error)
{
    longest_play *plays = calloc(graph->words.count, sizeof *plays);
    bt_status status = plays ? find_longest(graph, plays, error) : bt_fail_memory(error);
    if (status == BT_OK)
        status = hold_horizons(graph, plays, error);
    free(plays);
    return status;
}

/* --- key --- */

typedef struct outcome_text {
    char text[48];
} outcome_text;

static outcome_text describe(const bt_game *game, bt_rating rating)
{
    outcome_text made = {"a draw"};
    bt_score score = bt_rating_to_score(rating);
    if (game->score)
        snprintf(made.text, sizeof made.text, "worth %d", (int)bt_rating_margin(rating));
    else if (score)
        snprintf(made.text, sizeof made.text, "a %s in %d", score > 0 ? "win" : "loss",
                 BT_WON - abs(score));
    return made;
}

/* With scores, no answer has plies. */
bt_status bt_check_game_key(bt_game_graph *graph, bt_solved_keys *known, uint32_t number,
                            bt_rating rating, bt_error *error)
{
    const bt_game *game = graph->game;
    size_t count = known->keys.count, bytes = game->hints.key_words * sizeof(bt_word);
    uint32_t place;
    BT_TRY(BT_RESERVE(known->solved, known->capacity, count + 1, error));
    BT_TRY(bt_game_graph_load(graph, number, error));
    if (!known->room && !(known->room = calloc(1, bytes)))
        return bt_fail_memory(error);
    game->hints.key(game->rules, graph->now, known->room);
    BT_TRY(bt_game_fault(game, error));
    BT_TRY(bt_intern_table_add_bytes(&known->keys, 0, known->room, bytes, &place, error));
    struct bt_solved_key *twin = &known->solved[place];
    if (place == count)
        *twin = (struct bt_solved_key){number, rating};
    if (game->score ? bt_rating_margin(rating) == bt_rating_margin(twin->rating)
                    : rating == twin->rating)
        return BT_OK;
    BT_TRY(bt_game_graph_add_example(graph, "one position", twin->position, error));
    BT_TRY(bt_game_graph_add_example(graph, "the other", number, error));
    return BT_ACCUSE(graph->inquiry, "key",
                     "two positions have equal keys, but one is %s and the other %s",
                     describe(game, twin->rating).text, describe(game, rating).text);
}

void bt_solved_keys_close(bt_solved_keys *known)
{
    bt_intern_table_close(&known->keys);
    free(known->solved);
    free(known->room);
}
