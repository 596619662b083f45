/* Several jobs end to end, as one. */
#ifndef BT_RUN_CHAIN_H
#define BT_RUN_CHAIN_H

#include <backtrack/run.h>

enum { BT_CHAIN_MAX = 3 };

typedef struct bt_chain {
    size_t length;
    struct bt_link {
        bt_job job;
        bool doubled; /* its results count twice */
    } links[BT_CHAIN_MAX];
} bt_chain;

/* `chain` must outlive the job, whose progress is that of the first link. */
bt_job bt_chain_job(bt_chain *chain);

#endif
