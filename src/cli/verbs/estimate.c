/* The verb `estimate`: sets the budget of the random probes, and prints each figure with its error
 * and any reason to doubt it. */
#include "cli/verbs/estimate.h"

#include "base/fail.h"
#include "cli/progress_bar.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_HITS = 30 };

typedef struct figure {
    char text[48];
} figure;

/* Valid in JSON. */
static figure figure_of(bt_magnitude size, int digits)
{
    assert(digits >= 2 && digits <= 17);
    figure made;
    snprintf(made.text, sizeof made.text, size.exponent ? "%.*e" : "%.*g", digits - !!size.exponent,
             size.value);
    char *mark = strchr(made.text, 'e');
    if (mark)
        sprintf(mark, "e%" PRId64, (int64_t)strtoll(mark + 1, NULL, 10) + size.exponent);
    return made;
}

static void write_members(output *out, const char *name, bt_guess guess, bool known)
{
    output_print(out, "\"%s\": %s, ", name, known ? figure_of(guess.mean, 10).text : "null");
    output_print(out, "\"%s_error\": %s, ", name, known ? figure_of(guess.error, 4).text : "null");
}

static void write_json(output *out, const bt_estimate *made, uint64_t seed)
{
    output_print(out, "{");
    write_members(out, "solutions", made->solutions, made->hits || made->counted);
    write_members(out, "nodes", made->nodes, true);
    write_members(out, "seconds", made->seconds, true);
    if (made->devices)
        output_print(out, "\"devices\": %zu, ", made->devices);
    output_print(out, "%s\"probes\": %" PRIu64 ", \"hits\": %" PRIu64 ", \"seed\": %" PRIu64 "}\n",
                 made->at_most        ? "\"seconds_at_most\": true, "
                 : made->extrapolated ? "\"seconds_extrapolated\": true, "
                                      : "",
                 made->probes, made->hits, seed);
}

static void write_row(output *out, const char *name, bt_guess guess, int digits)
{
    output_print(out, "%-10s %s +- %s", name, figure_of(guess.mean, digits).text,
                 figure_of(guess.error, 2).text);
    if (digits > 2 && guess.error.exponent >= guess.mean.exponent &&
        3 * guess.error.value > guess.mean.value)
        output_print(out, " (a few probes outweigh the rest, so it may be far too low)");
}

static void write_workers(const command_context *self, output *out, size_t devices)
{
    unsigned threads = bt_run_threads(self->run);
    output_print(out, " to count on");
    if (devices)
        output_print(out, " %zu device%s", devices, devices > 1 ? "s" : "");
    if (!devices || self->options->given & WITH(THREADS))
        output_print(out, "%s %u thread%s", devices ? " and" : "", threads, threads > 1 ? "s" : "");
}

static void write_text(const command_context *self, output *out, const bt_estimate *made,
                       uint64_t seed)
{
    bt_magnitude seconds = made->seconds.mean;
    if (made->hits || made->counted)
        write_row(out, "solutions", made->solutions, 4);
    else
        output_print(
            out, "solutions  unknown: no probe met a solution, so they are rare or there are none");
    if (made->counted)
        output_print(out, ", counted and not estimated");
    else if (made->hits && made->hits < FEW_HITS && made->hits < made->probes)
        output_print(out, ", from too few hits to be trusted");
    output_print(out, "\n");
    write_row(out, "nodes", made->nodes, 4);
    output_print(out, "\n");
    write_row(out, "seconds", made->seconds, 2);
    if (!seconds.exponent && seconds.value >= 100)
        output_print(out, " (%s)", progress_describe(seconds.value).text);
    write_workers(self, out, made->devices);
    output_print(out, "%s\n",
                 made->at_most ? "; remembered subproblems may make it far less"
                 : made->extrapolated
                     ? ", scaled up from a smaller task; a longer --time-limit may do better"
                     : "");
    output_print(out,
                 "probes     %" PRIu64 ", of which %" PRIu64 " met a solution; --seed %" PRIu64
                 " --probes %" PRIu64 " repeats them\n",
                 made->probes, made->hits, seed, made->probes);
}

static bt_probing probing_of(command_context *self)
{
    const command_options *options = self->options;
    bt_probing made = {.seed = context_seed(self), .probes = options->probes};
    double seconds = options->time_limit > 0 ? options->time_limit : BT_PROBING_SECONDS;
    if (options->given & WITH(SEED) && !options->probes)
        made.tries = bt_subject_tries_within(&self->opened, seconds);
    if (options->time_limit <= 0 && !options->probes)
        context_start_clock(self, made.tries ? 2 * seconds : seconds);
    return made;
}

bt_status problem_estimate(command_context *self, bt_error *error)
{
    bt_probing probing = probing_of(self);
    bt_estimate made;
    BT_TRY(self->opened.methods->estimate(&self->opened, &probing, self->run, &made, error));
    if (self->out.format == OUTPUT_JSON)
        write_json(&self->out, &made, probing.seed);
    else
        write_text(self, &self->out, &made, probing.seed);
    if (self->out.format == OUTPUT_JSON && !made.hits && !made.counted)
        output_remark("no probe met a solution, so they are rare or there are none");
    return BT_OK;
}
