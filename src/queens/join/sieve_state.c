/* Allocates the sieve's buffers. Each has the slack that kernels may read and overwrite. */
#include "queens/join/sieve_state.h"

#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>

bt_status bt_sieve_open(bt_sieve *sieve, bt_error *error)
{
    assert(sieve->narrow_limit > 0);
    assert(sieve->kernel->block <= BT_BLOCK_MAX &&
           !(sieve->kernel->block & (sieve->kernel->block - 1)));
    size_t room = sieve->narrow_limit + BT_SLACK;
    sieve->pools[0] = calloc((2 + BT_STREAMS) * room, sizeof(uint32_t));
    sieve->tables = aligned_alloc(BT_MATCH_TABLES_ALIGNMENT, BT_MATCH_TABLES_BYTES);
    if (!sieve->pools[0] || !sieve->tables)
        return bt_fail_memory(error);
    sieve->pools[1] = sieve->pools[0] + room;
    sieve->streams = sieve->pools[1] + room;
    return BT_OK;
}

void bt_sieve_close(bt_sieve *sieve)
{
    free(sieve->pools[0]);
    free(sieve->tables);
}
