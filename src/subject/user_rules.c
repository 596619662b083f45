/* A user's own problem as a subject: each method calls the general search. */
#include "subject/user_rules.h"

#include "base/digest.h"
#include "base/fail.h"
#include "run/units.h"

#include <assert.h>

enum { TRIES_PER_SECOND_IN_C = 5000000 };

static bt_status count(const bt_subject *subject, bt_run *run, bt_count *total, bt_error *error)
{
    return bt_problem_count(&subject->problem, run, total, error);
}

static bt_status list(const bt_subject *subject, bt_run *run, bt_solution_visit *visit,
                      void *context, bt_error *error)
{
    return bt_problem_list(&subject->problem, run, visit, context, error);
}

static bt_status count_by_cost(const bt_subject *subject, bt_run *run, bt_cost_visit *visit,
                               void *context, bt_error *error)
{
    return bt_problem_count_by_cost(&subject->problem, run, visit, context, error);
}

static bt_status list_with_costs(const bt_subject *subject, bt_run *run, bt_costed_visit *visit,
                                 void *context, bt_error *error)
{
    return bt_problem_list_with_costs(&subject->problem, run, visit, context, error);
}

static bt_status solve(const bt_subject *subject, bt_run *run, bt_solution *solution,
                       bt_error *error)
{
    return bt_problem_solve(&subject->problem, run, solution, error);
}

static bt_status sample(const bt_subject *subject, uint64_t samples, uint64_t seed, bt_run *run,
                        bt_costed_visit *visit, void *context, bt_error *error)
{
    return bt_problem_sample(&subject->problem, samples, seed, run, visit, context, error);
}

static bt_status estimate(const bt_subject *subject, const bt_probing *probing, bt_run *run,
                          bt_estimate *made, bt_error *error)
{
    return bt_problem_estimate(&subject->problem, probing, run, made, error);
}

/*
 * The rules are digested last, since cutting makes them read what they need.
 * Their file's name is no part of the problem.
 */
static bt_status cut(const bt_subject *subject, const char *scheme, uint64_t wanted, bt_run *run,
                     bt_units **units, bt_error *error)
{
    (void)scheme;
    bt_user_rules *rules = subject->instance;
    BT_TRY(bt_problem_units(&subject->problem, wanted, run, units, error));
    for (int i = 1; i < rules->argc; i++)
        bt_digest_text(&(*units)->fingerprint, rules->argv[i]);
    return bt_units_finish(units, rules->digest(rules, &(*units)->fingerprint, error));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other subjects write there. */
static bool explain(const bt_subject *subject, char *text, size_t size)
{
    (void)subject, (void)text, (void)size;
    return false;
}

static const bt_subject_methods METHODS = {.count = count,
                                           .list = list,
                                           .solve = solve,
                                           .sample = sample,
                                           .estimate = estimate,
                                           .units = cut,
                                           .explain = explain,
                                           .count_by_cost = count_by_cost,
                                           .list_with_costs = list_with_costs};

bt_subject bt_user_rules_subject(bt_user_rules *rules)
{
    assert(!rules->is_game);
    return (bt_subject){.methods = &METHODS,
                        .instance = rules,
                        .problem = rules->problem,
                        .commentary = rules->commentary,
                        .inputs = rules->inputs,
                        .tries_per_second = rules->tries_per_second > 0 ? rules->tries_per_second
                                                                        : TRIES_PER_SECOND_IN_C};
}
