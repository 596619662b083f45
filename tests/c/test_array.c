/* Arrays that grow, and the list of inputs that is one. */
#include "harness.h"

#include "base/array.h"
#include "base/inputs.h"

#include <stdio.h>

TEST(an_array_grows_only_when_it_is_full)
{
    int *items = NULL;
    size_t capacity = 0;
    for (size_t wanted = 1; wanted <= 1000; wanted++) {
        OK(bt_array_grow((void *)&items, &capacity, wanted, sizeof *items, NULL));
        assert_in_range(capacity, wanted, bt_max(2 * wanted, 16));
    }
    free(items);
}

TEST(rules_may_read_many_inputs)
{
    bt_inputs inputs = {.lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < 1000; i++) {
        char name[32];
        bool differs;
        snprintf(name, sizeof name, "variable V%zu", i);
        OK(bt_inputs_add(&inputs, (bt_input){name, "digest", ""}, &differs, NULL));
        assert_string_equal(bt_inputs_at(&inputs, i)->name, name);
    }
    bt_inputs_close(&inputs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_array_grows_only_when_it_is_full),
        cmocka_unit_test(rules_may_read_many_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
