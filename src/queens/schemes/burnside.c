/* Appends the jobs of the rotations to a count, and divides the sum. */
#include "queens/schemes/burnside.h"

#include "base/count.h"
#include "base/fail.h"
#include "run/job.h"

#include <assert.h>

/* Three quarters of a turn fix the same solutions as one quarter, which so counts twice. */
static bt_status add_rotation(bt_burnside *self, const bt_queens_analysis *analysis, int turn,
                              uint64_t wanted, const bt_settings *settings, bt_error *error)
{
    if (!(analysis->group.members >> turn & 1))
        return BT_OK;
    size_t at = self->sequence.length++;
    assert(at < BT_JOB_SEQUENCE_MAX);
    self->rotations[at] = (bt_rotation_invariant){analysis->squares, turn};
    self->trees[at] =
        (bt_depth_split){.problem = bt_rotation_invariant_problem(&self->rotations[at])};
    self->sequence.jobs[at].doubled = turn == BT_QUARTER_TURN;
    return bt_depth_split_cut(&self->tree_jobs[at], &self->trees[at], (wanted + 15) / 16, settings,
                              &self->sequence.jobs[at].job, error);
}

/* A reflection fixes no solution that has two queens, so it needs no job. */
bt_status bt_burnside_cut(bt_burnside *self, const bt_queens_analysis *analysis, bt_job all,
                          uint64_t wanted, const bt_settings *settings, bt_error *error)
{
    assert(analysis->masked && analysis->squares.size > 1);
    self->sequence = (bt_job_sequence){.length = 1, .jobs = {{.job = all}}};
    BT_TRY(add_rotation(self, analysis, BT_HALF_TURN, wanted, settings, error));
    return add_rotation(self, analysis, BT_QUARTER_TURN, wanted, settings, error);
}

bt_status bt_burnside_count(bt_burnside *self, const bt_queens_analysis *analysis,
                            const bt_settings *settings, bt_count *total, bt_error *error)
{
    bt_job job = bt_job_sequence_job(&self->sequence);
    bt_settings scaled = *settings;
    if (__builtin_mul_overflow(settings->limit, bt_burnside_divisor(analysis), &scaled.limit))
        scaled.limit = 0;
    BT_TRY(bt_job_run(&job, NULL, &scaled, total, error));
    BT_TRY(bt_group_count_classes(total, bt_burnside_divisor(analysis), error));
    return settings->limit && bt_count_clipped(total) >= settings->limit ? BT_LIMIT_REACHED : BT_OK;
}
