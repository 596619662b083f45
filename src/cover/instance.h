/* The representation of an exact cover instance. Within src/cover, options count from 0 unless they
 * are choices or cross the public interface. */
#ifndef BT_COVER_INSTANCE_H
#define BT_COVER_INSTANCE_H

#include "base/intern.h"
#include "cover/method.h"

#include <backtrack/cover.h>

typedef struct bt_item {
    uint32_t least, most; /* 0 and 1 for a secondary item */
    uint32_t options;     /* that have it, and have a primary item */
    uint32_t excluded;    /* the further options that had it before bt_cover_restrict */
    bool primary;
    uint32_t includes; /* if bt_cover_restrict has added it, the number of its option; or else 0 */
    uint64_t stamp;    /* the last attempt at an option that named it */
} bt_item;

/* An item colour is one colour of one item. */
typedef struct bt_use {
    uint32_t item, item_colour; /* one more than the item colour's number, or 0 */
} bt_use;

struct bt_cover {
    bt_intern_table item_names, item_colours; /* empty in a part of another instance */
    bt_item *items;
    bt_use *uses;   /* of every option, end to end */
    size_t *starts; /* by option, and one more */
    double *costs;  /* by option; NULL if none has been given one */
    size_t item_count, item_colour_count, option_count;
    size_t items_capacity, uses_capacity, starts_capacity, costs_capacity;
    uint64_t attempts;
    bool from_zero;         /* an explanation numbers the options from 0 */
    bt_cover_method method; /* only tests change it */
};

/* A primary item whose bounds are other than exactly once. */
static inline bool bt_item_is_ranged(const bt_item *item)
{
    return item->primary && (item->least != 1 || item->most != 1);
}

/* Whether its bounds can rule anything out. */
static inline bool bt_item_is_binding(const bt_item *item)
{
    return item->least || item->most < item->options;
}

bool bt_cover_is_usable(const bt_cover *cover, size_t option);

/* No solution has more. */
size_t bt_cover_most_options(const bt_cover *cover);

/* False if no item forces or rules out an option from the start. */
bool bt_cover_may_force(const bt_cover *cover);

static inline double bt_cover_cost_of(const bt_cover *cover, size_t option)
{
    return cover->costs ? cover->costs[option] : 0;
}

#endif
