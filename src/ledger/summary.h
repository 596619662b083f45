/* How far the count in a ledger has come, and what is missing from it. */
#ifndef BT_LEDGER_SUMMARY_H
#define BT_LEDGER_SUMMARY_H

#include "ledger/resume_state.h"

enum { GAPS_KEPT = 1000 };

/* The first of the stretches that are missing. */
typedef struct gaps {
    stretch items[GAPS_KEPT];
    size_t length;
    uint64_t missing; /* in all of them */
} gaps;

typedef struct ledger_summary {
    ledger *records;
    resume_state known;
    uint64_t threads; /* of the last run */
    uint64_t shards;  /* as the last run of one had it; 0 if there was none */
    gaps missing_units, missing_shards;
    char *digits; /* NULL if a part has no sum that means anything */
} ledger_summary;

/* Close it even if this fails. */
bt_status ledger_summary_open(ledger_summary *self, ledger *records, const bt_run *run,
                              bt_error *error);
void ledger_summary_close(ledger_summary *self);

bool ledger_summary_is_complete(const ledger_summary *self);
/* Of one thread, if the units that are left cost what those done did. Negative if none is done. */
double ledger_summary_seconds_left(const ledger_summary *self);

#endif
