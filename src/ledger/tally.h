/* What is known of one shard of a count, or of all of it, and what is left to do. */
#ifndef BT_LEDGER_TALLY_H
#define BT_LEDGER_TALLY_H

#include "ledger/ledger.h"

/* From `first` up to but not including `end`. */
typedef struct stretch {
    uint64_t first, end;
} stretch;

typedef struct tally {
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
} tally;

/* Close it even if it fails to open. */
bt_status tally_open(tally *self, shard part, uint64_t all_units, bt_error *error);
void tally_close(tally *self);

/* Takes in the shard's results. It refuses a ledger in which any result has been altered. */
bt_status tally_read(tally *self, ledger *from, const bt_run *run, bt_error *error);

/* The next unit that the ledger lacked. False if there is none. */
bool tally_next(tally *self, uint64_t *unit);
bt_status tally_add(tally *self, const bt_count *result, double seconds, bt_error *error);

/* Turns the sum of all the units into the count. */
bt_status tally_divide(tally *self, uint32_t divisor, bt_error *error);

#endif
