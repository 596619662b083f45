/* The thread pool: totals, parts, budgets and cancellation. */
#include "harness.h"

#include <stdatomic.h>
#include <unistd.h>

/* Unit u is worth u + base. The unit `stuck` waits until it is told to stop. */
typedef struct ladder {
    uint64_t base, stuck, failing;
    atomic_int opened, closed;
    atomic_size_t memory;
} ladder;

typedef struct climber {
    ladder *job;
    const bt_worker *worker;
} climber;

static bt_status open_climber(void *context, const bt_worker *worker, void **scratch,
                              bt_error *error)
{
    climber *self = malloc(sizeof *self);
    if (!self)
        return bt_fail(error, BT_OUT_OF_MEMORY, "no memory");
    *self = (climber){context, worker};
    self->job->opened++;
    self->job->memory += bt_worker_memory(worker);
    *scratch = self;
    return BT_OK;
}

static void close_climber(void *scratch)
{
    ((climber *)scratch)->job->closed++;
    free(scratch);
}

static bt_status climb(void *scratch, uint64_t unit, bt_count *result, bt_error *error)
{
    const climber *self = scratch;
    if (unit && unit == self->job->failing)
        return bt_fail(error, BT_BAD_INPUT, "a rung broke");
    for (; unit && unit == self->job->stuck; usleep(1000))
        if (bt_worker_stopped(self->worker))
            return BT_CANCELLED;
    bt_count_set(result, unit + self->job->base);
    return BT_OK;
}

static bt_job ladder_job(ladder *self, uint64_t units)
{
    return (bt_job){self, units, 1000, open_climber, close_climber, climb, .share = NULL};
}

/* Frees the run. */
static void expect(ladder *self, bt_run *run, bt_status status, const char *digits)
{
    bt_job job = ladder_job(self, 1000);
    bt_count *total = bt_count_new();
    assert_int_equal(bt_job_count(&job, NULL, run, total, NULL), status);
    char *text = bt_count_to_text(total);
    assert_string_equal(text, digits);
    assert_int_equal(self->opened, self->closed);
    free(text);
    bt_count_free(total);
    bt_run_free(run);
}

TEST(the_total_is_exact_on_any_threads)
{
    for (unsigned threads = 1; threads < 20; threads += 6)
        expect(&(ladder){.base = UINT64_C(10000000000000000000)}, run_on(threads), BT_OK,
               "10000000000000000499500");
    expect(&(ladder){.base = 0}, NULL, BT_OK, "499500");
}

TEST(a_failed_unit_leaves_no_total)
{
    expect(&(ladder){.failing = 900}, run_on(3), BT_BAD_INPUT, "0");
}

TEST(the_time_limit_stops_a_unit_halfway)
{
    bt_run *run = run_on(2);
    bt_run_set_time_limit(run, 0.05);
    expect(&(ladder){.stuck = 5}, run, BT_OUT_OF_TIME, "0");
}

static void cancel_when_stuck(void *run, const bt_progress *progress)
{
    assert_int_equal(progress->units, 1000);
    assert_true(progress->share < 1 && progress->seconds > 0);
    if (progress->units_done == 999)
        bt_run_cancel(run);
}

TEST(progress_is_reported_and_a_run_can_be_cancelled)
{
    bt_run *run = run_on(2);
    bt_run_on_progress(run, cancel_when_stuck, run);
    expect(&(ladder){.stuck = 5}, run, BT_CANCELLED, "0");
}

TEST(a_limit_gives_the_limit)
{
    bt_run *run = run_on(2);
    bt_run_set_limit(run, 12345);
    expect(&(ladder){.base = 0}, run, BT_LIMIT_REACHED, "12345");
}

TEST(short_memory_means_fewer_workers_and_then_none)
{
    ladder self = {.base = 0};
    bt_run *run = run_on(8);
    bt_run_set_memory(run, 3500);
    expect(&self, run, BT_OK, "499500");
    assert_int_equal(self.opened, 3);
    assert_true(self.memory <= 3500);
    run = run_on(8);
    bt_run_set_memory(run, 999);
    expect(&self, run, BT_OUT_OF_MEMORY, "0");
}

typedef struct shard {
    uint64_t next, recorded;
} shard;

static bool every_seventh(void *context, uint64_t units, uint64_t *unit)
{
    shard *self = context;
    *unit = self->next;
    self->next += 7;
    return *unit < units;
}

static bt_status record(void *context, uint64_t unit, const bt_count *result, double seconds,
                        bt_error *error)
{
    uint64_t value;
    if (seconds < 0 || !bt_count_to_u64(result, &value) || value != unit)
        return bt_fail(error, BT_BAD_INPUT, "a result went astray");
    ((shard *)context)->recorded += value;
    return BT_OK;
}

TEST(the_parts_of_a_job_add_up_to_the_whole)
{
    ladder self = {.base = 0};
    bt_job job = ladder_job(&self, 1000);
    bt_count *part = bt_count_new();
    uint64_t whole = 0;
    for (uint64_t first = 0; first < 7; first++) {
        shard taken = {.next = first};
        OK(bt_job_count(&job, &(bt_dispatch){&taken, every_seventh, .done = record}, NULL, part,
                        NULL));
        assert_int_equal(value_of(part), taken.recorded);
        whole += taken.recorded;
    }
    assert_int_equal(whole, 499500);
    bt_count_free(part);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_total_is_exact_on_any_threads),
        cmocka_unit_test(a_failed_unit_leaves_no_total),
        cmocka_unit_test(the_time_limit_stops_a_unit_halfway),
        cmocka_unit_test(progress_is_reported_and_a_run_can_be_cancelled),
        cmocka_unit_test(a_limit_gives_the_limit),
        cmocka_unit_test(short_memory_means_fewer_workers_and_then_none),
        cmocka_unit_test(the_parts_of_a_job_add_up_to_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
