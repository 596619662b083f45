/*
 * The methods by which an exact cover can be solved. The defaults are the
 * fastest. The others give the same answers, and are for checking them.
 */
#ifndef BT_COVER_METHOD_H
#define BT_COVER_METHOD_H

typedef enum bt_cover_engine {
    BT_COVER_ANY_ENGINE,
    BT_COVER_LISTS,       /* never bitsets */
    BT_COVER_PORTABLE,    /* bitsets without newer instructions */
    BT_COVER_STRESS_TEST, /* takes bitsets late, and renumbers and splits at every chance */
} bt_cover_engine;

typedef enum bt_cover_memo {
    BT_COVER_MEMO_IF_IT_PAYS,
    BT_COVER_NO_MEMO,  /* and no diagram for a count by cost */
    BT_COVER_FULL_MEMO /* and a count for each option, in place of a list */
} bt_cover_memo;

typedef enum bt_cover_rival {
    BT_COVER_TAKE_TURNS,
    BT_COVER_SEARCH_ALONE,
    BT_COVER_SWEEP_FIRST,    /* and a search only if that does not fit */
    BT_COVER_RESTARTS_FIRST, /* and where costs matter, the fast search and no bounds */
} bt_cover_rival;

typedef struct bt_cover_method {
    bt_cover_engine engine;
    bt_cover_memo memo;
    bt_cover_rival rival;
} bt_cover_method;

#endif
