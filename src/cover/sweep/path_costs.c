/* Finds the further costs by one pass from the end. */
#include "cover/sweep/path_costs.h"

#include "cover/costs.h"

#include <stdlib.h>
#include <string.h>

enum { WORK_PER_POLL = 1 << 20 };

bt_status bt_path_costs_note_work(bt_path_costs *self, size_t work, bt_error *error)
{
    if ((self->work += work) < WORK_PER_POLL)
        return BT_OK;
    self->work = 0;
    return bt_progress_poll(self->progress, error);
}

static bt_status find_further_costs(bt_path_costs *self, bt_error *error)
{
    const bt_diagram *diagram = self->diagram;
    size_t nodes = 0;
    for (size_t step = 0; step <= diagram->steps; step++)
        nodes += diagram->layers[step].nodes;
    BT_TRY(bt_metered_allocate(&self->further, nodes * sizeof(bt_range), diagram->memory, error));
    bt_range *own = (bt_range *)self->further.items + nodes - diagram->layers[diagram->steps].nodes;
    memset(own, 0, diagram->layers[diagram->steps].nodes * sizeof *own);
    for (size_t step = diagram->steps; step--;) {
        const bt_diagram_layer *layer = &diagram->layers[step];
        const bt_range *next = own;
        own -= layer->nodes;
        for (size_t node = 0; node < layer->nodes; node++) {
            own[node] = BT_EMPTY_RANGE;
            for (size_t at = layer->arc_starts[node]; at < layer->arc_starts[node + 1]; at++)
                own[node] = bt_range_hull(own[node],
                                          bt_range_shift(next[layer->arcs[at].target],
                                                         bt_path_costs_of(self, layer->arcs[at])));
        }
        BT_TRY(bt_path_costs_note_work(self, 8 * layer->nodes, error));
    }
    return BT_OK;
}

/* Rounds down. */
static int64_t in_units(double limit, double unit)
{
    if (fabs(limit) > 0x1p58)
        return limit > 0 ? BT_RANGE_FAR / 2 : -BT_RANGE_FAR / 2;
    return (int64_t)limit / (int64_t)unit - ((int64_t)limit % (int64_t)unit < 0);
}

bt_status bt_path_costs_open(bt_path_costs *self, bt_diagram *diagram, const bt_cover *cover,
                             bt_cost_window window, bt_progress_tracker *progress, bt_error *error)
{
    double unit = bt_cover_cost_step(cover);
    assert(unit >= 1 && bt_cost_is_whole(unit));
    *self =
        (bt_path_costs){.diagram = diagram,
                        .progress = progress,
                        .costs = calloc(cover->option_count + 1, sizeof(int64_t)),
                        .unit = unit,
                        .window = {-in_units(-window.floor, unit), in_units(window.ceiling, unit)}};
    if (!self->costs)
        return bt_fail_memory(error);
    for (size_t option = 0; option < cover->option_count; option++)
        self->costs[option + 1] = in_units(cover->costs[option], unit);
    return find_further_costs(self, error);
}

bt_status bt_path_costs_close(bt_path_costs *self, bt_status status)
{
    bt_metered_close(&self->further, self->diagram->memory);
    free(self->costs);
    return status;
}
