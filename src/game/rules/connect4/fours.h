/* Connect Four's threats, bounds and keys for lines of four and a stride of 8, as a template for
 * both sizes of board. After position.h, the including file supplies first_cell and reverse_bytes.
 *
 * Ignoring dead stones and bounding scores by a follow-up strategy are Christophe Steininger's
 * ideas, the last after Victor Allis. */

BT_INLINE int column_of(const bt_connect4 *rules, board cells)
{
    (void)rules;
    return first_cell(cells) / 8;
}

BT_INLINE board threats_along(board own, int step)
{
    board pairs = own & own << step;
    return (pairs << step & (own << 3 * step | own >> step)) |
           (pairs >> 2 * step & (own >> 3 * step | own << step));
}

BT_INLINE board threats(const bt_connect4 *rules, board own)
{
    (void)rules;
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
