/* Only NVIDIA's own program ever speaks as "ptxas": an estimate is always called one. */
#include "cc/resources.h"

#include "cc/clang.h"
#include "ir/registers.h"
#include "ptx/ptx.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>

static bool find_ptxas(Arena *arena, char path[PATH_MAX])
{
    static const char *const homes[] = {"CUDA_HOME", "CUDA_PATH"};
    const char *chosen = getenv("HEDDLE_PTXAS");
    if (chosen && *chosen)
        return strcmp(chosen, "none") != 0 && file_find_program(path, chosen);
    bool found = file_find_program(path, "ptxas");
    for (size_t i = 0; !found && i < COUNT(homes); i++) {
        const char *home = getenv(homes[i]);
        found = home && file_find_program(path, arena_format(arena, "%s/bin/ptxas", home));
    }
    return found;
}

static void estimate(Arena *arena, const IrModule *module, const Limits *limits,
                     Resources *resources)
{
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const IrFunction *entry = module->functions.items[i];
        if (!entry->is_kernel)
            continue;
        const IrKernel *kernel = ir_kernel_create(arena, module, entry);
        int wanted = (int)ir_estimate_registers(arena, kernel);
        int bound = occupancy_register_bound(limits, entry->max_threads, entry->least_blocks,
                                             entry->max_registers);
        LIST_PUSH(arena, resources->kernels,
                  (KernelResources){entry->name, wanted < bound ? wanted : bound,
                                    kernel->shared_size, kernel->local_size, entry->max_threads,
                                    wanted > bound});
    }
}

/* The N of the first "Used N registers" after the kernel is named; 0 if there is none. */
static int registers_in(Arena *arena, const char *messages, const char *kernel)
{
    static const char used[] = ": Used ";
    const char *at = strstr(messages, arena_format(arena, "entry function '%s'", kernel));
    at = at ? strstr(at, used) : NULL;
    return at ? (int)strtol(at + strlen(used), NULL, 10) : 0;
}

/* Returns why its answer is of no use, or NULL. */
static const char *ask_ptxas(Build *build, Image ptx, int capability, Resources *resources)
{
    Arena *arena = build->arena;
    const Options *options = build->options;
    char ptxas[PATH_MAX];
    if (!find_ptxas(arena, ptxas))
        return "NVIDIA's ptxas was not found";
    const char *source = build_temporary(build, "kernels.ptx");
    Words command = {0};
    WORDS_ADD(arena, &command, ptxas, "-v",
              arena_format(arena, "-arch=sm_%d%s", capability,
                           capability == 90 && options->architecture_specific ? "a" : ""),
              source, "-o", build_temporary(build, "kernels.cubin"));
    if (options->relocatable)
        WORDS_ADD(arena, &command, "-c");
    words_add_all(arena, &command, &options->assembler);
    Job job = {.messages = ""};
    if (!build_write(source, ptx.bytes, ptx.size) || !build_start(build, &job, command) ||
        !build_finish(build, &job))
        return arena_format(arena, "%s failed (%.*s)", ptxas, (int)strcspn(job.messages, "\n"),
                            job.messages);
    for (uint32_t i = 0; i < resources->kernels.count; i++)
        if (!registers_in(arena, job.messages, resources->kernels.items[i].name))
            return arena_format(arena, "%s did not count them", ptxas);
    for (uint32_t i = 0; i < resources->kernels.count; i++) {
        KernelResources *kernel = &resources->kernels.items[i];
        kernel->registers = registers_in(arena, job.messages, kernel->name);
        kernel->is_bounded = false;
    }
    resources->messages = job.messages;
    return NULL;
}

bool resources_find(Build *build, Image ptx, const Limits *limits, Resources *resources)
{
    Diagnostic why;
    const IrModule *module =
        ptx_read(build->arena, &(PtxSource){"PTX", ptx.bytes, ptx.size}, 1, &why);
    if (!module) {
        diagnostic_print(&why);
        return false;
    }
    *resources = (Resources){0};
    estimate(build->arena, module, limits, resources);
    resources->why_estimated = ask_ptxas(build, ptx, limits->capability, resources);
    return true;
}

static void print_estimates(const Resources *resources, int capability)
{
    if (resources->kernels.count)
        diagnostic_say("registers are estimated, because %s", resources->why_estimated);
    for (uint32_t i = 0; i < resources->kernels.count; i++) {
        const KernelResources *kernel = &resources->kernels.items[i];
        diagnostic_say(
            "entry function '%s' for 'sm_%d': Used %d registers (estimated%s), %u bytes smem, "
            "%u bytes stack frame",
            kernel->name, capability, kernel->registers,
            kernel->is_bounded ? "; it would use more, and may spill" : "", kernel->shared,
            kernel->local);
    }
}

bool resources_report(Build *build, Image ptx)
{
    const Options *options = build->options;
    if (!options->reports_resources || options->dry_run)
        return true;
    /* The one PTX serves its own architecture and those after it. */
    int own = (int)clang_architecture(options);
    for (const Limits *limits = occupancy_table; limits < occupancy_table + occupancy_table_size;
         limits++) {
        bool is_named = !options->architectures.count && limits->capability == own;
        for (uint32_t i = 0; i < options->architectures.count; i++) {
            int named = (int)options->architectures.items[i];
            is_named |= limits->capability == (named > own ? named : own);
        }
        Resources resources;
        if (!is_named)
            continue;
        if (!resources_find(build, ptx, limits, &resources))
            return false;
        if (resources.why_estimated)
            print_estimates(&resources, limits->capability);
        else
            fputs(resources.messages, stderr);
    }
    return true;
}
