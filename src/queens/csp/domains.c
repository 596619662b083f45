/* Forward checking on a residual board, as a problem that branches on the smallest domain.
 * Probes and the cutting of a count into units use it, so its order of choices can never change. */
#include "queens/csp/domains.h"

#include "base/array.h"
#include "search/knuth_probe.h"

#include <stdlib.h>
#include <string.h>

bt_status bt_domains_open(bt_domains *domains, const bt_residual *residual, bt_error *error)
{
    size_t words = 2 * residual->size * residual->words;
    *domains = (bt_domains){residual, calloc(words + 1, sizeof(uint64_t)),
                            calloc(2 * residual->words, sizeof(uint64_t)),
                            malloc(residual->diagonal_count + 1)};
    if (!domains->lines || !domains->open || !domains->unused)
        return bt_fail_memory(error);
    memcpy(domains->lines, residual->lines, words * sizeof(uint64_t));
    memset(domains->unused, 1, residual->diagonal_count);
    for (size_t i = 0; i < residual->size; i++)
        domains->open[residual->words + i / 64] = domains->open[i / 64] |= UINT64_C(1) << i % 64;
    return BT_OK;
}

void bt_domains_close(bt_domains *domains)
{
    free(domains->lines);
    free(domains->open);
    free(domains->unused);
}

static void finish(void *state)
{
    bt_domains_close(state);
    free(state);
}

static bt_status start(const void *rules, void **state, bt_error *error)
{
    if (!(*state = malloc(sizeof(bt_domains))))
        return bt_fail_memory(error);
    bt_status status = bt_domains_open(*state, rules, error);
    if (status != BT_OK)
        finish(*state);
    return status;
}

static bt_status choices(void *state, bt_choices *list, bt_error *error)
{
    const bt_domains *self = state;
    size_t size = self->residual->size, words = self->residual->words, fewest = SIZE_MAX, best = 0;
    for (size_t line = 0; line < 2 * size; line++) {
        size_t side = line >= size, index = line - side * size;
        size_t count = bt_domains_is_open(self, side, index, words)
                           ? bt_domains_count(self, side, index, words)
                           : SIZE_MAX;
        best = count < fewest ? line : best;
        fewest = bt_min(count, fewest);
    }
    if (fewest == SIZE_MAX || !fewest)
        return BT_OK;
    BT_TRY(BT_RESERVE(list->items, list->capacity, list->length + fewest, error));
    list->length += bt_domains_list(self, best >= size, best >= size ? best - size : best,
                                    list->items + list->length, words);
    return BT_OK;
}

static void flip(void *state, bt_choice square)
{
    bt_domains_flip(state, square, ((const bt_domains *)state)->residual->words);
}

static bt_status apply(void *state, bt_choice square, bt_verdict *verdict, bt_error *error)
{
    (void)verdict, (void)error;
    flip(state, square);
    return BT_OK;
}

static bool solved(void *state)
{
    const bt_domains *self = state;
    for (size_t word = 0; word < self->residual->words; word++)
        if (self->open[word])
            return false;
    return true;
}

bt_problem bt_residual_problem(const bt_residual *residual)
{
    return (bt_problem){.rules = residual,
                        .start = start,
                        .finish = finish,
                        .choices = choices,
                        .apply = apply,
                        .undo = flip,
                        .solved = solved,
                        .never_rejects = true,
                        .never_extends = true};
}

bt_status bt_residual_probe(const bt_residual *residual, double *nodes, bt_error *error)
{
    size_t probes = 1 + 256 / (residual->words * residual->words * residual->words);
    bt_problem problem = bt_residual_problem(residual);
    bt_state state;
    bt_knuth_probe probe = {.state = &state, .stop = NULL, .memory = SIZE_MAX};
    bt_random random = {0};
    bt_status status = bt_state_open(&state, &problem, error);
    *nodes = 0;
    for (size_t i = 0; i < probes && status == BT_OK; i++) {
        bt_sample sample;
        status = bt_knuth_probe_run(&probe, &random, &sample, error);
        *nodes += bt_magnitude_clipped(sample.nodes) / (double)probes;
    }
    bt_knuth_probe_close(&probe);
    bt_state_close(&state);
    return status;
}
