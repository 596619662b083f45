/* Exact cover, with colours and multiplicities, as in Knuth's The Art of Computer Programming,
 * section 7.2.2.1.
 *
 * A solution is a set of options. It uses each primary item within its bounds. It uses a secondary
 * item at most once, or any number of times with one colour. Items count from 0 and options from 1,
 * in the order added. Any number of threads may use an instance that none of them changes. */
#ifndef BACKTRACK_COVER_H
#define BACKTRACK_COVER_H

#include <backtrack/estimate.h>
#include <backtrack/units.h>

#include <stdio.h>

BT_BEGIN_API

/* Of items, and of options. */
enum { BT_COVER_MAX = 500000000 };

/* --- Instances. A call that fails changes nothing. --- */

typedef struct bt_cover bt_cover;

bt_status bt_cover_new(bt_cover **cover, bt_error *error);
void bt_cover_free(bt_cover *cover);

/* Names are copied, and must differ. `item` gets the new item's number, and may be NULL. A `most`
 * of UINT64_MAX sets no limit. */
bt_status bt_cover_add_primary(bt_cover *cover, const char *name, uint64_t least, uint64_t most,
                               size_t *item, bt_error *error);
bt_status bt_cover_add_secondary(bt_cover *cover, const char *name, size_t *item, bt_error *error);

typedef struct bt_cover_use {
    size_t item;
    const char *colour; /* NULL for none; only a secondary item may have one */
} bt_cover_use;

/* An option without a primary item takes a number, but is in no solution. */
bt_status bt_cover_add_option(bt_cover *cover, const bt_cover_use *uses, size_t count,
                              bt_error *error);

/* A solution costs the sum of its options' costs. An instance has costs once any option is given
 * one, and the others cost 0. A cost is from -1e100 to 1e100. */
bt_status bt_cover_set_cost(bt_cover *cover, size_t option, double cost, bt_error *error);

/* Makes a copy whose solutions are those that have all the options `with`, and none of those
 * `without`. Options keep their numbers. In the copy, an option of the first kind has one more
 * item, which no other option has, and one of the second kind is empty. */
bt_status bt_cover_restrict(const bt_cover *cover, const bt_choice *with, size_t with_count,
                            const bt_choice *without, size_t without_count, bt_cover **restricted,
                            bt_error *error);

size_t bt_cover_item_count(const bt_cover *cover);
size_t bt_cover_option_count(const bt_cover *cover);
bool bt_cover_find_item(const bt_cover *cover, const char *name, size_t *item);
/* Texts are valid until the instance changes. Out of range, these give NULL, 0, and SIZE_MAX for
 * the item. */
const char *bt_cover_item_name(const bt_cover *cover, size_t item);
size_t bt_cover_option_length(const bt_cover *cover, size_t option);
bt_cover_use bt_cover_option_use(const bt_cover *cover, size_t option, size_t index);

bool bt_cover_has_costs(const bt_cover *cover);
/* 0 out of range. */
double bt_cover_option_cost(const bt_cover *cover, size_t option);

/* Whether some primary item is in fewer options than it needs, from the start or once the forced
 * options are chosen. If so, there is no solution, and it names the item and those options. */
bool bt_cover_explain(const bt_cover *cover, char *text, size_t size);

/* --- Knuth's DLX format (docs/cover.md) --- */

/* `name` is for messages. `warn` may be NULL. */
typedef void bt_cover_warning(void *context, const char *message);
bt_status bt_cover_read(FILE *file, const char *name, bt_cover_warning *warn, void *context,
                        bt_cover **cover, bt_error *error);

/* --- Searching --- */

/* The plain rules: a choice is an option of the item that has the fewest to spare. `cover` must
 * outlive them. */
bt_problem bt_cover_problem(const bt_cover *cover);

/* As the functions on a bt_problem, by the fast paths, and with the same settings for costs. A
 * solution is its options' numbers, ascending. Any question about costs but bt_cover_solve without
 * limits needs whole costs, whose sums stay within 2^53. */
bt_status bt_cover_count(const bt_cover *cover, bt_run *run, bt_count *total, bt_error *error);
bt_status bt_cover_count_by_cost(const bt_cover *cover, bt_run *run, bt_cost_visit *visit,
                                 void *context, bt_error *error);
bt_status bt_cover_units(const bt_cover *cover, uint64_t wanted, bt_run *run, bt_units **units,
                         bt_error *error);
bt_status bt_cover_list(const bt_cover *cover, bt_run *run, bt_solution_visit *visit, void *context,
                        bt_error *error);
bt_status bt_cover_list_with_costs(const bt_cover *cover, bt_run *run, bt_costed_visit *visit,
                                   void *context, bt_error *error);
bt_status bt_cover_sample(const bt_cover *cover, uint64_t samples, uint64_t seed, bt_run *run,
                          bt_costed_visit *visit, void *context, bt_error *error);
bt_status bt_cover_solve(const bt_cover *cover, bt_run *run, bt_solution *solution,
                         bt_error *error);
bt_status bt_cover_estimate(const bt_cover *cover, const bt_probing *probing, bt_run *run,
                            bt_estimate *estimate, bt_error *error);

/* Hears of every option in turn, once all are counted, and of the number of solutions that have it.
 * Returning false ends the call with BT_CANCELLED. The run's limit on solutions does not apply. */
typedef bool bt_cover_option_visit(void *context, size_t option, const bt_count *solutions);
bt_status bt_cover_count_each_option(const bt_cover *cover, bt_run *run,
                                     bt_cover_option_visit *visit, void *context, bt_error *error);

BT_END_API

#endif
