/* What the command needs of glibc, and Emscripten's libc lacks. */
#include "playground/libc.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* There is one thread, and no comparison sorts, so the context can wait in a variable. */
static int (*own_compare)(const void *first, const void *second, void *context);
static void *own_context;

static int compare_in_context(const void *first, const void *second)
{
    return own_compare(first, second, own_context);
}

void qsort_r(void *items, size_t count, size_t size,
             int (*compare)(const void *first, const void *second, void *context), void *context)
{
    own_compare = compare;
    own_context = context;
    qsort(items, count, size, compare_in_context);
}

/* All files are in memory here. */
int memfd_create(const char *name, unsigned flags)
{
    (void)name, (void)flags;
    char path[] = "/tmp/XXXXXX";
    int file = mkstemp(path);
    if (file >= 0)
        unlink(path);
    return file;
}

int sigaltstack(const stack_t *restrict stack, stack_t *restrict before)
{
    (void)stack, (void)before;
    errno = ENOSYS;
    return -1;
}
