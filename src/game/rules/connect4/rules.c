/*
 * The rules and the text of Connect Four, on any board that fits 128 bits. A
 * move is a column, from 0.
 */
#include "game/rules/connect4/board.h"

#include "base/bits.h"
#include "base/text.h"
#include "game/rules/board8x8.h"
#include "game/rules/connect4/hints128.h"
#include "game/rules/connect4/hints64.h"
#include "game/rules/connect4/hints_any.h"

#include <stdio.h>
#include <stdlib.h>

typedef bt_wide_board board;

typedef struct stones {
    board mine, theirs;
} stones;

static stones load(const bt_connect4 *self, const bt_word *position)
{
    if (self->game.words == 2)
        return (stones){position[0], position[1]};
    return (stones){position[0] | (board)position[1] << 64, position[2] | (board)position[3] << 64};
}

static void store(const bt_connect4 *self, stones now, bt_word *position)
{
    size_t half = self->game.words == 2 ? 1 : 2;
    for (size_t i = 0; i < half; i++) {
        position[i] = (bt_word)(now.mine >> 64 * i);
        position[half + i] = (bt_word)(now.theirs >> 64 * i);
    }
}

static board column_cells(const bt_connect4 *self, int column)
{
    return ~(board)0 >> (BT_CONNECT4_BITS - self->height) << self->stride * column;
}

static bool has_line(const bt_connect4 *self, board own)
{
    board found = 0;
    for (int i = 0; i < self->step_count; i++)
        found |= bt_connect4_lines(self, own, self->steps[i]);
    return found;
}

/* The lowest empty cell of each column, which is above the board if the column is full. */
static board landings(const bt_connect4 *self, stones now)
{
    return (now.mine | now.theirs) + self->bottom;
}

static void start(const void *rules, bt_word *position)
{
    store(rules, (stones){0, 0}, position);
}

static bt_value result(const void *rules, const bt_word *position)
{
    const bt_connect4 *self = rules;
    stones now = load(self, position);
    if (has_line(self, now.theirs))
        return BT_LOSS;
    return (now.mine | now.theirs) == self->cells ? BT_DRAW : BT_UNDECIDED;
}

static size_t moves(const void *rules, const bt_word *position, bt_move *columns)
{
    const bt_connect4 *self = rules;
    board open = landings(self, load(self, position)) & self->cells;
    size_t count = 0;
    for (int column = 0; column < self->width; column++)
        if (open & column_cells(self, column))
            columns[count++] = column;
    return count;
}

static void apply(const void *rules, const bt_word *position, bt_move column, bt_word *next)
{
    stones now = load(rules, position);
    board landing = landings(rules, now) & column_cells(rules, column);
    store(rules, (stones){now.theirs, now.mine | landing}, next);
}

static int turn(const void *rules, const bt_word *position)
{
    stones now = load(rules, position);
    board all = now.mine | now.theirs;
    return 1 + __builtin_parityll((uint64_t)all ^ (uint64_t)(all >> 64));
}

static uint32_t horizon(const void *rules, const bt_word *position)
{
    const bt_connect4 *self = rules;
    stones now = load(self, position);
    return (uint32_t)bt_wide_board_count(self->cells & ~(now.mine | now.theirs));
}

/* A position's text is some order of play that makes it, found by taking stones back. The heights
 * that led nowhere are remembered once the search has proved long. */
enum { DEAD_ENDS = 1 << 12, QUICK_STEPS = 200 };

typedef struct order_search {
    const bt_connect4 *rules;
    uint8_t columns[BT_CONNECT4_BITS];
    int steps;
    board dead_ends[DEAD_ENDS];
} order_search;

/* It recurses once for each stone, so at most 127 deep. */
static bool take_back(order_search *self, stones now, int count)
{
    board all = now.mine | now.theirs, tops = landings(self->rules, now) >> 1 & now.theirs;
    bt_word halves[] = {(bt_word)all, (bt_word)(all >> 64)};
    board *dead_end = &self->dead_ends[bt_hash_place(bt_words_hash(halves, 2), DEAD_ENDS)];
    if (++self->steps == QUICK_STEPS)
        memset(self->dead_ends, 0, sizeof self->dead_ends);
    if (!count || (self->steps >= QUICK_STEPS && *dead_end == all))
        return !count;
    for (int column = 0; column < self->rules->width; column++) {
        stones before = {now.theirs ^ (tops & column_cells(self->rules, column)), now.mine};
        self->columns[count - 1] = (uint8_t)column;
        if (before.mine != now.theirs && !has_line(self->rules, before.mine) &&
            take_back(self, before, count - 1))
            return true;
    }
    *dead_end = all;
    return false;
}

static void format(const void *rules, const bt_word *position, char *text)
{
    stones now = load(rules, position);
    int count = bt_wide_board_count(now.mine | now.theirs);
    order_search search;
    search.rules = rules;
    search.steps = 0;
    if (!count || !take_back(&search, now, count)) {
        snprintf(text, BT_TEXT_SIZE, count ? "?" : "-");
        return;
    }
    for (int i = 0; i < count; i++) {
        int number = search.rules->base + search.columns[i];
        if (i && search.rules->width > BT_CONNECT4_DIGIT_COLUMNS)
            *text++ = '-';
        if (number > 9)
            *text++ = (char)('0' + number / 10);
        *text++ = (char)('0' + number % 10);
    }
    *text = '\0';
}

/* The column that this many characters name, or -1. */
static int column_named(const bt_connect4 *self, const char *name, size_t length)
{
    if (length < 1 || length > 2 || strspn(name, "0123456789") < length ||
        (length > 1 && *name == '0'))
        return -1;
    int column = (length > 1 ? 10 * (name[0] - '0') : 0) + name[length - 1] - '0' - self->base;
    return column < self->width ? column : -1;
}

static void object(const void *rules, const bt_word *position, const char *name, char *text)
{
    const bt_connect4 *self = rules;
    if (result(self, position) != BT_UNDECIDED)
        snprintf(text, BT_TEXT_SIZE, "the game is over by then");
    else if (column_named(self, name, strlen(name)) >= 0)
        snprintf(text, BT_TEXT_SIZE, "column %s is full", name);
    else
        snprintf(text, BT_TEXT_SIZE, "a move is a column from %d to %d%s", self->base,
                 self->base + self->width - 1,
                 self->base && *name == '0' ? " (add --base 0 to count from 0)" : "");
}

/* x starts, so the stones say who is to move. */
static bt_status parse_board(const bt_connect4 *self, const char *text, bt_word *position,
                             bt_error *error)
{
    char squares[BT_CONNECT4_BITS], order[BT_TEXT_SIZE];
    board own[2] = {0};
    int named = 0;
    BT_TRY(bt_board_shape_parse_squares((bt_board_shape){self->width, self->height}, text, squares,
                                        &named, error));
    for (int at = 0; at < self->width * self->height; at++)
        if (squares[at] != '.')
            own[squares[at] == 'o'] |= (board)1 << (self->stride * (at % self->width) +
                                                    self->height - 1 - at / self->width);
    int xs = bt_wide_board_count(own[0]), os = bt_wide_board_count(own[1]), mover = xs - os;
    if (mover < 0 || mover > 1 || (named && named != mover + 1))
        return bt_fail(error, BT_BAD_INPUT,
                       "the stones are %d x and %d o%s, but x starts, and they take turns", xs, os,
                       named == 1 ? " with x to move"
                       : named    ? " with o to move"
                                  : "");
    stones now = {own[mover], own[!mover]};
    if (landings(self, now) & (own[0] | own[1]))
        return bt_fail(error, BT_BAD_INPUT,
                       "a stone has nothing under it; write the top row first");
    store(self, now, position);
    format(self, position, order);
    return *order == '?' ? bt_fail(error, BT_BAD_INPUT, "no order of play leads to this board")
                         : BT_OK;
}

static bt_status parse(const void *rules, const char *text, bt_word *position, bt_error *error)
{
    const bt_connect4 *self = rules;
    if (*text && strchr(".xXoO_b-", *text))
        return parse_board(self, text, position, error);
    start(self, position);
    bool joined = self->width > BT_CONNECT4_DIGIT_COLUMNS;
    for (int number = 1; *text; number++) {
        size_t length = joined ? strcspn(text, "-") : 1;
        int column = column_named(self, text, length);
        if (column < 0 || result(self, position) != BT_UNDECIDED ||
            !(landings(self, load(self, position)) & column_cells(self, column))) {
            char reason[BT_TEXT_SIZE];
            bt_excerpt name = bt_text_excerpt(text, length);
            object(self, position, name.text, reason);
            return bt_fail(
                error, BT_BAD_INPUT,
                "move %d, '%s', cannot be played: %s; write the columns played, as in %s", number,
                name.text, reason, joined ? "10-3-7" : "4453");
        }
        apply(self, position, column, position);
        text += length + (joined && text[length] && text[length + 1]);
    }
    return BT_OK;
}

static void name_move(const void *rules, const bt_word *position, bt_move column, char *text)
{
    (void)position;
    snprintf(text, BT_TEXT_SIZE, "%d", column + ((const bt_connect4 *)rules)->base);
}

static void draw(const void *rules, const bt_word *position, bt_drawing *drawing)
{
    const bt_connect4 *self = rules;
    stones now = load(self, position);
    board first = turn(self, position) == 1 ? now.mine : now.theirs;
    size_t height = (size_t)self->height, stride = (size_t)self->stride;
    bt_drawing_grid(drawing, height, (size_t)self->width);
    bt_drawing_number_columns(drawing, self->base, 1);
    for (size_t cell = 0; cell < stride * (size_t)self->width; cell++)
        if ((now.mine | now.theirs) >> cell & 1)
            bt_drawing_put(drawing, height - cell % stride, cell / stride + 1,
                           first >> cell & 1
                               ? (bt_cell){.text = "x", .piece = BT_PIECE_DISC, .player = 1}
                               : (bt_cell){.text = "o", .piece = BT_PIECE_RING, .player = 2});
}

static void lay_out(bt_connect4 *self)
{
    for (int column = 0; column < self->width; column++) {
        self->bottom |= (board)1 << self->stride * column;
        self->cells |= column_cells(self, column);
    }
    for (int row = self->height - 1; row >= 0; row -= 2)
        self->answers |= self->bottom << row;
    bool upright = self->line <= self->height, level = self->line <= self->width;
    if (upright)
        self->steps[self->step_count++] = 1;
    for (int slope = -1; level && slope <= 1; slope++)
        if (upright || !slope)
            self->steps[self->step_count++] = self->stride + slope;
}

/* Cells in many lines come first, then central and high ones. */
static void rate_cells(bt_connect4 *self)
{
    for (int cell = 0; cell < self->stride * self->width; cell++) {
        int column = cell / self->stride, row = cell % self->stride;
        int from_edge = column < self->width / 2 ? column : self->width - 1 - column;
        int priority = 4 * from_edge + 3 * row + 8 * (row == self->height - 1);
        for (const int *step = self->steps; step < self->steps + self->step_count; step++) {
            board firsts = bt_connect4_lines(self, self->cells, *step);
            for (int i = 0; i < self->line; i++)
                priority += 4 * (int)(firsts << i * *step >> cell & 1);
        }
        self->priority[cell] = (uint8_t)(priority < UINT8_MAX ? priority : UINT8_MAX);
    }
}

bt_status bt_connect4_new(int width, int height, bt_game **game, bt_error *error)
{
    return bt_connect_new(width, height, 4, game, error);
}

bt_status bt_connect_new(int width, int height, int line, bt_game **game, bt_error *error)
{
    *game = NULL;
    if (width < 1 || height < 1 || height >= BT_CONNECT4_BITS ||
        width > BT_CONNECT4_BITS / (height + 1))
        return bt_fail(error, BT_BAD_INPUT,
                       "connect4 needs at least one column and one row, and columns x (rows + 1) "
                       "of at most %d",
                       BT_CONNECT4_BITS);
    if (line < 1)
        return bt_fail(error, BT_BAD_INPUT, "a line must have at least one stone");
    bool by_fours = line == 4 && height < 8 && 8 * width <= BT_CONNECT4_BITS;
    bt_connect4 *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->game = (bt_game){.rules = self,
                           .words = by_fours && width <= 8 ? 2 : 4,
                           .most_moves = (size_t)width,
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
                                    .draw = draw},
                           .hints = {.horizon = horizon}};
    self->base = 1;
    self->width = width;
    self->height = height;
    self->line = line;
    self->stride = by_fours ? 8 : height + 1;
    lay_out(self);
    rate_cells(self);
    (!by_fours   ? bt_connect4_hints_any
     : width > 8 ? bt_connect4_hints128
                 : bt_connect4_hints64)(&self->game.hints);
    *game = &self->game;
    return BT_OK;
}
