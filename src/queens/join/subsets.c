/* Builds the tables that rank and unrank the subsets of each size. */
#include "queens/join/subsets.h"

#include "base/bits.h"

#include <assert.h>

uint32_t bt_subsets_count(int lines, int size)
{
    uint32_t count = size >= 0 && size <= lines;
    for (int i = 0; count && i < size; i++)
        count = count * (uint32_t)(lines - i) / (uint32_t)(i + 1);
    return count;
}

void bt_subsets_init(bt_subsets *subsets, int lines)
{
    assert(lines >= 0 && lines <= BT_SIDE_MAX);
    uint16_t seen[BT_SIDE_MAX + 1] = {0};
    subsets->first[0] = 0;
    for (int size = 0; size < BT_SIDE_MAX; size++)
        subsets->first[size + 1] = subsets->first[size] + bt_subsets_count(lines, size);
    for (uint32_t set = 0; set < 1U << lines; set++) {
        int size = bt_bits_count(set);
        subsets->sets[subsets->first[size] + seen[size]] = (uint16_t)set;
        subsets->number[set] = seen[size]++;
    }
}
