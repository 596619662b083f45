/* Colin Vout's Dodgem. x drives right from the left column and o drives up from the bottom row. A
 * car goes one square forwards or sideways, or leaves over the far edge. A player wins when all
 * their cars have left, or when it is their turn and they are blocked.
 *
 * A third word holds the player to move, from 0. A move is four times its square plus its way. */
#include "game/rules/board8x8.h"

#include "base/bits.h"

#include <stdio.h>
#include <stdlib.h>

enum { RIGHT, UP, LEFT, DOWN, OFF = -1, WALL = -2, MOVER = 2 };

typedef struct dodgem {
    bt_game game;
    bt_board_shape grid;
} dodgem;

static void start(const void *rules, bt_word *position)
{
    int size = ((const dodgem *)rules)->grid.width;
    position[0] = bt_board_shape_all((bt_board_shape){1, size}) - 1;
    position[1] = bt_board_shape_all((bt_board_shape){size, 1}) - 1;
    position[MOVER] = 0;
}

/* A square, OFF or WALL. A player's number is also their way forwards. */
static int destination(const dodgem *self, int mover, int square, int way)
{
    int column = square % 8 + (way == RIGHT) - (way == LEFT),
        row = square / 8 + (way == UP) - (way == DOWN);
    if (way == mover + 2)
        return WALL;
    if (column < 0 || row < 0 || column >= self->grid.width || row >= self->grid.width)
        return way == mover ? OFF : WALL;
    return 8 * row + column;
}

static size_t moves(const void *rules, const bt_word *position, bt_move *out)
{
    size_t count = 0;
    int mover = (int)position[MOVER];
    for (uint64_t cars = position[mover]; cars; cars &= cars - 1)
        for (int way = 0; way < 4; way++) {
            int to = destination(rules, mover, bt_bits_first(cars), way);
            if (to == OFF || (to != WALL && !((position[0] | position[1]) >> to & 1)))
                out[count++] = 4 * bt_bits_first(cars) + way;
        }
    return count;
}

static bt_value result(const void *rules, const bt_word *position)
{
    bt_move unused[3 * BT_SQUARES_MAX];
    if (!position[!position[MOVER]])
        return BT_LOSS;
    return moves(rules, position, unused) ? BT_UNDECIDED : BT_WIN;
}

static void apply(const void *rules, const bt_word *position, bt_move move, bt_word *next)
{
    int mover = (int)position[MOVER], to = destination(rules, mover, move / 4, move % 4);
    next[mover] = (position[mover] ^ UINT64_C(1) << move / 4) | (to < 0 ? 0 : UINT64_C(1) << to);
    next[!mover] = position[!mover];
    next[MOVER] = !mover;
}

static int turn(const void *rules, const bt_word *position)
{
    (void)rules;
    return 1 + (int)position[MOVER];
}

static void format(const void *rules, const bt_word *position, char *text)
{
    bt_board_shape_format(((const dodgem *)rules)->grid, position, turn(rules, position), text);
}

static bt_status parse(const void *rules, const char *text, bt_word *position, bt_error *error)
{
    bt_board_shape grid = ((const dodgem *)rules)->grid;
    int mover = 1;
    BT_TRY(bt_board_shape_parse(grid, text, position, &mover, error));
    if (!mover)
        return bt_fail(error, BT_BAD_INPUT,
                       "it ends too soon; add /x or /o for the player to move");
    position[MOVER] = (bt_word)mover - 1;
    for (int player = 0; player < 2; player++)
        if (bt_bits_count(position[player]) >= grid.width)
            return bt_fail(error, BT_BAD_INPUT, "%c has %d cars, but starts with only %d",
                           "xo"[player], bt_bits_count(position[player]), grid.width - 1);
    if (!position[position[MOVER]])
        return bt_fail(
            error, BT_BAD_INPUT,
            "%c has no cars, so the game ended with its own move and it cannot be to move",
            "xo"[position[MOVER]]);
    return BT_OK;
}

static void name_move(const void *rules, const bt_word *position, bt_move move, char *text)
{
    int to = destination(rules, (int)position[MOVER], move / 4, move % 4);
    text = stpcpy(bt_board_shape_name(move / 4, text), to < 0 ? "-off" : "-");
    if (to >= 0)
        bt_board_shape_name(to, text);
}

static void object(const void *rules, const bt_word *position, const char *name, char *text)
{
    bt_board_shape grid = ((const dodgem *)rules)->grid;
    int from = bt_board_shape_square(grid, name), mover = (int)position[MOVER];
    bool dash = from >= 0 && name[2] == '-', off = dash && strcmp(name + 3, "off") == 0;
    int to = dash ? bt_board_shape_square(grid, name + 3) : -1;
    if (!off && (to < 0 || name[5]))
        snprintf(text, BT_TEXT_SIZE, "a move is written as a2-b2, or as c2-off to leave");
    else if (!(position[mover] >> from & 1))
        snprintf(text, BT_TEXT_SIZE, "%c has no car on %.2s", "xo"[mover], name);
    else if (off)
        snprintf(text, BT_TEXT_SIZE, "a car leaves only from the %s",
                 mover ? "top row" : "right column");
    else if ((position[0] | position[1]) >> to & 1)
        snprintf(text, BT_TEXT_SIZE, "%s is taken", name + 3);
    else
        snprintf(text, BT_TEXT_SIZE, "a car goes one square %s",
                 mover ? "up, left or right" : "right, up or down");
}

static void draw(const void *rules, const bt_word *position, bt_drawing *drawing)
{
    static const bt_piece SHAPES[] = {BT_PIECE_RIGHT, BT_PIECE_UP};
    bt_board_shape_draw(((const dodgem *)rules)->grid, position, SHAPES, drawing);
}

bt_status bt_dodgem_new(int size, bt_game **game, bt_error *error)
{
    *game = NULL;
    if (size < 2 || size > BT_SQUARES_MAX)
        return bt_fail(error, BT_BAD_INPUT, "dodgem has a size from 2 to %d", BT_SQUARES_MAX);
    dodgem *self = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (dodgem){{.rules = self,
                      .words = 3,
                      .most_moves = 3 * (size_t)(size - 1),
                      .start = start,
                      .moves = moves,
                      .apply = apply,
                      .result = result,
                      .turn = turn,
                      .text = {.players = {"x", "o"},
                               .format = format,
                               .parse = parse,
                               .name_move = name_move,
                               .object = object,
                               .draw = draw}},
                     {size, size}};
    *game = &self->game;
    return BT_OK;
}
