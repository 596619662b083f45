/* Lists the neighbours of each item, and finds paths between items by breadth-first search. */
#include "cover/sweep/item_graph.h"

#include "base/array.h"

#include <stdlib.h>

enum { CORNER_ITEMS = 8, LEAST_SIDE = 5 };

size_t bt_item_graph_pairs(const bt_cover_index *index)
{
    const size_t *starts = index->cover->starts;
    size_t pairs = 0;
    for (size_t option = 0; option < index->options; option++)
        pairs += (starts[option + 1] - starts[option]) *
                 (index->primary_starts[option + 1] - index->primary_starts[option]);
    return pairs;
}

/* It stops early if the item has `all` the neighbours that there can be. */
static bt_status add_neighbours(bt_item_graph *self, const bt_cover_index *index, uint32_t item,
                                size_t all, uint32_t *marks, bt_error *error)
{
    size_t first = self->starts[item], end = first;
    marks[item] = item + 1;
    for (size_t at = index->list_starts[item];
         at < index->list_starts[item + 1] && end < first + all; at++) {
        const size_t *starts = index->primary_starts + index->lists[at];
        BT_TRY(BT_RESERVE(self->neighbours, self->capacity, end + starts[1] - starts[0], error));
        for (const uint32_t *other = index->primaries + starts[0];
             other < index->primaries + starts[1]; other++) {
            self->neighbours[end] = *other;
            end += marks[*other] != item + 1;
            marks[*other] = item + 1;
        }
        self->work += 8 + 2 * (starts[1] - starts[0]);
    }
    self->starts[item + 1] = end;
    return BT_OK;
}

/* An item's degree counts, for each of its options, the options of that option's items. */
static void sort_by_degree(bt_item_graph *self, const bt_cover_index *index)
{
    const bt_cover *cover = index->cover;
    for (size_t option = 0; option < index->options; option++) {
        uint64_t degree = 0;
        for (size_t at = cover->starts[option]; at < cover->starts[option + 1]; at++)
            degree += cover->items[cover->uses[at].item].options;
        for (size_t at = index->primary_starts[option]; at < index->primary_starts[option + 1];
             at++)
            self->by_degree[index->primaries[at]] += degree;
    }
    for (uint32_t item = 0; item < index->items; item++) {
        uint64_t degree = self->by_degree[item];
        degree = degree < 1U << 31 ? degree : bt_min((1U << 31) + (degree >> 16), UINT32_MAX - 1);
        self->by_degree[item] = (cover->items[item].primary ? degree : UINT32_MAX) << 32 | item;
    }
    bt_sort_words(self->by_degree, index->items);
    self->work += 100 * index->items + 3 * cover->starts[index->options];
}

bt_status bt_item_graph_open(bt_item_graph *graph, const bt_cover_index *index,
                             const int32_t *widths, bt_error *error)
{
    const bt_item *items = index->cover->items;
    uint32_t *marks = calloc(index->items + 1, sizeof *marks);
    *graph = (bt_item_graph){.starts = calloc(index->items + 1, sizeof(size_t)),
                             .by_degree = calloc(index->items + 1, sizeof(uint64_t))};
    bt_status status = marks && graph->starts && graph->by_degree ? BT_OK : bt_fail_memory(error);
    size_t primaries = 0;
    for (size_t item = 0; item < index->items; item++)
        primaries += items[item].primary;
    for (uint32_t item = 0; item < index->items && status == BT_OK; item++)
        status = add_neighbours(graph, index, item,
                                widths[item] ? primaries - items[item].primary : 0, marks, error);
    if (status == BT_OK)
        sort_by_degree(graph, index);
    free(marks);
    return status;
}

void bt_item_graph_close(bt_item_graph *graph)
{
    free(graph->starts);
    free(graph->neighbours);
    free(graph->by_degree);
}

/* --- A side --- */

typedef struct reached_item {
    uint32_t distance;     /* from 1, and 0 until it is reached */
    uint32_t from, option; /* the item before it, and the option that they share */
} reached_item;

static void search_from(const bt_cover_index *index, uint32_t start, reached_item *reached,
                        bool *followed, uint32_t *queue)
{
    const bt_cover *cover = index->cover;
    reached[ *queue = start].distance = 1;
    for (const uint32_t *item = queue++; item < queue; item++)
        for (size_t at = index->list_starts[*item]; at < index->list_starts[*item + 1]; at++) {
            uint32_t option = index->lists[at];
            for (size_t use = cover->starts[option];
                 !followed[option] && use < cover->starts[option + 1]; use++)
                if (!reached[cover->uses[use].item].distance)
                    reached[ *queue++ = cover->uses[use].item] =
                        (reached_item){reached[*item].distance + 1, *item, option};
            followed[option] = true;
        }
}

static size_t trace_side(const bt_item_graph *self, const bt_cover_index *index,
                         const reached_item *reached, uint32_t *path)
{
    uint32_t end = (uint32_t)*self->by_degree, least = UINT32_MAX;
    for (size_t i = 1; i < bt_min(CORNER_ITEMS, index->items); i++) {
        uint32_t item = (uint32_t)self->by_degree[i];
        if (reached[item].distance >= LEAST_SIDE && reached[item].distance < least)
            least = reached[end = item].distance;
    }
    size_t length = 0;
    for (; reached[end].distance > 1; end = reached[end].from)
        path[length++] = index->cover->items[end].primary
                             ? end
                             : index->primaries[index->primary_starts[reached[end].option]];
    path[length++] = end;
    return length;
}

bt_status bt_item_graph_find_side(bt_item_graph *graph, const bt_cover_index *index, uint32_t *path,
                                  size_t *length, bt_error *error)
{
    reached_item *reached = calloc(index->items, sizeof *reached);
    bool *followed = calloc(index->options, sizeof *followed), complete = reached && followed;
    if (complete) {
        search_from(index, (uint32_t)*graph->by_degree, reached, followed, path);
        *length = trace_side(graph, index, reached, path);
    }
    graph->work += 4 * index->cover->starts[index->options];
    free(reached);
    free(followed);
    return complete ? BT_OK : bt_fail_memory(error);
}
