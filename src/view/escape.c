/* One loop over the characters, and a rule for each format. */
#include "view/escape.h"

#include "base/text.h"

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

void escape_json(FILE *file, const char *text)
{
    fputc('"', file);
    escape(file, text, json_rule);
    fputc('"', file);
}

void escape_markup(FILE *file, const char *text)
{
    escape(file, text, markup_rule);
}

void escape_dot(FILE *file, const char *text)
{
    escape(file, text, dot_rule);
}

void escape_plain(FILE *file, const char *text)
{
    escape(file, text, plain_rule);
}

/* Roughly: East Asian scripts and emoji are wide, and accents take no room. */
size_t text_width(const char *text)
{
    size_t width = 0;
    for (bt_character next; *text; text += next.length) {
        next = bt_text_character(text, 4);
        bool wide = (next.code >= 0x2e80 && next.code < 0xd7a4) ||
                    (next.code >= 0xff01 && next.code <= 0xff60) || next.code >= 0x1f300;
        width += next.code >= 0x300 && next.code < 0x370 ? 0 : 1U + wide;
    }
    return width;
}

char *escape_csv_quoted(char *at, const char *text)
{
    for (*at++ = '"'; *text; *at++ = *text++)
        if (*text == '"')
            *at++ = '"';
    return stpcpy(at, "\"");
}

void escape_csv(FILE *file, const char *text)
{
    bool quoted = strpbrk(text, ",\"\r\n") || !*text;
    fputs(quoted ? "\"" : "", file);
    for (; *text; text++)
        fputs(*text == '"' ? "\"\"" : (char[]){*text, '\0'}, file);
    fputs(quoted ? "\"" : "", file);
}
