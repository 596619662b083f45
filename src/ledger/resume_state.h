/* What is known of one shard of a count, or of all of it, and what is left to do. */
#ifndef BT_LEDGER_RESUME_STATE_H
#define BT_LEDGER_RESUME_STATE_H

#include "ledger/ledger.h"

/* From `first` up to but not including `end`. */
typedef struct stretch {
    uint64_t first, end;
} stretch;

typedef struct resume_state {
    shard part;
    uint64_t units, done; /* of the shard */
    uint64_t unchecked;   /* of the whole ledger */
    double seconds;
    bt_count *sum, *scratch;

    /* The rounds of the shard that were read from a ledger. In the whole count, a round is a unit.
     */
    stretch *recorded;
    size_t recorded_count, recorded_capacity;
    uint64_t next_round;
    size_t next_stretch;
    const ledger *source;
} resume_state;

/* Close it even if it fails to open. */
bt_status resume_state_open(resume_state *self, shard part, uint64_t all_units, bt_error *error);
void resume_state_close(resume_state *self);

/* Takes in the shard's results. It refuses a ledger in which any result has been altered. */
bt_status resume_state_read(resume_state *self, ledger *from, const bt_run *run, bt_error *error);

/* The next unit that the ledger lacked. False if there is none. */
bool resume_state_next(resume_state *self, uint64_t *unit);
bt_status resume_state_add(resume_state *self, const bt_count *result, double seconds,
                           bt_error *error);

/* Turns the sum of all the units into the count. */
bt_status resume_state_divide(resume_state *self, uint32_t divisor, bt_error *error);

#endif
