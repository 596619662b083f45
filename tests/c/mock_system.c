/* For LD_PRELOAD: a machine of another kind, as the environment asks.
 *
 *     MOCK_OTHER_NODE   locks neither see nor bar those of other processes
 *     MOCK_SLOW_DISK    each sync takes a while
 *     MOCK_DATE_AHEAD   the date is read an hour ahead, as if it had been set back just after
 *     MOCK_ROOT         a folder that holds the files of cgroups */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define REAL(name) (__extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
static int control(int descriptor, int command, void *argument)
{
    bool asks = command == F_GETLK || command == F_OFD_GETLK;
    if (!getenv("MOCK_OTHER_NODE") || !(asks || command == F_SETLK || command == F_OFD_SETLK))
        return REAL(fcntl64)(descriptor, command, argument);
    if (asks)
        ((struct flock *)argument)->l_type = F_UNLCK;
    return 0;
}

int fcntl64(int descriptor, int command, ...)
{
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    return control(descriptor, command, argument);
}

int fcntl(int descriptor, int command, ...) __attribute__((alias("fcntl64")));

int fdatasync(int descriptor)
{
    if (getenv("MOCK_SLOW_DISK"))
        usleep(60000);
    return REAL(fdatasync)(descriptor);
}

int fsync(int descriptor)
{
    return fdatasync(descriptor);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    int outcome = REAL(clock_gettime)(clock, now);
    now->tv_sec += clock == CLOCK_REALTIME && getenv("MOCK_DATE_AHEAD") ? 3600 : 0;
    return outcome;
}

FILE *fopen(const char *name, const char *mode)
{
    char moved[4096];
    const char *root = getenv("MOCK_ROOT");
    snprintf(moved, sizeof moved, "%s%s", root && strstr(name, "/cgroup") ? root : "", name);
    return REAL(fopen)(moved, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
