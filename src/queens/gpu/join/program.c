/* Compiles the join's kernels for a device, with the largest work-groups and blocks that fit it. */
#include "queens/gpu/join/program.h"

#include "base/array.h"

#include <assert.h>
#include <stdio.h>

enum { GROUP_MAX = 256, MAKERS_MAX = 64, BLOCK_MAX = 128, BLOCK_MIN = 64 };

/* That of match_blocks, with a little to spare. Some compilers fail outright if it is too much. */
static size_t local_memory(size_t group, size_t block)
{
    return (256 * 8 + 73 + group) * block / 8 + 8 * block + 12 * group + 256;
}

static bt_status build(bt_join_program *self, bool *too_large, bt_error *error)
{
    size_t group = self->group, makers = bt_min(group, MAKERS_MAX);
    bt_program_spec spec = {.source = (const char *)bt_join_source,
                            .buffers = BT_JOIN_BUFFERS,
                            .kernels = {[BT_COUNT_HALVES] = {"count_halves", makers},
                                        [BT_ADD_TILES] = {"add_tiles", group},
                                        [BT_PLACE_BUCKETS] = {"place_buckets", group},
                                        [BT_STORE_HALVES] = {"store_halves", makers},
                                        [BT_MATCH_BLOCKS] = {"match_blocks", group}}};
    snprintf(spec.options, sizeof spec.options,
             "-cl-std=CL1.2 -DGROUP=%zu -DMAKERS=%zu -DBLOCK=%zu", group, makers, self->block);
    return bt_program_new(self->device, &spec, &self->program, too_large, error);
}

bt_status bt_join_program_build(bt_join_program *program, const bt_device *device, bt_error *error)
{
    bool too_large = true;
    bt_status status = BT_OK;
    assert(device->group > 0 && local_memory(1, BLOCK_MIN) <= device->local_memory);
    for (size_t group = GROUP_MAX; group && too_large; group /= 2)
        for (size_t block = BLOCK_MAX; block >= BLOCK_MIN && too_large; block /= 2)
            if (group <= device->group && local_memory(group, block) <= device->local_memory) {
                *program = (bt_join_program){device, NULL, group, block};
                status = build(program, &too_large, error);
            }
    return status;
}
