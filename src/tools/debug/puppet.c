/* The puppet's thread, and the moves that take it from one place to another. */
#include "tools/debug/puppet.h"

#include "support/diagnostic.h"
#include "tools/debug/board.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>

/* The first is the name of the outermost frame in a backtrace. */
__asm__(MIRROR_DRIVER_CODE("heddle_launch", "heddle_launch_site", "heddle_drop"));
__attribute__((visibility("hidden"))) void heddle_launch(const MirrorMove *(*ask)(int));
__attribute__((visibility("hidden"))) extern const char heddle_launch_site[], heddle_drop[];

static struct {
    sem_t go, done;
    uint32_t depth;

    /* The present order: leave `drops` frames, enter frames[depth..], then take the last move. */
    uint32_t drops, wanted_depth;
    const Frame *frames;
    MirrorMove last;
    bool has_last, answers;
} puppet;

__attribute__((noinline)) void heddle_debug_answered(void)
{
    __asm__ volatile("" ::: "memory");
}

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0) /* gdb interrupts it */
        ;
}

static const MirrorMove *next_move(int is_entering)
{
    static MirrorMove move;
    while (!puppet.has_last) {
        if (is_entering) {
            diagnostic_say("gdb cannot call a device function");
            raise(SIGABRT);
        }
        sem_post(&puppet.done);
        wait_for(&puppet.go);
    }
    if (puppet.drops) {
        puppet.drops--;
        move = (MirrorMove){.target = heddle_drop};
    } else if (puppet.depth < puppet.wanted_depth) {
        const Frame *callee = &puppet.frames[puppet.depth];
        const char *site = puppet.depth++ ? callee[-1].site : heddle_launch_site;
        move =
            (MirrorMove){site + MIRROR_CALL, (uintptr_t)callee->function->entry, callee->variables};
    } else {
        move = puppet.last;
        puppet.has_last = false;
        if (puppet.answers)
            heddle_debug_answered();
    }
    return &move;
}

static void *walk(void *unused)
{
    sigset_t signals; /* the program's are for its own threads */
    sigfillset(&signals);
    sigdelset(&signals, SIGTRAP);
    sigdelset(&signals, SIGABRT);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    pthread_setname_np(pthread_self(), "CUDA");
    heddle_launch(next_move);
    return unused;
}

static bool has_started(void)
{
    static bool tried, started;
    if (tried)
        return started;
    pthread_t thread;
    tried = true;
    sem_init(&puppet.go, 0, 0);
    sem_init(&puppet.done, 0, 0);
    started = pthread_create(&thread, NULL, walk, NULL) == 0;
    if (started)
        wait_for(&puppet.done);
    else
        diagnostic_say("cannot start a thread, so gdb will not stop in device code");
    return started;
}

static void give_order(const Frame *frames, uint32_t depth, MirrorMove last, bool answers)
{
    if (!has_started())
        return;
    puppet.frames = frames;
    puppet.wanted_depth = depth;
    puppet.last = last;
    puppet.has_last = true;
    puppet.answers = answers;
    sem_post(&puppet.go);
    wait_for(&puppet.done);
}

static const char *innermost(const Frame *frames, uint32_t depth)
{
    return depth ? frames[depth - 1].site : heddle_launch_site;
}

static void start_again(void)
{
    puppet.drops = puppet.depth;
    puppet.depth = 0;
}

void puppet_become(const Frame *frames, uint32_t depth, unsigned place)
{
    start_again();
    give_order(frames, depth, (MirrorMove){.target = innermost(frames, depth) + place}, false);
}

void puppet_answer(const Frame *frames, uint32_t depth)
{
    const char *rest = innermost(frames, depth) + MIRROR_REST;
    heddle_debug_board.rest = (uintptr_t)rest;
    start_again();
    give_order(frames, depth, (MirrorMove){.target = rest}, true);
}

void puppet_advance(const Frame *frames, uint32_t depth)
{
    give_order(frames, depth, (MirrorMove){.target = innermost(frames, depth) + MIRROR_LINE},
               false);
}

void puppet_return(const char *exit, uint64_t result)
{
    puppet.depth--;
    give_order(NULL, 0, (MirrorMove){.target = exit, .value = result}, false);
}

/* gdb gets past a call by a breakpoint at the address that it returns to. */
bool puppet_is_awaited(const Frame *frames, uint32_t depth)
{
    bool is_awaited = mirror_has_breakpoint(innermost(frames, depth) + MIRROR_ASKED);
    for (uint32_t i = 0; i < depth; i++)
        is_awaited |= mirror_has_breakpoint(innermost(frames, i) + MIRROR_CALLED);
    return is_awaited;
}
