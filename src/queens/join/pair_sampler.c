/* Rejection sampling of pairs: a top and a bottom half are drawn until they share no diagonal. On
 * an empty board that takes roughly as many tries as a list has halves. */
#include "queens/join/pair_sampler.h"

#include "base/array.h"
#include "base/bits.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { ROW_BITS = 4, TRIES_PER_POLL = 1 << 16, COLUMNS_PER_POLL = 5 };

/* A quadrant that is being filled. Row r of column c is attacked if `rising` has bit r + c, or
 * `falling` has bit r + BT_MASK_SIZE - 1 - c. */
typedef struct partial {
    bt_half queens;
    uint32_t free_rows, taken_places;
    uint64_t rising, falling;
} partial;

typedef struct lister {
    bt_pair_sampler *pairs;
    bt_half_list *list;
    uint8_t places[BT_MASK_SIZE]; /* by row: its place among the half's */
    uint32_t all_places;
    int side, end; /* the quadrant, and the end of its columns among the list's */
    bt_error *error;
} lister;

void bt_pair_sampler_close(bt_pair_sampler *pairs)
{
    free(pairs->halves[BT_TOP].items);
    free(pairs->halves[BT_BOTTOM].items);
    free(pairs->rights);
    free(pairs->chains);
}

/* --- Listing the halves: a hash join of the two quadrants on their rows --- */

static bt_status check_memory(const lister *self)
{
    const bt_pair_sampler *pairs = self->pairs;
    size_t bytes =
        (pairs->halves[BT_TOP].capacity + pairs->halves[BT_BOTTOM].capacity) * sizeof(bt_half) +
        pairs->right_capacity * sizeof *pairs->rights;
    return bytes > pairs->memory ? bt_fail_budget(self->error, bytes) : BT_OK;
}

static inline bt_status add_right(const lister *self, partial right)
{
    bt_pair_sampler *pairs = self->pairs;
    if (pairs->right_count >= pairs->right_capacity) {
        BT_TRY(
            BT_RESERVE(pairs->rights, pairs->right_capacity, pairs->right_count + 1, self->error));
        BT_TRY(pairs->right_capacity < UINT32_MAX ? check_memory(self)
                                                  : bt_fail_memory(self->error));
    }
    uint32_t *chain = &pairs->chains[right.taken_places];
    pairs->rights[pairs->right_count] =
        (struct bt_chained_quadrant){.queens = right.queens,
                                     .next = *chain,
                                     .chain_length = pairs->rights[*chain].chain_length + 1};
    *chain = (uint32_t)pairs->right_count++;
    return BT_OK;
}

/* A half whose quadrants share a diagonal is overwritten, which spares a branch. */
static inline bt_status add_halves(const lister *self, partial left)
{
    bt_half_list *list = self->list;
    const struct bt_chained_quadrant *rights = self->pairs->rights;
    uint32_t link = self->pairs->chains[self->all_places ^ left.taken_places];
    size_t length = list->length, most = length + rights[link].chain_length;
    if (most > list->capacity) {
        BT_TRY(BT_RESERVE(list->items, list->capacity, most, self->error));
        BT_TRY(check_memory(self));
    }
    for (bt_half *items = list->items; link; link = rights[link].next) {
        bt_half right = rights[link].queens;
        items[length] =
            (bt_half){left.queens.diagonals | right.diagonals, left.queens.rows | right.rows};
        length += !(left.queens.diagonals & right.diagonals);
    }
    list->length = length;
    return BT_OK;
}

static inline partial place(const lister *self, partial now, int index, int row)
{
    int column = self->list->columns[index];
    uint64_t queen = UINT64_C(1) << row, own = self->places[row];
    return (partial){
        .queens = {.diagonals = now.queens.diagonals | self->pairs->layout->diagonals[column][row],
                   .rows = now.queens.rows | own << ROW_BITS * index},
        .free_rows = now.free_rows ^ (uint32_t)queen,
        .taken_places = now.taken_places | UINT32_C(1) << own,
        .rising = now.rising | queen << column,
        .falling = now.falling | queen << (BT_MASK_SIZE - 1 - column)};
}

static inline bt_status add_quadrant(const lister *self, partial whole)
{
    return self->side == BT_RIGHT ? add_right(self, whole) : add_halves(self, whole);
}

/* Fills the quadrant's columns from `index` on, in every way. */
static bt_status extend(const lister *self, const partial *now, int index)
{
    assert(index < self->end);
    if (self->end - index == COLUMNS_PER_POLL && bt_stop_requested(self->pairs->stop))
        return BT_CANCELLED;
    int column = self->list->columns[index];
    uint32_t safe =
        self->pairs->layout->open[column] & now->free_rows &
        ~(uint32_t)(now->rising >> column | now->falling >> (BT_MASK_SIZE - 1 - column));
    if (index + 1 == self->end)
        for (; safe; safe &= safe - 1)
            BT_TRY(add_quadrant(self, place(self, *now, index, bt_bits_first(safe))));
    for (; safe; safe &= safe - 1) {
        partial next = place(self, *now, index, bt_bits_first(safe));
        BT_TRY(extend(self, &next, index + 1));
    }
    return BT_OK;
}

static bt_status fill_quadrant(lister *self, int side, uint32_t columns, partial none)
{
    int first = self->end;
    self->side = side;
    for (; columns; columns &= columns - 1)
        self->list->columns[self->end++] =
            self->pairs->layout->columns[side].line[bt_bits_first(columns)];
    return first < self->end ? extend(self, &none, first) : add_quadrant(self, none);
}

/* The first of the right quadrants stands for the end of every chain. */
static bt_status clear_chains(bt_pair_sampler *self, size_t count, bt_error *error)
{
    BT_TRY(BT_RESERVE(self->chains, self->chain_capacity, count, error));
    BT_TRY(BT_RESERVE(self->rights, self->right_capacity, 1, error));
    memset(self->chains, 0, count * sizeof *self->chains);
    self->rights[0] = (struct bt_chained_quadrant){0};
    self->right_count = 1;
    return BT_OK;
}

static bt_status list_half(bt_pair_sampler *pairs, const bt_set *set, int half, bt_error *error)
{
    const bt_side *rows = &pairs->layout->rows[half];
    lister self = {.pairs = pairs,
                   .list = &pairs->halves[half],
                   .all_places = bt_bits_below(rows->count),
                   .error = error};
    partial none = {0};
    for (int i = 0; i < rows->count; i++) {
        none.free_rows |= UINT32_C(1) << rows->line[i];
        self.places[rows->line[i]] = (uint8_t)i;
    }
    self.list->length = 0;
    BT_TRY(clear_chains(pairs, (size_t)self.all_places + 1, error));
    BT_TRY(fill_quadrant(&self, BT_RIGHT, set->columns[half][BT_RIGHT], none));
    return fill_quadrant(&self, BT_LEFT, set->columns[half][BT_LEFT], none);
}

bt_status bt_pair_sampler_list(bt_pair_sampler *pairs, const bt_set *set, bt_error *error)
{
    assert(set->ties == BT_TIES_ANY);
    pairs->layout = set->family->layout;
    BT_TRY(list_half(pairs, set, BT_TOP, error));
    return list_half(pairs, set, BT_BOTTOM, error);
}

/* --- Drawing a pair --- */

static void write_half(const bt_pair_sampler *self, int half, const bt_half *chosen,
                       bt_choice *columns)
{
    const bt_side *rows = &self->layout->rows[half];
    for (int i = 0; i < rows->count; i++)
        columns[rows->line[(chosen->rows >> ROW_BITS * i) % (1 << ROW_BITS)]] =
            self->halves[half].columns[i] + 1;
}

/* A random number times a length has a place in its high word. Some low words are rejected, so that
 * each place has equally many numbers (Lemire, 2019). */
typedef struct scaled {
    size_t place;
    uint64_t low;
} scaled;

static inline scaled scale(bt_random *random, size_t length)
{
    __extension__ unsigned __int128 product = (unsigned __int128)bt_random_next(random) * length;
    return (scaled){.place = (size_t)(product >> 64), .low = (uint64_t)product};
}

static bool is_fair(scaled drawn, uint64_t length)
{
    return drawn.low >= -length % length;
}

bt_status bt_pair_sampler_draw(const bt_pair_sampler *pairs, bt_random *random, bt_choice *columns)
{
    const bt_half_list tops = pairs->halves[BT_TOP], bottoms = pairs->halves[BT_BOTTOM];
    bt_random stream = *random;
    assert(tops.length > 0 && bottoms.length > 0);
    for (uint64_t tries = 1; tries % TRIES_PER_POLL || !bt_stop_requested(pairs->stop); tries++) {
        scaled top = scale(&stream, tops.length), bottom = scale(&stream, bottoms.length);
        if (tops.items[top.place].diagonals & bottoms.items[bottom.place].diagonals ||
            !is_fair(top, tops.length) || !is_fair(bottom, bottoms.length))
            continue;
        for (int row = 0; row < pairs->layout->size; row++)
            columns[row] = pairs->layout->settled[row];
        write_half(pairs, BT_TOP, &tops.items[top.place], columns);
        write_half(pairs, BT_BOTTOM, &bottoms.items[bottom.place], columns);
        *random = stream;
        return BT_OK;
    }
    return BT_CANCELLED;
}
