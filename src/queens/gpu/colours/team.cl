/* A team is the work-items that search in step, and share stacks of nodes. The host defines one of
 * the TEAM_ names, and nothing outside this file depends on which.
 *
 *   team_size, team_lane   its number of items, and this item's place among them
 *   team_start             the first of its slots in each level of the group's stacks
 *   team_level             the slots of a level: at least 2 * team_size - 1 for each team
 *   team_barrier           makes its writes to local memory visible to all of it
 *   team_vote              counts the items for which each of two things holds, and is a barrier */

/* The items that say yes get different places, from 0 up to the total. */
typedef struct vote {
    uint place, total;
} vote;

typedef struct votes {
    vote parents, children;
} votes;

/* From sums of both kinds at once, with the children in the upper half. */
INLINE votes unpack_votes(uint places, uint totals)
{
    votes made = {{places & 0xffff, totals & 0xffff}, {places >> 16, totals >> 16}};
    return made;
}

#if defined(TEAM_ITEM) /* an ordinary depth-first search for each item */

#define team_size() 1U
#define team_lane() 0U
#define team_start() ((uint)get_local_id(0))
#define team_level() ((uint)get_local_size(0))
#define team_barrier()

INLINE votes team_vote(bool parent, bool child, volatile local uint *counter,
                       volatile local uint *next)
{
    return unpack_votes(0, (uint)parent | (uint)child << 16);
}

#elif defined(TEAM_GROUP) /* the whole work-group, which needs no extension */

#define team_size() ((uint)get_local_size(0))
#define team_lane() ((uint)get_local_id(0))
#define team_start() 0U
#define team_level() (2 * team_size())
#define team_barrier() barrier(CLK_LOCAL_MEM_FENCE)

/* `counter` is zero, and `next` is made so for the next vote. */
INLINE votes team_vote(bool parent, bool child, volatile local uint *counter,
                       volatile local uint *next)
{
    uint places = parent || child ? atomic_add(counter, (uint)parent | (uint)child << 16) : 0;
    if (team_lane() == 0)
        *next = 0;
    team_barrier();
    return unpack_votes(places, *counter);
}

#elif defined(TEAM_PTX) /* a warp of an NVIDIA card; a work-group has only whole ones */

#define team_size() 32U
#define team_lane() ((uint)get_local_id(0) % 32)
#define team_start() ((uint)get_local_id(0) / 32 * 64)
#define team_level() (2 * (uint)get_local_size(0))
#define team_barrier() warp_barrier()

#ifndef WARP_IS_EMULATED /* tests/c/warp.cl has these two for other devices */

INLINE void warp_barrier(void)
{
    __asm__ volatile("bar.warp.sync 0xffffffff;" ::: "memory");
}

INLINE uint warp_ballot(bool yes)
{
    uint ballot;
    __asm__ volatile(
        "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
        : "=r"(ballot)
        : "r"((uint)yes));
    return ballot;
}

#endif

INLINE vote count_ballot(bool yes)
{
    uint ballot = warp_ballot(yes);
    vote made = {popcount(ballot & ((1U << team_lane()) - 1)), popcount(ballot)};
    return made;
}

#else /* a sub-group; the last one of a work-group may be smaller than the others */

#if defined(cl_khr_subgroups) && __OPENCL_C_VERSION__ >= 200
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#define team_size() get_sub_group_size()
#define team_lane() get_sub_group_local_id()
#define team_start() (2 * get_sub_group_id() * get_max_sub_group_size())
#define team_level() (2 * (uint)get_local_size(0))
#define team_barrier() sub_group_barrier(CLK_LOCAL_MEM_FENCE)

#endif

#if defined(TEAM_BALLOT)

INLINE vote count_ballot(bool yes)
{
    uint4 ballot = sub_group_ballot(yes);
    vote made = {sub_group_ballot_exclusive_scan(ballot), sub_group_ballot_bit_count(ballot)};
    return made;
}

#elif defined(TEAM_SCAN)

INLINE votes team_vote(bool parent, bool child, volatile local uint *counter,
                       volatile local uint *next)
{
    uint own = (uint)parent | (uint)child << 16, sums = sub_group_scan_inclusive_add(own);
    votes made = unpack_votes(sums - own, sub_group_broadcast(sums, team_size() - 1));
    team_barrier();
    return made;
}

#endif

#if defined(TEAM_BALLOT) || defined(TEAM_PTX)

INLINE votes team_vote(bool parent, bool child, volatile local uint *counter,
                       volatile local uint *next)
{
    votes made;
    made.parents = count_ballot(parent);
    made.children = count_ballot(child);
    team_barrier();
    return made;
}

#endif
