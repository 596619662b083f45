/* The two classroom forms of the algorithm. The recursion is Gauss's and Laquière's, over the array
 * Q[1..n] as in Jeff Erickson's Algorithms, section 2.1. */
#include "subject/pseudocode.h"

#include <stddef.h>

static const bt_pseudocode_line LOOP[] = {
    {"filled ← 0;  push (row 1, column 1)", .roles = "start first"},
    {"while the stack is not empty:", .roles = ""},
    {"  if the top queen has no conflict:", .roles = "reject"},
    {"    filled ← filled + 1", .roles = "accept"},
    {"    if filled < n:", .roles = ""},
    {"      push (next row, column 1);  continue", .roles = "push"},
    {"    report the stack as a solution", .roles = "solution"},
    {"  while the top is in column n: pop", .roles = "pop"},
    {"  filled ← the queens under the top", .roles = "unfill"},
    {"  shift the top, if any, one column right", .roles = "shift"},
    {"stop: no other solution exists", .roles = "end"},
    {0},
};

static const bt_pseudocode_line RECURSION[] = {
    {"Place(Q[1..n], r):", .roles = "start"},
    {"  if r > n: report Q[1..n];  return", .roles = "solution"},
    {"  for j ← 1 to n:", .roles = "first push shift"},
    {"    if (r, j) has no conflict with Q[1..r−1]:", .roles = "reject"},
    {"      Q[r] ← j", .roles = "accept"},
    {"      Place(Q, r + 1)", .roles = "accept"},
    {"  return", .roles = "pop"},
    {"", .roles = ""},
    {"Place(Q, 1);  stop", .roles = "end"},
    {0},
};

const bt_pseudocode bt_queens_forms[] = {{"A loop over a stack", LOOP, NULL},
                                         {"The recursion of Gauss and Laquière", RECURSION, "Q"}};
