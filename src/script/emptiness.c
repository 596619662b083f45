/* Finds the lines of a script that use `next` only to test for an empty table. A line is marked
 * only if a regular expression for such tests matches every `next` in it. */
#include "script/emptiness.h"

#include "base/fail.h"

#include <assert.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#define CALL "next *\\([][A-Za-z0-9_. ]*\\)"

static const char TEST[] = CALL " *[=~]= *nil|(^|[^A-Za-z0-9_])(not +" CALL " *($|[^:({'\" ^.[])|"
                                "(if|elseif|while) +" CALL " *(then|do))";

static size_t count_names(const char *line)
{
    size_t count = 0;
    for (; (line = strstr(line, "next")); line++)
        count++;
    return count;
}

static bool only_tests(const regex_t *test, const char *line)
{
    size_t names = count_names(line), tests = 0;
    for (regmatch_t found; tests < names && regexec(test, line, 1, &found, 0) == 0; tests++)
        line += found.rm_eo;
    return names && tests == names;
}

bt_status emptiness_mark_lines(script *shared, bt_error *error)
{
    regex_t test;
    char *source = shared->source;
    if (!source || !memmem(source, shared->source_length, "next", 4))
        return BT_OK;
    const char *end = source + shared->source_length;
    if (!(shared->tests_emptiness = calloc(shared->line_count + 1, sizeof(bool))) ||
        regcomp(&test, TEST, REG_EXTENDED) != 0)
        return bt_fail_memory(error);
    for (size_t number = 1; source < end; number++) {
        char *line_end = memchr(source, '\n', (size_t)(end - source));
        assert(line_end && number <= shared->line_count);
        *line_end = '\0';
        shared->tests_emptiness[number] = only_tests(&test, source);
        *line_end = '\n';
        source = line_end + 1;
    }
    regfree(&test);
    return BT_OK;
}

bool emptiness_is_tested(lua_State *lua)
{
    const script *shared = interpreter_of(lua)->script;
    lua_Debug call, caller;
    return shared->tests_emptiness && lua_getstack(lua, 0, &call) &&
           lua_getstack(lua, 1, &caller) && lua_getinfo(lua, "n", &call) && call.name &&
           strcmp(call.name, "next") == 0 && lua_getinfo(lua, "Sl", &caller) &&
           *caller.source == '@' && strcmp(caller.source + 1, shared->user.argv[0]) == 0 &&
           (size_t)caller.currentline <= shared->line_count &&
           shared->tests_emptiness[caller.currentline];
}
