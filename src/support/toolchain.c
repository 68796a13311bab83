/* Finding clang. */
#include "support/toolchain.h"

#include "support/file.h"
#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Zero if the program is not a clang. */
static int version_of(const char *path)
{
    static const char suffixed[] = "/clang-";
    static const char banner[] = "clang version ";
    const char *name = strrchr(path, '/');
    if (name && strncmp(name, suffixed, strlen(suffixed)) == 0) {
        int version = (int)strtol(name + strlen(suffixed), NULL, 10);
        if (version)
            return version;
    }
    Process process;
    Diagnostic ignored;
    if (!process_start(&process, (const char *[]){path, "--version", NULL}, PROCESS_CAPTURE_ALL,
                       &ignored))
        return 0;
    char *output;
    process_finish(&process, &output);
    const char *found = output ? strstr(output, banner) : NULL;
    int version = found ? (int)strtol(found + strlen(banner), NULL, 10) : 0;
    free(output);
    return version;
}

static bool try_name(Toolchain *toolchain, const char *name)
{
    toolchain->version =
        file_find_program(toolchain->clang, name) ? version_of(toolchain->clang) : 0;
    return toolchain->version >= TOOLCHAIN_OLDEST;
}

bool toolchain_find(Toolchain *toolchain, Diagnostic *why)
{
    const char *chosen = getenv("HEDDLE_CLANG");
    if (chosen && *chosen)
        return try_name(toolchain, chosen) ||
               diagnostic_set(why, "HEDDLE_CLANG=%s is not a clang %d to %d; correct or unset it",
                              chosen, TOOLCHAIN_OLDEST, TOOLCHAIN_NEWEST);
    for (int version = TOOLCHAIN_NEWEST; version >= TOOLCHAIN_OLDEST; version--) {
        char name[32];
        snprintf(name, sizeof name, "clang-%d", version);
        if (try_name(toolchain, name))
            return true;
    }
    return try_name(toolchain, "clang") ||
           diagnostic_set(why,
                          "no clang %d to %d on the PATH; install one (apt-get install clang-%d) "
                          "or name it in HEDDLE_CLANG",
                          TOOLCHAIN_OLDEST, TOOLCHAIN_NEWEST, TOOLCHAIN_OLDEST);
}
