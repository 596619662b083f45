/* Passes on the solutions of many threads in the order of their units, in bounded memory. */
#ifndef BT_RUN_RELAY_H
#define BT_RUN_RELAY_H

#include "run/pool.h"

typedef struct bt_relay bt_relay;

/* The memory that each worker adds to a relay. */
enum { BT_RELAY_WORKER_BYTES = 1 << 20 };

/* A `limit` of 0 is none. NULL without memory. */
bt_relay *bt_relay_new(unsigned workers, uint64_t limit, bt_solution_visit *visit, void *context);
void bt_relay_free(bt_relay *relay);

/* One worker's place in the relay. Every unit from 0 up must be begun and ended. Any status other
 * than BT_OK means that the listing is over. */
typedef struct bt_leg {
    bt_relay *relay;
    const bt_worker *worker;
    uint64_t unit;
} bt_leg;

bt_status bt_leg_begin(bt_leg *leg, uint64_t unit);
bt_status bt_leg_put(bt_leg *leg, const bt_choice *choices, size_t length);
/* Passes on what the unit has held back, if its turn has come. */
bt_status bt_leg_catch_up(bt_leg *leg);
bt_status bt_leg_end(bt_leg *leg);

#endif
