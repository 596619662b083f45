/* Connect Four's move ordering and bounds, as a template. After position.h, the including file
 * supplies count_cells, first_cell, column_of, threats, follow_up_bound and find_key.
 *
 * Ordering by threats is Pascal Pons's idea, and playing through forced moves Christophe
 * Steininger's. */
#include <assert.h>

/* The moves that do not lose at once, for a player who cannot win at once. */
BT_INLINE board safe_moves(const layout *at, const state *now)
{
    board moves = playable(at, now), forced = moves & now->their_threats;
    moves = !forced ? moves : forced & (forced - 1) ? 0 : forced;
    return moves & ~((now->their_threats & at->cells) >> 1);
}

BT_INLINE state after(const bt_connect4 *rules, const state *now, board cell)
{
    board mover = now->mine | cell;
    return (state){now->theirs, mover, now->their_threats, threats(rules, mover)};
}

/* How well the move that made `now` turned out for its mover. A threat is worth most when it is
 * about to be reached, and nothing just above one of the opponent's. A move under one's own threat
 * throws that threat away. The weights were tuned to shrink the search of sample positions. */
BT_INLINE int32_t promise(const bt_connect4 *rules, const layout *at, const state *now, board move)
{
    board empty = at->cells & ~(now->mine | now->theirs), moves = playable(at, now);
    board made = now->their_threats & empty & ~((now->my_threats & empty) << 1);
    return 36 * count_cells(made) + 64 * count_cells(made & moves) +
           80 * count_cells(made & moves << 1) - 36 * count_cells(made & move << 1) +
           rules->priority[first_cell(move)];
}

/* Follows a safe move through any forced ones. `left` cells are empty before it. */
BT_INLINE bt_outlook follow(const bt_connect4 *rules, const layout *at, state now, board move,
                            int left, bt_word *next)
{
    assert(move && !(move & (move - 1)));
    int plies = 1;
    now = after(rules, &now, move);
    bt_outlook outlook = {.move = column_of(rules, move),
                          .promise = promise(rules, at, &now, move)};
    board safe = safe_moves(at, &now);
    for (; safe && !(safe & (safe - 1)); safe = safe_moves(at, &now), plies++)
        now = after(rules, &now, safe);
    left -= plies;
    outlook.plies = (uint16_t)plies;
    outlook.again = plies % 2 == 0;
    if (!safe) {
        outlook.low = outlook.high = left ? 2 - BT_WON : 0;
        return outlook;
    }
    bt_score bound = left % 2 ? BT_WON : follow_up_bound(at, &now, rules->height, left);
    outlook.low = 4 - BT_WON;
    outlook.high = bound < BT_WON - 3 ? bound : BT_WON - 3;
    store(now.mine, next);
    store(now.theirs, next + WORDS);
    return outlook;
}

BT_INLINE size_t foresee_inline(const bt_connect4 *rules, const bt_word *position, bt_word *next,
                                bt_outlook *outlooks)
{
    layout at = {(board)rules->cells, (board)rules->bottom, (board)rules->answers};
    board mine = load(position), theirs = load(position + WORDS);
    state now = {mine, theirs, threats(rules, mine), threats(rules, theirs)};
    board moves = playable(&at, &now), wins = moves & now.my_threats, safe = safe_moves(&at, &now);
    if (wins || !safe) {
        bt_score score = wins ? -BT_WON : BT_WON - 1;
        board block = moves & now.their_threats;
        outlooks[0] = (bt_outlook){.move = column_of(rules, wins    ? wins
                                                            : block ? block
                                                                    : moves),
                                   .plies = 1,
                                   .again = false,
                                   .low = score,
                                   .high = score,
                                   .promise = 0};
        return 1;
    }
    int left = count_cells(at.cells & ~(mine | theirs));
    size_t count = 0;
    for (; safe; safe &= safe - 1, count++)
        outlooks[count] = follow(rules, &at, now, safe & -safe, left, next + count * 2 * WORDS);
    return count;
}

static size_t foresee(const void *rules, const bt_word *position, bt_word *next,
                      bt_outlook *outlooks)
{
    return foresee_inline(rules, position, next, outlooks);
}

BT_FOR_AVX2 static size_t foresee_avx2(const void *rules, const bt_word *position, bt_word *next,
                                       bt_outlook *outlooks)
{
    return foresee_inline(rules, position, next, outlooks);
}

static void set_hints(bt_game_hints *hints)
{
    hints->foresee = bt_machine_has_avx2() ? foresee_avx2 : foresee;
    hints->key_words = (size_t)2 * WORDS;
    hints->key = find_key;
}
