/* What all schemes share: the fingerprint of a board. Ledgers store it, so it can never change. */
#include "queens/schemes/scheme.h"

#include "base/digest.h"

void bt_queens_counter_digest(const bt_queens_counter *counter, bt_fingerprint *print)
{
    const bt_queens *board = counter->board;
    bt_digest_word(print, (uint64_t)board->size);
    bt_digest_word(print, board->shared_row.kind != BT_QUEENS_NO_FAULT);
    for (int row = 1; row <= board->size; row++) {
        for (int column = 1; board->blocked && column <= board->size; column++)
            if (bt_queens_blocked(board, row, column))
                bt_digest_word(print, (uint64_t)-column);
        bt_digest_word(print, (uint64_t)bt_queens_given(board, row));
    }
    bt_digest_word(print, counter->analysis.group.members);
}
