/* Counts the solutions of an instance, in all or by cost, and estimates that count. */
#include "cover/costs.h"
#include "cover/query.h"
#include "estimate/estimate.h"

static bt_status count(const bt_cover *cover, const bt_settings *settings, bt_pilot_run *made,
                       bt_error *error)
{
    bt_cover_query query;
    bt_status status = bt_cover_query_open(&query, cover, settings, error);
    if (status == BT_OK)
        status = bt_cover_query_divide(&query, (bt_cover_division){0}, error);
    if (status == BT_OK)
        status = bt_cover_query_count(&query, settings->limit, made->solutions, error);
    made->tries = query.progress.done + query.parts.forced.length;
    made->remembers = query.remembers || query.parts.count > 1;
    return bt_settings_conclude(settings, bt_cover_query_close(&query, status), made->solutions);
}

bt_status bt_cover_count(const bt_cover *cover, bt_run *run, bt_count *total, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    return count(cover, &settings, &(bt_pilot_run){.solutions = total}, error);
}

static bt_status try_counting(const bt_problem *problem, const bt_settings *settings,
                              bt_pilot_run *pilot, bt_error *error)
{
    bt_settings whole = *settings;
    whole.has_cost_limits = whole.optimal = false;
    return count(problem->rules, &whole, pilot, error);
}

bt_status bt_cover_estimate(const bt_cover *cover, const bt_probing *probing, bt_run *run,
                            bt_estimate *estimate, bt_error *error)
{
    bt_problem problem = bt_cover_problem(cover);
    return bt_estimate_with(&problem, try_counting, probing, run, estimate, error);
}

/* --- By cost --- */

typedef struct convolution {
    bt_cover_query query;
    bt_histogram so_far, part, next;
    bt_count *product;
} convolution;

static bt_status add_products(convolution *self, size_t row, bt_error *error)
{
    bt_count first = bt_histogram_count(&self->so_far, row);
    for (size_t other = 0; other < self->part.rows; other++) {
        bt_count second = bt_histogram_count(&self->part, other);
        bt_count_set(self->product, 0);
        BT_TRY(bt_count_add_product(self->product, &first, &second, error));
        BT_TRY(bt_histogram_add(&self->next,
                                bt_histogram_cost(&self->so_far, row) +
                                    bt_histogram_cost(&self->part, other),
                                self->product, error));
    }
    size_t bytes = bt_histogram_bytes(&self->so_far) + bt_histogram_bytes(&self->part) +
                   2 * bt_histogram_bytes(&self->next);
    return bytes > self->query.memory ? bt_fail_budget(error, bytes)
                                      : bt_progress_poll(&self->query.progress, error);
}

/* A part that has only its cheapest solutions has one cost, which is its ceiling. */
static bt_status count_part(convolution *self, bt_part_query *query, bt_error *error)
{
    bt_histogram_close(&self->part);
    if (!self->query.optimal)
        return bt_part_query_count_by_cost(query, &self->part, error);
    BT_TRY(bt_part_query_count(query, 0, self->product, error));
    return bt_histogram_add(&self->part, query->window.ceiling, self->product, error);
}

static bt_status convolve(void *context, const bt_cover_part *part, bt_part_query *query,
                          bt_error *error)
{
    (void)part;
    convolution *self = context;
    BT_TRY(count_part(self, query, error));
    for (size_t row = 0; row < self->so_far.rows; row++)
        BT_TRY(add_products(self, row, error));
    bt_histogram_close(&self->so_far);
    self->so_far = self->next;
    self->next = (bt_histogram){0};
    return self->so_far.rows ? bt_histogram_sort(&self->so_far, error) : BT_END;
}

static bt_status count_by_cost(convolution *self, bt_cost_visit *visit, void *context,
                               bt_error *error)
{
    bt_cover_query *query = &self->query;
    BT_TRY(bt_cover_check_whole_costs(query->cover, error));
    BT_TRY(bt_cover_query_divide(query, (bt_cover_division){0}, error));
    BT_TRY(bt_histogram_add_one(&self->so_far, query->parts.forced_cost, error));
    BT_TRY(bt_cover_query_each_part(query, convolve, self, error));
    for (size_t row = 0; row < self->so_far.rows; row++) {
        bt_count solutions = bt_histogram_count(&self->so_far, row);
        if (!visit(context, bt_histogram_cost(&self->so_far, row), &solutions))
            return bt_fail_stopped(error);
    }
    return BT_OK;
}

bt_status bt_cover_count_by_cost(const bt_cover *cover, bt_run *run, bt_cost_visit *visit,
                                 void *context, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    convolution self = {.product = bt_count_new()};
    bt_status status = bt_cover_query_open(&self.query, cover, &settings, error);
    if (status == BT_OK)
        status = self.product ? count_by_cost(&self, visit, context, error) : bt_fail_memory(error);
    bt_histogram_close(&self.so_far);
    bt_histogram_close(&self.part);
    bt_histogram_close(&self.next);
    bt_count_free(self.product);
    return bt_cover_query_close(&self.query, status == BT_END ? BT_OK : status);
}
