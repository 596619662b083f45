/* Turns the levels of a worker's two searches into a solution, or into a task for another thread. A
 * split raises the worker's floors past what it gives away, so each solution is found by exactly
 * one thread. */
#include "cover/search_path.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_SOLUTION = 96, LANES = 4 };

typedef int32_t lanes __attribute__((vector_size(LANES * sizeof(int32_t))));

static bt_choice number_of(const bt_cover_worker *self, const bt_bit_level *level, size_t option)
{
    assert(option < 64 * level->compact->words);
    return (bt_choice)self->matrix.numbers[level->compact->origins[option]] + 1;
}

static int compare(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* `values` has room for a whole number of lanes. A short list is sorted by counting each value's
 * rank, which takes no branch. */
static void sort(int32_t *values, size_t count, bt_choice *into)
{
    if (count > SHORT_SOLUTION) {
        qsort(values, count, sizeof *values, compare);
        for (size_t i = 0; i < count; i++)
            into[i] = values[i];
        return;
    }
    for (size_t first = 0; first < count; first += 2 * LANES) {
        lanes low, high, ranks[2] = {0};
        memcpy(&low, values + first, sizeof low);
        memcpy(&high, values + first + LANES, sizeof high);
        for (size_t i = 0; i < count; i++) {
            ranks[0] -= low > values[i];
            ranks[1] -= high > values[i];
        }
        int32_t places[2 * LANES];
        memcpy(places, ranks, sizeof places);
        for (size_t i = 0; i < bt_min(2 * LANES, count - first); i++)
            into[places[i]] = values[first + i];
    }
}

static bt_status report(bt_cover_worker *self, size_t bit_depth)
{
    size_t most = self->chosen.length + self->list_depth + bit_depth, count = 0;
    BT_TRY(BT_RESERVE(self->unsorted, self->unsorted_capacity, most + 2 * LANES, self->error));
    BT_TRY(BT_RESERVE(self->solution.items, self->solution.capacity, most + 1, self->error));
    int32_t *options = self->unsorted;
    for (; count < self->chosen.length; count++)
        options[count] = (int32_t)self->chosen.items[count];
    for (size_t i = 0; i < self->list_depth; i++)
        if (!self->list_levels[i].bisects)
            options[count++] = (int32_t)self->list_levels[i].option + 1;
    for (const bt_bit_level *level = self->bit_levels; level < self->bit_levels + bit_depth;
         level++)
        options[count++] = (int32_t)number_of(self, level, level->option);
    assert(count <= most);
    sort(options, count, self->solution.items);
    return self->host.found(self->host.context, self->solution.items, count, self->error);
}

void bt_cover_worker_report(bt_cover_worker *worker, size_t bit_depth)
{
    if (worker->status == BT_OK)
        bt_cover_worker_check(worker, report(worker, bit_depth));
}

/* --- Splitting --- */

/* A node without an uncovered item always has something left: itself, as a solution. */
static bool has_more_bits(const bt_cover_worker *self, const bt_bit_level *level)
{
    size_t word = level->option / 64;
    uint64_t later = (level->live[word] & level->branch[word]) >> level->option % 64 >> 1;
    while (++word < level->compact->words)
        later |= level->live[word] & level->branch[word];
    return later ||
           level->branch == level->compact->masks + self->matrix.lines * level->compact->words;
}

static bt_status exclude_lower_half(const bt_cover_worker *self, const bt_bisection *halves,
                                    bt_task *task, bt_error *error)
{
    const bt_cover_index *index = self->state.index;
    for (size_t at = index->list_starts[halves->item]; at < index->list_starts[halves->item + 1];
         at++)
        if (bt_bisection_is_lower(halves, index->cover, index->lists[at]))
            BT_TRY(bt_choices_add(task, -(bt_choice)index->lists[at] - 1, error));
    return BT_OK;
}

/* Each excludes the level's earlier options, and then chooses or excludes its present one. */

static bt_status put_listed(const bt_cover_worker *self, const bt_list_level *level, int sign,
                            bt_task *task, bt_error *error)
{
    if (level->bisects && sign < 0)
        return exclude_lower_half(self, &level->halves, task, error);
    for (size_t at = level->entered; at < (level->covered ? level->place - 1 : level->excluded);
         at++)
        BT_TRY(bt_choices_add(task, -(bt_choice)self->state.trail[at] - 1, error));
    return level->bisects ? BT_OK
                          : bt_choices_add(task, sign * ((bt_choice)level->option + 1), error);
}

static bt_status put_bits(const bt_cover_worker *self, const bt_bit_level *level, int sign,
                          bt_task *task, bt_error *error)
{
    for (size_t option = 0; option < level->option; option++)
        if ((level->live[option / 64] & level->branch[option / 64]) >> option % 64 & 1)
            BT_TRY(bt_choices_add(task, -number_of(self, level, option), error));
    return bt_choices_add(task, sign * number_of(self, level, level->option), error);
}

bt_status bt_cover_worker_split(bt_cover_worker *worker, bt_task *task, bt_error *error)
{
    assert(worker->status == BT_OK && !task->length);
    size_t listed = worker->list_floor, bits = worker->bit_floor;
    while (listed < worker->list_depth && worker->list_levels[listed].children <= 0)
        listed++;
    while (bits < worker->bit_depth && !has_more_bits(worker, &worker->bit_levels[bits]))
        bits++;
    bool by_list = listed < worker->list_depth;
    if (!by_list && bits >= worker->bit_depth)
        return BT_OK;
    for (size_t i = 0; i < worker->task->length; i++)
        BT_TRY(bt_choices_add(task, worker->task->items[i], error));
    worker->list_floor = by_list ? listed + 1 : worker->list_depth;
    worker->bit_floor = by_list ? 0 : bits + 1;
    for (size_t i = 0; i < worker->list_floor; i++)
        BT_TRY(put_listed(worker, &worker->list_levels[i], i == listed ? -1 : 1, task, error));
    for (size_t i = 0; i < worker->bit_floor; i++)
        BT_TRY(put_bits(worker, &worker->bit_levels[i], i == bits ? -1 : 1, task, error));
    return BT_OK;
}
