/* Builds and caches the tables of a quadrant's placements. A table comes from finding every
 * placement on its columns, and sorting them by their rows. */
#include "queens/join/quadrant_cache.h"

#include "base/array.h"
#include "base/bits.h"
#include "queens/join/rows.h"
#include "queens/kernels/kernel.h"

#include <assert.h>
#include <stdlib.h>

enum { OVERREAD = 8 /* a vector of wide words */ };

static void clear(bt_quadrant_cache *cache)
{
    for (int half = 0; half < 2; half++) {
        for (size_t i = 0; cache->kept[half] && i < BT_ROW_SETS_MAX; i++)
            free(cache->kept[half][i].words);
        free(cache->kept[half]);
        cache->kept[half] = NULL;
        for (int side = 0; side < 2; side++) {
            free(cache->last[half][side].table.words);
            cache->last[half][side] = (struct bt_last_table){.valid = false};
        }
    }
    cache->kept_bytes = 0;
}

void bt_quadrant_cache_close(bt_quadrant_cache *cache)
{
    clear(cache);
    free(cache->found.items);
    free(cache->found_rows);
}

/* They are not `complete` if there are more than a table may hold. */
static bt_status find_placements(bt_quadrant_cache *self, const bt_quadrant *quadrant,
                                 bool *complete, bt_error *error)
{
    bt_mask_list *found = &self->found;
    bt_placer placer;
    bt_placer_start(&placer, quadrant, bt_bits_below(quadrant->layout->rows[quadrant->half].count),
                    BT_PICK_ALL);
    for (found->length = 0; !bt_placer_done(&placer);) {
        if (bt_stop_requested(self->stop))
            return BT_CANCELLED;
        if (found->length == found->limit)
            break;
        BT_TRY(bt_mask_list_reserve(found, found->length + 1024, error));
        BT_TRY(BT_RESERVE(self->found_rows, self->found_rows_capacity, found->capacity, error));
        found->length +=
            bt_placer_fill(&placer, found->items + found->length, self->found_rows + found->length,
                           found->capacity - found->length);
    }
    *complete = bt_placer_done(&placer);
    return BT_OK;
}

/* A counting sort. Each start[i] runs down from the end of its list to the beginning. */
static void sort_by_rows(bt_quadrant_cache *self, size_t sets, bt_quadrant_table *table)
{
    uint16_t *rows = self->found_rows;
    for (size_t i = 0; i <= sets; i++)
        table->start[i] = 0;
    for (size_t i = 0; i < self->found.length; i++) {
        rows[i] = self->plan->subsets.number[rows[i]];
        table->start[rows[i]]++;
    }
    for (size_t i = 0; i < sets; i++)
        table->start[i + 1] += table->start[i];
    for (size_t i = 0; i < self->found.length; i++)
        table->words[--table->start[rows[i]]] = self->found.items[i];
    assert(table->start[0] == 0 && table->start[sets] == self->found.length);
}

static void order_ties(const bt_quadrant_cache *self, const bt_quadrant *quadrant,
                       const bt_quadrant_table *table)
{
    const uint32_t *start = &table->start[self->plan->subsets.number[quadrant->columns]];
    uint64_t *next = table->words + start[0], *end = table->words + start[1];
    for (bt_pick pick = BT_PICK_LESSER; pick <= BT_PICK_GREATER; pick++) {
        bt_placer placer;
        bt_placer_start(&placer, quadrant, quadrant->columns, pick);
        while (next < end && !bt_placer_done(&placer))
            next += bt_placer_fill(&placer, next, NULL, (size_t)(end - next));
    }
    assert(next == end);
}

static bt_status build(bt_quadrant_cache *self, const bt_quadrant *quadrant,
                       bt_quadrant_table *table, size_t *bytes, bt_error *error)
{
    bool complete = false;
    BT_TRY(find_placements(self, quadrant, &complete, error));
    if (!complete)
        return BT_OK;
    size_t words = self->found.length + OVERREAD;
    size_t sets = bt_subsets_count(quadrant->layout->rows[quadrant->half].count,
                                   bt_bits_count(quadrant->columns));
    *bytes = words * sizeof *table->words + (sets + 1) * sizeof *table->start;
    table->words = malloc(*bytes);
    if (!table->words)
        return bt_fail_memory(error);
    table->start = (uint32_t *)(table->words + words);
    sort_by_rows(self, sets, table);
    if (self->family->folding == BT_TRANSPOSED && quadrant->side == BT_LEFT)
        order_ties(self, quadrant, table);
    return BT_OK;
}

static bt_status enter_family(bt_quadrant_cache *self, const bt_family *family, bt_error *error)
{
    if (self->family == family)
        return BT_OK;
    clear(self);
    for (int half = 0; half < 2; half++)
        self->kept[half] = calloc(BT_ROW_SETS_MAX, sizeof(bt_quadrant_table));
    self->family = self->kept[0] && self->kept[1] ? family : NULL;
    return self->family ? BT_OK : bt_fail_memory(error);
}

bt_status bt_quadrant_cache_get(bt_quadrant_cache *cache, const bt_family *family,
                                const bt_quadrant *quadrant, bt_quadrant_table *table,
                                bt_error *error)
{
    assert(quadrant->layout == family->layout && cache->kept_bytes <= cache->keep_limit);
    BT_TRY(enter_family(cache, family, error));
    bool right = quadrant->side == BT_RIGHT;
    bt_quadrant_table *kept =
        &cache->kept[quadrant->half][cache->plan->subsets.number[quadrant->columns]];
    struct bt_last_table *last = &cache->last[quadrant->half][quadrant->side];
    *table = right && kept->words ? *kept : last->table;
    if ((right && kept->words) || (last->valid && last->columns == quadrant->columns))
        return BT_OK;
    free(last->table.words);
    *last = (struct bt_last_table){.valid = false};
    *table = (bt_quadrant_table){0};
    size_t bytes = 0;
    BT_TRY(build(cache, quadrant, table, &bytes, error));
    if (right && bytes && cache->kept_bytes + bytes <= cache->keep_limit) {
        *kept = *table;
        cache->kept_bytes += bytes;
    } else {
        *last = (struct bt_last_table){*table, quadrant->columns, true};
    }
    return BT_OK;
}
