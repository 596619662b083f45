/* The m,n,k games: x and o take turns to mark a square, and the first with k in a line wins. A move
 * is a square. Either may have started, so a third word of a position says who is to move. */
#include "game/rules/board8x8.h"

#include "base/bits.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum { LINES_MAX = 4 * 64, MOVER = 2, WORDS = 3 };

typedef struct tictactoe {
    bt_game game;
    bt_board_shape grid;
    int length, line_count;
    uint64_t all, lines[LINES_MAX];
} tictactoe;

static int mover_of(const bt_word *position)
{
    return (int)position[MOVER];
}

static uint64_t empty_of(const tictactoe *self, const bt_word *position)
{
    return self->all & ~(position[0] | position[1]);
}

/* The squares that all of a player's finished lines share; all ones if there is no such line. */
static uint64_t shared_by_lines(const tictactoe *self, uint64_t own)
{
    uint64_t shared = ~UINT64_C(0);
    for (int i = 0; i < self->line_count; i++)
        shared &= self->lines[i] & ~own ? ~UINT64_C(0) : self->lines[i];
    return shared;
}

static void start(const void *rules, bt_word *position)
{
    (void)rules;
    position[0] = position[1] = position[MOVER] = 0;
}

static bt_value result(const void *rules, const bt_word *position)
{
    if (~shared_by_lines(rules, position[!mover_of(position)]))
        return BT_LOSS;
    return empty_of(rules, position) ? BT_UNDECIDED : BT_DRAW;
}

static size_t moves(const void *rules, const bt_word *position, bt_move *squares)
{
    size_t count = 0;
    for (uint64_t rest = empty_of(rules, position); rest; rest &= rest - 1)
        squares[count++] = bt_bits_first(rest);
    return count;
}

static void apply(const void *rules, const bt_word *position, bt_move square, bt_word *next)
{
    (void)rules;
    int mover = mover_of(position);
    next[!mover] = position[!mover];
    next[mover] = position[mover] | UINT64_C(1) << square;
    next[MOVER] = !mover;
}

static int turn(const void *rules, const bt_word *position)
{
    (void)rules;
    return 1 + mover_of(position);
}

/* --- Hints --- */

static uint32_t horizon(const void *rules, const bt_word *position)
{
    return (uint32_t)bt_bits_count(empty_of(rules, position));
}

/* The lines still open to one player. A line that lacks g marks weighs WHOLE / 2^g. */
enum { WHOLE = 1 << BT_SQUARES_MAX };

typedef struct prospects {
    int weight, least_gap;
    uint64_t winning; /* squares that finish a line */
    int through[64];  /* the weight of the lines through each empty square */
} prospects;

static void find_prospects(const tictactoe *self, uint64_t own, uint64_t other, prospects *found)
{
    *found = (prospects){.least_gap = BT_SQUARES_MAX};
    for (int i = 0; i < self->line_count; i++) {
        if (self->lines[i] & other)
            continue;
        uint64_t gaps = self->lines[i] & ~own;
        int gap = bt_bits_count(gaps);
        found->weight += WHOLE >> gap;
        found->least_gap = gap < found->least_gap ? gap : found->least_gap;
        found->winning |= gap == 1 ? gaps : 0;
        for (; gaps; gaps &= gaps - 1)
            found->through[bt_bits_first(gaps)] += WHOLE >> gap;
    }
}

/* By Erdos and Selfridge's theorem, a player whose lines weigh less than one can be kept from all
 * of them by an opponent who is to move. With the move, they need half of that. */
static bt_outlook look_at(const prospects *mine, const prospects *theirs, int square)
{
    int my_turns = mine->least_gap > 1 ? mine->least_gap - 1 : 1;
    int their_turns = theirs->least_gap > 2 ? theirs->least_gap : 2;
    return (bt_outlook){
        .move = square,
        .plies = 1,
        .low = mine->weight + mine->through[square] < WHOLE ? 0 : 2 * my_turns - BT_WON,
        .high = 2 * (theirs->weight - theirs->through[square]) < WHOLE
                    ? 0
                    : BT_WON - (2 * their_turns - 1),
        .promise = mine->through[square] + theirs->through[square],
    };
}

/* A mark never hurts its owner, so a square in no open line is the worst of moves. */
static uint64_t useful_squares(const prospects *mine, const prospects *theirs, uint64_t empty)
{
    uint64_t useful = 0;
    for (uint64_t rest = empty; rest; rest &= rest - 1)
        if (mine->through[bt_bits_first(rest)] + theirs->through[bt_bits_first(rest)])
            useful |= rest & -rest;
    return useful ? useful : empty & -empty;
}

static size_t foresee(const void *rules, const bt_word *position, bt_word *next,
                      bt_outlook *outlooks)
{
    int mover = mover_of(position);
    prospects mine, theirs;
    find_prospects(rules, position[mover], position[!mover], &mine);
    find_prospects(rules, position[!mover], position[mover], &theirs);
    if (mine.winning || theirs.winning & (theirs.winning - 1)) {
        bt_score score = mine.winning ? -BT_WON : BT_WON - 1;
        outlooks[0] =
            (bt_outlook){.move = bt_bits_first(mine.winning ? mine.winning : theirs.winning),
                         .plies = 1,
                         .again = false,
                         .low = score,
                         .high = score,
                         .promise = 0};
        return 1;
    }
    size_t count = 0;
    uint64_t rest =
        theirs.winning ? theirs.winning : useful_squares(&mine, &theirs, empty_of(rules, position));
    for (; rest; rest &= rest - 1, count++) {
        apply(rules, position, bt_bits_first(rest), next + WORDS * count);
        outlooks[count] = look_at(&mine, &theirs, bt_bits_first(rest));
    }
    return count;
}

static uint64_t swap_bits(uint64_t set, uint64_t mask, int distance)
{
    uint64_t moved = (set >> distance ^ set) & mask;
    return set ^ moved ^ moved << distance;
}

/* Steps to the next of the board's images: flip the rows, flip the columns, and so on, with a
 * transposition after four. */
static uint64_t next_image(bt_board_shape grid, uint64_t set, int step)
{
    if (step % 2 == 0)
        return __builtin_bswap64(set) >> 8 * (8 - grid.height);
    if (step == 3)
        return swap_bits(swap_bits(swap_bits(set, 0x00aa00aa00aa00aa, 7), 0x0000cccc0000cccc, 14),
                         0x00000000f0f0f0f0, 28);
    set = swap_bits(swap_bits(swap_bits(set, 0x5555555555555555, 1), 0x3333333333333333, 2),
                    0x0f0f0f0f0f0f0f0f, 4);
    return set >> (8 - grid.width);
}

/* The least image of the board, with a mark that lies in no line open to its owner given to both.
 * The player who started counts as x.
 */
static void key(const void *rules, const bt_word *position, bt_word *least)
{
    const tictactoe *self = rules;
    uint64_t open_x = 0, open_o = 0;
    for (int i = 0; i < self->line_count; i++) {
        open_x |= self->lines[i] & position[1] ? 0 : self->lines[i];
        open_o |= self->lines[i] & position[0] ? 0 : self->lines[i];
    }
    uint64_t dead = (position[0] & ~open_x) | (position[1] & ~open_o);
    int starter = mover_of(position) ^ __builtin_parityll(position[0] | position[1]);
    uint64_t x = least[0] = position[starter] | dead, o = least[1] = position[!starter] | dead;
    for (int step = 0; step < (self->grid.width == self->grid.height ? 7 : 3); step++) {
        x = next_image(self->grid, x, step);
        o = next_image(self->grid, o, step);
        if (x < least[0] || (x == least[0] && o < least[1])) {
            least[0] = x;
            least[1] = o;
        }
    }
}

/* --- Text --- */

static void format(const void *rules, const bt_word *position, char *text)
{
    bt_board_shape_format(((const tictactoe *)rules)->grid, position, turn(rules, position), text);
}

static bt_status parse(const void *rules, const char *text, bt_word *position, bt_error *error)
{
    const tictactoe *self = rules;
    int named = 1;
    BT_TRY(bt_board_shape_parse(self->grid, text, position, &named, error));
    int xs = bt_bits_count(position[0]), os = bt_bits_count(position[1]);
    int mover = named ? named - 1 : xs > os || (xs == os && ~shared_by_lines(self, position[0]));
    position[MOVER] = (bt_word)mover;
    if (xs != os && xs - os != (mover ? 1 : -1))
        return bt_fail(error, BT_BAD_INPUT,
                       "the marks are %d x and %d o, so %c cannot be to move: they take turns", xs,
                       os, "xo"[mover]);
    if (~shared_by_lines(self, position[mover]))
        return bt_fail(error, BT_BAD_INPUT,
                       "%c has a line, so the game ended before %c's last move", "xo"[mover],
                       "ox"[mover]);
    if (!shared_by_lines(self, position[!mover]))
        return bt_fail(error, BT_BAD_INPUT, "%c has lines that no single move could have finished",
                       "ox"[mover]);
    return BT_OK;
}

static void name_move(const void *rules, const bt_word *position, bt_move square, char *text)
{
    (void)rules, (void)position;
    bt_board_shape_name(square, text);
}

static void object(const void *rules, const bt_word *position, const char *name, char *text)
{
    (void)position;
    bt_board_shape grid = ((const tictactoe *)rules)->grid;
    if (bt_board_shape_square(grid, name) >= 0 && !name[2])
        snprintf(text, BT_TEXT_SIZE, "%s is taken", name);
    else
        snprintf(text, BT_TEXT_SIZE, "a move is a square from a1 to %c%d", 'a' + grid.width - 1,
                 grid.height);
}

static void draw(const void *rules, const bt_word *position, bt_drawing *drawing)
{
    static const bt_piece SHAPES[] = {BT_PIECE_CROSS, BT_PIECE_RING};
    bt_board_shape_draw(((const tictactoe *)rules)->grid, position, SHAPES, drawing);
}

static void add_line(tictactoe *self, int column, int row, int across, int up)
{
    uint64_t line = 0;
    for (int i = 0; i < self->length; i++, column += across, row += up) {
        if (column < 0 || column >= self->grid.width || row >= self->grid.height)
            return;
        line |= UINT64_C(1) << (8 * row + column);
    }
    assert(self->line_count < LINES_MAX);
    self->lines[self->line_count++] = line;
}

bt_status bt_tictactoe_new(int width, int height, int line, bt_game **game, bt_error *error)
{
    *game = NULL;
    if (width < 1 || height < 1 || line < 1 || width > BT_SQUARES_MAX || height > BT_SQUARES_MAX ||
        line > BT_SQUARES_MAX)
        return bt_fail(error, BT_BAD_INPUT,
                       "tictactoe has 1 to %d columns, rows and marks in a line", BT_SQUARES_MAX);
    tictactoe *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    self->game = (bt_game){
        .rules = self,
        .words = WORDS,
        .most_moves = (size_t)(width * height),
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
        .hints = {.horizon = horizon, .foresee = foresee, .key_words = 2, .key = key, .ranks = 0}};
    self->grid = (bt_board_shape){width, height};
    self->length = line;
    self->all = bt_board_shape_all(self->grid);
    for (int square = 0; square < 8 * height; square++) {
        add_line(self, square % 8, square / 8, 1, 0);
        for (int across = -1; across <= 1; across++)
            add_line(self, square % 8, square / 8, across, 1);
    }
    *game = &self->game;
    return BT_OK;
}
