/* Reports the CPUs, memory and instruction sets that this process may use, and the time. */
#ifndef BT_BASE_MACHINE_H
#define BT_BASE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Both respect containers and batch systems: affinity, cgroups and resource limits. */
unsigned bt_machine_cpus(void);
size_t bt_machine_memory(void);

/* What `ulimit` lets it reserve, whether or not it is used. SIZE_MAX for no limit. */
size_t bt_machine_address_space(void);

/* Seconds on a clock that never goes back. */
double bt_machine_seconds(void);

bool bt_machine_has_avx2(void);
bool bt_machine_has_avx512(void);
bool bt_machine_is_amd(void);
/* A hash of the CPU's model and of the instructions that it offers. */
uint64_t bt_machine_cpu_model(void);

/* A function marked BT_FOR_AVX2 may be called only if bt_machine_has_avx2(). It can be a second
 * build of plain C: whatever it calls that is marked BT_INLINE is built again inside it. */
#ifdef __x86_64__
#define BT_FOR_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define BT_FOR_AVX2
#endif
#define BT_INLINE static inline __attribute__((always_inline))

#endif
