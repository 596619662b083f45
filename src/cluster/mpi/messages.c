/* The transport between ranks, which makes every call to MPI. A blocking receive spins, which would
 * take a core from the count, so this polls and sleeps. An error within MPI aborts the job, and the
 * same command then resumes it. */
#include "cluster/mpi/messages.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/machine.h"

#include <assert.h>
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum { SLEEP_NANOSECONDS = 1000000, PROBE_TRIES = 3, TESTS_PER_SLEEP = 100, EXIT_FAILED = 2 };

static struct {
    int rank, ranks;
    int neighbours, sharers; /* the ranks on this machine, and those of them with the same CPUs */
    char *content;
    size_t capacity;
    double clock;
    bool broken;
    int silent; /* the rank that broke it */
} transport;

static int count_with_the_same_cpus(MPI_Comm machine)
{
    cpu_set_t cpus;
    MPI_Comm sharing;
    int count;
    CPU_ZERO(&cpus);
    sched_getaffinity(0, sizeof cpus, &cpus);
    MPI_Comm_split(machine, (int)(bt_hash_bytes(&cpus, sizeof cpus) >> 33), 0, &sharing);
    MPI_Comm_size(sharing, &count);
    MPI_Comm_free(&sharing);
    return count;
}

/* Under the launcher of another MPI, each process would take itself for the only one. */
static bt_status check_launcher(bt_error *error)
{
    static const char *const SIZES[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                                        "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; transport.ranks == 1 && i < BT_LENGTH(SIZES); i++) {
        const char *size = getenv(SIZES[i]);
        if (size && strtol(size, NULL, 10) > 1)
            return bt_fail(
                error, BT_BAD_INPUT,
                "the launcher started %.20s processes (%s), but MPI sees only one; use the "
                "mpirun of the MPI that backtrack-mpi was built with, or the right "
                "srun --mpi",
                size, SIZES[i]);
        if (size)
            break;
    }
    return BT_OK;
}

bt_status cluster_start(int *argc, char ***argv, bt_error *error)
{
    int level;
    MPI_Comm machine;
    MPI_Init_thread(argc, argv, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &transport.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &transport.ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &transport.neighbours);
    transport.sharers = count_with_the_same_cpus(machine);
    MPI_Comm_free(&machine);
    if (level < MPI_THREAD_SERIALIZED)
        return bt_fail(error, BT_SYSTEM_ERROR,
                       "this MPI does not support threads; use one that has MPI_THREAD_SERIALIZED");
    return check_launcher(error);
}

int messages_ranks(void)
{
    return transport.ranks;
}

bool cluster_leads(void)
{
    return transport.rank == LEADER;
}

bool cluster_has_followers(void)
{
    return transport.ranks > 1;
}

void cluster_share_machine(unsigned *threads, size_t *memory)
{
    *threads = (unsigned)bt_max(*threads / (unsigned)transport.sharers, 1);
    *memory /= (size_t)transport.neighbours;
}

void messages_sleep(void)
{
    nanosleep(&(struct timespec){.tv_nsec = SLEEP_NANOSECONDS}, NULL);
}

static void sleep_on_clock(void)
{
    double before = bt_machine_seconds();
    messages_sleep();
    double slept = bt_machine_seconds() - before;
    transport.clock += slept < 0.1 ? slept : 0.1;
}

/* A large message goes only as fast as the other rank takes part. One that is given up stays with
 * MPI until the job is aborted, and no further call is made that could touch it. */
static bool complete(MPI_Request *request, int rank)
{
    int done = 0;
    for (double begun = transport.clock; transport.clock < begun + SILENT_SECONDS; sleep_on_clock())
        for (int i = 0; i < TESTS_PER_SLEEP; i++)
            if (MPI_Test(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done)
                return true;
    messages_fail_silent(rank, NULL);
    return false;
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test completes. */
void messages_send(int rank, message_kind kind, const void *content, size_t length)
{
    assert(rank >= 0 && rank < transport.ranks && rank != transport.rank);
    assert((rank == LEADER) == (kind <= GOODBYE));
    MPI_Request request;
    if (transport.broken)
        return;
    MPI_Isend(content, (int)length, MPI_BYTE, rank, (int)kind, MPI_COMM_WORLD, &request);
    complete(&request, rank);
}

static bool take(const MPI_Status *envelope, int length)
{
    MPI_Request request;
    MPI_Irecv(transport.content, length, MPI_BYTE, envelope->MPI_SOURCE, envelope->MPI_TAG,
              MPI_COMM_WORLD, &request);
    return complete(&request, envelope->MPI_SOURCE);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

/* One probe may only make MPI progress without showing the message, so there are several. */
static bool probe(MPI_Status *envelope)
{
    int found = 0;
    for (int i = 0; i < PROBE_TRIES && !found; i++)
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, envelope);
    return found;
}

bool messages_receive(message *received)
{
    MPI_Status envelope;
    int length;
    if (transport.broken || !probe(&envelope)) {
        sleep_on_clock();
        return false;
    }
    MPI_Get_count(&envelope, MPI_BYTE, &length);
    if (BT_RESERVE(transport.content, transport.capacity, (size_t)length + 1, NULL) != BT_OK)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILED);
    if (!take(&envelope, length))
        return false;
    transport.content[length] = '\0';
    *received = (message){(message_kind)envelope.MPI_TAG, envelope.MPI_SOURCE, (size_t)length,
                          transport.content};
    return true;
}

double messages_clock(void)
{
    return transport.clock;
}

bt_status messages_fail_silent(int rank, bt_error *error)
{
    transport.broken = true;
    transport.silent = rank;
    return messages_check(error);
}

bt_status messages_check(bt_error *error)
{
    if (!transport.broken)
        return BT_OK;
    return bt_fail(error, BT_SYSTEM_ERROR,
                   "rank %d has been silent for %d s, and is taken for dead; run the same command "
                   "again",
                   transport.silent, SILENT_SECONDS);
}

void messages_close(void)
{
    if (transport.broken)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILED);
    free(transport.content);
    MPI_Finalize();
}
