/* A state of exact cover as a bt_problem. */
#ifndef BT_COVER_PATH_H
#define BT_COVER_PATH_H

#include "cover/state.h"

typedef struct bt_cover_path {
    bt_cover_index index;
    bt_cover_state state;
    struct bt_cover_step {
        size_t trail_length;
        uint32_t option;
        double cost; /* up to and with this option */
    } * steps;
    size_t depth, capacity;
} bt_cover_path;

#endif
