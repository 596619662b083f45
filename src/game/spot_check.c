/* Plays random games from the start. The horizon must allow for the rest of each one. Positions
 * with equal keys must agree in all that can be seen one ply ahead. A small game is also solved
 * without its keys, and they must then agree in full. */
#include "game/spot_check.h"

#include "base/array.h"
#include "base/intern.h"
#include "base/machine.h"
#include "base/random.h"
#include "game/game.h"
#include "game/retrograde.h"

#include <stdlib.h>
#include <string.h>

static const double SECONDS_MAX = 0.1;

typedef struct checker {
    const bt_game *game;
    bt_word *position, *key;
    bt_children children;
    bt_random random;
    bt_intern_table keys;
    bt_rating_range *ranges; /* by key */
    size_t capacity;
} checker;

static bt_status accuse(const checker *self, const char *field, const char *fault, bt_error *error)
{
    char text[BT_TEXT_SIZE];
    bt_game_format(self->game, self->position, text);
    BT_TRY(bt_game_fault(self->game, error));
    return bt_fail(error, BT_BAD_INPUT,
                   "%s, at the position %.200s; if the field '%s' means something else, rename it",
                   fault, text, field);
}

/* With scores, equal keys say nothing of plies. */
static bt_status note_range(checker *self, const bt_word *position, bt_rating_range range,
                            bt_error *error)
{
    const bt_game *game = self->game;
    uint32_t number, known = (uint32_t)self->keys.count;
    if (game->score)
        range = (bt_rating_range){.low = bt_rating_margin(range.low),
                                  .high = bt_rating_margin(range.high)};
    game->hints.key(game->rules, position, self->key);
    BT_TRY(BT_RESERVE(self->ranges, self->capacity, (size_t)known + 1, error));
    BT_TRY(bt_intern_table_add_bytes(&self->keys, 0, self->key,
                                     game->hints.key_words * sizeof(bt_word), &number, error));
    bt_rating_range *own = &self->ranges[number];
    own->low = number < known && own->low > range.low ? own->low : range.low;
    own->high = number < known && own->high < range.high ? own->high : range.high;
    if (own->low <= own->high)
        return BT_OK;
    bt_words_copy(self->position, position, game->words);
    return accuse(self, "key", "two positions with equal keys end differently", error);
}

/* The rating of a position without a move, or else all that it may be. */
static bt_status find_range(const checker *self, const bt_word *position, bt_move *moves,
                            bt_rating_range *range, bt_error *error)
{
    bt_value result;
    *range = bt_rating_range_of(self->game);
    if (bt_game_moves(self->game, position, moves, &result)) {
        *range = (bt_rating_range){.low = range->low + 1, .high = range->high - 1};
        return BT_OK;
    }
    BT_TRY(bt_game_final_rating(self->game, position, &range->low, error));
    range->high = range->low;
    return BT_OK;
}

static bt_status check_keys(checker *self, bt_move *moves, bt_error *error)
{
    const bt_children *children = &self->children;
    bt_rating_range own = {.low = INT64_MIN, .high = INT64_MIN};
    for (size_t i = 0; i < children->count; i++) {
        const bt_word *child = children->positions + i * self->game->words;
        bool again = children->again[i];
        bt_rating_range range;
        BT_TRY(find_range(self, child, moves, &range, error));
        BT_TRY(note_range(self, child, range, error));
        bt_rating low = bt_rating_back(again ? range.low : range.high, again);
        bt_rating high = bt_rating_back(again ? range.high : range.low, again);
        own = (bt_rating_range){.low = low > own.low ? low : own.low,
                                .high = high > own.high ? high : own.high};
    }
    return note_range(self, self->position, own, error);
}

/* Makes a random move. BT_END if there is none. `left` is what the horizons so far allow. */
static bt_status take_ply(checker *self, bt_move *moves, uint64_t *left, bt_error *error)
{
    const bt_game *game = self->game;
    bt_value result;
    size_t count = bt_game_moves(game, self->position, moves, &result);
    if (!count)
        return BT_END;
    bt_move move = moves[bt_random_next(&self->random) % count];
    if (game->hints.horizon)
        *left = bt_min(*left, game->hints.horizon(game->rules, self->position));
    if (!(*left)--)
        return accuse(self, "horizon", "play outlasts the horizon", error);
    if (game->hints.key) {
        bt_children_fill(&self->children, game, self->position);
        BT_TRY(self->children.count ? check_keys(self, moves, error) : BT_END);
    }
    game->apply(game->rules, self->position, move, self->children.positions);
    bt_words_copy(self->position, self->children.positions, game->words);
    return BT_OK;
}

static bt_status play_games(checker *self, bt_move *moves, size_t plies, bt_error *error)
{
    const bt_game *game = self->game;
    double deadline = bt_machine_seconds() + SECONDS_MAX;
    for (uint64_t left = UINT64_MAX; plies-- && bt_machine_seconds() < deadline;) {
        bt_status status = take_ply(self, moves, &left, error);
        BT_TRY(bt_game_fault(game, error));
        if (status != BT_END) {
            BT_TRY(status);
            continue;
        }
        game->start(game->rules, self->position);
        left = UINT64_MAX;
    }
    return BT_OK;
}

static bt_status check_keys_of_small_game(checker *self, size_t positions, bt_error *error)
{
    const bt_game *game = self->game;
    bt_retrograde analysis = {.graph.game = game};
    bt_progress_tracker progress;
    bt_run *run = bt_run_new();
    if (!run)
        return bt_fail_memory(error);
    bt_run_stay_on_caller(run);
    bt_run_set_time_limit(run, SECONDS_MAX);
    bt_game_progress_start(game, &progress, run);
    game->start(game->rules, self->position);
    bt_status status = bt_retrograde_extend(&analysis, self->position, positions, &progress, error);
    for (uint32_t number = 0; status == BT_OK && number < analysis.scored; number++) {
        bt_rating rating = bt_retrograde_rating(&analysis, number);
        status = note_range(self, bt_state_graph_position(&analysis.graph, number),
                            (bt_rating_range){.low = rating, .high = rating}, error);
    }
    bt_retrograde_close(&analysis);
    bt_run_free(run);
    BT_TRY(bt_game_fault(game, error));
    return status == BT_END || status == BT_OUT_OF_TIME ? BT_OK : status;
}

/* A field that is there for another purpose usually fails at its first call. */
static bt_status check_first_calls(checker *self, bt_error *error)
{
    const bt_game *game = self->game;
    const char *field = NULL;
    int32_t margin;
    bt_error cause;
    BT_TRY(bt_game_fault(game, error));
    if (game->hints.key) {
        field = "key";
        game->hints.key(game->rules, self->position, self->key);
    }
    if (game->hints.horizon && bt_game_fault(game, &cause) == BT_OK) {
        field = "horizon";
        game->hints.horizon(game->rules, self->position);
    }
    if (game->score && bt_game_fault(game, &cause) == BT_OK) {
        field = "score";
        if (game->score(game->rules, self->position, &margin))
            return accuse(self, field, "the score ends the game at its start", error);
    }
    if (bt_game_fault(game, &cause) != BT_BAD_INPUT || strstr(cause.message, "rename"))
        return bt_game_fault(game, error);
    return bt_fail(error, BT_BAD_INPUT, "%.400s; if the field '%s' means something else, rename it",
                   cause.message, field);
}

bt_status bt_game_spot_check(const bt_game *game, size_t plies, bt_error *error)
{
    checker self = {.game = game, .key = calloc(bt_game_key_words(game), sizeof(bt_word))};
    bt_move *moves = calloc(game->most_moves, sizeof *moves);
    bt_status status =
        self.key && moves ? bt_game_root(game, NULL, &self.position, error) : bt_fail_memory(error);
    if (status == BT_OK)
        status = bt_children_new(game, &self.children, error);
    if (status == BT_OK)
        status = check_first_calls(&self, error);
    if (status == BT_OK)
        status = play_games(&self, moves, plies, error);
    if (status == BT_OK && game->hints.key)
        status = check_keys_of_small_game(&self, plies, error);
    bt_intern_table_close(&self.keys);
    free(self.ranges);
    free(self.children.positions);
    free(self.position);
    free(self.key);
    free(moves);
    return status;
}
