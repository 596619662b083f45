/* Invariant: when a node is entered, every level stands at a square that has its queen. A forced
 * square is a level too, with no other choice. */
#include "queens/hard/prover.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum {
    NODES_PER_POLL = 256,
    LINE_BITS = 16,
    FEWEST_ROWS_TO_BOUND = 8,
    ROUNDS = 100,
    ROUNDS_AT_THE_ROOT = 1000,
    VISITS_PER_NODE = 30, /* to squares, where a line is one word */
};

/* How much more a failure weighs than the one before. */
static const float BUMP_GROWTH = 1.0005F;
/* The thrift's range, and its change after a bound that succeeds or fails. */
static const double LEAST_THRIFT = 0.25, MOST_THRIFT = 24, AFTER_SUCCESS = 0.025,
                    AFTER_FAILURE = 1.3;

/* A float's bits grow as its logarithm does, nearly. */
static uint64_t logarithm(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Scores and handicaps add up to the logarithm of squares squared over failures, and then the line.
 */
static void set_handicap(bt_prover *self, size_t line)
{
    self->handicaps[line] = (UINT32_MAX - logarithm(self->failures[line])) << LINE_BITS | line;
}

size_t bt_prover_bytes(const bt_grid *grid)
{
    return bt_bound_bytes(grid) + grid->square_count * sizeof(bt_choice) + grid->diagonal_count +
           grid->size * (16 * grid->words + 128);
}

bt_status bt_prover_open(bt_prover *prover, const bt_grid *grid, const bt_prover *teacher,
                         bt_prover_host host, bt_error *error)
{
    size_t size = grid->size + 1;
    *prover = (bt_prover){host, .bump = teacher ? teacher->bump : 1,
                          .bound = {.grid = grid, host.poll, host.context},
                          .thrift = teacher ? teacher->thrift : 4};
    prover->stack.levels = calloc(size, sizeof *prover->stack.levels);
    prover->stack.choices.items = malloc((grid->square_count + size) * sizeof(bt_choice));
    prover->columns = calloc(size, sizeof *prover->columns);
    prover->failures = calloc(2 * size, sizeof *prover->failures);
    prover->handicaps = calloc(2 * size, sizeof *prover->handicaps);
    prover->scores = calloc(size, sizeof *prover->scores);
    prover->forced = calloc(2 * size, sizeof *prover->forced);
    prover->path = calloc(size, sizeof *prover->path);
    if (!prover->stack.levels || !prover->stack.choices.items || !prover->columns ||
        !prover->failures || !prover->handicaps || !prover->scores || !prover->forced ||
        !prover->path)
        return bt_fail_memory(error);
    for (size_t line = 0; line < 2 * grid->size; line++) {
        prover->failures[line] = teacher ? teacher->failures[line] : 1;
        set_handicap(prover, line);
    }
    for (size_t count = 1; count < size; count++)
        prover->scores[count] = 2 * logarithm((float)count) << LINE_BITS;
    prover->bound_at = host.eager ? 0 : 4 * grid->size;
    return bt_position_open(&prover->position, grid, error);
}

void bt_prover_close(bt_prover *prover)
{
    bt_position_close(&prover->position);
    bt_bound_close(&prover->bound);
    free(prover->stack.levels);
    free(prover->stack.choices.items);
    free(prover->columns);
    free(prover->failures);
    free(prover->handicaps);
    free(prover->scores);
    free(prover->forced);
    free(prover->path);
}

/* --- The stack. The choices of its levels are all different squares, so they have room. --- */

BT_INLINE bt_choice square_on(const bt_prover *self, size_t level)
{
    return self->stack.choices.items[self->stack.levels[level].next - 1];
}

/* Makes a level of the `count` choices just past the last, and takes the first. */
BT_INLINE void push(bt_prover *self, size_t count, size_t words)
{
    bt_stack *stack = &self->stack;
    size_t first = stack->choices.length;
    stack->choices.length += count;
    stack->levels[stack->depth++] = (bt_level){first, first + 1, first + count, 0};
    bt_position_flip(&self->position, stack->choices.items[first], words);
}

BT_INLINE void pop(bt_prover *self, size_t words)
{
    bt_stack *stack = &self->stack;
    bt_position_flip(&self->position, square_on(self, --stack->depth), words);
    stack->choices.length = stack->levels[stack->depth].first;
}

/* Moves to the next node that is not under this one. False if there is none. */
BT_INLINE bool backtrack(bt_prover *self, size_t words)
{
    bt_stack *stack = &self->stack;
    while (stack->depth &&
           stack->levels[stack->depth - 1].next == stack->levels[stack->depth - 1].end)
        pop(self, words);
    if (!stack->depth)
        return false;
    bt_position_flip(&self->position, square_on(self, stack->depth - 1), words);
    stack->levels[stack->depth - 1].next++;
    bt_position_flip(&self->position, square_on(self, stack->depth - 1), words);
    self->bounded = bt_min(self->bounded, stack->depth);
    return true;
}

/* --- Branching --- */

static void blame(bt_prover *self, size_t line)
{
    self->failures[line] += self->bump *= BUMP_GROWTH;
    set_handicap(self, line);
    if (self->bump < 1e20F)
        return;
    self->bump *= 1e-20F;
    for (line = 0; line < 2 * self->position.grid->size; line++) {
        self->failures[line] = self->failures[line] * 1e-20F + self->bump;
        set_handicap(self, line);
    }
}

/* Returns the least score, which is that of a line without a square if there is one. Lists the
 * lines that have at most one. */
BT_INLINE uint64_t survey(const bt_prover *self, size_t *forced_count, size_t words)
{
    const bt_position *position = &self->position;
    size_t size = position->grid->size, forced = 0;
    uint64_t least = UINT64_MAX;
#pragma GCC unroll 2
    for (size_t side = 0; side < 2; side++)
        for (size_t word = 0; word < words; word++)
            for (uint64_t rest = position->open[side * words + word]; rest; rest &= rest - 1) {
                size_t index = 64 * word + (size_t)bt_bits_first(rest), line = side * size + index;
                size_t count = bt_position_count(position, side, index, words);
                least = bt_min(least, self->scores[count] + self->handicaps[line]);
                self->forced[forced] = (uint32_t)line;
                forced += count <= 1;
            }
    *forced_count = forced;
    return least;
}

/* A solution is likelier on a square to which the bound gave more. Chance makes sprints differ. */
static inline void order(bt_prover *self, bt_choice *squares, size_t count)
{
    size_t first = (size_t)bt_random_below(&self->random, (int)count);
    bool guided =
        self->bound.lines && self->stack.depth + FEWEST_ROWS_TO_BOUND <= self->position.grid->size;
    double most = guided ? 2 * bt_bound_share(&self->bound, squares[first]) : 0;
    for (size_t i = 0; guided && i < count; i++) {
        double share = bt_bound_share(&self->bound, squares[i]);
        first = share > most ? i : first;
        most = share > most ? share : most;
    }
    bt_choice moved = squares[first];
    squares[first] = *squares, *squares = moved;
}

/* False if the line is open and has no square. */
BT_INLINE bool branch_on(bt_prover *self, size_t line, size_t words)
{
    size_t size = self->position.grid->size, side = line >= size, index = line - side * size;
    bt_choice *squares = self->stack.choices.items + self->stack.choices.length;
    if (!bt_position_is_open(&self->position, side, index, words))
        return true;
    size_t count = bt_position_list(&self->position, side, index, squares, words);
    if (!count) {
        blame(self, line);
        return false;
    }
    if (count > 1)
        order(self, squares, count);
    push(self, count, words);
    return true;
}

/* Goes down by one choice, or by all the forced squares in sight. False at a dead end. */
BT_INLINE bool descend(bt_prover *self, size_t words)
{
    size_t forced;
    uint64_t least = survey(self, &forced, words);
    size_t line = least % (1 << LINE_BITS);
    if (!forced || least == self->handicaps[line])
        return branch_on(self, line, words);
    for (size_t i = 0; i < forced; i++)
        if (!branch_on(self, self->forced[i], words))
            return false;
    return true;
}

/* --- The bound gets most of the time while it succeeds, and a small share while it fails. --- */

/* BT_END if it has refuted a node on the path, to which the stack is then cut back. */
static bt_status try_bound(bt_prover *self, bt_error *error)
{
    bt_stack *stack = &self->stack;
    const bt_grid *grid = self->position.grid;
    size_t depth = self->bounded;
    while (depth < stack->depth && stack->levels[depth].end == stack->levels[depth].first + 1 &&
           depth)
        depth++;
    if (depth > stack->depth || (depth + FEWEST_ROWS_TO_BOUND > grid->size && !self->host.eager))
        return BT_OK;
    for (size_t level = 0; level < depth; level++)
        self->path[level] = square_on(self, level);
    self->bound.work = 0;
    int rounds = self->host.eager ? 8 : depth ? ROUNDS : ROUNDS_AT_THE_ROOT;
    bt_status status = bt_bound_refute(&self->bound, self->path, depth, rounds, error);
    uint64_t cost = self->bound.work / (VISITS_PER_NODE * grid->words * grid->words);
    self->thrift *= status == BT_END ? AFTER_SUCCESS : AFTER_FAILURE;
    self->thrift = self->thrift < LEAST_THRIFT  ? LEAST_THRIFT
                   : self->thrift > MOST_THRIFT ? MOST_THRIFT
                                                : self->thrift;
    self->nodes += cost;
    self->bound_at = self->host.eager ? 0 : self->nodes + (uint64_t)(self->thrift * (double)cost);
    self->bounded = depth + 1;
    while (status == BT_END && stack->depth > depth)
        pop(self, grid->words);
    return status;
}

static bt_status poll(bt_prover *self, bt_error *error)
{
    self->stack.shared = self->stack.depth; /* which spares a split the signatures */
    BT_TRY(self->host.poll(self->host.context, error));
    bt_status status = self->nodes >= self->bound_at ? try_bound(self, error) : BT_OK;
    uint64_t soon = self->nodes + NODES_PER_POLL / self->position.grid->words;
    self->poll_at = self->host.eager               ? 0
                    : self->bound_at > self->nodes ? bt_min(self->bound_at, soon)
                                                   : bt_min(self->nodes + 16, soon);
    return status;
}

/* --- Tasks --- */

static bt_status report(bt_prover *self, bt_error *error)
{
    for (size_t level = 0; level < self->stack.depth; level++)
        self->columns[bt_row_of(square_on(self, level))] =
            (uint16_t)bt_column_of(square_on(self, level));
    return self->host.found(self->host.context, self->columns, error);
}

BT_INLINE bt_status search(bt_prover *self, size_t words, bt_error *error)
{
    for (size_t size = self->position.grid->size;;) {
        bt_status status = ++self->nodes >= self->poll_at ? poll(self, error) : BT_OK;
        if (status == BT_OK && self->stack.depth == size)
            BT_TRY(report(self, error));
        else if (status == BT_OK && descend(self, words))
            continue;
        if (status != BT_OK && status != BT_END)
            return status;
        if (!backtrack(self, words))
            return BT_OK;
    }
}

static bt_status search_plainly(bt_prover *self, bt_error *error)
{
    return search(self, self->position.grid->words, error);
}

BT_FOR_AVX2 static bt_status search_modern(bt_prover *self, bt_error *error)
{
    size_t words = self->position.grid->words;
    return words == 1 ? search(self, 1, error) : search(self, words, error);
}

bt_status bt_prover_run(bt_prover *prover, const bt_task *task, bt_error *error)
{
    bt_stack *stack = &prover->stack;
    size_t words = prover->position.grid->words;
    for (size_t at = 0; at < task->length; at += 2 + (size_t)task->items[at + 1]) {
        size_t count = (size_t)task->items[at + 1];
        memcpy(stack->choices.items + stack->choices.length, task->items + at + 2,
               count * sizeof(bt_choice));
        push(prover, count, words);
    }
    prover->bounded = bt_min(prover->bounded, 1);
    bool modern = bt_machine_has_avx2() && !prover->host.eager;
    bt_status status = (modern ? search_modern : search_plainly)(prover, error);
    while (stack->depth)
        pop(prover, words);
    return status;
}
