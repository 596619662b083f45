/* The verb `verify`: counts some of a ledger's units again, in another way. */
#include "cli/verbs/verify.h"

#include "base/array.h"
#include "base/machine.h"
#include "cli/verbs/unit_count.h"
#include "ledger/sample.h"
#include "run/units.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

/* Without --sample: as many units as took USUAL_SECONDS, but at least FEWEST_UNITS. */
enum { USUAL_SECONDS = 60, FEWEST_UNITS = 16 };

typedef struct audit {
    ledger_sample sample;
    unit_count whole;
    bool used[8];             /* by engine: whether a run counted with it */
    bool on_devices, on_cpus; /* whether one did on those */
    size_t engine, checked;
    json_t *faults;
} audit;

/* --- Choosing the units and the engine --- */

/* The seconds of a device say nothing of a CPU's. */
static bt_status choose_units(audit *self, bt_error *error)
{
    const command_context *command = self->whole.command;
    bool timed = !command->options->sample &&
                 (!self->on_devices || command->options->given & DEVICE_OPTIONS);
    self->sample = (ledger_sample){
        .seed = context_seed(command),
        .fewest = command->options->sample ? command->options->sample : FEWEST_UNITS,
        .seconds =
            timed ? USUAL_SECONDS / (double)bt_max(self->whole.units->check_slowdown, 1) : 0};
    return ledger_sample_choose(&self->sample, &self->whole.records, command->run, error);
}

static bt_status note_run(void *context, const ledger_run *run, bt_error *error)
{
    (void)error;
    audit *self = context;
    const char *name;
    for (size_t i = 1; i < BT_LENGTH(self->used) && (name = bt_units_engine(self->whole.units, i));
         i++)
        self->used[i] |= strstr(run->engines, name) != NULL;
    self->on_devices |= strstr(run->engines, "opencl") != NULL;
    self->on_cpus |= strcmp(run->engines, "opencl ") != 0;
    return BT_OK;
}

/* One that no run has used, if there is one: the namesake of the counting engine, or the first. If
 * devices did all the counting, then even the CPUs' counting engine is a check. */
static bt_status choose_engine(audit *self, bt_error *error)
{
    const bt_units *units = self->whole.units;
    const char *name;
    BT_TRY(ledger_each_run(&self->whole.records, note_run, self, error));
    if (self->on_devices && !self->on_cpus && !units->own_workers)
        return BT_OK;
    for (size_t i = 1; i < BT_LENGTH(self->used) && (name = bt_units_engine(units, i)); i++)
        if (!self->used[i] && (!self->engine || strcmp(name, bt_units_engine(units, 0)) == 0))
            self->engine = i;
    self->engine = bt_max(self->engine, 1);
    return BT_OK;
}

/* --- Recounting --- */

static bt_status report_fault(audit *self, const ledger_result *made, const char *digits,
                              bt_error *error)
{
    command_context *command = self->whole.command;
    const char *recorded = made->digits[strspn(made->digits, "0123456789")] ? "?" : made->digits;
    command->refuted = true;
    if (command->out.format == OUTPUT_TEXT)
        output_print(
            &command->out, "unit %" PRIu64 ": the ledger has %s, and the recount gives %s%s\n",
            made->unit, recorded, digits, made->altered ? "; its row has been altered" : "");
    json_t *fault = json_pack("{s:I, s:s, s:s, s:b}", "unit", (json_int_t)made->unit, "recorded",
                              recorded, "recounted", digits, "altered", made->altered);
    return json_array_append_new(self->faults, fault) ? bt_fail_memory(error) : BT_OK;
}

static bt_status compare(void *context, uint64_t unit, const bt_count *result, double seconds,
                         bt_error *error)
{
    (void)seconds;
    audit *self = context;
    const ledger_result *made = ledger_sample_find(&self->sample, unit);
    char *digits = bt_count_to_text(result);
    if (!digits)
        return bt_fail_memory(error);
    bt_status status = made->altered || strcmp(digits, made->digits) != 0
                           ? report_fault(self, made, digits, error)
                           : BT_OK;
    free(digits);
    self->whole.command->share = (double)++self->checked / (double)self->sample.length;
    return status;
}

static void write_verdict(const audit *self)
{
    output *out = &self->whole.command->out;
    const char *engine = bt_units_engine(self->whole.units, self->engine);
    size_t faults = json_array_size(self->faults);
    uint64_t units = self->whole.problem.units;
    if (out->format == OUTPUT_JSON) {
        /* jansson's integers are signed, and cannot hold every seed. */
        char *list = json_dumps(self->faults, 0);
        if (list)
            output_print(out,
                         "{\"units\": %" PRIu64 ", \"done\": %" PRIu64 ", \"recounted\": %zu, "
                         "\"engine\": \"%s\", \"seed\": %" PRIu64 ", \"faults\": %s}\n",
                         units, self->sample.recorded, self->checked, engine, self->sample.seed,
                         list);
        else
            output_fail_memory(out);
        free(list);
        return;
    }
    output_print(out, "%zu of %" PRIu64 " recorded units were recounted by the %s engine, and ",
                 self->checked, self->sample.recorded, engine);
    output_print(out, faults > 1 ? "%zu differ" : faults ? "%zu differs" : "none differs", faults);
    if (self->checked < self->sample.recorded)
        output_print(out, "; --seed %" PRIu64 " repeats the sample", self->sample.seed);
    output_print(out, "\n");
    if (self->sample.recorded < units)
        output_print(out, "the count is unfinished: it has %" PRIu64 " units in all\n", units);
}

/* A fault that was found before a budget ran out is still an answer. */
static bt_status recount(audit *self, bt_error *error)
{
    command_context *command = self->whole.command;
    BT_TRY(choose_engine(self, error));
    BT_TRY(choose_units(self, error));
    if (!(self->faults = json_array()))
        return bt_fail_memory(error);
    assert(self->engine > 0 || !self->on_cpus);
    cluster_work work = {.units = self->whole.units,
                         .engine = self->engine,
                         .dispatch = {.context = self, .next = ledger_sample_next, .done = compare},
                         .count = self->sample.length,
                         .run = command->run,
                         .inputs = self->whole.inputs};
    command->started = bt_machine_seconds();
    bt_status status = cluster_count(&work, error);
    if (status != BT_OK && !(status == BT_OUT_OF_TIME && command->refuted))
        return status;
    write_verdict(self);
    return BT_OK;
}

bt_status problem_verify(command_context *self, bt_error *error)
{
    audit made = {0};
    if (!(self->options->given & WITH(LEDGER)))
        return bt_fail(
            error, BT_BAD_INPUT,
            "verify needs the --ledger of a count, and the same subject as that count had");
    bt_status status = unit_count_open(&made.whole, self, false, error);
    if (status == BT_OK)
        status = recount(&made, error);
    ledger_sample_close(&made.sample);
    json_decref(made.faults);
    unit_count_close(&made.whole);
    return status;
}
