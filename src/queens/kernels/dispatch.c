/* The one place that chooses a kernel. */
#include "queens/kernels/kernel.h"

#include "base/array.h"
#include "base/machine.h"
#include "base/text.h"

#include <backtrack/queens.h>

#include <string.h>

typedef struct entry {
    const char *name;
    const bt_kernel *const *kernel;
    bool (*cpu_has)(void); /* NULL if every CPU that runs this build does */
    bool automatic;        /* chosen without being asked for; the last such that can run wins */
} entry;

/* Wide vectors slow some CPUs down, so avx512 waits for a measurement on a real one. */
static const entry KERNELS[] = {
    {"portable", &bt_kernel_portable, NULL, true},
    {"avx2", &bt_kernel_avx2, bt_machine_has_avx2, true},
    {"avx512", &bt_kernel_avx512, bt_machine_has_avx512, false},
    {"neon", &bt_kernel_neon, NULL, true},
};

static const entry *find(const char *name)
{
    for (size_t i = 0; name && i < BT_LENGTH(KERNELS); i++)
        if (strcmp(KERNELS[i].name, name) == 0)
            return &KERNELS[i];
    return NULL;
}

const char *bt_queens_kernel_name(size_t index)
{
    return index < BT_LENGTH(KERNELS) ? KERNELS[index].name : NULL;
}

bool bt_queens_kernel_usable(const char *name)
{
    const entry *found = find(name);
    return found && *found->kernel && (!found->cpu_has || found->cpu_has());
}

const char *bt_queens_kernel_chosen(void)
{
    size_t best = BT_LENGTH(KERNELS) - 1;
    while (best && !(KERNELS[best].automatic && bt_queens_kernel_usable(KERNELS[best].name)))
        best--;
    return KERNELS[best].name;
}

bt_status bt_kernel_find(const char *name, const bt_kernel **kernel, bt_error *error)
{
    if (!name)
        name = bt_queens_kernel_chosen();
    const entry *found = find(name);
    if (!found)
        return bt_fail(error, BT_BAD_INPUT,
                       "there is no kernel '%s'; choose portable, avx2, avx512 or neon",
                       bt_text_quote(name).text);
    if (!bt_queens_kernel_usable(name))
        return bt_fail(error, BT_BAD_INPUT, "this machine cannot run the %s kernel; use %s", name,
                       bt_queens_kernel_chosen());
    *kernel = *found->kernel;
    return BT_OK;
}
