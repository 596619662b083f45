/* Connect Four's move ordering, bounds and keys, as a template for both sizes of board. The
 * including file supplies the type `board`, its WORDS, and count_cells, first_cell and
 * reverse_bytes.
 *
 * Ordering by threats is Pascal Pons's idea. Playing through forced moves, ignoring dead stones and
 * bounding scores by a follow-up strategy are Christophe Steininger's, the last after Victor
 * Allis. */
#include "base/machine.h"

#include <assert.h>

typedef struct layout {
    board cells, bottom, answers;
} layout;

/* A threat is a cell that would complete four, whether or not it is empty. */
typedef struct state {
    board mine, theirs, my_threats, their_threats;
} state;

BT_INLINE board load(const bt_word *words)
{
    board cells = 0;
    for (int i = 0; i < WORDS; i++)
        cells |= (board)words[i] << 64 * i;
    return cells;
}

BT_INLINE void store(board cells, bt_word *words)
{
    for (int i = 0; i < WORDS; i++)
        words[i] = (bt_word)(cells >> 64 * i);
}

BT_INLINE board threats_along(board own, int step)
{
    board pairs = own & own << step;
    return (pairs << step & (own << 3 * step | own >> step)) |
           (pairs >> 2 * step & (own >> 3 * step | own << step));
}

BT_INLINE board threats(board own)
{
    return (own << 1 & own << 2 & own << 3) | threats_along(own, 7) | threats_along(own, 8) |
           threats_along(own, 9);
}

/* The first cell of each line of four in one direction. */
BT_INLINE board fours_along(board own, int step)
{
    board pairs = own & own >> step;
    return pairs & pairs >> 2 * step;
}

BT_INLINE board fours(board own)
{
    return fours_along(own, 1) | fours_along(own, 7) | fours_along(own, 8) | fours_along(own, 9);
}

BT_INLINE board in_fours_along(board own, int step)
{
    board firsts = fours_along(own, step), pairs = firsts | firsts << step;
    return pairs | pairs << 2 * step;
}

BT_INLINE board in_fours(board own)
{
    return in_fours_along(own, 1) | in_fours_along(own, 7) | in_fours_along(own, 8) |
           in_fours_along(own, 9);
}

BT_INLINE board playable(const layout *at, const state *now)
{
    return ((now->mine | now->theirs) + at->bottom) & at->cells;
}

/* The moves that do not lose at once, for a player who cannot win at once. */
BT_INLINE board safe_moves(const layout *at, const state *now)
{
    board moves = playable(at, now), forced = moves & now->their_threats;
    moves = !forced ? moves : forced & (forced - 1) ? 0 : forced;
    return moves & ~((now->their_threats & at->cells) >> 1);
}

BT_INLINE state after(const state *now, board cell)
{
    board mover = now->mine | cell;
    return (state){now->theirs, mover, now->their_threats, threats(mover)};
}

/* My lines in one direction, but for those straight above one of theirs, which is complete first.
 */
BT_INLINE board first_lines(const layout *at, board mine, board theirs, int step)
{
    board their_lines = fours_along(theirs, step) | at->bottom << 7;
    return fours_along(mine, step) & (their_lines - at->bottom);
}

BT_INLINE bool follow_up_fails(const layout *at, board mine, board theirs)
{
    return fours_along(mine, 1) | first_lines(at, mine, theirs, 7) |
           first_lines(at, mine, theirs, 8) | first_lines(at, mine, theirs, 9);
}

/* With an even number of cells left, the opponent can answer each move on top of it, and so get
 * every second cell down from the top. Columns with an odd number left pair off, by their lowest
 * cells. If that leaves me no line, I cannot win; if it gives them one, I lose when it fills. */
BT_INLINE bt_score follow_up_bound(const layout *at, const state *now, int height, int left)
{
    board empty = at->cells & ~(now->mine | now->theirs),
          odd_columns = playable(at, now) & at->answers;
    board answers = empty & at->answers & ~odd_columns, theirs = now->theirs | answers;
    board mine = at->cells & ~theirs;
    if (follow_up_fails(at, mine, theirs))
        return BT_WON;
    if (!fours(theirs))
        return 0;
    int above = height - 1 - (height - 1) % 2;
    while (!fours(now->theirs | (answers & at->bottom * bt_bits_below(height - above))))
        above -= 2;
    return left - above - BT_WON;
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
    now = after(&now, move);
    bt_outlook outlook = {.move = first_cell(move) / 8, .promise = promise(rules, at, &now, move)};
    board safe = safe_moves(at, &now);
    for (; safe && !(safe & (safe - 1)); safe = safe_moves(at, &now), plies++)
        now = after(&now, safe);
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
    state now = {mine, theirs, threats(mine), threats(theirs)};
    board moves = playable(&at, &now), wins = moves & now.my_threats, safe = safe_moves(&at, &now);
    if (wins || !safe) {
        bt_score score = wins ? -BT_WON : BT_WON - 1;
        board block = moves & now.their_threats;
        outlooks[0] = (bt_outlook){.move = first_cell(wins    ? wins
                                                      : block ? block
                                                              : moves) /
                                           8,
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

/* A stone that lies in no line still open to its owner only blocks, whoever owns it. The key is the
 * other stones and a mark above each column, or the mirror image of that. */
static void find_key(const void *game, const bt_word *position, bt_word *key)
{
    const bt_connect4 *rules = game;
    board cells = (board)rules->cells, mine = load(position), theirs = load(position + WORDS);
    board first = (mine & in_fours(cells & ~theirs)) | ((mine | theirs) + (board)rules->bottom);
    board second = theirs & in_fours(cells & ~mine);
    int unused = 8 * ((int)sizeof(board) - rules->width);
    board first_mirrored = reverse_bytes(first) >> unused;
    board second_mirrored = reverse_bytes(second) >> unused;
    board mirror = -(board)((first_mirrored < first) |
                            ((first_mirrored == first) & (second_mirrored < second)));
    store(first ^ ((first ^ first_mirrored) & mirror), key);
    store(second ^ ((second ^ second_mirrored) & mirror), key + WORDS);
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
