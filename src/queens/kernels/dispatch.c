/* Lists the join's CPU kernels, and chooses one for this machine. All of them give the same
 * counts. */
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
    bool (*suits)(void);   /* whether to choose it unasked; NULL if always */
} entry;

/* The last that can run and suits is chosen. Wide vectors slow some of Intel's CPUs down, and
 * avx512 has been measured only on AMD's. */
static const entry KERNELS[] = {
    {"portable", &bt_kernel_portable, NULL, NULL},
    {"avx2", &bt_kernel_avx2, bt_machine_has_avx2, NULL},
    {"avx512", &bt_kernel_avx512, bt_machine_has_avx512, bt_machine_is_amd},
    {"neon", &bt_kernel_neon, NULL, NULL},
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

static bool is_choice(const entry *kernel)
{
    return bt_queens_kernel_usable(kernel->name) && (!kernel->suits || kernel->suits());
}

const char *bt_queens_kernel_chosen(void)
{
    size_t best = BT_LENGTH(KERNELS) - 1;
    while (best && !is_choice(&KERNELS[best]))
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

const char *bt_kernel_name(const bt_kernel *kernel)
{
    const entry *at = KERNELS;
    while (*at->kernel != kernel)
        at++;
    return at->name;
}
