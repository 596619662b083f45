/* Writes a table of counts, a row a line. No row is written until all are counted. */
#include "cli/verbs/count_table.h"

#include "base/array.h"
#include "cli/verbs/count.h"
#include "search/cost.h"

#include <stdlib.h>
#include <string.h>

static bool write_cost_count(void *context, double cost, const bt_count *solutions)
{
    output *out = context;
    char *digits = bt_count_to_text(solutions);
    if (!digits)
        return output_fail_memory(out);
    bool written = out->format == OUTPUT_JSON
                       ? output_print(out, "{\"cost\": %s, \"count\": \"%s\"}\n",
                                      bt_cost_format(cost).text, digits)
                       : output_print(out, "%s%s%s\n", bt_cost_format(cost).text,
                                      output_separator(out), digits);
    free(digits);
    return written;
}

static bt_status count_by_cost(command_context *self, bt_error *error)
{
    return self->opened.methods->count_by_cost(&self->opened, self->run, write_cost_count,
                                               &self->out, error);
}

static bool write_option_count(void *context, size_t number, const bt_count *solutions)
{
    command_context *self = context;
    output *out = &self->out;
    bool json = out->format == OUTPUT_JSON;
    char *digits = bt_count_to_text(solutions);
    if (!digits)
        return output_fail_memory(out);
    if (json)
        output_print(out, "{\"option\": %zu, \"count\": \"%s\"", number, digits);
    else
        output_print(out, "%zu%s%s", number, output_separator(out), digits);
    free(digits);
    if (self->options->given & WITH(SHOW)) {
        output_print(out, "%s", json ? ", \"items\": " : "");
        self->subject->spell(self->instance, out, (bt_choice)number);
    }
    return output_print(out, "%s\n", json ? "}" : "");
}

static bt_status count_each_option(command_context *self, bt_error *error)
{
    return self->opened.methods->count_each_option(&self->opened, self->run, write_option_count,
                                                   self, error);
}

static bool write_level(void *context, size_t depth, const bt_count *nodes,
                        const bt_count *solutions)
{
    output *out = context;
    const char *between = output_separator(out);
    char *all = bt_count_to_text(nodes), *solved = bt_count_to_text(solutions);
    if (!all || !solved)
        output_fail_memory(out);
    else if (out->format == OUTPUT_JSON)
        output_print(out, "{\"depth\": %zu, \"nodes\": \"%s\", \"solutions\": \"%s\"}\n", depth,
                     all, solved);
    else
        output_print(out, "%zu%s%s%s%s\n", depth, between, all, between, solved);
    free(all);
    free(solved);
    return !out->failure;
}

static bt_status count_by_depth(command_context *self, bt_error *error)
{
    const command_options *options = self->options;
    option_set unfit = options->given &
                       (COST_OPTIONS | DEVICE_OPTIONS | WITH(UNIQUE) | WITH(SCHEME) | WITH(KERNEL));
    if (unfit)
        return bt_fail(
            error, BT_BAD_INPUT,
            "--by-depth counts the whole tree of the plain rules, so it does not go with --%s",
            OPTIONS[__builtin_ctzll(unfit)].name);
    return bt_problem_count_by_depth(&self->opened.problem,
                                     options->given & WITH(DEPTH) ? options->depth : SIZE_MAX,
                                     self->run, write_level, &self->out, error);
}

bt_status count_table(command_context *self, bt_error *error)
{
    option_set asked = self->options->given & TABLE_OPTIONS, others = asked & (asked - 1);
    assert(asked);
    const char *name = OPTIONS[__builtin_ctzll(asked)].name;
    if (self->options->limit)
        return bt_fail(
            error, BT_BAD_INPUT,
            "--limit would leave every %s's count unfinished, so it does not go with --%s",
            strchr(name, '-') + 1, name);
    if (others)
        return bt_fail(error, BT_BAD_INPUT, "--%s and --%s are two tables; choose one", name,
                       OPTIONS[__builtin_ctzll(others)].name);
    bt_status status = asked == WITH(BY_COST)    ? count_by_cost(self, error)
                       : asked == WITH(BY_DEPTH) ? count_by_depth(self, error)
                                                 : count_each_option(self, error);
    return status == BT_OK ? BT_OK : write_no_count(self, status);
}
