/* The rules and the text of Connect Four, on boards up to 9 by 7. A move is a column, from 0. */
#include "game/rules/connect4/board.h"

#include "base/bits.h"
#include "base/text.h"
#include "game/rules/board8x8.h"
#include "game/rules/connect4/hints128.h"
#include "game/rules/connect4/hints64.h"

#include <stdio.h>
#include <stdlib.h>

typedef bt_wide_board board;

typedef struct stones {
    board mine, theirs;
} stones;

static const int DIRECTIONS[] = {1, 7, 8, 9};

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

static board column_cells(int column)
{
    return (board)0xff << 8 * column;
}

static bool has_four(board own)
{
    board found = 0;
    for (int i = 0; i < 4; i++) {
        board pairs = own & own >> DIRECTIONS[i];
        found |= pairs & pairs >> 2 * DIRECTIONS[i];
    }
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
    if (has_four(now.theirs))
        return BT_LOSS;
    return (now.mine | now.theirs) == self->cells ? BT_DRAW : BT_UNDECIDED;
}

static size_t moves(const void *rules, const bt_word *position, bt_move *columns)
{
    const bt_connect4 *self = rules;
    board open = landings(self, load(self, position)) & self->cells;
    size_t count = 0;
    for (int column = 0; column < self->width; column++, open >>= 8)
        if (open & 0xff)
            columns[count++] = column;
    return count;
}

static void apply(const void *rules, const bt_word *position, bt_move column, bt_word *next)
{
    stones now = load(rules, position);
    board landing = landings(rules, now) & column_cells(column);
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
    char *text;
    int steps;
    board dead_ends[DEAD_ENDS];
} order_search;

/* It recurses once for each stone, so at most 63 deep. */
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
        stones before = {now.theirs ^ (tops & column_cells(column)), now.mine};
        self->text[count - 1] = (char)('0' + self->rules->base + column);
        if (before.mine != now.theirs && !has_four(before.mine) &&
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
    search.text = text;
    search.steps = 0;
    text[count] = '\0';
    if (!count || !take_back(&search, now, count))
        snprintf(text, BT_TEXT_SIZE, count ? "?" : "-");
}

static void object(const void *rules, const bt_word *position, const char *name, char *text)
{
    const bt_connect4 *self = rules;
    if (result(self, position) != BT_UNDECIDED)
        snprintf(text, BT_TEXT_SIZE, "the game is over by then");
    else if (name[0] >= '0' + self->base && name[0] < '0' + self->base + self->width && !name[1])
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
    char squares[BT_CONNECT4_WIDTH_MAX * BT_CONNECT4_HEIGHT_MAX], order[BT_TEXT_SIZE];
    board own[2] = {0};
    int named = 0;
    BT_TRY(bt_board_shape_parse_squares((bt_board_shape){self->width, self->height}, text, squares,
                                        &named, error));
    for (int at = 0; at < self->width * self->height; at++)
        if (squares[at] != '.')
            own[squares[at] == 'o'] |=
                (board)1 << (8 * (at % self->width) + self->height - 1 - at / self->width);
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
    for (const char *at = text; *at; at++) {
        int column = *at - '0' - self->base;
        if (column < 0 || column >= self->width || result(self, position) != BT_UNDECIDED ||
            !(landings(self, load(self, position)) & self->cells & column_cells(column))) {
            char reason[BT_TEXT_SIZE];
            object(self, position, (char[]){*at, '\0'}, reason);
            return bt_fail(
                error, BT_BAD_INPUT,
                "move %td, '%s', cannot be played: %s; write the columns played, as in 4453",
                at - text + 1, bt_text_excerpt(at, 1).text, reason);
        }
        apply(self, position, column, position);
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
    size_t height = (size_t)self->height;
    bt_drawing_grid(drawing, height, (size_t)self->width);
    bt_drawing_number_columns(drawing, self->base, 1);
    for (size_t cell = 0; cell < 8 * (size_t)self->width; cell++)
        if ((now.mine | now.theirs) >> cell & 1)
            bt_drawing_put(drawing, height - cell % 8, cell / 8 + 1,
                           first >> cell & 1
                               ? (bt_cell){.text = "x", .piece = BT_PIECE_DISC, .player = 1}
                               : (bt_cell){.text = "o", .piece = BT_PIECE_RING, .player = 2});
}

static void lay_out(bt_connect4 *self)
{
    for (int column = 0; column < self->width; column++)
        self->bottom |= (board)1 << 8 * column;
    self->cells = self->bottom * bt_bits_below(self->height);
    for (int row = self->height - 1; row >= 0; row -= 2)
        self->answers |= self->bottom << row;
}

/* Cells in many lines come first, then central and high ones. */
static void rate_cells(bt_connect4 *self)
{
    for (int cell = 0; cell < 8 * self->width; cell++) {
        int from_edge = cell / 8 < self->width / 2 ? cell / 8 : self->width - 1 - cell / 8;
        self->priority[cell] =
            (uint8_t)(4 * from_edge + 3 * (cell % 8) + 8 * (cell % 8 == self->height - 1));
    }
    for (int cell = 0; cell < 8 * self->width; cell++)
        for (int i = 0; i < 4; i++) {
            int step = DIRECTIONS[i];
            board line = (1U | 1U << step | 1U << 2 * step | 1U << 3 * step) * ((board)1 << cell);
            for (int j = 0; j < 4 && !(line & ~self->cells); j++)
                self->priority[cell + j * step] += 4;
        }
}

bt_status bt_connect4_new(int width, int height, bt_game **game, bt_error *error)
{
    *game = NULL;
    if (width < 1 || width > BT_CONNECT4_WIDTH_MAX || height < 1 || height > BT_CONNECT4_HEIGHT_MAX)
        return bt_fail(error, BT_BAD_INPUT, "connect4 has 1 to %d columns and 1 to %d rows",
                       BT_CONNECT4_WIDTH_MAX, BT_CONNECT4_HEIGHT_MAX);
    bt_connect4 *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->game = (bt_game){.rules = self,
                           .words = width > 8 ? 4 : 2,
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
    lay_out(self);
    rate_cells(self);
    (width > 8 ? bt_connect4_hints128 : bt_connect4_hints64)(&self->game.hints);
    *game = &self->game;
    return BT_OK;
}
