/*
 * An instance, reduced to the options that are forced and to independent
 * parts. A solution is the forced options and one solution of each part, so
 * counts multiply and costs add up. The parts depend on the instance alone.
 */
#ifndef BT_COVER_PARTS_H
#define BT_COVER_PARTS_H

#include "cover/state.h"

#include "base/random.h"

/* Every item of a part is in more options than it needs, or needs none, and has room for one. */
typedef struct bt_cover_part {
    const bt_cover *cover;
    bt_cover *copy;    /* the same, unless it is the whole instance */
    uint32_t *origins; /* by option of a copy: its number in the instance, from 0 */
} bt_cover_part;

typedef struct bt_cover_parts {
    bool infeasible;   /* and then there is nothing else */
    bt_choices forced; /* numbered from 1 */
    double forced_cost;
    bt_cover_part *parts; /* the smallest first, since any may show that there is no solution */
    size_t count;
} bt_cover_parts;

typedef struct bt_cover_division {
    bool whole;        /* all is left in one part */
    bt_random *random; /* optional: shuffles the options and the items */
} bt_cover_division;

/* Close them even if they fail to open. The second divides what is left after the choices of a
 * state, which it leaves as it was. */
bt_status bt_cover_parts_open(bt_cover_parts *parts, const bt_cover *cover, bt_cover_division how,
                              bt_error *error);
bt_status bt_cover_parts_open_rest(bt_cover_parts *parts, bt_cover_state *state,
                                   bt_cover_division how, bt_error *error);
void bt_cover_parts_close(bt_cover_parts *parts);

/* Adds a part's options to a solution of the instance. A NULL part stands for the instance. */
bt_status bt_cover_part_add_origins(const bt_cover_part *part, const bt_choice *options,
                                    size_t count, bt_choices *solution, bt_error *error);

/* From a number in a part to that in the instance. Both count from 1. */
static inline bt_choice bt_cover_part_origin(const bt_cover_part *part, bt_choice number)
{
    return part->origins ? (bt_choice)part->origins[number - 1] + 1 : number;
}

#endif
