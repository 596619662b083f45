/* Lists the solutions of an instance. Unless costs select among them, that is one search of it as
 * it was given, so their order on one thread is that of the plain rules. */
#include "cover/costs.h"
#include "cover/query.h"

static bt_status list_all(bt_cover_query *query, bt_solution_sink sink, bt_error *error)
{
    bt_part_query whole;
    bt_status status =
        bt_part_query_open(&whole, query->cover, &query->progress, query->memory, error);
    if (status == BT_OK)
        status = bt_part_query_list(&whole, sink, error);
    bt_part_query_close(&whole);
    return status;
}

static bt_status list(bt_cover_query *query, bt_solution_sink sink, bt_error *error)
{
    if (!query->optimal && bt_cost_window_is_open(query->window))
        return list_all(query, sink, error);
    BT_TRY(bt_cover_query_divide(query, (bt_cover_division){.whole = true}, error));
    return bt_cover_query_list(query, sink, error);
}

bt_status bt_cover_list(const bt_cover *cover, bt_run *run, bt_solution_visit *visit, void *context,
                        bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    bt_cover_query query;
    bt_status status = bt_cover_query_open(&query, cover, &settings, error);
    if (status == BT_OK)
        status = list(
            &query, (bt_solution_sink){.limit = settings.limit, .visit = visit, .context = context},
            error);
    return bt_cover_query_close(&query, status);
}

typedef struct costed_listing {
    const bt_cover *cover;
    bt_costed_visit *visit;
    void *context;
} costed_listing;

static bool visit_with_cost(void *context, const bt_choice *options, size_t count)
{
    const costed_listing *self = context;
    return self->visit(self->context, options, count, bt_cover_cost(self->cover, options, count));
}

bt_status bt_cover_list_with_costs(const bt_cover *cover, bt_run *run, bt_costed_visit *visit,
                                   void *context, bt_error *error)
{
    return bt_cover_list(cover, run, visit_with_cost, &(costed_listing){cover, visit, context},
                         error);
}
