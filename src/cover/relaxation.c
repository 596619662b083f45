/* Solves the relaxation roughly, by Chambolle and Pock's primal-dual method with their diagonal
 * steps, and with the reflected Halpern iteration of Lu and Yang. An iteration is one pass over the
 * uses of the live options, and gives the bound of its prices on the way.
 *
 * With prices y, an option's reduced cost is its cost less the prices of its items. The bound is
 * the sum of the negative reduced costs, and of each price times the item's least uses if it is
 * positive, or its most if not. */
#include "cover/relaxation.h"

#include "base/array.h"
#include "search/cost.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct bt_relaxed_row {
    double price, anchor, best_price; /* the second is where this round began */
    double least, most, step, activity;
    uint32_t item, count;
} row;

typedef struct bt_relaxed_column {
    double cost, share, anchor, step;
    size_t end; /* of its entries */
    uint32_t option;
} column;

/* The weight changes by this much when prices and shares move out of proportion. */
static const double TUNING = 1.6;
static const double SETTLED = 1e-7;

size_t bt_relaxation_bytes(const bt_cover_index *index)
{
    return (sizeof(row) + 12) * index->items + (sizeof(column) + 8) * index->options +
           4 * index->cover->starts[index->options];
}

/* A typical difference between costs. A few huge ones must not sway it, so it is a harmonic mean.
 */
static double first_weight(const bt_cover *cover)
{
    double sum = 0, count = 0;
    for (size_t option = 1; option < cover->option_count; option++) {
        double difference = fabs(cover->costs[option] - cover->costs[option - 1]);
        count += difference > 1e-100;
        sum += difference > 1e-100 ? 1 / difference : 0;
    }
    return count > 0 ? count / sum : 1 + fabs(cover->costs[0]);
}

/* Each option spreads its cost evenly over the items that need it, and an item's price is the least
 * that it is given. That takes out whatever the costs have in common. */
static void set_first_prices(bt_relaxation *self)
{
    const bt_cover_index *index = self->state->index;
    const bt_item *items = index->cover->items;
    for (size_t item = 0; item < index->items; item++)
        self->prices[item] = items[item].least && items[item].options ? INFINITY : 0;
    for (size_t option = 0; option < index->options; option++) {
        const uint32_t *first = index->primaries + index->primary_starts[option],
                       *end = index->primaries + index->primary_starts[option + 1];
        double needing = 0;
        for (const uint32_t *item = first; item < end; item++)
            needing += items[*item].least > 0;
        for (const uint32_t *item = first; item < end; item++)
            if (items[*item].least)
                self->prices[*item] = bt_cost_min(
                    self->prices[*item], self->sign * index->cover->costs[option] / needing);
    }
}

bt_status bt_relaxation_open(bt_relaxation *self, const bt_cover_state *state, double sign,
                             bt_error *error)
{
    const bt_cover_index *index = state->index;
    *self = (bt_relaxation){.state = state,
                            .sign = sign,
                            .weight = first_weight(index->cover),
                            .prices = calloc(index->items + 1, sizeof(double)),
                            .shares = calloc(index->options + 1, sizeof(double)),
                            .rows = calloc(index->items + 1, sizeof(row)),
                            .columns = calloc(index->options + 1, sizeof(column)),
                            .entries =
                                calloc(index->cover->starts[index->options] + 1, sizeof(uint32_t)),
                            .row_of = calloc(index->items + 1, sizeof(uint32_t))};
    if (!self->prices || !self->shares || !self->rows || !self->columns || !self->entries ||
        !self->row_of)
        return bt_fail_memory(error);
    set_first_prices(self);
    return BT_OK;
}

void bt_relaxation_close(bt_relaxation *self)
{
    free(self->prices);
    free(self->shares);
    free(self->rows);
    free(self->columns);
    free(self->entries);
    free(self->row_of);
}

/* --- Loading --- */

static void add_entry(bt_relaxation *self, uint32_t item)
{
    if (!self->row_of[item]) {
        self->rows[self->row_count] = (row){.item = item, .price = self->prices[item]};
        self->row_of[item] = (uint32_t)++self->row_count;
    }
    self->rows[self->entries[self->entry_count++] = self->row_of[item] - 1].count++;
}

static void add_column(bt_relaxation *self, uint32_t option)
{
    const bt_cover *cover = self->state->index->cover;
    size_t first = self->entry_count;
    for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++)
        if (!cover->uses[at].item_colour && bt_item_is_binding(&cover->items[cover->uses[at].item]))
            add_entry(self, cover->uses[at].item);
    self->longest = bt_max(self->longest, self->entry_count - first);
    self->columns[self->column_count++] =
        (column){.cost = self->sign * cover->costs[option],
                 .share = self->shares[option],
                 .step = 1 / (double)bt_max(self->entry_count - first, 1),
                 .end = self->entry_count,
                 .option = option};
}

void bt_relaxation_load(bt_relaxation *self)
{
    const bt_cover_state *state = self->state;
    uint32_t option;
    self->row_count = self->column_count = self->entry_count = 0;
    for (size_t place = 0;
         (option = bt_cover_next_option(state, BT_NO_ITEM, &place)) != BT_NO_OPTION;)
        add_column(self, option);
    for (row *own = self->rows; own < self->rows + self->row_count; own++) {
        self->row_of[own->item] = 0;
        own->least = bt_cover_need(state, own->item);
        own->most = (double)bt_min(
            state->index->cover->items[own->item].most - state->used[own->item], own->count);
        own->step = 1 / (double)own->count;
    }
    self->bound = -INFINITY;
    self->work += 40 + state->index->words + 4 * self->entry_count +
                  6 * (self->row_count + self->column_count);
}

/* --- Iterating --- */

static double reduced_cost(const bt_relaxation *self, const column *own, size_t first)
{
    double reduced = own->cost;
    for (size_t at = first; at < own->end; at++)
        reduced -= self->rows[self->entries[at]].price;
    return reduced;
}

/* The next point is `stride` times the step from this one, and is then drawn back to the anchor by
 * `pull`. */
typedef struct iteration {
    double stride, pull;
} iteration;

static double next_value(iteration how, double now, double stepped, double anchor)
{
    double reflected = now + how.stride * (stepped - now);
    return reflected + how.pull * (anchor - reflected);
}

/* Returns the options' part of the bound. */
static double move_shares(bt_relaxation *self, iteration how)
{
    double bound = 0, scale = 1 / self->weight;
    size_t first = 0;
    for (column *own = self->columns; own < self->columns + self->column_count;
         first = own++->end) {
        double reduced = reduced_cost(self, own, first),
               share = own->share - scale * own->step * reduced;
        bound += reduced < 0 ? reduced : 0;
        share = share > 0 ? share : 0;
        share = share < 1 ? share : 1;
        double ahead = 2 * share - own->share;
        for (size_t at = first; at < own->end; at++)
            self->rows[self->entries[at]].activity += ahead;
        own->share = next_value(how, own->share, share, own->anchor);
    }
    return bound;
}

static double price_times_uses(const row *own)
{
    return own->price * (own->price > 0 ? own->least : own->most);
}

static void move_prices(bt_relaxation *self, iteration how, bool is_best)
{
    for (row *own = self->rows; own < self->rows + self->row_count; own++) {
        double step = self->weight * own->step;
        double raised = own->price + step * (own->least - own->activity),
               lowered = own->price + step * (own->most - own->activity);
        double price = (raised > 0 ? raised : 0) + (lowered < 0 ? lowered : 0);
        own->best_price = is_best ? own->price : own->best_price;
        own->price = next_value(how, own->price, price, own->anchor);
        own->activity = 0;
    }
}

/* `costs` is the sum of their magnitudes. The allowance for rounding covers the sums within each
 * reduced cost, and the sum of all the terms. */
static void iterate(bt_relaxation *self, iteration how, double costs)
{
    double bound = move_shares(self, how), terms = -bound, prices = 0;
    for (const row *own = self->rows; own < self->rows + self->row_count; own++) {
        bound += price_times_uses(own);
        terms += fabs(price_times_uses(own));
        prices += fabs(own->price) * own->count;
    }
    double error = DBL_EPSILON * ((double)(self->longest + 1) * (costs + prices) +
                                  (double)(self->row_count + self->column_count + 1) * terms);
    bool is_best = bound - error > self->bound;
    move_prices(self, how, is_best);
    if (is_best) {
        self->bound = bound - error;
        self->error = error;
    }
    self->work += 20 + 2 * self->entry_count + 3 * (self->row_count + self->column_count);
}

/* Ends a round. Distances are squared, and measured in steps. */
static bool store(bt_relaxation *self, bool tunes)
{
    double prices = 0, shares = 0;
    for (const row *own = self->rows; own < self->rows + self->row_count; own++) {
        double moved = (own->price - own->anchor) / self->weight;
        prices += moved * moved / own->step;
        self->prices[own->item] = fabs(own->price) < 1e120 ? own->price : 0;
    }
    for (const column *own = self->columns; own < self->columns + self->column_count; own++) {
        shares += (own->share - own->anchor) * (own->share - own->anchor) / own->step;
        self->shares[own->option] = own->share;
    }
    bool settled = prices + shares < SETTLED;
    if (tunes && !settled)
        self->weight *= prices > 4 * shares ? TUNING : shares > 4 * prices ? 1 / TUNING : 1;
    return settled;
}

bool bt_relaxation_improve(bt_relaxation *self, unsigned iterations, double enough, bool tunes)
{
    double costs = 0;
    for (row *own = self->rows; own < self->rows + self->row_count; own++)
        own->anchor = own->price;
    for (column *own = self->columns; own < self->columns + self->column_count; own++) {
        own->anchor = own->share;
        costs += fabs(own->cost);
    }
    for (unsigned done = 0; done + 1 < iterations && self->bound <= enough; done++)
        iterate(self, (iteration){.stride = 2, .pull = 1 / (double)(done + 2)}, costs);
    iterate(self, (iteration){.stride = 1}, costs);
    return store(self, tunes);
}

bt_status bt_relaxation_fix_options(bt_relaxation *self, double most, bt_relaxation_fix *fix,
                                    void *context, bt_error *error)
{
    double gap = most - self->bound + self->error;
    size_t at = 0;
    self->work += self->entry_count + self->column_count;
    for (const column *own = self->columns; own < self->columns + self->column_count; own++) {
        double reduced = own->cost;
        for (; at < own->end; at++)
            reduced -= self->rows[self->entries[at]].best_price;
        if (fabs(reduced) > gap)
            BT_TRY(fix(context, own->option, reduced < 0, error));
    }
    return BT_OK;
}
