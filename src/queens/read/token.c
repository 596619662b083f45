/* Cuts a line of a board file into tokens, and reads each word as a cell. A word is whatever
 * lies between spaces, quotes and punctuation. */
#include "queens/read/token.h"

#include "base/array.h"
#include "base/character.h"
#include "base/hash.h"

#include <backtrack/queens.h>

#include <assert.h>
#include <string.h>
#include <strings.h>

enum { LATIN_SPACE = 0xa0, LONGEST_KNOWN_WORD = 20 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

bool bt_token_is_among(bt_token token, const char *words)
{
    assert(words[0] == ' ');
    char padded[LONGEST_KNOWN_WORD + 3] = " ";
    if (token.kind != BT_TOKEN_WORD || token.length > LONGEST_KNOWN_WORD)
        return false;
    *(char *)mempcpy(padded + 1, token.text, token.length) = ' ';
    return strcasestr(words, padded);
}

bool bt_token_is_made_of(bt_token token, const char *characters)
{
    size_t at = 0;
    while (at < token.length && strchr(characters, token.text[at]))
        at++;
    return token.length && at == token.length;
}

bool bt_token_is_fen(bt_token word)
{
    return word.cell <= BT_CELL_MARK && memchr(word.text, '/', word.length) &&
           bt_token_is_made_of(word, "0123456789Qq._-#/");
}

/* --- Words as cells --- */

/* Too large a value saturates. */
static int64_t append_digit(int64_t value, char digit)
{
    return value > BT_QUEENS_MAX ? value : 10 * value + (digit - '0');
}

/* A whole number, also as arrays and data frames write one: 12. or 12.0 or 1.20e+01. Else -1. */
static int32_t read_number(const char *word, size_t length)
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
    while (*fraction == '0')
        fraction++;
    return is_digit(*word) && !is_digit(*fraction) && at == word + length ? (int32_t)value : -1;
}

static int32_t cell_of(bt_token word)
{
    static const struct {
        const char *words;
        int32_t cell;
    } MEANINGS[] = {{" . _ - null none nil false ", BT_CELL_FREE},
                    {" q true ", BT_CELL_QUEEN},
                    {" # ", BT_CELL_BLOCKED},
                    {" -1 -1. -1.0 ", BT_CELL_MINUS_ONE}};
    int32_t number = read_number(word.text, word.length);
    if (number >= 0)
        return number;
    for (size_t i = 0; i < BT_LENGTH(MEANINGS); i++)
        if (bt_token_is_among(word, MEANINGS[i].words))
            return MEANINGS[i].cell;
    const char *file = word.text + (*word.text == 'Q' && is_letter(word.text[1]));
    bt_token rank = {.text = file + 1, .length = (size_t)(word.text + word.length - file - 1)};
    if (is_letter(*file) && rank.length <= 2 && bt_token_is_made_of(rank, "0123456789"))
        return BT_CELL_SQUARE - BT_FILES * read_number(rank.text, rank.length) - (*file | 0x20) +
               'a';
    return BT_CELL_MARK - (int32_t)(bt_hash_bytes(word.text, word.length) >> 34);
}

int32_t bt_token_take_character(bt_token *word)
{
    assert(word->length > 0);
    char bytes[8] = {*word->text};
    bt_token character = {BT_TOKEN_WORD, 0, bytes, 1};
    if (*bytes & 0x80)
        memcpy(bytes, word->text,
               character.length = bt_text_character(word->text, word->length).length);
    word->text += character.length;
    word->length -= character.length;
    return *bytes == '.' ? BT_CELL_FREE : cell_of(character);
}

/* --- Cutting --- */

static bt_token_kind kind_of(char c)
{
    static const bt_token_kind PUNCTUATION[256] = {
        [','] = BT_TOKEN_SEPARATOR, [';'] = BT_TOKEN_SEPARATOR, ['|'] = BT_TOKEN_SEPARATOR,
        ['['] = BT_TOKEN_OPEN,      ['('] = BT_TOKEN_OPEN,      ['{'] = BT_TOKEN_OPEN,
        [']'] = BT_TOKEN_CLOSE,     [')'] = BT_TOKEN_CLOSE,     ['}'] = BT_TOKEN_CLOSE,
        ['='] = BT_TOKEN_EQUALS,    [':'] = BT_TOKEN_EQUALS,    ['\t'] = BT_TOKEN_TAB};
    bt_token_kind kind = PUNCTUATION[(unsigned char)c];
    return kind || !c ? kind : BT_TOKEN_WORD;
}

static bool is_padding(char c)
{
    return c == ' ' || c == '"' || c == '\'' || c == '\v' || c == '\f' ||
           (unsigned char)c == LATIN_SPACE;
}

/* For any byte of a word but its first. A time of day is one word, and so is a character. */
static bool continues_word(const char *at)
{
    if (is_digit(*at) || (*at & 0x80 && at[-1] & 0x80) ||
        (*at == ':' && is_digit(at[-1]) && is_digit(at[1])))
        return true;
    return !is_padding(*at) && kind_of(*at) == BT_TOKEN_WORD && (*at != '/' || at[1] != '/');
}

static inline bt_token cut(const char *at)
{
    while (is_padding(*at))
        at++;
    bt_token token = {*at == '/' && (at[1] == '/' || at[1] == '*') ? BT_TOKEN_END : kind_of(*at),
                      BT_CELL_MARK, at, 0};
    token.length = token.kind != BT_TOKEN_END;
    if (token.kind != BT_TOKEN_WORD)
        return token;
    int64_t number = 0;
    for (token.length = 0; is_digit(at[token.length]); token.length++)
        number = append_digit(number, at[token.length]);
    token.cell = (int32_t)number;
    if (token.length && !continues_word(at + token.length))
        return token;
    for (token.length = 1; continues_word(at + token.length);)
        token.length++;
    token.cell = cell_of(token);
    return token;
}

/* These marks may be cells, so they start a comment only before a word. */
bt_token bt_token_first(const char *text)
{
    bt_token token = cut(text);
    if (token.length != 1 || (*token.text != '#' && *token.text != '%' && *token.text != '$'))
        return token;
    bt_token next = cut(token.text + 1);
    if (next.length == 1 && is_letter(*next.text))
        next = cut(next.text + 1);
    bool comments =
        next.length > 1 && next.cell <= BT_CELL_MARK && is_letter(next.text[next.length - 1]);
    return comments ? (bt_token){BT_TOKEN_END, BT_CELL_MARK, token.text, 0} : token;
}

bt_token bt_token_next(bt_token token)
{
    return token.kind == BT_TOKEN_END ? token : bt_token_first(token.text + token.length);
}

bt_token bt_token_next_visible(bt_token token)
{
    while ((token = bt_token_next(token)).kind == BT_TOKEN_TAB)
        continue;
    return token;
}

/* --- Marks --- */

void bt_marks_add(bt_marks *marks, int32_t cell)
{
    size_t at = marks->counts[0] && marks->cells[0] != cell;
    if (marks->counts[at] && marks->cells[at] != cell) {
        marks->others++;
        return;
    }
    marks->cells[at] = cell;
    marks->counts[at]++;
}

int bt_marks_single(const bt_marks *marks)
{
    if (marks->others || bt_min(marks->counts[0], marks->counts[1]) != 1 ||
        marks->counts[0] + marks->counts[1] < 4)
        return -1;
    return marks->counts[1] == 1;
}
