/* The domains of forward checking: the squares that some queens leave free on a residual board.
 *
 * A line's set loses a square when a queen takes one of its diagonals. It keeps those whose row
 * or column is taken, which `open` masks out. Functions take the residual board's `words` as an
 * argument, so that a caller can be built for the usual value of 1. */
#ifndef BT_QUEENS_CSP_DOMAINS_H
#define BT_QUEENS_CSP_DOMAINS_H

#include "base/bits.h"
#include "base/machine.h"
#include "queens/csp/residual.h"

#include <assert.h>

typedef struct bt_domains {
    const bt_residual *residual;
    uint64_t *lines; /* as in the residual board */
    uint64_t *open;  /* the rows without a queen, and then the columns */
    uint8_t *unused; /* by diagonal */
} bt_domains;

/* Close it even if it fails to open. */
bt_status bt_domains_open(bt_domains *domains, const bt_residual *residual, bt_error *error);
void bt_domains_close(bt_domains *domains);

/* The plain rules of a residual board: a choice is a free square of the first line that has the
 * fewest. */
bt_problem bt_residual_problem(const bt_residual *residual);

/* The nodes of those rules, going by seeded probes. It depends on the residual board alone. */
bt_status bt_residual_probe(const bt_residual *residual, double *nodes, bt_error *error);

BT_INLINE size_t bt_word_of(size_t member, size_t words)
{
    return words == 1 ? 0 : member / 64;
}

/* A square whose other diagonal is taken is gone either way. */
BT_INLINE void bt_domains_flip_diagonal(bt_domains *self, uint32_t diagonal, size_t words)
{
    const bt_residual *residual = self->residual;
    const uint8_t *unused = self->unused;
    uint64_t *rows = self->lines, *columns = rows + residual->size * words;
    const bt_crossing *end = residual->crossings + residual->starts[diagonal + 1];
    for (const bt_crossing *at = residual->crossings + residual->starts[diagonal]; at < end; at++) {
        uint64_t flip = unused[at->other];
        size_t row = at->row, column = at->column;
        rows[row * words + bt_word_of(column, words)] ^= flip << column % 64;
        columns[column * words + bt_word_of(row, words)] ^= flip << row % 64;
    }
    self->unused[diagonal] ^= 1;
}

/* Puts a queen on a free square, or takes one off. */
BT_INLINE void bt_domains_flip(bt_domains *self, bt_choice square, size_t words)
{
    size_t row = bt_row_of(square), column = bt_column_of(square);
    const uint32_t *diagonals = bt_residual_diagonals(self->residual, square);
    /* The four lines of the square are all free, or all taken. */
    assert(self->unused[diagonals[0]] == self->unused[diagonals[1]]);
    assert(self->unused[diagonals[0]] == (self->open[bt_word_of(row, words)] >> row % 64 & 1));
    assert(self->unused[diagonals[0]] ==
           (self->open[words + bt_word_of(column, words)] >> column % 64 & 1));
    self->open[bt_word_of(row, words)] ^= UINT64_C(1) << row % 64;
    self->open[words + bt_word_of(column, words)] ^= UINT64_C(1) << column % 64;
    bt_domains_flip_diagonal(self, diagonals[0], words);
    bt_domains_flip_diagonal(self, diagonals[1], words);
}

/* One word of the free squares of an open line. `side` is 0 for a row and 1 for a column. */
BT_INLINE uint64_t bt_domains_free(const bt_domains *self, size_t side, size_t index, size_t word,
                                   size_t words)
{
    return self->lines[(side * self->residual->size + index) * words + word] &
           self->open[!side * words + word];
}

BT_INLINE size_t bt_domains_count(const bt_domains *self, size_t side, size_t index, size_t words)
{
    size_t count = 0;
    for (size_t word = 0; word < words; word++)
        count += (size_t)bt_bits_count(bt_domains_free(self, side, index, word, words));
    return count;
}

/* Writes them as choices, and returns their number. */
BT_INLINE size_t bt_domains_list(const bt_domains *self, size_t side, size_t index,
                                 bt_choice *squares, size_t words)
{
    size_t count = 0;
    for (size_t word = 0; word < words; word++)
        for (uint64_t rest = bt_domains_free(self, side, index, word, words); rest;
             rest &= rest - 1) {
            size_t other = 64 * word + (size_t)bt_bits_first(rest);
            squares[count++] = side ? bt_square_at(other, index) : bt_square_at(index, other);
        }
    return count;
}

BT_INLINE bool bt_domains_is_open(const bt_domains *self, size_t side, size_t index, size_t words)
{
    return self->open[side * words + bt_word_of(index, words)] >> index % 64 & 1;
}

#endif
