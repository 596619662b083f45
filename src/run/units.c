/* The public functions on a count's units. They check their arguments, and leave the counting to
 * the scheme that made the units. */
#include "run/units.h"

#include "base/digest.h"
#include "base/fail.h"
#include "base/reserved.h"

#include <assert.h>
#include <stdlib.h>

bt_status bt_units_new(size_t size, uint64_t wanted, bt_units **units, bt_error *error)
{
    assert(size >= sizeof(bt_units));
    *units = NULL;
    if (wanted > BT_UNITS_WANTED_MAX) {
        bt_fail(error, BT_BAD_INPUT, "at most %d units can be asked for", BT_UNITS_WANTED_MAX);
        return BT_BAD_INPUT;
    }
    return (*units = calloc(1, size)) ? BT_OK : bt_fail_memory(error);
}

bt_status bt_units_finish(bt_units **units, bt_status status)
{
    if (status != BT_OK) {
        bt_units_free(*units);
        *units = NULL;
    }
    return status;
}

void bt_units_free(bt_units *units)
{
    if (units && units->close)
        units->close(units);
    free(units);
}

uint64_t bt_units_number(const bt_units *units)
{
    return units->number;
}

uint32_t bt_units_divisor(const bt_units *units)
{
    return units->divisor;
}

const char *bt_units_scheme(const bt_units *units)
{
    return units->scheme;
}

bt_fingerprint bt_units_fingerprint(const bt_units *units)
{
    assert(units->scheme && units->divisor > 0);
    bt_fingerprint print = units->fingerprint;
    bt_digest_text(&print, units->scheme);
    bt_digest_word(&print, units->number);
    bt_digest_word(&print, units->divisor);
    return print;
}

const char *bt_units_engine(const bt_units *units, size_t engine)
{
    return engine < BT_ENGINES_MAX ? units->engines[engine] : NULL;
}

unsigned bt_units_workers(const bt_units *units, const bt_run *run)
{
    return units->own_workers + (units->without_threads ? 0 : bt_run_threads(run));
}

bt_status bt_units_count(bt_units *units, size_t engine, const bt_dispatch *dispatch, bt_run *run,
                         bt_count *sum, bt_error *error)
{
    bt_settings settings = bt_run_settings(run);
    settings.limit = 0;
    settings.threads = bt_units_workers(units, run);
    if (sum)
        bt_count_set(sum, 0);
    if (!bt_units_engine(units, engine))
        return bt_fail(error, BT_BAD_INPUT, "these units have no engine %zu", engine);
    BT_TRY(BT_CHECK_RESERVED(bt_dispatch, dispatch, error));
    if (bt_run_memory(run) <= units->bytes)
        return bt_fail_budget(error, units->bytes + 1);
    settings.memory = bt_run_memory(run) - units->bytes;
    BT_TRY(units->count(units, engine, dispatch, &settings, sum, error));
    bool whole = sum && units->divisor == 1 && !(dispatch && dispatch->next);
    return bt_settings_conclude(&settings,
                                whole ? bt_units_check_total(units, sum, run, error) : BT_OK, sum);
}
