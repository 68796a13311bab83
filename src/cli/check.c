/* `heddle check`: builds for checking, runs the program with the checker on, and reports. */
#include "cc/build.h"
#include "cli/commands.h"
#include "cli/run.h"
#include "support/file.h"
#include "tools/report/report.h"

#include <errno.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_FINDINGS = 1, EXIT_NOT_CHECKED = 3, ALL_KINDS = (1 << KIND_COUNT) - 1 };

typedef enum { JSON, ONLY, SKIP, KERNEL, SUPPRESSIONS, FLAG_COUNT } Flag;

static const struct {
    const char *name, *value, *help;
} flags[FLAG_COUNT] = {
    [JSON] = {"--json", "FILE", "also write the report as JSON"},
    [ONLY] = {"--only", "KIND,...", "look for these kinds alone"},
    [SKIP] = {"--skip", "KIND,...", "do not look for these"},
    [KERNEL] = {"--kernel", "PATTERN", "check only such kernels, as in 'solve*'; others run fast"},
    [SUPPRESSIONS] = {"--suppressions", "FILE", "lines of KIND and FUNCTION, FILE or FILE:LINE"},
};

typedef struct {
    Report report;
    const char *json_path, *kernels;
    unsigned only, skip;
    SuppressionList suppressions;
} Check;

static void print_help(void)
{
    puts(
        "Usage: heddle check [flags] FILE... [-- ARGUMENTS]\n"
        "       heddle check [flags] -- COMMAND...\n\n"
        "Runs a CUDA program on the CPU and reports its bugs. The first form builds the files, "
        "and\ntakes nvcc's flags. The second sees most in programs built with heddle cc "
        "--for-check.\nExits with 0 if there is no finding, 1 if there is, 2 if the program cannot "
        "be built or\nstarted, and 3 if there is no finding but it failed or never used the "
        "device.\n");
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        int width = printf("  %s %s", flags[flag].name, flags[flag].value);
        printf("%*s%s\n", 29 - width, "", flags[flag].help);
    }
    fputs("\nThe kinds:", stdout);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        printf("%s%s", kind % 7 ? " " : "\n  ", report_kinds[kind].text);
    puts("\n\nAs for heddle run, but on one CPU thread:\n");
    environment_describe();
}

static bool parse_kinds(Arena *arena, const char *text, unsigned *kinds)
{
    Words names = {0};
    words_split(arena, &names, text, ", ");
    for (uint32_t i = 0; i < names.count; i++) {
        Kind kind = report_kind_named(names.items[i]);
        if (kind == KIND_COUNT) {
            diagnostic_say("'%s' is no kind of finding; see heddle check --help", names.items[i]);
            return false;
        }
        *kinds |= 1U << kind;
    }
    return true;
}

static bool apply_flag(Check *check, Flag flag, const char *value)
{
    Arena *arena = check->report.arena;
    Diagnostic why;
    if (!value || !*value || word_starts_with(value, "--") ||
        (flag == JSON && word_starts_with(word_extension(value), ".c"))) {
        diagnostic_say("%s needs a value of its own: %s", flags[flag].name, flags[flag].value);
        return false;
    }
    if (flag == ONLY || flag == SKIP)
        return parse_kinds(arena, value, flag == ONLY ? &check->only : &check->skip);
    if (flag == JSON) {
        check->json_path = value;
    } else if (flag == KERNEL) {
        check->kernels = arena_format(arena, "%s%s\n", check->kernels ? check->kernels : "", value);
    } else if (!report_read_suppressions(arena, value, &check->suppressions, &why)) {
        diagnostic_print(&why);
        return false;
    }
    return true;
}

/* Takes this command's own flags out of the words. */
static bool parse_flags(Check *check, int *count, char **words)
{
    int kept = 0, at = 0;
    for (; at < *count && strcmp(words[at], "--") != 0; at++) {
        char *word = words[at];
        size_t length = strcspn(word, "=");
        Flag flag = 0;
        while (flag < FLAG_COUNT &&
               (strlen(flags[flag].name) != length || !word_starts_with(word, flags[flag].name)))
            flag++;
        if (flag == FLAG_COUNT)
            words[kept++] = word;
        else if (!apply_flag(check, flag, word[length] ? word + length + 1 : words[++at]))
            return false;
    }
    while (at < *count)
        words[kept++] = words[at++];
    words[kept] = NULL;
    *count = kept;
    check->report.kinds = (check->only ? check->only : ALL_KINDS) & ~check->skip;
    if (!check->report.kinds)
        diagnostic_say("--only and --skip leave no kind to look for");
    return check->report.kinds;
}

static bool set_variables(const Check *check, const char *folder)
{
    Arena *arena = check->report.arena;
    const char *toolkit = build_find_toolkit(arena);
    if (!toolkit)
        return false;
    setenv("HEDDLE_DRIVER", arena_format(arena, "%s/lib64/libheddle.so", toolkit), 1);
    setenv(RECORD_FOLDER_VARIABLE, folder, 1);
    setenv(RECORD_KINDS_VARIABLE, arena_format(arena, "%u", check->report.kinds), 1);
    if (check->kernels)
        setenv(RECORD_KERNELS_VARIABLE, check->kernels, 1);
    else
        unsetenv(RECORD_KERNELS_VARIABLE);
    return true;
}

/* The cursor goes back to the start of the line, so the program's own output replaces it. */
static void show_progress(Report *report, const char *folder)
{
    report_open_records(report, folder);
    const Record *busy = NULL;
    uint64_t launches = 0, findings = 0;
    for (uint32_t i = 0; i < report->records.count; i++) {
        const Record *record = report->records.items[i];
        launches += record->launches;
        findings += record->finding_count;
        busy = record->blocks_done < record->blocks ? record : busy;
    }
    if (busy)
        fprintf(stderr,
                "\033[Kheddle: checking %.24s, block %" PRIu64 " of %" PRIu64 ", launch %" PRIu64
                "; %s\r",
                busy->kernel, busy->blocks_done + 1, (uint64_t)busy->blocks, launches,
                findings ? "has findings" : "clean so far");
    else
        fputs("\033[K", stderr);
}

/* An interrupt ends the program, and what was found until then is still reported. */
static int wait_for(pid_t child, const sigset_t *signals, Report *report, const char *folder)
{
    enum { TICK_NANOSECONDS = 200000000, QUIET_TICKS = 5, SIGNAL_STATUS = 128 };
    int status = 0, ticks = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t info;
        int number = sigtimedwait(signals, &info, &(struct timespec){0, TICK_NANOSECONDS});
        if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL) /* not the terminal's */
            kill(child, number);
        if (number < 0 && isatty(STDERR_FILENO) && ++ticks > QUIET_TICKS)
            show_progress(report, folder);
    }
    if (ticks > QUIET_TICKS)
        fputs("\033[K", stderr);
    return WIFSIGNALED(status) ? SIGNAL_STATUS + WTERMSIG(status) : WEXITSTATUS(status);
}

static bool run_checked(Report *report, const char *path, const Words *command, const char *folder)
{
    static const int numbers[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    sigset_t signals, before;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT(numbers); i++)
        sigaddset(&signals, numbers[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &before);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    int error =
        posix_spawnp(&child, path, NULL, &attributes, (char *const *)command->items, environ);
    posix_spawnattr_destroy(&attributes);
    if (error)
        run_say_failure(path, error);
    else
        report->status = wait_for(child, &signals, report, folder);
    return !error;
}

static int check_program(Check *check, const char *path, const Words *command)
{
    Report *report = &check->report;
    char folder[PATH_MAX];
    FILE *json = check->json_path ? fopen(check->json_path, "we") : NULL;
    bool is_ready = (json || !check->json_path) && file_make_scratch(folder);
    if (!is_ready)
        diagnostic_say("cannot write %s: %s",
                       json || !check->json_path ? "a temporary folder" : check->json_path,
                       strerror(errno));
    bool ran =
        is_ready && set_variables(check, folder) && run_checked(report, path, command, folder);
    if (is_ready) {
        report_open_records(report, folder);
        file_remove_tree(folder);
    }
    if (ran) {
        report_gather(report, &check->suppressions);
        report_print(report, stderr);
    }
    bool is_written = !json || !ran || report_write_json(report, json);
    if (json && (fclose(json) != 0 || !is_written)) {
        diagnostic_say("cannot write %s: %s", check->json_path, strerror(errno));
        return EXIT_COULD_NOT_START;
    }
    if (!ran)
        return EXIT_COULD_NOT_START;
    if (report->errors)
        return EXIT_FINDINGS;
    return report->status || !report->used_device ? EXIT_NOT_CHECKED : 0;
}

static int check_arguments(Check *check, Arguments *arguments)
{
    Arena *arena = check->report.arena;
    const char *device = getenv("HEDDLE_DEVICE");
    if (device && strcmp(device, "gpu") == 0) {
        diagnostic_say("a check runs on the CPU; leave out --device gpu or HEDDLE_DEVICE=gpu");
        return EXIT_COULD_NOT_START;
    }
    setenv("HEDDLE_DEVICE", "cpu", 1);
    if (!arguments->others.count && !arguments->rest.count) {
        diagnostic_say("nothing to check; name a .cu file, or a command after --");
        return EXIT_COULD_NOT_START;
    }
    if (!arguments->others.count) {
        LIST_PUSH(arena, arguments->rest, NULL);
        return environment_offer_toolkit(arena)
                   ? check_program(check, arguments->rest.items[0], &arguments->rest)
                   : EXIT_COULD_NOT_START;
    }
    Words command = {0};
    CacheEntry entry;
    WORDS_ADD(arena, &arguments->others, "--for-check");
    int status = run_build(arena, arguments, &command, &entry)
                     ? check_program(check, entry.path, &command)
                     : EXIT_COULD_NOT_START;
    cache_close(&entry);
    return status;
}

int check_main(int count, char **arguments)
{
    Check check = {.report.arena = arena_create()};
    Arguments parsed = {0};
    int status = EXIT_COULD_NOT_START;
    if (check.report.arena && parse_flags(&check, &count, arguments) &&
        environment_parse(check.report.arena, count, arguments, &parsed)) {
        if (parsed.wants_help)
            print_help();
        status = parsed.wants_help ? 0 : check_arguments(&check, &parsed);
    }
    arena_destroy(check.report.arena);
    return status;
}
