/* Some of a ledger's results, chosen at random to be counted again. */
#ifndef BT_LEDGER_SAMPLE_H
#define BT_LEDGER_SAMPLE_H

#include "ledger/ledger.h"

/* The caller fills in the first part, and leaves the rest zeros. */
typedef struct ledger_sample {
    uint64_t seed;
    uint64_t fewest; /* units to choose, or more while together they took under `seconds` */
    double seconds;
    bool only_unchecked; /* and then the largest count is chosen too */

    uint64_t recorded;      /* that there were to choose from */
    ledger_result *results; /* by ascending unit */
    size_t length, capacity, next;
} ledger_sample;

/* Every subset of the size wanted is as likely as any other. An altered result comes on top. Close
 * the sample even after a failure. */
bt_status ledger_sample_choose(ledger_sample *self, ledger *from, const bt_run *run,
                               bt_error *error);
void ledger_sample_close(ledger_sample *self);

/* As bt_dispatch.next, for a context that starts with a sample. */
bool ledger_sample_next(void *sample, uint64_t units, uint64_t *unit);
const ledger_result *ledger_sample_find(const ledger_sample *self, uint64_t unit);

#endif
