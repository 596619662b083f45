/* Keeps the best solution so far. Only the part of a path that has changed is copied, since a deep
 * search may improve at every step. */
#include "search/incumbent.h"

#include <assert.h>
#include <stdlib.h>

void bt_incumbent_close(bt_incumbent *incumbent)
{
    free(incumbent->solution.choices.items);
    free(incumbent->prefix.choices.items);
}

bt_status bt_incumbent_offer(bt_incumbent *incumbent, const bt_dfs *from, double cost,
                             bool is_prefix, bt_error *error)
{
    bt_incumbent *self = incumbent;
    size_t kept = self->source == from ? from->path_kept : 0;
    self->source = from;
    self->solution.kept = bt_min(self->solution.kept, kept);
    self->prefix.kept = bt_min(self->prefix.kept, kept);
    if (cost >= self->cost)
        return BT_OK;
    bt_incumbent_path *own = is_prefix ? &self->prefix : &self->solution;
    assert(own->kept <= own->choices.length && own->kept <= from->path.length);
    BT_TRY(BT_RESERVE(own->choices.items, own->choices.capacity, from->path.length + 1, error));
    for (; own->kept < from->path.length; own->kept++)
        own->choices.items[own->kept] = from->path.items[own->kept];
    own->choices.length = from->path.length;
    own->found = true;
    self->cost = own->cost = cost;
    return BT_OK;
}

void bt_incumbent_replace(bt_incumbent *incumbent, bt_choices *choices, double cost)
{
    free(incumbent->solution.choices.items);
    incumbent->solution = (bt_incumbent_path){.found = true, .cost = cost, .choices = *choices};
    incumbent->prefix.found = false;
    incumbent->cost = cost;
    *choices = (bt_choices){0};
}
