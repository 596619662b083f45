/* The built-in games as subjects. Each is made from the sizes in its arguments. */
#include "cli/subject.h"

#include "base/fail.h"
#include "game/rules/connect4/board.h"

#include <stdlib.h>
#include <string.h>

/* The games check their own ranges, so a huge number just has to stay out of them. */
static bool read_size(const char **text, int *size)
{
    size_t digits = strspn(*text, "0123456789");
    *size = digits > 6 ? 1000000 : (int)strtol(*text, NULL, 10);
    *text += digits;
    return digits;
}

static bool read_number(const char *word, int *number)
{
    return read_size(&word, number) && !*word;
}

static bool read_shape(const char *word, int *width, int *height)
{
    return read_size(&word, width) && (*word == 'x' || *word == 'X') &&
           read_number(word + 1, height);
}

/* [WxH [K]] */
static bool read_shape_and_line(const command_options *options, int *width, int *height, int *line)
{
    int words = options->word_count;
    return words <= 4 && (words <= 2 || read_shape(options->words[2], width, height)) &&
           (words <= 3 || read_number(options->words[3], line));
}

static bt_status fail_arguments(const char *example, bt_error *error)
{
    return bt_fail(error, BT_BAD_INPUT,
                   "write the game as in '%s', and a position after --position", example);
}

static bt_status open_sugar(const command_options *options, bt_run *run, void **instance,
                            bt_error *error)
{
    (void)run;
    int size = 0;
    if (options->word_count != 3 || !read_number(options->words[2], &size))
        return fail_arguments("sugar 3", error);
    return bt_sugar_new(size, (bt_game **)instance, error);
}

static bt_status open_connect4(const command_options *options, bt_run *run, void **instance,
                               bt_error *error)
{
    (void)run;
    int width = 7, height = 6, line = 4;
    if (!read_shape_and_line(options, &width, &height, &line))
        return fail_arguments("connect4 7x6", error);
    BT_TRY(bt_connect_new(width, height, line, (bt_game **)instance, error));
    ((bt_connect4 *)*instance)->base = !options->format.from_zero;
    return BT_OK;
}

static bool has_few_columns(const void *instance)
{
    return ((const bt_connect4 *)instance)->width <= BT_CONNECT4_DIGIT_COLUMNS;
}

static bt_status open_tictactoe(const command_options *options, bt_run *run, void **instance,
                                bt_error *error)
{
    (void)run;
    int width = 3, height = 3, line = 3;
    if (!read_shape_and_line(options, &width, &height, &line))
        return fail_arguments("tictactoe 4x4 3", error);
    return bt_tictactoe_new(width, height, line, (bt_game **)instance, error);
}

static bt_status open_dodgem(const command_options *options, bt_run *run, void **instance,
                             bt_error *error)
{
    (void)run;
    int size = 0;
    if (options->word_count != 3 || !read_number(options->words[2], &size))
        return fail_arguments("dodgem 3", error);
    return bt_dodgem_new(size, (bt_game **)instance, error);
}

static void close_game(void *instance)
{
    bt_game_free(instance);
}

const command_subject SUGAR = {
    .kind = GAME,
    .name = "sugar",
    .arguments = "N",
    .summary = "the sugar-packet race on N lanes; a position is like 1,0,0/2,0,0/H",
    .open = open_sugar,
    .close = close_game};
const command_subject CONNECT4 = {
    .kind = GAME,
    .name = "connect4",
    .arguments = "[WxH [K]]",
    .summary = "K in a line, 7x6 and 4 by default; a position is the columns played, like 4453",
    .open = open_connect4,
    .close = close_game,
    .positions_are_boards = true,
    .positions_are_digits = has_few_columns,
    .options = WITH(BASE)};
const command_subject TICTACTOE = {
    .kind = GAME,
    .name = "tictactoe",
    .arguments = "[WxH [K]]",
    .summary = "K in a line, 3x3 and 3 by default, up to 8x8; a position is like x.o/.x./.../o",
    .open = open_tictactoe,
    .close = close_game,
    .positions_are_boards = true};
const command_subject DODGEM = {.kind = GAME,
                                .name = "dodgem",
                                .arguments = "N",
                                .summary =
                                    "cars cross an N by N board; a position is like x../x../.oo/x",
                                .open = open_dodgem,
                                .close = close_game,
                                .positions_are_boards = true};
