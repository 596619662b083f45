/*
 * One question about a problem, and the searches that the ways of answering it
 * share.
 */
#ifndef BT_PROBLEM_QUERY_H
#define BT_PROBLEM_QUERY_H

#include "parallel/tree_search.h"
#include "search/restriction.h"

typedef enum bt_verb { BT_COUNT, BT_COUNT_BY_COST, BT_LIST, BT_SAMPLE, BT_SOLVE } bt_verb;

/* It points into itself, so it must stay where it was opened. */
typedef struct bt_query {
    bt_stop stop; /* for long work on the caller's thread; first, so that its poll finds the rest */
    const bt_problem *problem;
    bt_verb verb;
    bt_progress_tracker progress;
    bt_cost_window window;
    bool optimal, seeded;
    bool lists_costs, needs_whole_costs;

    /* What the spot check of the subproblems has seen. */
    bool has_cycles, avoids_repeats;

    /* Where the answer goes. */
    bt_solution_sink sink;
    double listed_cost;
    bt_count *total;
    bt_histogram by_cost;
    bt_depth_tally *by_depth;
    bt_incumbent incumbent;

    /* Only for samples. */
    const bt_sample_request *request;
    size_t sample_memory; /* beside that of the settings */
    bt_radix_pass *pass;  /* that a listing is for */
    bt_memo *counts_by_path;
    bool has_solutions;
} bt_query;

/* Checks the question, and spot-checks the rules. Close it even if it fails to open. */
bt_status bt_query_open(bt_query *query, const bt_problem *problem, bt_verb verb,
                        const bt_settings *settings, bt_error *error);
void bt_query_close(bt_query *query);

/* For the status of work that was given `stop`: the reason, in place of BT_CANCELLED. */
bt_status bt_query_explain(bt_query *query, bt_status status, bt_error *error);

static inline bool bt_query_seeks_best(const bt_query *query)
{
    return query->optimal || (query->verb == BT_SOLVE && query->problem->cost);
}

/* Whether costs decide which solutions are wanted. Only then do bounds matter. */
static inline bool bt_query_selects(const bt_query *query)
{
    return bt_query_seeks_best(query) || !bt_cost_window_is_open(query->window);
}

static inline bool bt_query_asks_costs(const bt_query *query)
{
    return bt_query_selects(query) || query->verb == BT_COUNT_BY_COST;
}

/* Notes, for the progress, that no solution is cheaper than this. */
void bt_query_prove(bt_query *query, double bound);

/* A problem without subproblems, whose solutions include those that the query wants: the query's
 * own, a restriction of it, or the rules of its graph. */
typedef struct bt_search_space {
    const bt_problem *problem;
    bool keys_fix_costs;
    bt_restriction *restriction; /* optional: the one that it is */
    bt_memo *memo;               /* if it has keys */
    size_t memory;               /* for the stacks */
} bt_search_space;

/* Divides the memory between a memo and the stacks. Close it even if it fails to open. */
bt_status bt_search_space_open(bt_search_space *space, const bt_query *query,
                               const bt_problem *problem, size_t memory, bt_error *error);
void bt_search_space_close(bt_search_space *space);

/* Each thread needs a stack as deep as the tree. If a step that has listed nothing runs out of
 * memory, this takes it again on one thread, with all that has been remembered. */
typedef bt_status bt_query_step(bt_query *query, const bt_search_space *space, bt_error *error);
bt_status bt_query_take_step(bt_query *query, const bt_search_space *space, bt_query_step *step,
                             bt_error *error);

/* A search of the space with no visitor yet. */
bt_tree_search bt_query_search(bt_query *query, const bt_search_space *space);
/* Branch and bound for the query's window, with the space's memo. */
void bt_query_init_bounding(const bt_query *query, const bt_search_space *space,
                            bt_bounding *bounding);

#endif
