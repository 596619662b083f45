/* Chooses the format of an answer from the options. A format's name is also its file extension. */
#include "cli/format.h"

#include "base/array.h"
#include "base/bits.h"
#include "base/text.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

enum { FOREIGN = OUTPUT_HTML + 1, UNKNOWN };

/* The first ones are the formats' own names, in order. */
static const struct {
    const char *name;
    int format;
} NAMES[] = {
    {"text", OUTPUT_TEXT}, {"json", OUTPUT_JSON}, {"csv", OUTPUT_CSV},    {"dot", OUTPUT_DOT},
    {"svg", OUTPUT_SVG},   {"html", OUTPUT_HTML}, {"jsonl", OUTPUT_JSON}, {"gv", OUTPUT_DOT},
    {"htm", OUTPUT_HTML},  {"png", FOREIGN},      {"pdf", FOREIGN},       {"jpg", FOREIGN},
    {"jpeg", FOREIGN},     {"gif", FOREIGN},      {"eps", FOREIGN},       {"xlsx", FOREIGN},
};

static int format_named(const char *name)
{
    for (size_t i = 0; i < BT_LENGTH(NAMES); i++)
        if (strcasecmp(name, NAMES[i].name) == 0)
            return NAMES[i].format;
    return UNKNOWN;
}

static bt_status refuse(const command_options *options, unsigned offered, const char *name,
                        bt_error *error)
{
    char list[64], *end = list;
    for (unsigned rest = offered; rest; rest &= rest - 1) {
        const char *joint = rest == offered ? "" : rest & (rest - 1) ? ", " : " or ";
        end = stpcpy(stpcpy(end, joint), NAMES[bt_bits_first(rest)].name);
    }
    return bt_fail(error, BT_BAD_INPUT, "%s cannot write %s; it writes %s", options->words[0],
                   bt_text_quote(name).text, list);
}

bt_status format_choose(const command_options *options, unsigned offered, output_format *format,
                        bt_error *error)
{
    assert(offered && offered < 1U << FOREIGN);
    const char *name = options->values[OPTION_FORMAT], *file = options->values[OPTION_OUTPUT];
    const char *dot = file ? strrchr(file, '.') : NULL;
    if (options->given & WITH(JSON) && name && format_named(name) != OUTPUT_JSON)
        return bt_fail(error, BT_BAD_INPUT, "give --json or --format, not both");
    if (options->given & WITH(JSON))
        name = "json";
    if (!name && dot && format_named(dot + 1) != UNKNOWN)
        name = dot + 1;
    if (name && !(offered >> format_named(name) & 1))
        return refuse(options, offered, name, error);
    *format = (output_format)(name ? format_named(name) : bt_bits_first(offered));
    return BT_OK;
}
