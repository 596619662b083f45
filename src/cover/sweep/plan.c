/* Gives each item a field for the steps in which it is open, by first fit, and then writes the
 * masks. A field is cleared in the step that closes its item, and may be given out again from the
 * next. */
#include "cover/sweep/plan.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef enum field_kind { NO_FIELD, FLAG, CODE, COUNTER } field_kind;

typedef struct item_field {
    field_kind kind;
    uint32_t word, shift, bits;
    uint32_t steps;  /* that have the item, less those whose masks have been written */
    uint32_t passed; /* of those, while fields are being placed */
    uint32_t colours;
    uint64_t next_code;
    bool listed;
} item_field;

typedef struct planner {
    bt_sweep_plan *plan;
    const bt_cover *cover;
    item_field *fields;
    uint64_t *codes; /* by item colour, from 1 */
    uint32_t *touched;
    uint64_t taken[BT_SWEEP_MOST_WORDS];
} planner;

/* Lists the items of a step in `touched`, once each. */
static size_t list_items(planner *self, size_t step)
{
    const bt_sweep_order *order = self->plan->order;
    const bt_cover *cover = self->cover;
    size_t count = 0;
    for (size_t i = bt_sweep_step_start(order, step); i < order->step_ends[step]; i++)
        for (size_t at = cover->starts[order->options[i]];
             at < cover->starts[order->options[i] + 1]; at++) {
            uint32_t item = self->touched[count] = cover->uses[at].item;
            count += !self->fields[item].listed;
            self->fields[item].listed = true;
        }
    for (size_t i = 0; i < count; i++)
        self->fields[self->touched[i]].listed = false;
    return count;
}

static uint64_t ones(uint32_t bits)
{
    return (UINT64_C(1) << bits) - 1;
}

static uint64_t mask_of(const item_field *field)
{
    return ones(field->bits) << field->shift;
}

/* --- Fields --- */

/* By Sperner's theorem, half of the bits should be ones. */
static uint32_t bits_for_codes(uint32_t colours)
{
    uint32_t bits = 2;
    for (uint64_t codes = 2; codes < colours; bits++)
        codes = bits % 2 ? 2 * codes : codes * (bits + 1) / (bits / 2 + 1);
    return bits;
}

/* The next larger number with as many ones (HAKMEM 175). */
static uint64_t next_combination(uint64_t code)
{
    uint64_t lowest = code & -code, carried = code + lowest;
    return carried | (code ^ carried) / lowest >> 2;
}

static void choose_kind(item_field *field, const bt_item *item)
{
    assert(item->options >= item->least && (item->most || !item->options));
    bool unlimited = item->most >= field->steps;
    if (unlimited && !item->least)
        return;
    if (field->colours) {
        field->kind = CODE;
        field->bits = bits_for_codes(field->colours);
        field->next_code = ones(field->bits / 2);
    } else if (item->least <= 1 && (unlimited || item->most == 1)) {
        field->kind = FLAG;
        field->bits = 1;
    } else {
        field->kind = COUNTER;
        field->bits =
            (uint32_t)(64 - __builtin_clzll((unlimited ? item->least : item->most) + UINT64_C(1)));
    }
}

static void choose_kinds(planner *self)
{
    const bt_cover *cover = self->cover;
    const bt_use *end = cover->uses + cover->starts[cover->option_count];
    for (size_t step = 0; step < self->plan->order->steps; step++)
        for (size_t i = list_items(self, step); i--;)
            self->fields[self->touched[i]].steps++;
    for (const bt_use *use = cover->uses; use < end; use++)
        if (use->item_colour && !self->codes[use->item_colour]++)
            self->fields[use->item].colours++;
    for (size_t item = 0; item < cover->item_count; item++)
        choose_kind(&self->fields[item], &cover->items[item]);
    memset(self->codes, 0, (cover->item_colour_count + 1) * sizeof *self->codes);
    for (const bt_use *use = cover->uses; use < end; use++) {
        item_field *field = &self->fields[use->item];
        if (field->kind == CODE && use->item_colour && !self->codes[use->item_colour])
            field->next_code = next_combination(self->codes[use->item_colour] = field->next_code);
    }
}

/* The last word is kept for the cost. */
static bool place(planner *self, item_field *field)
{
    for (field->word = 0; field->word < BT_SWEEP_MOST_WORDS - 1; field->word++)
        for (field->shift = 0; ~self->taken[field->word] && field->shift + field->bits <= 64;
             field->shift++)
            if (!(self->taken[field->word] & mask_of(field))) {
                self->taken[field->word] |= mask_of(field);
                self->plan->words = bt_max(self->plan->words, field->word + 1);
                return true;
            }
    return false;
}

static bool place_fields(planner *self)
{
    for (size_t step = 0; step < self->plan->order->steps; step++) {
        size_t count = list_items(self, step);
        for (size_t i = 0; i < count; i++) {
            item_field *field = &self->fields[self->touched[i]];
            if (!field->passed++ && field->bits && !place(self, field))
                return false;
        }
        for (size_t i = 0; i < count; i++) {
            const item_field *field = &self->fields[self->touched[i]];
            if (field->passed == field->steps)
                self->taken[field->word] &= ~mask_of(field);
        }
    }
    return true;
}

/* --- Masks --- */

static void write_use(const planner *self, bt_use use, uint64_t *masks)
{
    const item_field *field = &self->fields[use.item];
    size_t words = self->plan->words;
    uint64_t *word = masks + field->word, code = self->codes[use.item_colour] << field->shift;
    if (field->kind == COUNTER) {
        word[BT_OPTION_ADD * words] |= UINT64_C(1) << field->shift;
        return;
    }
    word[BT_OPTION_SET * words] |= code ? code : mask_of(field);
    if (self->cover->items[use.item].most == 1)
        word[BT_OPTION_CONFLICT * words] |= mask_of(field) & ~code;
}

static void end_item_step(planner *self, size_t step, uint32_t item, uint64_t *masks)
{
    const bt_item *own = &self->cover->items[item];
    item_field *field = &self->fields[item];
    size_t words = self->plan->words, left = --field->steps;
    if (!left)
        masks[BT_STEP_KEPT * words + field->word] &= ~mask_of(field);
    if (!left && field->kind == FLAG && own->least)
        masks[BT_STEP_REQUIRED * words + field->word] |= mask_of(field);
    if (field->kind != COUNTER)
        return;
    self->plan->checks[self->plan->check_starts[step + 1]++] =
        (bt_counter_check){.word = field->word,
                           .shift = field->shift,
                           .mask = ones(field->bits),
                           .low = own->least - bt_min(own->least, left),
                           .high = own->most,
                           .free_low = own->least,
                           .free_high = own->most - bt_min(own->most, left),
                           .merged = own->least};
}

static void write_step(planner *self, size_t step)
{
    bt_sweep_plan *plan = self->plan;
    const bt_cover *cover = self->cover;
    size_t words = plan->words;
    uint64_t *masks = plan->step_masks + step * BT_STEP_MASKS * words;
    for (size_t word = 0; word < words; word++)
        masks[BT_STEP_SHARED * words + word] = masks[BT_STEP_KEPT * words + word] = UINT64_MAX;
    for (size_t i = bt_sweep_step_start(plan->order, step); i < plan->order->step_ends[step]; i++) {
        uint32_t option = plan->order->options[i];
        uint64_t *own = plan->option_masks + i * BT_OPTION_MASKS * words;
        for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++)
            write_use(self, cover->uses[at], own);
        for (size_t word = 0; word < words; word++)
            masks[BT_STEP_SHARED * words + word] &= own[BT_OPTION_CONFLICT * words + word];
    }
    plan->check_starts[step + 1] = plan->check_starts[step];
    for (size_t i = list_items(self, step); i--;)
        end_item_step(self, step, self->touched[i], masks);
}

/* --- Costs --- */

/* No cost so far comes near this, so a sum that passes it is as good as infinite. */
static const int64_t FAR = INT64_C(1) << 58;

static int64_t clamp(int64_t value)
{
    return value < -FAR ? -FAR : value > FAR ? FAR : value;
}

static int64_t round_down(double limit)
{
    int64_t whole = limit < -0x1p58 ? -FAR : limit > 0x1p58 ? FAR : (int64_t)limit;
    return whole - ((double)whole > limit);
}

static uint64_t biased(int64_t cost)
{
    return (uint64_t)(BT_SWEEP_COST_BIAS + cost);
}

/* The rest of a solution costs from `least` to `most`. */
static bt_counter_check check_cost(const bt_sweep_plan *plan, bt_sweep_costs costs, int64_t least,
                                   int64_t most)
{
    bool has_floor = costs.window.floor > -0x1p54, has_ceiling = costs.window.ceiling < 0x1p54;
    int64_t floor = -round_down(-costs.window.floor), ceiling = round_down(costs.window.ceiling);
    bt_counter_check check = {.word = (uint32_t)plan->words - 1,
                              .mask = UINT64_MAX,
                              .low = has_floor ? biased(floor - most) : 0,
                              .high = has_ceiling ? biased(ceiling - least) : UINT64_MAX,
                              .free_low = has_floor ? biased(floor - least) : 0,
                              .free_high = has_ceiling ? biased(ceiling - most) : UINT64_MAX};
    check.merged = has_floor ? check.free_low : has_ceiling ? check.free_high : biased(0);
    if (costs.by_cost) {
        check.free_low = 1;
        check.free_high = 0;
    }
    return check;
}

/* Each step has a last check for this, which is filled in from the end. */
static void write_costs(const planner *self, bt_sweep_costs costs)
{
    bt_sweep_plan *plan = self->plan;
    const bt_sweep_order *order = plan->order;
    size_t words = plan->words;
    int64_t least = 0, most = 0;
    plan->start[words - 1] = biased(0);
    for (size_t step = order->steps; step--;) {
        int64_t cheapest = 0, dearest = 0;
        plan->checks[plan->check_starts[step + 1] - 1] = check_cost(plan, costs, least, most);
        for (size_t i = bt_sweep_step_start(order, step); i < order->step_ends[step]; i++) {
            int64_t cost = (int64_t)bt_cover_cost_of(self->cover, order->options[i]);
            plan->option_masks[(i * BT_OPTION_MASKS + BT_OPTION_ADD + 1) * words - 1] =
                (uint64_t)cost;
            cheapest = cost < cheapest ? cost : cheapest;
            dearest = cost > dearest ? cost : dearest;
        }
        least = clamp(least + cheapest);
        most = clamp(most + dearest);
    }
}

/* --- The whole plan --- */

static size_t count_checks(const planner *self)
{
    size_t checks = self->plan->order->steps;
    for (size_t item = 0; item < self->cover->item_count; item++)
        checks += self->fields[item].kind == COUNTER ? self->fields[item].steps : 0;
    return checks;
}

static bt_status allocate(planner *self, bt_memory_budget *memory, bt_error *error)
{
    bt_sweep_plan *plan = self->plan;
    size_t steps = plan->order->steps, checks = count_checks(self);
    size_t step_words = steps * BT_STEP_MASKS * plan->words;
    size_t option_words = self->cover->option_count * BT_OPTION_MASKS * plan->words;
    size_t bytes = 8 * (step_words + option_words + steps) + checks * sizeof *plan->checks;
    if (!bt_memory_budget_take(memory, bytes))
        return bt_fail_budget(error, bytes);
    plan->bytes = bytes;
    plan->step_masks = calloc(step_words + 1, sizeof(uint64_t));
    plan->option_masks = calloc(option_words + 1, sizeof(uint64_t));
    plan->check_starts = calloc(steps + 1, sizeof(size_t));
    plan->checks = malloc((checks + 1) * sizeof *plan->checks);
    return plan->step_masks && plan->option_masks && plan->check_starts && plan->checks
               ? BT_OK
               : bt_fail_memory(error);
}

static bt_status make_plan(planner *self, bt_sweep_costs costs, bt_memory_budget *memory,
                           bt_error *error)
{
    bt_sweep_plan *plan = self->plan;
    bool has_costs = costs.by_cost || !bt_cost_window_is_open(costs.window);
    choose_kinds(self);
    if (!place_fields(self))
        return bt_fail(error, BT_OUT_OF_MEMORY, "too many items are open at once");
    plan->words += has_costs;
    BT_TRY(allocate(self, memory, error));
    for (size_t step = 0; step < plan->order->steps; step++) {
        write_step(self, step);
        plan->check_starts[step + 1] += has_costs;
    }
    if (has_costs)
        write_costs(self, costs);
    return BT_OK;
}

bt_status bt_sweep_plan_open(bt_sweep_plan *plan, const bt_cover_index *index,
                             const bt_sweep_order *order, bt_sweep_costs costs,
                             bt_memory_budget *memory, bt_error *error)
{
    *plan = (bt_sweep_plan){.order = order, .words = 1};
    planner self = {.plan = plan,
                    .cover = index->cover,
                    .fields = calloc(index->items + 1, sizeof(item_field)),
                    .codes = calloc(index->cover->item_colour_count + 1, sizeof(uint64_t)),
                    .touched = calloc(index->items + 1, sizeof(uint32_t))};
    bt_status status = self.fields && self.codes && self.touched
                           ? make_plan(&self, costs, memory, error)
                           : bt_fail_memory(error);
    free(self.fields);
    free(self.codes);
    free(self.touched);
    return status;
}

void bt_sweep_plan_close(bt_sweep_plan *plan)
{
    free(plan->step_masks);
    free(plan->option_masks);
    free(plan->checks);
    free(plan->check_starts);
}
