/* What the views need of a stepped search, beyond its public functions. */
#ifndef BT_SEARCH_STEPPED_DFS_H
#define BT_SEARCH_STEPPED_DFS_H

#include "search/state.h"

/* At the last legal choice. Its problem has keys in place of subproblems, as a bt_restriction. */
bt_state *bt_search_state(bt_search *search);

/* Passes over all that is left of the node at the top of the stack. */
void bt_search_skip(bt_search *search);

#endif
