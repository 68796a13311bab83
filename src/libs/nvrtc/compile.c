/*
 * Compiling a program. Its source and headers become files below a temporary root, under their own
 * names, and the compiler is another process: so no LLVM enters the caller's, and any number of
 * threads can compile at once.
 */
#include "libs/nvrtc/program.h"

#include "support/file.h"
#include "support/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

/* The library lies one folder below the toolkit's. */
static const char *find_compiler(Arena *arena)
{
    static const char anchor;
    Dl_info self;
    char path[PATH_MAX];
    const char *library = dladdr(&anchor, &self) && realpath(self.dli_fname, path) ? path : ".";
    return arena_format(arena, "%s/../libexec/heddle-nvrtc", word_folder(arena, library));
}

static unsigned count_climbs(const char *name)
{
    unsigned count = 0;
    for (; (name = strstr(name, "..")); name++)
        count++;
    return count;
}

/* Deep enough that no name with ".." in it leaves the scratch folder. */
static const char *choose_root(const Program *program, const char *scratch)
{
    unsigned depth = count_climbs(program->source.name);
    for (uint32_t i = 0; i < program->headers.count; i++) {
        unsigned climbs = count_climbs(program->headers.items[i].name);
        depth = climbs > depth ? climbs : depth;
    }
    const char *root = arena_format(program->arena, "%s/files", scratch);
    for (; depth && strlen(root) < PATH_MAX; depth--)
        root = arena_format(program->arena, "%s/_", root);
    return root;
}

static bool write_file(Program *program, const char *root, ProgramFile file)
{
    const char *path = arena_format(program->arena, "%s/%s", root, file.name);
    if (file_make_folders(word_folder(program->arena, path), 0700) &&
        file_write(path, file.text, strlen(file.text)))
        return true;
    program->log = arena_format(program->arena, "nvrtc: error: cannot store \"%s\" as %s: %s\n",
                                file.name, path, strerror(errno));
    return false;
}

/* Of two headers with one name the first counts, so it is written last. */
static bool write_files(Program *program, const char *root, Words *command)
{
    for (uint32_t i = program->headers.count; i--;) {
        ProgramFile header = program->headers.items[i];
        if (!write_file(program, root, header))
            return false;
        if (*header.name == '/')
            WORDS_ADD(program->arena, command, header.name);
    }
    ProgramFile source = program->source;
    source.text = arena_format(program->arena, "%s%s", source.text, names_request(program));
    return write_file(program, root, source);
}

static nvrtcResult read_ptx(Program *program, const char *path)
{
    size_t size;
    char *text = file_read(path, &size);
    if (!text)
        return NVRTC_ERROR_COMPILATION;
    char *ptx = arena_string(program->arena, text, size);
    free(text);
    if (!names_collect(program, ptx))
        return NVRTC_ERROR_COMPILATION;
    program->ptx = ptx;
    program->is_compiled = true;
    return NVRTC_SUCCESS;
}

static nvrtcResult compile_in(Program *program, const char *scratch, int count,
                              const char *const *options)
{
    Arena *arena = program->arena;
    const char *root = choose_root(program, scratch);
    const char *output = arena_format(arena, "%s/output.ptx", scratch);
    Words command = {0};
    WORDS_ADD(arena, &command, find_compiler(arena), output, root, program->source.name);
    if (!write_files(program, root, &command))
        return NVRTC_ERROR_COMPILATION;
    WORDS_ADD(arena, &command, "--");
    for (int i = 0; i < count; i++)
        WORDS_ADD(arena, &command, options[i]);
    LIST_PUSH(arena, command, NULL);

    Process process;
    Diagnostic why;
    if (!process_start(&process, command.items, PROCESS_CAPTURE_ALL, &why)) {
        program->log = arena_format(arena, "nvrtc: error: %s\n", why.text);
        return NVRTC_ERROR_BUILTIN_OPERATION_FAILURE;
    }
    char *messages;
    int status = process_finish(&process, &messages);
    program->log = log_translate(arena, messages ? messages : "", root);
    free(messages);
    if (status == COMPILER_REFUSED_OPTION)
        return NVRTC_ERROR_INVALID_OPTION;
    if (status != COMPILED_FOR_PTX && status != COMPILED_FOR_CUBIN)
        return NVRTC_ERROR_COMPILATION;
    nvrtcResult result = read_ptx(program, output);
    program->has_cubin = !result && status == COMPILED_FOR_CUBIN;
    return result;
}

nvrtcResult program_compile(Program *program, int count, const char *const *options)
{
    char scratch[PATH_MAX];
    if (!file_make_scratch(scratch)) {
        program->log = arena_format(program->arena,
                                    "nvrtc: error: cannot make a temporary folder: %s; set TMPDIR "
                                    "to a writable one\n",
                                    strerror(errno));
        return NVRTC_ERROR_BUILTIN_OPERATION_FAILURE;
    }
    nvrtcResult result = compile_in(program, scratch, count, options);
    file_remove_tree(scratch);
    return result;
}
