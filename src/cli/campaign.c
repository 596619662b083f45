/* A total is printed only after every unit in it is safely in the ledger. */
#include "cli/campaign.h"

#include "base/array.h"
#include "base/machine.h"
#include "cli/recheck.h"
#include "cli/signals.h"
#include "ledger/merge.h"
#include "ledger/scribe.h"
#include "ledger/tally.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

enum { UNIT_OPTIONS = WITH(LEDGER) | WITH(SHARD) | WITH(UNITS) };

/* All that bears on what the units are. */
static ledger_problem describe(const request *asked, const bt_units *units)
{
    static const option_id TOLD[] = {OPTION_START, OPTION_BASE, OPTION_DIAGONALS, OPTION_UNIQUE,
                                     OPTION_UNITS};
    char text[400] = "";
    for (int i = 1; i < asked->word_count; i++)
        snprintf(strchr(text, 0), sizeof text - strlen(text), " %s", asked->words[i]);
    for (const option_id *id = TOLD; id < TOLD + BT_LENGTH(TOLD); id++)
        if (asked->given >> *id & 1)
            snprintf(strchr(text, 0), sizeof text - strlen(text), " --%s%s%s", OPTIONS[*id].name,
                     asked->values[*id] ? " " : "", asked->values[*id] ? asked->values[*id] : "");
    return ledger_describe(text + 1, units);
}

static bt_status open_book(campaign *self, const char *name, bool writing, bt_error *error)
{
    self->has_book = true;
    BT_TRY(ledger_open(&self->book, name, writing, error));
    return destination_spare(&self->task->out.target, name, error);
}

static bt_status confirm_input(void *context, const bt_input *input, bt_error *error)
{
    campaign *self = context;
    bt_status status = self->inputs ? bt_inputs_confirm(self->inputs, input, error) : BT_END;
    if (status != BT_END)
        return status;
    return bt_fail(error, BT_BAD_INPUT,
                   "%s is the ledger of another problem: the input differs in the %s; restore "
                   "that, or begin a new ledger",
                   self->book.file.name, input->name);
}

static bt_status claim_book(campaign *self, bt_error *error)
{
    ledger *book = &self->book;
    if (book->blank) {
        BT_TRY(ledger_begin(book, error));
        BT_TRY(ledger_put_problem(book, &self->problem, self->inputs, error));
        BT_TRY(ledger_commit(book, error));
    }
    book->of_script = self->inputs;
    BT_TRY(ledger_match(book, &self->problem, "this command", error));
    if (book->file.writing)
        BT_TRY(ledger_merge_pending(book, self->task->run, error));
    return ledger_each_input(book, confirm_input, self, error);
}

static bt_inputs *inputs_of(const errand *task)
{
    return task->subject->inputs ? task->subject->inputs(task->instance) : NULL;
}

bt_status campaign_open(campaign *self, errand *task, bool writing, bt_error *error)
{
    const char *name = task->asked->values[OPTION_LEDGER];
    *self = (campaign){.task = task, .inputs = inputs_of(task)};
    if (name)
        BT_TRY(open_book(self, name, writing, error));
    BT_TRY(
        task->subject->units(task->instance, task->asked->units, task->run, &self->units, error));
    self->problem = describe(task->asked, self->units);
    BT_TRY(cluster_muster(self->units, task->run, &self->team, error));
    return name ? claim_book(self, error) : BT_OK;
}

void campaign_close(campaign *self)
{
    if (self->has_book)
        ledger_close(&self->book);
    bt_units_free(self->units);
}

bool campaign_is_wanted(const request *asked)
{
    return asked->given & UNIT_OPTIONS || (cluster_has_followers() && !asked->limit);
}

bt_status campaign_follow(errand *task, bt_error *error)
{
    bt_units *units;
    BT_TRY(task->subject->units(task->instance, task->asked->units, task->run, &units, error));
    bt_status status = cluster_follow(units, inputs_of(task), task->run, error);
    bt_units_free(units);
    return status;
}

/* --- Counting --- */

typedef struct counter {
    campaign whole;
    tally known;
    scribe *writer;
} counter;

static bool next_unit(void *context, uint64_t units, uint64_t *unit)
{
    (void)units;
    return tally_next(&((counter *)context)->known, unit);
}

static double share_of(const tally *known)
{
    return (double)known->done / (double)known->units;
}

static bt_status take_result(void *context, uint64_t unit, const bt_count *result, double seconds,
                             bt_error *error)
{
    counter *self = context;
    if (self->writer)
        BT_TRY(scribe_put(self->writer, unit, result, seconds, error));
    BT_TRY(tally_add(&self->known, result, seconds, error));
    self->whole.task->share = share_of(&self->known);
    return BT_OK;
}

static ledger_run record_of(const counter *self)
{
    ledger_run made = {.part = self->known.part, self->whole.team.threads};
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
    errand *task = self->whole.task;
    cluster_work work = {self->whole.units,
                         0,
                         {self, next_unit, .done = take_result},
                         self->known.units - self->known.done,
                         task->run,
                         self->whole.inputs};
    task->started = bt_machine_seconds();
    task->share = task->share_before = share_of(&self->known);
    return cluster_count(&work, error);
}

static bt_status count_into_ledger(counter *self, bt_error *error)
{
    const tally *known = &self->known;
    const char *name = self->whole.book.file.name;
    ledger_run record = record_of(self);
    if (known->done)
        output_remark("resuming: %s has %" PRIu64 " of %" PRIu64 " units", name, known->done,
                      known->units);
    BT_TRY(scribe_start(&self->whole.book, &record, self->whole.inputs, self->whole.task->run,
                        &self->writer, error));
    bt_status status = count_the_rest(self, error);
    scribe_backlog backlog;
    activity before = signals_set_activity(ACTIVITY_SAVING);
    bt_status written = scribe_finish(self->writer, &backlog, error);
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
static bt_status read_book(counter *self, bt_error *error)
{
    ledger *book = &self->whole.book;
    BT_TRY(tally_read(&self->known, book, self->whole.task->run, error));
    if (self->known.unchecked)
        BT_TRY(recheck_ledger(&self->whole, error));
    if (book->format > 1 ? !self->known.unchecked
                         : !book->of_script || self->known.done == self->known.units)
        return BT_OK;
    BT_TRY(ledger_begin(book, error));
    BT_TRY(ledger_migrate(book, error));
    BT_TRY(ledger_mark_checked(book, error));
    return ledger_commit(book, error);
}

static bt_status check_options(const request *asked, bt_error *error)
{
    if (asked->limit)
        return bt_fail(error, BT_BAD_INPUT,
                       "--limit stops halfway through a unit, so it does not go with --ledger, "
                       "--shard or --units");
    if (asked->given & WITH(SHARD) && asked->given & WITH(UNIQUE) && !(asked->given & WITH(LEDGER)))
        return bt_fail(error, BT_BAD_INPUT,
                       "a shard of --unique has no subtotal to print; give each shard a --ledger, "
                       "and merge them");
    return BT_OK;
}

static bt_status count(counter *self, bt_error *error)
{
    campaign *whole = &self->whole;
    BT_TRY(tally_open(&self->known, whole->task->asked->part, whole->problem.units, error));
    if (whole->has_book)
        BT_TRY(read_book(self, error));
    if (self->known.done < self->known.units)
        BT_TRY((whole->has_book ? count_into_ledger : count_the_rest)(self, error));
    if (self->known.done != self->known.units)
        return bt_fail(error, BT_SYSTEM_ERROR, "some units gave no result; run this again");
    return BT_OK;
}

static bt_status answer(counter *self, bt_error *error)
{
    errand *task = self->whole.task;
    const request *asked = task->asked;
    bool part = asked->given & WITH(SHARD);
    if (!part)
        BT_TRY(tally_divide(&self->known, self->whole.problem.divisor, error));
    bool has_number = !part || !(asked->given & WITH(UNIQUE));
    if (part && task->out.format != OUTPUT_JSON)
        output_remark("shard %s is done; %s", asked->values[OPTION_SHARD],
                      has_number ? "this is its subtotal"
                                 : "'backtrack merge' gives the total from the shards' ledgers");
    return write_count(task, has_number ? self->known.sum : NULL, !part, error);
}

bt_status campaign_count(errand *task, bt_error *error)
{
    counter self = {0};
    BT_TRY(check_options(task->asked, error));
    bt_status status = campaign_open(&self.whole, task, true, error);
    if (status == BT_OK)
        status = count(&self, error);
    status = status == BT_OK ? answer(&self, error) : write_no_count(task, status);
    tally_close(&self.known);
    campaign_close(&self.whole);
    return status;
}
