/* Records each input that a script reads, and reads it again when a ledger or another rank names
 * it. Only digests are kept, so a ledger gives away no secret. A command is named by its digest
 * too: nothing in a ledger is ever run, and the script is led to run it again by itself. */
#include "script/input_record.h"

#include "base/digest.h"
#include "base/fail.h"
#include "script/standard_input.h"

#include <inttypes.h>
#include <stdlib.h>

static const char FILE_KIND[] = "file", VARIABLE_KIND[] = "variable";
static const char STANDARD_KIND[] = "standard", STANDARD_NAME[] = "input";

static char *spell_path(const interpreter *reader)
{
    enum { CHOICE_BYTES = 22 };
    size_t length = reader ? reader->depth + reader->trying : 0;
    char *path = calloc(length + 1, CHOICE_BYTES), *end = path;
    for (size_t i = 0; path && i < length; i++)
        end += sprintf(end, "%" PRId64 " ", i < reader->depth ? reader->path[i] : reader->tried);
    return path;
}

/* It `differs` if it was something else before. */
static bt_status add(script *shared, const interpreter *reader, const char *kind, const char *which,
                     bt_fingerprint print, bool *differs, bt_error *error)
{
    *differs = false;
    char *name, *path = spell_path(reader);
    bool made = path && asprintf(&name, "%s %s", kind, which) >= 0;
    bt_status status =
        made ? bt_inputs_add(&shared->inputs, (bt_input){name, bt_digest_hex(print).text, path},
                             differs, error)
             : bt_fail_memory(error);
    if (made)
        free(name);
    free(path);
    return status;
}

static bt_status record(script *shared, const interpreter *reader, const char *kind,
                        const char *which, bt_fingerprint print, bt_error *error)
{
    bool differs;
    BT_TRY(add(shared, reader, kind, which, print, &differs, error));
    if (!differs)
        return BT_OK;
    return bt_fail(error, BT_BAD_INPUT,
                   "%s has read the %s %s twice, and it was not the same; a count needs input that "
                   "stays as it is",
                   shared->user.argv[0], kind, which);
}

static bt_status digest_file(const char *name, bt_fingerprint *print, bt_error *error)
{
    struct stat status;
    *print = (bt_fingerprint){{stat(name, &status) == 0}};
    return sources_digest_file(name, print, error);
}

/* A file in the script's folder is named from there, so that the folder may move. One in the
 * working folder may then have the same name. */
bt_status input_record_file(script *shared, const interpreter *reader, const char *name,
                            bt_error *error)
{
    bt_fingerprint print;
    size_t folder = sources_folder_length(shared->user.argv[0]);
    BT_TRY(digest_file(name, &print, error));
    name += strncmp(name, shared->user.argv[0], folder) == 0 ? folder : 0;
    bool differs;
    BT_TRY(add(shared, reader, FILE_KIND, name, print, &differs, error));
    return differs ? record(shared, reader, folder ? "second file" : FILE_KIND, name, print, error)
                   : BT_OK;
}

bt_status input_record_variable(script *shared, const char *name, bt_error *error)
{
    bt_fingerprint print = {0};
    const char *value = getenv(name);
    if (value)
        bt_digest_text(&print, value);
    print.words[0] += value != NULL;
    return record(shared, NULL, VARIABLE_KIND, name, print, error);
}

bt_status input_record_standard_input(script *shared, bt_error *error)
{
    bt_fingerprint print = {0};
    BT_TRY(standard_input_finish(shared, error));
    bt_digest_bytes(&print, shared->standard_input.bytes, shared->standard_input.length);
    return record(shared, NULL, STANDARD_KIND, STANDARD_NAME, print, error);
}

bt_status input_record_command(interpreter *self, const capture *output, bt_error *error)
{
    bt_fingerprint name = {{self->started ? 0 : output->turn}}, print;
    bt_digest_text(&name, output->source);
    BT_TRY(digest_file(output->file, &print, error));
    bt_digest_word(&print, (uint64_t)output->exit_status);
    return record(self->script, self, "outcome of command", bt_digest_hex(name).text, print, error);
}

bt_status input_record_module(interpreter *self, const char *name, const char *file,
                              bt_error *error)
{
    bt_fingerprint print;
    BT_TRY(digest_file(file, &print, error));
    return record(self->script, self, "module", name, print, error);
}

/* --- Reading again --- */

/* Asks all that a count asks of a state, and makes the choice if the state offers it. */
static bt_status follow(const bt_problem *rules, void *state, const char **path, bt_error *error)
{
    bt_choices offered = {0};
    bt_verdict verdict = {0};
    char *rest;
    bt_choice choice = strtoll(*path, &rest, 10);
    bt_status status = rules->key ? rules->key(state, &(bt_key){0}, error) : BT_OK;
    rules->solved(state);
    if (status == BT_OK)
        status = rules->choices(state, &offered, error);
    for (size_t i = 0; status == BT_OK && rest != *path && i < offered.length; i++)
        if (offered.items[i] == choice && !verdict.legal)
            status = rules->apply(state, choice, &verdict, error);
    free(offered.items);
    *path = rest;
    return status == BT_OK && !verdict.legal ? BT_END : status;
}

static bt_status replay(script *shared, const char *path, bt_error *error)
{
    const bt_problem *rules = &shared->user.problem;
    void *state;
    BT_TRY(rules->start(shared, &state, error));
    bt_status status;
    while ((status = follow(rules, state, &path, error)) == BT_OK)
        continue;
    for (const interpreter *lua = state; lua->depth;)
        rules->undo(state, lua->path[lua->depth - 1]);
    rules->finish(state);
    return status == BT_END ? script_fault(shared, error) : status;
}

/* What follows the kind, or NULL if the input is of another. */
static const char *name_within(const bt_input *input, const char *kind)
{
    size_t length = strlen(kind);
    bool fits = strncmp(input->name, kind, length) == 0 && input->name[length] == ' ';
    return fits ? input->name + length + 1 : NULL;
}

/* For a file that the replay did not come to. It may lie in either folder. */
static bt_status record_unread_file(script *shared, const bt_input *input, const char *name,
                                    bt_error *error)
{
    char *beside;
    bt_fingerprint print;
    const char *home = shared->user.argv[0];
    if (asprintf(&beside, "%.*s%s", (int)sources_folder_length(home), home, name) < 0)
        return bt_fail_memory(error);
    bt_status status = digest_file(beside, &print, error);
    free(beside);
    if (status == BT_OK && strcmp(bt_digest_hex(print).text, input->digest) != 0)
        status = digest_file(name, &print, error);
    bool differs; /* which the caller finds out for itself */
    return status == BT_OK ? add(shared, NULL, FILE_KIND, name, print, &differs, error) : status;
}

bt_status input_record_again(void *shared, const bt_input *input, bt_error *error)
{
    script *self = shared;
    const char *name;
    if ((name = name_within(input, VARIABLE_KIND)))
        return input_record_variable(self, name, error);
    if (name_within(input, STANDARD_KIND))
        return input_record_standard_input(self, error);
    BT_TRY(replay(self, input->path, error));
    return (name = name_within(input, FILE_KIND)) ? record_unread_file(self, input, name, error)
                                                  : BT_OK;
}
