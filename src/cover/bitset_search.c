/* Knuth's Algorithm X on bitsets. Choosing an option is one AND with its row of the matrix, and an
 * item's options are counted afresh at each node. Each node has its own copy of the sets, so only
 * the counts of ranged items need undoing. The loop is written once, and built for each width, with
 * and without ranged items, and with and without AVX2. */
#include "cover/bitset_search.h"

#include "base/array.h"
#include "base/bits.h"
#include "base/machine.h"
#include "cover/search_path.h"

#include <assert.h>

enum { ITEM_BITS = 32, NODE_WORK = 15, LEAST_NARROWED_WORK = 1500, NARROWING_GAIN = 3 };

/* What is fixed in one build of the loop. Words of 0 are any multiple of four, and item words of 0
 * are any number. */
typedef struct variant {
    size_t words, item_words;
    bool ranged;
} variant;

/* The live options, and after them the uncovered items. The search may use all that follows. */
typedef uint64_t *node;

/* The item to branch on in the low bits, and its number of children above them, so that the least
 * pick is the best. No pick is as large as ALL_COVERED. */
typedef uint64_t pick;
#define ALL_COVERED UINT64_MAX

typedef void branch_function(bt_cover_worker *self, bt_compact_matrix *compact, node at,
                             pick picked, size_t depth);
static branch_function *branch_for(const bt_cover_worker *self, const bt_compact_matrix *compact);

BT_INLINE size_t width(variant how, const bt_compact_matrix *compact)
{
    return how.words ? how.words : compact->words / 4 * 4;
}

BT_INLINE size_t item_width(variant how, const bt_matrix *matrix)
{
    return how.item_words ? how.item_words : matrix->item_words;
}

BT_INLINE int64_t count_common(const uint64_t *a, const uint64_t *b, size_t words)
{
    int64_t count = 0;
    for (size_t i = 0; i < words; i++)
        count += __builtin_popcountll(a[i] & b[i]);
    return count;
}

/* 0 at a dead end. */
BT_INLINE pick pick_item(const bt_matrix *matrix, const bt_compact_matrix *compact,
                         const uint64_t *live, const uint64_t *uncovered, variant how)
{
    size_t words = width(how, compact);
    pick best = ALL_COVERED;
    for (size_t word = 0; word < item_width(how, matrix); word++)
        for (uint64_t rest = uncovered[word]; rest; rest &= rest - 1) {
            size_t item = 64 * word + (size_t)bt_bits_first(rest);
            int64_t children = count_common(live, compact->masks + item * words, words);
            children += how.ranged ? 1 - matrix->needs[item] : 0;
            if (children <= 0)
                return 0;
            pick made = (pick)children << ITEM_BITS | item;
            best = made < best ? made : best;
        }
    return best;
}

/* --- A node that branches may be remembered, or moved to a narrower compact matrix --- */

static void put_live(bt_cover_worker *self, const bt_compact_matrix *compact, const uint64_t *live)
{
    const bt_matrix *matrix = &self->matrix;
    if (matrix->whole && compact == matrix->compacts) {
        bt_cover_key_put_words(&self->memo_policy, 0, live, compact->words);
        return;
    }
    uint64_t gathered = 0;
    size_t place = 0;
    for (size_t word = 0; word < compact->words; word++)
        for (uint64_t rest = live[word]; rest; rest &= rest - 1) {
            uint32_t option =
                matrix->numbers[compact->origins[64 * word + (size_t)bt_bits_first(rest)]];
            if (option / 64 != place) {
                bt_cover_key_put_words(&self->memo_policy, place, &gathered, 1);
                gathered = 0;
            }
            place = option / 64;
            gathered |= UINT64_C(1) << option % 64;
        }
    bt_cover_key_put_words(&self->memo_policy, place, &gathered, 1);
}

BT_INLINE bt_status look_up(bt_cover_worker *self, const bt_compact_matrix *compact,
                            const uint64_t *live, size_t options, bt_node_class *kind, bool *hit)
{
    const bt_matrix *matrix = &self->matrix;
    size_t effort = matrix->whole && compact == matrix->compacts ? compact->words : 2 * options;
    BT_TRY(bt_cover_key_begin(&self->memo_policy, compact->words + options + matrix->primaries,
                              self->error));
    put_live(self, compact, live);
    bt_cover_key_end_words(&self->memo_policy);
    for (size_t word = 0; word < matrix->item_words; word++)
        for (uint64_t rest = matrix->ranged[word]; rest; rest &= rest - 1, effort += 8) {
            size_t item = 64 * word + (size_t)bt_bits_first(rest);
            int64_t count =
                count_common(live, compact->masks + item * compact->words, compact->words);
            int32_t need = matrix->needs[item], room = matrix->rooms[item];
            if (count)
                bt_cover_key_put_item(&self->memo_policy, matrix->items[item],
                                      need > 0 ? (uint32_t)need : 0,
                                      (uint32_t)(room < count ? room : count));
        }
    return bt_memo_policy_enter(&self->memo_policy, kind, effort, hit, self->error);
}

/* Subtrees of the node's class must take far longer than the narrowing will. */
BT_INLINE void branch_narrowest(bt_cover_worker *self, bt_compact_matrix *compact, node at,
                                pick picked, size_t depth, size_t options,
                                const bt_node_class *kind)
{
    bt_matrix *matrix = &self->matrix;
    bt_compact_matrix *narrow = bt_matrix_narrower(matrix, compact->words, options);
    size_t cost = narrow ? 2 * options * matrix->starts[matrix->options] / matrix->options +
                               matrix->lines * narrow->words / 4 + 100
                         : 0;
    if (narrow && (kind->work > NARROWING_GAIN * (int64_t)cost ||
                   self->host.engine == BT_COVER_STRESS_TEST)) {
        node moved = at + compact->words + matrix->item_words;
        bt_matrix_compact(matrix, compact, at, narrow, moved);
        for (size_t i = 0; i < matrix->item_words; i++)
            moved[narrow->words + i] = at[compact->words + i];
        self->memo_policy.work += cost;
        compact = narrow;
        at = moved;
    }
    branch_for(self, compact)(self, compact, at, picked, depth);
}

BT_INLINE void consider(bt_cover_worker *self, bt_compact_matrix *compact, node at, pick picked,
                        size_t depth, bt_node_class *kind)
{
    size_t options = (size_t)count_common(at, at, compact->words);
    bool remembered = kind->credit > 0, hit = false;
    bt_status status = remembered ? look_up(self, compact, at, options, kind, &hit) : BT_OK;
    if (!bt_cover_worker_check(self, status) || hit)
        return;
    uint64_t work = self->memo_policy.work;
    branch_narrowest(self, compact, at, picked, depth, options, kind);
    bool whole = depth >= self->bit_floor;
    if (whole)
        bt_node_class_note(kind, self->memo_policy.work - work);
    if (remembered && self->status == BT_OK)
        bt_cover_worker_check(self, bt_memo_policy_leave(&self->memo_policy, whole, self->error));
}

typedef void consider_function(bt_cover_worker *self, bt_compact_matrix *compact, node at,
                               pick picked, size_t depth, bt_node_class *kind);

/* --- The loop --- */

typedef struct callees {
    branch_function *branch;
    consider_function *consider;
} callees;

BT_INLINE void enter(bt_cover_worker *self, bt_compact_matrix *compact, node at, size_t depth,
                     variant how, callees call)
{
    const bt_matrix *matrix = &self->matrix;
    size_t words = width(how, compact),
           needs = (size_t)count_common(at + words, at + words, item_width(how, matrix));
    self->memo_policy.work += NODE_WORK + needs * words / 4;
    pick picked = pick_item(matrix, compact, at, at + words, how);
    if (!picked)
        return;
    if (picked == ALL_COVERED && !(how.ranged && count_common(at, at, words))) {
        bt_cover_worker_found(self, depth);
        return;
    }
    bt_node_class *kind =
        &self->memo_policy.classes[(how.ranged ? needs + depth * 17 : needs) % BT_NODE_CLASSES];
    bool considered = kind->credit > 0 || (how.words != 1 && kind->work > LEAST_NARROWED_WORK);
    if (considered && picked >> ITEM_BITS > 1)
        call.consider(self, compact, at, picked, depth, kind);
    else
        call.branch(self, compact, at, picked, depth);
}

/* Counts the option's uses of its ranged items, and closes those that it fills. */
BT_INLINE void use_ranged(bt_matrix *matrix, const bt_compact_matrix *compact,
                          const uint64_t *items, node child, size_t words)
{
    for (size_t word = 0; word < matrix->item_words; word++)
        for (uint64_t rest = items[word] & matrix->ranged[word]; rest; rest &= rest - 1) {
            size_t item = 64 * word + (size_t)bt_bits_first(rest);
            assert(matrix->rooms[item] > 0);
            child[words + word] |= --matrix->needs[item] > 0 ? rest & -rest : 0;
            if (!--matrix->rooms[item])
                for (size_t i = 0; i < words; i++)
                    child[i] &= ~compact->masks[item * words + i];
        }
}

BT_INLINE void unuse_ranged(bt_matrix *matrix, const uint64_t *items)
{
    for (size_t word = 0; word < matrix->item_words; word++)
        for (uint64_t rest = items[word] & matrix->ranged[word]; rest; rest &= rest - 1) {
            size_t item = 64 * word + (size_t)bt_bits_first(rest);
            matrix->needs[item]++;
            matrix->rooms[item]++;
        }
}

/* A ranged item rules nothing out until it is full. */
BT_INLINE void build_row(const bt_matrix *matrix, bt_compact_matrix *compact, size_t option,
                         variant how)
{
    size_t words = width(how, compact), origin = compact->origins[option];
    uint64_t *restrict row = compact->rows + option * words;
    const uint64_t *restrict masks = compact->masks;
    const bt_use_columns *end = matrix->uses + matrix->starts[origin + 1];
    for (size_t i = 0; i < words; i++)
        row[i] = UINT64_MAX;
    for (const bt_use_columns *use = matrix->uses + matrix->starts[origin]; use < end; use++) {
        if (how.ranged && use->item < matrix->primaries &&
            matrix->ranged[use->item / 64] >> use->item % 64 & 1)
            continue;
        for (size_t i = 0; i < words; i++)
            row[i] &= ~masks[use->item * words + i] | masks[use->item_colour * words + i];
    }
    if (how.ranged)
        row[option / 64] &= ~(UINT64_C(1) << option % 64);
    compact->built[option / 64] |= UINT64_C(1) << option % 64;
}

/* `live` leaves out the options that the node has excluded. */
BT_INLINE void try_option(bt_cover_worker *self, bt_compact_matrix *compact, const uint64_t *live,
                          const uint64_t *uncovered, node child, size_t depth, variant how,
                          callees call)
{
    bt_matrix *matrix = &self->matrix;
    size_t words = width(how, compact), option = self->bit_levels[depth].option;
    if (!(compact->built[option / 64] >> option % 64 & 1))
        build_row(matrix, compact, option, how);
    const uint64_t *row = compact->rows + option * words;
    const uint64_t *items = matrix->item_sets + compact->origins[option] * item_width(how, matrix);
    for (size_t i = 0; i < words; i++)
        child[i] = live[i] & row[i];
    for (size_t i = 0; i < item_width(how, matrix); i++)
        child[words + i] = uncovered[i] & ~items[i];
    self->tries++;
    if (how.ranged)
        use_ranged(matrix, compact, items, child, words);
    enter(self, compact, child, depth + 1, how, call);
    if (how.ranged)
        unuse_ranged(matrix, items);
}

BT_INLINE void branch(bt_cover_worker *self, bt_compact_matrix *compact, node at, pick picked,
                      size_t depth, variant how, callees call)
{
    assert(depth <= BT_MATRIX_DEPTH && picked >> ITEM_BITS > 0);
    size_t words = width(how, compact), children = picked >> ITEM_BITS;
    bool all_covered = how.ranged && picked == ALL_COVERED;
    const uint64_t *among =
        compact->masks + (all_covered ? self->matrix.lines : (uint32_t)picked) * words;
    uint64_t *live = how.ranged ? at + words + item_width(how, &self->matrix) : at;
    node child = live + words + (how.ranged ? 0 : item_width(how, &self->matrix));
    if (self->memo_policy.work >= self->poll_at)
        bt_cover_worker_poll(self, depth);
    for (size_t i = 0; how.ranged && i < words; i++)
        live[i] = at[i];
    self->bit_levels[depth] = (bt_bit_level){compact, at, among, 0};
    for (size_t word = 0; word < words; word++)
        for (uint64_t rest = at[word] & among[word]; rest; rest &= rest - 1) {
            self->bit_levels[depth].option = 64 * word + (size_t)bt_bits_first(rest);
            try_option(self, compact, live, at + words, child, depth, how, call);
            if (depth < self->bit_floor || !--children)
                return;
            if (how.ranged)
                live[word] ^= rest & -rest;
        }
    bt_cover_worker_found(self, depth); /* only a node with no uncovered item gets here */
}

/* --- The builds --- */

/* The words of options and of items, and whether items are ranged. The first that fits is taken. */
/* clang-format off */
#define SHAPES(X, target, prefix)                                                                  \
    X(target, prefix, 1, 1, 0) X(target, prefix, 2, 1, 0) X(target, prefix, 4, 1, 0)               \
    X(target, prefix, 1, 0, 0) X(target, prefix, 2, 0, 0) X(target, prefix, 4, 0, 0)               \
    X(target, prefix, 8, 0, 0) X(target, prefix, 0, 0, 0)                                          \
    X(target, prefix, 1, 0, 1) X(target, prefix, 2, 0, 1) X(target, prefix, 0, 0, 1)
/* clang-format on */

#define DEFINE(target, prefix, words, items, ranged)                                               \
    target static void prefix##_##words##items##ranged(                                            \
        bt_cover_worker *self, bt_compact_matrix *compact, node at, pick picked, size_t depth)     \
    {                                                                                              \
        branch(self, compact, at, picked, depth, (variant){words, items, ranged},                  \
               (callees){prefix##_##words##items##ranged, prefix##_consider});                     \
    }

#define LIST(target, prefix, words, items, ranged)                                                 \
    {{words, items, ranged}, prefix##_##words##items##ranged},

typedef struct built {
    variant how;
    branch_function *branch;
} built;

static void portable_consider(bt_cover_worker *self, bt_compact_matrix *compact, node at,
                              pick picked, size_t depth, bt_node_class *kind)
{
    consider(self, compact, at, picked, depth, kind);
}

BT_FOR_AVX2 static void avx2_consider(bt_cover_worker *self, bt_compact_matrix *compact, node at,
                                      pick picked, size_t depth, bt_node_class *kind)
{
    consider(self, compact, at, picked, depth, kind);
}

SHAPES(DEFINE, , portable)
SHAPES(DEFINE, BT_FOR_AVX2, avx2)

static branch_function *branch_for(const bt_cover_worker *self, const bt_compact_matrix *compact)
{
    static const built PORTABLE[] = {SHAPES(LIST, , portable)}, AVX2[] = {SHAPES(LIST, , avx2)};
    const built *at = self->state.avx2 ? AVX2 : PORTABLE;
    bool ranged = self->state.index->ranged_count;
    while (at->how.ranged != ranged || (at->how.words && at->how.words != compact->words) ||
           item_width(at->how, &self->matrix) != self->matrix.item_words)
        at++;
    return at->branch;
}

static void branch_by_shape(bt_cover_worker *self, bt_compact_matrix *compact, node at, pick picked,
                            size_t depth)
{
    branch_for(self, compact)(self, compact, at, picked, depth);
}

void bt_cover_worker_search_matrix(bt_cover_worker *worker)
{
    bt_matrix *matrix = &worker->matrix;
    bt_compact_matrix *compact = matrix->compacts;
    worker->bit_floor = 0;
    assert(matrix->block && matrix->options <= 64 * compact->words);
    bt_matrix_load(matrix, &worker->state, matrix->scratch, matrix->scratch + compact->words);
    enter(worker, compact, matrix->scratch, 0,
          (variant){compact->words, 0, worker->state.index->ranged_count > 0},
          (callees){branch_by_shape, portable_consider});
}
