/* Reads preprocessed C just far enough to tell names at the top level from the rest. C has no way
 * to ask whether a function exists, and most of the rules' functions are optional.
 *
 * A line marker is `# LINE "FILE" FLAGS`, where the flag 1 opens a file and 3 marks one of the
 * system's. See "Preprocessor Output" in the manual of GNU cpp. */
#include "script/c/outline.h"

#include "base/array.h"
#include "base/digest.h"

#include <stdlib.h>

typedef struct scanner {
    outline *made;
    const char *workspace;
    buffer file;
    bool past_prelude, in_system_file, in_initialiser;
    size_t depth;  /* within any brackets */
    uint32_t last; /* one more than the number of the name just before, or 0 */
} scanner;

/* --- Line markers --- */

/* `*at` is after the opening quote, and moves past the closing one. */
static bt_status read_file_name(buffer *name, const char **at, bt_error *error)
{
    name->length = 0;
    BT_TRY(buffer_add(name, "", 0, error));
    while (**at && **at != '"' && **at != '\n') {
        char own = *(*at)++;
        if (own == '\\' && strspn(*at, "01234567") >= 3) {
            own = (char)(((*at)[0] - '0') << 6 | ((*at)[1] - '0') << 3 | ((*at)[2] - '0'));
            *at += 3;
        } else if (own == '\\' && **at) {
            own = *(*at)++;
            own = (char)(own == 'n' ? '\n' : own == 't' ? '\t' : own);
        }
        BT_TRY(buffer_add(name, &own, 1, error));
    }
    *at += **at == '"';
    return BT_OK;
}

static bt_status note_file(scanner *self, bt_error *error)
{
    bt_intern_table *seen = &self->made->seen_files;
    uint32_t number, known = (uint32_t)seen->count;
    BT_TRY(bt_intern_table_add(seen, 0, self->file.bytes, &number, error));
    if (number < known || *self->file.bytes == '<')
        return BT_OK;
    return buffer_add_word(&self->made->files, error, "%c%s",
                           self->in_system_file ? SYSTEM_FILE : USER_FILE, self->file.bytes);
}

static bt_status read_marker(scanner *self, const char *line, const char *end, bt_error *error)
{
    const char *at = line + strspn(line, "# 0123456789");
    if (*at++ != '"') {
        bt_digest_bytes(&self->made->digest, line, (size_t)(end - line));
        return BT_OK;
    }
    BT_TRY(read_file_name(&self->file, &at, error));
    self->in_system_file = at < end && memchr(at, '3', (size_t)(end - at));
    if (strncmp(self->file.bytes, self->workspace, strlen(self->workspace)) == 0)
        return BT_OK;
    bt_digest_bytes(&self->made->digest, line, (size_t)(end - line));
    return strncmp(at, " 1", 2) == 0 ? note_file(self, error) : BT_OK;
}

/* --- Tokens --- */

static bool is_in_name(char own)
{
    return own == '_' || own == '$' || own & 0x80 || (own >= '0' && own <= '9') ||
           ((own | 0x20) >= 'a' && (own | 0x20) <= 'z');
}

static bool is_word(const char *start, size_t length, const char *word)
{
    return length == strlen(word) && !memcmp(start, word, length);
}

static bt_status take_name(scanner *self, const char *start, size_t length, bt_error *error)
{
    outline *made = self->made;
    uint32_t number, known = (uint32_t)made->names.count;
    if (self->last && is_word(start, length, "__attribute__"))
        made->uses[self->last - 1].ends_declaration = true;
    self->last = 0;
    self->past_prelude |= is_word(start, length, "bt_module_prelude_ends");
    if (!self->past_prelude || self->in_system_file)
        return BT_OK;
    BT_TRY(BT_RESERVE(made->uses, made->capacity, (size_t)known + 1, error));
    BT_TRY(bt_intern_table_add_bytes(&made->names, 0, start, length, &number, error));
    if (number == known)
        made->uses[number] = (outline_name){0};
    made->uses[number].mentions++;
    self->last = self->depth || self->in_initialiser ? 0 : number + 1;
    return BT_OK;
}

static void take_mark(scanner *self, char mark)
{
    if (self->last) {
        self->made->uses[self->last - 1].is_function |= mark == '(';
        self->made->uses[self->last - 1].ends_declaration |= mark == ';' || mark == ',';
    }
    self->last = 0;
    if (!self->depth && (mark == '=' || mark == ';'))
        self->in_initialiser = mark == '=';
    if (strchr("([{", mark))
        self->depth++;
    else if (self->depth && strchr(")]}", mark))
        self->depth--;
}

static const char *skip_literal(const char *at, const char *end)
{
    char quote = *at++;
    while (at < end && *at != quote)
        at += *at == '\\' ? 2 : 1;
    return at < end ? at + 1 : end;
}

static bt_status read_line(scanner *self, const char *at, const char *end, bt_error *error)
{
    bt_digest_bytes(&self->made->digest, at, (size_t)(end - at));
    while (at < end) {
        const char *start = at;
        while (at < end && is_in_name(*at))
            at++;
        if (at > start) {
            BT_TRY(take_name(self, start, (size_t)(at - start), error));
            continue;
        }
        if (!strchr(" \t\f\v\r", *at))
            take_mark(self, *at);
        at = *at == '"' || *at == '\'' ? skip_literal(at, end) : at + 1;
    }
    return BT_OK;
}

bt_status outline_read(outline *self, const char *text, const char *workspace, bt_error *error)
{
    scanner reader = {.made = self, .workspace = workspace};
    bt_status status = BT_OK;
    for (const char *end; status == BT_OK && *text; text = end + (*end == '\n')) {
        end = strchrnul(text, '\n');
        status = (*text == '#' ? read_marker : read_line)(&reader, text, end, error);
    }
    free(reader.file.bytes);
    return status;
}

void outline_close(outline *self)
{
    free(self->files.bytes);
    bt_intern_table_close(&self->names);
    bt_intern_table_close(&self->seen_files);
    free(self->uses);
    *self = (outline){0};
}

outline_name outline_find(const outline *self, const char *name)
{
    uint32_t number;
    return bt_intern_table_find(&self->names, 0, name, &number) ? self->uses[number]
                                                                : (outline_name){0};
}
