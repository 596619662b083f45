/* Knuth's random probes of a board. A probe closes squares as it places queens, and keeps count
 * of those open on each line. Lines 0..n-1 are the rows and n..2n-1 the columns. */
#include "queens/estimate_probe.h"

#include "base/bits.h"
#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Added to the count of a line that has its queen. */
enum { FILLED = 1 << 14, RANK_BITS = 13, FEW_SQUARES = 36 };

typedef struct open_squares {
    int16_t *open_on; /* by line; the start of the block that holds both */
    uint8_t *open;    /* by square */
} open_squares;

typedef struct probe_state {
    int size;
    bool infeasible;
    bt_stop *stop;
    open_squares start, now;
    uint64_t *lines;      /* for an exact count: the squares on each column and diagonal */
    int *ranks;           /* by line */
    int *rows, rows_left; /* those without a queen, in no order */
} probe_state;

static size_t open_squares_bytes(int size)
{
    return (size_t)size * ((size_t)size + 2 * sizeof(int16_t)) + 1;
}

/* The lines from the middle outwards, a row and a column in turn. */
static int line_ranked(int size, int rank)
{
    int outwards = rank / 2;
    return rank % 2 * size + size / 2 + (outwards % 2 ? -(outwards + 1) / 2 : outwards / 2);
}

/* Says whether it was open, and leaves the row's count to the caller. A column off the board stands
 * for the queen's own, which is closed already; that spares a branch. */
static inline int close_square(open_squares at, int size, int row, int column, int own)
{
    column = (unsigned)column < (unsigned)size ? column : own;
    int was = at.open[row * size + column];
    at.open[row * size + column] = 0;
    at.open_on[size + column] = (int16_t)(at.open_on[size + column] - was);
    return was;
}

static inline void close_attacked(open_squares at, int size, int row, int column, int other_row)
{
    int closed = close_square(at, size, other_row, column, column);
    closed += close_square(at, size, other_row, column + other_row - row, column);
    closed += close_square(at, size, other_row, column - other_row + row, column);
    at.open_on[other_row] = (int16_t)(at.open_on[other_row] - closed);
}

static void place(probe_state *self, int row, int column)
{
    assert(self->now.open[row * self->size + column]);
    int size = self->size, kept = 0;
    open_squares now = self->now;
    for (int other = 0; other < size; other++)
        now.open_on[size + other] =
            (int16_t)(now.open_on[size + other] - now.open[row * size + other]);
    memset(now.open + row * size, 0, (size_t)size);
    for (int i = 0; i < self->rows_left; i++) {
        close_attacked(now, size, row, column, self->rows[i]);
        self->rows[kept] = self->rows[i];
        kept += self->rows[i] != row;
    }
    assert(kept == self->rows_left - 1);
    self->rows_left = kept;
    now.open_on[row] = now.open_on[size + column] = FILLED;
}

/* Of equally tight lines the most central is best, since its squares attack the most. */
static int tightest_line(const probe_state *self)
{
    int least = INT32_MAX;
    for (int line = 0; line < 2 * self->size; line++) {
        int rank = self->now.open_on[line] << RANK_BITS | self->ranks[line];
        least = rank < least ? rank : least;
    }
    return line_ranked(self->size, least & ((1 << RANK_BITS) - 1));
}

/* Places a queen on a random open square of a line that has some. */
static void place_on(probe_state *self, int line, bt_random *random)
{
    assert(self->now.open_on[line] > 0 && self->now.open_on[line] < FILLED);
    int size = self->size, stride = line < size ? 1 : size;
    int square = (line < size ? line * size : line - size) - stride;
    for (int left = bt_random_below(random, self->now.open_on[line]) + 1; left;)
        left -= self->now.open[square += stride];
    place(self, square / size, square % size);
}

static void begin(probe_state *self)
{
    memcpy(self->now.open_on, self->start.open_on, open_squares_bytes(self->size));
    for (self->rows_left = 0; self->rows_left < self->size; self->rows_left++)
        self->rows[self->rows_left] = self->rows_left;
}

static bt_magnitude probe_nodes(probe_state *self, bt_random *random, uint64_t *effort)
{
    bt_magnitude weight = bt_magnitude_of(1), nodes = weight;
    begin(self);
    for (int row = 0; row < self->size && self->now.open_on[row]; row++) {
        weight = bt_magnitude_scaled(weight, self->now.open_on[row]);
        nodes = bt_magnitude_sum(nodes, weight);
        *effort += (uint64_t)self->size;
        place_on(self, row, random);
    }
    return nodes;
}

/* The open squares, once they are few enough to be the bits of a word, with some to spare. */
typedef struct remainder_board {
    uint64_t rows[FEW_SQUARES + 1]; /* ends in 0 */
    uint64_t attacks[FEW_SQUARES];
} remainder_board;

static uint64_t count_completions(const remainder_board *rest, int row, uint64_t open,
                                  uint64_t *effort)
{
    uint64_t ways = !rest->rows[row];
    for (uint64_t left = rest->rows[row] & open; left; left &= left - 1, *effort += 2)
        ways +=
            count_completions(rest, row + 1, open & ~rest->attacks[bt_bits_first(left)], effort);
    return ways;
}

/* Every row that is left must have an open square. */
static uint64_t finish_exactly(const probe_state *self, uint64_t *effort)
{
    remainder_board rest = {.rows = {0}};
    uint64_t earlier = 0;
    int size = self->size, count = 0, rows[FEW_SQUARES + 1], columns[FEW_SQUARES + 1];
    for (int i = 0; i < self->rows_left; i++) {
        for (int column = 0; column < size; column++) {
            rows[count] = self->rows[i];
            columns[count] = column;
            count += self->now.open[self->rows[i] * size + column];
        }
        rest.rows[i] = ((UINT64_C(1) << count) - 1) & ~earlier;
        earlier |= rest.rows[i];
        assert(rest.rows[i] && count <= FEW_SQUARES);
    }
    uint64_t *lines = self->lines, *rising = lines + size, *falling = lines + 4 * size;
    memset(lines, 0, 5 * (size_t)size * sizeof *lines);
    for (int i = count; i--;) {
        uint64_t *on[] = {lines + columns[i], rising + rows[i] + columns[i],
                          falling + rows[i] - columns[i]};
        for (int way = 0; way < 3; way++)
            rest.attacks[i] |= *on[way] |= UINT64_C(1) << i;
    }
    return count_completions(&rest, 0, UINT64_MAX, effort);
}

static bool has_few_squares(const probe_state *self)
{
    int open = 0;
    for (int i = 0; i < self->rows_left; i++)
        open += self->now.open_on[self->rows[i]];
    return open <= FEW_SQUARES && 2 * self->rows_left <= self->size;
}

/* Most of a path's luck lies in its last few queens, so those are counted and not drawn. */
static bt_magnitude probe_solutions(probe_state *self, bt_random *random, uint64_t *effort)
{
    bt_magnitude weight = bt_magnitude_of(1);
    for (begin(self); self->rows_left; *effort += (uint64_t)self->size) {
        int line = tightest_line(self);
        if (!self->now.open_on[line])
            return bt_magnitude_of(0);
        if (has_few_squares(self))
            return bt_magnitude_scaled(weight, (double)finish_exactly(self, effort));
        weight = bt_magnitude_scaled(weight, self->now.open_on[line]);
        place_on(self, line, random);
    }
    return weight;
}

static bt_status probe(void *scratch, bt_random *random, bt_sample *sample, bt_error *error)
{
    (void)error;
    probe_state *self = scratch;
    *sample = (bt_sample){.nodes = bt_magnitude_of(1), .effort = 40};
    if (!self->infeasible) {
        sample->nodes = probe_nodes(self, random, &sample->effort);
        sample->solutions = probe_solutions(self, random, &sample->effort);
    }
    sample->tries = bt_magnitude_scaled(sample->nodes, self->size);
    return bt_stop_requested(self->stop) ? BT_CANCELLED : BT_OK;
}

static void lay_out(open_squares start, const bt_queens *board)
{
    int size = board->size;
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) {
            bool open = !bt_queens_blocked(board, row + 1, column + 1) &&
                        (!board->given[row] || board->given[row] == column + 1);
            start.open[row * size + column] = open;
            start.open_on[row] = (int16_t)(start.open_on[row] + open);
            start.open_on[size + column] = (int16_t)(start.open_on[size + column] + open);
        }
    for (int row = 0; row < size; row++)
        for (int other = 0; board->given[row] && other < size; other++)
            if (other != row)
                close_attacked(start, size, row, board->given[row] - 1, other);
}

static open_squares new_open_squares(int size)
{
    int16_t *block = calloc(1, open_squares_bytes(size));
    return (open_squares){block, block ? (uint8_t *)(block + 2 * size) : NULL};
}

static void close_state(void *scratch)
{
    probe_state *self = scratch;
    free(self->start.open_on);
    free(self->now.open_on);
    free(self->lines);
    free(self->ranks);
    free(self);
}

static bt_status open_state(const void *context, const bt_worker *worker, void **scratch,
                            bt_error *error)
{
    const bt_queens *board = context;
    int size = board->size;
    probe_state *self = *scratch = malloc(sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    *self = (probe_state){.size = size,
                          .infeasible = false,
                          .stop = worker->stop,
                          .start = new_open_squares(size),
                          .now = new_open_squares(size),
                          .lines = calloc(5 * (size_t)size + 1, sizeof(uint64_t)),
                          .ranks = calloc(3 * (size_t)size + 1, sizeof(int))};
    if (!self->start.open || !self->now.open || !self->lines || !self->ranks)
        return bt_fail_memory(error);
    self->rows = self->ranks + 2 * size;
    for (int rank = 0; rank < 2 * size; rank++)
        self->ranks[line_ranked(size, rank)] = rank;
    lay_out(self->start, board);
    return bt_queens_is_infeasible(board, &self->infeasible, error);
}

bt_probe_method bt_queens_probe_method(const bt_queens *board)
{
    assert(2 * board->size <= 1 << RANK_BITS);
    return (bt_probe_method){.context = board,
                             .least_memory = 2 * open_squares_bytes(board->size),
                             .open = open_state,
                             .close = close_state,
                             .probe = probe};
}
