/* A budget of memory that several threads draw on. */
#ifndef BT_BASE_MEMORY_BUDGET_H
#define BT_BASE_MEMORY_BUDGET_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct bt_memory_budget {
    _Atomic size_t left;
} bt_memory_budget;

/* Takes all of it, or nothing. */
static inline bool bt_memory_budget_take(bt_memory_budget *budget, size_t bytes)
{
    size_t left = budget->left;
    while (left >= bytes && !atomic_compare_exchange_weak(&budget->left, &left, left - bytes))
        continue;
    return left >= bytes;
}

static inline void bt_memory_budget_return(bt_memory_budget *budget, size_t bytes)
{
    budget->left += bytes;
}

#endif
