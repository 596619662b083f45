/*
 * Orders the sets of lines by rank, and numbers the blocks of a colour split.
 * docs/colours.md explains the weights.
 *
 * A block has one family of rows of each parity. The sets of a family differ
 * only in the outer rows, so their searches share all but the last few levels.
 */
#include "queens/colours/plan.h"

#include "base/array.h"
#include "base/bits.h"
#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>

bt_line_set bt_line_set_reversed(bt_line_set set, int lines)
{
    assert(lines <= BT_COLOUR_LINES_MAX && !(set >> lines));
    set = (set & 0x5555) << 1 | (set >> 1 & 0x5555);
    set = (set & 0x3333) << 2 | (set >> 2 & 0x3333);
    set = (set & 0x0f0f) << 4 | (set >> 4 & 0x0f0f);
    return ((set & 0xff) << 8 | set >> 8) >> (16 - lines);
}

bt_class_row bt_colour_row(const bt_colour_plan *plan, int row, int parity)
{
    int size = plan->squares.size;
    bt_class_row made = {.rising = (row + parity) / 2,
                         .falling = 32 + (size - 1 - row + parity) / 2};
    for (int column = parity; column < size; column += 2)
        made.open |= (plan->squares.open[row] >> column & 1) << column / 2;
    made.open |= (bt_line_set)(plan->mirrored && parity == BT_EVEN) << size / 2;
    return made;
}

/* --- Ranks --- */

bt_line_order bt_line_order_of(bt_line_set lines, int parity, int size)
{
    bt_line_order order = {0};
    for (int distance = 0; distance < size; distance++)
        for (int line = parity; line < size; line += 2)
            if (abs(2 * line - size + 1) == distance && lines >> line / 2 & 1)
                order.index[order.count++] = line / 2;
    assert(order.count == bt_bits_count(lines));
    return order;
}

/* A set as a number whose highest bit is the most central line. */
static uint32_t key_of(const bt_line_order *order, bt_line_set set)
{
    uint32_t key = 0;
    for (int i = 0; i < order->count; i++)
        key = key << 1 | (set >> order->index[i] & 1);
    return key;
}

static bt_line_set set_of(const bt_line_order *order, uint32_t key)
{
    bt_line_set set = 0;
    for (int i = order->count; i--; key >>= 1)
        set |= (key & 1) << order->index[i];
    return set;
}

/* A mirror of an even board swaps the colours. So it complements the sets, which keeps their class
 * if they have half of the lines. */
static bool is_half(const bt_colour_plan *plan, bt_line_set set)
{
    return plan->mirrored && 4 * bt_bits_count(set) == plan->squares.size;
}

/* A rank is the least key among the images of a set. */
static bt_status find_ranks(bt_colour_plan *plan, bt_error *error)
{
    bt_line_set all = plan->rows[BT_ODD];
    bt_line_order order = bt_line_order_of(all, BT_ODD, plan->squares.size);
    if (!(plan->ranks = malloc(((size_t)all + 1) * sizeof *plan->ranks)))
        return bt_fail_memory(error);
    for (bt_line_set set = 0; set <= all; set++) {
        uint32_t key = key_of(&order, set),
                 reversed = key_of(&order, bt_line_set_reversed(set, order.count));
        size_t rank = bt_min(key, reversed);
        plan->ranks[set] =
            (uint16_t)(is_half(plan, set) ? bt_min(rank, all ^ bt_max(key, reversed)) : rank);
    }
    return BT_OK;
}

static unsigned weight_on_even_board(const bt_colour_plan *plan, const bt_line_set rows[2],
                                     unsigned even_columns_rank, unsigned top)
{
    /* By the number of sets of rows that tie with the odd columns, and whether the even columns do.
     */
    static const unsigned WEIGHTS[3][2] = {{8, 4}, {4, 0}, {8, 2}};
    unsigned even = plan->ranks[rows[BT_EVEN]], odd = plan->ranks[rows[BT_ODD]];
    if (even > top || odd > top || even_columns_rank > top)
        return 0;
    return WEIGHTS[(even == top) + (odd == top)][even_columns_rank == top];
}

unsigned bt_colour_weight(const bt_colour_plan *plan, const bt_line_set rows[2],
                          unsigned even_columns_rank, bt_line_set odd_columns, bool mirror)
{
    assert(!mirror || plan->mirrored);
    if (!plan->symmetric)
        return 1;
    int lines = plan->squares.size / 2;
    unsigned top = plan->ranks[odd_columns], odd = plan->ranks[rows[BT_ODD]];
    bt_line_set reversed = bt_line_set_reversed(odd_columns, lines);
    if (plan->mirrored)
        return mirror && (reversed == odd_columns ||
                          reversed == (odd_columns ^ plan->columns[BT_ODD]))
                   ? 0
                   : weight_on_even_board(plan, rows, even_columns_rank, top);
    int doublings = (odd < top) + (reversed != odd_columns) +
                    (bt_line_set_reversed(rows[BT_ODD], lines) != rows[BT_ODD]);
    return odd > top ? 0 : 1U << doublings;
}

unsigned bt_colour_row_kind(const bt_colour_plan *plan, int parity, bt_line_set rows,
                            bt_line_set odd_columns)
{
    unsigned rank = bt_colour_rank(plan, parity, rows),
             top = bt_colour_rank(plan, BT_ODD, odd_columns);
    bool reversible =
        parity == BT_ODD && bt_line_set_reversed(rows, plan->squares.size / 2) == rows;
    return rank > top ? 0 : 1U + (rank == top) + 2U * reversible;
}

/* --- Classes --- */

static int compare_words(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Lists the sets of `size` of the lines, by rank and then by key. With `one_a_rank`, a symmetric
 * board keeps only the first set of each rank. */
static bt_status list_sets(const bt_colour_plan *plan, int parity, bt_line_set lines, int size,
                           bool one_a_rank, bt_line_set **sets, size_t *count, bt_error *error)
{
    bt_line_order order = bt_line_order_of(lines, parity, plan->squares.size);
    size_t capacity = 0;
    *count = 0;
    for (uint32_t key = 0; !(key >> order.count); key++) {
        if (bt_bits_count(key) != size)
            continue;
        uint32_t rank = bt_colour_rank(plan, parity, set_of(&order, key));
        if (one_a_rank && plan->symmetric && rank != key)
            continue;
        BT_TRY(BT_RESERVE(*sets, capacity, *count + 1, error));
        (*sets)[(*count)++] = rank << 16 | key;
    }
    assert(*count > 0);
    qsort(*sets, *count, sizeof **sets, compare_words);
    for (size_t i = 0; i < *count; i++)
        (*sets)[i] = set_of(&order, (*sets)[i] & 0xffff);
    return BT_OK;
}

/* White's searches share over the family of even rows, and black's over that of odd rows. The
 * colour with more queens is the dearer, so it gets the larger family. */
static int outer_rows(const bt_colour_plan *plan, const bt_colour_class *of, int parity)
{
    int white = of->queens[BT_EVEN], black = bt_bits_count(plan->rows[BT_ODD]) - of->queens[BT_ODD];
    int lead = parity == BT_EVEN ? white - black : black - white;
    static const int ROWS[] = {5, 6, 7, 9, BT_OUTER_ROWS_MAX};
    return ROWS[lead < -2 ? 0 : lead > 2 ? 4 : lead + 2] + (lead == 0 && parity == BT_EVEN);
}

static bt_status list_rows(const bt_colour_plan *plan, bt_colour_class *of, int parity,
                           size_t *count, bt_error *error)
{
    struct bt_row_sets *rows = &of->rows[parity];
    bt_line_order order = bt_line_order_of(plan->rows[parity], parity, plan->squares.size);
    rows->inner = set_of(&order, UINT32_MAX << outer_rows(plan, of, parity));
    BT_TRY(list_sets(plan, parity, plan->rows[parity], of->queens[parity],
                     parity == BT_ODD && !plan->mirrored, &rows->sets, count, error));
    return (rows->families = calloc(*count, sizeof *rows->families)) ? BT_OK
                                                                     : bt_fail_memory(error);
}

/* Extends the group's sets and families of rows to all that do not rank above its last lane. */
static void admit_rows(const bt_colour_plan *plan, bt_column_group *group, int parity, size_t count)
{
    const struct bt_row_sets *rows = &group->of->rows[parity];
    unsigned top = bt_colour_rank(plan, BT_ODD, group->odd_columns[group->lanes - 1]);
    for (uint32_t *sets = &group->sets[parity];
         *sets < count && bt_colour_rank(plan, parity, rows->sets[*sets]) <= top; ++*sets) {
        uint32_t family = group->families[parity];
        while (family && rows->families[family - 1] != (rows->sets[*sets] & rows->inner))
            family--;
        if (!family)
            rows->families[group->families[parity]++] = rows->sets[*sets] & rows->inner;
    }
    assert(group->families[parity] > 0);
}

static bt_status add_class(bt_colour_plan *plan, int even, int odd, size_t *capacity,
                           bt_error *error)
{
    bt_colour_class *of = &plan->classes[plan->class_count++];
    size_t rows[2], columns;
    *of = (bt_colour_class){.queens = {even, odd}};
    for (int parity = 0; parity < 2; parity++)
        BT_TRY(list_rows(plan, of, parity, &rows[parity], error));
    BT_TRY(list_sets(plan, BT_ODD, plan->columns[BT_ODD], odd, true, &of->odd_columns, &columns,
                     error));
    /* The first group has the fewest rows, so that is the one to have spare lanes. */
    bt_column_group group = {
        .of = of, .odd_columns = of->odd_columns, .lanes = (int)((columns - 1) % BT_LANES + 1)};
    for (; group.odd_columns < of->odd_columns + columns;
         group.odd_columns += group.lanes, group.lanes = BT_LANES) {
        for (int parity = 0; parity < 2; parity++)
            admit_rows(plan, &group, parity, rows[parity]);
        group.first_block = plan->blocks;
        group.first_pair = plan->pairs;
        plan->blocks += (uint64_t)group.families[BT_EVEN] * group.families[BT_ODD];
        plan->pairs += (uint64_t)group.sets[BT_EVEN] * group.sets[BT_ODD];
        BT_TRY(BT_RESERVE(plan->groups, *capacity, plan->group_count + 1, error));
        plan->groups[plan->group_count++] = group;
    }
    return BT_OK;
}

/* The open squares already leave out all that a given queen attacks. */
static void find_lines(bt_colour_plan *plan, const bt_queens *board)
{
    for (int line = 0; line < board->size; line++)
        plan->columns[line % 2] = plan->rows[line % 2] |= 1U << line / 2;
    for (int row = 0; row < board->size; row++) {
        int column = bt_queens_given(board, row + 1) - 1;
        if (column >= 0) {
            plan->rows[row % 2] ^= 1U << row / 2;
            plan->columns[column % 2] ^= 1U << column / 2;
        }
    }
}

bt_status bt_colour_plan_open(bt_colour_plan *plan, const bt_queens *board, bt_error *error)
{
    assert(board->size <= BT_MASK_SIZE);
    *plan = (bt_colour_plan){.squares = bt_queens_squares(board),
                             .symmetric = bt_queens_is_empty(board) && board->size > 1};
    plan->mirrored = plan->symmetric && board->size % 2 == 0;
    find_lines(plan, board);
    if (plan->symmetric)
        BT_TRY(find_ranks(plan, error));
    /* Black has as many queens on the other odd rows as on the other even columns. */
    int odd_rows = bt_bits_count(plan->rows[BT_ODD]),
        even_columns = bt_bits_count(plan->columns[BT_EVEN]);
    size_t capacity = 0;
    for (int odd = plan->mirrored ? (odd_rows + 1) / 2 : 0; odd <= odd_rows; odd++) {
        int even = even_columns - (odd_rows - odd);
        if (even >= 0 && even <= bt_bits_count(plan->rows[BT_EVEN])) {
            assert(odd <= bt_bits_count(plan->columns[BT_ODD]));
            BT_TRY(add_class(plan, even, odd, &capacity, error));
        }
    }
    return BT_OK;
}

bt_status bt_colour_plan_open_empty(bt_colour_plan *plan, int size, bt_error *error)
{
    bt_queens *board;
    *plan = (bt_colour_plan){0};
    BT_TRY(bt_queens_new(size, &board, error));
    bt_status status = bt_colour_plan_open(plan, board, error);
    bt_queens_free(board);
    return status;
}

void bt_colour_plan_close(bt_colour_plan *plan)
{
    for (bt_colour_class *of = plan->classes; of < plan->classes + plan->class_count; of++) {
        for (int parity = 0; parity < 2; parity++) {
            free(of->rows[parity].sets);
            free(of->rows[parity].families);
        }
        free(of->odd_columns);
    }
    free(plan->groups);
    free(plan->ranks);
}

/* --- Blocks --- */

static void list_family(bt_colour_block *block, int parity, bt_line_set family)
{
    const struct bt_row_sets *rows = &block->group->of->rows[parity];
    size_t count = 0;
    for (size_t i = 0; i < block->group->sets[parity]; i++)
        if ((rows->sets[i] & rows->inner) == family) {
            assert(count < BT_FAMILY_MAX);
            block->rows[parity][count++] = rows->sets[i];
        }
    assert(count > 0);
    block->counts[parity] = count;
}

void bt_colour_plan_block(const bt_colour_plan *plan, uint64_t number, bt_colour_block *block)
{
    assert(number < plan->blocks);
    const bt_column_group *group = &plan->groups[plan->group_count - 1];
    while (group->first_block > number)
        group--;
    block->group = group;
    number -= group->first_block;
    for (int parity = 0; parity < 2; number /= group->families[parity++])
        list_family(block, parity,
                    group->of->rows[parity].families[number % group->families[parity]]);
}

void bt_colour_plan_block_of_pair(const bt_colour_plan *plan, uint64_t pair, bt_colour_block *block)
{
    assert(pair < plan->pairs);
    const bt_column_group *group = &plan->groups[plan->group_count - 1];
    while (group->first_pair > pair)
        group--;
    block->group = group;
    pair -= group->first_pair;
    for (int parity = 0; parity < 2; pair /= group->sets[parity++]) {
        const struct bt_row_sets *rows = &group->of->rows[parity];
        list_family(block, parity, rows->sets[pair % group->sets[parity]] & rows->inner);
    }
}
