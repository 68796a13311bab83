/* The compiler driver's steps, from parsed flags to the outputs. */
#include "cc/cc.h"

#include "cc/clang.h"
#include "cc/compile.h"
#include "cc/dependencies.h"
#include "cc/link.h"
#include "support/version.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The default output: a whole name, or an extension for the source's stem. */
static const char *const default_outputs[] = {
    [PHASE_LINK] = "a.out",   [PHASE_RUN] = "a.out",
    [PHASE_ARCHIVE] = "a.a",  [PHASE_DEVICE_LINK] = "a_dlink.o",
    [PHASE_OBJECT] = ".o",    [PHASE_PTX] = ".ptx",
    [PHASE_CUBIN] = ".cubin", [PHASE_FAT_BINARY] = ".fatbin",
    [PHASE_PREPROCESS] = "-", [PHASE_DEPENDENCIES] = "-",
};

static const char *default_output(Arena *arena, const Options *options, Phase phase,
                                  const char *source)
{
    const char *name = default_outputs[phase];
    if (*name == '.')
        name = arena_format(arena, "%s%s", word_stem(arena, source), name);
    if (options->output_folder && phase < PHASE_PREPROCESS)
        name = arena_format(arena, "%s/%s", options->output_folder, name);
    return name;
}

static const char *output_for(Arena *arena, const Options *options, const char *source)
{
    return options->output ? options->output
                           : default_output(arena, options, options->phase, source);
}

/* CMake learns the toolkit's layout from these lines. */
static void print_layout(const Build *build)
{
    fprintf(stderr,
            "#$ _HERE_=%1$s/bin\n#$ TOP=%1$s\n#$ NVVMIR_LIBRARY_DIR=%1$s/nvvm/libdevice\n"
            "#$ PATH=%1$s/bin\n#$ INCLUDES=\"-I%1$s/include\"\n#$ LIBRARIES=-L%1$s/archives\n"
            "#$ TARGET= -arch compute_%2$u\n",
            build->toolkit, clang_architecture(build->options));
}

/* Rules go to one file if one is named; otherwise each goes beside its target. */
static bool write_rule(Build *build, const char *source, const Words *files, const char **rules)
{
    Arena *arena = build->arena;
    const Options *options = build->options;
    bool only_rules = options->phase == PHASE_DEPENDENCIES;
    const char *target = only_rules ? default_output(arena, options, PHASE_OBJECT, source)
                                    : output_for(arena, options, source);
    const char *path = options->dependency_file;
    if (!path && only_rules)
        path = output_for(arena, options, source);
    if (!path) {
        const char *named = options->phase < PHASE_OBJECT && !options->output ? source : target;
        path = arena_format(arena, "%s/%s.d", word_folder(arena, target), word_stem(arena, named));
        *rules = "";
    }
    *rules = dependencies_format(build, strcmp(path, "-") == 0 ? "" : *rules, target, files);
    return options->dry_run || build_write(path, *rules, strlen(*rules));
}

static bool compile_inputs(Build *build, Words *objects)
{
    Arena *arena = build->arena;
    const Options *options = build->options;
    bool is_last_step = options->phase >= PHASE_OBJECT;
    const char *rules = "";
    for (uint32_t i = 0; i < options->inputs.count; i++) {
        const Input *input = &options->inputs.items[i];
        if (input->kind == INPUT_BINARY) {
            WORDS_ADD(arena, objects, input->path);
            WORDS_ADD(arena, &build->files_read, input->path);
            continue;
        }
        const char *output =
            is_last_step ? output_for(arena, options, input->path)
                         : build_temporary(build, arena_format(arena, "%.200s.o",
                                                               word_stem(arena, input->path)));
        Words files = {0};
        if (!compile_source(build, input, is_last_step ? options->phase : PHASE_OBJECT, output,
                            &files))
            return false;
        if ((options->write_dependencies || options->phase == PHASE_DEPENDENCIES) &&
            !write_rule(build, input->path, &files, &rules))
            return false;
        WORDS_ADD(arena, objects, output);
        for (uint32_t k = 0; k < files.count; k++)
            words_add_new(arena, &build->files_read, files.items[k]);
    }
    return true;
}

/* Flags that nvcc 13 refuses. An architecture is noted where it is used, not at each link too. */
static void note_old_flags(const Options *options)
{
    bool has_cuda = false;
    for (uint32_t i = 0; i < options->inputs.count; i++)
        has_cuda |= options->inputs.items[i].kind == INPUT_CUDA;
    unsigned oldest = clang_architectures[0];
    for (uint32_t i = 0; i < options->architectures.count; i++)
        if (options->architectures.items[i] < oldest)
            oldest = options->architectures.items[i];
    if (has_cuda && oldest < clang_architectures[0] && !options->allow_old_targets)
        diagnostic_say("note: sm_%u is gone from CUDA 13; use -arch=sm_%u or -arch=native", oldest,
                       clang_architectures[0]);
    if (options->phase <= PHASE_RUN && words_contain(&options->libraries, "nvToolsExt"))
        diagnostic_say("note: -lnvToolsExt is gone from CUDA 13; <nvtx3/nvToolsExt.h> needs no "
                       "library");
}

static bool links_image(const Options *options)
{
    bool has_source = false;
    for (uint32_t i = 0; i < options->inputs.count; i++)
        has_source |= options->inputs.items[i].kind != INPUT_BINARY;
    return !has_source && (options->phase == PHASE_CUBIN || options->phase == PHASE_FAT_BINARY);
}

bool cc_build(Arena *arena, const Options *options, Words *files_read)
{
    static bool (*const links[PHASE_OBJECT])(Build *, const Words *, const char *) = {
        [PHASE_LINK] = link_program,
        [PHASE_RUN] = link_program,
        [PHASE_ARCHIVE] = link_archive,
        [PHASE_DEVICE_LINK] = link_device_code,
    };
    Build build;
    if (!build_open(&build, arena, options))
        return false;
    Options usable = *options;
    usable.host = clang_known_host_flags(&build);
    build.options = &usable;
    if (options->verbose || options->dry_run)
        print_layout(&build);
    if (!options->no_warnings)
        note_old_flags(options);
    Words objects = {0};
    bool done = compile_inputs(&build, &objects) &&
                (options->phase >= PHASE_OBJECT ||
                 links[options->phase](&build, &objects, output_for(arena, options, "")));
    if (done && links_image(options))
        done = link_device_image(&build, &objects, output_for(arena, options, "a_dlink"));
    *files_read = build.files_read;
    build_close(&build);
    return done;
}

static void print_information(Phase phase)
{
    if (phase == PHASE_HELP) {
        puts("Usage: heddle cc [flags] FILE...\n\n"
             "Compiles and links CUDA, C and C++, with nvcc's command line. These flags also have\n"
             "nvcc's long names. Its other flags, which tune GPU machine code, are accepted.\n");
        options_describe();
    } else if (phase == PHASE_VERSION) {
        /* Build systems look for the second and third lines' wording. */
        puts("Heddle CUDA " HEDDLE_VERSION ", an independent compiler driver; not NVIDIA's.\n"
             "Compatible with nvcc: NVIDIA (R) Cuda compiler driver\n"
             "Cuda compilation tools, release " CLANG_CUDA_MAJOR "." CLANG_CUDA_MINOR
             ", V" CLANG_CUDA_MAJOR "." CLANG_CUDA_MINOR ".0");
    } else {
        for (const unsigned *number = clang_architectures; *number; number++)
            printf("%s_%u\n", phase == PHASE_LIST_CODES ? "sm" : "compute", *number);
    }
}

static void run_program(Arena *arena, const Options *options)
{
    const char *program = output_for(arena, options, "");
    Words command = {0};
    WORDS_ADD(arena, &command,
              strchr(program, '/') ? program : arena_format(arena, "./%s", program));
    words_add_all(arena, &command, &options->run_arguments);
    LIST_PUSH(arena, command, NULL);
    execv(command.items[0], (char *const *)command.items);
    diagnostic_say("cannot run %s: %s", program, strerror(errno));
}

static bool obey(Arena *arena, const Words *arguments)
{
    Options options = {0};
    Diagnostic why;
    Words files_read;
    if (!options_parse(arena, &options, arguments, &why)) {
        /* CMake asks for the layout with -v and a file that does not exist. */
        Build build = {.options = &options};
        if (options.verbose && (build.toolkit = build_find_toolkit(arena)))
            print_layout(&build);
        diagnostic_print(&why);
        return false;
    }
    if (options.phase >= PHASE_HELP) {
        print_information(options.phase);
        return true;
    }
    if (!cc_build(arena, &options, &files_read))
        return false;
    if (options.phase != PHASE_RUN || options.dry_run)
        return true;
    run_program(arena, &options);
    return false;
}

int cc_main(int count, char **arguments)
{
    Arena *arena = arena_create();
    if (!arena)
        return 1;
    Words words = {0};
    for (int i = 0; i < count; i++)
        WORDS_ADD(arena, &words, arguments[i]);
    bool done = obey(arena, &words);
    arena_destroy(arena);
    return done ? 0 : 1;
}
