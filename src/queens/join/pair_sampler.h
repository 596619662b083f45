/* Random solutions that have one given set of columns in their top half, on one thread. */
#ifndef BT_QUEENS_JOIN_PAIR_SAMPLER_H
#define BT_QUEENS_JOIN_PAIR_SAMPLER_H

#include "base/random.h"
#include "base/stop.h"
#include "queens/join/plan.h"

/* The queens of a half, or of one of its quadrants. */
typedef struct bt_half {
    uint64_t diagonals; /* the layout's bits */
    uint64_t
        rows; /* for each of the half's columns, its queen's place among the rows, in four bits */
} bt_half;

/* All the ways to fill one half. */
typedef struct bt_half_list {
    int columns[BT_SIDE_MAX];
    bt_half *items;
    size_t length, capacity;
} bt_half_list;

/* Set the first two fields, and leave the rest zero. */
typedef struct bt_pair_sampler {
    bt_stop *stop;
    size_t memory;

    const bt_quadrant_layout *layout;
    bt_half_list halves[2];
    /* The placements of a right quadrant, in a chain for each set of rows. */
    struct bt_chained_quadrant {
        bt_half queens;
        uint32_t next, chain_length;
    } * rights;
    size_t right_count, right_capacity;
    uint32_t *chains;
    size_t chain_capacity;
} bt_pair_sampler;

void bt_pair_sampler_close(bt_pair_sampler *pairs);

/* Lists the halves of a set, which must have a solution and no ties. */
bt_status bt_pair_sampler_list(bt_pair_sampler *pairs, const bt_set *set, bt_error *error);

/* Writes the column of each row, from 1, for one of the set's solutions. Each is as likely. */
bt_status bt_pair_sampler_draw(const bt_pair_sampler *pairs, bt_random *random, bt_choice *columns);

#endif
