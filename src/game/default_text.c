/* Calls the optional functions of a game that front ends use. Where the game has none, positions
 * and moves are written as decimal numbers. */
#include "base/fail.h"

#include <backtrack/game.h>

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void bt_game_format(const bt_game *game, const bt_word *position, char *text)
{
    if (game->text.format) {
        game->text.format(game->rules, position, text);
        return;
    }
    size_t used = 0;
    for (size_t i = 0; i < game->words && used < BT_TEXT_SIZE; i++)
        used += (size_t)snprintf(text + used, BT_TEXT_SIZE - used, "%s%" PRIu64, i ? "," : "",
                                 position[i]);
}

bt_status bt_game_parse(const bt_game *game, const char *text, bt_word *position, bt_error *error)
{
    if (game->text.parse)
        return game->text.parse(game->rules, text, position, error);
    for (size_t i = 0; i < game->words; i++) {
        char *end;
        errno = 0;
        position[i] = strtoull(text, &end, 10);
        if (*text < '0' || *text > '9' || errno || *end != (i + 1 < game->words ? ',' : '\0'))
            return bt_fail(error, BT_BAD_INPUT,
                           "the game has no parse function, so write a position as its %zu "
                           "word%s in decimal, with commas between",
                           game->words, game->words > 1 ? "s" : "");
        text = end + 1;
    }
    return BT_OK;
}

void bt_game_name_move(const bt_game *game, const bt_word *position, bt_move move, char *text)
{
    if (game->text.name_move)
        game->text.name_move(game->rules, position, move, text);
    else
        snprintf(text, BT_TEXT_SIZE, "%" PRId32, move);
}

bt_status bt_game_fault(const bt_game *game, bt_error *error)
{
    return game->fault ? game->fault(game->rules, error) : BT_OK;
}
