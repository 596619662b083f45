/* A problem, as a plug-in for version 1.0 and as a part of program.c. */
#include <backtrack/plugin.h>

#include <stdlib.h>

/* The ways to write 10 as an ordered sum of ones and twos. The cost is the number of terms. */
typedef struct sum {
    bt_choice left, terms;
} sum;

static bt_status start_sum(const void *rules, void **state, bt_error *error)
{
    sum *made = *state = malloc(sizeof *made);
    if (!made)
        return bt_fail(error, BT_OUT_OF_MEMORY, "no room for a sum");
    *made = (sum){*(const bt_choice *)rules, 0};
    return BT_OK;
}

static bt_status offer_terms(void *state, bt_choices *choices, bt_error *error)
{
    bt_status status = BT_OK;
    for (bt_choice term = 1; term <= 2 && ((sum *)state)->left && status == BT_OK; term++)
        status = bt_choices_add(choices, term, error);
    return status;
}

static bt_status add_term(void *state, bt_choice term, bt_verdict *verdict, bt_error *error)
{
    (void)error;
    sum *now = state;
    verdict->legal = term <= now->left;
    if (verdict->legal)
        *now = (sum){now->left - term, now->terms + 1};
    return BT_OK;
}

static void drop_term(void *state, bt_choice term)
{
    sum *now = state;
    *now = (sum){now->left + term, now->terms - 1};
}

static bool adds_up(void *state)
{
    return ((sum *)state)->left == 0;
}

static bt_status count_terms(void *state, double *cost, bt_error *error)
{
    (void)error;
    *cost = (double)((sum *)state)->terms;
    return BT_OK;
}

static bt_status open_sums(int argc, char **argv, bt_problem *problem, bt_error *error)
{
    static const bt_choice TARGET = 10;
    (void)argc, (void)argv, (void)error;
    *problem = (bt_problem){.rules = &TARGET,
                            .start = start_sum,
                            .finish = free,
                            .choices = offer_terms,
                            .apply = add_term,
                            .undo = drop_term,
                            .solved = adds_up,
                            .cost = count_terms};
    return BT_OK;
}

const bt_plugin bt_plugin_entry = {.version = 1, .open_problem = open_sums};
