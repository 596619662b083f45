/* The flag by which long work is asked to end early. */
#ifndef BT_BASE_STOP_H
#define BT_BASE_STOP_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct bt_stop {
    atomic_bool requested;
    /* Optional. Where no other thread watches the clock, this does so on each check. */
    void (*poll)(struct bt_stop *stop);
} bt_stop;

/* NULL stands for work that is never stopped. */
static inline bool bt_stop_requested(bt_stop *stop)
{
    if (stop && stop->poll)
        stop->poll(stop);
    return stop && atomic_load_explicit(&stop->requested, memory_order_relaxed);
}

#endif
