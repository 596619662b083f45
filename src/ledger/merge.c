/* Merges ledgers in one transaction, so a failure changes nothing. The sources are open one at a
 * time, and must agree on every unit and input that they share. */
#include "ledger/merge.h"

#include "base/fail.h"
#include "base/file.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct merger {
    ledger *into, from;
    char *const *names;
    size_t at;
    const bt_run *run;
} merger;

static bool is_target(const merger *self, const char *name)
{
    return bt_file_is_open_as(name, self->into->file.descriptor);
}

static bt_status stop_at_unit(void *context, const ledger_result *result, bt_error *error)
{
    (void)error;
    return result->unit == *(const uint64_t *)context ? BT_END : BT_OK;
}

/* Where the result that was there first came from. */
static const char *find_source(const merger *self, uint64_t unit)
{
    for (size_t i = 0; i < self->at; i++) {
        ledger earlier;
        if (is_target(self, self->names[i]))
            continue;
        bool has = ledger_open(&earlier, self->names[i], false, NULL) == BT_OK &&
                   ledger_each_result(&earlier, self->run, stop_at_unit, &unit, NULL) == BT_END;
        ledger_close(&earlier);
        if (has)
            return self->names[i];
    }
    return self->into->file.name;
}

static bt_status copy_result(void *context, const ledger_result *result, bt_error *error)
{
    merger *self = context;
    if (result->altered)
        return ledger_fail_altered(&self->from, result->unit, error);
    ledger_conflict conflict;
    BT_TRY(ledger_put_result(self->into, result, &conflict, error));
    if (!conflict.found)
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT,
                   "the ledgers disagree on unit %" PRIu64 ": %s has %.60s, and %s has %.60s; "
                   "'backtrack verify --sample all' tells which is wrong",
                   result->unit, find_source(self, result->unit), conflict.stored,
                   self->from.file.name, result->digits);
}

static bt_status copy_run(void *context, const ledger_run *run, bt_error *error)
{
    return ledger_put_run(((merger *)context)->into, run, error);
}

static bt_status copy_input(void *context, const bt_input *input, bt_error *error)
{
    merger *self = context;
    ledger_conflict conflict;
    BT_TRY(ledger_put_input(self->into, input, &conflict, error));
    if (!conflict.found)
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT,
                   "%s was counted from other input than the ledgers before it: the %s differs",
                   self->from.file.name, input->name);
}

static bt_status copy_open_ledger(merger *self, const char *name, const char **first,
                                  bt_error *error)
{
    bt_status status = ledger_open(&self->from, name, false, error);
    if (status != BT_OK)
        return self->from.blank ? BT_OK : status;
    if (self->into->blank) {
        *first = self->names[self->at];
        BT_TRY(ledger_put_problem(self->into, &self->from.problem, self->from.of_script, error));
    }
    BT_TRY(ledger_match(&self->from, &self->into->problem, *first, error));
    self->into->of_script = self->from.of_script |= self->into->of_script;
    BT_TRY(ledger_migrate(self->into, error));
    if (self->from.of_script && self->from.keeps_lua_order)
        BT_TRY(ledger_keep_lua_order(self->into, error));
    BT_TRY(ledger_each_input(&self->from, copy_input, self, error));
    BT_TRY(ledger_each_result(&self->from, self->run, copy_result, self, error));
    /* A run that goes on may have added some for the results that were just read. */
    BT_TRY(ledger_each_input(&self->from, copy_input, self, error));
    return ledger_each_run(&self->from, copy_run, self, error);
}

/* With any results that are pending beside it. */
static bt_status copy_ledger(merger *self, const char **first, bt_error *error)
{
    const char *name = self->names[self->at];
    ledger_path pending = ledger_file_beside(name, LEDGER_PENDING);
    bt_status status = copy_open_ledger(self, name, first, error);
    bool is_running = self->from.file.held;
    ledger_close(&self->from);
    if (status != BT_OK || is_running || access(pending.text, F_OK) != 0)
        return status;
    status = copy_open_ledger(self, pending.text, first, error);
    ledger_close(&self->from);
    return status;
}

static bt_status check_result(void *context, const ledger_result *result, bt_error *error)
{
    return result->altered ? ledger_fail_altered(context, result->unit, error) : BT_OK;
}

bt_status ledger_merge(ledger *into, char *const *names, size_t count, const bt_run *run,
                       bt_error *error)
{
    merger self = {.into = into, .names = names, .run = run};
    const char *first = into->file.name;
    BT_TRY(ledger_each_result(into, run, check_result, into, error));
    BT_TRY(ledger_begin(into, error));
    for (; self.at < count; self.at++) {
        if (is_target(&self, names[self.at]))
            continue;
        BT_TRY(copy_ledger(&self, &first, error));
    }
    if (into->blank)
        return bt_fail(error, BT_BAD_INPUT,
                       "there is nothing to merge: no run has begun a ledger in %s",
                       count > 1 ? "any of these files" : names[0]);
    return ledger_commit(into, error);
}

bt_status ledger_merge_pending(ledger *into, const bt_run *run, bt_error *error)
{
    ledger_path pending = ledger_file_beside(into->file.name, LEDGER_PENDING);
    if (access(pending.text, F_OK) != 0)
        return BT_OK;
    BT_TRY(ledger_merge(into, (char *[]){pending.text}, 1, run, error));
    unlink(pending.text);
    return BT_OK;
}
