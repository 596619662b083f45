/* Gives a verb its time limit and its seed. While the verb works, it flushes the output and redraws
 * the progress bar. */
#include "cli/context.h"

#include "base/hash.h"
#include "base/machine.h"
#include "cli/progress_bar.h"
#include "cli/signals.h"

#include <assert.h>

void context_start_clock(command_context *self, double seconds)
{
    assert(seconds >= 0);
    bt_run_set_time_limit(self->run, seconds);
    signals_give_up_after(seconds);
}

uint64_t context_seed(const command_context *self)
{
    return self->options->given & WITH(SEED)
               ? self->options->seed
               : bt_hash_word((uint64_t)(bt_machine_seconds() * 1e9)) >> 40;
}

/* Flushing lets the reader of a slow listing see each line soon. */
void context_on_progress(void *context, const bt_progress *progress)
{
    command_context *self = context;
    self->reported = bt_machine_seconds();
    if (!output_flush(&self->out))
        bt_run_cancel(self->run);
    if (self->quiet)
        return;
    if (self->started > 0)
        progress_show(self->reported - self->started, self->share, self->share_before, progress);
    else
        progress_show(progress->seconds, progress->share, self->share_before, progress);
}

void context_report(command_context *self, bool at_once)
{
    if (at_once || bt_machine_seconds() > self->reported + 0.1)
        context_on_progress(self, &(bt_progress){0});
}
