/* Decides what kind of rules a file has, and says what it lacks. */
#include "script/c/functions.h"

#include <stdio.h>
#include <string.h>

/* Those that are needed come first. */
const char *const C_PROBLEM_FUNCTIONS[] = {
    "start",        "choices",    "apply", "solved",      "undo", "cost", "bound",
    "choice_bound", "subproblem", "key",   "name_choice", "show", NULL};
const char *const C_GAME_FUNCTIONS[] = {"start",     "moves", "apply",   "result", "score",
                                        "turn",      "key",   "horizon", "format", "parse",
                                        "name_move", "show",  NULL};
enum { NEEDED_BY_PROBLEM = 4, NEEDED_BY_GAME = 3 };

static bool has(const outline *found, const char *name)
{
    return outline_find(found, name).is_function;
}

static bool is_listed(const char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

/* A misspelt optional function would otherwise change the rules in silence. */
static bt_status define_unused(const outline *found, const char *const *known, buffer *flags,
                               bt_error *error)
{
    char list[512] = "";
    for (size_t i = 0; i < found->names.count; i++) {
        const char *name = bt_intern_table_text(&found->names, i);
        if (found->uses[i].is_function && found->uses[i].mentions == 1 && !is_listed(known, name) &&
            strlen(list) + strlen(name) + 1 < sizeof list)
            sprintf(strchr(list, 0), "%s ", name);
    }
    return buffer_add_word(flags, error, "-DBT_UNUSED_FUNCTIONS=\"%s\"", list);
}

static bt_status check_kind(const outline *found, bool is_game, const char *file, bt_error *error)
{
    const char *const *names = is_game ? C_GAME_FUNCTIONS : C_PROBLEM_FUNCTIONS;
    const char *type = is_game ? "position" : "state";
    for (int i = 0; i < (is_game ? NEEDED_BY_GAME : NEEDED_BY_PROBLEM); i++)
        if (!has(found, names[i]))
            return bt_fail(error, BT_BAD_INPUT,
                           "%s has no function '%s'; a problem needs start, choices, apply and "
                           "solved, and a game start, moves and apply",
                           file, names[i]);
    if (!outline_find(found, type).ends_declaration)
        return bt_fail(error, BT_BAD_INPUT,
                       "%s has no type '%s'; name it as in 'typedef struct { ... } %s;'", file,
                       type, type);
    if (is_game && has(found, "result") && has(found, "score"))
        return bt_fail(error, BT_BAD_INPUT, "%s: a game has either a result or a score", file);
    if (!is_game && has(found, "bound") && !has(found, "cost"))
        return bt_fail(error, BT_BAD_INPUT, "%s: a bound is of no use without a function 'cost'",
                       file);
    if (!is_game && has(found, "choice_bound") && !has(found, "bound"))
        return bt_fail(error, BT_BAD_INPUT, "%s: choice_bound needs a function 'bound' too", file);
    return BT_OK;
}

bt_status functions_define(const outline *found, const char *file, buffer *flags, bt_error *error)
{
    if (outline_find(found, "bt_plugin_entry").mentions)
        return buffer_add_word(flags, error, "-DBT_IS_PLUGIN");
    bool is_game = has(found, "moves") && !has(found, "solved");
    const char *const *names = is_game ? C_GAME_FUNCTIONS : C_PROBLEM_FUNCTIONS;
    BT_TRY(check_kind(found, is_game, file, error));
    for (const char *const *name = names; *name; name++)
        if (has(found, *name))
            BT_TRY(buffer_add_word(flags, error, "-DBT_HAS_%s", *name));
    return define_unused(found, names, flags, error);
}
