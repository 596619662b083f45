/* The table of schemes, and the opening of a board under one of them. No scheme includes this. */
#ifndef BT_QUEENS_SCHEMES_SELECTION_H
#define BT_QUEENS_SCHEMES_SELECTION_H

#include "queens/schemes/scheme.h"

/* In the order that breaks a tie of costs. It ends in NULL. */
extern const bt_queens_scheme *const bt_queens_schemes[];

/* What decides the scheme, if the options name none that applies. */
typedef struct bt_scheme_request {
    const char
        *stored; /* optional: the scheme of a ledger, which comes before that of the options */
    bool whole;  /* no part of the count will be added to a part that was cut elsewhere */
} bt_scheme_request;

/* A whole count takes the fastest scheme, and any other the one that release 1.0.0 took. The board
 * must outlive the counter. */
bt_status bt_queens_counter_new(const bt_queens *board, const bt_queens_options *options,
                                bt_scheme_request request, const bt_settings *settings,
                                bt_queens_counter **counter, bt_error *error);
/* The name of the scheme that a whole count of this board would take. */
bt_status bt_queens_fastest_scheme(const bt_queens_counter *counter, const bt_settings *settings,
                                   const char **name, bt_error *error);
void bt_queens_counter_free(bt_queens_counter *counter);

#endif
