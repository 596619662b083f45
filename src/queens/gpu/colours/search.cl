/* Searches a colour's second class in batches, so that nearly every item has a node at every step.
 *
 * A team has a stack of nodes for each row but the last. In a step, each item takes one node from
 * the same stack, and places a queen on its lowest untried square. The nodes that have more squares
 * go back, and the children that have an open square go to the next stack, both without gaps. The
 * children from the last stack are tallied.
 *
 * The invariant is that every stack below the one in use has less than a full batch. So none ever
 * holds two. A batch is not full only at the end, when all the stacks above it are empty. */

typedef struct stack {
    uint start, length; /* in the group's nodes; all the items of a team hold the same values */
} stack;

typedef struct search {
    local bt_group_memory *memory;
    local bt_search_node *nodes;
    uint columns;         /* that are free in a root */
    uint rising, falling; /* the diagonals through column 0 of the second class's row 0 */
    /* Masks of all ones or none. A class of one queen has no prefix, so it takes a step that places
     * nothing. The stand-in for a class of none is also never attacked. */
    uint has_prefix, has_queens;
    uint turn;
    root_search roots;
    tally tally;
    ulong team_steps[BT_PHASES], item_steps[BT_PHASES]; /* for a simulation */
} search;

#ifdef SIMULATED /* for a team that is the whole group */
INLINE void count_steps(search *self, uint phase, uint steps)
{
    volatile local uint *most = self->memory->subtotal;
    if (team_lane() == 0)
        *most = 0;
    team_barrier();
    atomic_max(most, steps);
    team_barrier();
    self->team_steps[phase] += team_lane() == 0 ? *most : 0;
    self->item_steps[phase] += steps;
}

INLINE void report_steps(const search *self, global bt_tile_report *report)
{
    for (uint phase = 0; phase < BT_PHASES; phase++) {
        ADD_WIDE(report->team_steps[phase], self->team_steps[phase]);
        ADD_WIDE(report->item_steps[phase], self->item_steps[phase]);
    }
}
#else
#define count_steps(self, phase, steps)
#define report_steps(self, report)
#endif

/* --- Steps --- */

/* An item that gets no node has one with no free column, which comes to nothing. */
INLINE bt_search_node pop(const search *self, stack *from)
{
    bt_search_node node = {0, 0, 0};
    uint end = from->length;
    from->length -= min(end, team_size());
    if (from->length + team_lane() < end)
        node = self->nodes[from->start + from->length + team_lane()];
    return node;
}

INLINE bool has_squares(bt_search_node node)
{
    return (node.columns & 0xffff) != 0;
}

INLINE void push(const search *self, stack *onto, bt_search_node node, vote counted)
{
    uint slot = onto->start + onto->length + counted.place;
    if (has_squares(node))
        self->nodes[slot] = node;
    onto->length += counted.total;
}

INLINE votes vote_on(search *self, bool parent, bool child)
{
    self->turn ^= 1;
    return team_vote(parent, child, &self->memory->votes[self->turn],
                     &self->memory->votes[self->turn ^ 1]);
}

/* Until it is turned to the next row, the child's `columns` are just its free ones. */
INLINE bt_search_node next_child(bt_search_node *parent, uint mask)
{
    uint queen = lowest_bit(parent->columns);
    parent->columns ^= queen;
    queen &= mask;
    bt_search_node child = {parent->rising | queen, parent->falling | queen,
                            parent->columns >> 16 ^ queen};
    return child;
}

INLINE void open_row(const search *self, bt_search_node *node, uint level)
{
    uint open =
        turn_to_row(node, self->memory->rows[level]) & usable_columns(&self->tally, node->columns);
    node->columns = node->columns << 16 | open;
}

INLINE bt_search_node next_root(search *self)
{
    bool found = find_root(&self->roots, &self->memory->next_ticket);
    bt_search_node root = {rotate(self->roots.rising & self->has_queens, 0 - self->rising),
                           rotate(self->roots.falling & self->has_queens, 0 - self->falling),
                           found ? self->columns : 0};
    open_row(self, &root, 0);
    root.columns |= (uint)found & ~self->has_prefix;
    return root;
}

/* The roots have no stack, but theirs has the length of a batch for as long as there may be more.
 * They share this step's barriers, since PoCL 3.1 miscompiles one in each branch. */
INLINE void step_to_children(search *self, stack *own, stack *next, uint level)
{
    bt_search_node parent = {0, 0, 0}, child;
    bool has_more;
    if (level == 0) {
        child = next_root(self);
        has_more = !self->roots.ended;
    } else {
        parent = pop(self, own);
        child = next_child(&parent, ~0U);
        open_row(self, &child, level);
        has_more = has_squares(parent);
    }
    votes kept = vote_on(self, has_more, has_squares(child));
    push(self, own, parent, kept.parents);
    push(self, next, child, kept.children);
    if (level == 0)
        own->length = kept.parents.total ? team_size() : 0;
    team_barrier();
    count_steps(self, level ? BT_SEARCH_PHASE : BT_ROOT_PHASE,
                level ? parent.columns != 0 : self->roots.steps);
}

INLINE void step_to_tally(search *self, stack *own)
{
    bt_search_node parent = pop(self, own), child = next_child(&parent, self->has_prefix);
    push(self, own, parent, vote_on(self, has_squares(parent), false).parents);
    last_squares squares = find_last_squares(&self->tally, child);
    self->tally.placements += popcount(squares.low) + popcount(squares.high);
    tally_squares(&self->tally, squares, child.columns);
    team_barrier();
    count_steps(self, BT_SEARCH_PHASE, parent.columns != 0);
    count_steps(self, BT_TALLY_PHASE, popcount(squares.any));
}

/* --- The order of the steps --- */

/* Level 0 is the roots. The last level is the one that fills the last stack. */
typedef struct cursor {
    uint level, last;
    uint top; /* the levels above this one have ended */
    stack own, next;
} cursor;

/* `lengths` has those of the other stacks. */
INLINE void descend(cursor *self, uint *lengths)
{
    lengths[self->level++] = self->own.length;
    self->own = self->next;
    self->next.start += team_level();
    self->next.length = lengths[self->level + 1];
}

INLINE void ascend(cursor *self, uint *lengths)
{
    lengths[self->level + 1] = self->next.length;
    self->next = self->own;
    self->own.start -= team_level();
    self->own.length = lengths[--self->level];
}

/* Goes to the deepest level that has a full batch, or else to the first that has any node. */
INLINE void choose_level(cursor *self, uint *lengths)
{
    if (self->next.length >= team_size()) {
        descend(self, lengths);
        return;
    }
    while (self->own.length < team_size() && self->level > self->top)
        ascend(self, lengths);
    for (; !self->own.length && self->level < self->last; self->top++)
        descend(self, lengths);
}

INLINE void search_all(search *self, uint stacks)
{
    uint lengths[BT_GPU_LINES] = {0};
    cursor at = {.last = stacks - 1,
                 .own = {team_start() - team_level(), team_size()},
                 .next = {team_start(), 0}};
    while (at.own.length || at.next.length) {
        step_to_children(self, &at.own, &at.next, at.level);
        uint least = at.top == at.last && !at.own.length ? 1 : team_size();
        while (at.level == at.last && at.next.length >= least)
            step_to_tally(self, &at.next);
        choose_level(&at, lengths);
    }
}
