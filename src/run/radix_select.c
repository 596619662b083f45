/*
 * Radix selection among solutions that are not stored. They are ranked by their
 * hashes, and then by their choices, so no rank depends on the search's order.
 *
 * A cell is the solutions whose hashes begin with the same bits. Each draw lies
 * in one cell, and its rank is counted from the start of that. A pass divides
 * the draws' cells by some more bits. Once they are small enough, a last pass
 * keeps their solutions, which are then sorted. The hash affects only the
 * speed: the samples are uniform even if hashes collide.
 */
#include "run/radix_select.h"

#include "base/array.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BITS = 16, MOST_COUNTERS = 1 << 20, SPARE_KEPT_BYTES = 32 << 20, SLOTS_PER_CELL = 8 };

typedef struct cell {
    uint64_t prefix, solutions;
    size_t first_draw;
} cell;

/* Cells in ascending order, and one more that marks the end of the draws. */
typedef struct cell_list {
    cell *items;
    size_t count;
    int bits; /* of each prefix */
} cell_list;

typedef struct kept_solution {
    uint64_t hash;
    size_t start, length;
    double cost;
} kept_solution;

struct bt_radix_pass {
    cell_list cells;
    uint32_t *slots; /* by the first bits of a hash: the first cell that could hold it */
    int slot_bits;

    /* While cells are divided: by cell, and then by the further bits. */
    _Atomic uint64_t *counters;
    int further_bits;
    _Atomic size_t longest;

    pthread_mutex_t lock; /* guards the rest */
    kept_solution *kept;
    size_t kept_count, wanted;
    bt_choices choices; /* of those, end to end */
};

typedef struct selection {
    const bt_radix_source *source;
    uint64_t seed;
    bt_radix_pass first; /* which divides all the solutions, and serves every batch */
    bt_limb total;
} selection;

static uint64_t first_bits(uint64_t hash, int bits)
{
    return bits ? hash >> (64 - bits) : 0;
}

/* The most bits, up to `most`, by which each of `count` things can be divided within `room`. */
static int bits_that_fit(size_t count, size_t room, int most)
{
    int bits = 0;
    while (bits < most && count << (bits + 1) <= room)
        bits++;
    return bits;
}

static bt_status fail_replay(bt_error *error)
{
    return bt_fail(error, BT_BAD_INPUT,
                   "a second search met other solutions than the first; choices and apply must "
                   "depend on the state alone, and undo must restore it exactly");
}

/* --- One pass --- */

bool bt_radix_pass_tally(bt_radix_pass *pass, uint64_t hash, size_t length)
{
    const uint32_t *slot = &pass->slots[first_bits(hash, pass->slot_bits)];
    uint64_t prefix = first_bits(hash, pass->cells.bits), at = slot[0];
    while (at < slot[1] && pass->cells.items[at].prefix != prefix)
        at++;
    if (at == slot[1] || !pass->counters)
        return at < slot[1];
    at = at << pass->further_bits | first_bits(hash << pass->cells.bits, pass->further_bits);
    atomic_fetch_add_explicit(&pass->counters[at], 1, memory_order_relaxed);
    for (size_t longest = pass->longest;
         length > longest && !atomic_compare_exchange_weak(&pass->longest, &longest, length);)
        continue;
    return false;
}

static bt_status keep(bt_radix_pass *self, kept_solution solution, const bt_choice *choices,
                      bt_error *error)
{
    bt_choices *all = &self->choices;
    if (self->kept_count == self->wanted)
        return fail_replay(error);
    BT_TRY(BT_RESERVE(all->items, all->capacity, all->length + solution.length + 1, error));
    solution.start = all->length;
    for (size_t i = 0; i < solution.length; i++)
        all->items[all->length++] = choices[i];
    self->kept[self->kept_count++] = solution;
    return self->kept_count == self->wanted ? BT_LIMIT_REACHED : BT_OK;
}

bt_status bt_radix_pass_keep(bt_radix_pass *pass, uint64_t hash, const bt_choice *choices,
                             size_t length, double cost, bt_error *error)
{
    pthread_mutex_lock(&pass->lock);
    bt_status status =
        keep(pass, (kept_solution){.hash = hash, .length = length, .cost = cost}, choices, error);
    pthread_mutex_unlock(&pass->lock);
    return status;
}

static bt_status run_pass(const selection *self, bt_radix_pass *pass, bt_error *error)
{
    const cell_list *cells = &pass->cells;
    pass->slot_bits = bits_that_fit(1, SLOTS_PER_CELL * cells->count, cells->bits);
    size_t slots = (size_t)1 << pass->slot_bits;
    if (!(pass->slots = calloc(slots + 1, sizeof *pass->slots)))
        return bt_fail_memory(error);
    for (size_t i = 0; i < cells->count; i++)
        pass->slots[first_bits(cells->items[i].prefix << (-cells->bits & 63), pass->slot_bits) +
                    1]++;
    for (size_t i = 0; i < slots; i++)
        pass->slots[i + 1] += pass->slots[i];
    bt_status status = self->source->search(self->source->context, pass, error);
    return status == BT_LIMIT_REACHED ? BT_OK : status;
}

static void close_pass(bt_radix_pass *pass)
{
    free(pass->slots);
    free(pass->counters);
    free(pass->kept);
    free(pass->choices.items);
    pthread_mutex_destroy(&pass->lock);
}

/* --- Dividing cells --- */

static bt_status count_parts(const selection *self, bt_radix_pass *pass, int most_bits,
                             bt_error *error)
{
    size_t room = bt_min(self->source->memory / 8 / sizeof *pass->counters, MOST_COUNTERS);
    pass->further_bits = 1 + bits_that_fit(2 * pass->cells.count, room, most_bits - 1);
    pass->counters = calloc(pass->cells.count << pass->further_bits, sizeof *pass->counters);
    return pass->counters ? run_pass(self, pass, error) : bt_fail_memory(error);
}

/* Adds the parts of one cell that its draws lie in. */
static bt_status divide_cell(const bt_radix_pass *pass, const cell *whole, bt_draw *draws,
                             cell_list *parts, bt_error *error)
{
    const _Atomic uint64_t *counters =
        pass->counters + ((size_t)(whole - pass->cells.items) << pass->further_bits);
    size_t draw = whole->first_draw, end = whole[1].first_draw;
    uint64_t before = 0;
    for (uint64_t part = 0; !(part >> pass->further_bits); before += counters[part++]) {
        cell made = {whole->prefix << pass->further_bits | part, counters[part], draw};
        while (draw < end && draws[draw].rank.limbs[0] < before + made.solutions)
            draws[draw++].rank.limbs[0] -= before;
        if (draw > made.first_draw)
            parts->items[parts->count++] = made;
    }
    return before == whole->solutions ? BT_OK : fail_replay(error);
}

static bt_status divide_cells(const bt_radix_pass *pass, bt_draw_batch *batch, cell_list *parts,
                              bt_error *error)
{
    *parts = (cell_list){.items = malloc((batch->count + 1) * sizeof *parts->items),
                         .bits = pass->cells.bits + pass->further_bits};
    if (!parts->items)
        return bt_fail_memory(error);
    for (size_t i = 0; i < pass->cells.count; i++)
        BT_TRY(divide_cell(pass, &pass->cells.items[i], batch->draws, parts, error));
    parts->items[parts->count] = (cell){.first_draw = batch->count};
    return BT_OK;
}

static bt_status refine(const selection *self, bt_draw_batch *batch, cell_list *cells,
                        bt_error *error)
{
    bt_radix_pass pass = {.cells = *cells, .lock = PTHREAD_MUTEX_INITIALIZER};
    cells->items = NULL;
    bt_status status = count_parts(self, &pass, 64 - pass.cells.bits, error);
    if (status == BT_OK)
        status = divide_cells(&pass, batch, cells, error);
    free(pass.cells.items);
    close_pass(&pass);
    return status;
}

/* --- Keeping the solutions of the cells --- */

static uint64_t solutions_in(const cell_list *cells)
{
    uint64_t solutions = 0;
    for (size_t i = 0; i < cells->count; i++)
        solutions += cells->items[i].solutions;
    return solutions;
}

static size_t kept_bytes(const selection *self)
{
    return sizeof(kept_solution) + self->first.longest * sizeof(bt_choice);
}

static bool can_keep(const selection *self, const cell_list *cells)
{
    size_t spare = bt_min(self->source->memory / 8, SPARE_KEPT_BYTES) / kept_bytes(self);
    return cells->bits == 64 || solutions_in(cells) <= 2 * cells->count + spare;
}

static int compare_kept(const void *first, const void *second, void *all)
{
    const kept_solution *one = first, *other = second;
    const bt_choice *choices = all;
    if (one->hash != other->hash)
        return one->hash < other->hash ? -1 : 1;
    for (size_t i = 0; i < bt_min(one->length, other->length); i++)
        if (choices[one->start + i] != choices[other->start + i])
            return choices[one->start + i] < choices[other->start + i] ? -1 : 1;
    return (one->length > other->length) - (one->length < other->length);
}

static bt_status copy_kept(const bt_radix_pass *pass, const kept_solution *kept, bt_draw *draw,
                           bt_error *error)
{
    bt_choices *to = &draw->solution;
    BT_TRY(BT_RESERVE(to->items, to->capacity, kept->length + 1, error));
    to->length = kept->length;
    memcpy(to->items, pass->choices.items + kept->start, kept->length * sizeof *to->items);
    draw->cost = kept->cost;
    return BT_OK;
}

static bt_status pick_kept(const selection *self, bt_radix_pass *pass, bt_draw *draws,
                           bt_error *error)
{
    const cell_list *cells = &pass->cells;
    assert(pass->wanted > 0);
    if (!(pass->kept = calloc(pass->wanted, sizeof *pass->kept)))
        return bt_fail_memory(error);
    BT_TRY(run_pass(self, pass, error));
    if (pass->kept_count < pass->wanted)
        return fail_replay(error);
    qsort_r(pass->kept, pass->kept_count, sizeof *pass->kept, compare_kept, pass->choices.items);
    const kept_solution *first = pass->kept;
    for (const cell *at = cells->items; at < cells->items + cells->count; first += at++->solutions)
        for (size_t i = at->first_draw; i < at[1].first_draw; i++) {
            assert(draws[i].rank.limbs[0] < at->solutions);
            BT_TRY(copy_kept(pass, &first[draws[i].rank.limbs[0]], &draws[i], error));
        }
    return BT_OK;
}

/* --- The whole selection --- */

static bt_status fill(void *context, bt_draw_batch *batch, bt_error *error)
{
    selection *self = context;
    cell_list cells = {0};
    BT_TRY(bt_draw_batch_rank(batch, &(bt_count){.limbs = &self->total, .length = 1}, self->seed,
                              error));
    self->first.cells.items[0].solutions = self->total;
    self->first.cells.items[1].first_draw = batch->count;
    bt_status status = divide_cells(&self->first, batch, &cells, error);
    while (status == BT_OK && !can_keep(self, &cells))
        status = refine(self, batch, &cells, error);
    if (status == BT_OK) {
        bt_radix_pass last = {.cells = cells,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .wanted = (size_t)solutions_in(&cells)};
        status = pick_kept(self, &last, batch->draws, error);
        close_pass(&last);
    }
    free(cells.items);
    return status;
}

/* Solutions are met one at a time, so their number is centuries short of wrapping. */
static bt_status count_all(selection *self, bt_error *error)
{
    BT_TRY(count_parts(self, &self->first, FIRST_BITS, error));
    for (size_t i = 0; !(i >> self->first.further_bits); i++)
        self->total += self->first.counters[i];
    return self->total ? BT_OK : BT_END;
}

bt_status bt_radix_select_sample(const bt_radix_source *source, const bt_sample_request *request,
                                 const bt_settings *settings, bt_error *error)
{
    cell whole[2] = {{0}};
    selection self = {
        .source = source,
        .seed = request->seed,
        .first = {.cells = {.items = whole, .count = 1}, .lock = PTHREAD_MUTEX_INITIALIZER}};
    bt_status status = count_all(&self, error);
    bt_sampler sampler = {.context = &self,
                          .fill = fill,
                          .draw_bytes = 4 * kept_bytes(&self) + 2 * sizeof(cell),
                          .memory = source->memory / 2};
    if (status == BT_OK)
        status = bt_sampler_run(&sampler, request->samples, settings, request->visit,
                                request->context, error);
    close_pass(&self.first);
    return status;
}
