/* Prints what the vectoriser makes of a PTX file, for golden tests and for people. */
#include "jit/jit.h"
#include "ptx/ptx.h"
#include "support/file.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    SimdOptions options;
    const char *after, *kernel;
} Request;

static bool print_vectorised(Arena *arena, const IrKernel *kernel, const Request *request,
                             Diagnostic *why)
{
    SimdProgram program;
    if (!simd_vectorise(arena, kernel, &request->options, &program, why))
        return false;
    for (uint32_t i = 0; i < program.module->functions.count; i++)
        if (!ir_validate(program.module->functions.items[i], why))
            return false;
    if (strcmp(request->after, "llvm") == 0) {
        jit_print(stdout, arena, &program);
        return true;
    }
    const SimdPlan *plan = &program.plan;
    printf("plan %s: width %u, %s, batch %u, gang state %u%s\n%s", kernel->entry->name, plan->width,
           plan->stepped ? "stepped" : "lockstep", plan->batch, plan->gang_bytes,
           program.pins_arithmetic ? ", arithmetic pinned" : "", program.remarks);
    ir_print_module(stdout, program.module);
    return true;
}

static bool dump(Arena *arena, const char *path, const Request *request, Diagnostic *why)
{
    size_t size;
    char *text = file_read(path, &size);
    if (!text)
        return diagnostic_set(why, "%s: %s", path, strerror(errno));
    const IrModule *module = ptx_read(arena, &(PtxSource){path, text, size}, 1, why);
    free(text);
    if (module && strcmp(request->after, "read") == 0) {
        ir_print_module(stdout, module);
        return true;
    }
    for (uint32_t i = 0; module && i < module->functions.count; i++) {
        const IrFunction *entry = module->functions.items[i];
        if (!entry->is_kernel || !strstr(entry->name, request->kernel))
            continue;
        const IrKernel *kernel = ir_kernel_create(arena, module, entry);
        if (kernel->unsupported)
            return diagnostic_set(why, "%s", kernel->unsupported);
        if (!print_vectorised(arena, kernel, request, why))
            return false;
    }
    return module != NULL;
}

static void read_block(char *text, uint32_t block[3])
{
    for (int axis = 0; axis < 3; axis++)
        block[axis] = *text ? (uint32_t)strtoul(text + (axis > 0), &text, 10) : 1;
}

int main(int count, char **arguments)
{
    static const struct option flags[] = {
        {"after", required_argument, NULL, 'a'},  {"block", required_argument, NULL, 'b'},
        {"kernel", required_argument, NULL, 'k'}, {"register-bits", required_argument, NULL, 'r'},
        {"width", required_argument, NULL, 'w'},  {"huge-memory", no_argument, NULL, 'h'},
        {"unit-strides", no_argument, NULL, 'u'}, {0}};
    Request request = {{.block = {256, 1, 1}, .register_bits = 256}, "simd", ""};
    int flag;
    while ((flag = getopt_long(count, arguments, "", flags, NULL)) != -1 && flag != '?')
        switch (flag) {
        case 'a': request.after = optarg; break;
        case 'b': read_block(optarg, request.options.block); break;
        case 'h': request.options.trust = SIMD_ROOMY; break;
        case 'u': request.options.unit_strides = UINT32_MAX; break;
        case 'k': request.kernel = optarg; break;
        case 'r': request.options.register_bits = (uint32_t)strtoul(optarg, NULL, 10); break;
        default: request.options.width = (uint32_t)strtoul(optarg, NULL, 10);
        }
    if (flag == '?' || optind + 1 != count) {
        fputs("usage: dump-ir [--after=read|simd|llvm] [--block=X,Y,Z] [--kernel=PART-OF-NAME]\n"
              "               [--register-bits=N] [--width=N] [--huge-memory] [--unit-strides]\n"
              "               FILE.ptx\n",
              stderr);
        return 2;
    }
    Arena *arena = arena_create();
    Diagnostic why = {0};
    bool dumped =
        arena ? dump(arena, arguments[optind], &request, &why) : diagnostic_out_of_memory(&why);
    if (!dumped)
        diagnostic_print(&why);
    arena_destroy(arena);
    return !dumped;
}
