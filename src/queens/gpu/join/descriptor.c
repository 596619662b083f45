/* Describes a join to the kernels, and chooses the key that sorts its halves into buckets: the
 * diagonals that rule out the most pairs. Those differ from set to set, so each join has its own
 * order of bits, judged by the open squares that its columns have on each diagonal. */
#include "queens/gpu/join/descriptor.h"

#include "base/bits.h"

#include <assert.h>
#include <string.h>

_Static_assert((int)BT_JOIN_DESCRIPTOR_LINES == BT_SIDE_MAX &&
                   (int)BT_JOIN_DESCRIPTOR_DIAGONALS == BT_DIAGONALS &&
                   (int)BT_JOIN_DESCRIPTOR_FALLING == BT_FALLING,
               "the kernels must see the board as the layout does");

/* To save half of the look-ups, buckets may be this many bits finer than is otherwise best. */
enum { EXTRA_KEY_BITS = 3 };

/* How often a half uses each diagonal, on any scale. */
typedef struct diagonal_usage {
    float of[BT_DIAGONALS];
} diagonal_usage;

static uint32_t open_rows(const bt_quadrant_layout *layout, int column, uint32_t rows,
                          uint64_t avoids)
{
    rows &= layout->open[column];
    for (uint32_t rest = avoids ? rows : 0; rest; rest &= rest - 1)
        if (layout->diagonals[column][bt_bits_first(rest)] & avoids)
            rows ^= rest & -rest;
    return rows;
}

static void write_half(bt_half_descriptor *descriptor, const bt_pairing *pairing, int half,
                       unsigned lone_columns)
{
    const bt_quadrant_layout *layout = pairing->set.family->layout;
    uint32_t rows = 0, columns = 0, most = 0;
    descriptor->lines = (uint32_t)layout->rows[half].count;
    for (uint32_t i = 0; i < descriptor->lines; i++) {
        descriptor->line[i] = (uint32_t)layout->rows[half].line[i];
        rows |= UINT32_C(1) << descriptor->line[i];
    }
    for (int side = 0; side < 2; side++) {
        for (uint32_t rest = pairing->set.columns[half][side]; rest; rest &= rest - 1) {
            int column = layout->columns[side].line[bt_bits_first(rest)];
            descriptor->column[columns] = (uint32_t)column;
            descriptor->open[columns++] =
                open_rows(layout, column, rows, pairing->slice.avoids[half]);
            descriptor->size[side]++;
        }
        most = descriptor->size[side] > most ? descriptor->size[side] : most;
    }
    assert(columns == descriptor->lines);
    /* The search of a quadrant grows several times with each column. */
    descriptor->pieces = most > lone_columns ? 1U << 2 * (most - lone_columns) : 1;
}

static diagonal_usage diagonal_usage_of(const bt_half_descriptor *descriptor)
{
    diagonal_usage found = {{0}};
    for (uint32_t i = 0; i < descriptor->lines; i++) {
        float share = 1 / (float)(bt_bits_count(descriptor->open[i]) + 1);
        for (uint32_t rest = descriptor->open[i]; rest; rest &= rest - 1) {
            uint32_t row = (uint32_t)bt_bits_first(rest);
            found.of[row + descriptor->column[i]] += share;
            found.of[BT_FALLING + row - descriptor->column[i]] += share;
        }
    }
    return found;
}

/* Lists the diagonals that both halves can use, the busiest last. Returns their number. */
static unsigned rank_live(const bt_join_descriptor *descriptor, int *live)
{
    diagonal_usage top = diagonal_usage_of(&descriptor->halves[BT_TOP]),
                   bottom = diagonal_usage_of(&descriptor->halves[BT_BOTTOM]);
    float scores[BT_DIAGONALS];
    unsigned count = 0;
    for (int diagonal = 0; diagonal < BT_DIAGONALS; diagonal++) {
        float score = top.of[diagonal] * bottom.of[diagonal];
        if (score <= 0)
            continue;
        unsigned at = count++;
        for (; at && scores[at - 1] > score; at--)
            scores[at] = scores[at - 1], live[at] = live[at - 1];
        scores[at] = score, live[at] = diagonal;
    }
    return count;
}

/* A key has at least one bit where any is live, which keeps the rest below 64. */
static void choose_key(bt_join_descriptor *descriptor, unsigned live, double length,
                       bt_tuning tuning)
{
    assert(live <= 64 && tuning.most_key_bits > 0 && tuning.narrow_bits <= 32);
    unsigned most = live < tuning.most_key_bits ? live : tuning.most_key_bits, key = live > 0;
    while (key < most && length >= (double)tuning.bucket * (double)(UINT64_C(2) << key))
        key++;
    unsigned narrow = live > tuning.narrow_bits ? live - tuning.narrow_bits : 0;
    if (key < narrow && narrow <= key + EXTRA_KEY_BITS && narrow <= most)
        key = narrow;
    descriptor->key_bits = key;
    descriptor->rest_bits = live - key;
    descriptor->wide = descriptor->rest_bits > tuning.narrow_bits;
    descriptor->low_bits = descriptor->rest_bits >> descriptor->wide;
    assert(descriptor->rest_bits < 64 && descriptor->low_bits <= 32);
}

void bt_join_descriptor_write(bt_join_descriptor *descriptor, const bt_pairing *pairing,
                              double length, bt_tuning tuning)
{
    const bt_quadrant_layout *layout = pairing->set.family->layout;
    int live[BT_DIAGONALS];
    memset(descriptor, 0, sizeof *descriptor);
    for (int half = 0; half < 2; half++)
        write_half(&descriptor->halves[half], pairing, half, tuning.lone_columns);
    unsigned given = rank_live(descriptor, live);
    choose_key(descriptor, given, length, tuning);
    for (unsigned i = 0; i < given; i++)
        descriptor->bit[live[i]] = UINT64_C(1) << i;
    uint64_t missing[2] = {pairing->slice.uses[BT_TOP], pairing->slice.uses[BT_BOTTOM]};
    for (int diagonal = 0; diagonal < BT_DIAGONALS; diagonal++) {
        if (layout->bit[diagonal] && !descriptor->bit[diagonal])
            descriptor->bit[diagonal] = UINT64_C(1) << given++;
        for (int half = 0; half < 2; half++) {
            descriptor->halves[half].uses |=
                missing[half] & layout->bit[diagonal] ? descriptor->bit[diagonal] : 0;
            missing[half] &= ~layout->bit[diagonal];
        }
    }
    assert(given <= 64 && (given < 64 || !(missing[BT_TOP] | missing[BT_BOTTOM])));
    /* A slice may ask for a bit that no diagonal has. There is then a spare one, which none has. */
    for (int half = 0; half < 2; half++)
        descriptor->halves[half].uses |= missing[half] ? UINT64_C(1) << 63 : 0;
}
