/* Finds the word that a mistyped one was meant to be. */
#ifndef BT_CLI_SUGGEST_H
#define BT_CLI_SUGGEST_H

#include <stddef.h>

typedef struct suggestion {
    const char *typed;
    size_t length;
    const char *synonym;
    const char *word; /* the nearest so far; NULL while none is near */
    size_t distance;
} suggestion;

suggestion suggest_for(const char *typed, size_t length);
void suggest_offer(suggestion *best, const char *word);

/* The end of a message: the suggestion, with `prefix` before it, or else where to look. */
typedef struct advice {
    char text[96];
} advice;
advice suggest_advice(const suggestion *best, const char *prefix);

#endif
