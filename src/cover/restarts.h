/*
 * Looks for one solution by short searches from the root, which learn the
 * items that fail. Their lengths grow without limit, so it is complete. The
 * caller advances it a little at a time.
 */
#ifndef BT_COVER_RESTARTS_H
#define BT_COVER_RESTARTS_H

#include "base/random.h"
#include "cover/decisions.h"
#include "search/luby.h"

typedef struct bt_cover_restarts {
    bt_decisions decisions; /* at the solution, once there is one */
    bool solved;
    bt_random random;
    bt_luby luby;
    uint64_t count, failures; /* of restarts, and since the last */
} bt_cover_restarts;

/* Close its decisions even if it fails to open. */
bt_status bt_cover_restarts_open(bt_cover_restarts *restarts, const bt_cover_index *index,
                                 bt_error *error);

/* Searches until its decisions have done this much work in all. BT_END once it has a solution, or
 * has shown that there is none. */
bt_status bt_cover_restarts_advance(bt_cover_restarts *restarts, uint64_t work, bt_error *error);

#endif
