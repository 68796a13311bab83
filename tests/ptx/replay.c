/* Runs the PTX instruction forms of forms.tsv through a CUDA driver library, and records the
 * results or checks them against a recording. */
#include <dlfcn.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { CASES = 256, MAX_OPERANDS = 12, MAX_PATTERNS = 64, SCRATCH_BYTES = 16, SHOWN_FAILURES = 3 };

static const char usage[] =
    "usage: replay check|record|show|ptx [options]\n"
    "  check           run the forms and compare with expected.txt\n"
    "  record          run the forms and print a new expected.txt\n"
    "  show            print inputs and recorded results, a case per line (no driver needed)\n"
    "  ptx             print the module of each form (no driver needed)\n"
    "  --data DIR      folder of forms.tsv, inputs.txt and expected.txt (default .)\n"
    "  --driver LIB    driver library to open (default libcuda.so.1)\n"
    "  --only GLOB     only forms whose name or group matches; may be repeated\n"
    "  --skip GLOB     leave out forms whose name or group matches; may be repeated\n"
    "  --every N       only every Nth form\n"
    "  --strict        compare every bit of every case, whatever the form's rule\n"
    "  --verbose       name each form before it runs\n"
    "exit status: 0 all passed, 1 some failed, 2 could not run\n";

/* A register type. A float type holds one or two values of the given format. */
typedef struct {
    const char *name;
    int bits, exponent_bits, fraction_bits;
} Type;

static const Type types[] = {
    {"pred", 1, 0, 0},    {"b16", 16, 0, 0},    {"b32", 32, 0, 0},   {"b64", 64, 0, 0},
    {"f16", 16, 5, 10},   {"f16x2", 32, 5, 10}, {"bf16", 16, 8, 7},  {"bf16x2", 32, 8, 7},
    {"f32", 32, 8, 23},   {"tf32", 32, 8, 23},  {"f64", 64, 11, 52}, {"e4m3x2", 16, 4, 3},
    {"e5m2x2", 16, 5, 2},
};

/* How results are compared. A result passes if it is within any one of the bounds. */
typedef struct {
    bool exact;
    double ulp, absolute, relative;
} Rule;

typedef struct {
    const char *name, *group, *input_set, *body;
    const Type *inputs[MAX_OPERANDS], *outputs[MAX_OPERANDS];
    int input_count, output_count;
    Rule rule;
} Form;

/* One line of inputs.txt or expected.txt: a value for every case. */
typedef struct {
    const char *name;
    int index; /* the operand, or UNSPECIFIED */
    uint64_t values[CASES];
} Column;

enum { UNSPECIFIED = -1 };

typedef struct {
    Column *columns;
    size_t count;
} Table;

typedef uint64_t Operands[MAX_OPERANDS][CASES];

typedef struct {
    const char *mode, *data, *driver, *only[MAX_PATTERNS], *skip[MAX_PATTERNS];
    int only_count, skip_count, every;
    bool strict, verbose;
} Options;

static _Noreturn void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("replay: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

static uint64_t low_bits(int count)
{
    return count == 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* ---- Reading the data files ---- */

static char *read_file(const char *folder, const char *name)
{
    char path[4096], *text = NULL;
    size_t capacity = 0;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &capacity, '\0', file) < 0)
        fatal("cannot read %s", path);
    fclose(file);
    return text;
}

/* Cuts the text up to the next separator off *rest. Returns NULL once nothing is left. */
static char *cut(char **rest, char separator)
{
    char *start = *rest;
    if (!*start)
        return NULL;
    char *end = strchr(start, separator);
    *rest = end ? end + 1 : start + strlen(start);
    if (end)
        *end = '\0';
    return start;
}

static char *next_line(char **rest)
{
    char *line;
    while ((line = cut(rest, '\n')) && (*line == '#' || !*line))
        continue;
    return line;
}

static char *next_field(char **rest)
{
    char *field = cut(rest, '\t');
    if (!field)
        fatal("a line of a data file has too few fields");
    return field;
}

static Table parse_table(char *text)
{
    Table table = {0};
    size_t capacity = 0;
    for (char *line; (line = next_line(&text));) {
        if (table.count == capacity) {
            capacity = 2 * capacity + 64;
            Column *larger = realloc(table.columns, capacity * sizeof(Column));
            if (!larger)
                fatal("out of memory");
            table.columns = larger;
        }
        Column *column = &table.columns[table.count++];
        column->name = next_field(&line);
        const char *index = next_field(&line);
        column->index = *index == '?' ? UNSPECIFIED : (int)strtol(index, NULL, 10);
        for (int i = 0; i < CASES; i++) {
            const char *start = line;
            column->values[i] = strtoull(start, &line, 16);
            if (line == start)
                fatal("%s: expected %d hex values", column->name, CASES);
        }
    }
    return table;
}

static const uint64_t *find_column(const Table *table, const char *name, int index)
{
    for (size_t i = 0; i < table->count; i++)
        if (table->columns[i].index == index && !strcmp(table->columns[i].name, name))
            return table->columns[i].values;
    return NULL;
}

static void gather(const Table *table, const char *name, int count, Operands operands)
{
    for (int i = 0; i < count; i++) {
        const uint64_t *values = find_column(table, name, i);
        if (!values)
            fatal("no data for operand %d of %s", i, name);
        memcpy(operands[i], values, sizeof operands[i]);
    }
}

static int parse_types(char *list, const Type **found)
{
    int count = 0;
    for (const char *name; (name = cut(&list, ','));) {
        size_t i = 0;
        while (i < COUNT(types) && strcmp(types[i].name, name) != 0)
            i++;
        if (i == COUNT(types) || count == MAX_OPERANDS)
            fatal("bad operand list at '%s'", name);
        found[count++] = &types[i];
    }
    return count;
}

/* The recording and the result under test may each be off by a bound, so bounds count twice. */
static Rule parse_rule(char *list)
{
    Rule rule = {0};
    for (const char *term; (term = cut(&list, ','));) {
        if (!strcmp(term, "exact"))
            rule.exact = true;
        else if (!strncmp(term, "ulp=", 4))
            rule.ulp = 2 * strtod(term + 4, NULL);
        else if (!strncmp(term, "abs=2^", 6))
            rule.absolute = 2 * exp2(strtod(term + 6, NULL));
        else if (!strncmp(term, "rel=2^", 6))
            rule.relative = 2 * exp2(strtod(term + 6, NULL));
        else if (strcmp(term, "nan") != 0)
            fatal("unknown rule '%s'", term);
    }
    return rule;
}

static Form parse_form(char *line)
{
    Form form;
    form.name = next_field(&line);
    form.group = next_field(&line);
    form.input_set = next_field(&line);
    form.input_count = parse_types(next_field(&line), form.inputs);
    form.output_count = parse_types(next_field(&line), form.outputs);
    form.rule = parse_rule(next_field(&line));
    form.body = next_field(&line);
    return form;
}

/* ---- Wrapping a form in a kernel ---- */

static void declare(FILE *out, char prefix, const Type *const *operands, int count)
{
    for (int i = 0; i < count; i++) {
        if (operands[i]->bits == 1)
            fprintf(out, "\t.reg .pred %%%c%d;\n", prefix, i);
        else
            fprintf(out, "\t.reg .b%d %%%c%d;\n", operands[i]->bits, prefix, i);
    }
}

static void point_at_slot(FILE *out, const char *name, int stride)
{
    fprintf(out,
            "\tld.param.u64 %%%1$s, [%1$s_base];\n"
            "\tcvta.to.global.u64 %%%1$s, %%%1$s;\n"
            "\tmul.wide.u32 %%offset, %%case, %2$d;\n"
            "\tadd.s64 %%%1$s, %%%1$s, %%offset;\n",
            name, stride);
}

/* Thread c runs case c. Operand n of that case is in the 8-byte slot n * CASES + c. */
static void write_module(FILE *out, const Form *form)
{
    fprintf(out,
            "// %s\n.version 8.1\n.target sm_90\n.address_size 64\n\n"
            ".visible .entry form(.param .u64 in_base, .param .u64 out_base, "
            ".param .u64 mem_base)\n{\n"
            "\t.reg .pred %%p<2>;\n"
            "\t.reg .b32 %%t<4>;\n"
            "\t.reg .b64 %%w<2>;\n"
            "\t.reg .b32 %%case, %%flag, %%shm;\n"
            "\t.reg .b64 %%in, %%out, %%mem, %%offset;\n",
            form->name);
    declare(out, 'i', form->inputs, form->input_count);
    declare(out, 'o', form->outputs, form->output_count);
    bool uses_shared = strstr(form->body, "%shm");
    if (uses_shared)
        fprintf(out, "\t.shared .align 16 .b8 tile[%d];\n", CASES * SCRATCH_BYTES);

    fputs("\n\tmov.u32 %case, %tid.x;\n", out);
    point_at_slot(out, "in", 8);
    point_at_slot(out, "out", 8);
    if (strstr(form->body, "%mem"))
        point_at_slot(out, "mem", SCRATCH_BYTES);
    if (uses_shared)
        fprintf(out, "\tmov.u32 %%shm, tile;\n\tmad.lo.s32 %%shm, %%case, %d, %%shm;\n",
                SCRATCH_BYTES);
    for (int i = 0; i < form->input_count; i++) {
        int bits = form->inputs[i]->bits, offset = i * CASES * 8;
        if (bits == 1)
            fprintf(out, "\tld.global.b32 %%flag, [%%in+%d];\n\tsetp.ne.b32 %%i%d, %%flag, 0;\n",
                    offset, i);
        else
            fprintf(out, "\tld.global.b%d %%i%d, [%%in+%d];\n", bits, i, offset);
    }

    fputs("\n\t", out);
    for (const char *c = form->body; *c; c++) {
        if (*c == ' ' && c[-1] == ';')
            fputs("\n\t", out);
        else
            fputc(*c, out);
    }
    fputs("\n\n", out);

    for (int i = 0; i < form->output_count; i++) {
        int bits = form->outputs[i]->bits, offset = i * CASES * 8;
        if (bits == 1)
            fprintf(out, "\tselp.b32 %%flag, 1, 0, %%o%d;\n\tst.global.b32 [%%out+%d], %%flag;\n",
                    i, offset);
        else
            fprintf(out, "\tst.global.b%d [%%out+%d], %%o%d;\n", bits, offset, i);
    }
    fputs("\tret;\n}\n", out);
}

/* ---- The driver ---- */

typedef unsigned long long DevicePointer;

static struct {
    int (*cuInit)(unsigned flags);
    int (*cuDeviceGet)(int *device, int ordinal);
    int (*cuDeviceGetName)(char *name, int size, int device);
    int (*cuDevicePrimaryCtxRetain)(void **context, int device);
    int (*cuCtxSetCurrent)(void *context);
    int (*cuCtxSynchronize)(void);
    int (*cuModuleLoadData)(void **module, const void *image);
    int (*cuModuleGetFunction)(void **function, void *module, const char *name);
    int (*cuModuleUnload)(void *module);
    int (*cuMemAlloc_v2)(DevicePointer *pointer, size_t size);
    int (*cuMemcpyHtoD_v2)(DevicePointer to, const void *from, size_t size);
    int (*cuMemcpyDtoH_v2)(void *to, DevicePointer from, size_t size);
    int (*cuLaunchKernel)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                          void *stream, void **parameters, void **extra);
    DevicePointer in, out, scratch;
    char device_name[256], error[128];
} driver;

static bool succeeded(const char *function, int status)
{
    if (status)
        snprintf(driver.error, sizeof driver.error, "%s returned %d", function, status);
    return !status;
}

#define CALL(function, ...) succeeded(#function, driver.function(__VA_ARGS__))

static void bind_function(void *library, const char *name, void *slot)
{
    void *address = dlsym(library, name);
    if (!address)
        fatal("the driver library has no %s", name);
    memcpy(slot, &address, sizeof address);
}

static void open_driver(const char *path)
{
    void *library = dlopen(path, RTLD_NOW), *context;
    int device;
    if (!library)
        fatal("%s", dlerror());
#define BIND(function) bind_function(library, #function, &driver.function)
    BIND(cuInit);
    BIND(cuDeviceGet);
    BIND(cuDeviceGetName);
    BIND(cuDevicePrimaryCtxRetain);
    BIND(cuCtxSetCurrent);
    BIND(cuCtxSynchronize);
    BIND(cuModuleLoadData);
    BIND(cuModuleGetFunction);
    BIND(cuModuleUnload);
    BIND(cuMemAlloc_v2);
    BIND(cuMemcpyHtoD_v2);
    BIND(cuMemcpyDtoH_v2);
    BIND(cuLaunchKernel);
#undef BIND
    if (!(CALL(cuInit, 0) && CALL(cuDeviceGet, &device, 0) &&
          CALL(cuDeviceGetName, driver.device_name, sizeof driver.device_name, device) &&
          CALL(cuDevicePrimaryCtxRetain, &context, device) && CALL(cuCtxSetCurrent, context) &&
          CALL(cuMemAlloc_v2, &driver.in, sizeof(Operands)) &&
          CALL(cuMemAlloc_v2, &driver.out, sizeof(Operands)) &&
          CALL(cuMemAlloc_v2, &driver.scratch, CASES * SCRATCH_BYTES)))
        fatal("%s", driver.error);
}

/* Returns false, with driver.error set, if a driver call fails. */
static bool run_form(const Form *form, Operands inputs, Operands results)
{
    char *ptx;
    size_t length;
    FILE *text = open_memstream(&ptx, &length);
    if (!text)
        fatal("out of memory");
    write_module(text, form);
    fclose(text);

    void *module, *kernel, *parameters[] = {&driver.in, &driver.out, &driver.scratch};
    bool ok = CALL(cuModuleLoadData, &module, ptx);
    free(ptx);
    if (!ok)
        return false;
    memset(results, 0xcd, sizeof(Operands)); /* so that a missing store shows */
    ok = CALL(cuModuleGetFunction, &kernel, module, "form") &&
         CALL(cuMemcpyHtoD_v2, driver.in, inputs, sizeof(Operands)) &&
         CALL(cuMemcpyHtoD_v2, driver.out, results, sizeof(Operands)) &&
         CALL(cuLaunchKernel, kernel, 1, 1, 1, CASES, 1, 1, 0, NULL, parameters, NULL) &&
         succeeded("cuCtxSynchronize", driver.cuCtxSynchronize()) &&
         CALL(cuMemcpyDtoH_v2, results, driver.out, sizeof(Operands));
    driver.cuModuleUnload(module);
    for (int n = 0; n < form->output_count; n++)
        for (int c = 0; c < CASES; c++)
            results[n][c] &= low_bits(form->outputs[n]->bits == 1 ? 32 : form->outputs[n]->bits);
    return ok;
}

/* ---- Comparing ---- */

static double decode(const Type *type, uint64_t bits)
{
    int fraction_bits = type->fraction_bits, top = (int)low_bits(type->exponent_bits);
    int exponent = (int)(bits >> fraction_bits) & top;
    uint64_t fraction = bits & low_bits(fraction_bits);
    bool has_infinity = type->exponent_bits != 4; /* e4m3 has none, and one NaN per sign */
    double value;
    if (exponent == top && (has_infinity || fraction == low_bits(fraction_bits)))
        value = fraction ? NAN : INFINITY;
    else if (exponent)
        value = ldexp(1 + ldexp((double)fraction, -fraction_bits), exponent - top / 2);
    else
        value = ldexp((double)fraction, 1 - top / 2 - fraction_bits);
    return bits >> (type->exponent_bits + fraction_bits) ? -value : value;
}

static bool floats_agree(const Type *type, Rule rule, uint64_t want, uint64_t got)
{
    double a = decode(type, want), b = decode(type, got);
    if (want == got || isnan(a) || isnan(b))
        return want == got || (isnan(a) && isnan(b));
    if ((double)(want > got ? want - got : got - want) <= rule.ulp)
        return true;
    if (isinf(a) || isinf(b))
        return false;
    double error = fabs(a - b);
    return error < rule.absolute || error < rule.relative * fabs(a);
}

static bool values_agree(const Type *type, Rule rule, uint64_t want, uint64_t got)
{
    if (rule.exact || !type->exponent_bits)
        return want == got;
    int width = 1 + type->exponent_bits + type->fraction_bits;
    uint64_t mask = low_bits(width);
    for (int shift = 0; shift < type->bits; shift += width)
        if (!floats_agree(type, rule, want >> shift & mask, got >> shift & mask))
            return false;
    return true;
}

static void print_case(const char *label, const Type *const *operands, int count, Operands values,
                       int c)
{
    printf(" %s", label);
    for (int n = 0; n < count; n++)
        printf(" %0*" PRIx64, (operands[n]->bits + 3) / 4, values[n][c]);
}

static bool check_form(const Form *form, Rule rule, const uint64_t *unspecified, Operands inputs,
                       Operands want, Operands got)
{
    int wrong[CASES], count = 0;
    for (int c = 0; c < CASES; c++) {
        bool agree = true;
        for (int n = 0; n < form->output_count; n++)
            agree &= values_agree(form->outputs[n], rule, want[n][c], got[n][c]);
        if (!agree && !(unspecified && unspecified[c]))
            wrong[count++] = c;
    }
    if (count)
        printf("FAIL %s: %d of %d cases differ\n", form->name, count, CASES);
    for (int i = 0; i < count && i < SHOWN_FAILURES; i++) {
        printf("  case %d:", wrong[i]);
        print_case("in", form->inputs, form->input_count, inputs, wrong[i]);
        print_case("want", form->outputs, form->output_count, want, wrong[i]);
        print_case("got", form->outputs, form->output_count, got, wrong[i]);
        putchar('\n');
    }
    return !count;
}

/* ---- The modes ---- */

static void show_form(const Form *form, const uint64_t *unspecified, Operands inputs, Operands want)
{
    for (int c = 0; c < CASES; c++) {
        printf("%s case %d:", form->name, c);
        print_case("in", form->inputs, form->input_count, inputs, c);
        print_case("out", form->outputs, form->output_count, want, c);
        puts(unspecified && unspecified[c] ? " (unspecified)" : "");
    }
}

static void record_form(const Form *form, Operands inputs)
{
    static Operands results;
    if (!run_form(form, inputs, results))
        fatal("%s: %s", form->name, driver.error);
    for (int n = 0; n < form->output_count; n++) {
        printf("%s\t%d\t", form->name, n);
        for (int c = 0; c < CASES; c++)
            printf("%" PRIx64 "%c", results[n][c], c + 1 < CASES ? ' ' : '\n');
    }
}

static bool matches(const Form *form, const char *const *patterns, int count)
{
    for (int i = 0; i < count; i++)
        if (!fnmatch(patterns[i], form->name, 0) || !fnmatch(patterns[i], form->group, 0))
            return true;
    return false;
}

static Options parse_options(int argc, char **argv)
{
    Options options = {.data = ".", .driver = "libcuda.so.1", .every = 1};
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        bool has_value = i + 1 < argc;
        if (!strcmp(word, "--strict"))
            options.strict = true;
        else if (!strcmp(word, "--verbose"))
            options.verbose = true;
        else if (!strcmp(word, "--data") && has_value)
            options.data = argv[++i];
        else if (!strcmp(word, "--driver") && has_value)
            options.driver = argv[++i];
        else if (!strcmp(word, "--every") && has_value)
            options.every = (int)strtol(argv[++i], NULL, 10);
        else if (!strcmp(word, "--only") && has_value && options.only_count < MAX_PATTERNS)
            options.only[options.only_count++] = argv[++i];
        else if (!strcmp(word, "--skip") && has_value && options.skip_count < MAX_PATTERNS)
            options.skip[options.skip_count++] = argv[++i];
        else if (*word != '-' && !options.mode)
            options.mode = word;
        else
            fatal("cannot use '%s'\n%s", word, usage);
    }
    if (!options.mode)
        fatal("no mode given\n%s", usage);
    if (options.every < 1)
        fatal("--every takes a positive number");
    return options;
}

int main(int argc, char **argv)
{
    static Operands inputs, want, got;
    Options options = parse_options(argc, argv);
    bool check = !strcmp(options.mode, "check"), record = !strcmp(options.mode, "record");
    bool show = !strcmp(options.mode, "show"), ptx = !strcmp(options.mode, "ptx");
    if (!(check || record || show || ptx))
        fatal("unknown mode '%s'\n%s", options.mode, usage);

    char *form_text = read_file(options.data, "forms.tsv");
    char *input_text = read_file(options.data, "inputs.txt");
    char *expected_text = check || show ? read_file(options.data, "expected.txt") : NULL;
    Table input_table = parse_table(input_text);
    Table expected = expected_text ? parse_table(expected_text) : (Table){0};
    if (check || record)
        open_driver(options.driver);
    if (check)
        setvbuf(stdout, NULL, _IOLBF, 0); /* keep the report if the driver crashes */
    if (record)
        printf("# form, output, 256 hex values; recorded on: %s\n", driver.device_name);

    int seen = 0, selected = 0, failed = 0;
    for (char *rest = form_text, *line; (line = next_line(&rest));) {
        Form form = parse_form(line);
        if ((options.only_count && !matches(&form, options.only, options.only_count)) ||
            matches(&form, options.skip, options.skip_count) || seen++ % options.every)
            continue;
        selected++;
        if (options.verbose)
            fprintf(stderr, "%s\n", form.name);
        const uint64_t *unspecified = find_column(&input_table, form.name, UNSPECIFIED);
        gather(&input_table, form.input_set, form.input_count, inputs);
        if (check || show)
            gather(&expected, form.name, form.output_count, want);

        if (ptx) {
            write_module(stdout, &form);
        } else if (show) {
            show_form(&form, unspecified, inputs, want);
        } else if (record) {
            record_form(&form, inputs);
        } else if (!run_form(&form, inputs, got)) {
            printf("FAIL %s: %s\n", form.name, driver.error);
            failed++;
        } else if (options.strict) {
            failed += !check_form(&form, (Rule){.exact = true}, NULL, inputs, want, got);
        } else {
            failed += !check_form(&form, form.rule, unspecified, inputs, want, got);
        }
    }
    if (!selected)
        fatal("no form matches");
    if (check)
        printf("%d of %d forms agree\n%d passed, %d failed\n", selected - failed, selected,
               selected - failed, failed);

    free(expected.columns);
    free(input_table.columns);
    free(expected_text);
    free(input_text);
    free(form_text);
    return failed ? 1 : 0;
}
