/* Numbers the sets of even columns without gaps, by the combinatorial number system on two bytes.
 * A table that is too long for local memory is cut into parts: the sets without its last column,
 * and those with it. Each part needs a search of its own. */
#include "queens/gpu/colours/entries.h"

#include "base/array.h"
#include "base/bits.h"
#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>

/* The sets of a part, as in a bt_table_part, before they are shifted. */
typedef struct column_rule {
    bt_line_set columns, required, edges;
    int queens;
} column_rule;

static bool keeps_rule(const bt_table_part *part, bt_line_set set, bt_line_set byte)
{
    return !(set & ~part->columns) && !(~set & part->required & byte) &&
           (!part->edges || (set & part->edges) != part->edges);
}

/* The lower edge is column 0. The low bytes that lack it come first, so a high byte that has the
 * upper edge needs room for those alone. */
static void number_sets(bt_table_part *part, int queens)
{
    uint32_t lows[2][9] = {{0}}; /* by size: all of them, and those without column 0 */
    for (bt_line_set i = 0; i < 256; i++) {
        bt_line_set low = i % 128 * 2 + i / 128;
        if (!keeps_rule(part, low, 0xff))
            continue;
        part->index.low[(part->columns ^ low) & 0xff] = (uint16_t)lows[0][bt_bits_count(low)]++;
        lows[1][bt_bits_count(low)] += !(low & 1);
    }
    for (bt_line_set high = 0; high < 0x10000; high += 0x100) {
        int rest = queens - bt_bits_count(high);
        if (rest < 0 || rest > 8 || !keeps_rule(part, high, 0xff00))
            continue;
        part->index.high[(part->columns ^ high) >> 8] = (uint16_t)part->entries;
        part->entries += lows[(high & part->edges) != 0][rest];
    }
}

/* False if the columns lie too far apart for a node. */
static bool describe_part(bt_table_part *part, column_rule rule)
{
    assert(!rule.edges || rule.edges & 1);
    part->shift = rule.columns >> BT_GPU_LINES;
    part->columns = rule.columns >> part->shift;
    part->required = rule.required >> part->shift;
    part->edges = rule.edges;
    if (part->columns << part->shift != rule.columns)
        return false;
    number_sets(part, rule.queens);
    return true;
}

static bt_status add_parts(bt_entry_order *self, uint32_t colour, column_rule rule, size_t most,
                           bt_error *error)
{
    bt_table_part part = {.colour = colour, .first_entry = self->entries[colour]};
    if (describe_part(&part, rule) && part.entries <= most) {
        BT_TRY(BT_RESERVE(self->parts, self->part_capacity, self->part_count + 1, error));
        self->parts[self->part_count] = part;
        self->part_count += part.entries > 0;
        self->entries[colour] += part.entries;
        return BT_OK;
    }
    assert(rule.columns != rule.required);
    bt_line_set last = 1U << bt_bits_last(rule.columns ^ rule.required);
    column_rule without = {rule.columns ^ last, rule.required, 0, rule.queens};
    column_rule with = {(rule.columns & ~rule.edges) | last, rule.required | last, 0, rule.queens};
    BT_TRY(add_parts(self, colour, without, most, error));
    return add_parts(self, colour, with, most, error);
}

/* The kernel always places a last queen. So a class that has none is given one, in a column 0 that
 * nothing attacks. */
static column_rule rule_for(const bt_colour_plan *plan, int queens)
{
    bt_line_set own = plan->columns[BT_EVEN], extra = plan->mirrored ? own + 1 : 0;
    return queens ? (column_rule){own | extra, 0, extra ? extra | 1 : 0, queens}
                  : (column_rule){1, 0, 0, 1};
}

static uint16_t entry_of(const bt_entry_order *self, uint32_t colour, bt_line_set set)
{
    for (const bt_table_part *part = self->parts; set; part++) {
        assert(part < self->parts + self->part_count);
        bt_line_set own = set >> part->shift, free = part->columns ^ own;
        if (part->colour == colour && own << part->shift == set &&
            keeps_rule(part, own, UINT32_MAX))
            return (uint16_t)(part->first_entry + part->index.low[free & 0xff] +
                              part->index.high[free >> 8]);
    }
    return 0;
}

/* The mirror image of a board has its columns one place further on. */
static bt_status list_terms(bt_entry_order *self, const bt_colour_plan *plan, int queens,
                            bt_error *error)
{
    bt_line_set all = plan->columns[BT_EVEN], white = 0;
    do {
        for (int mirror = 0; mirror <= plan->mirrored && bt_bits_count(white) == queens; mirror++) {
            BT_TRY(BT_RESERVE(self->terms, self->term_capacity, self->term_count + 1, error));
            self->terms[self->term_count++] = (bt_term){
                .entries = {[BT_BLACK] = entry_of(self, BT_BLACK, (all ^ white) << mirror),
                            [BT_WHITE] = entry_of(self, BT_WHITE, white << mirror)},
                .rank = (uint16_t)bt_colour_rank(plan, BT_EVEN, white),
                .mirror = (uint16_t)mirror};
        }
    } while ((white = (white - all) & all));
    return BT_OK;
}

bt_status bt_entry_order_make(bt_entry_order *order, const bt_colour_plan *plan,
                              const bt_colour_class *of, size_t most, bt_error *error)
{
    assert(most > 0);
    int white = of->queens[BT_EVEN], black = bt_bits_count(plan->columns[BT_EVEN]) - white;
    order->of = NULL;
    order->part_count = order->term_count = order->entries[BT_BLACK] = order->entries[BT_WHITE] = 0;
    BT_TRY(add_parts(order, BT_BLACK, rule_for(plan, black), most, error));
    BT_TRY(add_parts(order, BT_WHITE, rule_for(plan, white), most, error));
    BT_TRY(list_terms(order, plan, white, error));
    assert(order->entries[BT_BLACK] <= UINT16_MAX && order->entries[BT_WHITE] <= UINT16_MAX);
    order->of = of;
    return BT_OK;
}

void bt_entry_order_close(bt_entry_order *order)
{
    free(order->parts);
    free(order->terms);
}
