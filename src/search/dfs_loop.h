/* The inner loop of fast_dfs.c: depth-first backtracking over an explicit stack. It is written once
 * and built for each mode, so that a plain count pays for nothing else.
 *
 * The library builds it with calls through a bt_problem. A file of rules in C is compiled together
 * with it, so that the rules are inlined. So it links to nothing, and all its names have a prefix.
 *
 * Invariant: when a node is entered or left, every level stands at a choice that has been made. A
 * node whose level is shared has solutions in other tasks, so it is never left as whole. */
#ifndef BT_SEARCH_DFS_LOOP_H
#define BT_SEARCH_DFS_LOOP_H

#include "search/bounding_visitor.h"

/* The rules could change any memory for all that the compiler knows. So the loop keeps its place in
 * a copy, which can stay in registers, and writes it back before it is needed. */
typedef struct bt_loop_place {
    void *state;      /* in whatever form the rules' side of the loop wants it */
    bt_level *above;  /* the level after the top one */
    bt_choice *items; /* of the stack */
    size_t next, end; /* of the top level */
    bt_choice choice; /* the one before `next`, once that has been made */
    uint64_t solutions, nodes;
} bt_loop_place;

/* --- The rules. Whoever includes this defines them, and BT_LOOP_INLINES as 1 or 0. --- */

BT_INLINE void *bt_loop_state(bt_dfs *dfs);
/* Writes the choices into the stack from `at->end` on, and says where they end. It keeps
 * `at->items` up to date. */
BT_INLINE bt_status bt_loop_choices(bt_dfs *dfs, bt_loop_place *at, size_t *end, bt_error *error);
BT_INLINE bt_status bt_loop_apply(bt_dfs *dfs, bt_loop_place *at, bool *legal, bt_error *error);
BT_INLINE void bt_loop_undo(bt_dfs *dfs, bt_loop_place *at);
BT_INLINE bool bt_loop_solved(bt_dfs *dfs, const bt_loop_place *at);
/* As bt_state_bound. */
BT_INLINE bt_status bt_loop_bound(bt_dfs *dfs, const bt_loop_place *at, double *bound,
                                  bt_error *error);
/* Not a number where the rules give none. */
BT_INLINE double bt_loop_choice_bound(bt_dfs *dfs, const bt_loop_place *at);

/* --- Nodes --- */

BT_INLINE size_t bt_loop_depth(const bt_dfs *dfs, const bt_loop_place *at)
{
    return (size_t)(at->above - dfs->stack.levels);
}

/* For whatever is called outside the loop. */
BT_INLINE void bt_loop_write_back(bt_dfs *dfs, const bt_loop_place *at)
{
    dfs->stack.depth = bt_loop_depth(dfs, at);
}

BT_INLINE bt_status bt_loop_enter_bounding(bt_dfs *dfs, bt_loop_place *at, bt_error *error)
{
    bt_bounding_visitor *visitor = (bt_bounding_visitor *)dfs->host.visitor;
    bt_bounding_node *own;
    double bound = -INFINITY;
    BT_TRY(bt_bounding_begin(visitor, dfs, &own, error));
    if (visitor->shared->memo)
        BT_TRY(visitor->recall(visitor, dfs, own, error));
    if (bt_loop_solved(dfs, at))
        BT_TRY(visitor->take_solution(visitor, dfs, own, error));
    if (visitor->shared->asks_bounds)
        BT_TRY(bt_loop_bound(dfs, at, &bound, error));
    if (!bt_bounding_cuts(visitor, own, bound))
        return BT_OK;
    if (dfs->cut_ends_level)
        at->next = at->end;
    return BT_END;
}

/* BT_END if nothing below the node needs searching. */
BT_INLINE bt_status bt_loop_enter(bt_dfs *dfs, bt_dfs_mode mode, bt_loop_place *at, bt_error *error)
{
    if (mode >= BT_DFS_VISITING)
        bt_loop_write_back(dfs, at);
    if (mode == BT_DFS_BOUNDING)
        return bt_loop_enter_bounding(dfs, at, error);
    if (mode == BT_DFS_VISITING)
        return dfs->host.visitor->methods->enter(dfs->host.visitor, dfs, error);
    bool solved = bt_loop_solved(dfs, at);
    at->solutions += solved; /* one at a time, so centuries short of wrapping */
    if (mode != BT_DFS_REPORTING || !solved)
        return BT_OK;
    bt_loop_write_back(dfs, at);
    return dfs->host.found(dfs->host.context, 1, 0, error);
}

/* Says whether the node whose level has just been popped took enough effort. */
BT_INLINE bool bt_loop_is_worth_remembering(bt_dfs *dfs, const bt_loop_place *at)
{
    const atomic_uint *least = dfs->host.least_effort;
    uint64_t before = at->above->effort_before;
    if (least && dfs->effort - before < atomic_load_explicit(least, memory_order_relaxed))
        return false;
    dfs->effort = before;
    return true;
}

BT_INLINE bt_status bt_loop_leave_visitor(bt_dfs *dfs, bt_dfs_mode mode, const bt_loop_place *at,
                                          bool whole, bt_error *error)
{
    bt_dfs_visitor *visitor = dfs->host.visitor;
    bt_loop_write_back(dfs, at);
    whole = whole && bt_loop_is_worth_remembering(dfs, at);
    BT_TRY(visitor->methods->leave(visitor, dfs, whole, error));
    return mode == BT_DFS_VISITING && bt_dfs_stack_bytes(dfs) > dfs->bytes + BT_DFS_UNCHARGED_BYTES
               ? dfs->calls->charge(dfs, error)
               : BT_OK;
}

/* Without a memo, branch and bound has nothing to do here. */
BT_INLINE bt_status bt_loop_leave(bt_dfs *dfs, bt_dfs_mode mode, const bt_loop_place *at,
                                  bool whole, bt_error *error)
{
    bool tells =
        mode == BT_DFS_VISITING ||
        (mode == BT_DFS_BOUNDING && ((bt_bounding_visitor *)dfs->host.visitor)->shared->memo);
    return tells ? bt_loop_leave_visitor(dfs, mode, at, whole, error) : BT_OK;
}

/* Leaves a node that is not the root, and goes back to its parent. */
BT_INLINE bt_status bt_loop_go_back(bt_dfs *dfs, bt_dfs_mode mode, bt_loop_place *at, bool whole,
                                    bt_error *error)
{
    BT_TRY(bt_loop_leave(dfs, mode, at, whole, error));
    if (mode >= BT_DFS_REPORTING)
        dfs->unchanged = bt_min(dfs->unchanged, bt_loop_depth(dfs, at) - 1);
    bt_loop_undo(dfs, at);
    return BT_OK;
}

/* --- The stack --- */

/* For the choices that the rules have written from `at->end` to `end`. */
BT_INLINE bt_status bt_loop_push(bt_dfs *dfs, bt_dfs_mode mode, bt_loop_place *at, size_t end,
                                 bt_error *error)
{
    size_t first = at->end;
    if (__builtin_expect(at->above == dfs->levels_end, 0) ||
        (!BT_LOOP_INLINES && __builtin_expect(end - first > BT_DFS_WIDE_NODE, 0))) {
        bt_loop_write_back(dfs, at);
        BT_TRY(dfs->calls->make_room(dfs, error));
        at->above = dfs->stack.levels + dfs->stack.depth;
    }
    at->above->first = at->next = first;
    at->above->end = at->end = end;
    if (mode >= BT_DFS_VISITING)
        at->above->effort_before = dfs->effort;
    at->above++;
    dfs->tries += end - first;
    if (mode >= BT_DFS_VISITING && (dfs->host.random || dfs->host.sorts))
        dfs->calls->reorder(dfs, at->items + first, end - first);
    return BT_OK;
}

/* Pops the top level, and leaves its node. BT_END if that was the root. */
BT_INLINE bt_status bt_loop_pop(bt_dfs *dfs, bt_dfs_mode mode, bt_loop_place *at, bt_error *error)
{
    assert(at->above > dfs->stack.levels && dfs->shared_end <= at->above);
    bool alone = true;
    if (__builtin_expect(--at->above <= dfs->shared_end, 0)) {
        alone = at->above == dfs->shared_end;
        dfs->shared_end = at->above;
        if (at->above == dfs->stack.levels) {
            BT_TRY(bt_loop_leave(dfs, mode, at, alone, error));
            return BT_END;
        }
    }
    at->next = at->above[-1].next;
    at->end = at->above[-1].end;
    at->choice = at->items[at->next - 1];
    return bt_loop_go_back(dfs, mode, at, alone, error);
}

/* --- The loop --- */

/* Enters the node, and says where its choices end. BT_END if it has none that need trying. */
BT_INLINE bt_status bt_loop_expand(bt_dfs *dfs, bt_dfs_mode mode, bt_loop_place *at, size_t *end,
                                   bt_error *error)
{
    at->nodes++;
    bt_status status = mode == BT_DFS_COUNTING_LEAVES ? BT_OK : bt_loop_enter(dfs, mode, at, error);
    if (mode >= BT_DFS_VISITING)
        dfs->effort++;
    if (status != BT_OK)
        return status;
    BT_TRY(bt_loop_choices(dfs, at, end, error));
    if (*end != at->end)
        return BT_OK;
    if (mode == BT_DFS_COUNTING_LEAVES)
        bt_loop_enter(dfs, mode, at, error);
    return BT_END;
}

/* An atomic load would keep the compiler from cancelling a leaf's `apply` against its `undo`. So
 * inlined rules look at the flags only every so many nodes. */
BT_INLINE bool bt_loop_is_due(const bt_dfs *dfs, const bt_loop_place *at)
{
    return __builtin_expect(at->nodes >= dfs->next_look, 0) ||
           (!BT_LOOP_INLINES && __builtin_expect(bt_dfs_is_called(dfs), 0));
}

/* A poll may split the stack, suspend the task, or take the state elsewhere and back. */
BT_INLINE bt_status bt_loop_look(bt_dfs *dfs, bt_loop_place *at, bt_error *error)
{
    bt_loop_write_back(dfs, at);
    at->above[-1].next = at->next;
    dfs->nodes = at->nodes;
    BT_TRY(dfs->calls->look(dfs, error));
    at->next = at->above[-1].next;
    at->end = at->above[-1].end;
    at->state = bt_loop_state(dfs);
    return BT_OK;
}

/* Tries the top level's next choice. Inlined rules go on while theirs are rejected, in a loop out
 * of which the compiler can take whatever depends on the state alone. */
BT_INLINE bt_status bt_loop_choose(bt_dfs *dfs, bt_dfs_mode mode, bt_loop_place *at, bool *legal,
                                   bt_error *error)
{
    bt_bounding_visitor *visitor = (bt_bounding_visitor *)dfs->host.visitor;
    double open_below = mode == BT_DFS_BOUNDING ? visitor->open_below : 0;
    assert(at->next < at->end);
    *legal = false;
    do {
        at->choice = at->items[at->next++];
        double bound = mode == BT_DFS_BOUNDING ? bt_loop_choice_bound(dfs, at) : NAN;
        if (bound >= open_below &&
            bt_bounding_cuts_choice(visitor, bt_loop_depth(dfs, at) - 1, bound)) {
            at->next = dfs->cut_ends_level ? at->end : at->next;
            return BT_OK;
        }
        BT_TRY(bt_loop_apply(dfs, at, legal, error));
    } while (BT_LOOP_INLINES && !*legal && at->next < at->end);
    return BT_OK;
}

/* If the node of the next choice has choices too, they become the top level. */
BT_INLINE bt_status bt_loop_try(bt_dfs *dfs, bt_dfs_mode mode, bt_loop_place *at, bt_error *error)
{
    bool legal;
    size_t end;
    BT_TRY(bt_loop_choose(dfs, mode, at, &legal, error));
    if (!legal)
        return BT_OK;
    if (mode >= BT_DFS_REPORTING)
        at->above[-1].next = at->next;
    bt_status status = bt_loop_expand(dfs, mode, at, &end, error);
    if (status != BT_OK)
        return status == BT_END ? bt_loop_go_back(dfs, mode, at, false, error) : status;
    if (mode < BT_DFS_REPORTING)
        at->above[-1].next = at->next;
    return bt_loop_push(dfs, mode, at, end, error);
}

BT_INLINE bt_status bt_loop_explore(bt_dfs *dfs, bt_dfs_mode mode, bt_loop_place *at,
                                    bt_error *error)
{
    if (at->above == dfs->stack.levels) {
        size_t end;
        bt_status status = bt_loop_expand(dfs, mode, at, &end, error);
        if (status == BT_END)
            BT_TRY(bt_loop_leave(dfs, mode, at, false, error));
        BT_TRY(status);
        BT_TRY(bt_loop_push(dfs, mode, at, end, error));
    }
    for (;;) {
        while (at->next == at->end)
            BT_TRY(bt_loop_pop(dfs, mode, at, error));
        if (bt_loop_is_due(dfs, at)) {
            BT_TRY(bt_loop_look(dfs, at, error));
            if (at->next == at->end)
                continue;
        }
        BT_TRY(bt_loop_try(dfs, mode, at, error));
    }
}

/* As a bt_dfs_loop. */
BT_INLINE bt_status bt_loop_run(bt_dfs *dfs, bt_dfs_mode mode, uint64_t *solutions, bt_error *error)
{
    bt_stack *stack = &dfs->stack;
    bt_loop_place at = {.state = bt_loop_state(dfs),
                        .above = stack->levels + stack->depth,
                        .items = stack->choices.items,
                        .nodes = dfs->nodes};
    if (stack->depth) {
        at.next = at.above[-1].first;
        at.end = at.above[-1].end;
    }
    bt_status status = bt_loop_explore(dfs, mode, &at, error);
    dfs->nodes = at.nodes;
    *solutions = at.solutions;
    return status;
}

/* Defines a bt_dfs_loop. Each mode has a function of its own, for the sake of its registers. */
#define BT_DEFINE_LOOP(name, mode)                                                                 \
    static __attribute__((flatten)) bt_status name(bt_dfs *dfs, uint64_t *solutions,               \
                                                   bt_error *error)                                \
    {                                                                                              \
        return bt_loop_run(dfs, mode, solutions, error);                                           \
    }

#endif
