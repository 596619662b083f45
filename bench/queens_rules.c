/* The rules of queens_rules.h as a plug-in. A choice is a column's bit. Its argument is N. */
#include "queens_rules.h"

#include <backtrack/plugin.h>

#include <stdlib.h>

typedef struct board {
    uint32_t all;
    attacks *now, rows[SIZE_LIMIT + 1];
} board;

static bt_status start(const void *rules, void **state, bt_error *error)
{
    board *self = *state = calloc(1, sizeof *self);
    if (!self)
        return bt_fail(error, BT_OUT_OF_MEMORY, "there is no memory for a board");
    self->all = *(const uint32_t *)rules;
    self->now = self->rows;
    return BT_OK;
}

static bt_status choices(void *state, bt_choices *list, bt_error *error)
{
    const board *self = state;
    for (uint32_t open = open_squares(*self->now, self->all); open; open &= open - 1)
        if (bt_choices_add(list, open & -open, error) != BT_OK)
            return BT_OUT_OF_MEMORY;
    return BT_OK;
}

static bt_status apply(void *state, bt_choice queen, bt_verdict *verdict, bt_error *error)
{
    (void)verdict, (void)error;
    board *self = state;
    self->now[1] = attacks_after(*self->now, (uint32_t)queen);
    self->now++;
    return BT_OK;
}

static void undo(void *state, bt_choice queen)
{
    (void)queen;
    ((board *)state)->now--;
}

static bool solved(void *state)
{
    const board *self = state;
    return self->now->columns == self->all;
}

static bt_status open_queens(int argc, char **argv, bt_problem *problem, bt_error *error)
{
    static uint32_t all;
    long size = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (size < 1 || size > SIZE_LIMIT)
        return bt_fail(error, BT_BAD_INPUT, "give a size from 1 to %d", SIZE_LIMIT);
    all = (1U << size) - 1;
    *problem = (bt_problem){&all,
                            start,
                            free,
                            choices,
                            apply,
                            undo,
                            solved,
                            .never_rejects = true,
                            .never_extends = true};
    return BT_OK;
}

const bt_plugin bt_plugin_entry = {BT_PLUGIN_VERSION, .open_problem = open_queens};
