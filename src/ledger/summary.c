/* Reads a ledger once, and finds the gaps between the units that it has. */
#include "ledger/summary.h"

#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>

static void add_gap(gaps *self, uint64_t first, uint64_t end)
{
    assert(first <= end);
    self->missing += end - first;
    if (self->length && self->items[self->length - 1].end == first)
        self->items[self->length - 1].end = end;
    else if (first < end && self->length < GAPS_KEPT)
        self->items[self->length++] = (stretch){first, end};
}

static bt_status take_run(void *context, const ledger_run *run, bt_error *error)
{
    (void)error;
    ledger_summary *self = context;
    self->threads = run->threads;
    self->shards = run->part.count > 1 ? run->part.count : self->shards;
    return BT_OK;
}

static void find_missing_units(ledger_summary *self)
{
    uint64_t first = 0;
    for (size_t i = 0; i < self->known.recorded_count; first = self->known.recorded[i++].end)
        add_gap(&self->missing_units, first, self->known.recorded[i].first);
    add_gap(&self->missing_units, first, self->known.units);
}

static bt_status find_missing_shards(ledger_summary *self, bt_error *error)
{
    const resume_state *known = &self->known;
    uint64_t *done = calloc(self->shards + 1, sizeof *done);
    if (!done)
        return bt_fail_memory(error);
    for (size_t i = 0; self->shards && i < known->recorded_count; i++)
        for (uint64_t unit = known->recorded[i].first; unit < known->recorded[i].end; unit++)
            done[shard_of(unit, self->shards)]++;
    for (uint64_t index = 0; index < self->shards; index++)
        if (done[index] < shard_size((shard){index, self->shards}, known->units))
            add_gap(&self->missing_shards, index, index + 1);
    free(done);
    return BT_OK;
}

bool ledger_summary_is_complete(const ledger_summary *self)
{
    return self->known.done == self->known.units;
}

bt_status ledger_summary_open(ledger_summary *self, ledger *records, const bt_run *run,
                              bt_error *error)
{
    *self = (ledger_summary){.records = records};
    const ledger_problem *problem = &self->records->problem;
    BT_TRY(resume_state_open(&self->known, (shard){0, 1}, problem->units, error));
    BT_TRY(resume_state_read(&self->known, self->records, run, error));
    BT_TRY(ledger_each_run(self->records, take_run, self, error));
    find_missing_units(self);
    assert(self->known.done + self->missing_units.missing == self->known.units);
    BT_TRY(find_missing_shards(self, error));
    if (!ledger_summary_is_complete(self) && problem->divisor > 1)
        return BT_OK;
    BT_TRY(resume_state_divide(&self->known, problem->divisor, error));
    return (self->digits = bt_count_to_text(self->known.sum)) ? BT_OK : bt_fail_memory(error);
}

void ledger_summary_close(ledger_summary *self)
{
    resume_state_close(&self->known);
    free(self->digits);
}

double ledger_summary_seconds_left(const ledger_summary *self)
{
    const resume_state *known = &self->known;
    if (!known->done)
        return known->units ? -1 : 0;
    return known->seconds / (double)known->done * (double)(known->units - known->done);
}
