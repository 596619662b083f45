/* Budgets and progress for work that runs on the caller's thread, or as a series of jobs. */
#ifndef BT_RUN_PULSE_H
#define BT_RUN_PULSE_H

#include "run/pool.h"

typedef struct bt_pulse {
    bt_settings settings; /* with threads and memory filled in, and no limit */
    double started, reported;
    _Atomic uint64_t done; /* the things handled so far; any thread may add to it */
    _Atomic double share;  /* 0 while unknown */
    /* Optional: each beat asks whether these rules have failed. */
    bt_status (*fault)(const void *rules, bt_error *error);
    const void *rules;
} bt_pulse;

void bt_pulse_start(bt_pulse *pulse, const bt_run *run);
void bt_pulse_start_with(bt_pulse *pulse, bt_settings settings);

/* For the caller's thread, every millisecond or so. Anything but BT_OK means stop. */
bt_status bt_pulse_beat(bt_pulse *pulse, bt_error *error);

/* Does units 0..units-1 on all threads, in order, and keeps the pulse going meanwhile. */
typedef bt_status bt_pulse_task(void *context, uint64_t unit, const bt_worker *worker,
                                bt_error *error);
bt_status bt_pulse_spread(bt_pulse *pulse, uint64_t units, bt_pulse_task *task, void *context,
                          bt_error *error);

#endif
