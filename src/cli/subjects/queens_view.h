/* Queens as the views show them. */
#ifndef BT_CLI_SUBJECTS_QUEENS_VIEW_H
#define BT_CLI_SUBJECTS_QUEENS_VIEW_H

#include "view/model/pseudocode.h"

#include <backtrack/queens.h>

extern const pseudocode QUEENS_FORMS[2];

/* The plain rules, with columns named from 0 if asked. */
bt_problem queens_view(const bt_queens *board, bool from_zero);

#endif
