/* The problem interface, and the one search that runs on it.
 *
 * Every choice is recorded on an explicit stack. The search pushes a level at its first choice,
 * shifts the top level to its next choice, and pops it when none is left. An empty stack means
 * that the search is over. The caller drives the loop. */
#ifndef BACKTRACK_SEARCH_H
#define BACKTRACK_SEARCH_H

#include <backtrack/drawing.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

BT_BEGIN_API

typedef int64_t bt_choice;

/* The choices open in one state, in the order to try them. Rules only add to it. The struct is
 * open so that adding costs no call. */
typedef struct bt_choices {
    bt_choice *items;
    size_t length, capacity;
} bt_choices;

#ifdef __GNUC__
__attribute__((cold))
#endif
bt_status
bt_choices_grow(bt_choices *choices, bt_error *error);

static inline bt_status bt_choices_add(bt_choices *choices, bt_choice choice, bt_error *error)
{
    size_t length = choices->length;
    if (length >= choices->capacity && bt_choices_grow(choices, error) != BT_OK)
        return BT_OUT_OF_MEMORY;
    choices->items[length] = choice;
    choices->length = length + 1;
    return BT_OK;
}

/* Bytes that stand for a state, valid until the next call on that state. */
typedef struct bt_key {
    const void *bytes; /* NULL for a state that is not to be remembered */
    size_t length;
} bt_key;

/* What a problem says of a choice. It arrives as legal, with no conflict. */
typedef struct bt_verdict {
    bool legal;
    size_t conflict; /* the depth, from 1, whose choice rules this one out; 0 if none does */
} bt_verdict;

/* Only front ends use these, and each is optional. A text has room for BT_TEXT_SIZE bytes. */
typedef struct bt_problem_words {
    const char *level, *choice; /* what they are called, such as "row" and "column" */
    /* A choice's name: `text`, filled in, or a string that lasts as long as the rules. A choice
     * without one, or for which this gives NULL, is shown as its number. */
    const char *(*name)(const void *rules, bt_choice choice, char *text);
    /* Why `apply` has just rejected this choice, to follow the word "but". */
    void (*object)(void *state, bt_choice choice, char *text);
    /* Draws the state, and the choice that it has just rejected unless that is NULL. */
    bt_status (*draw)(void *state, const bt_choice *rejected, bt_drawing *drawing, bt_error *error);
    bt_reserved reserved[4];
} bt_problem_words;

typedef enum bt_goal { BT_GOAL_MIN, BT_GOAL_MAX } bt_goal;

/* A problem's rules. Threads share `rules` and only read it; each has a state of its own.
 * The set of choices must depend on the state alone, but their order need not. A callback that
 * fails ends the search. */
typedef struct bt_problem {
    const void *rules;
    bt_status (*start)(const void *rules, void **state, bt_error *error);
    void (*finish)(void *state);
    bt_status (*choices)(void *state, bt_choices *choices, bt_error *error);
    /* Makes the choice, or leaves the state as it was and marks the verdict illegal. */
    bt_status (*apply)(void *state, bt_choice choice, bt_verdict *verdict, bt_error *error);
    void (*undo)(void *state, bt_choice choice);
    /* A solution is still extended by its choices, if it has any. */
    bool (*solved)(void *state);

    /* The rest is optional. */

    /* `apply` accepts every choice that is offered, so a probe need not try them all. */
    bool never_rejects;
    /* No solution has a choice, so a count need ask `solved` only of states that have none. */
    bool never_extends;
    /* A solution's cost, which must be finite. */
    bt_status (*cost)(void *state, double *cost, bt_error *error);
    /* No solution below this state has a better cost. The worse infinity says that there is none.
     */
    bt_status (*bound)(void *state, double *bound, bt_error *error);
    /* States with equal keys have equally many solutions, counting themselves and all below. */
    bt_status (*key)(void *state, bt_key *key, bt_error *error);
    /* For rules that can fail in a callback that has no status: their first failure. It is asked
     * before any answer is given. */
    bt_status (*fault)(const void *rules, bt_error *error);

    bt_problem_words text;
    BT_EXTENSION union {
        bt_reserved reserved[8];
        struct {
            /* Equal only for states from which the same choices lead to solutions, at the same
             * further cost. It takes the place of `key`, and every state must have one. With it,
             * `cost` gives the cost so far of any state, and no solution passes through a
             * subproblem twice. */
            bt_status (*subproblem)(void *state, bt_key *key, bt_error *error);
            /* The bytes that the state has taken since it started. It keeps a search from going
             * far down an endless branch, and matters only where each choice takes much memory. */
            size_t (*memory)(void *state);
            bt_goal goal; /* whether the best cost is the lowest or the highest */
            /* The bounds of a state's children, in the order of its choices, never get better, nor
             * do those of `choice_bound`. The first that rules a child out then ends the level. The
             * bound of a solved state must hold for that state too. */
            bool ordered_by_bound;
            /* Beside `bound`: no solution that makes this choice next has a better cost. It is
             * asked before `apply`, and so spares that where it would be slow to reject a choice.
             */
            double (*choice_bound)(void *state, bt_choice choice);
            const struct bt_compiled_loop
                *loop; /* for rules that the command compiles; leave it NULL */
            bt_reserved still_reserved[3];
        };
    };
} bt_problem;

typedef enum bt_event_kind {
    BT_EVENT_PUSH,  /* a new level, at its first choice */
    BT_EVENT_SHIFT, /* the top level moves to its next choice */
    BT_EVENT_POP,   /* the top level has no choice left */
    BT_EVENT_SOLUTION,
    BT_EVENT_END,
} bt_event_kind;

typedef struct bt_event {
    bt_event_kind kind;
    size_t depth;       /* the level pushed, shifted or popped, from 1; a solution's length */
    size_t filled;      /* the legal choices on the stack after this step */
    bt_choice choice;   /* push and shift only */
    bt_verdict verdict; /* push and shift only */
} bt_event;

/* One search, for one thread at a time. It copies `problem`, whose rules must outlive it. */
typedef struct bt_search bt_search;
bt_status bt_search_new(const bt_problem *problem, bt_search **search, bt_error *error);
void bt_search_free(bt_search *search);

/* Starts again, on the subtree under `prefix` alone. The prefix must be legal. */
bt_status bt_search_restart(bt_search *search, const bt_choice *prefix, size_t length,
                            bt_error *error);

/* Pushes no level past `depth`. */
void bt_search_limit_depth(bt_search *search, size_t depth);

/* A step fails with BT_OUT_OF_MEMORY once the stack takes more than this. */
void bt_search_limit_memory(bt_search *search, size_t bytes);

/* Advances one step. The event stays valid until the next call, and the last one repeats. */
bt_status bt_search_step(bt_search *search, const bt_event **event, bt_error *error);

/* Advances to the next solution, which is then the stack. BT_END when there is no other. */
bt_status bt_search_next(bt_search *search, bt_error *error);

/* The choices on the stack, bottom first, valid until the search advances. Only the top one can be
 * illegal. */
const bt_choice *bt_search_stack(const bt_search *search, size_t *depth);

/* A rough share of the tree that lies behind the stack, from 0 to 1. */
double bt_search_share(const bt_search *search);

BT_END_API

#endif
