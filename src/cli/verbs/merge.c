/* The verb `merge`, which copies the results of some ledgers into another. */
#include "cli/verbs/merge.h"

#include "cli/verbs/status.h"
#include "ledger/merge.h"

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
        status = destination_check_clash(&self->out.target, options->words[1], error);
    if (status == BT_OK)
        status = ledger_merge(&records, options->words + 2, (size_t)options->word_count - 2,
                              self->run, error);
    if (status == BT_OK)
        status = write_summary(self, &records, error);
    ledger_close(&records);
    return status;
}
