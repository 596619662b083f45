/* The bands have about as many leaves each. Each cut is made as high in the tree as that allows. */
#include "view/export/bands.h"

#include "base/array.h"
#include "view/export/layout.h"

#include <assert.h>
#include <stdlib.h>

static bool is_leaf(const bt_tree *tree, size_t index)
{
    return tree->nodes[index].end == index + 1;
}

/* Where the band ends that starts at `first`, if `bands` must share the rest. */
static size_t find_cut(const bt_tree *tree, size_t first, size_t bands)
{
    size_t leaves = 0, passed = 0, cut = tree->count;
    for (size_t i = first; i < tree->count; i++)
        leaves += is_leaf(tree, i);
    size_t share = (leaves + bands - 1) / bands, slack = share / 8;
    for (size_t i = first + 1; bands > 1 && i < tree->count && passed < share + slack; i++) {
        passed += is_leaf(tree, i - 1);
        if (is_leaf(tree, i - 1) && passed + slack >= share &&
            (cut == tree->count || tree->nodes[i].depth < tree->nodes[cut].depth))
            cut = i;
    }
    return cut;
}

/* `own` and `places` have room for the band. */
static bt_status add_band(const bt_tree *tree, size_t first, size_t end, bt_bands *bands,
                          bt_tree_node *own, double *places, bt_error *error)
{
    bt_placed_node *placed = bands->placed + bands->count;
    size_t above = tree->nodes[first].depth, count = above + end - first;
    for (size_t i = count, index = end - 1; i--;) {
        const bt_tree_node *at = &tree->nodes[index];
        own[i].end = bt_min(at->end, end) - first + above;
        own[i].parent = at->parent >= first ? at->parent - first + above : at->depth - 1;
        placed[i] = (bt_placed_node){.node = index,
                                     .parent = bands->count + own[i].parent,
                                     .band = bands->band_count,
                                     .repeated = i < above};
        index = i > above ? index - 1 : at->parent;
    }
    assert(placed[0].node == 0);
    own[0].parent = 0;
    BT_TRY(bt_layout_tree(own, count, places, error));
    for (size_t i = 0; i < count; i++) {
        placed[i].place = places[i];
        bands->across = places[i] > bands->across ? places[i] : bands->across;
    }
    bands->count += count;
    bands->band_count++;
    return BT_OK;
}

bt_status bt_bands_cut(const bt_tree *tree, size_t wanted, bt_bands *bands, bt_error *error)
{
    assert(wanted > 0 && tree->count > 0);
    *bands =
        (bt_bands){.placed = calloc(tree->count + wanted * tree->height, sizeof(bt_placed_node))};
    bt_tree_node *own = calloc(tree->count, sizeof *own);
    double *places = calloc(tree->count, sizeof *places);
    bt_status status = bands->placed && own && places ? BT_OK : bt_fail_memory(error);
    for (size_t first = 0, end; status == BT_OK && first < tree->count; first = end) {
        end = find_cut(tree, first, wanted - bands->band_count);
        status = add_band(tree, first, end, bands, own, places, error);
    }
    free(own);
    free(places);
    return status;
}
