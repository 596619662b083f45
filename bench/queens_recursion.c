/* The rules of queens_rules.h as direct recursion. Usage: queens-recursion N */
#include "queens_rules.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t count(attacks now, uint32_t all)
{
    uint64_t solutions = now.columns == all;
    for (uint32_t open = open_squares(now, all); open; open &= open - 1)
        solutions += count(attacks_after(now, open & -open), all);
    return solutions;
}

int main(int argc, char **argv)
{
    long size = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (size < 1 || size > SIZE_LIMIT)
        return 2;
    printf("%" PRIu64 "\n", count((attacks){0}, (1U << size) - 1));
    return 0;
}
