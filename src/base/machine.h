/* What this process may use, and the time. */
#ifndef BT_BASE_MACHINE_H
#define BT_BASE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

/* Both respect containers and batch systems: affinity, cgroups and resource limits. */
unsigned bt_machine_cpus(void);
size_t bt_machine_memory(void);

/* Seconds on a clock that never goes back. */
double bt_machine_seconds(void);

bool bt_machine_has_avx2(void);
bool bt_machine_has_avx512(void);

#endif
