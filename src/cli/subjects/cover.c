/* The subject `cover`: reads an exact-cover problem from a file, and prints its solutions. */
#include "cli/subject.h"

#include "base/fail.h"
#include "cli/input.h"
#include "subject/cover.h"
#include "view/export/escape.h"

#include <backtrack/cover.h>

#include <inttypes.h>

enum { MOST_WARNINGS = 10 };

static void warn(void *context, const char *message)
{
    if (++*(uint64_t *)context <= MOST_WARNINGS)
        output_remark("%s", message);
}

static bt_status open_cover(const command_options *options, bt_run *run, void **instance,
                            bt_error *error)
{
    if (options->word_count != 3)
        return bt_fail(error, BT_BAD_INPUT,
                       "cover needs one file in Knuth's DLX format, or - for standard input");
    input source;
    uint64_t warnings = 0;
    BT_TRY(input_open(&source, options->words[2], run, "", error));
    bt_status status =
        bt_cover_read(source.file, source.name, warn, &warnings, (bt_cover **)instance, error);
    if (warnings > MOST_WARNINGS)
        output_remark("warning: %" PRIu64 " more options are dropped", warnings - MOST_WARNINGS);
    return input_close(&source, status, error);
}

static void close_cover(void *instance)
{
    bt_cover_free(instance);
}

static bt_subject problem(void *instance)
{
    return bt_cover_subject(instance);
}

static void write_numbers(void *instance, output *out, const bt_choice *options, size_t length)
{
    (void)instance;
    output_numbers(out, options, length, 0);
}

static bt_status spell_out(void *instance, output *out, const bt_choice *options, size_t length,
                           bt_error *error)
{
    (void)error;
    for (size_t i = 0; i < length; i++) {
        size_t number = (size_t)options[i];
        output_print(out, "%zu:", number);
        for (size_t at = 0; at < bt_cover_option_length(instance, number); at++) {
            bt_cover_use use = bt_cover_option_use(instance, number, at);
            fputc(' ', out->file);
            bt_escape_plain(out->file, bt_cover_item_name(instance, use.item));
            fputs(use.colour ? ":" : "", out->file);
            bt_escape_plain(out->file, use.colour ? use.colour : "");
        }
        output_print(out, "\n");
    }
    if (!length)
        output_print(out, "(no option)\n");
    return BT_OK;
}

const command_subject COVER = {
    .name = "cover",
    .arguments = "FILE",
    .summary = "exact cover with colours and multiplicities, in Knuth's DLX format",
    .open = open_cover,
    .close = close_cover,
    .problem = problem,
    .write = write_numbers,
    .draw = spell_out,
};
