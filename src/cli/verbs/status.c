/* The verbs `status` and `merge`, which both end by saying how a ledger stands. */
#include "cli/verbs.h"

#include "base/array.h"
#include "cli/progress_bar.h"
#include "ledger/merge.h"
#include "ledger/resume_state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* Shards leave gaps all through the units, so few of those are worth telling. */
enum { GAPS_IN_TEXT = 8, UNIT_GAPS_IN_JSON = 10, GAPS_IN_JSON = 1000 };

/* The first of the stretches that are missing. */
typedef struct gaps {
    stretch items[GAPS_IN_JSON];
    size_t length;
    uint64_t missing; /* in all of them */
} gaps;

typedef struct status_report {
    ledger *records;
    resume_state known;
    uint64_t threads; /* of the last run */
    uint64_t shards;  /* as the last run of one had it; 0 if there was none */
    gaps lacking_units, lacking_shards;
    char *digits; /* NULL if a part has no sum that means anything */
} status_report;

static void add_gap(gaps *self, uint64_t first, uint64_t end)
{
    self->missing += end - first;
    if (self->length && self->items[self->length - 1].end == first)
        self->items[self->length - 1].end = end;
    else if (first < end && self->length < GAPS_IN_JSON)
        self->items[self->length++] = (stretch){first, end};
}

static bt_status take_run(void *context, const ledger_run *run, bt_error *error)
{
    (void)error;
    status_report *self = context;
    self->threads = run->threads;
    self->shards = run->part.count > 1 ? run->part.count : self->shards;
    return BT_OK;
}

static void find_lacking_units(status_report *self)
{
    uint64_t first = 0;
    for (size_t i = 0; i < self->known.recorded_count; first = self->known.recorded[i++].end)
        add_gap(&self->lacking_units, first, self->known.recorded[i].first);
    add_gap(&self->lacking_units, first, self->known.units);
}

static bt_status find_lacking_shards(status_report *self, bt_error *error)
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
            add_gap(&self->lacking_shards, index, index + 1);
    free(done);
    return BT_OK;
}

static bool is_complete(const status_report *self)
{
    return self->known.done == self->known.units;
}

static bt_status find_status_report(status_report *self, const bt_run *run, bt_error *error)
{
    const ledger_problem *problem = &self->records->problem;
    BT_TRY(resume_state_open(&self->known, (shard){0, 1}, problem->units, error));
    BT_TRY(resume_state_read(&self->known, self->records, run, error));
    BT_TRY(ledger_each_run(self->records, take_run, self, error));
    find_lacking_units(self);
    BT_TRY(find_lacking_shards(self, error));
    if (!is_complete(self) && problem->divisor > 1)
        return BT_OK;
    BT_TRY(resume_state_divide(&self->known, problem->divisor, error));
    return (self->digits = bt_count_to_text(self->known.sum)) ? BT_OK : bt_fail_memory(error);
}

/* Of one thread, if the units that are left cost what those done did. Negative if none is done. */
static double seconds_left(const resume_state *known)
{
    if (!known->done)
        return known->units ? -1 : 0;
    return known->seconds / (double)known->done * (double)(known->units - known->done);
}

/* --- Writing --- */

static json_t *gaps_json(const gaps *list, size_t most)
{
    json_t *pairs = json_array();
    for (const stretch *at = list->items; at < list->items + bt_min(list->length, most); at++)
        if (json_array_append_new(
                pairs, json_pack("[II]", (json_int_t)at->first, (json_int_t)at->end - 1))) {
            json_decref(pairs);
            return NULL;
        }
    return pairs;
}

/* In eighths, which print exactly and briefly. */
static json_t *seconds_json(double seconds)
{
    return seconds < 0 ? json_null()
                       : json_real((double)(int64_t)(seconds < 1e17 ? seconds * 8 : 8e17) / 8);
}

static void write_json(const status_report *self, output *out)
{
    const ledger_problem *problem = &self->records->problem;
    double left = seconds_left(&self->known);
    output_json(
        out,
        json_pack("{s:I, s:I, s:s?, s:b, s:s, s:s, s:b, s:o, s:o, s:o, s:o, s:I, s:o, s:I}",
                  "units", (json_int_t)problem->units, "done", (json_int_t)self->known.done,
                  "count", self->digits, "complete", is_complete(self), "subject", problem->subject,
                  "scheme", problem->scheme, "running", self->records->file.held, "thread_seconds",
                  seconds_json(self->known.seconds), "thread_seconds_left", seconds_json(left),
                  "seconds_left", seconds_json(left / (double)bt_max(self->threads, 1)), "missing",
                  gaps_json(&self->lacking_units, UNIT_GAPS_IN_JSON), "shards",
                  (json_int_t)self->shards, "missing_shards",
                  gaps_json(&self->lacking_shards, GAPS_IN_JSON), "unchecked",
                  (json_int_t)self->known.unchecked));
}

static void write_gaps(output *out, const char *name, const gaps *list)
{
    uint64_t shown = 0;
    output_print(out, "missing  %s%s", name, list->missing > 1 ? "s" : "");
    for (const stretch *at = list->items; at < list->items + bt_min(list->length, GAPS_IN_TEXT);
         at++) {
        output_print(out, "%s%" PRIu64, shown ? ", " : " ", at->first);
        if (at->end > at->first + 1)
            output_print(out, "-%" PRIu64, at->end - 1);
        shown += at->end - at->first;
    }
    if (shown < list->missing)
        output_print(out, " and %" PRIu64 " more", list->missing - shown);
}

static void write_what_is_left(const status_report *self, output *out)
{
    double left = seconds_left(&self->known);
    output_print(out, "left     %s%s%s", left < 0 ? "unknown until a unit is done" : "about ",
                 left < 0 ? "" : progress_describe(left).text, left < 0 ? "" : " of one thread");
    if (left >= 0 && self->threads > 1)
        output_print(out, ", or %s on %" PRIu64 " as in the last run",
                     progress_describe(left / (double)self->threads).text, self->threads);
    output_print(out, "\n");
    write_gaps(out, self->shards ? "shard" : "unit",
               self->shards ? &self->lacking_shards : &self->lacking_units);
    output_print(out, self->shards ? " of %" PRIu64 "\n" : "\n", self->shards);
}

static void write_text(const status_report *self, output *out)
{
    const resume_state *known = &self->known;
    output_print(out, "subject  %s\n", self->records->problem.subject);
    if (is_complete(self))
        output_print(out, "count    %s%s\n", self->digits, known->unchecked ? " (unchecked)" : "");
    else
        output_print(out, "count    unfinished%s%s\n", self->digits ? "; at least " : "",
                     self->digits ? self->digits : "");
    output_print(out, "units    %" PRIu64 " of %" PRIu64 " done", known->done, known->units);
    if (!is_complete(self)) /* rounded down, so never 100 */
        output_print(out, " (%.1f%%)",
                     (double)(int)((double)known->done / (double)known->units * 1000) / 10);
    output_print(out, "%s\n", self->records->file.held ? "; a run is under way" : "");
    output_print(out, "work     %s of one thread\n", progress_describe(known->seconds).text);
    if (known->unchecked)
        output_print(out,
                     "check    %" PRIu64 " units are from release 1.0.0, which could miscount a "
                     "script; 'backtrack count' with this ledger checks them\n",
                     known->unchecked);
    if (!is_complete(self))
        write_what_is_left(self, out);
}

static bt_status write_status_report(command_context *command, ledger *records, bt_error *error)
{
    status_report self = {.records = records};
    bt_status status = find_status_report(&self, command->run, error);
    if (access(ledger_file_beside(records->file.name, LEDGER_PENDING).text, F_OK) == 0)
        output_remark("more results are in %s" LEDGER_PENDING ", which count and merge take in",
                      records->file.name);
    if (status == BT_OK)
        (command->out.format == OUTPUT_JSON ? write_json : write_text)(&self, &command->out);
    resume_state_close(&self.known);
    free(self.digits);
    return status;
}

bt_status ledger_status(command_context *self, bt_error *error)
{
    ledger records;
    if (self->options->word_count != 2)
        return bt_fail(error, BT_BAD_INPUT,
                       "status needs one ledger; 'backtrack merge OUT IN...' sums up several");
    bt_status status = ledger_open(&records, self->options->words[1], false, error);
    if (status == BT_OK)
        status = write_status_report(self, &records, error);
    ledger_close(&records);
    return status;
}

bt_status ledgers_merge(command_context *self, bt_error *error)
{
    const command_options *options = self->options;
    ledger records;
    if (options->word_count < 3)
        return bt_fail(error, BT_BAD_INPUT,
                       "merge needs a ledger to make or add to, and then those to read, as in "
                       "'backtrack merge all.db 0.db 1.db'");
    bt_status status = ledger_open(&records, options->words[1], true, error);
    if (status == BT_OK)
        status = destination_spare(&self->out.target, options->words[1], error);
    if (status == BT_OK)
        status = ledger_merge(&records, options->words + 2, (size_t)options->word_count - 2,
                              self->run, error);
    if (status == BT_OK)
        status = write_status_report(self, &records, error);
    ledger_close(&records);
    return status;
}
