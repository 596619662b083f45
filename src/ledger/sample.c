/* Chooses results from a ledger by selection sampling (Knuth's Algorithm S), after a first pass
 * that counts them. */
#include "ledger/sample.h"

#include "base/array.h"
#include "base/random.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct chooser {
    ledger_sample *sample;
    bt_random random;
    uint64_t unseen, unchosen, largest_unit;
    double seconds, largest;
} chooser;

static bt_status note_result(void *context, const ledger_result *result, bt_error *error)
{
    (void)error;
    chooser *self = context;
    if (self->sample->only_unchecked && !result->unchecked)
        return BT_OK;
    double size = self->sample->only_unchecked ? strtod(result->digits, NULL) : 0;
    if (size > self->largest) {
        self->largest = size;
        self->largest_unit = result->unit;
    }
    self->unseen++;
    self->seconds += result->seconds;
    return BT_OK;
}

static bt_status consider_result(void *context, const ledger_result *result, bt_error *error)
{
    chooser *self = context;
    ledger_sample *made = self->sample;
    if (made->only_unchecked && !result->unchecked)
        return BT_OK;
    bool chosen = self->unseen && bt_random_next(&self->random) % self->unseen-- < self->unchosen;
    self->unchosen -= chosen;
    if (!chosen && !result->altered && result->unit != self->largest_unit)
        return BT_OK;
    BT_TRY(BT_RESERVE(made->results, made->capacity, made->length + 1, error));
    ledger_result *copy = &made->results[made->length++];
    *copy = *result;
    return (copy->digits = strdup(result->digits)) ? BT_OK : bt_fail_memory(error);
}

bt_status ledger_sample_choose(ledger_sample *self, ledger *from, const bt_run *run,
                               bt_error *error)
{
    assert(!self->length && !self->next);
    chooser state = {.sample = self, .random = {self->seed}, .largest_unit = UINT64_MAX};
    BT_TRY(ledger_each_result(from, run, note_result, &state, error));
    double share =
        state.seconds > self->seconds ? self->seconds / state.seconds : self->seconds > 0;
    self->recorded = state.unseen;
    state.unchosen = bt_max((size_t)(share * (double)self->recorded), self->fewest);
    return ledger_each_result(from, run, consider_result, &state, error);
}

void ledger_sample_close(ledger_sample *self)
{
    for (size_t i = 0; i < self->length; i++)
        free((char *)self->results[i].digits);
    free(self->results);
}

bool ledger_sample_next(void *sample, uint64_t units, uint64_t *unit)
{
    (void)units;
    ledger_sample *self = sample;
    if (self->next == self->length)
        return false;
    *unit = self->results[self->next++].unit;
    return true;
}

static int compare_with_result(const void *unit, const void *with)
{
    uint64_t one = *(const uint64_t *)unit, other = ((const ledger_result *)with)->unit;
    return (one > other) - (one < other);
}

const ledger_result *ledger_sample_find(const ledger_sample *self, uint64_t unit)
{
    return bsearch(&unit, self->results, self->length, sizeof *self->results, compare_with_result);
}
