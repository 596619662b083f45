/* Only digests are kept, so a ledger gives away no secret. A command is named by its digest too:
 * nothing in a ledger is ever run, and the script is led to run it again by itself. */
#include "script/input_record.h"

#include "base/digest.h"
#include "base/fail.h"
#include "script/standard_input.h"

#include <inttypes.h>
#include <stdlib.h>

static const char FILE_KIND[] = "file", BESIDE_KIND[] = "script's file",
                  VARIABLE_KIND[] = "variable";
static const char STANDARD_KIND[] = "standard", STANDARD_NAME[] = "input";

static bt_status record(script *shared, const char *kind, const char *which, bt_fingerprint print,
                        const char *path, bt_error *error)
{
    char *name;
    if (asprintf(&name, "%s %s", kind, which) < 0)
        return bt_fail_memory(error);
    bt_status status =
        bt_inputs_add(&shared->inputs, (bt_input){name, bt_digest_hex(print).text, path}, error);
    if (status == BT_END)
        status = bt_fail(error, BT_BAD_INPUT,
                         "%s has read the %s twice, and it was not the same; a count needs input "
                         "that stays as it is",
                         shared->own.argv[0], name);
    free(name);
    return status;
}

static bt_status digest_file(const char *name, bt_fingerprint *print, bt_error *error)
{
    struct stat status;
    *print = (bt_fingerprint){{stat(name, &status) == 0}};
    return sources_digest_file(name, print, error);
}

/* A file in the script's folder is named from there, so that the folder may move. */
bt_status input_record_file(script *shared, const char *name, bt_error *error)
{
    bt_fingerprint print;
    size_t folder = sources_folder_length(shared->own.argv[0]);
    bool beside = strncmp(name, shared->own.argv[0], folder) == 0 && folder;
    BT_TRY(digest_file(name, &print, error));
    return record(shared, beside ? BESIDE_KIND : FILE_KIND, beside ? name + folder : name, print,
                  "", error);
}

bt_status input_record_variable(script *shared, const char *name, bt_error *error)
{
    bt_fingerprint print = {0};
    const char *value = getenv(name);
    if (value)
        bt_digest_text(&print, value);
    print.words[0] += value != NULL;
    return record(shared, VARIABLE_KIND, name, print, "", error);
}

bt_status input_record_standard_input(script *shared, bt_error *error)
{
    bt_fingerprint print = {0};
    BT_TRY(standard_input_finish(shared, error));
    bt_digest_bytes(&print, shared->standard_input.bytes, shared->standard_input.length);
    return record(shared, STANDARD_KIND, STANDARD_NAME, print, "", error);
}

static bt_status record_with_path(interpreter *self, const char *kind, const char *which,
                                  bt_fingerprint print, bt_error *error)
{
    enum { CHOICE_BYTES = 22 };
    char *path = calloc(self->depth + 2, CHOICE_BYTES), *end = path;
    if (!path)
        return bt_fail_memory(error);
    for (size_t i = 0; i < self->depth + self->trying; i++)
        end += sprintf(end, "%" PRId64 " ", i < self->depth ? self->path[i] : self->tried);
    bt_status status = record(self->script, kind, which, print, path, error);
    free(path);
    return status;
}

bt_status input_record_command(interpreter *self, const capture *output, bt_error *error)
{
    bt_fingerprint name = {{self->started ? 0 : output->turn}}, print;
    bt_digest_text(&name, output->source);
    BT_TRY(digest_file(output->file, &print, error));
    bt_digest_word(&print, (uint64_t)output->exit_status);
    return record_with_path(self, "output of command", bt_digest_hex(name).text, print, error);
}

bt_status input_record_module(interpreter *self, const char *name, const char *file,
                              bt_error *error)
{
    bt_fingerprint print;
    BT_TRY(digest_file(file, &print, error));
    return record_with_path(self, "module", name, print, error);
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
    const bt_problem *rules = &shared->own.problem;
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

static bt_status record_file_as(script *shared, const char *kind, const char *name, size_t folder,
                                bt_error *error)
{
    char *whole;
    bt_fingerprint print;
    if (asprintf(&whole, "%.*s%s", (int)folder, shared->own.argv[0], name) < 0)
        return bt_fail_memory(error);
    bt_status status = digest_file(whole, &print, error);
    free(whole);
    return status == BT_OK ? record(shared, kind, name, print, "", error) : status;
}

bt_status input_record_again(void *shared, const bt_input *input, bt_error *error)
{
    script *self = shared;
    const char *name;
    if ((name = name_within(input, FILE_KIND)))
        return record_file_as(self, FILE_KIND, name, 0, error);
    if ((name = name_within(input, BESIDE_KIND)))
        return record_file_as(self, BESIDE_KIND, name, sources_folder_length(self->own.argv[0]),
                              error);
    if ((name = name_within(input, VARIABLE_KIND)))
        return input_record_variable(self, name, error);
    if (name_within(input, STANDARD_KIND))
        return input_record_standard_input(self, error);
    return replay(self, input->path, error);
}
