/* Folds any data into a fingerprint. Ledgers store these, so the method can never change. */
#ifndef BT_BASE_DIGEST_H
#define BT_BASE_DIGEST_H

#include "base/hash.h"

#include <backtrack/units.h>

/* All zeros is the fingerprint of nothing. */
static inline void bt_digest_word(bt_fingerprint *print, uint64_t word)
{
    print->words[0] = bt_hash_word(print->words[0] ^ word);
    print->words[1] = bt_hash_word(print->words[1] + print->words[0]);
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

#endif
