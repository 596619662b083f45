/* The subject `cover`: reads an exact-cover problem from a file, and prints its solutions. */
#include "cli/subject.h"

#include "base/fail.h"
#include "cli/input.h"
#include "search/cost.h"
#include "subject/cover.h"
#include "view/export/escape.h"

#include <backtrack/cover.h>

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_WARNINGS = 10 };

static void warn(void *context, const char *message)
{
    if (++*(uint64_t *)context <= MOST_WARNINGS)
        output_remark("%s", message);
}

typedef struct cover_instance {
    bt_cover *given;
    bt_cover *restricted; /* by --with and --without, or NULL */
} cover_instance;

static bt_status read_cover(const command_options *options, bt_run *run, bt_cover **cover,
                            bt_error *error)
{
    if (options->word_count != 3)
        return bt_fail(error, BT_BAD_INPUT,
                       "cover needs one file in Knuth's DLX format, or - for standard input");
    input source;
    uint64_t warnings = 0;
    BT_TRY(input_open(&source, options->words[2], run, "", error));
    bt_status status = bt_cover_read(source.file, source.name, warn, &warnings, cover, error);
    if (warnings > MOST_WARNINGS)
        output_remark("warning: %" PRIu64 " more options are dropped", warnings - MOST_WARNINGS);
    return input_close(&source, status, error);
}

static bt_status read_numbers(const char *text, bt_choices *numbers, bt_error *error)
{
    for (bt_choice number; text && options_next_number(&text, &number);)
        BT_TRY(bt_choices_add(numbers, number, error));
    return BT_OK;
}

static bt_status restrict_cover(cover_instance *self, const command_options *options,
                                bt_error *error)
{
    bt_choices with = {0}, without = {0};
    bt_status status = read_numbers(options->values[OPTION_WITH], &with, error);
    if (status == BT_OK)
        status = read_numbers(options->values[OPTION_WITHOUT], &without, error);
    if (status == BT_OK)
        status = bt_cover_restrict(self->given, with.items, with.length, without.items,
                                   without.length, &self->restricted, error);
    free(with.items);
    free(without.items);
    return status;
}

static bt_status open_cover(const command_options *options, bt_run *run, void **instance,
                            bt_error *error)
{
    cover_instance *self = *instance = calloc(1, sizeof *self);
    if (!self)
        return bt_fail_memory(error);
    BT_TRY(read_cover(options, run, &self->given, error));
    return options->given & COVER_OPTIONS ? restrict_cover(self, options, error) : BT_OK;
}

static void close_cover(void *instance)
{
    cover_instance *self = instance;
    bt_cover_free(self->given);
    bt_cover_free(self->restricted);
    free(self);
}

static bt_subject problem(void *instance)
{
    const cover_instance *self = instance;
    return bt_cover_subject(self->restricted ? self->restricted : self->given);
}

static void write_numbers(void *instance, output *out, const bt_choice *options, size_t length)
{
    (void)instance;
    output_numbers(out, options, length, 0);
}

static void write_use(output *out, const char *name, const char *colour)
{
    char *joined = NULL;
    if (colour && out->format == OUTPUT_TEXT) {
        bt_escape_plain(out->file, name);
        fputc(':', out->file);
        bt_escape_plain(out->file, colour);
        return;
    }
    if (colour && asprintf(&joined, "%s:%s", name, colour) < 0) {
        output_fail_memory(out);
        return;
    }
    (out->format == OUTPUT_JSON  ? bt_escape_json
     : out->format == OUTPUT_CSV ? bt_escape_csv
                                 : bt_escape_plain)(out->file, joined ? joined : name);
    free(joined);
}

static void spell(void *instance, output *out, bt_choice choice)
{
    const bt_cover *cover = ((const cover_instance *)instance)->given;
    size_t number = (size_t)choice;
    bool json = out->format == OUTPUT_JSON;
    output_print(out, "%s", json ? "[" : "");
    for (size_t at = 0; at < bt_cover_option_length(cover, number) && !out->failure; at++) {
        bt_cover_use use = bt_cover_option_use(cover, number, at);
        fputs(json && !at ? "" : output_separator(out), out->file);
        write_use(out, bt_cover_item_name(cover, use.item), use.colour);
    }
    output_print(out, "%s", json ? "]" : "");
    if (out->format == OUTPUT_TEXT && bt_cover_has_costs(cover))
        output_print(out, " |%s", bt_cost_format(bt_cover_option_cost(cover, number)).text);
}

static bt_status draw(void *instance, output *out, const bt_choice *options, size_t length,
                      bt_error *error)
{
    (void)error;
    for (size_t i = 0; i < length; i++) {
        output_print(out, "%" PRId64 ":", options[i]);
        spell(instance, out, options[i]);
        output_print(out, "\n");
    }
    if (!length)
        output_print(out, "(no option)\n");
    return BT_OK;
}

const command_subject COVER = {
    .name = "cover",
    .arguments = "FILE",
    .summary = "exact cover with colours, multiplicities and costs, in Knuth's DLX format",
    .open = open_cover,
    .close = close_cover,
    .options = COVER_OPTIONS | COST_OPTIONS | WITH(EACH_OPTION),
    .problem = problem,
    .write = write_numbers,
    .draw = draw,
    .spell = spell,
};
