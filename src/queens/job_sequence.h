/* A sequence of jobs that a thread pool or a ledger can treat as one job. */
#ifndef BT_QUEENS_JOB_SEQUENCE_H
#define BT_QUEENS_JOB_SEQUENCE_H

#include <backtrack/run.h>

enum { BT_JOB_SEQUENCE_MAX = 3 };

typedef struct bt_job_sequence {
    size_t length;
    struct bt_sequenced_job {
        bt_job job;
        bool doubled; /* its results count twice */
    } jobs[BT_JOB_SEQUENCE_MAX];
} bt_job_sequence;

/* `sequence` must outlive the job, whose progress is that of the first job. */
bt_job bt_job_sequence_job(bt_job_sequence *sequence);

#endif
