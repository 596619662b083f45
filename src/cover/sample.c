/* Draws solutions uniformly. The parts are independent, so each gets a random rank of its own in
 * every draw. */
#include "base/hash.h"
#include "cover/costs.h"
#include "cover/query.h"
#include "cover/sweep/paths.h"
#include "cover/unrank.h"

#include <stdlib.h>

typedef struct cover_sampler {
    bt_cover_query query;
    uint64_t seed;
    bt_draw_batch *batch;
    bt_count *total; /* of one part */
} cover_sampler;

static bt_status unrank_part(cover_sampler *self, const bt_cover_part *part, bt_part_query *query,
                             size_t *lengths, bt_error *error)
{
    bt_draw *draws = self->batch->draws;
    size_t count = self->batch->count;
    for (size_t i = 0; i < count; i++)
        lengths[i] = draws[i].solution.length;
    BT_TRY(query->has_diagram
               ? bt_diagram_unrank(&query->diagram, query->progress, draws, count, error)
               : bt_cover_unrank(query, self->total, draws, count, error));
    for (size_t i = 0; i < count; i++)
        for (size_t at = lengths[i]; at < draws[i].solution.length; at++)
            draws[i].solution.items[at] = bt_cover_part_origin(part, draws[i].solution.items[at]);
    return BT_OK;
}

static bt_status sample_part(void *context, const bt_cover_part *part, bt_part_query *query,
                             bt_error *error)
{
    cover_sampler *self = context;
    BT_TRY(bt_part_query_count_paths(query, self->total, error));
    if (!bt_count_clipped(self->total))
        return BT_END;
    uint64_t seed = bt_hash_word(self->seed) + (uint64_t)(part - self->query.parts.parts);
    BT_TRY(bt_draw_batch_rank(self->batch, self->total, seed, error));
    size_t *lengths = calloc(self->batch->count, sizeof *lengths);
    bt_status status =
        lengths ? unrank_part(self, part, query, lengths, error) : bt_fail_memory(error);
    free(lengths);
    return status;
}

static bt_status fill(void *context, bt_draw_batch *batch, bt_error *error)
{
    cover_sampler *self = context;
    const bt_choices *forced = &self->query.parts.forced;
    self->batch = batch;
    BT_TRY(bt_cover_query_each_part(&self->query, sample_part, self, error));
    for (bt_draw *draw = batch->draws; draw < batch->draws + batch->count; draw++) {
        BT_TRY(draw->number % 256 ? BT_OK : bt_progress_poll(&self->query.progress, error));
        BT_TRY(
            bt_cover_part_add_origins(NULL, forced->items, forced->length, &draw->solution, error));
        bt_choices_sort(&draw->solution);
        draw->cost = bt_cover_cost(self->query.cover, draw->solution.items, draw->solution.length);
    }
    return BT_OK;
}

/* A batch gets at most a quarter of the memory. */
static bt_status sample(cover_sampler *self, uint64_t samples, bt_costed_visit *visit,
                        void *context, bt_error *error)
{
    bt_cover_query *query = &self->query;
    size_t draw_bytes = 2 * sizeof(bt_choice) * (bt_cover_most_options(query->cover) + 8) +
                        query->cover->option_count / 8;
    size_t each = draw_bytes + sizeof(bt_draw), quarter = query->memory / 4;
    bt_sampler sampler = {.context = self,
                          .fill = fill,
                          .draw_bytes = draw_bytes,
                          .memory = samples < quarter / each ? (size_t)samples * each : quarter};
    query->memory -= sampler.memory;
    BT_TRY(bt_cover_query_divide(query, (bt_cover_division){0}, error));
    return bt_sampler_run(&sampler, samples, &query->settings, visit, context, error);
}

bt_status bt_cover_sample(const bt_cover *cover, uint64_t samples, uint64_t seed, bt_run *run,
                          bt_costed_visit *visit, void *context, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    cover_sampler self = {.seed = seed, .total = bt_count_new()};
    bt_status status = bt_cover_query_open(&self.query, cover, &settings, error);
    if (status == BT_OK)
        status = self.total ? sample(&self, samples, visit, context, error) : bt_fail_memory(error);
    bt_count_free(self.total);
    return bt_cover_query_close(&self.query, status);
}
