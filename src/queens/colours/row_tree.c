/*
 * Chooses few prefixes for a family of row sets. That is a Turán system, and
 * so a case of set cover. It takes the best of several randomised greedy
 * covers. The choice affects only the speed.
 */
#include "queens/colours/row_tree.h"

#include "base/bits.h"
#include "base/random.h"

#include <assert.h>
#include <stdlib.h>

enum { SET_WORDS = (BT_FAMILY_MAX + 63) / 64, CANDIDATES_MAX = BT_FAMILY_MAX, ATTEMPTS = 8 };

_Static_assert((int)BT_TAIL_ROWS_MAX == BT_OUTER_ROWS_MAX + 1,
               "sets with one outer row each share a tail with one common row");

/* Some sets of the family, by their numbers. */
typedef struct subfamily {
    uint64_t words[SET_WORDS];
} subfamily;

typedef struct candidate {
    bt_line_set rows;
    double cost;
    subfamily covered;
} candidate;

typedef struct builder {
    const bt_line_set *sets;
    size_t count, candidate_count;
    int middle;
    candidate candidates[CANDIDATES_MAX];
} builder;

typedef struct set_cover {
    size_t count;
    const candidate *chosen[BT_FAMILY_MAX + 1];
} set_cover;

static int distance_of(const builder *self, int row)
{
    return abs(4 * row - self->middle);
}

/* Outer rows have more placements than central ones, so a prefix that has them is dearer. */
static void add_candidate(builder *self, bt_line_set rows)
{
    assert(self->candidate_count < CANDIDATES_MAX);
    candidate *made = &self->candidates[self->candidate_count];
    bool useful = false;
    *made = (candidate){.rows = rows, .cost = 1};
    for (size_t i = 0; i < self->count; i++) {
        bool covers = (self->sets[i] & rows) == rows;
        made->covered.words[i / 64] |= (uint64_t)covers << i % 64;
        useful |= covers;
    }
    for (; rows; rows &= rows - 1) {
        double distance = distance_of(self, bt_bits_first(rows)) / (self->middle + 3.0);
        made->cost *= 1 + distance * distance / 4;
    }
    self->candidate_count += useful;
}

/* The last two rows come from those in which the sets differ. Where a set has fewer than two of
 * those, the outermost of the common rows join them. */
static void list_candidates(builder *self)
{
    bt_line_set common = UINT32_MAX, any = 0;
    for (size_t i = 0; i < self->count; i++)
        common &= self->sets[i], any |= self->sets[i];
    int size = bt_bits_count(self->sets[0]) - 2;
    while (bt_bits_count(common) > size) {
        int first = bt_bits_first(common), last = bt_bits_last(common);
        common ^= 1U << (distance_of(self, first) > distance_of(self, last) ? first : last);
    }
    bt_line_set outer = any ^ common, part = 0;
    do {
        if (bt_bits_count(common | part) == size)
            add_candidate(self, common | part);
    } while ((part = (part - outer) & outer));
}

static int count_new(const subfamily *covered, const subfamily *known)
{
    int count = 0;
    for (size_t i = 0; i < SET_WORDS; i++)
        count += covered->words[i] & ~known->words[i]
                     ? bt_bits_count(covered->words[i] & ~known->words[i])
                     : 0;
    return count;
}

static void unite(subfamily *into, const subfamily *more)
{
    for (size_t i = 0; i < SET_WORDS; i++)
        into->words[i] |= more->words[i];
}

static void drop_redundant(set_cover *cover)
{
    for (size_t i = 0; i < cover->count;) {
        subfamily others = {0};
        for (size_t j = 0; j < cover->count; j++)
            if (j != i)
                unite(&others, &cover->chosen[j]->covered);
        if (count_new(&cover->chosen[i]->covered, &others))
            i++;
        else
            cover->chosen[i] = cover->chosen[--cover->count];
    }
}

/* Returns its cost. */
static double cover_greedily(const builder *self, bt_random *random, set_cover *cover)
{
    subfamily known = {0};
    for (cover->count = 0;; unite(&known, &cover->chosen[cover->count++]->covered)) {
        double best = 0;
        cover->chosen[cover->count] = NULL;
        for (const candidate *at = self->candidates; at < self->candidates + self->candidate_count;
             at++) {
            double gain = count_new(&at->covered, &known) * (100 + bt_random_below(random, 20));
            if (gain > best * at->cost)
                best = gain / at->cost, cover->chosen[cover->count] = at;
        }
        if (!cover->chosen[cover->count])
            break;
    }
    drop_redundant(cover);
    double cost = 0;
    for (size_t i = 0; i < cover->count; i++)
        cost += cover->chosen[i]->cost;
    return cost;
}

static uint8_t place_in_tail(bt_row_prefix *prefix, int row)
{
    uint8_t place = 0;
    while (place < prefix->tail_row_count && prefix->tail_rows[place] != row)
        place++;
    assert(place < BT_TAIL_ROWS_MAX);
    prefix->tail_row_count += place == prefix->tail_row_count;
    prefix->tail_rows[place] = (uint8_t)row;
    return place;
}

/* Each set goes to the first prefix that covers it. */
static void assign_sets(const builder *self, const set_cover *cover, uint32_t stride,
                        bt_row_tree *tree)
{
    subfamily known = {0};
    bt_tail_pair *pair = tree->pairs;
    for (size_t at = 0; at < cover->count; unite(&known, &cover->chosen[at++]->covered)) {
        bt_row_prefix *prefix = &tree->prefixes[at];
        *prefix = (bt_row_prefix){.rows = cover->chosen[at]->rows, .pairs = pair};
        for (uint32_t i = 0; i < self->count; i++) {
            if (!((cover->chosen[at]->covered.words[i / 64] & ~known.words[i / 64]) >> i % 64 & 1))
                continue;
            bt_line_set tail = self->sets[i] ^ prefix->rows;
            int first = bt_bits_first(tail), second = bt_bits_first(tail & (tail - 1));
            *pair = (bt_tail_pair){.distance = (uint8_t)(second - first), .offset = i * stride};
            pair->first = place_in_tail(prefix, first);
            pair++->second = place_in_tail(prefix, second);
        }
        prefix->pair_count = (size_t)(pair - prefix->pairs);
    }
    assert(pair == tree->pairs + self->count);
    tree->prefix_count = cover->count;
}

/* The row that most of the prefixes still need, and of those the most central. */
static int commonest_row(const builder *self, const bt_row_prefix *prefixes, size_t count,
                         bt_line_set done)
{
    int best = -1, most = 0;
    for (int row = 0; row < BT_COLOUR_LINES_MAX; row++) {
        int uses = 0;
        for (size_t i = 0; i < count; i++)
            uses += (int)((prefixes[i].rows & ~done) >> row & 1);
        if (uses > most ||
            (uses && uses == most && distance_of(self, row) < distance_of(self, best)))
            best = row, most = uses;
    }
    return best;
}

/* Reorders the prefixes, which all have the rows that are `done`. NULL if they have no others. */
static const bt_row_node *build_trie(const builder *self, bt_row_tree *tree,
                                     bt_row_prefix *prefixes, size_t count, bt_line_set done)
{
    int row = commonest_row(self, prefixes, count, done);
    if (row < 0)
        return NULL;
    size_t with = 0;
    for (size_t i = 0; i < count; i++)
        if (prefixes[i].rows >> row & 1) {
            bt_row_prefix held = prefixes[with];
            prefixes[with++] = prefixes[i];
            prefixes[i] = held;
        }
    bt_row_node *node = &tree->nodes[tree->node_count++];
    *node = (bt_row_node){.row = row, .prefix = prefixes};
    node->child = build_trie(self, tree, prefixes, with, done | 1U << row);
    node->sibling = build_trie(self, tree, prefixes + with, count - with, done);
    assert(node->child || with == 1);
    return node;
}

void bt_row_tree_build(bt_row_tree *tree, const bt_line_set *sets, size_t count, int middle,
                       uint32_t stride)
{
    assert(count > 0 && count <= BT_FAMILY_MAX && bt_bits_count(sets[0]) >= 2);
    builder self;
    self.sets = sets, self.count = count, self.middle = middle, self.candidate_count = 0;
    list_candidates(&self);
    bt_random random = {0};
    set_cover best, other;
    double least = cover_greedily(&self, &random, &best);
    for (int attempt = 1; attempt < ATTEMPTS && best.count > 1; attempt++) {
        double cost = cover_greedily(&self, &random, &other);
        if (cost < least)
            least = cost, best = other;
    }
    assign_sets(&self, &best, stride, tree);
    tree->node_count = 0;
    tree->root = build_trie(&self, tree, tree->prefixes, tree->prefix_count, 0);
}
