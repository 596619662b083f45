/* The fake-sugar-packet game of Jeff Erickson's Algorithms, section 2.2: a race across a grid, with
 * jumps. A move is a token's lane, from 0, or PASS. */
#include "base/text.h"
#include "game/rules/sugar/enumerate.h"
#include "game/rules/sugar/position.h"
#include "game/rules/sugar/retrograde_simd.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { PASS = -1, RANKED_MAX = 8, ONE_WORD_KEY_MAX = 8 };
#define TURN (UINT64_C(1) << 63)

static bt_word tokens_of(const bt_word *position, int player)
{
    return position[player] & ~TURN;
}

static int stride(const bt_sugar *self, const bt_word *position, int player, int lane)
{
    return bt_sugar_stride(self->size, position[!player], lane,
                           bt_sugar_place(position[player], lane));
}

static void start(const void *rules, bt_word *position)
{
    (void)rules;
    position[0] = position[1] = 0;
}

static bt_value result(const void *rules, const bt_word *position)
{
    const bt_sugar *self = rules;
    int mover = bt_sugar_mover(position);
    if (tokens_of(position, !mover) == self->home)
        return BT_LOSS;
    return tokens_of(position, mover) == self->home ? BT_WIN : BT_UNDECIDED;
}

static size_t moves(const void *rules, const bt_word *position, bt_move *lanes)
{
    const bt_sugar *self = rules;
    size_t count = 0;
    for (int lane = 0; lane < self->size; lane++) {
        lanes[count] = lane;
        count += stride(self, position, bt_sugar_mover(position), lane) != 0;
    }
    lanes[0] = count ? lanes[0] : PASS;
    return count ? count : 1;
}

static void apply(const void *rules, const bt_word *position, bt_move lane, bt_word *next)
{
    int mover = bt_sugar_mover(position);
    next[0] = position[0] ^ TURN;
    next[1] = position[1];
    if (lane != PASS)
        next[mover] += (bt_word)stride(rules, position, mover, lane) << 4 * lane;
}

static int turn(const void *rules, const bt_word *position)
{
    (void)rules;
    return 1 + bt_sugar_mover(position);
}

/* --- Hints --- */

/* What one player has left to do. */
typedef struct race {
    int steps;
    int fewest_turns; /* if every token that can still be jumped is */
    bool may_pass;
} race;

static race measure_race(const bt_sugar *self, const bt_word *position, int player)
{
    race left = {0};
    for (int lane = 0; lane < self->size; lane++) {
        int place = bt_sugar_place(position[player], lane), jumps = 0;
        bool last_may_block = false, landing = false;
        for (int ahead = place; ahead < self->size; ahead++) {
            bool may_block = bt_sugar_place(position[!player], ahead) <= lane + 1;
            left.may_pass |= may_block && last_may_block;
            landing = may_block && !landing; /* the place after a jump is not jumped */
            jumps += landing;
            last_may_block = may_block;
        }
        left.steps += self->size + 1 - place;
        left.fewest_turns += self->size + 1 - place - jumps;
    }
    return left;
}

/* Both players never pass in a row, so at least every second ply takes a step. */
static uint32_t horizon(const void *rules, const bt_word *position)
{
    return 2 * (uint32_t)(measure_race(rules, position, BT_HORACE).steps +
                          measure_race(rules, position, BT_VERA).steps);
}

static void bound(const bt_sugar *self, const bt_word *position, bt_outlook *outlook)
{
    int mover = bt_sugar_mover(position);
    race mine = measure_race(self, position, mover), theirs = measure_race(self, position, !mover);
    outlook->high = BT_WON - (2 * mine.fewest_turns - 1);
    outlook->low = 2 * theirs.fewest_turns - BT_WON;
    if (!mine.may_pass && mine.steps <= theirs.fewest_turns)
        outlook->low = BT_WON - (2 * mine.steps - 1);
    if (!theirs.steps || (!theirs.may_pass && theirs.steps < mine.fewest_turns))
        outlook->high = 2 * theirs.steps - BT_WON;
    outlook->promise = mine.fewest_turns - theirs.fewest_turns - 3 * theirs.steps;
    for (int lane = 0; lane < self->size; lane++)
        outlook->promise -= 2 * (stride(self, position, mover, lane) == 2);
}

static size_t foresee(const void *rules, const bt_word *position, bt_word *next,
                      bt_outlook *outlooks)
{
    bt_move lanes[BT_SUGAR_MAX];
    size_t count = moves(rules, position, lanes);
    for (size_t i = 0; i < count; i++) {
        apply(rules, position, lanes[i], next + 2 * i);
        outlooks[i] = (bt_outlook){.move = lanes[i], .plies = 1};
        bound(rules, next + 2 * i, &outlooks[i]);
    }
    return count;
}

/* Transposing the grid swaps the players, so only who is to move matters. */
static void key(const void *rules, const bt_word *position, bt_word *out)
{
    int mover = bt_sugar_mover(position);
    out[0] = tokens_of(position, mover);
    if (((const bt_sugar *)rules)->size <= ONE_WORD_KEY_MAX)
        out[0] |= tokens_of(position, !mover) << 32;
    else
        out[1] = tokens_of(position, !mover);
}

/* Of the two positions on one board, a player who must pass comes first. */
static int first_mover(const bt_sugar *self, const bt_word *position)
{
    for (int lane = 0; lane < self->size; lane++)
        if (stride(self, position, BT_HORACE, lane))
            return BT_VERA;
    return BT_HORACE;
}

static uint64_t rank(const void *rules, const bt_word *position)
{
    const bt_sugar *self = rules;
    uint64_t number = 0;
    for (int player = 0; player < 2; player++)
        for (int lane = 0; lane < self->size; lane++)
            number = number * (uint64_t)(self->size + 2) +
                     (uint64_t)bt_sugar_place(position[player], lane);
    return 2 * number + (bt_sugar_mover(position) != first_mover(self, position));
}

static void unrank(const void *rules, uint64_t number, bt_word *position)
{
    const bt_sugar *self = rules;
    uint64_t rest = number / 2, radix = (uint64_t)self->size + 2;
    start(self, position);
    for (int player = 1; player >= 0; player--)
        for (int lane = self->size - 1; lane >= 0; lane--, rest /= radix)
            position[player] |= rest % radix << 4 * lane;
    position[0] |= (uint64_t)first_mover(self, position) != number % 2 ? TURN : 0;
}

static const struct bt_game_sweep SWEEP = {
    .cost = bt_sugar_sweep_cost,
    .score = bt_sugar_sweep_score,
    .enumeration_bytes = bt_sugar_enumeration_bytes,
    .enumerate = bt_sugar_enumerate,
};

/* --- Text --- */

static void format(const void *rules, const bt_word *position, char *text)
{
    int size = ((const bt_sugar *)rules)->size;
    for (int player = 0; player < 2; player++) {
        bt_word tokens = position[player];
        for (int lane = 0; lane < size; lane++, tokens >>= 4) {
            if (tokens % 16 > 9)
                *text++ = '1';
            *text++ = "0123456789012345"[tokens % 16];
            *text++ = lane + 1 < size ? ',' : '/';
        }
    }
    *text++ = "HV"[bt_sugar_mover(position)];
    *text = '\0';
}

static bt_status fail_form(const bt_sugar *self, bt_error *error)
{
    char example[BT_TEXT_SIZE];
    format(self, (bt_word[]){0, 0}, example);
    return bt_fail(error, BT_BAD_INPUT,
                   "write Horace's %d places, Vera's %d, and H or V to move, as in %.100s",
                   self->size, self->size, example);
}

static bt_status check_possible(const bt_sugar *self, const bt_word *position, bt_error *error)
{
    for (int row = 0; row < self->size; row++) {
        int column = bt_sugar_place(position[BT_HORACE], row);
        if (column >= 1 && column <= self->size &&
            bt_sugar_place(position[BT_VERA], column - 1) == row + 1)
            return bt_fail(error, BT_BAD_INPUT, "two tokens stand on row %d, column %d", row + 1,
                           column);
    }
    if (tokens_of(position, BT_HORACE) == self->home && position[BT_VERA] == self->home)
        return bt_fail(error, BT_BAD_INPUT,
                       "both players are home, but the game ends with the first");
    return BT_OK;
}

static bt_status parse(const void *rules, const char *text, bt_word *position, bt_error *error)
{
    const bt_sugar *self = rules;
    start(self, position);
    for (int player = 0; player < 2; player++)
        for (int lane = 0; lane < self->size; lane++) {
            char *end;
            long place = strtol(text, &end, 10);
            if (!isdigit((unsigned char)*text) || *end != (lane + 1 < self->size ? ',' : '/'))
                return fail_form(self, error);
            if (place > self->size + 1)
                return bt_fail(error, BT_BAD_INPUT,
                               "place %s is past home; places run from 0 to %d",
                               bt_text_excerpt(text, (size_t)(end - text)).text, self->size + 1);
            position[player] |= (bt_word)place << 4 * lane;
            text = end + 1;
        }
    if (!*text || !strchr("HVhv", *text) || text[1])
        return fail_form(self, error);
    position[0] |= strchr("Vv", *text) ? TURN : 0;
    return check_possible(self, position, error);
}

static void name_move(const void *rules, const bt_word *position, bt_move lane, char *text)
{
    (void)rules, (void)position;
    if (lane == PASS)
        snprintf(text, BT_TEXT_SIZE, "pass");
    else
        snprintf(text, BT_TEXT_SIZE, "%d", lane + 1);
}

static void object(const void *rules, const bt_word *position, const char *name, char *text)
{
    const bt_sugar *self = rules;
    char *end;
    long token = strtol(name, &end, 10);
    if (strcmp(name, "pass") == 0)
        snprintf(text, BT_TEXT_SIZE, "passing is allowed only when nothing can move");
    else if (*end || *name < '1' || token < 1 || token > self->size)
        snprintf(text, BT_TEXT_SIZE, "a move is a token's number, from 1 to %d", self->size);
    else if (bt_sugar_place(position[bt_sugar_mover(position)], (int)token - 1) > self->size)
        snprintf(text, BT_TEXT_SIZE, "token %ld is home already", token);
    else
        snprintf(text, BT_TEXT_SIZE, "token %ld has two tokens ahead, and can jump only one",
                 token);
}

static bt_cell cell_at(const bt_sugar *self, const bt_word *position, int row, int column)
{
    bool in_rows = row >= 1 && row <= self->size, in_columns = column >= 1 && column <= self->size;
    unsigned marks = in_rows && in_columns ? 0 : BT_MARK_OUTSIDE;
    if (in_rows && bt_sugar_place(position[BT_HORACE], row - 1) == column)
        return (bt_cell){
            .text = ">", .piece = BT_PIECE_RIGHT, .player = 1, .tint = 0, .marks = marks};
    if (in_columns && bt_sugar_place(position[BT_VERA], column - 1) == row)
        return (bt_cell){
            .text = "v", .piece = BT_PIECE_DOWN, .player = 2, .tint = 0, .marks = marks};
    return (bt_cell){.marks = marks};
}

static void draw(const void *rules, const bt_word *position, bt_drawing *drawing)
{
    const bt_sugar *self = rules;
    size_t side = (size_t)self->size + 2;
    bt_drawing_grid(drawing, side, side);
    for (size_t row = 0; row < side; row++)
        for (size_t column = 0; column < side; column++)
            bt_drawing_put(drawing, row + 1, column + 1,
                           cell_at(self, position, (int)row, (int)column));
    for (int lane = 0; lane < self->size; lane++) {
        char name[BT_TEXT_SIZE];
        name_move(rules, position, lane, name);
        bt_drawing_put(drawing, 0, (size_t)lane + 2, (bt_cell){.text = name});
        bt_drawing_put(drawing, (size_t)lane + 2, 0, (bt_cell){.text = name});
    }
}

bt_status bt_sugar_new(int size, bt_game **game, bt_error *error)
{
    *game = NULL;
    if (size < 1 || size > BT_SUGAR_MAX)
        return bt_fail(error, BT_BAD_INPUT, "sugar has a size from 1 to %d", BT_SUGAR_MAX);
    bt_sugar *self = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    bool sweeps = size >= BT_SUGAR_SWEEP_MIN && size <= BT_SUGAR_SWEEP_MAX;
    self->game = (bt_game){.rules = self,
                           .words = 2,
                           .most_moves = (size_t)size,
                           .start = start,
                           .moves = moves,
                           .apply = apply,
                           .result = result,
                           .turn = turn,
                           .text = {.players = {"Horace", "Vera"},
                                    .format = format,
                                    .parse = parse,
                                    .name_move = name_move,
                                    .object = object,
                                    .draw = draw},
                           .hints = {.horizon = horizon,
                                     .foresee = foresee,
                                     .key_words = size <= ONE_WORD_KEY_MAX ? 1 : 2,
                                     .key = key,
                                     .ranks = size <= RANKED_MAX ? 2 : 0,
                                     .rank = rank,
                                     .unrank = unrank,
                                     .sweep = sweeps ? &SWEEP : NULL}};
    self->size = size;
    for (int lane = 0; lane < size; lane++) {
        self->home |= (bt_word)(size + 1) << 4 * lane;
        self->game.hints.ranks *= (uint64_t)((size + 2) * (size + 2));
    }
    *game = &self->game;
    return BT_OK;
}
