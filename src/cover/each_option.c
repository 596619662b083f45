/* Counts the solutions that have each option. Within a part, that takes two passes over a diagram
 * if there is one. Otherwise it lists the solutions, or counts once for each option if they are too
 * many. An option's count in its part is then multiplied by the counts of the other parts. */
#include "cover/query.h"

#include "base/array.h"
#include "cover/sweep/paths.h"

#include <stdlib.h>

enum { BYTES_PER_OPTION = 220, FORCED = BT_COVER_MAX + 1 };

typedef struct option_counts {
    bt_cover_query query;
    bt_count **counts; /* by option of the instance: its count within its part */
    uint32_t *part_of; /* by option: one more than its part, or FORCED, or 0 if it is ruled out */
    struct part_totals {
        bt_count *own, *others; /* the second is the product of the other parts' */
    } * totals;
    size_t part; /* the next */
    bt_count *total, *product;
} option_counts;

static bool tally_options(void *tallies, const bt_choice *options, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((uint64_t *)tallies)[options[i] - 1]++;
    return true;
}

static bt_status count_by_listing(bt_part_query *query, bt_count *const *counts, bt_error *error)
{
    uint64_t *tallies = calloc(query->index.options, sizeof *tallies);
    bt_solution_sink sink = {.visit = tally_options, .context = tallies};
    bt_status status = tallies ? bt_part_query_search(query, sink, NULL, NULL, NULL, error)
                               : bt_fail_memory(error);
    for (size_t option = 0; option < query->index.options && status == BT_OK; option++)
        bt_count_set(counts[option], tallies[option]);
    free(tallies);
    return status;
}

static bt_status count_one_by_one(bt_part_query *query, bt_count *const *counts, bt_error *error)
{
    bt_cover_state state;
    bt_status status = bt_cover_state_open(&state, &query->index, error);
    for (uint32_t option = 0; option < query->index.options && status == BT_OK; option++) {
        if (!bt_cover_is_live(&state, option))
            continue;
        bt_cover_choose(&state, option, true);
        status = bt_cover_count_rest(query, &state, bt_cover_cost_of(query->cover, option),
                                     counts[option], error);
        bt_cover_restore(&state, 0);
        bt_cover_unchoose(&state, option);
    }
    bt_cover_state_close(&state);
    return status;
}

static bt_status count_in_part(bt_part_query *query, bt_count *total, bt_count *const *counts,
                               bt_error *error)
{
    uint64_t before = query->progress->done;
    size_t options = query->index.options;
    BT_TRY(bt_part_query_count_paths(query, total, error));
    if (!bt_count_clipped(total))
        return BT_END;
    if (query->has_diagram) {
        bt_status status =
            bt_diagram_count_each_option(&query->diagram, query->progress, counts, options, error);
        if (!bt_part_query_drops_diagram(query, status))
            return status;
    }
    bool lists = query->method.memo != BT_COVER_FULL_MEMO &&
                 bt_count_clipped(total) / options < 1000 + (query->progress->done - before) / 4;
    return (lists ? count_by_listing : count_one_by_one)(query, counts, error);
}

static bt_status make_counts(option_counts *self, const bt_cover_part *part, bt_count **own,
                             bt_error *error)
{
    for (size_t option = 0; option < part->cover->option_count; option++) {
        size_t origin = (size_t)bt_cover_part_origin(part, (bt_choice)option + 1) - 1;
        self->part_of[origin] = (uint32_t)self->part + 1;
        if (!(own[option] = self->counts[origin] = bt_count_new()))
            return bt_fail_memory(error);
    }
    struct part_totals *totals = &self->totals[self->part];
    if (!(totals->own = bt_count_new()) || !(totals->others = bt_count_new()))
        return bt_fail_memory(error);
    bt_count_set(totals->others, 1);
    return BT_OK;
}

static bt_status count_part(void *context, const bt_cover_part *part, bt_part_query *query,
                            bt_error *error)
{
    option_counts *self = context;
    bt_count **own = (bt_count **)calloc(part->cover->option_count, sizeof(bt_count *));
    bt_status status = own ? make_counts(self, part, own, error) : bt_fail_memory(error);
    if (status == BT_OK)
        status = count_in_part(query, self->totals[self->part++].own, own, error);
    free((void *)own);
    return status;
}

static bt_status visit_options(option_counts *self, bool any, bt_cover_option_visit *visit,
                               void *context, bt_error *error)
{
    for (size_t option = 0; option < self->query.cover->option_count; option++) {
        size_t part = self->part_of[option];
        bt_count_set(self->product, 0);
        if (any && part == FORCED)
            BT_TRY(bt_count_add(self->product, self->total, error));
        else if (any && part)
            BT_TRY(bt_count_add_product(self->product, self->totals[part - 1].others,
                                        self->counts[option], error));
        BT_TRY(option % 256 ? BT_OK : bt_progress_poll(&self->query.progress, error));
        if (!visit(context, option + 1, self->product))
            return bt_fail_stopped(error);
    }
    return BT_OK;
}

/* Gives each part the product of the totals before it, and then of those after it too. */
static bt_status multiply_totals(option_counts *self, bt_error *error)
{
    for (size_t pass = 0; pass < 2; pass++) {
        bt_count_set(self->total, 1);
        for (size_t i = 0; i < self->part; i++) {
            struct part_totals *own = &self->totals[pass ? self->part - 1 - i : i];
            BT_TRY(bt_progress_poll(&self->query.progress, error));
            BT_TRY(bt_count_multiply(own->others, self->total, error));
            BT_TRY(bt_count_multiply(self->total, own->own, error));
        }
    }
    return BT_OK;
}

static bt_status count_each_option(option_counts *self, bt_cover_option_visit *visit, void *context,
                                   bt_error *error)
{
    bt_cover_query *query = &self->query;
    size_t options = query->cover->option_count + 1, bytes = options * BYTES_PER_OPTION;
    if (bytes > query->memory)
        return bt_fail_budget(error, bytes);
    query->memory -= bytes;
    BT_TRY(bt_cover_query_divide(query, (bt_cover_division){0}, error));
    self->counts = (bt_count **)calloc(options, sizeof(bt_count *));
    self->part_of = calloc(options, sizeof *self->part_of);
    self->totals = calloc(query->parts.count + 1, sizeof *self->totals);
    if (!self->counts || !self->part_of || !self->totals || !(self->total = bt_count_new()) ||
        !(self->product = bt_count_new()))
        return bt_fail_memory(error);
    for (size_t i = 0; i < query->parts.forced.length; i++)
        self->part_of[query->parts.forced.items[i] - 1] = FORCED;
    bt_status status = bt_cover_query_each_part(query, count_part, self, error);
    BT_TRY(status == BT_OK ? multiply_totals(self, error) : status == BT_END ? BT_OK : status);
    return visit_options(self, status == BT_OK, visit, context, error);
}

bt_status bt_cover_count_each_option(const bt_cover *cover, bt_run *run,
                                     bt_cover_option_visit *visit, void *context, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    option_counts self = {0};
    bt_status status = bt_cover_query_open(&self.query, cover, &settings, error);
    if (status == BT_OK)
        status = count_each_option(&self, visit, context, error);
    for (size_t option = 0; self.counts && option < cover->option_count; option++)
        bt_count_free(self.counts[option]);
    for (size_t part = 0; self.totals && part < self.query.parts.count; part++) {
        bt_count_free(self.totals[part].own);
        bt_count_free(self.totals[part].others);
    }
    free((void *)self.counts);
    free(self.totals);
    free(self.part_of);
    bt_count_free(self.total);
    bt_count_free(self.product);
    return bt_cover_query_close(&self.query, status);
}
