/* The pseudocode that the views show for queens, as a loop and as a recursion. The recursion is
 * Gauss's and Laquière's, over the array Q[1..n] as in Jeff Erickson's Algorithms, section 2.1. */
#include "subject/pseudocode.h"

#include <stddef.h>

static const bt_pseudocode_line LOOP[] = {
    {.text = "filled ← 0;  push (row 1, column 1)", .roles = "start first"},
    {.text = "while the stack is not empty:", .roles = ""},
    {.text = "  if the top queen has no conflict:", .roles = "reject"},
    {.text = "    filled ← filled + 1", .roles = "accept"},
    {.text = "    if filled < n:", .roles = ""},
    {.text = "      push (next row, column 1);  continue", .roles = "push"},
    {.text = "    report the stack as a solution", .roles = "solution"},
    {.text = "  while the top is in column n: pop", .roles = "pop"},
    {.text = "  filled ← the queens under the top", .roles = "unfill"},
    {.text = "  shift the top, if any, one column right", .roles = "shift"},
    {.text = "stop: no other solution exists", .roles = "end"},
    {0},
};

static const bt_pseudocode_line RECURSION[] = {
    {.text = "Place(Q[1..n], r):", .roles = "start"},
    {.text = "  if r > n: report Q[1..n];  return", .roles = "solution"},
    {.text = "  for j ← 1 to n:", .roles = "first push shift"},
    {.text = "    if (r, j) has no conflict with Q[1..r−1]:", .roles = "reject"},
    {.text = "      Q[r] ← j", .roles = "accept"},
    {.text = "      Place(Q, r + 1)", .roles = "accept"},
    {.text = "  return", .roles = "pop"},
    {.text = "", .roles = ""},
    {.text = "Place(Q, 1);  stop", .roles = "end"},
    {0},
};

const bt_pseudocode bt_queens_forms[] = {{"A loop over a stack", LOOP, NULL},
                                         {"The recursion of Gauss and Laquière", RECURSION, "Q"}};
