/* The differential fuzzer's command line. docs/testing.md tells how to use it. */
#include "draft.h"
#include "support/file.h"
#include "worker.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char usage[] =
    "usage: fuzz [options] [CASE.ptx...]\n"
    "Compares the interpreter with vector code, on random kernels or on saved cases.\n"
    "  --seed N       the first seed (1)\n"
    "  --count N      how many kernels (100)\n"
    "  --jobs N       how many at once (1)\n"
    "  --size N       about this many statements in a kernel, not 3 to 30\n"
    "  --width N      this gang width, not a random one\n"
    "  --target NAME  this target, not a random one\n"
    "  --driver FILE  compare with this CUDA driver (libcuda.so.1), not with vector code\n"
    "  --unoptimised  tell that driver not to optimise\n"
    "  --strict       a declined kernel is a failure\n"
    "  --failures N   stop after this many (5)\n"
    "  --shrink N     seconds to spend on making each failure small (60)\n"
    "  --timeout N    seconds after which a case hangs (60)\n"
    "  --save FOLDER  where failures go (.)\n"
    "  --counts       tell how often each construct occurred\n"
    "  --print        print the first seed's case, and run nothing\n";

enum { DECLINES_SHOWN = 5, LEAST_PERCENT_RUN = 90 };

typedef struct {
    uint64_t seed, count, jobs, size, width, failures, shrink, timeout;
    const char *target, *driver, *save;
    bool unoptimised, strict, counts, print;
} Options;

/* Shared by the jobs. */
typedef struct {
    atomic_ullong started, passed, declined, failed;
    atomic_ullong kernels[CONSTRUCT_COUNT], uses[CONSTRUCT_COUNT];
} Tally;

static const char *const verdict_names[] = {
    [VERDICT_AGREES] = "agrees",
    [VERDICT_DECLINED] = "is declined",
    [VERDICT_DIFFERS] = "differs",
    [VERDICT_FAULTS] = "faults",
    [VERDICT_CRASHES] = "crashes",
    [VERDICT_HANGS] = "hangs",
    [VERDICT_NO_REFERENCE] = "fails in the reader or interpreter",
};

static bool machine_runs(const char *target)
{
    if (strcmp(target, "x86-64-v4") == 0)
        return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq");
    return strcmp(target, "x86-64-v3") != 0 || __builtin_cpu_supports("avx2");
}

static void apply_options(const Options *options, FuzzLaunch *launch)
{
    const char *target = options->target;
    if (!target && !machine_runs(launch->target))
        target = machine_runs("x86-64-v3") ? "x86-64-v3" : "x86-64";
    if (target)
        snprintf(launch->target, sizeof launch->target, "%s", target);
    if (options->width)
        launch->gang_width = (uint32_t)options->width;
}

static FuzzWorker make_worker(const Options *options)
{
    return (FuzzWorker){.driver = options->driver,
                        .unoptimised = options->unoptimised,
                        .timeout = (unsigned)options->timeout,
                        .desk = fuzz_shared_memory(sizeof(FuzzDesk))};
}

/* Returns whether it counts as a failure. */
static bool record(const Options *options, Tally *tally, const char *name, Verdict verdict,
                   const FuzzDesk *desk)
{
    bool fails = verdict > VERDICT_DECLINED || (verdict == VERDICT_DECLINED && options->strict);
    if (fails)
        tally->failed++;
    else if (verdict == VERDICT_AGREES)
        tally->passed++;
    if (fails || (verdict == VERDICT_DECLINED && tally->declined++ < DECLINES_SHOWN))
        printf("%s (width %u, %s) %s: %s\n", name, desk->test.launch.gang_width,
               desk->test.launch.target, verdict_names[verdict], desk->why.text);
    return fails;
}

typedef struct {
    FuzzWorker *worker;
    Verdict verdict;
    time_t deadline;
    Diagnostic why;
} Failure;

static bool still_fails(void *context)
{
    Failure *failure = context;
    if (time(NULL) >= failure->deadline || fuzz_judge(failure->worker) != failure->verdict)
        return false;
    failure->why = failure->worker->desk->why;
    return true;
}

static void shrink_and_save(const Options *options, FuzzWorker *worker, FuzzDraft *draft,
                            Verdict verdict)
{
    FuzzCase *test = &worker->desk->test;
    Failure failure = {worker, verdict, time(NULL) + (time_t)options->shrink, worker->desk->why};
    if (options->shrink)
        fuzz_shrink(draft, test, still_fails, &failure);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/fuzz-%" PRIu64 ".ptx", options->save, test->launch.seed);
    FILE *file = file_make_folders(options->save, 0777) ? fopen(path, "w") : NULL;
    if (file)
        fuzz_case_print(file, test);
    if (!file || fclose(file) != 0) {
        perror(path);
        return;
    }
    unsigned lines = 1;
    for (const char *at = test->text; *at; at++)
        lines += *at == '\n';
    printf("  saved %s (%u lines): %s\n", path, lines, failure.why.text);
}

static void run_job(const Options *options, Tally *tally)
{
    FuzzWorker worker = make_worker(options);
    for (uint64_t index;
         tally->failed < options->failures && (index = tally->started++) < options->count;) {
        FuzzDraft draft = fuzz_generate(options->seed + index, (unsigned)options->size);
        apply_options(options, &draft.launch);
        fuzz_draft_finish(&draft, &worker.desk->test);
        Verdict verdict = fuzz_judge(&worker);
        for (unsigned i = 0; i < CONSTRUCT_COUNT && verdict != VERDICT_DECLINED; i++) {
            tally->kernels[i] += draft.counts[i] != 0;
            tally->uses[i] += draft.counts[i];
        }
        if (record(options, tally, arena_format(draft.arena, "seed %" PRIu64, draft.launch.seed),
                   verdict, worker.desk))
            shrink_and_save(options, &worker, &draft, verdict);
        arena_destroy(draft.arena);
    }
    fuzz_worker_stop(&worker);
}

static void run_jobs(const Options *options, Tally *tally)
{
    for (uint64_t job = 1; job < options->jobs; job++)
        if (fork() == 0) {
            run_job(options, tally);
            exit(0);
        }
    run_job(options, tally);
    for (int status; wait(&status) > 0;)
        tally->failed += status != 0;
}

static void replay(const Options *options, Tally *tally, char **paths)
{
    FuzzWorker worker = make_worker(options);
    for (; *paths; paths++) {
        Diagnostic why;
        if (!fuzz_case_read(&worker.desk->test, *paths, &why)) {
            puts(why.text);
            tally->failed++;
            continue;
        }
        apply_options(options, &worker.desk->test.launch);
        record(options, tally, *paths, fuzz_judge(&worker), worker.desk);
    }
    fuzz_worker_stop(&worker);
}

static int summarise(const Options *options, Tally *tally)
{
    static const char *const names[] = {
#define STATEMENT(name, text, weight, families, level) text,
#define DETAIL(name, text) text,
#include "constructs.def"
#undef STATEMENT
#undef DETAIL
    };
    if (options->counts)
        printf("%-34s %8s %8s\n", "In the kernels that ran", "kernels", "times");
    for (unsigned i = 0; options->counts && i < CONSTRUCT_COUNT; i++)
        printf("%-34s %8llu %8llu\n", names[i], tally->kernels[i] + 0, tally->uses[i] + 0);
    unsigned long long declined = tally->declined, ran = tally->passed + tally->failed;
    printf("%llu of %llu kernels declined\n", declined, ran + declined);
    if (ran * 100 < (ran + declined) * LEAST_PERCENT_RUN) {
        printf("that is a failure: %d%% must run\n", LEAST_PERCENT_RUN);
        tally->failed++;
    }
    printf("%llu passed, %llu failed\n", tally->passed + 0, tally->failed + 0);
    return tally->failed != 0;
}

static bool parse_number(const char *text, uint64_t *number)
{
    char *end;
    *number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end)
        fprintf(stderr, "fuzz: '%s' is not a number\n", text);
    return *text >= '0' && *text <= '9' && !*end;
}

static bool parse_options(int count, char **arguments, Options *options)
{
    const struct {
        const char *name;
        uint64_t *number;
        const char **text;
        bool *flag;
    } rows[] = {
        {"seed", .number = &options->seed},
        {"count", .number = &options->count},
        {"jobs", .number = &options->jobs},
        {"width", .number = &options->width},
        {"failures", .number = &options->failures},
        {"shrink", .number = &options->shrink},
        {"timeout", .number = &options->timeout},
        {"target", .text = &options->target},
        {"driver", .text = &options->driver},
        {"save", .text = &options->save},
        {"strict", .flag = &options->strict},
        {"counts", .flag = &options->counts},
        {"print", .flag = &options->print},
        {"size", .number = &options->size},
        {"unoptimised", .flag = &options->unoptimised},
    };
    struct option known[sizeof rows / sizeof *rows + 1] = {0};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        known[i] = (struct option){rows[i].name, rows[i].flag ? no_argument : required_argument,
                                   NULL, (int)i};
    for (int row; (row = getopt_long(count, arguments, "", known, NULL)) != -1;) {
        if (row == '?' || (rows[row].number && !parse_number(optarg, rows[row].number)))
            return false;
        if (rows[row].text)
            *rows[row].text = optarg;
        if (rows[row].flag)
            *rows[row].flag = true;
    }
    return true;
}

static void print_case(const Options *options)
{
    static FuzzCase test;
    FuzzDraft draft = fuzz_generate(options->seed, (unsigned)options->size);
    apply_options(options, &draft.launch);
    fuzz_draft_finish(&draft, &test);
    fuzz_case_print(stdout, &test);
    arena_destroy(draft.arena);
}

int main(int count, char **arguments)
{
    Options options = {.seed = 1,
                       .count = 100,
                       .jobs = 1,
                       .failures = 5,
                       .shrink = 60,
                       .timeout = 60,
                       .save = "."};
    if (!parse_options(count, arguments, &options)) {
        fputs(usage, stderr);
        return 2;
    }
    if (options.print) {
        print_case(&options);
        return 0;
    }
    /* Kernels that never run again would only push useful ones out of the user's cache. */
    char cache[PATH_MAX];
    if (!file_make_scratch(cache)) {
        perror("fuzz: cannot make a temporary folder");
        return 2;
    }
    setenv("HEDDLE_CACHE", cache, 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
    Tally *tally = fuzz_shared_memory(sizeof *tally);
    if (optind < count)
        replay(&options, tally, arguments + optind);
    else
        run_jobs(&options, tally);
    file_remove_tree(cache);
    return summarise(&options, tally);
}
