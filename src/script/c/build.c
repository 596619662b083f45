/* The cache has two levels, as ccache's has. An object's key is a digest of the preprocessed text,
 * the compiler, the CPU and our own headers, so it covers all that the object depends on.
 *
 * A manifest spares a run the preprocessor. Its key is the file's own text, and it gives the key of
 * the object for as long as no included file has changed, nor any folder that has one. */
#include "script/c/build.h"

#include "base/array.h"
#include "base/digest.h"
#include "script/c/cache.h"
#include "script/c/compiler.h"
#include "script/c/functions.h"
#include "script/c/headers.h"
#include "script/sources.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A file that changed this recently could change again, and keep its time. */
enum { SETTLED_SECONDS = 2 };

static const char BEFORE_RULES[] = "#line 1 \"backtrack\"\n"
                                   "#define _GNU_SOURCE\n"
                                   "#ifndef BT_IS_PLUGIN\n"
                                   "#include <backtrack/script.c.module.prelude.h>\n"
                                   "#endif\n";
static const char AFTER_RULES[] = "\n#ifdef BT_HAS_choices\n"
                                  "#include <backtrack/script.c.module.problem.h>\n"
                                  "#elif defined(BT_HAS_moves)\n"
                                  "#include <backtrack/script.c.module.game.h>\n"
                                  "#endif\n";

/* Binding at once lets the rules' variables be made read-only. */
static const char *const LINKING[] = {"-shared", "-Wl,-z,now", "-lm"};
static const char WRAPPING[] = "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,"
                               "--wrap=getline,--wrap=getdelim,--wrap=__getdelim";

typedef struct manifest {
    bt_fingerprint object, stamps; /* these come after the list of files */
} manifest;

typedef struct builder {
    const char *file;
    char *text;
    size_t text_length;
    time_t began;
    compiler cc;
    bt_fingerprint manifest_key, object_key;

    cache store;
    outline found;
    buffer flags, words, bytes;
} builder;

/* --- The workspace --- */

static bt_status add_text(buffer *into, const char *text, bt_error *error)
{
    return buffer_add(into, text, strlen(text), error);
}

/* The rules keep their own name and lines in the compiler's messages. */
static bt_status write_module(builder *self, bt_error *error)
{
    buffer *text = &self->bytes;
    text->length = 0;
    BT_TRY(add_text(text, BEFORE_RULES, error));
    BT_TRY(add_text(text, "#line 1 \"", error));
    for (const char *at = self->file; *at; at++) {
        char escaped[8];
        bool plain = (unsigned char)*at >= ' ' && !strchr("\"\\?", *at);
        snprintf(escaped, sizeof escaped, plain ? "%c" : "\\%03o", (unsigned char)*at);
        BT_TRY(add_text(text, escaped, error));
    }
    BT_TRY(add_text(text, "\"\n", error));
    BT_TRY(buffer_add(text, self->text, self->text_length, error));
    BT_TRY(add_text(text, AFTER_RULES, error));
    return buffer_write(text, cache_in_workspace(&self->store, "backtrack-module.c").text, error);
}

static bt_status fill_workspace(builder *self, bt_error *error)
{
    BT_TRY(cache_make_workspace(&self->store, error));
    mkdir(cache_in_workspace(&self->store, "backtrack").text, S_IRWXU);
    for (const embedded_header *header = EMBEDDED_HEADERS; header->name; header++) {
        char name[80], *text = (char *)header->text;
        snprintf(name, sizeof name, "backtrack/%s", header->name);
        BT_TRY(buffer_write(&(buffer){.bytes = text, .length = strlen(text)},
                            cache_in_workspace(&self->store, name).text, error));
    }
    return write_module(self, error);
}

/* --- The compiler --- */

/* Reads what it has made into `bytes`. A folder's name must not look like a flag. */
static bt_status run_compiler(builder *self, const char *const *last, size_t count, bt_error *error)
{
    const char *workspace = self->store.workspace;
    cache_path made = cache_in_workspace(&self->store, "backtrack-output");
    buffer *words = &self->words;
    words->length = self->bytes.length = 0;
    BT_TRY(buffer_add_word(words, error, "-I%s", workspace));
    BT_TRY(buffer_add_word(words, error, "-iquote%s%.*s", *self->file == '/' ? "" : "./",
                           (int)sources_folder_length(self->file), self->file));
    BT_TRY(buffer_add_word(words, error, "-o%s", made.text));
    BT_TRY(buffer_add_word(words, error, "%s/backtrack-module.c", workspace));
    for (const char *flag = NULL; (flag = buffer_next_word(&self->flags, flag));)
        BT_TRY(buffer_add_word(words, error, "%s", flag));
    for (size_t i = 0; i < count; i++)
        BT_TRY(buffer_add_word(words, error, "%s", last[i]));
    BT_TRY(compiler_run(&self->cc, words, self->file, error));
    return buffer_read(&self->bytes, made.text, error);
}

static bt_status preprocess(builder *self, bt_error *error)
{
    static const char *const FLAGS[] = {"-E", "-w"};
    self->flags.length = 0;
    BT_TRY(run_compiler(self, FLAGS, BT_LENGTH(FLAGS), error));
    outline_close(&self->found);
    BT_TRY(outline_read(&self->found, self->bytes.bytes, self->store.workspace, error));
    self->object_key = self->manifest_key;
    bt_digest_print(&self->object_key, self->found.digest);
    return BT_OK;
}

/* If the rules lack something, the cause may be a slip that the compiler can point at. */
static bt_status choose_flags(builder *self, bt_error *error)
{
    static const char *const FLAGS[] = {"-S", "-w", "-O0"};
    bt_status status = functions_define(&self->found, self->file, &self->flags, error);
    if (status == BT_BAD_INPUT)
        BT_TRY(run_compiler(self, FLAGS, BT_LENGTH(FLAGS), error));
    BT_TRY(status);
    return strcmp(self->flags.bytes, "-DBT_IS_PLUGIN") == 0
               ? BT_OK
               : buffer_add_word(&self->flags, error, "%s", WRAPPING);
}

/* A header that changes meanwhile would leave the object under a wrong key. */
static bt_status compile(builder *self, bt_error *error)
{
    bt_fingerprint key = self->object_key;
    BT_TRY(choose_flags(self, error));
    BT_TRY(run_compiler(self, LINKING, BT_LENGTH(LINKING), error));
    buffer object = self->bytes;
    self->bytes = (buffer){0};
    bt_status status = preprocess(self, error);
    if (status == BT_OK && memcmp(&key, &self->object_key, sizeof key) != 0)
        status = bt_fail(error, BT_BAD_INPUT,
                         "what %s includes changed while it was compiled, or it uses __TIME__",
                         self->file);
    if (status == BT_OK)
        status = cache_put(&self->store, key, "so", &object, error);
    free(object.bytes);
    return status;
}

/* --- Manifests --- */

static int64_t stamp_folder(bt_fingerprint *stamps, const char *file)
{
    cache_path folder;
    snprintf(folder.text, sizeof folder.text, "%.*s.", (int)sources_folder_length(file), file);
    return compiler_stamp_file(stamps, folder.text);
}

static int64_t later(int64_t time, int64_t other)
{
    return !other ? INT64_MAX : other > time ? other : time;
}

/* Whether a line may look for a header beside the rules. */
static bool may_include_own(const builder *self)
{
    const char *end = self->text + self->text_length;
    for (const char *at = self->text; (at = memmem(at, (size_t)(end - at), "include", 7));)
        for (at += 7; *at != '<' && *at != '\n'; at++)
            if (*at != ' ')
                return true;
    return false;
}

/* A new file in the folder of a header, or of the rules, could be found in place of another.
 * Returns the time of the last change, or INT64_MAX if a file is missing. */
static int64_t stamp_files(const builder *self, const buffer *files, bt_fingerprint *stamps)
{
    *stamps = (bt_fingerprint){0};
    int64_t latest = may_include_own(self) ? stamp_folder(stamps, self->file) : 0;
    for (const char *word = NULL; (word = buffer_next_word(files, word));) {
        latest = later(latest, compiler_stamp_file(stamps, word + 1));
        latest = later(latest, stamp_folder(stamps, word + 1));
    }
    return latest;
}

static bool read_manifest(builder *self)
{
    manifest known;
    bt_fingerprint stamps;
    buffer *files = &self->found.files;
    if (!cache_get(&self->store, self->manifest_key, "manifest", files) ||
        files->length < sizeof known)
        return false;
    memcpy(&known, files->bytes + (files->length -= sizeof known), sizeof known);
    stamp_files(self, files, &stamps);
    self->object_key = known.object;
    return memcmp(&stamps, &known.stamps, sizeof stamps) == 0;
}

static bt_status write_manifest(builder *self, bt_error *error)
{
    const buffer *files = &self->found.files;
    manifest made = {.object = self->object_key};
    if (self->cc.has_other_folders ||
        stamp_files(self, files, &made.stamps) > self->began - SETTLED_SECONDS)
        return BT_OK;
    self->bytes.length = 0;
    BT_TRY(buffer_add(&self->bytes, files->bytes ? files->bytes : "", files->length, error));
    BT_TRY(buffer_add(&self->bytes, &made, sizeof made, error));
    return cache_put(&self->store, self->manifest_key, "manifest", &self->bytes, error);
}

/* --- The whole --- */

static bool has_object(builder *self)
{
    return cache_get(&self->store, self->object_key, "so", &self->bytes);
}

static bt_status find_object(builder *self, bt_error *error)
{
    if (read_manifest(self) && has_object(self))
        return BT_OK;
    BT_TRY(fill_workspace(self, error));
    BT_TRY(preprocess(self, error));
    if (!has_object(self))
        cache_lock(&self->store, self->object_key);
    if (!has_object(self))
        BT_TRY(compile(self, error));
    return write_manifest(self, error);
}

/* BT_SYSTEM_ERROR if another place may do better. */
static bt_status load_from(builder *self, cache_place place, void **object, bt_error *error)
{
    bt_status status = cache_open(&self->store, place, error);
    if (status == BT_OK)
        status = find_object(self, error);
    if (status == BT_OK) {
        cache_path path = cache_entry(&self->store, self->object_key, "so");
        *object = dlopen(path.text, RTLD_NOW | RTLD_LOCAL);
        const char *reason = *object ? NULL : dlerror();
        if (reason && strncmp(reason, path.text, strlen(path.text)) == 0)
            reason += strlen(path.text) + 2;
        if (reason)
            status = bt_fail(error, BT_BAD_INPUT, "cannot load %s: %s", self->file, reason);
    }
    cache_close(&self->store);
    return status;
}

static void find_manifest_key(builder *self)
{
    char here[PATH_MAX] = "";
    bt_fingerprint *key = &self->manifest_key;
    *key = self->cc.identity;
    bt_digest_text(key, bt_version());
    bt_digest_text(key, EMBEDDED_HEADERS_DIGEST);
    bt_digest_text(key, BEFORE_RULES);
    bt_digest_text(key, AFTER_RULES);
    bt_digest_text(key, WRAPPING);
    bt_digest_text(key, *self->file == '/' || !getcwd(here, sizeof here) ? "" : here);
    bt_digest_text(key, self->file);
    bt_digest_bytes(key, self->text, self->text_length);
}

static bt_status digest_source(const builder *self, bt_fingerprint *source, bt_error *error)
{
    *source = self->cc.definitions;
    bt_digest_bytes(source, self->text, self->text_length);
    for (const char *word = NULL; (word = buffer_next_word(&self->found.files, word));)
        if (*word == USER_FILE)
            BT_TRY(sources_digest_file(word + 1, source, error));
    return BT_OK;
}

static bt_status build(builder *self, void **object, bt_fingerprint *source, bt_error *error)
{
    BT_TRY(sources_read_text(self->file, false, &self->text, &self->text_length, error));
    BT_TRY(compiler_open(&self->cc, error));
    find_manifest_key(self);
    bt_status status = BT_SYSTEM_ERROR;
    for (cache_place place = 0; status == BT_SYSTEM_ERROR && place < CACHE_PLACES; place++)
        status = load_from(self, place, object, error);
    BT_TRY(status);
    return digest_source(self, source, error);
}

bt_status build_and_load(const char *file, void **object, bt_fingerprint *source, bt_error *error)
{
    builder self = {.file = file, .began = time(NULL)};
    bt_status status = build(&self, object, source, error);
    compiler_close(&self.cc);
    outline_close(&self.found);
    free(self.text);
    free(self.flags.bytes);
    free(self.words.bytes);
    free(self.bytes.bytes);
    return status;
}
