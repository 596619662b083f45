/* Goes down through the options in the order of the sweep, and counts the solutions that have each.
 * The draws part ways by those counts, so no subtree is counted twice. Once a subtree has few
 * solutions, it lists them and selects by Hoare's quickselect. */
#include "cover/unrank.h"

#include "base/array.h"
#include "cover/query.h"

#include <stdlib.h>

enum { MOST_LISTED_BYTES = 16 << 20, LISTED_PER_COUNT = 20000, STRESS_TEST_LISTED = 3 };

/* The draws whose solutions obey some decisions, which settle all the options before `place`. */
typedef struct draw_group {
    size_t place;
    bt_draw *draws;
    size_t count;
    bt_count *total; /* of those solutions */
} draw_group;

typedef struct unranking {
    bt_part_query *query;
    const bt_sweep_order *order;
    uint32_t *places; /* by option */
    bt_decisions decisions;
    draw_group *groups; /* a stack */
    size_t group_count, groups_capacity;

    /* The listed solutions lie end to end. Each is its options' places, ascending, and then
     * UINT32_MAX. So their order is the lexicographic one. */
    bt_metered_array listed, starts;
    size_t listed_count, listed_length, most_listed_bytes;
    size_t longest; /* of any solution, with its end */
    bt_random random;
} unranking;

/* --- Few solutions --- */

static bool add_listed(void *context, const bt_choice *options, size_t count)
{
    unranking *self = context;
    uint32_t *places = (uint32_t *)self->listed.items + self->listed_length;
    assert(count < self->longest &&
           (self->listed_count + 1) * sizeof(uint32_t) <= self->starts.bytes);
    for (size_t i = 0; i < count; i++) {
        uint32_t place = self->places[options[i] - 1];
        size_t at = i;
        for (; at && places[at - 1] > place; at--)
            places[at] = places[at - 1];
        places[at] = place;
    }
    places[count] = UINT32_MAX;
    ((uint32_t *)self->starts.items)[self->listed_count++] = (uint32_t)self->listed_length;
    self->listed_length += count + 1;
    return true;
}

static bool precedes(const uint32_t *first, const uint32_t *second)
{
    while (*first == *second && *first != UINT32_MAX)
        first++, second++;
    return *first < *second;
}

static void swap(uint32_t *first, uint32_t *second)
{
    uint32_t moved = *first;
    *first = *second;
    *second = moved;
}

/* Puts the solutions that the draws want in their places, which are all from `low` to before
 * `high`. */
static void select_ranks(unranking *self, size_t low, size_t high, const bt_draw *draws,
                         size_t count)
{
    const uint32_t *listed = self->listed.items;
    uint32_t *starts = self->starts.items;
    while (count && high - low > 1) {
        size_t middle = low, before = 0;
        swap(&starts[high - 1],
             &starts[low + (size_t)bt_random_below(&self->random, (int)(high - low))]);
        for (size_t i = low; i + 1 < high; i++)
            if (precedes(listed + starts[i], listed + starts[high - 1]))
                swap(&starts[i], &starts[middle++]);
        swap(&starts[middle], &starts[high - 1]);
        while (before < count && bt_count_clipped(&draws[before].rank) < middle)
            before++;
        select_ranks(self, low, middle, draws, before);
        while (before < count && bt_count_clipped(&draws[before].rank) == middle)
            before++;
        low = middle + 1;
        draws += before;
        count -= before;
    }
}

static bt_status list_rest(unranking *self, size_t solutions, bt_error *error)
{
    bt_cover_query rest;
    self->listed_count = self->listed_length = 0;
    BT_TRY(bt_metered_allocate(&self->listed, solutions * self->longest * sizeof(uint32_t),
                               &self->query->memory, error));
    BT_TRY(bt_metered_allocate(&self->starts, solutions * sizeof(uint32_t), &self->query->memory,
                               error));
    bt_status status = bt_cover_query_open_rest(&rest, self->query, &self->decisions.state,
                                                bt_decisions_cost(&self->decisions), true, error);
    if (status == BT_OK)
        status = bt_cover_query_list(
            &rest, (bt_solution_sink){.limit = solutions, .visit = add_listed, .context = self},
            error);
    assert(status != BT_OK && "it stops at the last solution");
    return bt_cover_query_close(&rest, status == BT_LIMIT_REACHED ? BT_OK : status);
}

static bt_status finish_by_listing(unranking *self, const draw_group *group, bt_error *error)
{
    BT_TRY(list_rest(self, bt_min(bt_count_clipped(group->total), SIZE_MAX), error));
    select_ranks(self, 0, self->listed_count, group->draws, group->count);
    for (bt_draw *draw = group->draws; draw < group->draws + group->count; draw++) {
        uint32_t start = ((const uint32_t *)self->starts.items)[bt_count_clipped(&draw->rank)];
        for (const uint32_t *place = (const uint32_t *)self->listed.items + start;
             *place != UINT32_MAX; place++)
            BT_TRY(bt_choices_add(&draw->solution, (bt_choice)self->order->options[*place] + 1,
                                  error));
    }
    return BT_OK;
}

static bool is_worth_listing(const unranking *self, const draw_group *group)
{
    size_t most = self->query->method.engine == BT_COVER_STRESS_TEST
                      ? STRESS_TEST_LISTED
                      : self->most_listed_bytes / sizeof(uint32_t) / (self->longest + 1);
    if (self->query->remembers)
        most = bt_min(most, LISTED_PER_COUNT * group->count);
    return bt_count_clipped(group->total) <= bt_max(most, 1);
}

/* --- Going down --- */

static bt_status push_group(unranking *self, draw_group group, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->groups, self->groups_capacity, self->group_count + 1, error));
    if (!(group.total = bt_count_new()))
        return bt_fail_memory(error);
    self->groups[self->group_count++] = group;
    return BT_OK;
}

static void pop_group(unranking *self)
{
    bt_count_free(self->groups[--self->group_count].total);
}

static bool is_needed(bt_cover_state *state, uint32_t option)
{
    size_t trail_length = state->trail_length;
    bool needed = !bt_cover_exclude(state, option);
    bt_cover_restore(state, trail_length);
    return needed;
}

/* Puts the draws that take the top group's next option in a new group above it. */
static bt_status divide_group(unranking *self, bt_error *error)
{
    bt_decisions *decisions = &self->decisions;
    BT_TRY(push_group(self, (draw_group){0}, error));
    draw_group *taking = &self->groups[self->group_count - 1], *rest = taking - 1;
    while (!bt_cover_is_live(&decisions->state, self->order->options[rest->place]))
        rest->place++;
    uint32_t option = self->order->options[rest->place++];
    bool needed = is_needed(&decisions->state, option);
    BT_TRY(bt_decisions_push(decisions, option, true, true, error));
    BT_TRY(needed ? bt_count_add(taking->total, rest->total, error)
                  : bt_cover_count_rest(self->query, &decisions->state,
                                        bt_decisions_cost(decisions), taking->total, error));
    *taking = (draw_group){.place = rest->place, .draws = rest->draws, .total = taking->total};
    for (; rest->count && bt_count_compare(&rest->draws->rank, taking->total) < 0;
         rest->count--, taking->count++)
        BT_TRY(bt_choices_add(&rest->draws++->solution, (bt_choice)option + 1, error));
    for (size_t i = 0; i < rest->count; i++)
        bt_count_subtract(&rest->draws[i].rank, taking->total);
    bt_count_subtract(rest->total, taking->total);
    return BT_OK;
}

/* Each group but the first stands for one decision that still has its other branch. */
static bt_status descend(unranking *self, bt_error *error)
{
    while (self->group_count) {
        const draw_group *top = &self->groups[self->group_count - 1];
        if (top->count && !is_worth_listing(self, top)) {
            BT_TRY(divide_group(self, error));
            continue;
        }
        BT_TRY(top->count ? finish_by_listing(self, top, error) : BT_OK);
        pop_group(self);
        bt_decisions_backtrack(&self->decisions);
    }
    return BT_OK;
}

static bt_status unrank(unranking *self, bt_sweep_ordering *ordering, const bt_count *total,
                        bt_draw *draws, size_t count, bt_error *error)
{
    bt_status status;
    while ((status = bt_sweep_ordering_improve(ordering, &(uint64_t){0}, error)) == BT_OK)
        BT_TRY(bt_progress_poll(self->query->progress, error));
    BT_TRY(status == BT_END ? BT_OK : status);
    self->order = bt_sweep_ordering_best(ordering);
    for (uint32_t place = 0; place < self->order->step_ends[self->order->steps - 1]; place++)
        self->places[self->order->options[place]] = place;
    BT_TRY(bt_decisions_open(&self->decisions, &self->query->index, error));
    BT_TRY(push_group(self, (draw_group){.draws = draws, .count = count}, error));
    BT_TRY(bt_count_add(self->groups->total, total, error));
    return descend(self, error);
}

bt_status bt_cover_unrank(bt_part_query *query, const bt_count *total, bt_draw *draws, size_t count,
                          bt_error *error)
{
    const bt_cover_index *index = &query->index;
    size_t bytes = bt_sweep_ordering_bytes(index) + bt_decisions_bytes(index);
    if (!bt_memory_budget_take(&query->memory, bytes))
        return bt_fail_budget(error, 2 * bytes);
    unranking self = {.query = query,
                      .places = calloc(index->options + 1, sizeof(uint32_t)),
                      .longest = bt_cover_most_options(query->cover) + 1,
                      .most_listed_bytes = bt_min(MOST_LISTED_BYTES, query->memory.left / 8)};
    bt_sweep_ordering *ordering = bt_sweep_ordering_new(index);
    bt_status status = ordering && self.places ? unrank(&self, ordering, total, draws, count, error)
                                               : bt_fail_memory(error);
    while (self.group_count)
        pop_group(&self);
    free(self.groups);
    free(self.places);
    bt_decisions_close(&self.decisions);
    bt_metered_close(&self.listed, &query->memory);
    bt_metered_close(&self.starts, &query->memory);
    bt_sweep_ordering_free(ordering);
    bt_memory_budget_return(&query->memory, bytes);
    return status;
}
