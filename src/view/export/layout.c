/* Walker's layout, made linear by Buchheim, Jünger and Leipert (2002). Subtrees are laid out from
 * the bottom up, and each is pushed right until it clears its left siblings on every level.
 * Threads let a contour be walked without searching, and a push is recorded once and handed down at
 * the end. web/layout.js does the same for the page. */
#include "view/export/layout.h"

#include "base/fail.h"

#include <assert.h>
#include <stdlib.h>

/* Links are indices. No link leads to the root, so 0 is none. */
typedef struct layout_node {
    size_t parent, first, last, left_sibling, rank;
    size_t thread;      /* from a leaf to the next node of a contour */
    size_t owner;       /* on a right contour: the sibling whose subtree it was last seen in */
    double place;       /* among its siblings */
    double offset;      /* of its descendants */
    double push, taper; /* still to be shared out among the siblings before it */
} layout_node;

/* A walk down one side of a forest, with the offsets met on the way. */
typedef struct contour {
    size_t at;
    double offset;
    bool right;
} contour;

static size_t below(const layout_node *layout, contour side)
{
    const layout_node *at = &layout[side.at];
    return !at->first ? at->thread : side.right ? at->last : at->first;
}

static void descend(const layout_node *layout, contour *side)
{
    side->offset += layout[side->at].offset;
    side->at = below(layout, *side);
}

/* The siblings between the two will share the gap that this opens. */
static void push_apart(layout_node *left, layout_node *right, double distance)
{
    assert(left->parent == right->parent && left->rank < right->rank);
    double share = distance / (double)(right->rank - left->rank);
    left->taper += share;
    right->taper -= share;
    right->push += distance;
    right->place += distance;
    right->offset += distance;
}

/* Continues a contour that has ended along a deeper one. */
static bool join(layout_node *layout, contour ended, contour deeper)
{
    if (below(layout, ended) || !below(layout, deeper))
        return false;
    descend(layout, &deeper);
    layout[ended.at].thread = deeper.at;
    layout[ended.at].offset = deeper.offset - ended.offset;
    return true;
}

/* `deepest` is the left sibling that owns whatever part of the contour has no newer owner. */
static void clear_left_siblings(layout_node *layout, size_t child, size_t *deepest)
{
    size_t parent = layout[child].parent;
    contour far_left = {layout[parent].first, 0, false},
            left = {layout[child].left_sibling, 0, true};
    contour right = {child, 0, false}, far_right = {child, 0, true};
    while (below(layout, left) && below(layout, right)) {
        descend(layout, &far_left);
        descend(layout, &left);
        descend(layout, &right);
        descend(layout, &far_right);
        layout[far_right.at].owner = child;
        double overlap =
            layout[left.at].place + left.offset + 1 - layout[right.at].place - right.offset;
        if (overlap <= 0)
            continue;
        size_t owner = layout[left.at].owner;
        push_apart(&layout[layout[owner].parent == parent ? owner : *deepest], &layout[child],
                   overlap);
        right.offset += overlap;
        far_right.offset += overlap;
    }
    join(layout, far_right, left);
    if (join(layout, far_left, right))
        *deepest = child;
}

static void share_out_pushes(layout_node *layout, size_t parent)
{
    double push = 0, taper = 0;
    for (size_t child = layout[parent].last; child; child = layout[child].left_sibling) {
        layout[child].place += push;
        layout[child].offset += push;
        taper += layout[child].taper;
        push += layout[child].push + taper;
    }
}

static void arrange_children(layout_node *layout, const bt_tree_node *nodes, size_t parent)
{
    size_t deepest = layout[parent].first;
    for (size_t child = nodes[deepest].end; child < nodes[parent].end; child = nodes[child].end) {
        double place = layout[layout[child].left_sibling].place + 1;
        layout[child].offset = place - layout[child].place;
        layout[child].place = place;
        clear_left_siblings(layout, child, &deepest);
    }
    share_out_pushes(layout, parent);
    layout[parent].place =
        (layout[layout[parent].first].place + layout[layout[parent].last].place) / 2;
}

static void link_nodes(layout_node *layout, const bt_tree_node *nodes, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        assert(nodes[i].parent < i && "the nodes are in preorder");
        layout_node *parent = &layout[nodes[i].parent];
        layout[i] = (layout_node){.parent = nodes[i].parent,
                                  .left_sibling = parent->last,
                                  .owner = i,
                                  .rank = parent->last ? layout[parent->last].rank + 1 : 0};
        parent->first = parent->first ? parent->first : i;
        parent->last = i;
    }
}

bt_status bt_layout_tree(const bt_tree_node *nodes, size_t count, double *places, bt_error *error)
{
    assert(count > 0);
    layout_node *layout = calloc(count, sizeof *layout);
    if (!layout)
        return bt_fail_memory(error);
    link_nodes(layout, nodes, count);
    for (size_t i = count; i--;)
        if (layout[i].first)
            arrange_children(layout, nodes, i);
    double least = places[0] = layout[0].place;
    for (size_t i = 1; i < count; i++) {
        places[i] = layout[i].place + layout[layout[i].parent].offset;
        layout[i].offset += layout[layout[i].parent].offset;
        least = places[i] < least ? places[i] : least;
    }
    for (size_t i = 0; i < count; i++)
        places[i] -= least;
    free(layout);
    return BT_OK;
}
