/* A line is a title only if it reads as words. One that is mostly cells is a row with a slip in
 * it, and must reach the reader of cells to be refused. */
#include "queens/read/line.h"

#include "base/array.h"

#include <string.h>

#define BREAKS " \t,;|="

static bool is_letter(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c & 0x80;
}

static bool is_cell(char c)
{
    return (c >= '0' && c <= '9') || (c && strchr("Qq._-#", c));
}

static const char *skip(const char *text, const char *characters)
{
    return text + strspn(text, characters);
}

typedef struct census {
    size_t letters; /* other than Q */
    size_t cells;
    size_t tokens, lettered_tokens;
    size_t stand_ins;     /* lettered tokens that are used in place of cells, such as X or NA */
    size_t leading_cells; /* tokens before the first lettered one */
    bool words;           /* two letters in a row, not both Q */
} census;

static bool is_stand_in(const char *token, size_t length)
{
    return strspn(token, "XxOoQq._-#") >= length ||
           (length <= 3 && strspn(token, "NnAa/") >= length && length > 1);
}

static census take_census(const char *text)
{
    census found = {0};
    while (*(text = skip(text, BREAKS))) {
        size_t letters_before = found.letters;
        bool stand_in = is_stand_in(text, strcspn(text, BREAKS));
        for (const char *end = text + strcspn(text, BREAKS); text < end; text++) {
            bool cell = is_cell(*text), letter = !cell && is_letter(*text);
            found.cells += cell;
            found.letters += letter;
            found.words |= letter && is_letter(text[1]);
        }
        found.tokens++;
        found.lettered_tokens += found.letters > letters_before;
        found.stand_ins += found.letters > letters_before && stand_in;
        found.leading_cells += !found.letters;
    }
    return found;
}

static bool starts_statement(const char *text)
{
    static const char *const NAMES[] = {"n", "N", "init", "blocks", "diags", "numdiags"};
    if (strncmp(text, "letting", 7) == 0 && !is_letter(text[7]))
        return true;
    for (size_t i = 0; i < BT_LENGTH(NAMES); i++) {
        size_t length = strlen(NAMES[i]);
        if (strncmp(text, NAMES[i], length) == 0 && *skip(text + length, " \t") == '=')
            return true;
    }
    return false;
}

/* The cells after a label: `board = [...`, `array([...` or `Solution: 2 4 1 3`. NULL if none. */
static const char *after_label(const char *text)
{
    size_t label = strcspn(text, "[");
    if (strcasestr(text, "block") || (*text == '{' && memchr(text, ',', label)))
        return NULL; /* the label changes the meaning, or follows other fields */
    for (const char *at = text; (at = strpbrk(at, "=:(")); at++) {
        const char *rest = skip(at + 1, " \t");
        if (*rest == '[' || (*at == '=' && (*rest == '(' || *rest == '{')))
            return rest;
    }
    const char *colon = strrchr(text, ':');
    if (colon && !take_census(colon).letters && take_census(colon + 1).tokens >= 4)
        return colon + 1;
    return NULL;
}

static bool is_border(const char *text)
{
    if (!*skip(text, "=*~ \t") || !*skip(text, "{};, \t"))
        return strpbrk(text, "=*~{}") != NULL;
    return !*skip(text, "+-=|: \t") &&
           (strchr(text, '+') || (strchr(text, '|') && strstr(text, "--")));
}

/* "a b c d", as above or below a chess diagram. */
static bool is_lettering(const char *text)
{
    char letter = 'a';
    for (; *(text = skip(text, " \t,;|\"")); text++, letter++)
        if ((*text | 0x20) != letter)
            return false;
    return letter > 'c';
}

static bool is_comment(const char *text, census found)
{
    if (*text == '#' && text[1] == ' ') /* unless it could be a row of a grid */
        return found.stand_ins < found.lettered_tokens || strpbrk(text, "23456789");
    if (*text == '#')
        return found.words && 2 * found.lettered_tokens >= found.tokens;
    return *text == '$' || strncmp(text, "//", 2) == 0 || strncmp(text, "```", 3) == 0 ||
           (found.words && text[strlen(text) - 1] == ':');
}

static bool is_title(const char *text, census found)
{
    if (*text == '"' && strstr(text, "\":")) /* a JSON field, which must not go unread */
        return false;
    text = skip(text, "\"'*= \t,;");
    bool dimensions = found.tokens == 3 && strstr(text, " x ");
    bool mostly_cells = found.tokens > 2 * found.lettered_tokens + 1 || found.leading_cells > 1 ||
                        (found.stand_ins == found.lettered_tokens && !dimensions);
    if (mostly_cells || *text == '[' || *text == '(' || *text == '{')
        return false;
    bool named = is_letter(text[0]) && (is_letter(text[1]) || *skip(text + 1, " ") == '=');
    return (named && !(is_cell(text[0]) && is_cell(text[1]))) || 2 * found.letters >= found.cells;
}

bt_line_kind bt_line_classify(const char *line, const char **cells)
{
    const char *text = skip(line, " \t\v\f");
    *cells = line;
    if (!*text)
        return strchr(line, '\t') ? BT_LINE_CELLS : BT_LINE_BLANK;
    census found = take_census(text);
    if (is_border(text) || is_comment(text, found) || is_lettering(text))
        return BT_LINE_ORNAMENT;
    if (!found.letters)
        return BT_LINE_CELLS;
    if (starts_statement(text))
        return BT_LINE_PARAM;
    const char *labelled = *text == '[' ? NULL : after_label(text);
    if (labelled)
        *cells = labelled;
    return !labelled && is_title(text, found) ? BT_LINE_TITLE : BT_LINE_CELLS;
}
