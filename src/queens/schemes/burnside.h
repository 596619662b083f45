/*
 * Counts the classes of solutions by Burnside's lemma, for any scheme that can
 * count all the solutions. The scheme's units are followed by those that count
 * the solutions that a rotation fixes. Their sum is the count times the number
 * of symmetries. Where every solution counts, there is one symmetry and
 * nothing follows.
 */
#ifndef BT_QUEENS_SCHEMES_BURNSIDE_H
#define BT_QUEENS_SCHEMES_BURNSIDE_H

#include "base/bits.h"
#include "parallel/depth_split.h"
#include "queens/analysis.h"
#include "queens/job_sequence.h"
#include "queens/rotation_invariant.h"

/* All zeros has no units, which suits an infeasible board. It must not move once it has been cut.
 */
typedef struct bt_burnside {
    bt_job_sequence sequence;
    bt_rotation_invariant rotations[BT_JOB_SEQUENCE_MAX];
    bt_depth_split trees[BT_JOB_SEQUENCE_MAX];
    bt_depth_split_job tree_jobs[BT_JOB_SEQUENCE_MAX];
} bt_burnside;

static inline uint32_t bt_burnside_divisor(const bt_queens_analysis *analysis)
{
    return (uint32_t)bt_bits_count(analysis->group.members);
}

/* `all` counts all the solutions of a board that has two rows or more. */
bt_status bt_burnside_cut(bt_burnside *self, const bt_queens_analysis *analysis, bt_job all,
                          uint64_t wanted, const bt_settings *settings, bt_error *error);

/* Counts all the units, and divides. It keeps to the settings' limit on the classes. */
bt_status bt_burnside_count(bt_burnside *self, const bt_queens_analysis *analysis,
                            const bt_settings *settings, bt_count *total, bt_error *error);

#endif
