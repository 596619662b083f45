/* Exact counts on GMP's mpn layer. We own the limbs, because GMP's allocator aborts on failure.
 * A count has at least one limb, and its top limb is zero only when the count is. */
#include "base/count.h"

#include "base/array.h"

#include <assert.h>
#include <gmp.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(GMP_NUMB_BITS == 64, "backtrack needs a 64-bit system");
_Static_assert(sizeof(mp_limb_t) == sizeof(bt_limb), "GMP must have its usual limbs");

/* The limbs of a new count, and all that it takes with malloc's own records. */
enum { FIRST_LIMBS = 16, FIRST_BYTES = 200 };

/* The largest power of ten in a limb. */
enum { LIMB_DIGITS = 19 };
static const mp_limb_t LIMB_POWER = 10000000000000000000ULL;

bt_count *bt_count_new(void)
{
    bt_count *count = calloc(1, sizeof *count);
    if (!count ||
        bt_array_grow(&count->limbs, &count->capacity, FIRST_LIMBS, sizeof(mp_limb_t), NULL)) {
        free(count);
        return NULL;
    }
    bt_count_set(count, 0);
    return count;
}

bt_count *bt_count_new_metered(size_t *meter)
{
    bt_count *count = bt_count_new();
    if (count)
        *(count->meter = meter) += FIRST_BYTES;
    return count;
}

static bt_status reserve(bt_count *count, size_t limbs, bt_error *error)
{
    assert(count->length <= count->capacity);
    size_t before = count->capacity;
    BT_TRY(BT_RESERVE(count->limbs, count->capacity, limbs, error));
    if (count->meter)
        *count->meter += (count->capacity - before) * sizeof(mp_limb_t);
    return BT_OK;
}

void bt_count_free(bt_count *count)
{
    if (count)
        free(count->limbs);
    free(count);
}

void bt_count_set(bt_count *count, uint64_t value)
{
    count->limbs[0] = value;
    count->length = 1;
}

bt_status bt_count_add(bt_count *count, const bt_count *more, bt_error *error)
{
    mp_limb_t sum = count->limbs[0] + more->limbs[0];
    if (count->length + more->length == 2 && sum >= more->limbs[0]) {
        count->limbs[0] = sum;
        return BT_OK;
    }
    size_t length = bt_max(count->length, more->length); /* the two may be one and the same */
    BT_TRY(reserve(count, length + 1, error));
    while (count->length < length)
        count->limbs[count->length++] = 0;
    if (mpn_add(count->limbs, count->limbs, (mp_size_t)length, more->limbs,
                (mp_size_t)more->length))
        count->limbs[count->length++] = 1;
    return BT_OK;
}

/* A new block, since a large one that is cut short would leave a hole too small for the next. */
bt_status bt_count_move(bt_count *into, bt_count *from, bt_error *error)
{
    assert(into != from);
    assert(!from->meter || *from->meter >= (from->capacity - FIRST_LIMBS) * sizeof(mp_limb_t));
    BT_TRY(bt_count_add(into, from, error));
    mp_limb_t *few = from->capacity > FIRST_LIMBS ? malloc(FIRST_LIMBS * sizeof *few) : NULL;
    if (few) {
        if (from->meter)
            *from->meter -= (from->capacity - FIRST_LIMBS) * sizeof *few;
        free(from->limbs);
        from->limbs = few;
        from->capacity = FIRST_LIMBS;
    }
    bt_count_set(from, 0);
    return BT_OK;
}

bt_status bt_count_add_u64(bt_count *count, uint64_t more, bt_error *error)
{
    mp_limb_t limb = more;
    return bt_count_add(count, &(bt_count){.limbs = &limb, .length = 1}, error);
}

int bt_count_compare(const bt_count *count, const bt_count *other)
{
    if (count->length != other->length)
        return count->length < other->length ? -1 : 1;
    return mpn_cmp(count->limbs, other->limbs, (mp_size_t)count->length);
}

static void trim(bt_count *count)
{
    count->length = bt_count_of_row(count->limbs, count->length).length;
}

void bt_count_subtract(bt_count *count, const bt_count *less)
{
    assert(bt_count_compare(count, less) >= 0);
    mpn_sub(count->limbs, count->limbs, (mp_size_t)count->length, less->limbs,
            (mp_size_t)less->length);
    trim(count);
}

/* By long multiplication, since mpn_mul may allocate through GMP. */
bt_status bt_count_add_product(bt_count *count, const bt_count *first, const bt_count *second,
                               bt_error *error)
{
    assert(count != first && count != second);
    size_t length = bt_max(count->length, first->length + second->length) + 1;
    BT_TRY(reserve(count, length, error));
    while (count->length < length)
        count->limbs[count->length++] = 0;
    for (size_t i = 0; i < second->length; i++) {
        mp_limb_t *row = count->limbs + i, *rest = row + first->length;
        mp_limb_t carry =
            mpn_addmul_1(row, first->limbs, (mp_size_t)first->length, second->limbs[i]);
        mpn_add_1(rest, rest, (mp_size_t)(length - i - first->length), carry);
    }
    trim(count);
    return BT_OK;
}

bt_status bt_count_multiply(bt_count *count, const bt_count *factor, bt_error *error)
{
    bt_count *product = bt_count_new();
    bt_status status =
        product ? bt_count_add_product(product, count, factor, error) : bt_fail_memory(error);
    if (status == BT_OK && (status = reserve(count, product->length + 1, error)) == BT_OK) {
        bt_count_set(count, 0);
        status = bt_count_add(count, product, error);
    }
    bt_count_free(product);
    return status;
}

bt_status bt_count_parse(bt_count *count, const char *digits, bt_error *error)
{
    size_t length = strlen(digits);
    bt_count_set(count, 0);
    if (!length || strspn(digits, "0123456789") != length)
        return bt_fail(error, BT_BAD_INPUT, "a count must be decimal digits");
    BT_TRY(reserve(count, length / LIMB_DIGITS + 1, error));
    for (; *digits; digits++) {
        mp_size_t size = (mp_size_t)count->length;
        mp_limb_t carry = mpn_mul_1(count->limbs, count->limbs, size, 10);
        carry += mpn_add_1(count->limbs, count->limbs, size, (mp_limb_t)(*digits - '0'));
        if (carry)
            count->limbs[count->length++] = carry;
    }
    return BT_OK;
}

bool bt_count_to_u64(const bt_count *count, uint64_t *value)
{
    if (count->length == 1)
        *value = count->limbs[0];
    return count->length == 1;
}

static mp_limb_t divide(bt_count *count, mp_limb_t divisor)
{
    mp_limb_t rest = mpn_divrem_1(count->limbs, 0, count->limbs, (mp_size_t)count->length, divisor);
    if (count->length > 1 && count->limbs[count->length - 1] == 0)
        count->length--;
    return rest;
}

uint32_t bt_count_divide(bt_count *count, uint32_t divisor)
{
    return (uint32_t)divide(count, divisor);
}

/* Uses `count` up. mpn_get_str would be quicker, but it allocates through GMP. */
static void write_digits(bt_count *count, char *text, size_t size)
{
    char *digit = text + size;
    *--digit = '\0';
    for (bool more = true; more;) {
        mp_limb_t group = divide(count, LIMB_POWER);
        more = count->length > 1 || count->limbs[0];
        for (int i = 0; more ? i < LIMB_DIGITS : !i || group; i++, group /= 10)
            *--digit = (char)('0' + group % 10);
    }
    assert(digit >= text);
    memmove(text, digit, (size_t)(text + size - digit));
}

char *bt_count_to_text(const bt_count *count)
{
    size_t size = 20 * count->length + 1;
    bt_count *copy = bt_count_new();
    char *text = copy && bt_count_add(copy, count, NULL) == BT_OK ? malloc(size) : NULL;
    if (text)
        write_digits(copy, text, size);
    bt_count_free(copy);
    return text;
}
