/* Compiled before the kernels, this lets Intel's runtime run the team `ptx`. A sub-group of 32
 * items stands in for a warp, and its operations for the two that are written in assembly. */
#ifdef TEAM_PTX

#define WARP_IS_EMULATED
#define kernel __attribute__((intel_reqd_sub_group_size(32))) kernel
#define warp_barrier() sub_group_barrier(CLK_LOCAL_MEM_FENCE)
#define warp_ballot(yes) sub_group_reduce_add((uint)(yes) << get_sub_group_local_id())

#endif
