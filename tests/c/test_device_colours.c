/* The colour split on devices, in every variant that they have: against published totals, a brute
 * force and the CPUs. */
#include "boards.h"
#include "devices.h"
#include "known.h"

#include "base/bits.h"
#include "queens/colours/worker.h"
#include "queens/gpu/colours/known.h"
#include "queens/gpu/colours/siblings.h"
#include "queens/kernels/kernel.h"

#include <stdio.h>

#ifdef NDEBUG
enum { KNOWN_PARTS_TESTED = BT_KNOWN_PARTS, LARGEST_UNIT_SIZE = 28 };
#else /* under sanitizers, the larger ones take minutes */
enum { KNOWN_PARTS_TESTED = 3, LARGEST_UNIT_SIZE = 22 };
#endif

/* The device as if it had the local memory of an NVIDIA card, and the least that is allowed. */
enum { USUAL, CRAMPED, DEVICE_SIZES };
static bt_device sized[DEVICE_SIZES];
static bt_colour_programs programs;
static bt_colour_program variants[BT_TEAMS * BT_TALLIES];
static size_t variant_count;

/* PoCL compiles again for each size of group, so each variant has one. */
static int compile_variants(void **state)
{
    (void)state;
    sized[USUAL] = sized[CRAMPED] = devices->list.devices[device_number];
    sized[USUAL].local_memory = bt_min(sized[USUAL].local_memory, 48 << 10);
    sized[CRAMPED].local_memory = BT_GPU_LEAST_LOCAL_MEMORY;
    programs = (bt_colour_programs){.device = sized};
    variant_count = 0;
    for (bt_team team = 0; team < BT_TEAMS; team++)
        for (bt_tally_method tally = 0; tally < BT_TALLIES && bt_team_suits(team, sized); tally++) {
            bt_variant variant = {team, tally,
                                  (size_t)BT_WARP << (team < BT_TEAM_ITEM) * (1 + tally)};
            bt_error error;
            bool compiled = bt_colour_programs_get(&programs, variant, &variants[variant_count],
                                                   &error) == BT_OK;
            print_message("%s: %s\n", bt_variant_name_of(variant).text,
                          compiled ? "compiled" : error.message);
            assert_true(compiled || team == BT_TEAM_BALLOT); /* PoCL 7 has only a part of that */
            variant_count += compiled;
        }
    return 0;
}

static int free_variants(void **state)
{
    (void)state;
    bt_colour_programs_close(&programs);
    return 0;
}

static bt_colour_plan plan;
static bt_colour_block block;
static bt_column_group group;

static void open_plan(const bt_queens *board)
{
    OK(bt_colour_plan_open(&plan, board, NULL));
}

static void open_empty_plan(int size)
{
    OK(bt_colour_plan_open_empty(&plan, size, NULL));
}

static bt_gpu_colour_limits usual_limits(void)
{
    bt_gpu_colour_limits limits;
    OK(bt_gpu_colour_limits_for(sized, MEMORY, &limits, NULL));
    return limits;
}

/* Few tables in a tile, short parts, small slices, and counters that wrap. */
static bt_gpu_colour_limits random_limits(bt_random *random)
{
    bt_gpu_colour_limits limits = usual_limits();
    size_t sets = (size_t)1 << bt_bits_count(plan.columns[BT_EVEN]);
    limits.tables = 32 * sets << bt_random_below(random, 8);
    limits.counters = 1 + (sets >> bt_random_below(random, 5));
    limits.tasks =
        (bt_task_sizes){.siblings = 1 + (uint32_t)bt_random_below(random, BT_SIBLINGS_MAX),
                        .nodes = (double)(sets << bt_random_below(random, 8)),
                        .tickets = 1U << bt_random_below(random, 9),
                        .bias = (uint8_t)(255 - bt_random_below(random, 4))};
    return limits;
}

static bt_gpu_colour_worker *worker_of(bt_colour_program program, bt_gpu_colour_limits limits)
{
    bt_gpu_colour_worker *worker;
    OK(bt_gpu_colour_worker_new(program, &plan, limits, NULL, &worker, NULL));
    return worker;
}

static uint64_t sum_block(bt_gpu_colour_worker *worker)
{
    bt_block_sum sum;
    bt_error error = {""};
    bt_status status = bt_gpu_colour_worker_sum(worker, &block, &sum, &error);
    assert_string_equal(error.message, "");
    OK(status);
    return (uint64_t)sum;
}

static uint64_t count_plan(bt_colour_program program, bt_gpu_colour_limits limits)
{
    bt_gpu_colour_worker *worker = worker_of(program, limits);
    uint64_t total = 0;
    for (uint64_t number = 0; number < plan.blocks; number++) {
        bt_colour_plan_block(&plan, number, &block);
        total += sum_block(worker);
    }
    bt_gpu_colour_worker_free(worker);
    return total;
}

static uint64_t on_device(bt_colour_program program, bt_gpu_colour_limits limits)
{
    bt_gpu_colour_worker *worker = worker_of(program, limits);
    uint64_t sum = sum_block(worker);
    bt_gpu_colour_worker_free(worker);
    return sum;
}

static uint64_t on_cpu(const bt_colour_plan *of, const bt_colour_block *some)
{
    const bt_kernel *kernel;
    bt_block_sum sum;
    OK(bt_kernel_find(NULL, &kernel, NULL));
    bt_colour_worker *worker =
        bt_colour_worker_new(of, kernel->colours, bt_colour_limits_for(of, MEMORY), NULL);
    OK(bt_colour_worker_sum(worker, some, &sum, NULL));
    bt_colour_worker_free(worker);
    return (uint64_t)sum;
}

/* A random block in which white has `queens` on the odd lines, cut down to a few lanes and sets. */
static void pick_block(bt_random *random, int queens, int lanes, size_t evens, size_t odds)
{
    const bt_column_group *first = plan.groups, *end = plan.groups + plan.group_count;
    while (first->of->queens[BT_ODD] != queens)
        first++;
    while (end[-1].of != first->of)
        end--;
    first += bt_random_below(random, (int)(end - first));
    bt_colour_plan_block_of_pair(
        &plan,
        first->first_pair + bt_random_next(random) % ((uint64_t)first->sets[0] * first->sets[1]),
        &block);
    group = *block.group;
    group.lanes = (int)bt_min((size_t)group.lanes, (size_t)lanes);
    group.odd_columns += block.group->lanes - group.lanes;
    block.group = &group;
    block.counts[BT_EVEN] = bt_min(block.counts[BT_EVEN], evens);
    block.counts[BT_ODD] = bt_min(block.counts[BT_ODD], odds);
}

/* Returns the sum, once every variant agrees with the CPU on it. */
static uint64_t all_agree(bt_gpu_colour_limits limits)
{
    uint64_t expected = on_cpu(&plan, &block);
    for (size_t i = 0; i < variant_count; i++)
        assert_int_equal(on_device(variants[i], limits), expected);
    return expected;
}

TEST(totals_are_the_published_ones)
{
    bt_random random = {1};
    for (int size = 2; size <= 14; size++) {
        open_empty_plan(size);
        for (size_t i = 0; i < variant_count; i++) {
            assert_int_equal(count_plan(variants[i], usual_limits()), KNOWN_ALL[size]);
            if (size <= 12)
                assert_int_equal(count_plan(variants[i], random_limits(&random)), KNOWN_ALL[size]);
        }
        bt_colour_plan_close(&plan);
    }
}

TEST(constrained_boards_agree_with_a_brute_force)
{
    bt_random random = {2};
    int solved = 0;
    for (int trial = 0; trial < 124; trial++) {
        bt_queens *board = random_board(&random, 2 + trial % 31, 10);
        bool infeasible = true;
        OK(bt_queens_is_infeasible(board, &infeasible, NULL));
        uint64_t expected = brute_force(board, NULL, NULL);
        if (!infeasible)
            open_plan(board);
        for (size_t i = 0; !infeasible && i < variant_count; i++)
            assert_int_equal(count_plan(variants[i], (size_t)trial % variant_count == i
                                                         ? random_limits(&random)
                                                         : usual_limits()),
                             expected);
        if (!infeasible)
            bt_colour_plan_close(&plan);
        solved += expected > 0;
        bt_queens_free(board);
    }
    assert_true(solved > 25);
}

TEST(whole_blocks_agree_with_the_cpu_under_any_limits)
{
    bt_random random = {3};
    int seen = 0;
    for (int trial = 0; trial < 12; trial++) {
        open_empty_plan(14 + trial / 2);
        bt_colour_plan_block(&plan, bt_random_next(&random) % plan.blocks, &block);
        seen += all_agree(trial % 2 && trial < 8 ? random_limits(&random) : usual_limits()) > 0;
        bt_colour_plan_close(&plan);
    }
    assert_true(seen > 8);
}

/* The classes that have most of the work, and one whose first class is more than a ticket. */
TEST(parts_of_large_blocks_agree_with_the_cpu)
{
    bt_random random = {4};
    int seen = 0;
    for (int size = 20; size <= 28; size++) {
        open_empty_plan(size);
        for (int queens = (size + 2) / 4; queens <= (size < 26 ? 8 : (size + 2) / 4); queens++) {
            pick_block(&random, queens, size < 24 ? 3 : 1, 4, size < 26 ? 3 : 2);
            seen += all_agree(size % 3 ? usual_limits()
                                       : bt_gpu_colour_limits_to_check(usual_limits(), &plan)) > 0;
        }
        bt_colour_plan_close(&plan);
    }
    assert_true(seen > 14);
}

/* A block is a unit. This takes the smallest that has any weight, among some of those in which the
 * colours have about as many queens. */
static void pick_small_unit(bt_random *random)
{
    uint64_t best = 0;
    size_t fewest = SIZE_MAX;
    for (int trial = 0; trial < 2000; trial++) {
        uint64_t number = bt_random_next(random) % plan.blocks;
        bt_colour_plan_block(&plan, number, &block);
        size_t pairs = block.counts[BT_EVEN] * block.counts[BT_ODD];
        const bt_line_set rows[] = {block.rows[BT_EVEN][0], block.rows[BT_ODD][0]};
        if (pairs < fewest && abs(4 * block.group->of->queens[BT_ODD] - plan.squares.size) <= 4 &&
            bt_colour_weight(&plan, rows, 0, block.group->odd_columns[0], false))
            best = number, fewest = pairs;
    }
    bt_colour_plan_block(&plan, best, &block);
}

TEST(whole_units_of_large_boards_agree_with_the_cpu)
{
    bt_random random = {9};
    for (int size = 20; size <= LARGEST_UNIT_SIZE; size++) {
        open_empty_plan(size);
        pick_small_unit(&random);
        if (size < 25 || getenv("BACKTRACK_EVERY_VARIANT"))
            assert_true(all_agree(usual_limits()) > 0);
        else
            assert_int_equal(
                on_device(variants[(size_t)(28 - size) % variant_count], usual_limits()),
                on_cpu(&plan, &block));
        bt_colour_plan_close(&plan);
    }
}

/* Their tables are in several parts, and the last board has 17 even columns with its mirror image.
 */
TEST(the_widest_boards_agree_with_the_cpu)
{
    bt_random random = {5};
    for (int size = 29; size <= 32; size++) {
        open_empty_plan(size);
        pick_block(&random, (size + 2) / 4, 1, 1, 1);
        bt_colour_program program = variants[(size_t)size % variant_count];
        uint64_t expected = on_cpu(&plan, &block);
        assert_true(expected > 0);
        assert_int_equal(on_device(program, usual_limits()), expected);
        bt_colour_plan_close(&plan);
    }
}

TEST(the_least_local_memory_is_enough)
{
    bt_random random = {6};
    bt_colour_program program = variants[variant_count - 1];
    program.device = &sized[CRAMPED];
    open_empty_plan(28);
    pick_block(&random, 7, 1, 2, 1);
    assert_int_equal(on_device(program, usual_limits()), on_cpu(&plan, &block));
    bt_colour_plan_close(&plan);
    for (size_t stacks = 1; stacks < BT_GPU_LINES; stacks++) {
        bt_launch launch =
            bt_colour_program_tally(&program, bt_colour_program_counters(&program), stacks);
        assert_in_range(launch.items, 1, program.variant.items);
        assert_in_range(launch.local_bytes, 1, program.device->local_memory);
    }
}

/* A team claims all the slots of a level that its stack can fill. Slot 0 is for those beyond it. */
static const char CLAIMING[] =
    "kernel void claim(volatile global uint *claims, uint room, uint first_group) {"
    "    for (uint i = team_lane(); i < 2 * team_size() - 1; i += team_size()) {"
    "        uint slot = team_start() + i;"
    "        atomic_inc(&claims[slot < team_level() && team_level() <= room ? 1 + slot : 0]);"
    "    }"
    "}";

static bt_program *compile_claiming(bt_team team)
{
    char *source;
    assert_true(asprintf(&source, "%s%s", bt_colours_source, CLAIMING) > 0);
    bt_program_spec spec = {.source = source, .buffers = 1, .kernels = {{"claim", 1}}};
    snprintf(spec.options, sizeof spec.options, "-cl-std=%s -D%s -DTALLY_LOOP",
             bt_team_language(team, sized), bt_team_macro(team));
    bt_program *program;
    bool too_large;
    OK(bt_program_new(sized, &spec, &program, &too_large, NULL));
    free(source);
    return program;
}

static void check_claims(bt_queue *queue, bt_colour_program program)
{
    uint32_t claims[1 + 2 * BT_VARIANT_ITEMS_MAX], all = 0;
    bt_launch tally = bt_colour_program_tally(&program, 0, 1);
    size_t room = (tally.local_bytes - sizeof(bt_group_memory)) / sizeof(bt_search_node);
    OK(bt_queue_reserve(queue, 0, sizeof claims, sizeof claims, NULL));
    OK(bt_queue_clear(queue, 0, sizeof claims, NULL));
    OK(bt_queue_launch(queue, (bt_launch){.items = tally.items, .numbers = {(uint32_t)room}}, 1,
                       NULL));
    OK(bt_queue_read(queue, 0, claims, sizeof claims, NULL));
    OK(bt_queue_wait(queue, NULL));
    for (size_t i = 0; i < BT_LENGTH(claims); all += claims[i++])
        assert_in_range(claims[i], 0, i > 0);
    assert_in_range(all, tally.items, room);
}

/* A CPU runs a group's sub-groups in turn, so its counts would be right even if they shared one. */
TEST(teams_do_not_share_a_stack)
{
    for (size_t i = 0; i < variant_count; i += BT_TALLIES) {
        bt_colour_program program = variants[i];
        bt_program *claiming = compile_claiming(program.variant.team);
        bt_queue *queue;
        OK(bt_queue_new(claiming, &queue, NULL));
        for (program.variant.items = BT_WARP; program.variant.items <= BT_VARIANT_ITEMS_MAX;
             program.variant.items += BT_WARP)
            check_claims(queue, program);
        bt_queue_free(queue);
        bt_program_free(claiming);
    }
}

TEST(a_term_has_the_weight_of_any_other_with_its_kinds_of_rows)
{
    bt_random random = {7};
    for (int size = 8; size <= 13; size++) {
        open_empty_plan(size);
        for (int trial = 0; trial < 20000; trial++) {
            bt_line_set columns = (bt_line_set)bt_random_next(&random) & plan.columns[BT_ODD],
                        rows[2][2];
            bool same = true, weightless = false;
            for (int parity = 0; parity < 2; parity++) {
                for (int i = 0; i < 2; i++)
                    rows[i][parity] = (bt_line_set)bt_random_next(&random) & plan.rows[parity];
                unsigned kind = bt_colour_row_kind(&plan, parity, rows[0][parity], columns);
                same &= kind == bt_colour_row_kind(&plan, parity, rows[1][parity], columns);
                weightless |= kind == 0;
            }
            unsigned rank = trial % 2 ? bt_colour_rank(&plan, BT_ODD, columns) : 0;
            unsigned weight = bt_colour_weight(&plan, rows[0], rank, columns, false);
            assert_true(!weightless || weight == 0);
            assert_true(!same || weight == bt_colour_weight(&plan, rows[1], rank, columns, false));
        }
        bt_colour_plan_close(&plan);
    }
}

TEST(siblings_cover_a_family_once_and_mostly_in_threes_or_fours)
{
    bt_line_order outwards = bt_line_order_of(0x3fff, BT_EVEN, 28);
    bt_line_set family[BT_FAMILY_MAX];
    bt_siblings siblings[BT_FAMILY_MAX];
    int covered[BT_FAMILY_MAX] = {0};
    size_t count = 0;
    for (bt_line_set outer = 0; outer < 1024; outer++)
        if (bt_bits_count(outer) == 5)
            family[count++] = (outer & 31) | 0xc0 | outer >> 5 << 9;
    uint32_t found = bt_siblings_find(&outwards, family, count, BT_SIBLINGS_MAX, siblings);
    assert_in_range(found, count / 4, count / 3);
    for (const bt_siblings *at = siblings; at < siblings + found; at++)
        for (uint32_t i = 0; i < at->count; i++) {
            bt_line_set rows = 1U << at->last_rows[i];
            for (int level = 0; level < 6; level++)
                rows |= 1U << (at->prefix >> 4 * level & 15);
            assert_int_equal(rows, family[at->sets[i]]);
            covered[at->sets[i]]++;
        }
    for (size_t i = 0; i < count; i++)
        assert_int_equal(covered[i], 1);
}

TEST(the_known_parts_have_the_sums_of_the_cpu)
{
    static bt_known_part part;
    for (size_t number = 0; number < KNOWN_PARTS_TESTED; number++) {
        OK(bt_known_part_open(&part, number, NULL));
        assert_int_equal(on_cpu(&part.plan, &part.block), part.sum);
        bt_colour_plan_close(&part.plan);
    }
}

static bt_status note_result(void *context, uint64_t unit, const bt_count *result, double seconds,
                             bt_error *error)
{
    (void)seconds, (void)error;
    ((uint64_t *)context)[unit] = value_of(result);
    return BT_OK;
}

TEST(units_are_those_of_the_cpu_on_every_engine_of_both_schemes)
{
    enum { MOST = 200 };
    bt_queens *board = empty_board(12);
    bt_run *run = run_on(1);
    uint64_t results[2][4][MOST] = {{{0}}};
    OK(bt_devices_enlist(devices, device_number, NULL));
    for (size_t trial = 0; trial < 8; trial++) {
        size_t scheme = trial / 4, way = trial % 4;
        bt_queens_options options = {.unique = true,
                                     .devices = way ? devices : NULL,
                                     .with_cpus = way == 3,
                                     .scheme = scheme ? "colours" : NULL};
        bt_units *units;
        OK(bt_queens_units(board, &options, 40, run, &units, NULL));
        assert_in_range(bt_units_number(units), scheme ? 10 : 40, MOST);
        assert_int_equal(way > 0, strncmp(bt_units_engine(units, 0), "opencl", 6) == 0);
        assert_int_equal(bt_units_workers(units, run) % BT_GPU_WORKERS_PER_DEVICE, way % 3 == 0);
        OK(bt_units_count(units, way == 2,
                          &(bt_dispatch){results[scheme][way], NULL, .done = note_result}, run,
                          NULL, NULL));
        assert_memory_equal(results[scheme][way], results[scheme][0], sizeof **results);
        bt_units_free(units);
    }
    bt_run_free(run);
    bt_queens_free(board);
}

/* Every path of both kernels: classes of no queen and of one, full batches on every level, slices,
 * parts, counters that wrap, and a search below a ticket. */
TEST(a_little_of_everything_agrees_with_the_cpu)
{
    bt_random random = {8};
    open_empty_plan(5);
    for (size_t i = 0; i < variant_count; i++)
        assert_int_equal(count_plan(variants[i], usual_limits()), KNOWN_ALL[5]);
    bt_colour_plan_close(&plan);

    open_empty_plan(18);
    bt_gpu_colour_limits limits = bt_gpu_colour_limits_to_check(usual_limits(), &plan);
    limits.tasks.siblings = BT_SIBLINGS_MAX;
    pick_block(&random, 5, 1, 5, 1);
    assert_true(all_agree(limits));
    limits.tasks.nodes = 2000;
    pick_block(&random, 6, 1, 2, 1);
    all_agree(limits);
    bt_colour_plan_close(&plan);

    open_empty_plan(17);
    pick_block(&random, 8, 1, 1, 1);
    assert_int_equal(on_device(variants[variant_count - 1], usual_limits()), on_cpu(&plan, &block));
    bt_colour_plan_close(&plan);
}

static int run_on_device(bool light)
{
    const struct CMUnitTest few[] = {cmocka_unit_test(a_little_of_everything_agrees_with_the_cpu)};
    const struct CMUnitTest all[] = {
        cmocka_unit_test(totals_are_the_published_ones),
        cmocka_unit_test(constrained_boards_agree_with_a_brute_force),
        cmocka_unit_test(whole_blocks_agree_with_the_cpu_under_any_limits),
        cmocka_unit_test(parts_of_large_blocks_agree_with_the_cpu),
        cmocka_unit_test(whole_units_of_large_boards_agree_with_the_cpu),
        cmocka_unit_test(the_widest_boards_agree_with_the_cpu),
        cmocka_unit_test(the_least_local_memory_is_enough),
        cmocka_unit_test(teams_do_not_share_a_stack),
        cmocka_unit_test(a_term_has_the_weight_of_any_other_with_its_kinds_of_rows),
        cmocka_unit_test(siblings_cover_a_family_once_and_mostly_in_threes_or_fours),
        cmocka_unit_test(the_known_parts_have_the_sums_of_the_cpu),
        cmocka_unit_test(units_are_those_of_the_cpu_on_every_engine_of_both_schemes),
    };
    return light ? cmocka_run_group_tests(few, compile_variants, free_variants)
                 : cmocka_run_group_tests(all, compile_variants, free_variants);
}

int main(int argc, char **argv)
{
    return run_on_every_device(argc, argv, run_on_device);
}
