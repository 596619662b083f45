/* Walker's layout, made linear by Buchheim, Jünger and Leipert (2002). Subtrees are laid out from
 * the bottom up, and each is pushed right until it clears its elder siblings on every level.
 * Threads let a contour be walked without searching, and a push is recorded once and handed down at
 * the end. web/layout.js does the same for the page. */
#include "view/export/layout.h"

#include "base/fail.h"

#include <stdlib.h>

/* Links are indices. No link leads to the root, so 0 is none. */
typedef struct spot {
    size_t parent, first, last, elder, rank;
    size_t thread;      /* from a leaf to the next node of a contour */
    size_t owner;       /* on a right contour: the sibling whose subtree it was last seen in */
    double place;       /* among its siblings */
    double offset;      /* of its descendants */
    double push, taper; /* still to be shared out among the siblings before it */
} spot;

/* A walk down one side of a forest, with the offsets met on the way. */
typedef struct contour {
    size_t at;
    double offset;
    bool right;
} contour;

static size_t below(const spot *spots, contour side)
{
    const spot *at = &spots[side.at];
    return !at->first ? at->thread : side.right ? at->last : at->first;
}

static void descend(const spot *spots, contour *side)
{
    side->offset += spots[side->at].offset;
    side->at = below(spots, *side);
}

/* The siblings between the two will share the gap that this opens. */
static void push_apart(spot *left, spot *right, double distance)
{
    double share = distance / (double)(right->rank - left->rank);
    left->taper += share;
    right->taper -= share;
    right->push += distance;
    right->place += distance;
    right->offset += distance;
}

/* Continues a contour that has ended along a deeper one. */
static bool join(spot *spots, contour ended, contour deeper)
{
    if (below(spots, ended) || !below(spots, deeper))
        return false;
    descend(spots, &deeper);
    spots[ended.at].thread = deeper.at;
    spots[ended.at].offset = deeper.offset - ended.offset;
    return true;
}

/* `deepest` is the elder sibling that owns whatever part of the contour has no newer owner. */
static void clear_elders(spot *spots, size_t child, size_t *deepest)
{
    size_t parent = spots[child].parent;
    contour far_left = {spots[parent].first, 0, false}, left = {spots[child].elder, 0, true};
    contour right = {child, 0, false}, far_right = {child, 0, true};
    while (below(spots, left) && below(spots, right)) {
        descend(spots, &far_left);
        descend(spots, &left);
        descend(spots, &right);
        descend(spots, &far_right);
        spots[far_right.at].owner = child;
        double overlap =
            spots[left.at].place + left.offset + 1 - spots[right.at].place - right.offset;
        if (overlap <= 0)
            continue;
        size_t owner = spots[left.at].owner;
        push_apart(&spots[spots[owner].parent == parent ? owner : *deepest], &spots[child],
                   overlap);
        right.offset += overlap;
        far_right.offset += overlap;
    }
    join(spots, far_right, left);
    if (join(spots, far_left, right))
        *deepest = child;
}

static void share_out_pushes(spot *spots, size_t parent)
{
    double push = 0, taper = 0;
    for (size_t child = spots[parent].last; child; child = spots[child].elder) {
        spots[child].place += push;
        spots[child].offset += push;
        taper += spots[child].taper;
        push += spots[child].push + taper;
    }
}

static void arrange_children(spot *spots, const bt_tree_node *nodes, size_t parent)
{
    size_t deepest = spots[parent].first;
    for (size_t child = nodes[deepest].end; child < nodes[parent].end; child = nodes[child].end) {
        double place = spots[spots[child].elder].place + 1;
        spots[child].offset = place - spots[child].place;
        spots[child].place = place;
        clear_elders(spots, child, &deepest);
    }
    share_out_pushes(spots, parent);
    spots[parent].place = (spots[spots[parent].first].place + spots[spots[parent].last].place) / 2;
}

static void link_spots(spot *spots, const bt_tree_node *nodes, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        spot *parent = &spots[nodes[i].parent];
        spots[i] = (spot){.parent = nodes[i].parent,
                          .elder = parent->last,
                          .owner = i,
                          .rank = parent->last ? spots[parent->last].rank + 1 : 0};
        parent->first = parent->first ? parent->first : i;
        parent->last = i;
    }
}

bt_status bt_layout_tree(const bt_tree_node *nodes, size_t count, double *places, bt_error *error)
{
    spot *spots = calloc(count, sizeof *spots);
    if (!spots)
        return bt_fail_memory(error);
    link_spots(spots, nodes, count);
    for (size_t i = count; i--;)
        if (spots[i].first)
            arrange_children(spots, nodes, i);
    double least = places[0] = spots[0].place;
    for (size_t i = 1; i < count; i++) {
        places[i] = spots[i].place + spots[spots[i].parent].offset;
        spots[i].offset += spots[spots[i].parent].offset;
        least = places[i] < least ? places[i] : least;
    }
    for (size_t i = 0; i < count; i++)
        places[i] -= least;
    free(spots);
    return BT_OK;
}
