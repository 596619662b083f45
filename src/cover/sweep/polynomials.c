/* Keeps a generating function for each node of two layers, as a dense array of counts by cost. An
 * arc shifts that of its node by its cost, and adds it to its target's. */
#include "cover/sweep/polynomials.h"

#include "cover/sweep/path_costs.h"
#include "cover/sweep/row.h"

#include <string.h>

enum { MOST_CELLS_PER_NODE = 1 << 18 };

typedef struct polynomial {
    bt_range range;
    size_t start; /* of its cells, of which there is one for each cost in the range */
} polynomial;

/* Those of one layer. A cell is a count of `width` limbs. */
typedef struct polynomials {
    bt_metered_array heads, cells;
    size_t width;
    bt_limb tops;
} polynomials;

static size_t length_of(bt_range range)
{
    return bt_range_is_empty(range) ? 0 : (size_t)(range.most - range.least + 1);
}

static bt_status lay_out(bt_path_costs *self, polynomials *made, size_t nodes,
                         const bt_range *further, bt_error *error)
{
    polynomial *heads = made->heads.items;
    size_t cells = 0;
    for (size_t node = 0; node < nodes; node++) {
        heads[node] = (polynomial){
            bt_range_overlap(heads[node].range, bt_path_costs_hopeful(self, further[node])), cells};
        if (length_of(heads[node].range) > MOST_CELLS_PER_NODE)
            return bt_fail(error, BT_OUT_OF_MEMORY, "the costs are too far apart");
        cells += length_of(heads[node].range);
    }
    BT_TRY(bt_metered_allocate(&made->cells, cells * made->width * sizeof(bt_limb),
                               self->diagram->memory, error));
    memset(made->cells.items, 0, cells * made->width * sizeof(bt_limb));
    return BT_OK;
}

static bt_status find_ranges(bt_path_costs *self, const bt_diagram_layer *layer,
                             const polynomials *from, polynomials *into, bt_error *error)
{
    BT_TRY(bt_metered_allocate(&into->heads, layer[1].nodes * sizeof(polynomial),
                               self->diagram->memory, error));
    const polynomial *own = from->heads.items;
    polynomial *next = into->heads.items;
    for (size_t node = 0; node < layer[1].nodes; node++)
        next[node].range = BT_EMPTY_RANGE;
    for (size_t node = 0; node < layer->nodes; node++)
        for (const bt_diagram_arc *arc = layer->arcs + layer->arc_starts[node];
             arc < layer->arcs + layer->arc_starts[node + 1]; arc++)
            next[arc->target].range =
                bt_range_hull(next[arc->target].range,
                              bt_range_shift(own[node].range, bt_path_costs_of(self, *arc)));
    return BT_OK;
}

/* Returns the bits of the top limbs. */
BT_INLINE bt_limb add_cells(bt_limb *restrict sums, size_t width, const bt_limb *restrict more,
                            size_t more_width, size_t count)
{
    bt_limb tops = 0;
    for (size_t i = 0; i < count; i++) {
        bt_row_add(sums + i * width, width, more + i * more_width, more_width);
        tops |= sums[i * width + width - 1];
    }
    return tops;
}

/* Returns the cells that it has added. */
static size_t add_shifted(const polynomials *from, polynomial own, int64_t cost, polynomials *into,
                          polynomial next)
{
    bt_range both = bt_range_overlap(bt_range_shift(own.range, cost), next.range);
    if (bt_range_is_empty(both))
        return 0;
    const bt_limb *more = (const bt_limb *)from->cells.items +
                          (own.start + (size_t)(both.least - cost - own.range.least)) * from->width;
    bt_limb *sums = (bt_limb *)into->cells.items +
                    (next.start + (size_t)(both.least - next.range.least)) * into->width;
    into->tops |= into->width == 1 ? add_cells(sums, 1, more, 1, length_of(both))
                  : into->width == 2 && from->width == 2
                      ? add_cells(sums, 2, more, 2, length_of(both))
                      : add_cells(sums, into->width, more, from->width, length_of(both));
    return length_of(both);
}

static bt_status multiply_layer(bt_path_costs *self, const bt_diagram_layer *layer,
                                const bt_range *further, const polynomials *from, polynomials *into,
                                bt_error *error)
{
    into->width = bt_row_width_for(from->width, from->tops, layer->arc_starts[layer->nodes]);
    into->tops = 0;
    BT_TRY(find_ranges(self, layer, from, into, error));
    BT_TRY(lay_out(self, into, layer[1].nodes, further, error));
    const polynomial *own = from->heads.items, *next = into->heads.items;
    for (size_t node = 0; node < layer->nodes; node++)
        for (const bt_diagram_arc *arc = layer->arcs + layer->arc_starts[node];
             arc < layer->arcs + layer->arc_starts[node + 1]; arc++)
            BT_TRY(bt_path_costs_note_work(
                self,
                8 + into->width * add_shifted(from, own[node], bt_path_costs_of(self, *arc), into,
                                              next[arc->target]),
                error));
    return BT_OK;
}

static bt_status add_to_histogram(const bt_path_costs *self, const polynomials *last,
                                  bt_histogram *histogram, bt_error *error)
{
    const polynomial *own = last->heads.items;
    for (size_t left = self->diagram->layers[self->diagram->steps].nodes; left--; own++)
        for (size_t i = 0; i < length_of(own->range); i++) {
            bt_count paths = bt_count_of_row(
                (bt_limb *)last->cells.items + (own->start + i) * last->width, last->width);
            if (bt_count_clipped(&paths))
                BT_TRY(bt_histogram_add(histogram,
                                        (double)(own->range.least + (int64_t)i) * self->unit,
                                        &paths, error));
        }
    return BT_OK;
}

static bt_status count_by_cost(bt_path_costs *self, polynomials *both, bt_histogram *histogram,
                               bt_error *error)
{
    const bt_diagram *diagram = self->diagram;
    const bt_range *further = self->further.items;
    BT_TRY(bt_metered_allocate(&both->heads, sizeof(polynomial), diagram->memory, error));
    BT_TRY(bt_metered_allocate(&both->cells, sizeof(bt_limb), diagram->memory, error));
    *(polynomial *)both->heads.items = (polynomial){0};
    *(bt_limb *)both->cells.items = both->tops = both->width = 1;
    for (size_t step = 0; step < diagram->steps; step++) {
        further += diagram->layers[step].nodes;
        BT_TRY(multiply_layer(self, &diagram->layers[step], further, &both[step % 2],
                              &both[(step + 1) % 2], error));
    }
    return add_to_histogram(self, &both[diagram->steps % 2], histogram, error);
}

bt_status bt_diagram_count_by_cost(bt_diagram *diagram, const bt_cover *cover,
                                   bt_cost_window window, bt_progress_tracker *progress,
                                   bt_histogram *histogram, bt_error *error)
{
    if (bt_diagram_is_empty(diagram))
        return BT_OK;
    bt_path_costs self;
    polynomials both[2] = {0};
    bt_status status = bt_path_costs_open(&self, diagram, cover, window, progress, error);
    if (status == BT_OK)
        status = count_by_cost(&self, both, histogram, error);
    for (size_t i = 0; i < 2; i++) {
        bt_metered_close(&both[i].heads, diagram->memory);
        bt_metered_close(&both[i].cells, diagram->memory);
    }
    return bt_path_costs_close(&self, status);
}
