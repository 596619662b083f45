/* Replaces the characters that word processors and web pages put in place of plain ones. No
 * replacement is longer than the original, so a line is changed in place. */
#include "base/text.h"

#include "base/array.h"

#include <string.h>

static const struct {
    const char *from, *to;
} LOOKALIKES[] = {
    {"\u265b", "Q"},  {"\u2655", "Q"},  {"\u00b7", "."}, {"\u2026", "..."}, {"\u2013", "-"},
    {"\u2014", "-"},  {"\u2212", "-"},  {"\u00a0", " "}, {"\u2009", " "},   {"\u202f", " "},
    {"\u3000", " "},  {"\u200b", ""},   {"\ufeff", ""},  {"\ufe0e", ""},    {"\ufe0f", ""},
    {"\u201c", "\""}, {"\u201d", "\""}, {"\u2018", "'"}, {"\u2019", "'"},   {"\uff0c", ","},
    {"\u2502", "|"},  {"\u2500", "-"},  {"\u250c", "+"}, {"\u2510", "+"},   {"\u2514", "+"},
    {"\u2518", "+"},  {"\u251c", "+"},  {"\u2524", "+"}, {"\u252c", "+"},   {"\u2534", "+"},
    {"\u253c", "+"},
};

static size_t lookalike_at(const char *text)
{
    size_t i = 0;
    while (i < BT_LENGTH(LOOKALIKES) &&
           strncmp(text, LOOKALIKES[i].from, strlen(LOOKALIKES[i].from)) != 0)
        i++;
    return i;
}

void bt_text_simplify(char *line)
{
    char *out = line;
    while (*line) {
        size_t found = *line & 0x80 ? lookalike_at(line) : BT_LENGTH(LOOKALIKES);
        if (found == BT_LENGTH(LOOKALIKES)) {
            *out++ = *line++;
            continue;
        }
        line += strlen(LOOKALIKES[found].from);
        for (const char *to = LOOKALIKES[found].to; *to; to++)
            *out++ = *to;
    }
    *out = '\0';
}
