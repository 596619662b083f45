/* Checks that the verb, the subject and the options of a command line go together. Each refusal
 * says what would work. */
#include "cli/validate.h"

#include "base/text.h"
#include "cli/suggest.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

static const command_subject *subject_named(const char *word)
{
    const char *dot = strrchr(word, '.');
    for (const command_subject *const *entry = SUBJECTS; *entry; entry++) {
        const char *extension = strchr((*entry)->name, '.');
        if (extension ? dot && strcasecmp(dot, extension) == 0 : strcmp((*entry)->name, word) == 0)
            return *entry;
    }
    return NULL;
}

static bt_status fail_unknown(const char *kind, const suggestion *best, bt_error *error)
{
    bt_fail(error, BT_BAD_INPUT, "there is no %s '%s'; %s", kind, bt_text_quote(best->typed).text,
            suggest_advice(best, "").text);
    return BT_BAD_INPUT;
}

bt_status validate_find_verb(const char *name, const verb **found, bt_error *error)
{
    suggestion best = suggest_for(name, strlen(name));
    for (*found = VERBS; (*found)->name; ++*found) {
        if (strcmp((*found)->name, name) == 0)
            return BT_OK;
        suggest_offer(&best, (*found)->name);
    }
    suggest_offer(&best, "help");
    suggest_offer(&best, "--version");
    if (!subject_named(name))
        return fail_unknown("verb", &best, error);
    bt_fail(error, BT_BAD_INPUT, "a verb comes before the subject, as in 'backtrack VERB %s'",
            bt_text_quote(name).text);
    return BT_BAD_INPUT;
}

static const char *example_of(const verb *action)
{
    return action->on[!action->on[PROBLEM].perform].example;
}

bt_status validate_find_subject(const command_options *options, const verb *action,
                                const command_subject **found, bt_error *error)
{
    assert(options->word_count > 0);
    *found = NULL;
    if (action->needs == NEEDS_NOTHING)
        return options->word_count == 1 || action->files
                   ? BT_OK
                   : bt_fail(error, BT_BAD_INPUT, "%s takes no subject", action->name);
    if (options->word_count == 1)
        return bt_fail(error, BT_BAD_INPUT, "%s needs a subject, as in 'backtrack %s'",
                       action->name, example_of(action));
    const char *word = options->words[1];
    if ((*found = subject_named(word)))
        return BT_OK;
    if (strpbrk(word, "./") || !word[strspn(word, "0123456789,")])
        return bt_fail(
            error, BT_BAD_INPUT,
            "there is no subject '%s'; a size or a file comes after one, as in 'queens 8' "
            "or 'cover FILE', and only FILE.lua, FILE.c and FILE.so stand alone",
            bt_text_quote(word).text);
    suggestion best = suggest_for(word, strlen(word));
    for (const command_subject *const *entry = SUBJECTS; *entry; entry++)
        if ((*entry)->kind != EITHER)
            suggest_offer(&best, (*entry)->name);
    return fail_unknown("subject", &best, error);
}

static bt_status fail_to_apply(const verb *action, const char *name, subject_kind kind,
                               bt_error *error)
{
    if (action->needs == NEEDS_SUBJECT)
        return bt_fail(error, BT_BAD_INPUT,
                       "%s is for queens and your own rules, as in 'backtrack %s'", action->name,
                       example_of(action));
    return bt_fail(error, BT_BAD_INPUT, "%s is a %s, and %s is for %ss, as in 'backtrack %s'", name,
                   kind == GAME ? "game" : "problem", action->name,
                   kind == GAME ? "problem" : "game", example_of(action));
}

bt_status validate_options(const command_options *options, const verb *action,
                           const command_subject *on, bt_error *error)
{
    const char *name = on ? options->words[1] : "at all";
    if (on && !verb_applies(action, on))
        return fail_to_apply(action, name, on->kind, error);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if ((options->given & ~verb_options(action, on)) >> id & 1)
            return bt_fail(error, BT_BAD_INPUT,
                           "--%s does not apply to %s %s; 'backtrack %s --help' lists what does",
                           OPTIONS[id].name, action->name, name, action->name);
    return BT_OK;
}
