/* A budget of memory that several threads draw on. */
#ifndef BT_BASE_ACCOUNT_H
#define BT_BASE_ACCOUNT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct bt_account {
    _Atomic size_t left;
} bt_account;

/* Takes all of it, or nothing. */
static inline bool bt_account_take(bt_account *account, size_t bytes)
{
    size_t left = account->left;
    while (left >= bytes && !atomic_compare_exchange_weak(&account->left, &left, left - bytes))
        continue;
    return left >= bytes;
}

static inline void bt_account_return(bt_account *account, size_t bytes)
{
    account->left += bytes;
}

#endif
