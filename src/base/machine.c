/* Asks the system what this process may use. A limit that cannot be read is no limit. */
#include "base/machine.h"

#include "base/array.h"

#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { PATH_SIZE = 4096 };

/* A cgroup file holds "max", "-1", "LIMIT" or "QUOTA PERIOD". */
static size_t read_limit(const char *folder, const char *name)
{
    char path[2 * PATH_SIZE], text[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return SIZE_MAX;
    bool read = fgets(text, sizeof text, file) && text[0] >= '0' && text[0] <= '9';
    fclose(file);
    if (!read)
        return SIZE_MAX;
    char *rest;
    size_t limit = strtoull(text, &rest, 10), period = strtoull(rest, NULL, 10);
    return period ? (limit + period - 1) / period : limit;
}

/* The tightest limit from `folder` up to the root. */
static size_t inherited_limit(char *folder, const char *name)
{
    size_t limit = SIZE_MAX;
    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0')
        limit = bt_min(limit, read_limit(folder, name));
    return limit;
}

/* `controller` is "" for cgroup v2, or the name of a v1 hierarchy. */
static size_t cgroup_limit(const char *controller, const char *name)
{
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return SIZE_MAX;
    char line[PATH_SIZE - 64], key[32], folder[PATH_SIZE];
    size_t limit = SIZE_MAX;
    snprintf(key, sizeof key, ":%s:", controller);
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        const char *found = strstr(line, key);
        if (!found)
            continue;
        snprintf(folder, sizeof folder, "/sys/fs/cgroup/%s%s", controller, found + strlen(key));
        limit = bt_min(limit, inherited_limit(folder, name));
    }
    fclose(file);
    return limit;
}

static size_t affinity_cpus(void)
{
#ifdef CPU_COUNT
    cpu_set_t set;
    if (sched_getaffinity(0, sizeof set, &set) == 0)
        return (size_t)CPU_COUNT(&set);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

unsigned bt_machine_cpus(void)
{
    return (unsigned)bt_max(1, bt_min(affinity_cpus(), cgroup_limit("", "cpu.max")));
}

static size_t resource_limit(void)
{
    struct rlimit space = {.rlim_cur = RLIM_INFINITY}, data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return bt_min(space.rlim_cur, data.rlim_cur);
}

size_t bt_machine_memory(void)
{
    long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    size_t memory = pages > 0 ? (size_t)pages * (size_t)page_size : (size_t)1 << 30;
    memory = bt_min(memory, resource_limit());
    memory = bt_min(memory, cgroup_limit("", "memory.max"));
    return bt_min(memory, cgroup_limit("memory", "memory.limit_in_bytes"));
}

double bt_machine_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The compiler's checks include that the operating system saves the wide registers. */
bool bt_machine_has_avx2(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

bool bt_machine_has_avx512(void)
{
#ifdef __x86_64__
    return bt_machine_has_avx2() && __builtin_cpu_supports("avx512f") &&
           __builtin_cpu_supports("avx512bw");
#else
    return false;
#endif
}

bool bt_machine_is_amd(void)
{
#ifdef __x86_64__
    return __builtin_cpu_is("amd");
#else
    return false;
#endif
}
