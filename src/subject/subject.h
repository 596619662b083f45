/*
 * A subject is a problem together with the fastest methods that the library
 * has for it. A front end makes one from a board, a cover or a user's rules,
 * and from then on treats them all alike.
 *
 * A subject borrows its instance, which must outlive it. It must not move
 * while its units exist. A game needs no such table, since bt_solver chooses
 * the method for any bt_game.
 */
#ifndef BT_SUBJECT_SUBJECT_H
#define BT_SUBJECT_SUBJECT_H

#include "base/inputs.h"
#include "subject/pseudocode.h"

#include <backtrack/estimate.h>
#include <backtrack/search.h>
#include <backtrack/units.h>

#include <assert.h>
#include <backtrack/cover.h>

/* What the views can show of a problem beyond its rules. Each part is optional. */
typedef struct bt_commentary {
    const bt_pseudocode *forms; /* the search in the subject's own terms */
    const char *key;            /* how to read its drawings */
    /* For rules that have no drawing of their own. */
    bt_status (*draw_plain)(void *state, const bt_choice *rejected, bt_drawing *drawing,
                            bt_error *error);
    /* Sentences on which choices a state will offer, and why. The rules may name no subproblems. */
    void (*outlook)(void *state, char *text);
} bt_commentary;

typedef struct bt_subject {
    const struct bt_subject_methods *methods;
    void *instance;
    bt_problem problem; /* the plain rules, which the views step through */
    bt_commentary commentary;
    bt_inputs *inputs;       /* optional: what its rules have read, if that can be seen */
    double tries_per_second; /* that its probes make even on one slow core */
    bool has_schemes; /* more than one, so that processes with other hardware may choose differently
                       */
} bt_subject;

/* Most behave as the library's functions on a bt_problem. None of the first seven is NULL. */
typedef struct bt_subject_methods {
    bt_status (*count)(const bt_subject *subject, bt_run *run, bt_count *total, bt_error *error);
    bt_status (*list)(const bt_subject *subject, bt_run *run, bt_solution_visit *visit,
                      void *context, bt_error *error);
    bt_status (*solve)(const bt_subject *subject, bt_run *run, bt_solution *solution,
                       bt_error *error);
    bt_status (*sample)(const bt_subject *subject, uint64_t samples, uint64_t seed, bt_run *run,
                        bt_costed_visit *visit, void *context, bt_error *error);
    bt_status (*estimate)(const bt_subject *subject, const bt_probing *probing, bt_run *run,
                          bt_estimate *estimate, bt_error *error);
    /* It cuts under the scheme of that name, if it has one that applies. Otherwise, and for "", it
     * chooses. */
    bt_status (*units)(const bt_subject *subject, const char *scheme, uint64_t wanted, bt_run *run,
                       bt_units **units, bt_error *error);
    /* Writes why there is no solution, and returns true, if that is plain to see. */
    bool (*explain)(const bt_subject *subject, char *text, size_t size);

    /* These two are only for a subject whose problem has costs. */
    bt_status (*count_by_cost)(const bt_subject *subject, bt_run *run, bt_cost_visit *visit,
                               void *context, bt_error *error);
    bt_status (*list_with_costs)(const bt_subject *subject, bt_run *run, bt_costed_visit *visit,
                                 void *context, bt_error *error);

    /* Only for exact cover. */
    bt_status (*count_each_option)(const bt_subject *subject, bt_run *run,
                                   bt_cover_option_visit *visit, void *context, bt_error *error);
} bt_subject_methods;

/* The clock would end each estimate at another probe. So that a seed repeats an estimate, this
 * turns its seconds into a number of tries that nearly any machine makes within them. */
static inline uint64_t bt_subject_tries_within(const bt_subject *subject, double seconds)
{
    assert(subject->tries_per_second > 0);
    double tries = seconds * subject->tries_per_second;
    return tries < 1e18 ? (uint64_t)tries + 1 : UINT64_MAX;
}

#endif
