/* The product construction: a node of the new diagram is a pair of an old node and a cost so far.
 */
#include "cover/sweep/cost_product.h"

#include "cover/sweep/layer.h"
#include "cover/sweep/path_costs.h"

enum { PAIR_WORDS = 2 };

typedef struct restriction_pass {
    bt_path_costs costed;
    bt_diagram made;
    bt_layer pairs[2]; /* a state is a node and a cost */
    bt_layer_batch batch;
    uint64_t waiting[BT_LAYER_BATCH * (PAIR_WORDS + 1)];
} restriction_pass;

/* False if no path on from there ends in the window. Where all do, the cost no longer matters, and
 * gets a value that stays so. */
static bool follow(const bt_path_costs *self, const uint64_t *pair, bt_diagram_arc arc,
                   const bt_range *further, uint64_t *next)
{
    int64_t cost = (int64_t)pair[1] + bt_path_costs_of(self, arc);
    bt_range rest = further[arc.target], all = bt_range_shift(rest, cost);
    if (!bt_range_is_empty(rest) && all.least >= self->window.least &&
        all.most <= self->window.most)
        cost = self->window.least - rest.least;
    next[0] = arc.target;
    next[1] = (uint64_t)cost;
    return !bt_range_is_empty(bt_range_overlap(all, self->window));
}

/* The batch's arcs are the last before `end`. */
static bt_status add_pairs(restriction_pass *self, bt_layer *into, bt_diagram_arc *end,
                           bt_error *error)
{
    bt_layer_batch *batch = &self->batch;
    BT_TRY(batch->count ? bt_layer_add(into, 0, batch, error) : BT_OK);
    for (size_t i = 0; i < batch->count; i++)
        (end - batch->count)[i].target = batch->numbers[i];
    batch->count = 0;
    return bt_path_costs_note_work(&self->costed, (size_t)16 * BT_LAYER_BATCH, error);
}

static bt_status allocate_layer(restriction_pass *self, size_t step, const bt_range *further,
                                bt_error *error)
{
    const bt_diagram_layer *old = &self->costed.diagram->layers[step];
    bt_diagram_layer *made = &self->made.layers[step];
    const uint64_t *pair = self->pairs[step % 2].shards->entries.items;
    size_t arcs = 0;
    for (size_t node = 0; node < made->nodes; node++, pair += PAIR_WORDS)
        for (size_t at = old->arc_starts[*pair]; at < old->arc_starts[*pair + 1]; at++)
            arcs += follow(&self->costed, pair, old->arcs[at], further, self->waiting);
    return bt_diagram_allocate_arcs(&self->made, made, arcs, error);
}

static bt_status restrict_layer(restriction_pass *self, size_t step, const bt_range *further,
                                bt_error *error)
{
    const bt_diagram_layer *old = &self->costed.diagram->layers[step];
    bt_diagram_layer *made = &self->made.layers[step];
    bt_layer *into = &self->pairs[(step + 1) % 2];
    BT_TRY(allocate_layer(self, step, further, error));
    BT_TRY(bt_layer_clear_shard(into, 0, made->nodes, error));
    const uint64_t *pair = self->pairs[step % 2].shards->entries.items;
    uint32_t arcs = 0;
    for (size_t node = 0; node < made->nodes; node++, pair += PAIR_WORDS) {
        made->arc_starts[node] = arcs;
        for (size_t at = old->arc_starts[*pair]; at < old->arc_starts[*pair + 1]; at++) {
            if (!follow(&self->costed, pair, old->arcs[at], further,
                        self->waiting + self->batch.count * (PAIR_WORDS + 1)))
                continue;
            made->arcs[arcs++].option = old->arcs[at].option;
            BT_TRY(++self->batch.count < BT_LAYER_BATCH
                       ? BT_OK
                       : add_pairs(self, into, made->arcs + arcs, error));
        }
    }
    made->arc_starts[made->nodes] = arcs;
    BT_TRY(add_pairs(self, into, made->arcs + arcs, error));
    made[1].nodes = bt_layer_states(into);
    return BT_OK;
}

static bt_status restrict_layers(restriction_pass *self, bt_error *error)
{
    const bt_diagram *diagram = self->costed.diagram;
    const bt_range *further = self->costed.further.items;
    self->made.memory = diagram->memory;
    self->batch = (bt_layer_batch){.count = 1, .states = self->waiting};
    BT_TRY(bt_diagram_begin(&self->made, diagram->steps, error));
    BT_TRY(bt_layer_open(&self->pairs[0], PAIR_WORDS, 1, diagram->memory, error));
    BT_TRY(bt_layer_open(&self->pairs[1], PAIR_WORDS, 1, diagram->memory, error));
    BT_TRY(bt_layer_clear_shard(self->pairs, 0, 1, error));
    BT_TRY(add_pairs(self, self->pairs, (bt_diagram_arc[1]){0} + 1, error));
    for (size_t step = 0; step < diagram->steps; step++) {
        further += diagram->layers[step].nodes;
        BT_TRY(restrict_layer(self, step, further, error));
    }
    return BT_OK;
}

bt_status bt_diagram_restrict(bt_diagram *diagram, const bt_cover *cover, bt_cost_window window,
                              bt_progress_tracker *progress, bt_error *error)
{
    if (bt_diagram_is_empty(diagram))
        return BT_OK;
    restriction_pass self = {0};
    bt_status status = bt_path_costs_open(&self.costed, diagram, cover, window, progress, error);
    if (status == BT_OK)
        status = restrict_layers(&self, error);
    bt_layer_close(&self.pairs[0]);
    bt_layer_close(&self.pairs[1]);
    bt_diagram_close(status == BT_OK ? diagram : &self.made);
    if (status == BT_OK)
        *diagram = self.made;
    return bt_path_costs_close(&self.costed, status);
}
