/* Plays a line, and keeps its positions in a table to see the first repetition. */
#include "game/line.h"

#include "base/array.h"
#include "base/intern.h"
#include "game/game.h"

#include <stdlib.h>

void bt_game_line_close(bt_game_line *line)
{
    free(line->moves);
}

static bt_status play(bt_game_line *self, const bt_game *game, bt_word *now, bt_word *next,
                      bt_intern_table *seen, bt_game_line_oracle *ask, void *context,
                      bt_error *error)
{
    bt_answer answer = {0};
    for (self->length = 0;; self->length++) {
        uint32_t number;
        BT_TRY(bt_intern_table_add_bytes(seen, 0, now, game->words * sizeof *now, &number, error));
        if (number < self->length)
            return answer.outcome.value == BT_DRAW ? BT_OK : BT_END;
        BT_TRY(ask(context, now, &answer, error));
        if (answer.finished)
            return BT_OK;
        BT_TRY(BT_RESERVE(self->moves, self->capacity, self->length + 1, error));
        game->apply(game->rules, now, self->moves[self->length] = answer.best, next);
        bt_words_copy(now, next, game->words);
    }
}

bt_status bt_game_line_play(bt_game_line *line, const bt_game *game, const bt_word *position,
                            bt_game_line_oracle *ask, void *context, bt_error *error)
{
    bt_word *now = NULL, *next = NULL;
    bt_intern_table seen = {0};
    bt_status status = bt_game_root(game, position, &now, error);
    if (status == BT_OK)
        status = bt_game_root(game, position, &next, error);
    if (status == BT_OK)
        status = play(line, game, now, next, &seen, ask, context, error);
    bt_intern_table_close(&seen);
    free(now);
    free(next);
    return status;
}
