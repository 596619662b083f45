/* Lists the join's sets of columns in families, leaving out those that a symmetry accounts for,
 * and finds a set by its number. Ledgers rely on this numbering. */
#include "queens/join/plan.h"

#include "base/bits.h"

#include <assert.h>

static bt_quadrant_layout *add_layout(bt_plan *plan, const bt_squares *squares, uint32_t settled)
{
    assert(plan->layout_count < BT_LAYOUTS_MAX);
    bt_quadrant_layout *layout = &plan->layouts[plan->layout_count++];
    bt_quadrant_layout_init(layout, squares, settled);
    return layout;
}

/* `cost` is that of an average set. */
static void add_family(bt_plan *plan, bt_family family, double cost)
{
    if (!family.sets)
        return;
    const bt_family *last = plan->family_count ? &plan->families[plan->family_count - 1] : NULL;
    family.first = plan->sets;
    family.work = cost * (double)family.sets;
    family.work_before = last ? last->work_before + last->work : 0;
    assert(plan->family_count < BT_FAMILIES_MAX);
    plan->families[plan->family_count++] = family;
    plan->sets += family.sets;
}

static void add_unfolded(bt_plan *plan, const bt_quadrant_layout *layout, unsigned weight,
                         double cost)
{
    bt_family family = {.layout = layout, .folding = BT_UNFOLDED, .weight = weight};
    int to_choose = layout->rows[BT_TOP].count;
    for (int side = 0; side < 2; side++) {
        uint32_t bottom = bt_quadrant_layout_reach(layout, BT_BOTTOM, side);
        family.top[side] = bt_bits_below(layout->columns[side].count) & ~bottom;
        family.free[side] = bottom & bt_quadrant_layout_reach(layout, BT_TOP, side);
        to_choose -= bt_bits_count(family.top[side]);
    }
    for (int left = 0; left <= to_choose; left++) {
        family.chosen[BT_LEFT] = left;
        family.chosen[BT_RIGHT] = to_choose - left;
        family.sets = (uint64_t)bt_subsets_count(bt_bits_count(family.free[BT_LEFT]), left) *
                      bt_subsets_count(bt_bits_count(family.free[BT_RIGHT]), to_choose - left);
        add_family(plan, family, cost);
    }
}

static bool is_balanced(const bt_family *family)
{
    return family->chosen[BT_LEFT] == family->chosen[BT_RIGHT];
}

/* For a layout with all eight symmetries. Flipping the rows gives the top left quadrant the greater
 * number of queens, and flipping the columns gives the left side the higher rank. */
static void add_folded(bt_plan *plan, const bt_quadrant_layout *layout, double cost)
{
    int lines = layout->rows[BT_TOP].count;
    for (int left = (lines + 1) / 2; left <= lines; left++) {
        /* Breaking a tie takes two queens in a quadrant. Few sets have fewer. */
        bt_family family = {.layout = layout,
                            .folding = lines - left < 2 ? BT_MIRRORED : BT_TRANSPOSED,
                            .chosen = {left, lines - left}};
        uint64_t ranks = bt_subsets_count(lines, left) >> is_balanced(&family);
        family.sets = ranks * (ranks + 1) / 2 << is_balanced(&family);
        add_family(plan, family, cost);
    }
}

/* Off the centre, the queens of the middle row and the middle column lie at different distances
 * from it. So each class of eight solutions has one in which the first lies to the right, and the
 * second above and farther. */
static void add_odd(bt_plan *plan, int size)
{
    int middle = size / 2;
    uint32_t middle_bit = UINT32_C(1) << middle;
    bt_squares squares = bt_squares_all(size);
    bt_squares_place(&squares, middle, middle);
    add_folded(plan, add_layout(plan, &squares, middle_bit), 0.6);
    for (int distance = 1; distance < middle; distance++) {
        squares = bt_squares_all(size);
        bt_squares_place(&squares, middle, middle + distance);
        for (int row = middle - distance; row < size; row++)
            squares.open[row] &= ~middle_bit;
        double cost = 1 - 0.7 * distance / middle;
        add_unfolded(plan, add_layout(plan, &squares, middle_bit), 8, cost);
    }
}

/* Places the queen of every row that has one square left. */
static uint32_t settle(bt_squares *squares)
{
    uint32_t settled = 0;
    for (int row = 0; row < squares->size; row++) {
        if (settled >> row & 1 || bt_bits_count(squares->open[row]) != 1)
            continue;
        bt_squares_place(squares, row, bt_bits_first(squares->open[row]));
        settled |= UINT32_C(1) << row;
        row = -1;
    }
    return settled;
}

static bool every_row(const bt_squares *squares, int least_open)
{
    for (int row = 0; row < squares->size; row++)
        if (bt_bits_count(squares->open[row]) < least_open)
            return false;
    return true;
}

static void add_constrained(bt_plan *plan, bt_squares squares)
{
    uint32_t settled = settle(&squares);
    if (every_row(&squares, 1))
        add_unfolded(plan, add_layout(plan, &squares, settled), 1, 1);
}

void bt_plan_init(bt_plan *plan, const bt_squares *squares)
{
    plan->sets = 0;
    plan->layout_count = plan->family_count = 0;
    bt_subsets_init(&plan->subsets, (squares->size + 1) / 2);
    plan->uses_symmetry = squares->size >= 4 && every_row(squares, squares->size);
    if (!plan->uses_symmetry)
        add_constrained(plan, *squares);
    else if (squares->size % 2)
        add_odd(plan, squares->size);
    else
        add_folded(plan, add_layout(plan, squares, 0), 1);
}

void bt_plan_fold_mirrors_only(bt_plan *plan)
{
    for (int i = 0; i < plan->family_count; i++)
        if (plan->families[i].folding == BT_TRANSPOSED)
            plan->families[i].folding = BT_MIRRORED;
}

static const bt_family *family_of(const bt_plan *plan, uint64_t number)
{
    assert(number < plan->sets);
    const bt_family *family = plan->families;
    while (number >= family->first + family->sets)
        family++;
    return family;
}

double bt_plan_share(const bt_plan *plan, uint64_t done)
{
    if (done >= plan->sets)
        return 1;
    const bt_family *family = family_of(plan, done), *last = family_of(plan, plan->sets - 1);
    double share = (double)(done - family->first) / (double)family->sets;
    if (family->folding == BT_TRANSPOSED) /* lists grow with the rank */
        share *= (1 + 2 * share) / 3;
    return (family->work_before + share * family->work) / (last->work_before + last->work);
}

uint32_t bt_plan_ranked(const bt_plan *plan, const bt_family *family, uint32_t rank)
{
    assert(family->folding != BT_UNFOLDED);
    return bt_subsets_get(&plan->subsets, family->chosen[BT_LEFT], rank);
}

/* Moves bit i of `set` to the place of the ith bit of `places`. */
static uint32_t spread(uint32_t set, uint32_t places)
{
    uint32_t result = 0;
    for (; set; set >>= 1, places &= places - 1)
        result |= set & 1 ? places & -places : 0;
    return result;
}

static void choose_unfolded(const bt_plan *plan, uint64_t number, bt_set *set)
{
    const bt_family *family = set->family;
    uint32_t rights =
        bt_subsets_count(bt_bits_count(family->free[BT_RIGHT]), family->chosen[BT_RIGHT]);
    uint32_t numbers[2] = {(uint32_t)(number / rights), (uint32_t)(number % rights)};
    for (int side = 0; side < 2; side++) {
        uint32_t chosen = bt_subsets_get(&plan->subsets, family->chosen[side], numbers[side]);
        set->columns[BT_TOP][side] = family->top[side] | spread(chosen, family->free[side]);
    }
    set->weight = family->weight;
}

static uint32_t triangle_row(uint64_t number)
{
    uint64_t row = 0;
    for (uint64_t step = 1 << BT_SIDE_MAX; step; step >>= 1)
        if ((row + step) * (row + step + 1) / 2 <= number)
            row += step;
    return (uint32_t)row;
}

static void choose_folded(const bt_plan *plan, uint64_t number, bt_set *set)
{
    const bt_family *family = set->family;
    uint64_t pair = number >> is_balanced(family);
    uint32_t left = triangle_row(pair), right = (uint32_t)(pair - (uint64_t)left * (left + 1) / 2);
    uint32_t all = bt_bits_below(family->layout->columns[BT_RIGHT].count);
    assert(right <= left);
    bool complement = !is_balanced(family) || number % 2;
    set->columns[BT_TOP][BT_LEFT] = bt_plan_ranked(plan, family, left);
    set->columns[BT_TOP][BT_RIGHT] = bt_plan_ranked(plan, family, right) ^ (complement ? all : 0);
    set->rank = left;
    set->weight = left == right ? 2 : 4;
    if (family->folding == BT_TRANSPOSED) {
        set->ties = left == right ? BT_TIES_ALL : BT_TIES_BROKEN;
        set->discount = left == right ? 2 : 8;
        set->weight *= 2;
    }
}

bt_set bt_plan_set(const bt_plan *plan, uint64_t number)
{
    bt_set set = {.family = family_of(plan, number), .ties = BT_TIES_ANY};
    if (set.family->folding == BT_UNFOLDED)
        choose_unfolded(plan, number - set.family->first, &set);
    else
        choose_folded(plan, number - set.family->first, &set);
    for (int side = 0; side < 2; side++)
        set.columns[BT_BOTTOM][side] =
            set.columns[BT_TOP][side] ^ bt_bits_below(set.family->layout->columns[side].count);
    assert(bt_bits_count(set.columns[BT_TOP][BT_LEFT]) +
               bt_bits_count(set.columns[BT_TOP][BT_RIGHT]) ==
           set.family->layout->rows[BT_TOP].count);
    assert(set.discount <= set.weight);
    return set;
}

bt_status bt_plan_fail_overflow(bt_error *error)
{
    return bt_fail(error, BT_BAD_INPUT, "one unit of this board has 2^64 solutions or more");
}
