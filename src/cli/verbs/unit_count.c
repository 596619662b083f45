/* Counts by units, and resumes from the ledger if there is one. A total is printed only after every
 * unit in it is safely in the ledger. */
#include "cli/verbs/unit_count.h"

#include "base/array.h"
#include "base/machine.h"
#include "cli/signals.h"
#include "cli/verbs/count.h"
#include "cli/verbs/recheck.h"
#include "ledger/async_writer.h"
#include "ledger/merge.h"
#include "ledger/resume_state.h"
#include "run/units.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>
#include <time.h>

/* All that bears on what the units are. */
static ledger_problem describe(const command_options *options, const bt_units *units)
{
    static const option_id DESCRIBED[] = {OPTION_START,  OPTION_BASE,     OPTION_DIAGONALS,
                                          OPTION_UNIQUE, OPTION_MIN_COST, OPTION_MAX_COST,
                                          OPTION_WITH,   OPTION_WITHOUT,  OPTION_UNITS};
    char text[400] = "";
    for (int i = 1; i < options->word_count; i++)
        snprintf(strchr(text, 0), sizeof text - strlen(text), " %s", options->words[i]);
    for (const option_id *id = DESCRIBED; id < DESCRIBED + BT_LENGTH(DESCRIBED); id++)
        if (options->given >> *id & 1)
            snprintf(strchr(text, 0), sizeof text - strlen(text), " --%s%s%s", OPTIONS[*id].name,
                     options->values[*id] ? " " : "",
                     options->values[*id] ? options->values[*id] : "");
    return ledger_describe(text + 1, units);
}

static bt_status open_ledger(unit_count *self, const char *name, bool writing, bt_error *error)
{
    self->has_ledger = true;
    BT_TRY(ledger_open(&self->records, name, writing, error));
    return destination_check_clash(&self->command->out.target, name, error);
}

static bt_status confirm_input(void *context, const bt_input *input, bt_error *error)
{
    unit_count *self = context;
    bool differs = true;
    if (self->inputs)
        BT_TRY(bt_inputs_confirm(self->inputs, input, &differs, error));
    if (!differs)
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT,
                   "%s is the ledger of another problem: the input differs in the %s; restore "
                   "that, or begin a new ledger",
                   self->records.file.name, input->name);
}

static bt_status claim_ledger(unit_count *self, bt_error *error)
{
    ledger *records = &self->records;
    if (records->blank) {
        BT_TRY(ledger_begin(records, error));
        BT_TRY(ledger_put_problem(records, &self->problem, self->inputs, error));
        BT_TRY(ledger_commit(records, error));
    }
    records->of_script = self->inputs;
    BT_TRY(ledger_match(records, &self->problem, "this command", error));
    if (records->file.writing)
        BT_TRY(ledger_merge_pending(records, self->command->run, error));
    return ledger_each_input(records, confirm_input, self, error);
}

bt_status unit_count_open(unit_count *self, command_context *command, bool writing, bt_error *error)
{
    const char *name = command->options->values[OPTION_LEDGER];
    *self = (unit_count){.command = command, .inputs = command->opened.inputs};
    if (name)
        BT_TRY(open_ledger(self, name, writing, error));
    const char *scheme = name && !self->records.blank ? self->records.problem.scheme : "";
    BT_TRY(cluster_cut(&command->opened, scheme, command->options->units, command->run,
                       &self->units, &self->team, error));
    self->problem = describe(command->options, self->units);
    return name ? claim_ledger(self, error) : BT_OK;
}

void unit_count_close(unit_count *self)
{
    if (self->has_ledger)
        ledger_close(&self->records);
    bt_units_free(self->units);
}

/* --- Counting --- */

typedef struct counter {
    unit_count whole;
    resume_state known;
    async_writer *writer;
} counter;

static bool next_unit(void *context, uint64_t units, uint64_t *unit)
{
    (void)units;
    return resume_state_next(&((counter *)context)->known, unit);
}

static double share_of(const resume_state *known)
{
    assert(known->units > 0);
    return (double)known->done / (double)known->units;
}

static bt_status take_result(void *context, uint64_t unit, const bt_count *result, double seconds,
                             bt_error *error)
{
    counter *self = context;
    if (self->writer)
        BT_TRY(async_writer_put(self->writer, unit, result, seconds, error));
    BT_TRY(resume_state_add(&self->known, result, seconds, error));
    self->whole.command->share = share_of(&self->known);
    return BT_OK;
}

static ledger_run record_of(const counter *self)
{
    ledger_run made = {.part = self->known.part, .threads = self->whole.team.threads};
    struct timespec now;
    struct tm date;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t length =
        strftime(made.started, sizeof made.started, "%FT%T", gmtime_r(&now.tv_sec, &date));
    snprintf(made.started + length, sizeof made.started - length, ".%03dZ",
             (int)(now.tv_nsec / 1000000));
    snprintf(made.engines, sizeof made.engines, "%s", self->whole.team.engines);
    return made;
}

static bt_status count_the_rest(counter *self, bt_error *error)
{
    assert(self->known.done < self->known.units);
    command_context *command = self->whole.command;
    cluster_work work = {.units = self->whole.units,
                         .engine = 0,
                         .dispatch = {.context = self, .next = next_unit, .done = take_result},
                         .count = self->known.units - self->known.done,
                         .run = command->run,
                         .inputs = self->whole.inputs};
    command->started = bt_machine_seconds();
    command->share = command->share_before = share_of(&self->known);
    return cluster_count(&work, error);
}

static bt_status count_into_ledger(counter *self, bt_error *error)
{
    assert(self->whole.has_ledger && !self->writer);
    const resume_state *known = &self->known;
    const char *name = self->whole.records.file.name;
    ledger_run record = record_of(self);
    if (known->done)
        output_remark("resuming: %s has %" PRIu64 " of %" PRIu64 " units", name, known->done,
                      known->units);
    BT_TRY(async_writer_start(&self->whole.records, &record, self->whole.inputs,
                              self->whole.command->run, &self->writer, error));
    bt_status status = count_the_rest(self, error);
    async_writer_backlog backlog;
    activity before = signals_set_activity(ACTIVITY_SAVING);
    bt_status written = async_writer_finish(self->writer, &backlog, error);
    if (backlog.pending)
        output_remark("the results of %zu units are kept in %s" LEDGER_PENDING
                      ", which the same command takes in",
                      backlog.pending, name);
    if (backlog.lost)
        output_remark("the results of %zu units could not be stored, and are lost", backlog.lost);
    if (status != BT_OK && written == BT_OK)
        output_remark("%s has %" PRIu64 " of %" PRIu64 " units; the same command resumes", name,
                      known->done, known->units);
    signals_set_activity(before);
    return written == BT_OK ? status : written;
}

/* A ledger of format 1 is changed only if there is something to add to it. */
static bt_status read_ledger(counter *self, bt_error *error)
{
    ledger *records = &self->whole.records;
    BT_TRY(resume_state_read(&self->known, records, self->whole.command->run, error));
    if (self->known.unchecked)
        BT_TRY(recheck_ledger(self->whole.command, records, self->whole.units, error));
    if (records->format > 1 ? !self->known.unchecked
                            : !records->of_script || self->known.done == self->known.units)
        return BT_OK;
    BT_TRY(ledger_begin(records, error));
    BT_TRY(ledger_migrate(records, error));
    BT_TRY(ledger_mark_checked(records, error));
    return ledger_commit(records, error);
}

static bt_status check_options(const command_options *options, bt_error *error)
{
    if (options->limit)
        return bt_fail(error, BT_BAD_INPUT,
                       "--limit stops halfway through a unit, so it does not go with --ledger, "
                       "--shard or --units");
    if (options->given & WITH(OPTIMAL))
        return bt_fail(
            error, BT_BAD_INPUT,
            "no unit knows the best cost, so --optimal does not go with --ledger, --shard "
            "or --units; find it with solve, and give it as --max-cost or --min-cost");
    if (options->given & WITH(BY_COST))
        return bt_fail(error, BT_BAD_INPUT,
                       "a unit has one count, so --by-cost does not go with --ledger, --shard or "
                       "--units; count each cost with --min-cost and --max-cost");
    if (options->given & WITH(EACH_OPTION))
        return bt_fail(error, BT_BAD_INPUT,
                       "a unit has one count, so --each-option does not go with --ledger, --shard "
                       "or --units; count one option with --with");
    if (options->given & WITH(BY_DEPTH))
        return bt_fail(
            error, BT_BAD_INPUT,
            "a unit has one count, so --by-depth does not go with --ledger, --shard or --units");
    if (options->given & WITH(SHARD) && options->given & WITH(UNIQUE) &&
        !(options->given & WITH(LEDGER)))
        return bt_fail(error, BT_BAD_INPUT,
                       "a shard of --unique has no subtotal to print; give each shard a --ledger, "
                       "and merge them");
    return BT_OK;
}

/* Subtotals of two schemes do not add up, so a shard names any scheme that its user may not expect.
 */
static void remark_on_scheme(const unit_count *whole)
{
    const char *own = whole->units->scheme, *faster = whole->units->faster_scheme;
    if (faster)
        output_remark("this shard has the slower scheme '%s'; a new count is faster if all of its "
                      "shards have --scheme %.*s",
                      own, (int)(strrchr(faster, ' ') - faster), faster);
    else if (ledger_is_of_colours(&whole->problem) &&
             !(whole->command->options->given & WITH(SCHEME)))
        output_remark(
            "this shard has the scheme of its ledger, '%s'; the other shards need --scheme colours",
            own);
}

static bt_status count(counter *self, bt_error *error)
{
    unit_count *whole = &self->whole;
    BT_TRY(resume_state_open(&self->known, whole->command->options->part, whole->problem.units,
                             error));
    if (whole->command->options->given & WITH(SHARD))
        remark_on_scheme(whole);
    if (whole->has_ledger)
        BT_TRY(read_ledger(self, error));
    if (self->known.done < self->known.units)
        BT_TRY((whole->has_ledger ? count_into_ledger : count_the_rest)(self, error));
    if (self->known.done != self->known.units)
        return bt_fail(error, BT_SYSTEM_ERROR, "some units gave no result; run this again");
    return BT_OK;
}

static bt_status answer(counter *self, bt_error *error)
{
    assert(self->known.done == self->known.units);
    command_context *command = self->whole.command;
    const command_options *options = command->options;
    bool part = options->given & WITH(SHARD);
    if (!part) {
        BT_TRY(resume_state_divide(&self->known, self->whole.problem.divisor, error));
        BT_TRY(bt_units_check_total(self->whole.units, self->known.sum, command->run, error));
    }
    bool has_number = !part || !(options->given & WITH(UNIQUE));
    if (part && command->out.format != OUTPUT_JSON)
        output_remark("shard %s is done; %s", options->values[OPTION_SHARD],
                      has_number ? "this is its subtotal"
                                 : "'backtrack merge' gives the total from the shards' ledgers");
    return write_count(command, has_number ? self->known.sum : NULL, !part, 0, error);
}

bt_status count_by_units(command_context *command, bt_error *error)
{
    assert(unit_count_is_wanted(command->options));
    counter self = {0};
    BT_TRY(check_options(command->options, error));
    bt_status status = unit_count_open(&self.whole, command, true, error);
    if (status == BT_OK)
        status = count(&self, error);
    status = status == BT_OK ? answer(&self, error) : write_no_count(command, status);
    resume_state_close(&self.known);
    unit_count_close(&self.whole);
    return status;
}
