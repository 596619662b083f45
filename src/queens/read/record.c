/* Cuts text into fields at a separator, fields into words at spaces, and words into cells. */
#include "queens/read/record.h"

#include "base/array.h"

#include <backtrack/queens.h>

#include <string.h>
#include <strings.h>

#define PADDING " \t\v\f\"'\xa0"

enum { NOT_A_CELL = -5 };

typedef struct parser {
    bt_record *record;
    const bt_text *text;
    bt_error *error;
    size_t words;
    bool lone; /* one word and no separator: its digits may be cells of their own */
} parser;

static bt_status add(parser *self, int32_t cell)
{
    bt_record *record = self->record;
    if (record->length == BT_QUEENS_MAX)
        return bt_text_fail(self->text, record->line, self->error, "a board has at most %d rows",
                            BT_QUEENS_MAX);
    BT_TRY(BT_RESERVE(record->cells, record->capacity, record->length + 1, self->error));
    record->cells[record->length++] = cell;
    return BT_OK;
}

static int32_t character_cell(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    if (c == 'Q' || c == 'q')
        return BT_CELL_QUEEN;
    if (c == '.' || c == '_' || c == '-')
        return BT_CELL_FREE;
    return c == '#' ? BT_CELL_BLOCKED : NOT_A_CELL;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Too large a value saturates. */
static int64_t append_digit(int64_t value, char digit)
{
    return value > BT_QUEENS_MAX ? value : 10 * value + (digit - '0');
}

/* A whole number, also as arrays and data frames write one: 12. or 12.0 or 1.20e+01. */
static int32_t number_cell(const char *word, size_t length)
{
    const char *at = word, *fraction = "";
    int64_t value = 0, exponent = 0;
    for (; is_digit(*at); at++)
        value = append_digit(value, *at);
    if (*at == '.')
        for (fraction = ++at; is_digit(*at);)
            at++;
    if ((*at == 'e' || *at == 'E') && at[1] == '+' && is_digit(at[2]))
        for (at += 2; is_digit(*at) && exponent < 10; at++)
            exponent = append_digit(exponent, *at);
    for (; exponent; exponent--)
        value = is_digit(*fraction) ? append_digit(value, *fraction++) : append_digit(value, '0');
    bool whole = !is_digit(fraction[strspn(fraction, "0")]);
    return is_digit(*word) && whole && at == word + length ? (int32_t)value : NOT_A_CELL;
}

static int32_t word_cell(const char *word, size_t length)
{
    static const struct {
        const char *word;
        int32_t cell;
    } WORDS[] = {{"null", BT_CELL_FREE},
                 {"none", BT_CELL_FREE},
                 {"nil", BT_CELL_FREE},
                 {"false", BT_CELL_FREE},
                 {"true", BT_CELL_QUEEN}};
    int32_t cell = length == 1 ? character_cell(*word) : number_cell(word, length);
    for (size_t i = 0; cell == NOT_A_CELL && i < BT_LENGTH(WORDS); i++)
        if (strlen(WORDS[i].word) == length && strncasecmp(word, WORDS[i].word, length) == 0)
            cell = WORDS[i].cell;
    return cell;
}

static bt_status fail_word(const parser *self, const char *word, size_t length)
{
    return bt_text_fail(self->text, self->record->line, self->error,
                        "cannot read '%s'; write a column number, or Q for a queen, . for a free "
                        "square or an empty row, and # for a blocked square",
                        bt_text_excerpt(word, length).text);
}

static bt_status add_run(parser *self, const char *word, size_t length)
{
    bool negative = *word == '-' && length > 1 && word[1] > '0' && word[1] <= '9' && length < 4;
    for (size_t i = 0; i < length; i++) {
        if (negative || character_cell(word[i]) == NOT_A_CELL)
            return fail_word(self, word, length);
        BT_TRY(add(self, character_cell(word[i])));
    }
    self->record->runs++;
    return BT_OK;
}

static bt_status add_word(parser *self, const char *word, size_t length)
{
    int32_t cell = word_cell(word, length);
    if (self->lone && cell >= 0 && length > 1 && !memchr(word, '+', length)) {
        self->record->number = cell;
        return add_run(self, word, length);
    }
    if (cell > BT_QUEENS_MAX)
        return bt_text_fail(self->text, self->record->line, self->error,
                            "column %s is past the largest board, of %d",
                            bt_text_excerpt(word, length).text, BT_QUEENS_MAX);
    if (cell != NOT_A_CELL)
        return add(self, cell);
    if (self->words == 1 || self->words == length) /* n strings of n cells are a whole grid */
        return add_run(self, word, length);
    return fail_word(self, word, length);
}

static size_t count_words(const char *at, const char *breaks)
{
    size_t words = 0;
    for (; *(at += strspn(at, breaks)); words++)
        at += strcspn(at, breaks);
    return words;
}

/* Tabs separate fields only where spaces do not separate words. 0 if nothing does. */
static char find_separator(const char *source)
{
    const char *found = strpbrk(source, ",;|");
    if (found)
        return *found;
    if (!strchr(source, '\t'))
        return 0;
    size_t fields = 0;
    for (const char *at = source; *(at += strspn(at, PADDING)); fields++)
        at += strcspn(at, "\t");
    return fields == count_words(source, PADDING) ? '\t' : 0;
}

static bt_status add_fields(parser *self, const char *at, char separator, const char *breaks)
{
    for (bool filled = false;;) {
        if (*at == separator || !*at) {
            if (!filled && separator)
                BT_TRY(add(self, BT_CELL_GAP));
            if (!*at++)
                return BT_OK;
            filled = false;
        } else if (strchr(PADDING, *at)) {
            at++;
        } else {
            size_t length = strcspn(at, breaks);
            BT_TRY(add_word(self, at, length));
            at += length;
            filled = true;
        }
    }
}

/* Drops the gaps that a list's last comma, or the outer bars of a drawn table, would make. */
static void trim_frame(bt_record *record, char separator, bool in_list)
{
    bool ends_in_gap = record->length && record->cells[record->length - 1] == BT_CELL_GAP;
    bool barred = separator == '|' && ends_in_gap && record->cells[0] == BT_CELL_GAP;
    if (ends_in_gap && (in_list || barred))
        record->length--;
    if (barred && record->length)
        memmove(record->cells, record->cells + 1, --record->length * sizeof *record->cells);
}

bt_status bt_record_parse(bt_record *record, const char *source, bool in_list, const bt_text *text,
                          bt_error *error)
{
    char separator = find_separator(source), breaks[sizeof PADDING + 1] = PADDING;
    breaks[sizeof PADDING - 1] = separator;
    size_t words = count_words(source, breaks);
    parser self = {record, text, error, words, words == 1 && !separator};
    record->number = -1;
    BT_TRY(add_fields(&self, source, separator, breaks));
    trim_frame(record, separator, in_list);
    if (record->runs && words > 1 && record->length != record->runs * record->runs)
        return fail_word(&self, source, strlen(source));
    return BT_OK;
}

size_t bt_record_count(const bt_record *record, int32_t low, int32_t high)
{
    size_t count = 0;
    for (size_t i = 0; i < record->length; i++)
        count += record->cells[i] >= low && record->cells[i] <= high;
    return count;
}
