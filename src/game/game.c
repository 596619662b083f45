/* Checks a game, and generates a position's moves and children. The solvers take their reading of
 * the interface from here: a player with no move has lost, unless the game gives another result. */
#include "game/game.h"

#include "base/reserved.h"

#include <stdlib.h>

enum { WORDS_MAX = 1 << 12, MOVES_MAX = (1 << 16) - 1 };

bool bt_game_is_over(const bt_game *game, const bt_word *position, bt_rating *rating)
{
    int32_t margin = 0;
    if (game->score) {
        bool over = game->score(game->rules, position, &margin);
        *rating = bt_rating_of(margin);
        return over;
    }
    bt_value result = game->result ? game->result(game->rules, position) : BT_UNDECIDED;
    *rating = bt_rating_of((result == BT_WIN) - (result == BT_LOSS));
    return result != BT_UNDECIDED;
}

bt_status bt_game_final_rating(const bt_game *game, const bt_word *position, bt_rating *rating,
                               bt_error *error)
{
    bt_rating_range range = bt_rating_range_of(game);
    bool over = bt_game_is_over(game, position, rating);
    *rating = over ? *rating : bt_rating_of(-1);
    if (!game->score || (over && range.low <= *rating && *rating <= range.high))
        return BT_OK;
    BT_TRY(bt_game_fault(game, error));
    char text[BT_TEXT_SIZE];
    bt_game_format(game, position, text);
    return bt_fail(error, BT_BAD_INPUT, "the position %.200s has %s", text,
                   over ? "a margin of over a billion" : "no move and no score");
}

size_t bt_game_moves(const bt_game *game, const bt_word *position, bt_move *moves, bt_value *result)
{
    bt_rating rating;
    *result = !bt_game_is_over(game, position, &rating) ? BT_UNDECIDED
              : rating                                  ? rating > 0 ? BT_WIN : BT_LOSS
                                                        : BT_DRAW;
    if (*result != BT_UNDECIDED)
        return 0;
    size_t count = game->moves(game->rules, position, moves);
    if (!count)
        *result = BT_LOSS;
    return count;
}

bool bt_game_apply(const bt_game *game, const bt_word *position, bt_move move, bt_word *next)
{
    game->apply(game->rules, position, move, next);
    return game->turn && game->turn(game->rules, position) == game->turn(game->rules, next);
}

/* A built-in game is one block, which starts with its bt_game. */
void bt_game_free(bt_game *game)
{
    free(game);
}

bt_status bt_game_validate(const bt_game *game, bt_error *error)
{
    const bt_game_hints *hints = &game->hints;
    BT_TRY(BT_CHECK_RESERVED_PAST(1, bt_game, game, error));
    BT_TRY(BT_CHECK_RESERVED(bt_game_words, &game->text, error));
    BT_TRY(BT_CHECK_RESERVED(bt_game_hints, hints, error));
    if (!game->start || !game->moves || !game->apply)
        return bt_fail(error, BT_BAD_INPUT, "a game needs start, moves and apply");
    if (game->score && game->result)
        return bt_fail(error, BT_BAD_INPUT, "a game has either a result or a score, not both");
    if (game->words < 1 || game->words > WORDS_MAX || game->most_moves < 1 ||
        game->most_moves > MOVES_MAX)
        return bt_fail(error, BT_BAD_INPUT, "a game needs 1 to %d words and 1 to %d most_moves",
                       WORDS_MAX, MOVES_MAX);
    if (hints->key && (hints->key_words < 1 || hints->key_words > WORDS_MAX))
        return bt_fail(error, BT_BAD_INPUT, "a key needs 1 to %d key_words", WORDS_MAX);
    if (hints->ranks && (!hints->rank || !hints->unrank))
        return bt_fail(error, BT_BAD_INPUT, "a game with ranks needs rank and unrank");
    return BT_OK;
}

bt_status bt_game_root(const bt_game *game, const bt_word *position, bt_word **root,
                       bt_error *error)
{
    BT_TRY(bt_game_validate(game, error));
    *root = calloc(game->words, sizeof **root);
    if (!*root)
        return bt_fail_memory(error);
    if (position)
        bt_words_copy(*root, position, game->words);
    else
        game->start(game->rules, *root);
    return BT_OK;
}

bt_status bt_children_new(const bt_game *game, bt_children *children, bt_error *error)
{
    size_t most = game->most_moves;
    bt_word *block =
        malloc(most * (game->words * sizeof(bt_word) + sizeof(bt_move) + sizeof(bool)));
    *children = (bt_children){.positions = block};
    if (!block)
        return bt_fail_memory(error);
    children->moves = (bt_move *)(block + most * game->words);
    children->again = (bool *)(children->moves + most);
    return BT_OK;
}

void bt_children_fill(bt_children *children, const bt_game *game, const bt_word *position)
{
    children->count = bt_game_moves(game, position, children->moves, &children->result);
    for (size_t i = 0; i < children->count; i++)
        children->again[i] = bt_game_apply(game, position, children->moves[i],
                                           children->positions + i * game->words);
}
