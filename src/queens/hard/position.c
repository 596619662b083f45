/* Makes a position, and offers it as a problem, for probes and for cutting a count into units. */
#include "queens/hard/position.h"

#include "base/array.h"
#include "search/knuth_probe.h"

#include <stdlib.h>
#include <string.h>

bt_status bt_position_open(bt_position *position, const bt_grid *grid, bt_error *error)
{
    size_t words = 2 * grid->size * grid->words;
    *position =
        (bt_position){grid, calloc(words + 1, sizeof(uint64_t)),
                      calloc(2 * grid->words, sizeof(uint64_t)), malloc(grid->diagonal_count + 1)};
    if (!position->lines || !position->open || !position->unused)
        return bt_fail_memory(error);
    memcpy(position->lines, grid->lines, words * sizeof(uint64_t));
    memset(position->unused, 1, grid->diagonal_count);
    for (size_t i = 0; i < grid->size; i++)
        position->open[grid->words + i / 64] = position->open[i / 64] |= UINT64_C(1) << i % 64;
    return BT_OK;
}

void bt_position_close(bt_position *position)
{
    free(position->lines);
    free(position->open);
    free(position->unused);
}

static void finish(void *state)
{
    bt_position_close(state);
    free(state);
}

static bt_status start(const void *rules, void **state, bt_error *error)
{
    if (!(*state = malloc(sizeof(bt_position))))
        return bt_fail_memory(error);
    bt_status status = bt_position_open(*state, rules, error);
    if (status != BT_OK)
        finish(*state);
    return status;
}

static bt_status choices(void *state, bt_choices *list, bt_error *error)
{
    const bt_position *self = state;
    size_t size = self->grid->size, words = self->grid->words, fewest = SIZE_MAX, best = 0;
    for (size_t line = 0; line < 2 * size; line++) {
        size_t side = line >= size, index = line - side * size;
        size_t count = bt_position_is_open(self, side, index, words)
                           ? bt_position_count(self, side, index, words)
                           : SIZE_MAX;
        best = count < fewest ? line : best;
        fewest = bt_min(count, fewest);
    }
    if (fewest == SIZE_MAX || !fewest)
        return BT_OK;
    BT_TRY(BT_RESERVE(list->items, list->capacity, list->length + fewest, error));
    list->length += bt_position_list(self, best >= size, best >= size ? best - size : best,
                                     list->items + list->length, words);
    return BT_OK;
}

static void flip(void *state, bt_choice square)
{
    bt_position_flip(state, square, ((const bt_position *)state)->grid->words);
}

static bt_status apply(void *state, bt_choice square, bt_verdict *verdict, bt_error *error)
{
    (void)verdict, (void)error;
    flip(state, square);
    return BT_OK;
}

static bool solved(void *state)
{
    const bt_position *self = state;
    for (size_t word = 0; word < self->grid->words; word++)
        if (self->open[word])
            return false;
    return true;
}

bt_problem bt_grid_problem(const bt_grid *grid)
{
    return (bt_problem){grid, start, finish, choices, apply, flip, solved, .never_rejects = true,
                        true};
}

bt_status bt_grid_probe(const bt_grid *grid, double *nodes, bt_error *error)
{
    static const atomic_bool NEVER = false;
    size_t probes = 1 + 256 / (grid->words * grid->words * grid->words);
    bt_problem problem = bt_grid_problem(grid);
    bt_state state;
    bt_knuth_probe prober = {&state, &NEVER, .memory = SIZE_MAX};
    bt_random random = {0};
    bt_status status = bt_state_open(&state, &problem, error);
    *nodes = 0;
    for (size_t i = 0; i < probes && status == BT_OK; i++) {
        bt_sample sample;
        status = bt_knuth_probe_run(&prober, &random, &sample, error);
        *nodes += bt_magnitude_clipped(sample.nodes) / (double)probes;
    }
    bt_knuth_probe_close(&prober);
    bt_state_close(&state);
    return status;
}
