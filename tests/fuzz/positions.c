/* The positions of the built-in games. Three bytes choose the game and its size. A position that is
 * taken, and each one after it, must come back the same from its own text. */
#include "fuzz.h"

enum { WORDS_MAX = 8, MOVES_MAX = 256 };

static bt_status open_game(const uint8_t *data, bt_game **game, bt_error *error)
{
    int first = data[1] % 16, second = data[2] % 16;
    switch (data[0] % 4) {
    case 0:
        return bt_sugar_new(first, game, error);
    case 1:
        return bt_connect4_new(first, second, game, error);
    case 2:
        return bt_tictactoe_new(first, second, data[0] / 4 % 12, game, error);
    default:
        return bt_dodgem_new(first, game, error);
    }
}

static void check_text(const bt_game *game, const bt_word *position)
{
    char text[BT_TEXT_SIZE];
    bt_word again[WORDS_MAX] = {0};
    bt_game_format(game, position, text);
    MUST(*text && !strpbrk(text, " \t\n"));
    if (strcmp(text, "-") == 0)
        game->start(game->rules, again);
    else
        MUST(bt_game_parse(game, text, again, NULL) == BT_OK);
    MUST(memcmp(position, again, game->words * sizeof *again) == 0);
}

static void examine(const bt_game *game, const bt_word *position, const char *typed)
{
    bt_move moves[MOVES_MAX];
    bt_word next[WORDS_MAX];
    bt_value result;
    char text[BT_TEXT_SIZE];
    bt_drawing *drawing = bt_drawing_new();
    MUST(drawing);
    game->text.draw(game->rules, position, drawing);
    MUST(bt_drawing_status(drawing, NULL) == BT_OK);
    bt_drawing_free(drawing);
    check_text(game, position);
    size_t count = bt_game_moves(game, position, moves, &result);
    MUST(count <= game->most_moves);
    for (size_t i = 0; i < count; i++) {
        bt_game_name_move(game, position, moves[i], text);
        bt_game_apply(game, position, moves[i], next);
        check_text(game, next);
    }
    if (count)
        game->text.object(game->rules, position, typed, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bt_error error = {""};
    bt_game *game;
    if (size < 3 || !accepted(open_game(data, &game, &error), &error))
        return 0;
    MUST(game->words <= WORDS_MAX && game->most_moves <= MOVES_MAX);
    bt_word position[WORDS_MAX] = {0};
    char *text = text_of(data + 3, size - 3);
    if (!accepted(bt_game_parse(game, text, position, &error), &error))
        game->start(game->rules, position);
    examine(game, position, text);

    game->text.parse = NULL; /* as for a plug-in that has no text of its own */
    game->text.format = NULL;
    if (accepted(bt_game_parse(game, text, position, &error), &error))
        check_text(game, position);
    free(text);
    bt_game_free(game);
    return 0;
}
