/* Makes what all threads of some compiled rules share read-only: their global variables, and the
 * first blocks that their `start` has allocated. A write there would be a race, and so a wrong
 * count. It becomes a crash instead. */
#ifndef BT_SCRIPT_C_PROTECTION_H
#define BT_SCRIPT_C_PROTECTION_H

#include <stdbool.h>
#include <stddef.h>

enum { PROTECTED_MAX = 256 };

/* All zeros has nothing in it. */
typedef struct protection {
    struct protected_pages {
        char *start;
        size_t bytes;
    } ranges[PROTECTED_MAX];
    size_t count;
} protection;

/* As malloc. While there is room in the list, the block gets pages of its own. */
void *protection_allocate(protection *self, size_t bytes);
/* For a block that is about to be freed or moved. */
void protection_forget(protection *self, const void *block);
/* Adds the variables of the shared object that has this function. */
void protection_add_object(protection *self, const void *function);

void protection_set(const protection *self, bool read_only);
/* Safe in a signal handler. */
bool protection_covers(const protection *self, const void *address);

#endif
