/* Keeps the time, and the reader of the output and the watcher of the terminal up to date. */
#include "cli/verbs.h"

#include "base/hash.h"
#include "base/machine.h"
#include "cli/progress.h"
#include "cli/signals.h"

void errand_start_clock(errand *self, double seconds)
{
    bt_run_set_time_limit(self->run, seconds);
    signals_give_up_after(seconds);
}

uint64_t errand_seed(const errand *self)
{
    return self->asked->given & WITH(SEED)
               ? self->asked->seed
               : bt_hash_word((uint64_t)(bt_machine_seconds() * 1e9)) >> 40;
}

/* Flushing lets the reader of a slow listing see each line soon. */
void errand_on_progress(void *context, const bt_progress *progress)
{
    errand *self = context;
    bt_progress shown = *progress;
    self->reported = bt_machine_seconds();
    if (self->started > 0) {
        shown.share = self->share;
        shown.seconds = self->reported - self->started;
    }
    if (!output_flush(&self->out))
        bt_run_cancel(self->run);
    if (!self->quiet)
        progress_show(&shown, self->share_before);
}

void errand_report(errand *self, bool at_once)
{
    if (at_once || bt_machine_seconds() > self->reported + 0.1)
        errand_on_progress(self, &(bt_progress){0});
}
