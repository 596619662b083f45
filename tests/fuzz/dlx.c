/* DLX files. A small instance must have the same count by the fast path and by the plain rules. */
#include "fuzz.h"

enum { COUNTED_MAX = 8 };

static void warn(void *context, const char *message)
{
    (void)context;
    MUST(*message);
}

static void examine(const bt_cover *cover)
{
    size_t items = bt_cover_item_count(cover), found;
    char reason[BT_TEXT_SIZE];
    for (size_t item = 0; item < items; item++)
        MUST(bt_cover_find_item(cover, bt_cover_item_name(cover, item), &found) && found == item);
    for (size_t option = 1; option <= bt_cover_option_count(cover); option++)
        for (size_t i = 0; i < bt_cover_option_length(cover, option); i++)
            MUST(bt_cover_option_use(cover, option, i).item < items);
    if (bt_cover_option_count(cover) > COUNTED_MAX)
        return;
    bt_problem rules = bt_cover_problem(cover);
    bt_search *search;
    bt_count *total = bt_count_new();
    uint64_t plain = 0, fast = 0;
    MUST(total && bt_search_new(&rules, &search, NULL) == BT_OK);
    while (bt_search_next(search, NULL) == BT_OK)
        plain++;
    MUST(bt_cover_count(cover, small_run(), total, NULL) == BT_OK);
    MUST(bt_count_to_u64(total, &fast) && fast == plain);
    MUST(!plain || !bt_cover_explain(cover, reason, sizeof reason));
    bt_search_free(search);
    bt_count_free(total);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size)
        return 0;
    bt_error error = {""};
    bt_cover *cover = NULL;
    FILE *file = file_of(data, size);
    if (accepted(bt_cover_read(file, "file", warn, NULL, &cover, &error), &error))
        examine(cover);
    bt_cover_free(cover);
    fclose(file);
    return 0;
}
