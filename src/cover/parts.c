/* Chooses the forced options by unit propagation, and finds the connected components of the rest by
 * union-find. Only an item that can still rule something out connects its options. Small components
 * are packed together, since a sweep passes through many at once. */
#include "cover/parts.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>

enum { MOST_PACKED_OPTIONS = 24, OPTIONS_PER_PACK = 2048 };

typedef struct divider {
    bt_cover_parts *made;
    const bt_cover *cover;
    const bt_cover_state *state; /* NULL if nothing has been chosen */
    bt_cover_division how;
    uint32_t *live;    /* by item: its live options */
    uint32_t *firsts;  /* by item: one more than the first of them */
    uint32_t *parents; /* by option; at a root, itself */
    uint32_t *sizes;   /* by root */
    uint64_t *sorted;  /* the live options, each under the number of its part */
    size_t live_count;
    uint32_t *numbers; /* by item and then item colour: one more than its number in a part, or 0 */
    uint64_t *items;   /* of one part */
} divider;

static bool is_live(const divider *self, uint32_t option)
{
    return self->state ? bt_cover_is_live(self->state, option)
                       : bt_cover_is_usable(self->cover, option);
}

/* What is left of an item. A secondary one that has its colour has no room, but rules out nothing
 * more. */
static bt_item rest_of(const divider *self, uint32_t item)
{
    bt_item rest = self->cover->items[item];
    uint32_t used = self->state ? self->state->used[item] : 0;
    return (bt_item){.least = rest.least - (uint32_t)bt_min(rest.least, used),
                     .most = rest.most - (uint32_t)bt_min(rest.most, used),
                     .options = self->live[item],
                     .primary = rest.primary};
}

static const bt_use *first_use(const bt_cover *cover, size_t option)
{
    return cover->uses + cover->starts[option];
}

/* --- Components --- */

static uint32_t find_root(divider *self, uint32_t option)
{
    while (self->parents[option] != option)
        option = self->parents[option] = self->parents[self->parents[option]];
    return option;
}

static void count_live(divider *self)
{
    for (uint32_t option = 0; option < self->cover->option_count; option++) {
        self->parents[option] = option;
        if (!is_live(self, option))
            continue;
        self->sorted[self->live_count++] = option;
        for (const bt_use *use = first_use(self->cover, option);
             use < first_use(self->cover, option + 1); use++)
            self->live[use->item]++;
    }
}

/* A component's root is its first option. */
static void connect(divider *self, uint32_t option)
{
    uint32_t own = option;
    for (const bt_use *use = first_use(self->cover, option);
         use < first_use(self->cover, option + 1); use++) {
        uint32_t *first = &self->firsts[use->item];
        if (!*first) {
            bt_item rest = rest_of(self, use->item);
            *first = rest.most && bt_item_is_binding(&rest) ? option + 1 : 0;
            continue;
        }
        uint32_t other = find_root(self, *first - 1);
        self->parents[bt_max(own, other)] = (uint32_t)bt_min(own, other);
        own = (uint32_t)bt_min(own, other);
    }
}

/* Replaces each root's size by the number of its part. */
static size_t number_parts(divider *self)
{
    size_t parts = 0, pack = 0, packed = OPTIONS_PER_PACK;
    for (size_t i = 0; i < self->live_count; i++)
        connect(self, (uint32_t)self->sorted[i]);
    for (size_t i = 0; i < self->live_count; i++)
        self->sizes[find_root(self, (uint32_t)self->sorted[i])]++;
    for (size_t i = 0; i < self->live_count; i++) {
        uint32_t root = find_root(self, (uint32_t)self->sorted[i]), *size = &self->sizes[root];
        if (root == self->sorted[i]) {
            bool small = *size <= MOST_PACKED_OPTIONS;
            if (small && packed >= OPTIONS_PER_PACK) {
                pack = parts++;
                packed = 0;
            }
            packed += small ? *size : 0;
            *size = (uint32_t)(small ? pack : parts++);
        }
        self->sorted[i] |= (uint64_t)*size << 32;
    }
    return parts;
}

/* --- Copies --- */

static void arrange(const divider *self, uint64_t *values, size_t count)
{
    if (!self->how.random)
        bt_sort_words(values, count);
    for (; self->how.random && count > 1; count--) {
        size_t other = (size_t)bt_random_below(self->how.random, (int)count);
        uint64_t moved = values[other];
        values[other] = values[count - 1];
        values[count - 1] = moved;
    }
}

/* Lists the items that have room, and returns their uses. */
static size_t list_items(divider *self, const uint64_t *options, bt_cover *part)
{
    size_t uses = 0;
    for (size_t i = 0; i < part->option_count; i++)
        for (const bt_use *use = first_use(self->cover, (uint32_t)options[i]);
             use < first_use(self->cover, (uint32_t)options[i] + 1); use++) {
            if (!self->numbers[use->item] && rest_of(self, use->item).most) {
                self->items[part->item_count++] = use->item;
                self->numbers[use->item] = 1;
            }
            uses += self->numbers[use->item];
        }
    arrange(self, self->items, part->item_count);
    return uses;
}

static void copy_option(divider *self, uint32_t option, bt_cover *part, size_t number)
{
    size_t end = part->starts[number];
    for (const bt_use *use = first_use(self->cover, option);
         use < first_use(self->cover, option + 1); use++) {
        uint32_t item = self->numbers[use->item],
                 *colour = &self->numbers[self->cover->item_count + use->item_colour];
        if (!item)
            continue;
        if (use->item_colour && !*colour)
            *colour = (uint32_t)++part->item_colour_count;
        part->uses[end++] = (bt_use){item - 1, *colour};
        part->items[item - 1].options++;
    }
    part->starts[number + 1] = end;
    if (part->costs)
        part->costs[number] = self->cover->costs[option];
}

static void forget_numbers(divider *self, uint32_t option)
{
    for (const bt_use *use = first_use(self->cover, option);
         use < first_use(self->cover, option + 1); use++)
        self->numbers[use->item] = self->numbers[self->cover->item_count + use->item_colour] = 0;
}

static bt_status copy_part(divider *self, uint64_t *options, size_t count, bt_cover_part *made,
                           bt_error *error)
{
    bt_cover *part = made->copy = calloc(1, sizeof *part);
    if (!(made->cover = part))
        return bt_fail_memory(error);
    part->option_count = count;
    part->method = self->cover->method;
    if (self->how.random)
        arrange(self, options, count);
    part->uses = calloc(list_items(self, options, part) + 1, sizeof *part->uses);
    part->items = calloc(part->item_count + 1, sizeof *part->items);
    part->starts = calloc(count + 1, sizeof *part->starts);
    part->costs = self->cover->costs ? calloc(count + 1, sizeof *part->costs) : NULL;
    made->origins = calloc(count + 1, sizeof *made->origins);
    if (!part->uses || !part->items || !part->starts || !made->origins ||
        (self->cover->costs && !part->costs))
        return bt_fail_memory(error);
    for (uint32_t i = 0; i < part->item_count; i++) {
        self->numbers[self->items[i]] = i + 1;
        part->items[i] = rest_of(self, (uint32_t)self->items[i]);
        part->items[i].options = 0;
    }
    for (size_t i = 0; i < count; i++)
        copy_option(self, made->origins[i] = (uint32_t)options[i], part, i);
    for (size_t i = 0; i < count; i++)
        forget_numbers(self, made->origins[i]);
    return BT_OK;
}

static int compare_parts(const void *first, const void *second)
{
    const bt_cover_part *a = first, *b = second;
    uint64_t keys[2] = {(uint64_t)a->cover->option_count << 32 | *a->origins,
                        (uint64_t)b->cover->option_count << 32 | *b->origins};
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

static bt_status copy_parts(divider *self, bt_error *error)
{
    bt_cover_parts *made = self->made;
    count_live(self);
    size_t parts = self->how.whole ? self->live_count > 0 : number_parts(self);
    if (!(made->parts = calloc(parts + 1, sizeof *made->parts)))
        return bt_fail_memory(error);
    if (parts == 1 && !self->state && !self->how.random) {
        made->parts[made->count++].cover = self->cover;
        return BT_OK;
    }
    if (parts > 1)
        bt_sort_words(self->sorted, self->live_count);
    for (size_t first = 0, end = 0; first < self->live_count; first = end) {
        while (end < self->live_count && self->sorted[end] >> 32 == made->count)
            end++;
        BT_TRY(
            copy_part(self, self->sorted + first, end - first, &made->parts[made->count++], error));
    }
    assert(made->count == parts);
    qsort(made->parts, made->count, sizeof *made->parts, compare_parts);
    return BT_OK;
}

static bt_status divide(bt_cover_parts *parts, const bt_cover *cover, const bt_cover_state *state,
                        bt_cover_division how, bt_error *error)
{
    size_t items = cover->item_count + 1, options = cover->option_count + 1;
    divider self = {.made = parts,
                    .cover = cover,
                    .state = state,
                    .how = how,
                    .live = calloc(items, sizeof(uint32_t)),
                    .firsts = calloc(items, sizeof(uint32_t)),
                    .parents = calloc(options, sizeof(uint32_t)),
                    .sizes = calloc(options, sizeof(uint32_t)),
                    .sorted = calloc(options, sizeof(uint64_t)),
                    .numbers = calloc(items + cover->item_colour_count, sizeof(uint32_t)),
                    .items = calloc(items, sizeof(uint64_t))};
    bt_status status = self.live && self.firsts && self.parents && self.sizes && self.sorted &&
                               self.numbers && self.items
                           ? copy_parts(&self, error)
                           : bt_fail_memory(error);
    free(self.live);
    free(self.firsts);
    free(self.parents);
    free(self.sizes);
    free(self.sorted);
    free(self.numbers);
    free(self.items);
    return status;
}

/* --- Forced options --- */

static bt_status propagate(bt_cover_parts *parts, bt_cover_state *state, bt_error *error)
{
    for (;;) {
        int32_t children;
        uint32_t item = bt_cover_pick(state, &children), option;
        parts->infeasible = children < 1;
        if (children != 1)
            return BT_OK;
        for (size_t place = 0;
             (option = bt_cover_next_option(state, item, &place)) != BT_NO_OPTION;) {
            BT_TRY(bt_choices_add(&parts->forced, (bt_choice)option + 1, error));
            bt_cover_choose(state, option, true);
            parts->forced_cost += bt_cover_cost_of(state->index->cover, option);
        }
    }
}

bt_status bt_cover_parts_open_rest(bt_cover_parts *parts, bt_cover_state *state,
                                   bt_cover_division how, bt_error *error)
{
    size_t trail_length = state->trail_length;
    *parts = (bt_cover_parts){0};
    bt_status status = propagate(parts, state, error);
    if (status == BT_OK && !parts->infeasible)
        status = divide(parts, state->index->cover, state, how, error);
    bt_cover_restore(state, trail_length);
    for (size_t i = 0; i < parts->forced.length; i++)
        bt_cover_unchoose(state, (uint32_t)parts->forced.items[i] - 1);
    return status;
}

bt_status bt_cover_parts_open(bt_cover_parts *parts, const bt_cover *cover, bt_cover_division how,
                              bt_error *error)
{
    *parts = (bt_cover_parts){0};
    for (size_t item = 0; item < cover->item_count; item++)
        parts->infeasible |= cover->items[item].options < cover->items[item].least;
    if (parts->infeasible || !bt_cover_may_force(cover))
        return parts->infeasible ? BT_OK : divide(parts, cover, NULL, how, error);
    bt_cover_index index;
    bt_cover_state state = {0};
    bt_status status = bt_cover_index_open(&index, cover, error);
    if (status == BT_OK)
        status = bt_cover_state_open(&state, &index, error);
    if (status == BT_OK)
        status = bt_cover_parts_open_rest(parts, &state, how, error);
    bt_cover_state_close(&state);
    bt_cover_index_close(&index);
    return status;
}

void bt_cover_parts_close(bt_cover_parts *parts)
{
    for (size_t i = 0; i < parts->count; i++) {
        bt_cover_free(parts->parts[i].copy);
        free(parts->parts[i].origins);
    }
    free(parts->parts);
    free(parts->forced.items);
}

bt_status bt_cover_part_add_origins(const bt_cover_part *part, const bt_choice *options,
                                    size_t count, bt_choices *solution, bt_error *error)
{
    for (size_t i = 0; i < count; i++)
        BT_TRY(bt_choices_add(solution, part ? bt_cover_part_origin(part, options[i]) : options[i],
                              error));
    return BT_OK;
}
