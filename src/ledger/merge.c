/* One transaction takes in the ledgers, which are open one at a time. */
#include "ledger/merge.h"

#include "base/fail.h"

#include <inttypes.h>
#include <sys/stat.h>

typedef struct merger {
    ledger *into, from;
    char *const *names;
    size_t at;
    const bt_run *run;
} merger;

static bool is_target(const merger *self, const char *name)
{
    struct stat named, target;
    return stat(name, &named) == 0 && fstat(self->into->file.descriptor, &target) == 0 &&
           named.st_dev == target.st_dev && named.st_ino == target.st_ino;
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
    bt_status status = ledger_put_result(self->into, result, error);
    if (status != BT_END)
        return status;
    bt_error other = *error;
    return bt_fail(error, BT_BAD_INPUT,
                   "the ledgers disagree on unit %" PRIu64 ": %s has %.60s, and %s has %.60s; "
                   "'backtrack verify --sample all' tells which is wrong",
                   result->unit, find_source(self, result->unit), other.message,
                   self->from.file.name, result->digits);
}

static bt_status copy_run(void *context, const ledger_run *run, bt_error *error)
{
    return ledger_put_run(((merger *)context)->into, run, error);
}

static bt_status copy_ledger(merger *self, const char **first, bt_error *error)
{
    bt_status status = ledger_open(&self->from, self->names[self->at], false, error);
    if (status != BT_OK)
        return self->from.blank ? BT_OK : status;
    if (self->into->blank) {
        *first = self->names[self->at];
        BT_TRY(ledger_put_problem(self->into, &self->from.problem, error));
    }
    BT_TRY(ledger_match(&self->from, &self->into->problem, *first, error));
    BT_TRY(ledger_each_result(&self->from, self->run, copy_result, self, error));
    return ledger_each_run(&self->from, copy_run, self, error);
}

static bt_status check_result(void *context, const ledger_result *result, bt_error *error)
{
    return result->altered ? ledger_fail_altered(context, result->unit, error) : BT_OK;
}

bt_status ledger_merge(ledger *into, char *const *names, size_t count, const bt_run *run,
                       bt_error *error)
{
    merger self = {into, .names = names, .run = run};
    const char *first = into->file.name;
    BT_TRY(ledger_each_result(into, run, check_result, into, error));
    BT_TRY(ledger_begin(into, error));
    for (; self.at < count; self.at++) {
        if (is_target(&self, names[self.at]))
            continue;
        bt_status status = copy_ledger(&self, &first, error);
        ledger_close(&self.from);
        BT_TRY(status);
    }
    if (into->blank)
        return bt_fail(error, BT_BAD_INPUT,
                       "there is nothing to merge: no run has begun a ledger in %s",
                       count > 1 ? "any of these files" : names[0]);
    return ledger_commit(into, error);
}
