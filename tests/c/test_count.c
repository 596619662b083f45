/* Exact counts. */
#include "harness.h"

static void assert_text(const bt_count *count, const char *expected)
{
    char *text = bt_count_to_text(count);
    assert_string_equal(text, expected);
    free(text);
}

TEST(a_count_carries_past_64_bits)
{
    bt_count *count = bt_count_new();
    assert_text(count, "0");
    OK(bt_count_add_u64(count, UINT64_MAX, NULL));
    assert_int_equal(value_of(count), UINT64_MAX);
    OK(bt_count_add_u64(count, 1, NULL));
    uint64_t value = 7;
    assert_false(bt_count_to_u64(count, &value));
    assert_int_equal(value, 7);
    assert_text(count, "18446744073709551616");
    bt_count_free(count);
}

TEST(doubling_and_halving_are_exact_at_any_size)
{
    bt_count *count = bt_count_new();
    bt_count_set(count, 1);
    for (int i = 0; i < 2000; i++) {
        if (i == 200)
            assert_text(count, "1606938044258990275541962092341162602522202993782792835301376");
        OK(bt_count_add(count, count, NULL));
    }
    for (int i = 0; i < 1995; i++)
        assert_int_equal(bt_count_divide(count, 2), 0);
    assert_int_equal(bt_count_divide(count, 5), 2);
    assert_int_equal(value_of(count), 6);
    bt_count_free(count);
}

TEST(digits_read_back_at_every_length)
{
    bt_count *count = bt_count_new();
    char digits[200] = "";
    for (size_t length = 0; length + 1 < sizeof digits; length++) {
        digits[length] = length % 23 == 22 ? '0' : '9';
        OK(bt_count_parse(count, digits, NULL));
        assert_text(count, digits);
    }
    for (const char *const *bad = (const char *[]){"", "-1", "1 ", "1e3", NULL}; *bad; bad++)
        assert_int_equal(bt_count_parse(count, *bad, NULL), BT_BAD_INPUT);
    bt_count_free(count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_count_carries_past_64_bits),
        cmocka_unit_test(digits_read_back_at_every_length),
        cmocka_unit_test(doubling_and_halving_are_exact_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
