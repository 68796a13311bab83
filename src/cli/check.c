/* `heddle check`: builds for checking, runs the program with the checker on, and reports. */
#include "cli/commands.h"
#include "cli/tool.h"
#include "support/file.h"
#include "tools/report/report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ALL_KINDS = (1 << KIND_COUNT) - 1 };

typedef enum { JSON, ONLY, SKIP, KERNEL, SUPPRESSIONS, FLAG_COUNT } Flag;

static const ToolFlag flags[FLAG_COUNT] = {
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
    char folder[PATH_MAX];
} Check;

static const ToolCommand checker;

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
    tool_describe_flags(&checker);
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

static bool apply_flag(void *self, size_t flag, const char *value)
{
    Check *check = self;
    Arena *arena = check->report.arena;
    Diagnostic why;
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

static bool parse_flags(Check *check, int *count, char **words)
{
    if (!tool_take_flags(&checker, check, count, words))
        return false;
    check->report.kinds = (check->only ? check->only : ALL_KINDS) & ~check->skip;
    if (!check->report.kinds)
        diagnostic_say("--only and --skip leave no kind to look for");
    return check->report.kinds;
}

static void set_variables(const Check *check)
{
    Arena *arena = check->report.arena;
    setenv(RECORD_FOLDER_VARIABLE, check->folder, 1);
    setenv(RECORD_KINDS_VARIABLE, arena_format(arena, "%u", check->report.kinds), 1);
    if (check->kernels)
        setenv(RECORD_KERNELS_VARIABLE, check->kernels, 1);
    else
        unsetenv(RECORD_KERNELS_VARIABLE);
}

/* The cursor goes back to the start of the line, so the program's own output replaces it. */
static void show_progress(void *self)
{
    Check *check = self;
    Report *report = &check->report;
    report_open_records(report, check->folder);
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

static bool write_json(Report *report, const char *path)
{
    FILE *out = fopen(path, "we");
    bool is_written = out && report_write_json(report, out);
    if ((out && fclose(out) != 0) || !is_written) {
        diagnostic_say("cannot write %s: %s", path, strerror(errno));
        return false;
    }
    return true;
}

static int check_program(void *self, const char *path, const Words *command)
{
    Check *check = self;
    Report *report = &check->report;
    if (!file_make_scratch(check->folder)) {
        diagnostic_say("cannot write a temporary folder: %s", strerror(errno));
        return EXIT_COULD_NOT_START;
    }
    set_variables(check);
    bool ran = tool_start_and_wait(&checker, check, path, command, &report->status);
    report_open_records(report, check->folder);
    file_remove_tree(check->folder);
    if (!ran)
        return EXIT_COULD_NOT_START;
    report_gather(report, &check->suppressions);
    report_print(report, stderr);
    if (check->json_path && !write_json(report, check->json_path))
        return EXIT_COULD_NOT_START;
    if (report->errors)
        return EXIT_FINDINGS;
    return report->status || !report->used_device ? EXIT_NOT_OBSERVED : 0;
}

static const ToolCommand checker = {"check",    flags,         FLAG_COUNT,
                                    apply_flag, check_program, show_progress};

static int check_arguments(Check *check, Arguments *arguments)
{
    Arena *arena = check->report.arena;
    const char *device = getenv("HEDDLE_DEVICE");
    if (device && strcmp(device, "gpu") == 0) {
        diagnostic_say("a check runs on the CPU; leave out --device gpu or HEDDLE_DEVICE=gpu");
        return EXIT_COULD_NOT_START;
    }
    if (check->json_path && !tool_can_write(arena, check->json_path))
        return EXIT_COULD_NOT_START;
    if (arguments->others.count)
        WORDS_ADD(arena, &arguments->others, "--for-check");
    return tool_choose_cpu(arena) ? tool_run(&checker, check, arena, arguments)
                                  : EXIT_COULD_NOT_START;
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
