/* Large zeroed arrays straight from the system, on huge pages where it has them. */
#ifndef BT_BASE_PAGES_H
#define BT_BASE_PAGES_H

#include <stddef.h>

/* NULL without memory. */
void *bt_pages_new(size_t bytes);
void bt_pages_free(void *pages, size_t bytes);

#endif
