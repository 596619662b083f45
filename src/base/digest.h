/* Folds any data into a fingerprint. Ledgers store these, so the method can never change. */
#ifndef BT_BASE_DIGEST_H
#define BT_BASE_DIGEST_H

#include "base/hash.h"

#include <backtrack/units.h>

#include <inttypes.h>
#include <stdio.h>

/* All zeros is the fingerprint of nothing. */
static inline void bt_digest_word(bt_fingerprint *print, uint64_t word)
{
    print->words[0] = bt_hash_word(print->words[0] ^ word);
    print->words[1] = bt_hash_word(print->words[1] + print->words[0]);
}

/* The two zeros are one number. */
static inline void bt_digest_number(bt_fingerprint *print, double number)
{
    uint64_t bits;
    number += 0.0;
    memcpy(&bits, &number, sizeof bits);
    bt_digest_word(print, bits);
}

static inline void bt_digest_print(bt_fingerprint *print, bt_fingerprint other)
{
    bt_digest_word(print, other.words[0]);
    bt_digest_word(print, other.words[1]);
}

static inline void bt_digest_bytes(bt_fingerprint *print, const void *bytes, size_t length)
{
    uint64_t word = 0;
    bt_digest_word(print, length);
    for (size_t at = 0; at < length; at++) {
        word = word << 8 | ((const unsigned char *)bytes)[at];
        if (at % 8 == 7 || at + 1 == length)
            bt_digest_word(print, word);
    }
}

static inline void bt_digest_text(bt_fingerprint *print, const char *text)
{
    bt_digest_bytes(print, text, strlen(text));
}

typedef struct bt_digest_digits {
    char text[33];
} bt_digest_digits;

static inline bt_digest_digits bt_digest_hex(bt_fingerprint print)
{
    bt_digest_digits made;
    snprintf(made.text, sizeof made.text, "%016" PRIx64 "%016" PRIx64, print.words[0],
             print.words[1]);
    return made;
}

#endif
