/* Recounts a random sample of the unchecked units in a script's ledger. A miscount by release 1.0.0
 * spoils most of the units that it touches, so a few are enough to show it. */
#include "cli/verbs/recheck.h"

#include "base/fail.h"
#include "ledger/sample.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The sample has as many units as took SECONDS, but at least FEWEST_UNITS. */
enum { SECONDS = 10, FEWEST_UNITS = 12 };

typedef struct recheck {
    ledger_sample sample;
    const char *name;
} recheck;

static bt_status compare(void *context, uint64_t unit, const bt_count *result, double seconds,
                         bt_error *error)
{
    (void)seconds;
    const recheck *self = context;
    const char *recorded = ledger_sample_find(&self->sample, unit)->digits;
    char *digits = bt_count_to_text(result);
    bt_status status = digits ? BT_OK : bt_fail_memory(error);
    if (digits && strcmp(digits, recorded) != 0)
        status =
            bt_fail(error, BT_BAD_INPUT,
                    "%s holds a miscount: unit %" PRIu64 " has %.30s, and a recount gives %.30s. "
                    "Release 1.0.0 could miscount a script that uses pairs or math.random, or "
                    "whose input changed; begin a new ledger",
                    self->name, unit, recorded, digits);
    free(digits);
    return status;
}

bt_status recheck_ledger(const command_context *command, ledger *records, bt_units *units,
                         bt_error *error)
{
    recheck self = {{.seed = context_seed(command),
                     .fewest = FEWEST_UNITS,
                     .seconds = SECONDS,
                     .only_unchecked = true},
                    records->file.name};
    bt_status status = ledger_sample_choose(&self.sample, records, command->run, error);
    if (status == BT_OK)
        status = bt_units_count(
            units, 0, &(bt_dispatch){.context = &self, .next = ledger_sample_next, .done = compare},
            command->run, NULL, error);
    ledger_sample_close(&self.sample);
    return status;
}
