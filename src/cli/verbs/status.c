/* The verb `status`, which says how a ledger stands. */
#include "cli/verbs/status.h"

#include "base/array.h"
#include "cli/progress_bar.h"
#include "ledger/summary.h"
#include "queens/count.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Shards leave gaps all through the units, so few of those are worth telling. */
enum { GAPS_IN_TEXT = 8, UNIT_GAPS_IN_JSON = 10 };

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

static void write_json(const ledger_summary *self, output *out)
{
    const ledger_problem *problem = &self->records->problem;
    double left = ledger_summary_seconds_left(self);
    output_json(
        out, json_pack("{s:I, s:I, s:s?, s:b, s:s, s:s, s:b, s:o, s:o, s:o, s:o, s:I, s:o, s:I}",
                       "units", (json_int_t)problem->units, "done", (json_int_t)self->known.done,
                       "count", self->digits, "complete", ledger_summary_is_complete(self),
                       "subject", problem->subject, "scheme", problem->scheme, "running",
                       self->records->file.held, "thread_seconds",
                       seconds_json(self->known.seconds), "thread_seconds_left", seconds_json(left),
                       "seconds_left", seconds_json(left / (double)bt_max(self->threads, 1)),
                       "missing", gaps_json(&self->missing_units, UNIT_GAPS_IN_JSON), "shards",
                       (json_int_t)self->shards, "missing_shards",
                       gaps_json(&self->missing_shards, GAPS_KEPT), "unchecked",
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

static void write_what_is_left(const ledger_summary *self, output *out)
{
    double left = ledger_summary_seconds_left(self);
    output_print(out, "left     %s%s%s", left < 0 ? "unknown until a unit is done" : "about ",
                 left < 0 ? "" : progress_describe(left).text, left < 0 ? "" : " of one thread");
    if (left >= 0 && self->threads > 1)
        output_print(out, ", or %s on %" PRIu64 " as in the last run",
                     progress_describe(left / (double)self->threads).text, self->threads);
    output_print(out, "\n");
    write_gaps(out, self->shards ? "shard" : "unit",
               self->shards ? &self->missing_shards : &self->missing_units);
    output_print(out, self->shards ? " of %" PRIu64 "\n" : "\n", self->shards);
}

static void write_text(const ledger_summary *self, output *out)
{
    assert(self->digits || !ledger_summary_is_complete(self));
    const resume_state *known = &self->known;
    output_print(out, "subject  %s\n", self->records->problem.subject);
    if (ledger_summary_is_complete(self))
        output_print(out, "count    %s%s\n", self->digits, known->unchecked ? " (unchecked)" : "");
    else
        output_print(out, "count    unfinished%s%s\n", self->digits ? "; at least " : "",
                     self->digits ? self->digits : "");
    output_print(out, "units    %" PRIu64 " of %" PRIu64 " done", known->done, known->units);
    if (!ledger_summary_is_complete(self)) /* rounded down, so never 100 */
        output_print(out, " (%.1f%%)",
                     (double)(int)((double)known->done / (double)known->units * 1000) / 10);
    output_print(out, "%s\n", self->records->file.held ? "; a run is under way" : "");
    output_print(out, "work     %s of one thread\n", progress_describe(known->seconds).text);
    if (known->unchecked)
        output_print(out,
                     "check    %" PRIu64 " units are from release 1.0.0, which could miscount a "
                     "script; 'backtrack count' with this ledger checks them\n",
                     known->unchecked);
    if (!ledger_summary_is_complete(self))
        write_what_is_left(self, out);
}

/* Only the subject's text says how many units were asked for. */
static bt_status check_total(const ledger_summary *self, bt_run *run, bt_error *error)
{
    const ledger_problem *problem = &self->records->problem;
    const char *units = strstr(problem->subject, " --units ");
    uint64_t wanted = units ? strtoull(units + strlen(" --units "), NULL, 10) : 0;
    if (!ledger_summary_is_complete(self) || problem->divisor > 1 || wanted > BT_UNITS_WANTED_MAX)
        return BT_OK;
    return bt_queens_check_stored_total(problem->scheme, problem->fingerprint, wanted,
                                        self->known.sum, run, error);
}

bt_status write_summary(command_context *command, ledger *records, bt_error *error)
{
    ledger_summary self;
    bt_status status = ledger_summary_open(&self, records, command->run, error);
    if (access(ledger_file_beside(records->file.name, LEDGER_PENDING).text, F_OK) == 0)
        output_remark("more results are in %s" LEDGER_PENDING ", which count and merge take in",
                      records->file.name);
    if (status == BT_OK)
        status = check_total(&self, command->run, error);
    if (status == BT_OK)
        (command->out.format == OUTPUT_JSON ? write_json : write_text)(&self, &command->out);
    ledger_summary_close(&self);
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
        status = write_summary(self, &records, error);
    ledger_close(&records);
    return status;
}
