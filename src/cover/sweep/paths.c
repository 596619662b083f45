/* The forward-backward algorithm. The paths from each node to the end are kept for every layer.
 * Those from the start are needed for only two layers at a time, and an arc is on as many paths as
 * the product of the two. */
#include "cover/sweep/paths.h"

#include "base/array.h"
#include "cover/sweep/row.h"

#include <stdlib.h>
#include <string.h>

/* The loops are built for each small width, which is where they spend their time. */
#define FOR_WIDTH(width, call)                                                                     \
    ((width) == 1 ? call(1) : (width) == 2 ? call(2) : (width) == 3 ? call(3) : call(width))

static size_t arc_count(const bt_diagram_layer *layer)
{
    return layer->arc_starts[layer->nodes];
}

/* --- To the end --- */

/* Returns the bits of the top limbs. */
BT_INLINE bt_limb sum_backward(const bt_diagram_layer *layer, size_t width, size_t next_width)
{
    const bt_diagram_arc *arcs = layer->arcs, *arc = arcs;
    const bt_limb *restrict further = layer[1].paths;
    bt_limb tops = 0, *restrict own = layer->paths;
    for (size_t node = 0; node < layer->nodes; node++, own += width) {
        for (size_t i = 0; i < width; i++)
            own[i] = 0;
        for (const bt_diagram_arc *end = arcs + layer->arc_starts[node + 1]; arc < end; arc++)
            bt_row_add(own, width, further + arc->target * next_width, next_width);
        tops |= own[width - 1];
    }
    return tops;
}

static size_t most_arcs(const bt_diagram_layer *layer)
{
    uint32_t most = 0;
    for (size_t node = 0; node < layer->nodes; node++) {
        uint32_t arcs = layer->arc_starts[node + 1] - layer->arc_starts[node];
        most = arcs > most ? arcs : most;
    }
    return most;
}

static bt_status allocate_paths(bt_diagram *self, bt_diagram_layer *layer, size_t width,
                                bt_error *error)
{
    layer->width = width;
    return bt_diagram_allocate(self, layer->nodes * width * sizeof(bt_limb), (void **)&layer->paths,
                               error);
}

bt_status bt_diagram_count_paths(bt_diagram *diagram, bt_progress_tracker *progress,
                                 bt_count *total, bt_error *error)
{
    bt_diagram_layer *layer = &diagram->layers[diagram->steps];
    bt_limb tops = 1;
    bt_count_set(total, 0);
    if (bt_diagram_is_empty(diagram))
        return BT_OK;
    BT_TRY(allocate_paths(diagram, layer, 1, error));
    for (size_t node = 0; node < layer->nodes; node++)
        layer->paths[node] = 1;
    while (layer > diagram->layers) {
        layer--;
        size_t next_width = layer[1].width;
        BT_TRY(bt_progress_poll(progress, error));
        BT_TRY(allocate_paths(diagram, layer, bt_row_width_for(next_width, tops, most_arcs(layer)),
                              error));
#define SUM(width) sum_backward(layer, width, width)
        tops = layer->width == next_width ? FOR_WIDTH(next_width, SUM)
                                          : sum_backward(layer, layer->width, next_width);
    }
    bt_count all = bt_count_of_row(diagram->layers->paths, diagram->layers->width);
    return bt_count_add(total, &all, error);
}

/* --- From the start --- */

typedef struct forward_pass {
    bt_diagram *diagram;
    bt_metered_array paths[2]; /* from the start, for a layer and the next */
    size_t width;
    bt_limb tops;
    bt_metered_array sums; /* for the options of one layer */
    uint32_t *places;      /* by the number of an option, from 1: its place among those, from 1 */
    uint32_t *options;     /* by place */
    size_t option_count;
} forward_pass;

/* Place 0 is for the arcs that take no option. */
static void place_options(forward_pass *self, const bt_diagram_layer *layer)
{
    self->option_count = 0;
    for (const bt_diagram_arc *arc = layer->arcs; arc < layer->arcs + arc_count(layer); arc++)
        if (!self->places[arc->option + 1] && arc->option != BT_NO_OPTION) {
            self->options[self->option_count] = arc->option;
            self->places[arc->option + 1] = (uint32_t)++self->option_count;
        }
}

BT_INLINE void sum_forward(forward_pass *self, const bt_diagram_layer *layer, size_t width,
                           size_t next_width, size_t further_width)
{
    const bt_diagram_arc *arcs = layer->arcs, *arc = arcs;
    const bt_limb *own = self->paths[0].items, *further = layer[1].paths;
    bt_limb *next = self->paths[1].items, *sums = self->sums.items, tops = 0;
    const uint32_t *places = self->places;
    for (size_t node = 0; node < layer->nodes; node++, own += width)
        for (const bt_diagram_arc *end = arcs + layer->arc_starts[node + 1]; arc < end; arc++) {
            bt_limb *target = next + arc->target * next_width;
            bt_row_add(target, next_width, own, width);
            tops |= target[next_width - 1];
            bt_row_add_product(sums + places[arc->option + 1] * (width + further_width + 1), own,
                               width, further + arc->target * further_width, further_width);
        }
    self->tops = tops;
}

BT_INLINE void sum_forward_at(forward_pass *self, const bt_diagram_layer *layer, size_t width)
{
#define SUM_TO(further_width) sum_forward(self, layer, width, width, further_width)
    FOR_WIDTH(layer[1].width, SUM_TO);
}

static bt_status clear_rows(forward_pass *self, bt_metered_array *rows, size_t limbs,
                            bt_error *error)
{
    BT_TRY(bt_metered_allocate(rows, limbs * sizeof(bt_limb), self->diagram->memory, error));
    memset(rows->items, 0, limbs * sizeof(bt_limb));
    return BT_OK;
}

static bt_status step_forward(forward_pass *self, const bt_diagram_layer *layer,
                              bt_count *const *counts, bt_error *error)
{
    size_t width = self->width, next_width = bt_row_width_for(width, self->tops, arc_count(layer));
    size_t sum_width = width + layer[1].width + 1;
    place_options(self, layer);
    BT_TRY(clear_rows(self, &self->paths[1], layer[1].nodes * next_width, error));
    BT_TRY(clear_rows(self, &self->sums, (self->option_count + 1) * sum_width, error));
#define SUM_FROM(own_width) sum_forward_at(self, layer, own_width)
    if (width == next_width)
        FOR_WIDTH(width, SUM_FROM);
    else
        sum_forward(self, layer, width, next_width, layer[1].width);
    for (size_t i = 0; i < self->option_count; i++) {
        bt_count sum =
            bt_count_of_row((bt_limb *)self->sums.items + (i + 1) * sum_width, sum_width);
        BT_TRY(bt_count_add(counts[self->options[i]], &sum, error));
    }
    bt_metered_array passed = self->paths[0];
    self->paths[0] = self->paths[1];
    self->paths[1] = passed;
    self->width = next_width;
    return BT_OK;
}

static bt_status pass_forward(forward_pass *self, bt_progress_tracker *progress,
                              bt_count *const *counts, bt_error *error)
{
    BT_TRY(clear_rows(self, &self->paths[0], 1, error));
    *(bt_limb *)self->paths[0].items = 1;
    for (size_t step = 0; step < self->diagram->steps; step++) {
        BT_TRY(bt_progress_poll(progress, error));
        BT_TRY(step_forward(self, &self->diagram->layers[step], counts, error));
    }
    return BT_OK;
}

bt_status bt_diagram_count_each_option(bt_diagram *diagram, bt_progress_tracker *progress,
                                       bt_count *const *counts, size_t options, bt_error *error)
{
    if (bt_diagram_is_empty(diagram))
        return BT_OK;
    forward_pass self = {.diagram = diagram,
                         .width = 1,
                         .tops = 1,
                         .places = calloc(options + 1, sizeof(uint32_t)),
                         .options = calloc(options + 1, sizeof(uint32_t))};
    bt_status status = self.places && self.options ? pass_forward(&self, progress, counts, error)
                                                   : bt_fail_memory(error);
    bt_metered_close(&self.paths[0], diagram->memory);
    bt_metered_close(&self.paths[1], diagram->memory);
    bt_metered_close(&self.sums, diagram->memory);
    free(self.places);
    free(self.options);
    return status;
}

/* --- Unranking --- */

/* Takes the paths of the arcs before it off the rank. */
static bt_diagram_arc arc_of_rank(const bt_diagram_layer *layer, uint32_t node, bt_count *rank)
{
    for (uint32_t at = layer->arc_starts[node];; at++) {
        assert(at < layer->arc_starts[node + 1]);
        bt_count paths = bt_count_of_row(layer[1].paths + layer->arcs[at].target * layer[1].width,
                                         layer[1].width);
        if (bt_count_compare(rank, &paths) < 0)
            return layer->arcs[at];
        bt_count_subtract(rank, &paths);
    }
}

static bt_status descend(const bt_diagram *self, bt_progress_tracker *progress, bt_draw *draws,
                         uint32_t *nodes, size_t count, bt_error *error)
{
    for (const bt_diagram_layer *layer = self->layers; layer < self->layers + self->steps;
         layer++) {
        BT_TRY(bt_progress_poll(progress, error));
        for (size_t i = 0; i < count; i++) {
            bt_diagram_arc arc = arc_of_rank(layer, nodes[i], &draws[i].rank);
            nodes[i] = arc.target;
            if (arc.option != BT_NO_OPTION)
                BT_TRY(bt_choices_add(&draws[i].solution, (bt_choice)arc.option + 1, error));
        }
    }
    return BT_OK;
}

bt_status bt_diagram_unrank(const bt_diagram *diagram, bt_progress_tracker *progress,
                            bt_draw *draws, size_t count, bt_error *error)
{
    uint32_t *nodes = calloc(count + 1, sizeof *nodes);
    bt_status status =
        nodes ? descend(diagram, progress, draws, nodes, count, error) : bt_fail_memory(error);
    free(nodes);
    return status;
}
