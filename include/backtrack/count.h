/* An exact count of any size. It never wraps: a sum grows, or fails and leaves it unchanged.
 * One thread at a time may change a count. */
#ifndef BACKTRACK_COUNT_H
#define BACKTRACK_COUNT_H

#include <backtrack/status.h>

#include <stdbool.h>
#include <stdint.h>

BT_BEGIN_API

typedef struct bt_count bt_count;

/* A count of zero, or NULL without memory. */
bt_count *bt_count_new(void);
void bt_count_free(bt_count *count);

void bt_count_set(bt_count *count, uint64_t value);
bt_status bt_count_add(bt_count *count, const bt_count *more, bt_error *error);
bt_status bt_count_add_u64(bt_count *count, uint64_t more, bt_error *error);

/* Decimal digits and nothing else. After a failure the count is zero. */
bt_status bt_count_parse(bt_count *count, const char *digits, bt_error *error);

/* Divides in place by a divisor above zero, and returns the remainder. */
uint32_t bt_count_divide(bt_count *count, uint32_t divisor);

/* False, with `value` untouched, if the count needs more than 64 bits. */
bool bt_count_to_u64(const bt_count *count, uint64_t *value);

/* Decimal digits for the caller to free(), or NULL without memory. */
char *bt_count_to_text(const bt_count *count);

BT_END_API

#endif
