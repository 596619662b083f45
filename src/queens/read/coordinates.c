/* Reads a board that is given as the places of its queens: pairs of a row and a column, or
 * squares as in chess, where a1 is at the bottom left. Unless its size is stated, the board has
 * a row for each queen. */
#include "queens/read/forms.h"

#include "base/array.h"

#include <stdlib.h>

typedef struct places {
    struct place {
        int32_t row, column; /* from 1; a square's row counts from the bottom */
    } * items;
    size_t length, capacity;
    size_t span; /* the least size of a board that holds the first `measured` */
    size_t measured;
} places;

static bool is_pair(const bt_record *record)
{
    return record->length >= 2 && !record->runs && record->cells[0] >= 0 && record->cells[1] >= 0 &&
           bt_record_count(record, BT_CELL_GAP, BT_CELL_GAP) == record->length - 2;
}

static bool is_squares(const bt_record *record)
{
    return record->length &&
           bt_record_count(record, BT_CELL_MARK + 1, BT_CELL_SQUARE) == record->length;
}

/* Pairs of small numbers are the rows of a grid, or boards of as many rows as they have cells. */
static bool fits(const bt_lookahead *input, size_t count)
{
    const bt_record *first = input->records;
    bool large = false;
    size_t pairs = 0;
    for (const bt_record *at = first; at < first + count && (is_pair(at) || bt_record_is_gaps(at));
         at++) {
        pairs += is_pair(at);
        large |= bt_record_count(at, (int32_t)at->length + !input->format.from_zero, INT32_MAX) > 0;
    }
    return is_squares(first) || (pairs > 1 && large) ||
           (pairs && first->stated_size > (int32_t)first->length);
}

static bt_status add_places(places *self, const bt_record *record, const bt_lookahead *input,
                            bt_error *error)
{
    int shift = input->format.from_zero, row = input->scanner.columns_first;
    BT_TRY(BT_RESERVE(self->items, self->capacity, self->length + record->length, error));
    if (is_pair(record))
        self->items[self->length++] =
            (struct place){record->cells[row] + shift, record->cells[!row] + shift};
    else
        for (const int32_t *cell = record->cells; cell < record->cells + record->length; cell++)
            self->items[self->length++] = (struct place){(BT_CELL_SQUARE - *cell) / BT_FILES,
                                                         (BT_CELL_SQUARE - *cell) % BT_FILES + 1};
    return BT_OK;
}

static bool is_full(places *self)
{
    for (; self->measured < self->length; self->measured++) {
        struct place at = self->items[self->measured];
        self->span = bt_max(self->span, bt_max((size_t)at.row, (size_t)at.column));
    }
    return self->length && self->span <= self->length;
}

/* A line of several squares is a board. Otherwise a blank line ends one that could end there. */
static bt_status collect(bt_lookahead *input, places *found, bt_error *error)
{
    bool squares = is_squares(input->records), whole = squares && input->records->length > 1;
    bt_status status;
    do {
        const bt_record *next = input->records;
        if ((squares ? is_squares : is_pair)(next) && found->length < BT_QUEENS_MAX) {
            BT_TRY(add_places(found, next, input, error));
        } else if (!bt_record_is_gaps(next)) {
            BT_TRY(bt_record_refuse_unknown_words(next, 1, &input->scanner.text, error));
            return bt_text_fail(&input->scanner.text, next->line, error,
                                "the lines above give a queen's place each; do the same here");
        }
        bt_lookahead_drop(input, 1);
    } while (!whole && (status = bt_lookahead_peek(input, 0, error)) == BT_OK &&
             !(input->records->after_blank && !bt_record_is_gaps(input->records) &&
               (input->records->stated_size >= 0 || is_full(found))));
    return whole || status == BT_END ? BT_OK : status;
}

static bt_status give(const places *found, const bt_record *first, bool squares,
                      const bt_text *text, bt_queens *board, bt_error *error)
{
    for (const struct place *at = found->items; at < found->items + found->length; at++) {
        if (!squares && (!at->row || !at->column))
            return bt_text_fail(text, first->line, error,
                                "a pair has a 0; add --base 0 if rows and columns count from 0");
        if (!at->row || at->row > board->size || at->column > board->size)
            return bt_text_fail(text, first->line, error,
                                "queen %zu of these places is off a board of %d rows; if some rows "
                                "are empty, put a line such as n = 8 above them",
                                (size_t)(at - found->items) + 1, board->size);
        BT_TRY(bt_queens_give(board, squares ? board->size + 1 - at->row : at->row, at->column,
                              error));
    }
    return BT_OK;
}

static bt_status read(bt_lookahead *input, size_t count, bt_queens **board, bt_error *error)
{
    (void)count;
    bt_record first = *input->records;
    bool squares = is_squares(&first);
    places found = {0};
    if (input->scanner.blocks_line && input->scanner.blocks_line < first.line)
        return bt_text_fail(&input->scanner.text, input->scanner.blocks_line, error,
                            "the places below would be read as queens; for blocked squares, write "
                            "blocks = [[row, column], ...], or # in a grid");
    bt_status status = collect(input, &found, error);
    if (status == BT_OK)
        status = bt_queens_new(first.stated_size >= 0 ? first.stated_size : (int64_t)found.length,
                               board, error);
    if (status == BT_OK)
        status = give(&found, &first, squares, &input->scanner.text, *board, error);
    free(found.items);
    return status;
}

const bt_board_form bt_form_coordinates = {fits, read};
