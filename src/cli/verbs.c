/* Each verb, written once for every subject, and the tables of both. */
#include "cli/verbs.h"

#include "base/fail.h"

#include <stdlib.h>
#include <string.h>

static bt_status write_count(errand *self, const bt_count *total, bool complete, bt_error *error)
{
    char *digits = bt_count_to_text(total), reason[200];
    if (!digits)
        return bt_fail_memory(error);
    if (self->out.format == OUTPUT_JSON)
        output_json(&self->out, json_pack("{s:s, s:b}", "count", digits, "complete", complete));
    else
        output_print(&self->out, "%s\n", digits);
    free(digits);
    if (self->subject->explain(self->instance, reason, sizeof reason))
        output_remark("no solution: %s", reason);
    return BT_OK;
}

static bt_status count(errand *self, bt_error *error)
{
    bt_count *total = bt_count_new();
    if (!total)
        return bt_fail_memory(error);
    bt_status status = self->subject->count(self->instance, self->run, total, error);
    if (status == BT_OK || status == BT_LIMIT_REACHED)
        status = write_count(self, total, status == BT_OK, error);
    else if (status != BT_BAD_INPUT && self->out.format == OUTPUT_JSON && !self->out.partial)
        output_json(&self->out, json_pack("{s:n, s:b}", "count", "complete", false));
    bt_count_free(total);
    return status;
}

static bool write_solution(void *context, const bt_choice *choices, size_t length)
{
    errand *self = context;
    self->refuted = false;
    return self->subject->write(self->instance, &self->out, choices, length);
}

static void remark_on_no_solution(const errand *self)
{
    char reason[200];
    if (self->subject->explain(self->instance, reason, sizeof reason))
        output_remark("no solution: %s", reason);
    else
        output_remark("no solution exists");
}

static bt_status list(errand *self, bt_error *error)
{
    self->refuted = true;
    bt_status status = self->subject->list(self->instance, self->run, write_solution, self, error);
    if (status == BT_OK && self->refuted)
        remark_on_no_solution(self);
    return status == BT_LIMIT_REACHED ? BT_OK : status;
}

static bt_status solve(errand *self, bt_error *error)
{
    self->refuted = true;
    BT_TRY(self->subject->solve(self->instance, self->run, write_solution, self, error));
    if (self->refuted && self->out.format == OUTPUT_JSON)
        output_json(&self->out, json_pack("{s:n}", "solution"));
    if (self->refuted)
        remark_on_no_solution(self);
    return BT_OK;
}

static bt_status check(errand *self, bt_error *error)
{
    return self->subject->check(self->asked, &self->out, &self->refuted, error);
}

static json_t *kernels_json(void)
{
    json_t *kernels = json_array();
    const char *name;
    for (size_t i = 0; (name = bt_queens_kernel_name(i)); i++)
        if (json_array_append_new(kernels, json_pack("{s:s, s:b}", "name", name, "usable",
                                                     bt_queens_kernel_usable(name)))) {
            json_decref(kernels);
            return NULL;
        }
    return kernels;
}

static bt_status info(errand *self, bt_error *error)
{
    (void)error;
    output *out = &self->out;
    unsigned threads = bt_run_threads(self->run);
    size_t memory = bt_run_memory(self->run);
    const char *name, *chosen = bt_queens_kernel_chosen();
    if (out->format == OUTPUT_JSON) {
        output_json(out, json_pack("{s:s, s:i, s:I, s:s, s:o}", "version", bt_version(), "threads",
                                   (int)threads, "memory", (json_int_t)memory, "kernel", chosen,
                                   "kernels", kernels_json()));
        return BT_OK;
    }
    output_print(out, "version: %s\nthreads: %u\nmemory:  %zuM\nkernel:  %s\nkernels:\n",
                 bt_version(), threads, memory >> 20, chosen);
    for (size_t i = 0; (name = bt_queens_kernel_name(i)); i++)
        output_print(out, "  %-9s %s\n", name,
                     strcmp(name, chosen) == 0       ? "chosen"
                     : bt_queens_kernel_usable(name) ? "usable"
                                                     : "not on this machine");
    return BT_OK;
}

enum {
    ANSWER = WITH(JSON) | WITH(OUTPUT),
    BOARD = WITH(START) | WITH(BASE) | WITH(DIAGONALS),
    SEARCH = ANSWER | BOARD | WITH(THREADS) | WITH(TIME_LIMIT) | WITH(MEMORY),
};

const verb VERBS[] = {
    {"count", "the number of solutions", "count queens 16 --unique", NEEDS_INSTANCE,
     SEARCH | WITH(LIMIT) | WITH(UNIQUE) | WITH(KERNEL), count},
    {"list", "every solution, one a line, in lexicographic order", "list queens 8 --start 5,7",
     NEEDS_INSTANCE, SEARCH | WITH(LIMIT) | WITH(UNIQUE) | WITH(SHOW), list},
    {"solve", "one solution, or exit 1 if there is none", "solve queens 8 --start 5,7,.,4 --show",
     NEEDS_INSTANCE, SEARCH | WITH(SHOW), solve},
    {"check", "whether each placement is a solution, and if not, why",
     "check queens 5,7,1,4,2,8,6,3", NEEDS_SUBJECT, ANSWER | BOARD, check},
    {"info", "the kernels, the one chosen, and the default threads and memory", "info",
     NEEDS_NOTHING, ANSWER, info},
    {0},
};

const subject *const SUBJECTS[] = {&QUEENS, NULL};
