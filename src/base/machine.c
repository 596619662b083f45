/* Asks the system what this process may use. A limit that cannot be read is no limit. */
#include "base/machine.h"

#include "base/array.h"
#include "base/hash.h"

#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#elif defined(__linux__)
#include <sys/auxv.h>
#endif

enum { PATH_SIZE = 4096 };

/* A cgroup file holds "max", "-1", "LIMIT" or "QUOTA PERIOD". `second` gets the period, or 0. */
static size_t read_numbers(const char *folder, const char *name, size_t *second)
{
    char path[2 * PATH_SIZE], text[64], *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    *second = 0;
    FILE *file = fopen(path, "re");
    if (!file)
        return SIZE_MAX;
    bool read = fgets(text, sizeof text, file) && text[0] >= '0' && text[0] <= '9';
    fclose(file);
    if (!read)
        return SIZE_MAX;
    size_t first = strtoul(text, &rest, 10);
    *second = strtoul(rest, NULL, 10);
    return first;
}

typedef struct cgroup_setting {
    const char *controller; /* "" for cgroup v2, or one of a v1 hierarchy's */
    const char *name;
    const char *period; /* the file that has a quota's period, if that is another */
} cgroup_setting;

static size_t read_limit(const char *folder, cgroup_setting setting)
{
    size_t period, unused, limit = read_numbers(folder, setting.name, &period);
    if (limit == SIZE_MAX)
        return limit;
    if (setting.period && (period = read_numbers(folder, setting.period, &unused)) == SIZE_MAX)
        return SIZE_MAX;
    return period ? (limit + period - 1) / period : limit;
}

/* The tightest limit from a group up to the root. A container may show only the root. */
static size_t inherited_limit(const char *hierarchy, const char *group, cgroup_setting setting)
{
    char folder[PATH_SIZE];
    size_t limit = SIZE_MAX;
    snprintf(folder, sizeof folder, "/sys/fs/cgroup/%.200s%.3000s", hierarchy, group);
    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0')
        limit = bt_min(limit, read_limit(folder, setting));
    return limit;
}

static bool lists(const char *controllers, const char *wanted)
{
    for (size_t length;; controllers += length + 1) {
        length = strcspn(controllers, ",");
        if (length == strlen(wanted) && strncmp(controllers, wanted, length) == 0)
            return true;
        if (!controllers[length])
            return false;
    }
}

/* Each line is "NUMBER:CONTROLLERS:GROUP". A hierarchy's folder is named after one of its
 * controllers, or after all of them. */
static size_t cgroup_limit(cgroup_setting setting)
{
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return SIZE_MAX;
    size_t limit = SIZE_MAX;
    for (char line[PATH_SIZE]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (!group || !lists(controllers, setting.controller))
            continue;
        limit = bt_min(limit, inherited_limit(controllers, group, setting));
        if (strchr(controllers, ','))
            limit = bt_min(limit, inherited_limit(setting.controller, group, setting));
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
#ifdef __wasm__
    return 1; /* a page that is opened from a file cannot share memory between threads */
#endif
    size_t quota =
        bt_min(cgroup_limit((cgroup_setting){"", "cpu.max", NULL}),
               cgroup_limit((cgroup_setting){"cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"}));
    return (unsigned)bt_max(1, bt_min(affinity_cpus(), quota));
}

size_t bt_machine_address_space(void)
{
    struct rlimit space = {.rlim_cur = RLIM_INFINITY}, data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return bt_min(bt_min(space.rlim_cur, data.rlim_cur), SIZE_MAX);
}

size_t bt_machine_memory(void)
{
#ifdef __wasm__
    return (size_t)512 << 20; /* what a tab may take on a phone */
#endif
    long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    size_t memory = pages > 0 ? (size_t)pages * (size_t)page_size : (size_t)1 << 30;
    memory = bt_min(memory, bt_machine_address_space());
    memory = bt_min(memory, cgroup_limit((cgroup_setting){"", "memory.max", NULL}));
    return bt_min(memory, cgroup_limit((cgroup_setting){"memory", "memory.limit_in_bytes", NULL}));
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

uint64_t bt_machine_cpu_model(void)
{
#ifdef __x86_64__
    static const unsigned LEAVES[][2] = {{1, 0}, {0, 0}, {7, 0}, {7, 1}, {0xd, 0}, {0x80000001, 0}};
    unsigned words[BT_LENGTH(LEAVES)][4] = {{0}};
    for (size_t i = 0; i < BT_LENGTH(LEAVES); i++)
        __get_cpuid_count(LEAVES[i][0], LEAVES[i][1], words[i], words[i] + 1, words[i] + 2,
                          words[i] + 3);
    words[0][1] = 0; /* the number of the core that was asked */
    return bt_hash_bytes(words, sizeof words);
#elif defined(__linux__)
    return bt_hash_word(getauxval(AT_HWCAP)) ^ getauxval(AT_HWCAP2);
#else
    return 0;
#endif
}
