/* Backtracking with forward checking and the dom/wdeg heuristic, on an explicit stack. When a
 * node is entered, every level stands at a square that has its queen. A forced square is a level
 * too, with no other choice. */
#include "queens/csp/domwdeg.h"

#include "base/array.h"

#include <assert.h>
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

/* The range of `bound_interval`, and its change after a bound that succeeds or fails. */
static const double LEAST_BOUND_INTERVAL = 0.25, MOST_BOUND_INTERVAL = 24, AFTER_SUCCESS = 0.025,
                    AFTER_FAILURE = 1.3;

/* A float's bits grow as its logarithm does, nearly. */
static uint64_t logarithm(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* A line's score is the sum of a size score and a weight score. It is the logarithm of its free
 * squares, squared, over its weight; and the line's number is in the lowest bits. */
static void set_weight_score(bt_csp_search *self, size_t line)
{
    self->weight_scores[line] =
        (UINT32_MAX - logarithm(self->weights.of[line])) << LINE_BITS | line;
}

size_t bt_csp_search_bytes(const bt_residual *residual)
{
    return bt_dual_bound_bytes(residual) + residual->square_count * sizeof(bt_choice) +
           residual->diagonal_count + residual->size * (16 * residual->words + 128);
}

bt_status bt_csp_search_open(bt_csp_search *search, const bt_residual *residual,
                             const bt_csp_search *initial_weights, bt_csp_search_host host,
                             bt_error *error)
{
    assert(2 * residual->size <= 1 << LINE_BITS);
    assert(!initial_weights || initial_weights->domains.residual == residual);
    size_t size = residual->size + 1;
    *search =
        (bt_csp_search){.host = host,
                        .weights = {.count = 2 * residual->size,
                                    .bump = initial_weights ? initial_weights->weights.bump : 1},
                        .bound = {.residual = residual, .poll = host.poll, .context = host.context},
                        .bound_interval = initial_weights ? initial_weights->bound_interval : 4};
    search->stack.levels = calloc(size, sizeof *search->stack.levels);
    search->stack.choices.items = malloc((residual->square_count + size) * sizeof(bt_choice));
    search->columns = calloc(size, sizeof *search->columns);
    search->weights.of = calloc(2 * size, sizeof *search->weights.of);
    search->weight_scores = calloc(2 * size, sizeof *search->weight_scores);
    search->size_scores = calloc(size, sizeof *search->size_scores);
    search->forced = calloc(2 * size, sizeof *search->forced);
    search->path = calloc(size, sizeof *search->path);
    if (!search->stack.levels || !search->stack.choices.items || !search->columns ||
        !search->weights.of || !search->weight_scores || !search->size_scores || !search->forced ||
        !search->path)
        return bt_fail_memory(error);
    for (size_t line = 0; line < 2 * residual->size; line++) {
        search->weights.of[line] = initial_weights ? initial_weights->weights.of[line] : 1;
        set_weight_score(search, line);
    }
    for (size_t count = 1; count < size; count++)
        search->size_scores[count] = 2 * logarithm((float)count) << LINE_BITS;
    search->bound_at = host.stress_test ? 0 : 4 * residual->size;
    return bt_domains_open(&search->domains, residual, error);
}

void bt_csp_search_close(bt_csp_search *search)
{
    bt_domains_close(&search->domains);
    bt_dual_bound_close(&search->bound);
    free(search->stack.levels);
    free(search->stack.choices.items);
    free(search->columns);
    free(search->weights.of);
    free(search->weight_scores);
    free(search->size_scores);
    free(search->forced);
    free(search->path);
}

/* --- The stack. The choices of its levels are all different squares, so they have room. --- */

BT_INLINE bt_choice square_on(const bt_csp_search *self, size_t level)
{
    return self->stack.choices.items[self->stack.levels[level].next - 1];
}

/* Makes a level of the `count` choices just past the last, and takes the first. */
BT_INLINE void push(bt_csp_search *self, size_t count, size_t words)
{
    bt_stack *stack = &self->stack;
    assert(count > 0 && stack->depth < self->domains.residual->size);
    assert(stack->choices.length + count <=
           self->domains.residual->square_count + self->domains.residual->size);
    size_t first = stack->choices.length;
    stack->choices.length += count;
    stack->levels[stack->depth++] =
        (bt_level){.first = first, .next = first + 1, .end = first + count};
    bt_domains_flip(&self->domains, stack->choices.items[first], words);
}

BT_INLINE void pop(bt_csp_search *self, size_t words)
{
    assert(self->stack.depth > 0);
    bt_stack *stack = &self->stack;
    bt_domains_flip(&self->domains, square_on(self, --stack->depth), words);
    stack->choices.length = stack->levels[stack->depth].first;
}

/* Moves to the next node that is not under this one. False if there is none. */
BT_INLINE bool backtrack(bt_csp_search *self, size_t words)
{
    bt_stack *stack = &self->stack;
    while (stack->depth &&
           stack->levels[stack->depth - 1].next == stack->levels[stack->depth - 1].end)
        pop(self, words);
    if (!stack->depth)
        return false;
    bt_domains_flip(&self->domains, square_on(self, stack->depth - 1), words);
    assert(stack->levels[stack->depth - 1].next < stack->levels[stack->depth - 1].end);
    stack->levels[stack->depth - 1].next++;
    bt_domains_flip(&self->domains, square_on(self, stack->depth - 1), words);
    self->bounded = bt_min(self->bounded, stack->depth);
    return true;
}

/* --- Branching --- */

static void bump_weight(bt_csp_search *self, size_t line)
{
    bool rescaled = bt_failure_weights_bump(&self->weights, line);
    set_weight_score(self, line);
    for (line = 0; rescaled && line < self->weights.count; line++)
        set_weight_score(self, line);
}

/* Returns the least score, which is that of a line without a square if there is one. Lists the
 * lines that have at most one. */
BT_INLINE uint64_t score_lines(const bt_csp_search *self, size_t *forced_count, size_t words)
{
    const bt_domains *domains = &self->domains;
    size_t size = domains->residual->size, forced = 0;
    uint64_t least = UINT64_MAX;
#pragma GCC unroll 2
    for (size_t side = 0; side < 2; side++)
        for (size_t word = 0; word < words; word++)
            for (uint64_t rest = domains->open[side * words + word]; rest; rest &= rest - 1) {
                size_t index = 64 * word + (size_t)bt_bits_first(rest), line = side * size + index;
                size_t count = bt_domains_count(domains, side, index, words);
                least = bt_min(least, self->size_scores[count] + self->weight_scores[line]);
                self->forced[forced] = (uint32_t)line;
                forced += count <= 1;
            }
    *forced_count = forced;
    return least;
}

/* A solution is likelier on a square to which the bound gave more. Chance makes restarts differ. */
static inline void choose_first_square(bt_csp_search *self, bt_choice *squares, size_t count)
{
    size_t first = (size_t)bt_random_below(&self->random, (int)count);
    bool guided = self->bound.lines &&
                  self->stack.depth + FEWEST_ROWS_TO_BOUND <= self->domains.residual->size;
    double most = guided ? 2 * bt_dual_bound_share(&self->bound, squares[first]) : 0;
    for (size_t i = 0; guided && i < count; i++) {
        double share = bt_dual_bound_share(&self->bound, squares[i]);
        first = share > most ? i : first;
        most = share > most ? share : most;
    }
    bt_choice moved = squares[first];
    squares[first] = *squares, *squares = moved;
}

/* False if the line is open and has no square. */
BT_INLINE bool branch_on(bt_csp_search *self, size_t line, size_t words)
{
    size_t size = self->domains.residual->size, side = line >= size, index = line - side * size;
    bt_choice *squares = self->stack.choices.items + self->stack.choices.length;
    if (!bt_domains_is_open(&self->domains, side, index, words))
        return true;
    size_t count = bt_domains_list(&self->domains, side, index, squares, words);
    if (!count) {
        bump_weight(self, line);
        return false;
    }
    if (count > 1)
        choose_first_square(self, squares, count);
    push(self, count, words);
    return true;
}

/* Goes down by one choice, or by all the forced squares in sight. False at a dead end. */
BT_INLINE bool descend(bt_csp_search *self, size_t words)
{
    size_t forced;
    uint64_t least = score_lines(self, &forced, words);
    size_t line = least % (1 << LINE_BITS);
    assert(least != UINT64_MAX && line < 2 * self->domains.residual->size);
    if (!forced || least == self->weight_scores[line])
        return branch_on(self, line, words);
    for (size_t i = 0; i < forced; i++)
        if (!branch_on(self, self->forced[i], words))
            return false;
    return true;
}

/* --- The bound gets most of the time while it succeeds, and a small share while it fails. --- */

/* If it refutes a node on the path, it cuts the stack back to that. */
static bt_status try_bound(bt_csp_search *self, bool *refuted, bt_error *error)
{
    bt_stack *stack = &self->stack;
    const bt_residual *residual = self->domains.residual;
    size_t depth = self->bounded;
    while (depth < stack->depth && stack->levels[depth].end == stack->levels[depth].first + 1 &&
           depth)
        depth++;
    if (depth > stack->depth ||
        (depth + FEWEST_ROWS_TO_BOUND > residual->size && !self->host.stress_test))
        return BT_OK;
    for (size_t level = 0; level < depth; level++)
        self->path[level] = square_on(self, level);
    self->bound.work = 0;
    int rounds = self->host.stress_test ? 8 : depth ? ROUNDS : ROUNDS_AT_THE_ROOT;
    BT_TRY(bt_dual_bound_refute(&self->bound, self->path, depth, rounds, refuted, error));
    uint64_t cost = self->bound.work / (VISITS_PER_NODE * residual->words * residual->words);
    self->bound_interval *= *refuted ? AFTER_SUCCESS : AFTER_FAILURE;
    self->bound_interval = self->bound_interval < LEAST_BOUND_INTERVAL  ? LEAST_BOUND_INTERVAL
                           : self->bound_interval > MOST_BOUND_INTERVAL ? MOST_BOUND_INTERVAL
                                                                        : self->bound_interval;
    self->nodes += cost;
    self->bound_at =
        self->host.stress_test ? 0 : self->nodes + (uint64_t)(self->bound_interval * (double)cost);
    self->bounded = depth + 1;
    while (*refuted && stack->depth > depth)
        pop(self, residual->words);
    return BT_OK;
}

static bt_status poll(bt_csp_search *self, bool *refuted, bt_error *error)
{
    self->stack.shared = self->stack.depth; /* which spares a split the signatures */
    BT_TRY(self->host.poll(self->host.context, error));
    bt_status status = self->nodes >= self->bound_at ? try_bound(self, refuted, error) : BT_OK;
    uint64_t soon = self->nodes + NODES_PER_POLL / self->domains.residual->words;
    self->poll_at = self->host.stress_test         ? 0
                    : self->bound_at > self->nodes ? bt_min(self->bound_at, soon)
                                                   : bt_min(self->nodes + 16, soon);
    return status;
}

/* --- Tasks --- */

static bt_status report(bt_csp_search *self, bt_error *error)
{
    for (size_t level = 0; level < self->stack.depth; level++)
        self->columns[bt_row_of(square_on(self, level))] =
            (uint16_t)bt_column_of(square_on(self, level));
    return self->host.found(self->host.context, self->columns, error);
}

BT_INLINE bt_status search(bt_csp_search *self, size_t words, bt_error *error)
{
    for (size_t size = self->domains.residual->size;;) {
        bool refuted = false;
        if (++self->nodes >= self->poll_at)
            BT_TRY(poll(self, &refuted, error));
        if (!refuted && self->stack.depth == size)
            BT_TRY(report(self, error));
        else if (!refuted && descend(self, words))
            continue;
        if (!backtrack(self, words))
            return BT_OK;
    }
}

static bt_status search_portable(bt_csp_search *self, bt_error *error)
{
    return search(self, self->domains.residual->words, error);
}

BT_FOR_AVX2 static bt_status search_avx2(bt_csp_search *self, bt_error *error)
{
    size_t words = self->domains.residual->words;
    return words == 1 ? search(self, 1, error) : search(self, words, error);
}

bt_status bt_csp_search_run(bt_csp_search *search, const bt_task *task, bt_error *error)
{
    assert(search->stack.depth == 0);
    bt_stack *stack = &search->stack;
    size_t words = search->domains.residual->words;
    for (size_t at = 0; at < task->length; at += 2 + (size_t)task->items[at + 1]) {
        size_t count = (size_t)task->items[at + 1];
        assert(at + 2 + count <= task->length);
        memcpy(stack->choices.items + stack->choices.length, task->items + at + 2,
               count * sizeof(bt_choice));
        push(search, count, words);
    }
    search->bounded = bt_min(search->bounded, 1);
    bool use_avx2 = bt_machine_has_avx2() && !search->host.stress_test;
    bt_status status = (use_avx2 ? search_avx2 : search_portable)(search, error);
    while (stack->depth)
        pop(search, words);
    /* Taking every queen off has restored the domains. */
    assert(memcmp(search->domains.lines, search->domains.residual->lines,
                  2 * search->domains.residual->size * words * sizeof(uint64_t)) == 0);
    return status;
}
