/* `heddle check`: builds for checking, runs the program with the checker on, and reports. */
#include "cli/commands.h"
#include "cli/inspection.h"

#include <stdlib.h>

static const ToolFlag flags[] = {INSPECTION_FLAGS};

static bool prepare(Inspection *self)
{
    (void)self;
    unsetenv(RECORD_SEED_VARIABLE);
    return true;
}

static struct json_t *print(Inspection *self)
{
    report_print_findings(&self->report, stderr);
    return NULL;
}

int check_main(int count, char **arguments)
{
    Inspection check = {
        .name = "check",
        .description = "Runs a CUDA program on the CPU and reports its bugs. The first form builds "
                       "the files, and\ntakes nvcc's flags. The second sees most in programs built "
                       "with heddle cc --for-check.",
        .flags = flags,
        .flag_count = COUNT(flags),
        .kinds = KINDS_OF_CHECK,
        .build_flag = "--for-check",
        .prepare = prepare,
        .print = print};
    return inspection_main(&check, count, arguments);
}
