/* All calls to MPI. Its blocking receive spins, which would take a core from the count, so the post
 * polls and sleeps. An error within MPI aborts the job, and the same command then resumes it. */
#include "cluster/mpi/post.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/machine.h"

#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum { NAP_NANOSECONDS = 1000000, LOOKS = 3, EXIT_FAILED = 2 };

static struct {
    int rank, ranks;
    int neighbours, sharers; /* the ranks on this machine, and those of them with the same CPUs */
    char *content;
    size_t capacity;
    double clock;
    bool broken;
} post;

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

bt_status cluster_start(int *argc, char ***argv, bt_error *error)
{
    int level;
    MPI_Comm machine;
    MPI_Init_thread(argc, argv, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &post.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &post.ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &post.neighbours);
    post.sharers = count_with_the_same_cpus(machine);
    MPI_Comm_free(&machine);
    if (level < MPI_THREAD_SERIALIZED)
        return bt_fail(error, BT_SYSTEM_ERROR,
                       "this MPI does not support threads; use one that has MPI_THREAD_SERIALIZED");
    return BT_OK;
}

int post_ranks(void)
{
    return post.ranks;
}

bool cluster_leads(void)
{
    return post.rank == LEADER;
}

bool cluster_has_followers(void)
{
    return post.ranks > 1;
}

void cluster_share_machine(unsigned *threads, size_t *memory)
{
    *threads = (unsigned)bt_max(*threads / (unsigned)post.sharers, 1);
    *memory /= (size_t)post.neighbours;
}

void post_send(int rank, letter_kind kind, const void *content, size_t length)
{
    MPI_Send(content, (int)length, MPI_BYTE, rank, (int)kind, MPI_COMM_WORLD);
}

void post_nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
}

/* A look may only bring a letter nearer, so it takes several. */
static bool look(MPI_Status *envelope)
{
    int found = 0;
    for (int i = 0; i < LOOKS && !found; i++)
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, envelope);
    return found;
}

bool post_receive(letter *received)
{
    MPI_Status envelope;
    int length;
    if (!look(&envelope)) {
        double before = bt_machine_seconds();
        post_nap();
        double slept = bt_machine_seconds() - before;
        post.clock += slept < 0.1 ? slept : 0.1;
        return false;
    }
    MPI_Get_count(&envelope, MPI_BYTE, &length);
    if (BT_RESERVE(post.content, post.capacity, (size_t)length + 1, NULL) != BT_OK)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILED);
    MPI_Recv(post.content, length, MPI_BYTE, envelope.MPI_SOURCE, envelope.MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    post.content[length] = '\0';
    *received =
        (letter){(letter_kind)envelope.MPI_TAG, envelope.MPI_SOURCE, (size_t)length, post.content};
    return true;
}

double post_clock(void)
{
    return post.clock;
}

bt_status post_fail_silent(int rank, bt_error *error)
{
    post.broken = true;
    return bt_fail(error, BT_SYSTEM_ERROR,
                   "rank %d has been silent for %d s, and is taken for dead; run the same command "
                   "again",
                   rank, SILENT_SECONDS);
}

bool post_is_broken(void)
{
    return post.broken;
}

void cluster_leave(bt_status status, const bt_error *error)
{
    if (!cluster_leads() && !post.broken)
        follower_leave(status, error);
}

void cluster_finish(void)
{
    if (cluster_leads())
        leader_dismiss();
    if (post.broken)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILED);
    free(post.content);
    MPI_Finalize();
}
