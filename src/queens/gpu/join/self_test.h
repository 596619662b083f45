/* The test that a device must pass before any of its counts is trusted. */
#ifndef BT_QUEENS_GPU_JOIN_SELF_TEST_H
#define BT_QUEENS_GPU_JOIN_SELF_TEST_H

#include "queens/gpu/join/program.h"

/* Counts known boards on a device, in each way that the kernels have. */
bt_status bt_join_program_self_test(const bt_join_program *program, bt_error *error);

#endif
