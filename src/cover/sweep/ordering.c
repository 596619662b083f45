/*
 * Orders the items by a greedy heuristic for pathwidth: the next item is the
 * one that opens the least width, less what it closes. Trials differ in
 * whether they start from one item or from a whole side, and in whether ties
 * go to the oldest candidate, which suits grids, or the newest, which suits
 * trees. The first trial is the order of the file.
 */
#include "cover/sweep/ordering.h"

#include "base/array.h"
#include "cover/sweep/item_graph.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_TRIALS = 14,
    SIDE_TRIAL = 3,
    HOPELESS_TRIALS = 4,
    MOST_NEIGHBOURS = 1024, /* an item with more says nothing of what is near */
    MOST_CLOSING_OPTIONS = 64,
    PAIRS_PER_USE = 64,
    WORK_PER_USE = 5000, /* after which a trial is given up */
};

static const double HOPELESS_WORK = 1e15;

typedef struct order_item {
    int32_t width;
    uint32_t undecided; /* of its options */
    int64_t opens;      /* the width of its neighbours that are not yet open */
    int64_t closes;     /* the width that it would close; 0 between two choices */
    uint32_t mark;
    bool opened, candidate;
} order_item;

struct bt_sweep_ordering {
    const bt_cover_index *index;
    bt_sweep_order best, trial;
    uint32_t best_last_item;
    unsigned trials;
    uint64_t work;

    int32_t *widths; /* by item */
    bt_item_graph graph;

    /* Of the trial. */
    order_item *items;
    bool *decided; /* by option */
    uint32_t *open, *candidates;
    size_t open_count, candidate_count, decided_count, next_by_degree;
    int64_t width;
    uint32_t last_item;
};

/* --- One trial --- */

static void begin_trial(bt_sweep_ordering *self)
{
    const bt_cover_index *index = self->index;
    for (size_t item = 0; item < index->items; item++)
        self->items[item] = (order_item){.width = self->widths[item],
                                         .undecided = index->cover->items[item].options};
    for (size_t item = 0; self->trials && item < index->items; item++)
        for (size_t at = self->graph.starts[item]; at < self->graph.starts[item + 1]; at++)
            self->items[self->graph.neighbours[at]].opens += self->items[item].width;
    memset(self->decided, false, index->options);
    self->open_count = self->candidate_count = self->decided_count = self->next_by_degree = 0;
    self->width = 0;
    self->trial.steps = 0;
    self->work += 10 * index->items + (self->trials ? 2 * self->graph.starts[index->items] : 0);
}

static void add_candidate(bt_sweep_ordering *self, uint32_t item)
{
    if (!self->items[item].candidate && self->index->cover->items[item].primary)
        self->candidates[self->candidate_count++] = item;
    self->items[item].candidate = true;
}

static void open_item(bt_sweep_ordering *self, uint32_t item)
{
    order_item *own = &self->items[item];
    size_t first = self->graph.starts[item], end = self->graph.starts[item + 1];
    own->opened = true;
    self->width += own->width;
    if (own->width)
        self->open[self->open_count++] = item;
    add_candidate(self, item);
    for (size_t at = first; at < end; at++) {
        self->items[self->graph.neighbours[at]].opens -= own->width;
        if (end - first <= MOST_NEIGHBOURS)
            add_candidate(self, self->graph.neighbours[at]);
    }
    self->work += 10 + 3 * (end - first);
}

static void decide(bt_sweep_ordering *self, uint32_t option)
{
    const bt_cover *cover = self->index->cover;
    self->decided[option] = true;
    self->trial.options[self->decided_count++] = option;
    for (size_t at = cover->starts[option]; self->trials && at < cover->starts[option + 1]; at++) {
        order_item *own = &self->items[cover->uses[at].item];
        if (!own->opened)
            open_item(self, cover->uses[at].item);
        if (!--own->undecided)
            self->width -= own->width;
    }
    self->work += 10 + 4 * (cover->starts[option + 1] - cover->starts[option]);
}

static void end_step(bt_sweep_ordering *self)
{
    if (self->decided_count > bt_sweep_step_start(&self->trial, self->trial.steps))
        self->trial.step_ends[self->trial.steps++] = (uint32_t)self->decided_count;
}

/* The options of an item that can have several each take a step. */
static void take_item(bt_sweep_ordering *self, uint32_t item)
{
    const bt_cover_index *index = self->index;
    for (size_t at = index->list_starts[item]; at < index->list_starts[item + 1]; at++) {
        if (!self->decided[index->lists[at]])
            decide(self, index->lists[at]);
        if (index->cover->items[item].most > 1)
            end_step(self);
    }
    end_step(self);
    self->last_item = item;
}

/* An item is closed by each primary item that all of its undecided options have. */
static void credit_closers(bt_sweep_ordering *self, uint32_t item)
{
    const bt_cover_index *index = self->index;
    const order_item *own = &self->items[item];
    if (index->cover->items[item].options > MOST_CLOSING_OPTIONS) {
        self->items[item].closes += index->cover->items[item].primary ? own->width : 0;
        return;
    }
    uint32_t seen = 0, shared = 1;
    const size_t *first = NULL;
    for (size_t at = index->list_starts[item]; at < index->list_starts[item + 1] && shared; at++) {
        const size_t *starts = index->primary_starts + index->lists[at];
        if (self->decided[index->lists[at]])
            continue;
        first = first ? first : starts;
        shared = 0;
        for (size_t use = starts[0]; use < starts[1]; use++) {
            uint32_t *mark = &self->items[index->primaries[use]].mark;
            bool in_all = *mark == seen;
            shared += in_all;
            *mark += in_all;
        }
        seen++;
        self->work += 4 + 2 * (starts[1] - starts[0]);
    }
    assert(first);
    for (size_t use = first[0]; use < first[1]; use++) {
        order_item *other = &self->items[index->primaries[use]];
        other->closes += other->mark == own->undecided ? own->width : 0;
        other->mark = 0;
    }
}

static size_t keep_undecided(const bt_sweep_ordering *self, uint32_t *items, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        items[kept] = items[i];
        kept += self->items[items[i]].undecided > 0;
    }
    return kept;
}

/* The first primary item with undecided options, by degree; or UINT32_MAX if there is none. */
static uint32_t next_by_degree(bt_sweep_ordering *self)
{
    for (; self->next_by_degree < self->index->items; self->next_by_degree++)
        if (self->items[(uint32_t)self->graph.by_degree[self->next_by_degree]].undecided)
            return (uint32_t)self->graph.by_degree[self->next_by_degree];
    return UINT32_MAX;
}

/* Of two that are level, one that opens nothing can only rule states out. */
static uint32_t choose_item(bt_sweep_ordering *self, bool newest)
{
    self->open_count = keep_undecided(self, self->open, self->open_count);
    self->candidate_count = keep_undecided(self, self->candidates, self->candidate_count);
    for (size_t i = 0; i < self->open_count; i++)
        credit_closers(self, self->open[i]);
    uint32_t best = next_by_degree(self);
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < self->candidate_count; i++) {
        order_item *own = &self->items[self->candidates[i]];
        int64_t growth = 2 * (own->opens - own->closes) + (own->opens > 0);
        own->closes = 0;
        if (growth < least + (newest && least < INT64_MAX)) {
            least = growth;
            best = self->candidates[i];
        }
    }
    self->work += 20 + 4 * (self->candidate_count + self->open_count);
    return best;
}

/* False if it gives up. */
static bool order_greedily(bt_sweep_ordering *self, bool newest)
{
    uint64_t most_work =
        self->work + WORK_PER_USE * self->index->cover->starts[self->index->options];
    for (uint32_t item; (item = choose_item(self, newest)) != UINT32_MAX;) {
        take_item(self, item);
        if (self->width >= BT_WIDEST || self->work > most_work)
            return false;
    }
    return true;
}

/* --- The trials --- */

static void take_items_as_given(bt_sweep_ordering *self)
{
    for (uint32_t item = 0; item < self->index->items; item++)
        if (self->index->cover->items[item].primary)
            take_item(self, item);
}

static bt_status take_side(bt_sweep_ordering *self, bt_error *error)
{
    uint32_t *path = calloc(self->index->items, sizeof *path);
    size_t length = 0;
    bt_status status =
        path ? bt_item_graph_find_side(&self->graph, self->index, path, &length, error)
             : bt_fail_memory(error);
    for (size_t i = 0; i < length; i++)
        take_item(self, path[i]);
    free(path);
    return status;
}

/* Trials come in pairs. Every third starts where the best order ends, which is far from the middle.
 */
static void take_first_item(bt_sweep_ordering *self, unsigned pair)
{
    uint32_t item = (uint32_t)self->graph.by_degree[(pair - pair / 3) % self->index->items];
    take_item(self, pair % 3 == 1 || !self->index->cover->items[item].primary ? self->best_last_item
                                                                              : item);
}

/* BT_END if it gives up. */
static bt_status make_trial(bt_sweep_ordering *self, bt_error *error)
{
    unsigned number = self->trials - 1 - (self->trials > SIDE_TRIAL);
    BT_TRY(!self->trials       ? bt_sweep_find_widths(self->index, self->widths, error)
           : self->trials == 1 ? bt_item_graph_open(&self->graph, self->index, self->widths, error)
                               : BT_OK);
    begin_trial(self);
    if (!self->trials) {
        take_items_as_given(self);
        return BT_OK;
    }
    if (self->trials == SIDE_TRIAL)
        BT_TRY(take_side(self, error));
    else
        take_first_item(self, number / 2);
    return order_greedily(self, number % 2) ? BT_OK : BT_END;
}

static bt_status keep_if_best(bt_sweep_ordering *self, bt_error *error)
{
    BT_TRY(bt_sweep_order_estimate(&self->trial, self->index, self->widths, error));
    if (self->trial.work < self->best.work) {
        bt_sweep_order worse = self->best;
        self->best = self->trial;
        self->trial = worse;
        self->best_last_item = self->last_item;
    }
    return BT_OK;
}

/* With very long options, only the order of the file is tried. */
static bool has_few_pairs(const bt_cover_index *index)
{
    return bt_item_graph_pairs(index) <= PAIRS_PER_USE * index->cover->starts[index->options];
}

static uint64_t work_of(const bt_sweep_ordering *self)
{
    return self->work + self->graph.work;
}

static bool has_tried_enough(const bt_sweep_ordering *self)
{
    return self->trials == MOST_TRIALS || self->best.work < 32 * (double)work_of(self) ||
           (self->trials >= HOPELESS_TRIALS && self->best.work > HOPELESS_WORK) ||
           (self->trials == 1 && !has_few_pairs(self->index));
}

bt_status bt_sweep_ordering_improve(bt_sweep_ordering *ordering, uint64_t *work, bt_error *error)
{
    uint64_t before = work_of(ordering);
    bt_status status = make_trial(ordering, error);
    BT_TRY(status == BT_OK ? keep_if_best(ordering, error) : status == BT_END ? BT_OK : status);
    ordering->trials++;
    *work += work_of(ordering) - before;
    return has_tried_enough(ordering) ? BT_END : BT_OK;
}

const bt_sweep_order *bt_sweep_ordering_best(const bt_sweep_ordering *ordering)
{
    return &ordering->best;
}

size_t bt_sweep_ordering_bytes(const bt_cover_index *index)
{
    size_t pairs =
        has_few_pairs(index) ? bt_min(bt_item_graph_pairs(index), index->items * index->items) : 0;
    return 8 * pairs + 80 * index->items + 26 * index->options + index->cover->item_colour_count;
}

bt_sweep_ordering *bt_sweep_ordering_new(const bt_cover_index *index)
{
    size_t items = index->items + 1, options = index->options + 1;
    bt_sweep_ordering *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (bt_sweep_ordering){.index = index,
                                .best = {.options = calloc(options, sizeof(uint32_t)),
                                         .step_ends = calloc(options, sizeof(uint32_t)),
                                         .work = INFINITY},
                                .trial = {.options = calloc(options, sizeof(uint32_t)),
                                          .step_ends = calloc(options, sizeof(uint32_t))},
                                .widths = calloc(items, sizeof(int32_t)),
                                .items = calloc(items, sizeof(order_item)),
                                .decided = calloc(options, sizeof(bool)),
                                .open = calloc(items, sizeof(uint32_t)),
                                .candidates = calloc(items, sizeof(uint32_t))};
    if (self->best.options && self->best.step_ends && self->trial.options &&
        self->trial.step_ends && self->widths && self->items && self->decided && self->open &&
        self->candidates)
        return self;
    bt_sweep_ordering_free(self);
    return NULL;
}

void bt_sweep_ordering_free(bt_sweep_ordering *ordering)
{
    if (!ordering)
        return;
    free(ordering->best.options);
    free(ordering->best.step_ends);
    free(ordering->trial.options);
    free(ordering->trial.step_ends);
    free(ordering->widths);
    bt_item_graph_close(&ordering->graph);
    free(ordering->items);
    free(ordering->decided);
    free(ordering->open);
    free(ordering->candidates);
    free(ordering);
}
