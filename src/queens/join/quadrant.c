/* Finds the placements of a quadrant by backtracking, a column at a time. A word lacks the
 * diagonals that stay inside the quadrant, so the search keeps full masks of its own. */
#include "queens/join/quadrant.h"

#include "base/bits.h"

#include <assert.h>

enum { STEPS_PER_PAUSE = 1 << 20 };

typedef struct bt_placer_level level;

static uint32_t safe_rows(const bt_placer *self, const level *at, int depth)
{
    int column = self->column[depth];
    uint64_t diagonals = at->rising >> column | at->falling >> (BT_MASK_SIZE - 1 - column);
    return self->open[depth] & ~at->rows & ~(uint32_t)diagonals;
}

void bt_placer_start(bt_placer *placer, const bt_quadrant *quadrant, uint32_t rows, bt_pick pick)
{
    const bt_quadrant_layout *layout = quadrant->layout;
    uint32_t board_rows = 0;
    for (; rows; rows &= rows - 1) {
        int row = layout->rows[quadrant->half].line[bt_bits_first(rows)];
        placer->row_bit[row] = (uint16_t)(rows & -rows);
        board_rows |= UINT32_C(1) << row;
    }
    placer->layout = layout;
    placer->pick = pick;
    placer->size = placer->depth = 0;
    for (uint32_t rest = quadrant->columns; rest; rest &= rest - 1) {
        int column = layout->columns[quadrant->side].line[bt_bits_first(rest)];
        assert(placer->size < BT_SIDE_MAX);
        placer->column[placer->size] = column;
        placer->open[placer->size++] = layout->open[column] & board_rows;
    }
    placer->stack[0] = (level){.untried = placer->size ? placer->open[0] : 0};
}

void bt_placer_avoid(bt_placer *placer, uint64_t diagonals)
{
    assert(placer->depth == 0);
    for (int i = 0; diagonals && i < placer->size; i++)
        for (uint32_t rest = placer->open[i]; rest; rest &= rest - 1)
            if (placer->layout->diagonals[placer->column[i]][bt_bits_first(rest)] & diagonals)
                placer->open[i] ^= rest & -rest;
    placer->stack[0].untried = placer->size ? placer->open[0] : 0;
}

/* Compares the full stack, as a permutation, with its inverse. */
static bool before_transpose(const bt_placer *self)
{
    int forward[BT_SIDE_MAX], backward[BT_SIDE_MAX] = {0};
    unsigned all = self->stack[self->size].row_set;
    for (int i = 0; i < self->size; i++) {
        unsigned row = self->stack[i + 1].row_set ^ self->stack[i].row_set;
        forward[i] = bt_bits_count(all & (row - 1));
        backward[forward[i]] = i;
    }
    for (int i = 0; i < self->size; i++)
        if (forward[i] != backward[i])
            return forward[i] < backward[i];
    return false;
}

/* Puts a queen on the next untried row of a level, which makes the level above. */
static inline void advance(bt_placer *self, int depth)
{
    assert(depth >= 0 && depth < self->size);
    level *at = &self->stack[depth];
    int row = bt_bits_first(at->untried), column = self->column[depth];
    uint64_t queen = UINT64_C(1) << row;
    at->untried &= at->untried - 1;
    at[1] = (level){.word = at->word | self->layout->diagonals[column][row],
                    .rising = at->rising | queen << column,
                    .falling = at->falling | queen << (BT_MASK_SIZE - 1 - column),
                    .rows = at->rows | (uint32_t)queen,
                    .row_set = at->row_set | self->row_bit[row]};
}

size_t bt_placer_fill(bt_placer *placer, uint64_t *words, uint16_t *row_sets, size_t room)
{
    size_t made = 0;
    int depth = placer->depth;
    for (int steps = 0; depth >= 0 && made < room && steps < STEPS_PER_PAUSE; steps++) {
        level *at = &placer->stack[depth];
        if (depth == placer->size) {
            words[made] = at->word;
            if (row_sets)
                row_sets[made] = at->row_set;
            made += !placer->pick || before_transpose(placer) == (placer->pick == BT_PICK_LESSER);
            depth--;
        } else if (at->untried) {
            advance(placer, depth++);
            if (depth < placer->size)
                at[1].untried = safe_rows(placer, &at[1], depth);
        } else {
            depth--;
        }
    }
    placer->depth = depth;
    return made;
}
