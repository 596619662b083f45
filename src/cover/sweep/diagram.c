/* Keeps the memory of a decision diagram, prunes it by shortest paths from the end, and walks it
 * depth first. */
#include "cover/sweep/diagram.h"

#include "base/array.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK = 4 << 10, MOST_BLOCK = 16 << 20 };

void bt_diagram_close(bt_diagram *diagram)
{
    for (size_t i = 0; i < diagram->block_count; i++)
        bt_metered_close(&diagram->blocks[i], diagram->memory);
    free(diagram->blocks);
    free(diagram->layers);
    *diagram = (bt_diagram){.memory = diagram->memory};
}

bt_status bt_diagram_allocate(bt_diagram *diagram, size_t bytes, void **start, bt_error *error)
{
    size_t room = diagram->block_count ? diagram->blocks[diagram->block_count - 1].bytes : 0;
    bytes = (bytes / sizeof(uint64_t) + 1) * sizeof(uint64_t);
    if (diagram->block_used + bytes > room) {
        size_t wanted =
            bt_min(bt_min(2 * room + FIRST_BLOCK, MOST_BLOCK), diagram->memory->left / 4);
        bt_metered_array block = {0};
        BT_TRY(
            BT_RESERVE(diagram->blocks, diagram->blocks_capacity, diagram->block_count + 1, error));
        BT_TRY(bt_metered_allocate(&block, bt_max(bytes, wanted), diagram->memory, error));
        diagram->blocks[diagram->block_count++] = block;
        diagram->block_used = 0;
    }
    *start = (char *)diagram->blocks[diagram->block_count - 1].items + diagram->block_used;
    diagram->block_used += bytes;
    return BT_OK;
}

bt_status bt_diagram_begin(bt_diagram *diagram, size_t steps, bt_error *error)
{
    diagram->steps = steps;
    if (!(diagram->layers = calloc(steps + 1, sizeof *diagram->layers)))
        return bt_fail_memory(error);
    diagram->layers->nodes = 1;
    return BT_OK;
}

bt_status bt_diagram_allocate_arcs(bt_diagram *diagram, bt_diagram_layer *layer, size_t arcs,
                                   bt_error *error)
{
    if (arcs >= UINT32_MAX)
        return bt_fail(error, BT_OUT_OF_MEMORY, "a layer of the sweep has too many arcs");
    BT_TRY(bt_diagram_allocate(diagram, (layer->nodes + 1) * sizeof *layer->arc_starts,
                               (void **)&layer->arc_starts, error));
    return bt_diagram_allocate(diagram, arcs * sizeof *layer->arcs, (void **)&layer->arcs, error);
}

/* --- Pruning --- */

static double cost_by(bt_diagram_arc arc, const double *costs, const double *further)
{
    return further[arc.target] + (costs && arc.option != BT_NO_OPTION ? costs[arc.option] : 0);
}

/* `further` has the least costs from the next layer on, and `least` gets this one's. */
static void prune_layer(bt_diagram_layer *layer, const double *costs, const double *further,
                        double *least)
{
    uint32_t kept = 0;
    for (size_t node = 0; node < layer->nodes; node++) {
        uint32_t first = layer->arc_starts[node], end = layer->arc_starts[node + 1];
        double best = INFINITY;
        for (uint32_t at = first; at < end; at++) {
            double cost = cost_by(layer->arcs[at], costs, further);
            best = cost < best ? cost : best;
        }
        layer->arc_starts[node] = kept;
        for (uint32_t at = first; at < end && best < INFINITY; at++)
            if (cost_by(layer->arcs[at], costs, further) <= best)
                layer->arcs[kept++] = layer->arcs[at];
        least[node] = best;
    }
    layer->arc_starts[layer->nodes] = kept;
}

static bt_status prune_layers(bt_diagram *self, const double *costs, bt_metered_array *least,
                              bt_progress_tracker *progress, bt_error *error)
{
    for (size_t step = self->steps + 1; step--;) {
        bt_diagram_layer *layer = &self->layers[step];
        bt_metered_array *own = &least[step % 2];
        BT_TRY(bt_progress_poll(progress, error));
        BT_TRY(bt_metered_allocate(own, layer->nodes * sizeof(double), self->memory, error));
        if (step < self->steps)
            prune_layer(layer, costs, least[(step + 1) % 2].items, own->items);
        else
            memset(own->items, 0, layer->nodes * sizeof(double));
        layer->paths = NULL;
    }
    return BT_OK;
}

bt_status bt_diagram_prune(bt_diagram *diagram, const double *costs, bt_progress_tracker *progress,
                           bt_error *error)
{
    bt_metered_array least[2] = {0};
    bt_status status =
        bt_diagram_is_empty(diagram) ? BT_OK : prune_layers(diagram, costs, least, progress, error);
    bt_metered_close(&least[0], diagram->memory);
    bt_metered_close(&least[1], diagram->memory);
    return status;
}

/* --- Listing --- */

typedef struct diagram_level {
    uint32_t next, end; /* of its node's arcs */
    size_t options;     /* that were taken above it */
} diagram_level;

static bt_status walk(const bt_diagram *self, diagram_level *levels, bt_choices *options,
                      bt_diagram_visit *visit, void *context, bt_error *error)
{
    for (size_t depth = 0, node = 0;; depth++) {
        if (depth < self->steps) {
            const uint32_t *starts = self->layers[depth].arc_starts + node;
            assert(starts[0] < starts[1] && "the diagram has been pruned");
            levels[depth] = (diagram_level){starts[0], starts[1], options->length};
        } else {
            BT_TRY(visit(context, options, error));
            while (depth && levels[depth - 1].next == levels[depth - 1].end)
                depth--;
            if (!depth--)
                return BT_OK;
        }
        bt_diagram_arc arc = self->layers[depth].arcs[levels[depth].next++];
        options->length = levels[depth].options;
        BT_TRY(arc.option == BT_NO_OPTION
                   ? BT_OK
                   : bt_choices_add(options, (bt_choice)arc.option + 1, error));
        node = arc.target;
    }
}

bt_status bt_diagram_list(const bt_diagram *diagram, bt_diagram_visit *visit, void *context,
                          bt_error *error)
{
    if (bt_diagram_is_empty(diagram))
        return BT_OK;
    diagram_level *levels = calloc(diagram->steps + 1, sizeof *levels);
    bt_choices options = {0};
    bt_status status =
        levels ? walk(diagram, levels, &options, visit, context, error) : bt_fail_memory(error);
    free(levels);
    free(options.items);
    return status;
}
