/* Asks libc about characters in a locale of our own, which each thread uses only for the call. */
#include "base/character.h"

#include <assert.h>
#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>

static locale_t utf8;

static void open_locale(void)
{
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* Returns the locale to go back to. */
static locale_t use_utf8(void)
{
    static pthread_once_t opened = PTHREAD_ONCE_INIT;
    pthread_once(&opened, open_locale);
    return uselocale(utf8);
}

/* Control characters, those that reverse the direction of the rest of a line, and the two that XML
 * forbids. */
static bool is_printable(uint32_t code)
{
    return code >= ' ' && (code < 0x7f || code >= 0xa0) && (code < 0x202a || code > 0x202e) &&
           (code < 0x2066 || code > 0x2069) && code != 0xfffe && code != 0xffff;
}

static bt_character multibyte_character(const char *start, size_t available)
{
    wchar_t code = 0;
    locale_t usual = use_utf8();
    size_t length = mbrtowc(&code, start, strnlen(start, available), &(mbstate_t){0});
    uselocale(usual);
    if (length > available || code > 0x10ffff)
        return (bt_character){BT_BROKEN_CHARACTER, 1, false};
    return (bt_character){(uint32_t)code, length, is_printable((uint32_t)code)};
}

bt_character bt_text_character(const char *start, size_t available)
{
    assert(available > 0);
    uint32_t byte = (unsigned char)*start;
    return byte < 0x80 ? (bt_character){byte, 1, is_printable(byte)}
                       : multibyte_character(start, available);
}

size_t bt_text_width(const char *text)
{
    size_t total = 0;
    locale_t usual = use_utf8();
    for (bt_character next; *text; text += next.length) {
        next = bt_text_character(text, 4);
        int width = next.printable ? wcwidth((wchar_t)next.code) : 1;
        total += width < 0 ? 1 : (size_t)width;
    }
    uselocale(usual);
    return total;
}

void bt_text_make_printable(char *text)
{
    for (bt_character next; *text; text += next.length) {
        next = bt_text_character(text, 4);
        if (!next.printable)
            memset(text, '?', next.length);
    }
}

bt_excerpt bt_text_excerpt(const char *start, size_t length)
{
    bt_excerpt excerpt = {{0}};
    size_t used = 0;
    while (used < length && used < sizeof excerpt.text - 8) {
        bt_character next = bt_text_character(start + used, length - used < 4 ? length - used : 4);
        memcpy(excerpt.text + used, next.printable ? start + used : "????", next.length);
        used += next.length;
    }
    if (used < length)
        memcpy(excerpt.text + used, "...", 4);
    return excerpt;
}

bt_excerpt bt_text_quote(const char *text)
{
    return bt_text_excerpt(text, strlen(text));
}
