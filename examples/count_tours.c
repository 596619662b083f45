/* A program with a plug-in's rules linked in:
 *
 *     cc count_tours.c knights.c $(pkg-config --cflags --libs backtrack) && ./a.out 5 5 */
#include <backtrack/backtrack.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    bt_problem problem = {0};
    bt_error error = {"there is no memory"};
    bt_count *total = bt_count_new();
    bool counted = total && bt_plugin_entry.open_problem(argc, argv, &problem, &error) == BT_OK &&
                   bt_problem_count(&problem, NULL, total, &error) == BT_OK;
    char *digits = counted ? bt_count_to_text(total) : NULL;
    bool printed = digits && printf("%s tours\n", digits) > 0;
    if (!printed)
        fprintf(stderr, "%s\n", error.message);
    free(digits);
    bt_count_free(total);
    bt_plugin_entry.close((void *)problem.rules);
    return !printed;
}
