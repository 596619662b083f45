/* Makes the lists of halves that the join matches. A half is a left and a right placement on
 * complementary rows, with no diagonal in common. A placement comes from a table, or from a
 * fresh search where the table is too large to hold. */
#include "queens/join/halves.h"

#include "base/array.h"
#include "base/bits.h"

#include <assert.h>

/* The placements of one quadrant on one set of rows, a piece at a time. */
typedef struct source {
    bt_span rest;
    bool searching;
    bt_placer placer;
} source;

static bool stopped(const bt_halves *self)
{
    return bt_stop_requested(self->cache->stop);
}

static bt_span look_up(const bt_halves *self, int side, uint32_t rows)
{
    assert(self->table[side].start &&
           bt_bits_count(rows) == bt_bits_count(self->quadrant[side].columns));
    const bt_quadrant_table *table = &self->table[side];
    const uint32_t *start = &table->start[self->cache->plan->subsets.number[rows]];
    return (bt_span){table->words + start[0], start[1] - start[0]};
}

static void open_source(const bt_halves *self, int side, uint32_t rows, bool lesser_only,
                        source *from)
{
    const bt_quadrant_table *table = &self->table[side];
    from->searching = !table->start;
    if (from->searching) {
        bt_placer_start(&from->placer, &self->quadrant[side], rows,
                        lesser_only ? BT_PICK_LESSER : BT_PICK_ALL);
        bt_placer_avoid(&from->placer, self->avoids);
        return;
    }
    from->rest = look_up(self, side, rows);
    assert(!lesser_only || from->rest.length % 2 == 0);
    if (lesser_only)
        from->rest.length /= 2;
}

/* Copies the words that have all of `uses` and none of `avoids`. */
static bt_span sift(bt_span words, uint64_t uses, uint64_t avoids, uint64_t *out)
{
    size_t kept = 0;
    for (size_t i = 0; i < words.length; i++) {
        out[kept] = words.items[i];
        kept += (out[kept] & (uses | avoids)) == uses;
    }
    return (bt_span){out, kept};
}

static bool next_piece(bt_halves *self, int side, source *from, bt_span *piece)
{
    uint64_t *found = self->found[side];
    if (stopped(self) || (from->searching ? bt_placer_done(&from->placer) : !from->rest.length))
        return false;
    if (from->searching) {
        *piece = (bt_span){found, bt_placer_fill(&from->placer, found, NULL, self->piece)};
        return true;
    }
    *piece = (bt_span){from->rest.items, bt_min(from->rest.length, self->piece)};
    from->rest = (bt_span){from->rest.items + piece->length, from->rest.length - piece->length};
    if (self->avoids)
        *piece = sift(*piece, 0, self->avoids, found);
    return true;
}

static bt_status flush(bt_halves *self, bool full)
{
    bt_span made = {self->list.items, self->list.length};
    self->list.length = 0;
    return made.length ? self->visit(self->context, made, full) : BT_OK;
}

/* Needs room for every pair. */
static void unite(bt_halves *self, bt_span left, bt_span right)
{
    assert(self->list.length + left.length * right.length <= self->list.capacity);
    bt_span few = left.length < right.length ? left : right;
    bt_span many = left.length < right.length ? right : left;
    bt_span made = {self->list.items + self->list.length, 0};
    made.length = self->kernel->unite(few.items, few.length, many.items, many.length, made.items);
    self->list.length += self->uses ? sift(made, self->uses, 0, made.items).length : made.length;
}

static bt_status unite_pieces(bt_halves *self, bt_span left, bt_span right)
{
    bt_mask_list *list = &self->list;
    while (left.length && right.length) {
        BT_TRY(bt_mask_list_reserve(list, list->length + left.length * right.length, self->error));
        size_t taken = bt_min(left.length, (list->capacity - list->length) / right.length);
        assert(taken || list->length); /* so a flush makes room */
        if (taken)
            unite(self, (bt_span){left.items, taken}, right);
        else
            BT_TRY(flush(self, true));
        left = (bt_span){left.items + taken, left.length - taken};
    }
    return BT_OK;
}

static bt_status add_in_pieces(bt_halves *self, uint32_t left_rows, uint32_t right_rows,
                               bool lesser_only)
{
    source lefts, rights;
    bt_span left, right;
    open_source(self, BT_LEFT, left_rows, lesser_only, &lefts);
    while (next_piece(self, BT_LEFT, &lefts, &left)) {
        open_source(self, BT_RIGHT, right_rows, false, &rights);
        while (left.length && next_piece(self, BT_RIGHT, &rights, &right))
            BT_TRY(unite_pieces(self, left, right));
    }
    return stopped(self) ? BT_CANCELLED : BT_OK;
}

/* Adds the halves whose left quadrant is on `rows`: at one go, if both tables and the room are
 * there and the work is short. */
static bt_status add(bt_halves *self, uint32_t rows, bool lesser_only)
{
    uint32_t others = rows ^ bt_bits_below(self->quadrant->layout->rows[self->half].count);
    if (lesser_only || self->avoids || !self->table[BT_LEFT].start || !self->table[BT_RIGHT].start)
        return add_in_pieces(self, rows, others, lesser_only);
    bt_span left = look_up(self, BT_LEFT, rows), right = look_up(self, BT_RIGHT, others);
    size_t room = bt_min(self->list.capacity - self->list.length, (size_t)16 * BT_PIECE);
    if (left.length * right.length > room)
        return add_in_pieces(self, rows, others, false);
    unite(self, left, right);
    return BT_OK;
}

bt_status bt_halves_make(bt_halves *halves, const bt_set *set, const bt_slice *slice,
                         bool ties_only, bt_error *error)
{
    halves->uses = slice->uses[halves->half];
    halves->avoids = slice->avoids[halves->half];
    halves->error = error;
    halves->list.length = 0;
    BT_TRY(bt_mask_list_reserve(&halves->list, 1, error));
    for (int side = 0; side < 2; side++) {
        bt_quadrant *quadrant = &halves->quadrant[side];
        *quadrant = (bt_quadrant){set->family->layout, halves->half, side,
                                  set->columns[halves->half][side]};
        BT_TRY(bt_quadrant_cache_get(halves->cache, set->family, quadrant, &halves->table[side],
                                     error));
    }
    uint32_t count = bt_rows_list(halves->cache->plan, set, halves->half, ties_only, halves->rows);
    for (const uint32_t *rows = halves->rows; rows < halves->rows + count; rows++)
        BT_TRY(add(halves, *rows & (BT_ROWS_LESSER - 1), *rows & BT_ROWS_LESSER));
    return flush(halves, false);
}
