/* Draws ranks by rejection, each from a random stream of its own, and passes on the samples. */
#include "run/sampling.h"

#include "base/array.h"
#include "base/hash.h"
#include "run/solution_sink.h"

#include <assert.h>
#include <stdlib.h>

enum { MOST_DRAWS = 1 << 18, VISITS_PER_POLL = 256 };

static bt_count draw_below(const bt_count *total, bt_random *random, bt_limb *limbs)
{
    size_t top = total->length - 1;
    int spare_bits = __builtin_clzll(total->limbs[top]);
    for (;;) {
        for (size_t i = 0; i <= top; i++)
            limbs[i] = bt_random_next(random);
        limbs[top] >>= spare_bits;
        bt_count rank = bt_count_of_row(limbs, total->length);
        if (bt_count_compare(&rank, total) < 0)
            return rank;
    }
}

static int compare_ranks(const void *first, const void *second)
{
    return bt_count_compare(&((const bt_draw *)first)->rank, &((const bt_draw *)second)->rank);
}

bt_status bt_draw_batch_rank(bt_draw_batch *batch, const bt_count *total, uint64_t seed,
                             bt_error *error)
{
    assert(bt_count_clipped(total) > 0 && batch->count > 0);
    free(batch->limbs);
    if (!(batch->limbs = calloc(batch->count * total->length, sizeof *batch->limbs)))
        return bt_fail_memory(error);
    for (size_t i = 0; i < batch->count; i++) {
        bt_random random = {bt_hash_word(bt_hash_word(seed) + batch->draws[i].number)};
        batch->draws[i].rank = draw_below(total, &random, batch->limbs + i * total->length);
    }
    qsort(batch->draws, batch->count, sizeof *batch->draws, compare_ranks);
    return BT_OK;
}

static void sort_by_number(bt_draw_batch *batch, uint64_t first)
{
    for (size_t i = 0; i < batch->count; i++)
        while (batch->draws[i].number != first + i) {
            bt_draw moved = batch->draws[i], *home = &batch->draws[moved.number - first];
            batch->draws[i] = *home;
            *home = moved;
        }
}

static bt_status run_batch(const bt_sampler *sampler, bt_draw_batch *batch, uint64_t first,
                           const bt_settings *settings, bt_costed_visit *visit, void *context,
                           bt_error *error)
{
    for (size_t i = 0; i < batch->count; i++) {
        bt_draw *draw = &batch->draws[i];
        *draw = (bt_draw){.solution = draw->solution, .number = first + i};
        draw->solution.length = 0;
    }
    BT_TRY(sampler->fill(sampler->context, batch, error));
    sort_by_number(batch, first);
    for (size_t i = 0; i < batch->count; i++) {
        const bt_draw *draw = &batch->draws[i];
        BT_TRY(i % VISITS_PER_POLL ? BT_OK : bt_settings_poll(settings, error));
        if (!visit(context, draw->solution.items, draw->solution.length, draw->cost))
            return bt_fail_stopped(error);
    }
    return BT_OK;
}

static void free_solutions(bt_draw *draws, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(draws[i].solution.items);
        draws[i].solution = (bt_choices){0};
    }
}

bt_status bt_sampler_run(const bt_sampler *sampler, uint64_t samples, const bt_settings *settings,
                         bt_costed_visit *visit, void *context, bt_error *error)
{
    size_t fit = sampler->memory / (sizeof(bt_draw) + sampler->draw_bytes);
    size_t most = bt_max(bt_min(bt_min(samples, MOST_DRAWS), fit), 1);
    bt_draw_batch batch = {.draws = calloc(most, sizeof *batch.draws)};
    if (!batch.draws)
        return bt_fail_memory(error);
    bt_status status = BT_OK;
    for (uint64_t first = 0; first < samples && status == BT_OK; first += batch.count) {
        batch.count = bt_min(samples - first, most);
        status = run_batch(sampler, &batch, first, settings, visit, context, error);
        if (status == BT_OUT_OF_MEMORY && sampler->shrinks && batch.count > 1) {
            free_solutions(batch.draws, most);
            most = bt_max(batch.count / 4, 1);
            batch.count = 0;
            status = BT_OK;
        }
    }
    free_solutions(batch.draws, most);
    free(batch.draws);
    free(batch.limbs);
    return status;
}
