/* The key is the diagonals that rule out the most pairs. Those differ from set to set, so each join
 * has its own order of bits, judged by the open squares that its columns have on each diagonal. */
#include "queens/device/brief.h"

#include "base/bits.h"

#include <string.h>

_Static_assert((int)BT_BRIEF_LINES == BT_SIDE_MAX && (int)BT_BRIEF_DIAGONALS == BT_DIAGONALS &&
                   (int)BT_BRIEF_FALLING == BT_FALLING,
               "the kernels must see the board as the frame does");

/* To save half of the look-ups, buckets may be this many bits finer than is otherwise best. */
enum { EXTRA_KEY_BITS = 3 };

/* How often a half uses each diagonal, on any scale. */
typedef struct traffic {
    float of[BT_DIAGONALS];
} traffic;

static uint32_t open_rows(const bt_frame *frame, int column, uint32_t rows, uint64_t avoids)
{
    rows &= frame->open[column];
    for (uint32_t rest = avoids ? rows : 0; rest; rest &= rest - 1)
        if (frame->diagonals[column][bt_bits_first(rest)] & avoids)
            rows ^= rest & -rest;
    return rows;
}

static void write_half(bt_half_brief *brief, const bt_pairing *pairing, int half,
                       unsigned lone_columns)
{
    const bt_frame *frame = pairing->set.family->frame;
    uint32_t rows = 0, columns = 0, most = 0;
    brief->lines = (uint32_t)frame->rows[half].count;
    for (uint32_t i = 0; i < brief->lines; i++) {
        brief->line[i] = (uint32_t)frame->rows[half].line[i];
        rows |= UINT32_C(1) << brief->line[i];
    }
    for (int side = 0; side < 2; side++) {
        for (uint32_t rest = pairing->set.columns[half][side]; rest; rest &= rest - 1) {
            int column = frame->columns[side].line[bt_bits_first(rest)];
            brief->column[columns] = (uint32_t)column;
            brief->open[columns++] = open_rows(frame, column, rows, pairing->slice.avoids[half]);
            brief->size[side]++;
        }
        most = brief->size[side] > most ? brief->size[side] : most;
    }
    /* The search of a quadrant grows several times with each column. */
    brief->pieces = most > lone_columns ? 1U << 2 * (most - lone_columns) : 1;
}

static traffic traffic_of(const bt_half_brief *brief)
{
    traffic found = {{0}};
    for (uint32_t i = 0; i < brief->lines; i++) {
        float share = 1 / (float)(bt_bits_count(brief->open[i]) + 1);
        for (uint32_t rest = brief->open[i]; rest; rest &= rest - 1) {
            uint32_t row = (uint32_t)bt_bits_first(rest);
            found.of[row + brief->column[i]] += share;
            found.of[BT_FALLING + row - brief->column[i]] += share;
        }
    }
    return found;
}

/* Lists the diagonals that both halves can use, the busiest last. Returns their number. */
static unsigned rank_live(const bt_brief *brief, int *live)
{
    traffic top = traffic_of(&brief->halves[BT_TOP]),
            bottom = traffic_of(&brief->halves[BT_BOTTOM]);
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
static void choose_key(bt_brief *brief, unsigned live, double length, bt_tuning tuning)
{
    unsigned most = live < tuning.most_key_bits ? live : tuning.most_key_bits, key = live > 0;
    while (key < most && length >= (double)tuning.bucket * (double)(UINT64_C(2) << key))
        key++;
    unsigned narrow = live > tuning.narrow_bits ? live - tuning.narrow_bits : 0;
    if (key < narrow && narrow <= key + EXTRA_KEY_BITS && narrow <= most)
        key = narrow;
    brief->key_bits = key;
    brief->rest_bits = live - key;
    brief->wide = brief->rest_bits > tuning.narrow_bits;
    brief->low_bits = brief->rest_bits >> brief->wide;
}

void bt_brief_write(bt_brief *brief, const bt_pairing *pairing, double length, bt_tuning tuning)
{
    const bt_frame *frame = pairing->set.family->frame;
    int live[BT_DIAGONALS];
    memset(brief, 0, sizeof *brief);
    for (int half = 0; half < 2; half++)
        write_half(&brief->halves[half], pairing, half, tuning.lone_columns);
    unsigned given = rank_live(brief, live);
    choose_key(brief, given, length, tuning);
    for (unsigned i = 0; i < given; i++)
        brief->bit[live[i]] = UINT64_C(1) << i;
    uint64_t missing[2] = {pairing->slice.uses[BT_TOP], pairing->slice.uses[BT_BOTTOM]};
    for (int diagonal = 0; diagonal < BT_DIAGONALS; diagonal++) {
        if (frame->bit[diagonal] && !brief->bit[diagonal])
            brief->bit[diagonal] = UINT64_C(1) << given++;
        for (int half = 0; half < 2; half++) {
            brief->halves[half].uses |=
                missing[half] & frame->bit[diagonal] ? brief->bit[diagonal] : 0;
            missing[half] &= ~frame->bit[diagonal];
        }
    }
    /* A slice may ask for a bit that no diagonal has. There is then a spare one, which none has. */
    for (int half = 0; half < 2; half++)
        brief->halves[half].uses |= missing[half] ? UINT64_C(1) << 63 : 0;
}
