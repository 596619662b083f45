/* Exact cover as a subject: each method calls the cover solver. It has one scheme of units. */
#include "subject/cover.h"

#include "base/array.h"
#include "cover/rules_drawing.h"

static bt_status count(const bt_subject *subject, bt_run *run, bt_count *total, bt_error *error)
{
    return bt_cover_count(subject->instance, run, total, error);
}

static bt_status list(const bt_subject *subject, bt_run *run, bt_solution_visit *visit,
                      void *context, bt_error *error)
{
    return bt_cover_list(subject->instance, run, visit, context, error);
}

static bt_status solve(const bt_subject *subject, bt_run *run, bt_solution *solution,
                       bt_error *error)
{
    return bt_cover_solve(subject->instance, run, solution, error);
}

static bt_status sample(const bt_subject *subject, uint64_t samples, uint64_t seed, bt_run *run,
                        bt_costed_visit *visit, void *context, bt_error *error)
{
    return bt_cover_sample(subject->instance, samples, seed, run, visit, context, error);
}

static bt_status count_by_cost(const bt_subject *subject, bt_run *run, bt_cost_visit *visit,
                               void *context, bt_error *error)
{
    return bt_cover_count_by_cost(subject->instance, run, visit, context, error);
}

static bt_status list_with_costs(const bt_subject *subject, bt_run *run, bt_costed_visit *visit,
                                 void *context, bt_error *error)
{
    return bt_cover_list_with_costs(subject->instance, run, visit, context, error);
}

static bt_status count_each_option(const bt_subject *subject, bt_run *run,
                                   bt_cover_option_visit *visit, void *context, bt_error *error)
{
    return bt_cover_count_each_option(subject->instance, run, visit, context, error);
}

static bt_status estimate(const bt_subject *subject, const bt_probing *probing, bt_run *run,
                          bt_estimate *made, bt_error *error)
{
    return bt_cover_estimate(subject->instance, probing, run, made, error);
}

static bt_status cut(const bt_subject *subject, const char *scheme, uint64_t wanted, bt_run *run,
                     bt_units **units, bt_error *error)
{
    (void)scheme;
    return bt_cover_units(subject->instance, wanted, run, units, error);
}

static bool explain(const bt_subject *subject, char *text, size_t size)
{
    return bt_cover_explain(subject->instance, text, size);
}

static const bt_subject_methods METHODS = {.count = count,
                                           .list = list,
                                           .solve = solve,
                                           .sample = sample,
                                           .estimate = estimate,
                                           .units = cut,
                                           .explain = explain,
                                           .count_by_cost = count_by_cost,
                                           .list_with_costs = list_with_costs,
                                           .count_each_option = count_each_option};

bt_subject bt_cover_subject(bt_cover *cover)
{
    /* A try can remove a good part of the options, at about a nanosecond each. */
    size_t removed = bt_min(bt_cover_option_count(cover), 10000);
    return (bt_subject){.methods = &METHODS,
                        .instance = cover,
                        .problem = bt_cover_problem(cover),
                        .commentary = {.key = bt_cover_key(cover), .outlook = bt_cover_outlook},
                        .tries_per_second = 1e9 / (400 + (double)removed)};
}
