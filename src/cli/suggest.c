/* Suggests a correction for a mistyped word, by optimal string alignment distance. A word is near
 * if few letters must be added, dropped, changed or swapped, whatever their case; or if one of the
 * two begins the other. */
#include "cli/suggest.h"

#include "base/array.h"

#include <assert.h>
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST = 24, LEAST_PREFIX = 3 };

/* What other programs call things. */
static const struct {
    const char *theirs, *ours;
} SYNONYMS[] = {
    {"timeout", "time-limit"}, {"jobs", "threads"},      {"j", "threads"},
    {"t", "threads"},          {"o", "output"},          {"max-memory", "memory"},
    {"checkpoint", "ledger"},  {"resume", "ledger"},     {"v", "version"},
    {"dlx", "cover"},          {"exact-cover", "cover"}, {"connect-four", "connect4"},
};

static bool same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The optimal string alignment distance. */
static size_t distance_between(const char *a, size_t a_length, const char *b, size_t b_length)
{
    assert(a_length <= LONGEST && b_length <= LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            cost[i][j] = i + j;
            if (i && j)
                cost[i][j] = bt_min(bt_min(cost[i - 1][j], cost[i][j - 1]) + 1,
                                    cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                cost[i][j] = bt_min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a_length][b_length];
}

suggestion suggest_for(const char *typed, size_t length)
{
    suggestion made = {.typed = typed, .length = length};
    for (size_t i = 0; i < BT_LENGTH(SYNONYMS); i++)
        if (strlen(SYNONYMS[i].theirs) == length &&
            strncasecmp(typed, SYNONYMS[i].theirs, length) == 0)
            made.synonym = SYNONYMS[i].ours;
    return made;
}

void suggest_offer(suggestion *best, const char *word)
{
    size_t length = strlen(word), shorter = bt_min(length, best->length);
    if (bt_max(length, best->length) > LONGEST)
        return;
    size_t distance = best->synonym && strcmp(best->synonym, word) == 0
                          ? 0
                          : distance_between(best->typed, best->length, word, length);
    bool near = 3 * distance <= bt_max(length, best->length) ||
                (shorter >= LEAST_PREFIX && strncasecmp(best->typed, word, shorter) == 0);
    if (near && (!best->word || distance < best->distance)) {
        best->word = word;
        best->distance = distance;
    }
}

advice suggest_advice(const suggestion *best, const char *prefix)
{
    advice made = {"'backtrack --help' lists them"};
    if (best->word)
        snprintf(made.text, sizeof made.text, "did you mean '%s%s'?", prefix, best->word);
    return made;
}
