/* The two classroom forms of the algorithm. The recursion is Gauss's and Laquière's, over the array
 * Q[1..n] as in Jeff Erickson's Algorithms, section 2.1. */
#include "cli/subjects/queens_view.h"

#include <inttypes.h>

static const pseudocode_line LOOP[] = {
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

static const pseudocode_line RECURSION[] = {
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

const pseudocode QUEENS_FORMS[] = {{"A loop over a stack", LOOP, NULL},
                                   {"The recursion of Gauss and Laquière", RECURSION, "Q"}};

static const char *name_from_zero(const void *rules, bt_choice column, char *text)
{
    (void)rules;
    snprintf(text, BT_TEXT_SIZE, "%" PRId64, column - 1);
    return text;
}

static bt_status draw_from_zero(void *state, const bt_choice *rejected, bt_drawing *drawing,
                                bt_error *error)
{
    bt_status status = bt_queens_problem(NULL).text.draw(state, rejected, drawing, error);
    bt_drawing_number_columns(drawing, 0, 1);
    return status;
}

bt_problem queens_view(const bt_queens *board, bool from_zero)
{
    bt_problem problem = bt_queens_problem(board);
    if (from_zero) {
        problem.text.name = name_from_zero;
        problem.text.draw = draw_from_zero;
    }
    return problem;
}
