/* Compiles the colour split's kernels, and divides a group's local memory. */
#include "queens/gpu/colours/program.h"

#include "base/array.h"
#include "base/fail.h"
#include "queens/gpu/colours/layout.h"

#include <assert.h>
#include <stdio.h>

enum {
    DRIVER_BYTES = 256, /* of local memory, which some keep for themselves */
    /* With 48K, this share holds the 6,435 sets of 15 columns. */
    COUNTERS_PERCENT = 55,
    MULTIPLYING_ITEMS = 128,
};

bt_status bt_colour_programs_get(bt_colour_programs *programs, bt_variant variant,
                                 bt_colour_program *program, bt_error *error)
{
    const bt_device *device = programs->device;
    assert(bt_team_suits(variant.team, device) &&
           (!programs->simulated || variant.team == BT_TEAM_GROUP));
    bt_program **compiled = &programs->compiled[variant.team][variant.tally];
    bool too_large;
    bt_program_spec spec = {
        .source = (const char *)bt_colours_source,
        .buffers = BT_COLOUR_BUFFERS,
        .kernels = {[BT_TALLY_PLACEMENTS] = {"tally_placements",
                                             variant.team == BT_TEAM_PTX ? BT_WARP : 1},
                    [BT_MULTIPLY_TABLES] = {"multiply_tables", 1}},
        .beside = programs->beside};
    snprintf(spec.options, sizeof spec.options, "-cl-std=%s -D%s -D%s%s",
             bt_team_language(variant.team, device), bt_team_macro(variant.team),
             bt_tally_macro(variant.tally), programs->simulated ? " -DSIMULATED" : "");
    if (!*compiled)
        BT_TRY(bt_program_new(device, &spec, compiled, &too_large, error));
    *program = (bt_colour_program){device, *compiled, variant};
    return BT_OK;
}

void bt_colour_programs_close(bt_colour_programs *programs)
{
    for (bt_team team = 0; team < BT_TEAMS; team++)
        for (bt_tally_method tally = 0; tally < BT_TALLIES; tally++)
            bt_program_free(programs->compiled[team][tally]);
}

static size_t spare_bytes(const bt_colour_program *program)
{
    assert(program->device->local_memory > DRIVER_BYTES + sizeof(bt_group_memory));
    return program->device->local_memory - DRIVER_BYTES - sizeof(bt_group_memory);
}

size_t bt_colour_program_counters(const bt_colour_program *program)
{
    return spare_bytes(program) / 100 * COUNTERS_PERCENT / sizeof(uint32_t);
}

bt_launch bt_colour_program_tally(const bt_colour_program *program, size_t counters, size_t stacks)
{
    assert(counters <= bt_colour_program_counters(program) && stacks > 0 && stacks < BT_GPU_LINES);
    size_t each = stacks * sizeof(bt_search_node) * (program->variant.team == BT_TEAM_ITEM ? 1 : 2);
    size_t fit = (spare_bytes(program) - counters * sizeof(uint32_t)) / each;
    size_t items =
        bt_min(bt_min(program->variant.items, fit), bt_program_most_items(program->program));
    items -= items > BT_WARP ? items % BT_WARP : 0;
    assert(items > 0 && (program->variant.team != BT_TEAM_PTX || items % BT_WARP == 0));
    return (bt_launch){.kernel = BT_TALLY_PLACEMENTS,
                       .items = items,
                       .local_bytes =
                           sizeof(bt_group_memory) + counters * sizeof(uint32_t) + items * each};
}

bt_launch bt_colour_program_multiply(const bt_colour_program *program)
{
    return (bt_launch){.kernel = BT_MULTIPLY_TABLES,
                       .items = bt_min(MULTIPLYING_ITEMS, bt_program_most_items(program->program))};
}
