/* Backtracking as a loop over an explicit stack.
 *
 * Invariant: every level below the top holds a legal choice that has been applied to the state.
 * So does the top when `filled` equals `depth`. Levels up to `floor` are a prefix, never shifted.
 */
#include "search/stepped_dfs.h"

#include "base/array.h"
#include "search/restriction.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

/* A level owns choices first..end-1, and stands at `current`. */
typedef struct level {
    size_t first, current, end;
} level;

/* What the next step must do. */
typedef enum phase { TEST_SOLVED, DESCEND, ADVANCE } phase;

struct bt_search {
    bt_restriction simple_paths;
    bt_state state;
    bt_choices choices; /* of every level, end to end */
    level *levels;
    bt_choice *stack;
    size_t levels_capacity, stack_capacity;
    size_t depth, filled, floor, ceiling, memory;
    phase phase;
    bt_event event;
};

bt_status bt_search_new(const bt_problem *problem, bt_search **search, bt_error *error)
{
    *search = NULL;
    bt_search *made = malloc(sizeof *made);
    if (!made)
        return bt_fail_memory(error);
    *made = (bt_search){.ceiling = SIZE_MAX, .memory = SIZE_MAX, .phase = TEST_SOLVED};
    bt_restriction_init(&made->simple_paths, problem, bt_restriction_defaults(SIZE_MAX));
    bt_status status = bt_state_open(&made->state, &made->simple_paths.problem, error);
    if (status == BT_OK)
        *search = made;
    else
        bt_search_free(made);
    return status;
}

void bt_search_free(bt_search *search)
{
    if (!search)
        return;
    bt_state_close(&search->state);
    bt_restriction_close(&search->simple_paths);
    free(search->choices.items);
    free(search->levels);
    free(search->stack);
    free(search);
}

static void announce(bt_search *search, bt_event_kind kind, size_t depth)
{
    search->event = (bt_event){.kind = kind, .depth = depth, .filled = search->filled};
}

/* Tries the choice at which the top level stands. */
static bt_status try_top(bt_search *search, bt_event_kind kind, bt_error *error)
{
    assert(search->filled + 1 == search->depth);
    bt_choice choice = search->choices.items[search->levels[search->depth - 1].current];
    bt_verdict verdict;
    search->stack[search->depth - 1] = choice;
    search->phase = ADVANCE;
    BT_TRY(bt_state_apply(&search->state, choice, &verdict, error));
    if (verdict.legal) {
        search->filled++;
        search->phase = TEST_SOLVED;
    }
    search->event = (bt_event){.kind = kind,
                               .depth = search->depth,
                               .filled = search->filled,
                               .choice = choice,
                               .verdict = verdict};
    return BT_OK;
}

/* Opens a level on the choices from `first` on. */
static bt_status push(bt_search *search, size_t first, bt_error *error)
{
    assert(search->filled == search->depth && first < search->choices.length);
    if ((search->choices.length + search->depth) * sizeof(bt_choice) +
            search->depth * sizeof(level) >
        search->memory) {
        search->choices.length = first;
        return bt_fail_depth(error, search->depth);
    }
    BT_TRY(BT_RESERVE(search->levels, search->levels_capacity, search->depth + 1, error));
    BT_TRY(BT_RESERVE(search->stack, search->stack_capacity, search->depth + 1, error));
    search->levels[search->depth++] = (level){first, first, search->choices.length};
    return try_top(search, BT_EVENT_PUSH, error);
}

static void undo_top(bt_search *search)
{
    if (search->filled == search->depth)
        bt_state_undo(&search->state, search->stack[--search->filled]);
}

static void pop(bt_search *search)
{
    assert(search->filled < search->depth && "the top choice has been undone");
    search->choices.length = search->levels[--search->depth].first;
}

static bt_status shift_or_pop(bt_search *search, bt_error *error)
{
    assert(search->depth >= search->floor);
    search->phase = ADVANCE;
    if (search->depth == search->floor) {
        announce(search, BT_EVENT_END, search->depth);
        return bt_problem_fault(&search->state.problem, error);
    }
    undo_top(search);
    level *top = &search->levels[search->depth - 1];
    if (++top->current < top->end)
        return try_top(search, BT_EVENT_SHIFT, error);
    pop(search);
    announce(search, BT_EVENT_POP, search->depth + 1);
    return BT_OK;
}

bt_status bt_search_step(bt_search *search, const bt_event **event, bt_error *error)
{
    *event = &search->event;
    if (search->phase == TEST_SOLVED && search->state.problem.solved(search->state.own)) {
        search->phase = DESCEND;
        announce(search, BT_EVENT_SOLUTION, search->depth);
        return BT_OK;
    }
    if (search->phase != ADVANCE && search->depth < search->ceiling) {
        size_t first = search->choices.length;
        BT_TRY(bt_state_choices(&search->state, &search->choices, error));
        if (search->choices.length > first)
            return push(search, first, error);
    }
    return shift_or_pop(search, error);
}

bt_status bt_search_next(bt_search *search, bt_error *error)
{
    for (;;) {
        const bt_event *event;
        BT_TRY(bt_search_step(search, &event, error));
        if (event->kind == BT_EVENT_SOLUTION)
            return BT_OK;
        if (event->kind == BT_EVENT_END)
            return BT_END;
    }
}

/* Pushes a level whose only choice is `choice`, which the problem must offer and accept. */
static bt_status replay(bt_search *search, bt_choice choice, bt_error *error)
{
    size_t first = search->choices.length, depth = search->depth + 1, at = first;
    BT_TRY(bt_state_choices(&search->state, &search->choices, error));
    while (at < search->choices.length && search->choices.items[at] != choice)
        at++;
    if (at < search->choices.length) {
        search->choices.items[first] = choice;
        search->choices.length = first + 1;
        BT_TRY(push(search, first, error));
    }
    if (search->filled == depth)
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT, "choice %" PRId64 " is not legal at depth %zu", choice,
                   depth);
}

bt_status bt_search_restart(bt_search *search, const bt_choice *prefix, size_t length,
                            bt_error *error)
{
    for (; search->depth; pop(search))
        undo_top(search);
    bt_status status = BT_OK;
    for (size_t i = 0; i < length && status == BT_OK; i++)
        status = replay(search, prefix[i], error);
    search->floor = search->depth;
    search->phase = status == BT_OK ? TEST_SOLVED : ADVANCE;
    return status;
}

bt_state *bt_search_state(bt_search *search)
{
    return &search->state;
}

void bt_search_skip(bt_search *search)
{
    assert(search->filled == search->depth);
    search->phase = ADVANCE;
}

void bt_search_limit_depth(bt_search *search, size_t depth)
{
    search->ceiling = depth;
}

void bt_search_limit_memory(bt_search *search, size_t bytes)
{
    search->memory = bytes;
    search->simple_paths.memory.left = bytes;
}

const bt_choice *bt_search_stack(const bt_search *search, size_t *depth)
{
    *depth = search->depth;
    return search->stack;
}

double bt_search_share(const bt_search *search)
{
    if (search->event.kind == BT_EVENT_END && search->phase == ADVANCE)
        return 1;
    double share = 0, width = 1;
    for (size_t i = 0; i < search->depth; i++) {
        const level *at = &search->levels[i];
        width /= (double)(at->end - at->first);
        share += width * (double)(at->current - at->first);
    }
    return share;
}
