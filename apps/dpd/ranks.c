/* The processes of a run. This is the only file that knows MPI; DPD_MPI says that it is there. */
#include "dpd/ranks.h"

#include <limits.h>
#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

static int count = 1, mine, mine_on_node;

/* The first of these variables that is set, or else the default. */
static long launcher_says(const char *const *names, long otherwise)
{
    for (; *names; names++)
        if (getenv(*names))
            return strtol(getenv(*names), NULL, 10);
    return otherwise;
}

/* By Open MPI's mpirun, MPICH's, or Slurm's srun. 0 if by none. */
static long processes_launched(void)
{
    return launcher_says(
        (const char *[]){"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", NULL}, 0);
}

int ranks_count(void)
{
    return count;
}

int ranks_mine(void)
{
    return mine;
}

int ranks_mine_on_node(void)
{
    return mine_on_node;
}

bool ranks_is_first(void)
{
    return mine == 0;
}

void ranks_fail(const char *format, ...)
{
    char message[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (ranks_is_first())
        app_note("%s", message);
    exit(ranks_finish(APP_FAILED));
}

#ifdef DPD_MPI

#include <mpi.h>

enum { RELEASED = -1, MOST_PEERS = 26, TAG_EXCHANGE = 1, TAG_GATHER = 2 };

static bool running, holding;
static int posted;
static MPI_Request sends[MOST_PEERS];
static MPI_Message arrivals[MOST_PEERS];
static int arrival_words[MOST_PEERS];

static void tell_others(int status)
{
    holding = false;
    MPI_Bcast(&status, 1, MPI_INT, 0, MPI_COMM_WORLD);
}

/* A rank that ends by itself must not leave the others waiting. */
static void leave(int status, void *unused)
{
    (void)unused;
    output_abandon();
    if (holding) {
        tell_others(status);
        ranks_finish(status);
    } else if (running) {
        MPI_Abort(MPI_COMM_WORLD, status);
    }
}

/* The ranks of a node share its cores, unless the user says how many threads each has. */
static void share_node(void)
{
    MPI_Comm node;
    int neighbours;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, mine, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &mine_on_node);
    MPI_Comm_size(node, &neighbours);
    cpu_set_t cores = {0};
    sched_getaffinity(0, sizeof cores, &cores);
    MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, node);
    MPI_Comm_free(&node);
    char *threads =
        app_format("%d", CPU_COUNT(&cores) > neighbours ? CPU_COUNT(&cores) / neighbours : 1);
    setenv("HEDDLE_THREADS", threads, 0);
    free(threads);
}

void ranks_start(void)
{
    long launched = processes_launched();
    if (launched <= 1 && !getenv("PMIX_RANK"))
        return;
    int provided, status;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    MPI_Comm_rank(MPI_COMM_WORLD, &mine);
    running = true;
    on_exit(leave, NULL);
    if (launched > 1 && count == 1)
        ranks_fail("%ld processes were started, but MPI sees each alone; use the launcher of the "
                   "MPI that this program was built with",
                   launched);
    share_node();
    holding = ranks_is_first();
    if (holding)
        return;
    MPI_Bcast(&status, 1, MPI_INT, 0, MPI_COMM_WORLD);
    if (status != RELEASED)
        exit(ranks_finish(status));
}

void ranks_release(void)
{
    if (holding)
        tell_others(RELEASED);
}

int ranks_finish(int status)
{
    if (running)
        MPI_Finalize();
    running = false;
    return status;
}

void ranks_sum(double *values, int size)
{
    if (count > 1)
        MPI_Allreduce(MPI_IN_PLACE, values, size, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

void ranks_max(double *values, int size)
{
    if (count > 1)
        MPI_Allreduce(MPI_IN_PLACE, values, size, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

void ranks_broadcast(void *data, size_t bytes)
{
    if (count > 1)
        MPI_Bcast(data, (int)bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
}

void ranks_send_to_first(const void *data, size_t bytes)
{
    MPI_Ssend(data, (int)bytes, MPI_BYTE, 0, TAG_GATHER, MPI_COMM_WORLD);
}

size_t ranks_receive(int rank, void *data, size_t room)
{
    MPI_Status status;
    int bytes;
    MPI_Recv(data, (int)room, MPI_BYTE, rank, TAG_GATHER, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    return bytes;
}

size_t ranks_post(const Message *messages, int size)
{
    for (posted = 0; posted < size; posted++) {
        const Message *message = &messages[posted];
        if (message->bytes / 4 > INT_MAX)
            app_fail("a message between two ranks is over 8 GB; use more ranks");
        MPI_Isend(message->data, (int)(message->bytes / 4), MPI_UINT32_T, message->peer,
                  TAG_EXCHANGE, MPI_COMM_WORLD, &sends[posted]);
    }
    size_t bytes = 0;
    for (int i = 0; i < size; i++) {
        MPI_Status status;
        MPI_Mprobe(messages[i].peer, TAG_EXCHANGE, MPI_COMM_WORLD, &arrivals[i], &status);
        MPI_Get_count(&status, MPI_UINT32_T, &arrival_words[i]);
        bytes += 4 * (size_t)arrival_words[i];
    }
    return bytes;
}

void ranks_collect(void *data)
{
    MPI_Request receipts[MOST_PEERS];
    MPI_Status statuses[MOST_PEERS];
    char *next = data;
    for (int i = 0; i < posted; next += 4 * (size_t)arrival_words[i++])
        MPI_Imrecv(next, arrival_words[i], MPI_UINT32_T, &arrivals[i], &receipts[i]);
    MPI_Waitall(posted, receipts, statuses);
    MPI_Waitall(posted, sends, statuses);
}

#else

/* One rank is its own sum, and has no peers. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

void ranks_start(void)
{
    if (processes_launched() <= 1)
        return;
    if (launcher_says((const char *[]){"OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID", NULL},
                      0))
        sleep(1); /* so that the launcher does not end the first rank before it has spoken */
    else
        app_note("this program was built without MPI, so %ld processes would each run the whole "
                 "case. Install MPI (Debian's mpi-default-dev) and build again, or start only one.",
                 processes_launched());
    exit(APP_FAILED);
}

void ranks_release(void)
{
}

int ranks_finish(int status)
{
    return status;
}

void ranks_sum(double *values, int size)
{
}

void ranks_max(double *values, int size)
{
}

void ranks_broadcast(void *data, size_t bytes)
{
}

void ranks_send_to_first(const void *data, size_t bytes)
{
    abort();
}

size_t ranks_receive(int rank, void *data, size_t room)
{
    abort();
}

size_t ranks_post(const Message *messages, int size)
{
    abort();
}

void ranks_collect(void *data)
{
    abort();
}

// NOLINTEND(misc-unused-parameters)
#endif
