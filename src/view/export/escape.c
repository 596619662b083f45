/* Escapes text for JSON, markup, Graphviz, CSV, the shell and the terminal, a UTF-8 character at a
 * time. */
#include "view/export/escape.h"

#include "base/character.h"
#include "search/cost.h"

#include <string.h>

/* Writes a character if it needs care, and says whether it did. */
typedef bool escape_rule(FILE *file, bt_character next);

static void escape(FILE *file, const char *text, escape_rule *rule)
{
    while (*text) {
        bt_character next = bt_text_character(text, 4);
        if (!rule(file, next))
            for (size_t i = 0; i < next.length; i++)
                putc_unlocked(text[i], file);
        text += next.length;
    }
}

static bool json_rule(FILE *file, bt_character next)
{
    if (next.code == '"' || next.code == '\\')
        fprintf(file, "\\%c", (int)next.code);
    else if (!next.printable || next.code == '<')
        fprintf(file, "\\u%04x", next.code);
    else
        return false;
    return true;
}

static bool plain_rule(FILE *file, bt_character next)
{
    if (!next.printable)
        fputc(next.code == '\n' || next.code == '\t' ? ' ' : '?', file);
    return !next.printable;
}

static bool markup_rule(FILE *file, bt_character next)
{
    if (next.code > 0x7f || !strchr("<>&\"'", (int)next.code))
        return plain_rule(file, next);
    fprintf(file, "&#%u;", next.code);
    return true;
}

/* Graphviz reads entities in a label, as well as backslashes. */
static bool dot_rule(FILE *file, bt_character next)
{
    if (next.code == '&')
        fputs("&amp;", file);
    else if (next.code == '"' || next.code == '\\')
        fprintf(file, "\\%c", (int)next.code);
    else
        return plain_rule(file, next);
    return true;
}

static bool shell_rule(FILE *file, bt_character next)
{
    if (next.code != '\'')
        return plain_rule(file, next);
    fputs("'\\''", file);
    return true;
}

void bt_escape_json(FILE *file, const char *text)
{
    fputc('"', file);
    escape(file, text, json_rule);
    fputc('"', file);
}

void bt_escape_markup(FILE *file, const char *text)
{
    escape(file, text, markup_rule);
}

void bt_escape_dot(FILE *file, const char *text)
{
    escape(file, text, dot_rule);
}

void bt_escape_plain(FILE *file, const char *text)
{
    escape(file, text, plain_rule);
}

/* A spreadsheet runs a cell that starts like a formula, even in quotes. A negative number and a
 * lone dash do no harm. */
static bool is_formula(const char *text)
{
    text += strspn(text, " \t\r\n");
    if (*text == '-')
        return text[1 + strspn(text + 1, "0123456789")];
    return *text == '=' || *text == '+' || *text == '@';
}

/* Tabs and line feeds are at home in quotes, and so are the letters of a legacy encoding. */
static void write_cell(FILE *file, const char *text, bool quoted)
{
    flockfile(file);
    fputs(quoted ? "\"" : "", file);
    fputs(is_formula(text) ? "'" : "", file);
    for (bt_character next; *text; text += next.length) {
        next = bt_text_character(text, 4);
        bool kept = next.printable || *text == '\t' || *text == '\n' ||
                    (next.length == 1 && (unsigned char)*text >= 0xa0);
        if (*text == '"')
            putc_unlocked('"', file);
        for (size_t i = 0; i < (kept ? next.length : 1); i++)
            putc_unlocked(kept ? text[i] : '?', file);
    }
    fputs(quoted ? "\"" : "", file);
    funlockfile(file);
}

void bt_escape_csv(FILE *file, const char *text)
{
    write_cell(file, text, strpbrk(text, ",;\"\t\n") || !*text);
}

void bt_escape_csv_quoted(FILE *file, const char *text)
{
    write_cell(file, text, true);
}

void bt_escape_shell(FILE *file, const char *text)
{
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:@_";
    const char *quote = *text && !text[strspn(text, PLAIN)] ? "" : "'";
    fputs(quote, file);
    escape(file, text, shell_rule);
    fputs(quote, file);
}

void bt_escape_json_cost(FILE *file, const char *before, const char *key, double cost,
                         const char *after)
{
    if (!isnan(cost))
        fprintf(file, "%s\"%s\": %s%s", before, key,
                isinf(cost) ? "null" : bt_cost_format(cost).text, after);
}
