/* Lists the sets of rows that a half's left quadrant may have. Under symmetry these are the ones
 * that rank no higher than its columns, with ties broken so that each class counts once. */
#include "queens/join/rows.h"

#include "base/bits.h"

#include <assert.h>

static uint32_t list_every_rank(const bt_plan *plan, const bt_set *set, int half, uint32_t *rows)
{
    int size = bt_bits_count(set->columns[half][BT_LEFT]);
    uint32_t count = bt_subsets_count(set->family->layout->rows[half].count, size);
    assert(count <= BT_ROW_SETS_MAX);
    for (uint32_t number = 0; number < count; number++)
        rows[number] = bt_subsets_get(&plan->subsets, size, number);
    return count;
}

/* Transposing a left quadrant whose rows are its columns gives another tie of the same half, so the
 * lesser of the two stands for both. If its rows are the complement of its columns, a quarter turn
 * swaps a tie of the top with one of the bottom, so the top stands for both. */
uint32_t bt_rows_list(const bt_plan *plan, const bt_set *set, int half, bool ties_only,
                      uint32_t *rows)
{
    assert(!ties_only || set->ties != BT_TIES_ANY);
    if (set->ties == BT_TIES_ANY)
        return list_every_rank(plan, set, half, rows);
    const bt_family *family = set->family;
    uint32_t all = bt_bits_below(family->layout->rows[half].count), count = 0;
    for (uint32_t rank = ties_only ? set->rank : 0; rank <= set->rank; rank++) {
        uint32_t ranked = bt_plan_ranked(plan, family, rank) ^ (half ? all : 0);
        bool broken = rank == set->rank && set->ties == BT_TIES_BROKEN;
        rows[count++] = ranked | (broken ? BT_ROWS_LESSER : 0);
        if (family->chosen[BT_LEFT] == family->chosen[BT_RIGHT] && !(broken && half == BT_BOTTOM))
            rows[count++] = ranked ^ all;
    }
    assert(count <= BT_ROW_SETS_MAX);
    return count;
}
