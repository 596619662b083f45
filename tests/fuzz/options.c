/* Command lines, with an argument on each line: every option's value, the sizes of games, the
 * suggestions, and counts in digits. It stops short of anything that reads a file or searches. */
#include "cli/validate.h"
#include "fuzz.h"

enum { ARGUMENTS_MAX = 24 };

static void check_ranges(const command_options *asked)
{
    MUST(asked->threads <= BT_THREADS_MAX && asked->units <= BT_UNITS_WANTED_MAX);
    MUST(asked->part.index < asked->part.count && asked->part.count <= SHARDS_MAX);
    MUST(asked->time_limit >= 0 && asked->time_limit < 1e20);
    MUST(!(asked->given & WITH(MEMORY)) == !asked->memory);
    MUST(!(asked->given & WITH(DEVICE)) == !asked->devices);
    MUST(!(asked->given & WITH(LIMIT)) == !asked->limit);
}

static void check_words(const command_options *asked)
{
    bt_error error = {""};
    const verb *action;
    const command_subject *on;
    output_format format;
    void *game = NULL;
    if (accepted(validate_find_verb(asked->words[0], &action, &error), &error) &&
        accepted(validate_find_subject(asked, action, &on, &error), &error) &&
        accepted(validate_options(asked, action, on, &error), &error) &&
        accepted(format_choose(asked, action->formats, &format, &error), &error) && on &&
        on->kind == GAME && accepted(on->open(asked, NULL, &game, &error), &error))
        on->close(game);
}

static void check_count(const char *digits)
{
    bt_error error = {""};
    bt_count *count = bt_count_new();
    MUST(count);
    if (accepted(bt_count_parse(count, digits, &error), &error)) {
        char *again = bt_count_to_text(count);
        while (digits[0] == '0' && digits[1])
            digits++;
        MUST(again && strcmp(again, digits) == 0);
        free(again);
    }
    bt_count_free(count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_of(data, size), *rest = text, *argv[ARGUMENTS_MAX + 1] = {"backtrack"};
    int argc = 1;
    while (rest && argc < ARGUMENTS_MAX)
        argv[argc++] = strsep(&rest, "\n");
    check_count(text);
    bt_error error = {""};
    command_options asked;
    if (accepted(options_parse(argc, argv, &asked, &error), &error)) {
        check_ranges(&asked);
        if (asked.word_count)
            check_words(&asked);
    }
    free(text);
    return 0;
}
