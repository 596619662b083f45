/* The pseudocode that the views show for queens, as a loop and as a recursion. The recursion is
 * Gauss's and Laquière's, over the array Q[1..n] as in Jeff Erickson's Algorithms, section 2.1. */
#include "subject/pseudocode.h"

#include <stddef.h>

/* Each takes the names of the first column and the last. */
#define LOOP(first, last)                                                                          \
    {                                                                                              \
        {.text = "filled ← 0;  push (row 1, column " first ")", .roles = "start first"},           \
            {.text = "while the stack is not empty:", .roles = ""},                                \
            {.text = "  if the top queen has no conflict:", .roles = "reject"},                    \
            {.text = "    filled ← filled + 1", .roles = "accept"},                                \
            {.text = "    if filled < n:", .roles = ""},                                           \
            {.text = "      push (next row, column " first ");  continue", .roles = "push"},       \
            {.text = "    report the stack as a solution", .roles = "solution"},                   \
            {.text = "  while the top is in column " last ": pop", .roles = "pop"},                \
            {.text = "  filled ← the queens under the top", .roles = "unfill"},                    \
            {.text = "  shift the top, if any, one column right", .roles = "shift"},               \
            {.text = "stop: no other solution exists", .roles = "end"}, {0},                       \
    }

#define RECURSION(first, last)                                                                     \
    {                                                                                              \
        {.text = "Place(Q[1..n], r):", .roles = "start"},                                          \
            {.text = "  if r > n: report Q[1..n];  return", .roles = "solution"},                  \
            {.text = "  for j ← " first " to " last ":", .roles = "first push shift"},             \
            {.text = "    if (r, j) has no conflict with Q[1..r−1]:", .roles = "reject"},          \
            {.text = "      Q[r] ← j", .roles = "accept"},                                         \
            {.text = "      Place(Q, r + 1)", .roles = "accept"},                                  \
            {.text = "  return", .roles = "pop"}, {.text = "", .roles = ""},                       \
            {.text = "Place(Q, 1);  stop", .roles = "end"}, {0},                                   \
    }

static const bt_pseudocode_line LOOP_FROM_ONE[] = LOOP("1", "n");
static const bt_pseudocode_line LOOP_FROM_ZERO[] = LOOP("0", "n−1");
static const bt_pseudocode_line RECURSION_FROM_ONE[] = RECURSION("1", "n");
static const bt_pseudocode_line RECURSION_FROM_ZERO[] = RECURSION("0", "n−1");
static const char LOOP_TITLE[] = "A loop over a stack";
static const char RECURSION_TITLE[] = "The recursion of Gauss and Laquière";

const bt_pseudocode bt_queens_forms[2][2] = {
    {{LOOP_TITLE, LOOP_FROM_ONE, NULL}, {RECURSION_TITLE, RECURSION_FROM_ONE, "Q"}},
    {{LOOP_TITLE, LOOP_FROM_ZERO, NULL}, {RECURSION_TITLE, RECURSION_FROM_ZERO, "Q"}}};
