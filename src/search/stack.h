/* The explicit stack of a depth-first search, and the task by which one stack hands work to
 * another. A task names choices by their values, never by their places, since two states may list
 * the same choices in different orders. */
#ifndef BT_SEARCH_STACK_H
#define BT_SEARCH_STACK_H

#include <backtrack/search.h>

/* A task is a list of numbers. The empty one is the whole tree. Any other has, for each level from
 * the bottom: the signature of all its choices, a count, and that many choices. On every level but
 * the last, the first of those is only the way to the next level, and the rest are to be explored.
 */
typedef bt_choices bt_task;

/* The same for any order of the choices. */
bt_choice bt_task_signature(const bt_choice *choices, size_t count);

/* A level of a stack owns choices first..end-1, and has tried those before `next`. */
typedef struct bt_level {
    size_t first, next, end;
    union {
        bt_choice signature;    /* once it is shared */
        uint64_t effort_before; /* until then, for the search's own use */
    };
} bt_level;

typedef struct bt_stack {
    bt_choices choices; /* of every level, end to end */
    bt_level *levels;
    size_t depth, capacity;
    size_t shared; /* on this many levels from the bottom, some choices are another stack's */
} bt_stack;

/* Moves every other untried choice of every level into `task`, which is about half of the work left
 * whatever the tree's shape (Rao and Kumar's stack splitting). Each level must stand at a choice
 * that has been made. The task stays empty if there is nothing to give. */
bt_status bt_stack_split(bt_stack *stack, bt_task *task, bt_error *error);

/* Writes all the work that is left into `task`, with the top level's own choice. Each level must
 * stand at a choice that has been made. */
bt_status bt_stack_save(const bt_stack *stack, bt_task *task, bt_error *error);

/* The top level has just been given all of its choices. Keeps those that the task names at `*at`,
 * and moves on from there. False if they are not the choices that the task's maker saw. */
bool bt_stack_narrow(bt_stack *stack, const bt_choice **at);

/* Gives an empty stack the level of a task at `*at`, on trust, and moves on from there. */
bt_status bt_stack_start(bt_stack *stack, const bt_choice **at, bt_error *error);

#endif
