/* Maps large arrays, and asks for huge pages: without them, a table that is read at random
 * misses the TLB on nearly every access. */
#include "base/pages.h"

#include <sys/mman.h>

void *bt_pages_new(size_t bytes)
{
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(pages, bytes, MADV_HUGEPAGE);
#endif
    return pages;
}

void bt_pages_free(void *pages, size_t bytes)
{
    if (pages)
        munmap(pages, bytes);
}
