/* Sums a shard's recorded results, and hands out the units that are missing. The recorded ones are
 * kept as sorted, disjoint stretches, which are few since units are done in order. */
#include "ledger/resume_state.h"

#include "base/array.h"

#include <assert.h>
#include <stdlib.h>

bt_status resume_state_open(resume_state *self, shard part, uint64_t all_units, bt_error *error)
{
    *self = (resume_state){.part = part,
                           .units = shard_size(part, all_units),
                           .sum = bt_count_new(),
                           .scratch = bt_count_new()};
    return self->sum && self->scratch ? BT_OK : bt_fail_memory(error);
}

void resume_state_close(resume_state *self)
{
    bt_count_free(self->sum);
    bt_count_free(self->scratch);
    free(self->recorded);
}

bt_status resume_state_add(resume_state *self, const bt_count *result, double seconds,
                           bt_error *error)
{
    BT_TRY(bt_count_add(self->sum, result, error));
    self->done++;
    self->seconds += seconds;
    return BT_OK;
}

static bt_status take_result(void *context, const ledger_result *result, bt_error *error)
{
    resume_state *self = context;
    uint64_t round = result->unit / self->part.count;
    if (result->altered)
        return ledger_fail_altered(self->source, result->unit, error);
    self->unchecked += result->unchecked;
    if (shard_unit(self->part, round) != result->unit)
        return BT_OK;
    assert(!self->recorded_count || self->recorded[self->recorded_count - 1].end <= round);
    if (!self->recorded_count || self->recorded[self->recorded_count - 1].end < round) {
        BT_TRY(
            BT_RESERVE(self->recorded, self->recorded_capacity, self->recorded_count + 1, error));
        self->recorded[self->recorded_count++].first = round;
    }
    self->recorded[self->recorded_count - 1].end = round + 1;
    BT_TRY(bt_count_parse(self->scratch, result->digits, error));
    return resume_state_add(self, self->scratch, result->seconds, error);
}

bt_status resume_state_read(resume_state *self, ledger *from, const bt_run *run, bt_error *error)
{
    assert(!self->done && !self->next_round);
    self->source = from;
    return ledger_each_result(from, run, take_result, self, error);
}

bool resume_state_next(resume_state *self, uint64_t *unit)
{
    if (self->next_stretch < self->recorded_count &&
        self->recorded[self->next_stretch].first == self->next_round)
        self->next_round = self->recorded[self->next_stretch++].end;
    if (self->next_round == self->units)
        return false;
    *unit = shard_unit(self->part, self->next_round++);
    return true;
}

bt_status resume_state_divide(resume_state *self, uint32_t divisor, bt_error *error)
{
    assert(self->part.count == 1);
    assert(divisor == 1 || self->done == self->units);
    if (!bt_count_divide(self->sum, divisor))
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT,
                   "the units do not add up to a multiple of %u, so one of them is wrong; "
                   "'backtrack verify --sample all' finds it",
                   divisor);
}
