/* The PTX reader: what it accepts and links, what it refuses, and how it says so. */
#include "ptx/ptx.h"

#include <fenv.h>
#include <lz4.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define HEAD ".version 8.3 .target sm_80 .address_size 64\n"
#define KERNEL(body) \
    HEAD ".entry k(.param .u64 a) { .reg .b32 %r<4>; .reg .b64 %d<4>; .reg .pred %p;\n" body "\n}"

/* The linker sends the arenas' allocations here. The one that finds this at 1 fails. */
static unsigned allocations_to_failure;
void *__real_calloc(size_t count, size_t size);

void *__wrap_calloc(size_t count, size_t size) // NOLINT(misc-use-internal-linkage)
{
    bool fails = allocations_to_failure == 1;
    allocations_to_failure -= allocations_to_failure > 0;
    return fails ? NULL : __real_calloc(count, size);
}

static Arena *arena;
static Diagnostic why;

static int set_up(void **state)
{
    (void)state;
    why = (Diagnostic){0};
    arena = arena_create();
    return !arena;
}

static int tear_down(void **state)
{
    (void)state;
    arena_destroy(arena);
    return 0;
}

static IrModule *read_two(const char *first, const char *second)
{
    PtxSource sources[] = {{"a.ptx", first, strlen(first)},
                           {"b.ptx", second, second ? strlen(second) : 0}};
    IrModule *module = ptx_read(arena, sources, second ? 2 : 1, &why);
    for (uint32_t i = 0; module && i < module->functions.count; i++)
        if (!module->functions.items[i]->unsupported &&
            !ir_validate(module->functions.items[i], &why))
            fail_msg("%s in\n%s", why.text, first);
    return module;
}

static IrModule *must_read(const char *first, const char *second)
{
    IrModule *module = read_two(first, second);
    if (!module)
        fail_msg("%s", why.text);
    return module;
}

static void expect_refusal(const char *first, const char *second, const char *message)
{
    if (read_two(first, second) || !strstr(why.text, message) || strchr(why.text, '\n'))
        fail_msg("wanted \"%s\", got \"%s\"", message, why.text);
    why = (Diagnostic){0};
}

static const IrValue *nth(const IrFunction *function, IrOp op, unsigned skipped)
{
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            if (value->op == op && !skipped--)
                return value;
    fail_msg("too few of %s in %s", ir_op_info[op].text, function->name);
    return NULL;
}

static void malformed_text_names_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "a.ptx:1: expected the .version line that starts PTX, found the end"},
        {"__global__ void k() {}", "a.ptx:1: expected the .version line"},
        {".version 8.0\n.address_size 32", "a.ptx:2: only 64-bit addresses"},
        {HEAD "\n/* open", "a.ptx:3: this comment does not end"},
        {HEAD ".file 1 \"open\n", "a.ptx:2: this string does not end"},
        {HEAD "#include <x>", "a.ptx:2: stray '#'"},
        {HEAD "\x80", "a.ptx:2: stray byte 0x80"},
        {HEAD ".entry k() { ret;", "a.ptx:2: expected '}'"},
        {HEAD ".entry k() {}\n.entry k() {}", "a.ptx:3: k is defined twice; first at a.ptx:2"},
        {HEAD ".global .b32 x[2] = {1, 2, 3};", "x has too many initial values"},
        {HEAD ".global .align 3 .b32 x;", "power of two"},
        {HEAD ".global .b32 x; .global .b32 y = x;", "an address needs 64 bits"},
        {HEAD ".shared .b32 x = 1;", "cannot have an initial value"},
        {HEAD ".global .b8 x[1 << 30][1 << 30];", "larger than the limit"},
        {HEAD ".global .b8 x[2][1 << 29] = {{1}, {2}};", "initial values exceed the limit"},
        {HEAD ".entry k(.param .b8 a[70000]) {}", "parameters exceed the limit"},
        {KERNEL("add.s32 %r0, %r1;"), "a.ptx:3: add.s32 takes 3 operands, found 2"},
        {KERNEL("add %r0, %r1, %r2;"), "a.ptx:3: add needs a type"},
        {KERNEL("mul.s32 %r0, %r1, %r2;"), "needs one of these modifiers: lo hi wide"},
        {KERNEL("frobnicate.s32 %r0;"), "a.ptx:3: frobnicate.s32 is not an instruction"},
        {KERNEL("mov.u32 %r4, 1;"), "uses %r4, which is not declared"},
        {KERNEL("mov.u32 %r01, 1;"), "uses %r01, which is not declared"},
        {KERNEL("mov.u32 %r0, 1\nret;"), "a.ptx:3: mov.u32 lacks a ',' or ';'"},
        {KERNEL("mov.u32 1, %r0;"), "needs a register to write"},
        {KERNEL("mov.u64 %d0, %r0;"), "needs 64 bits, and %r0 has 32"},
        {KERNEL("mov.u32 %r0, 1 / 0;"), "divides by zero"},
        {KERNEL("mov.u32 %r0, 99999999999999999999;"), "does not fit in 64 bits"},
        {KERNEL("mov.f32 %r0, 0f3F80;"), "0f takes 8"},
        {KERNEL("@%r0 ret;"), "%r0 is not declared as a predicate"},
        {KERNEL("bra nowhere;"), "uses nowhere, which is not declared"},
        {KERNEL("{ inner: } bra inner;"), "uses inner, which is not declared"},
        {KERNEL("x: x:"), "x is declared twice"},
        {KERNEL("ld.global.v2.u32 {%r0}, [%d0];"), "needs a list of 2, found 1"},
        {KERNEL("ld.global.u32 %r0, %d0;"), "needs an address in brackets"},
        {KERNEL("ld.shared.u32 %r0, [a];"), "in another space"},
        {KERNEL("st.param.u32 [a], %r0;"), "cannot write to constant memory"},
        {KERNEL(".param .b32 x; st.param.b32 [x+4], 0;"), "reaches outside x"},
        {KERNEL("bar.sync 16;"), "a barrier from 0 to 15"},
        {KERNEL("call k, (%d0);"), "needs a device function"},
        {KERNEL(".reg .b32 %many<99999999>;"), "a register count may be at most 16777216"},
        {KERNEL(".local .b8 big[1 << 30];"), "local variables exceed the limit"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_refusal(cases[i][0], NULL, cases[i][1]);
}

static const char *repeated(const char *before, const char *piece, size_t count, const char *after)
{
    char *middle = arena_allocate(arena, count + 1, strlen(piece)), *end = middle;
    while (count--)
        end = stpcpy(end, piece);
    return arena_format(arena, "%s%s%s", before, middle, after);
}

static void nesting_and_size_have_limits(void **state)
{
    (void)state;
    expect_refusal(repeated(HEAD ".entry k()", "{", 100000, ""), NULL, "limit of 256");
    expect_refusal(repeated(HEAD ".global .b32 x = ", "(-", 100000, ";"), NULL, "limit of 256");
    expect_refusal(repeated(HEAD ".global .b32 x", "[1]", 100, ";"), NULL, "at most 16");
    expect_refusal(repeated(HEAD ".entry k() { mov.b32 {", "_,", 9999, "_}, 0; }"), NULL,
                   "limit of 4096");
    must_read(repeated(repeated(HEAD ".entry k()", "{", 256, ""), "}", 256, ""), NULL);

    PtxSource huge = {"huge.ptx", HEAD, (size_t)1 << 40};
    assert_null(ptx_read(arena, &huge, 1, &why));
    assert_non_null(strstr(why.text, "limit of 256 MiB"));
}

static void unsupported_instruction_spoils_only_its_function(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"8.3", "tex.2dms.v4.f32.s32 {%r, %r, %r, %r}, [t, {%r}];",
         "a.ptx:3: tex.2dms.v4.f32.s32 is not"},
        {"8.3", "add.novel.s32 %r, %r, %r;", "add.novel.s32 is not supported"},
        {"8.3", "mov.u32 %r, %pm0;", "%pm0 is not supported"},
        {"8.3", "call absent;", "nothing defines absent"},
        {"8.3", ".loc 1 7 1\nistypep.texref %r, t;", "(from x.cu:7)"},
        {"99.1", "frobnicate.s32 %r;", "frobnicate.s32 is not supported"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const IrModule *module =
            must_read(arena_format(arena,
                                   ".version %s .extern .func absent; .global .texref t;\n"
                                   ".entry bad() { .reg .b32 %%r; {\n%s } }\n"
                                   ".entry good() { ret; } .file 1 \"x.cu\"",
                                   cases[i][0], cases[i][1]),
                      NULL);
        assert_non_null(module->functions.items[0]->unsupported);
        assert_non_null(strstr(module->functions.items[0]->unsupported, cases[i][2]));
        assert_null(module->functions.items[1]->unsupported);
    }
}

static void kernel_header_is_laid_out(void **state)
{
    (void)state;
    const IrModule *module = must_read(
        "\xef\xbb\xbf// comment\r\n.version 7.0\r\n.target sm_86, debug\r\n"
        ".visible .entry k(.param .u8 a, .param .u64 .ptr .global .align 1 b,\r\n"
        ".param .u16 c, .param .align 16 .b8 d[20]) .maxntid 8, 4 .minnctapersm 2 { ret; }\r\n"
        ".entry r .reqntid 64, 2 {}\r\n.section .debug_info { .b8 1, 2 .b64 k L: .b32 "
        ".debug_abbrev }",
        NULL);
    const IrFunction *kernel = module->functions.items[0];
    static const IrParameter parameters[] = {{0, 1}, {8, 8}, {16, 2}, {32, 20}};
    assert_memory_equal(kernel->parameters.items, parameters, sizeof parameters);
    assert_int_equal(kernel->parameter_size, 52);
    assert_int_equal(kernel->max_threads, 32);
    assert_int_equal(module->target, 86);
    static const uint32_t block[] = {64, 2, 1};
    assert_memory_equal(module->functions.items[1]->required_block, block, sizeof block);
}

static void initial_values_hold_numbers_and_addresses(void **state)
{
    (void)state;
    const IrModule *module =
        must_read(HEAD ".const .s16 grid[][3] = {{1, -2}, {010, 0x10, 0b10 * 3 + 1}};\n"
                       ".global .attribute(.managed) .f32 reals[4] = {1.5, 0f40000000, -2e-1};\n"
                       ".extern .func absent(); .func f() {}\n"
                       ".global .u64 table[3] = {generic(reals) + 8, f, absent};\n"
                       ".global .u8 packed[9] = {7, 0xFF(grid + 2), 0xFF00(grid + 2)};\n"
                       ".extern .shared .align 16 .b8 dynamic[];",
                  NULL);
    const IrVariable *variables = module->variables.items;
    static const int16_t grid[] = {1, -2, 0, 8, 16, 7};
    static const float reals[] = {1.5F, 2, -0.2F};
    const uint64_t table[] = {0, ir_function_pointer(module->functions.items[0]), 0};
    assert_int_equal(variables[0].size, sizeof grid);
    assert_memory_equal(variables[0].initial, grid, sizeof grid);
    assert_true(variables[1].is_managed && variables[1].size == 16);
    assert_memory_equal(variables[1].initial, reals, sizeof reals);
    assert_memory_equal(variables[2].initial, table, sizeof table);
    assert_true(module->functions.items[0]->address_taken);
    IrRelocation whole = variables[2].relocations.items[0],
                 bytes = variables[3].relocations.items[0];
    assert_true(whole.offset == 0 && whole.variable == 1 && whole.addend == 8);
    assert_true(bytes.offset == 1 && bytes.variable == 0 && bytes.addend == 2);
    assert_int_equal(variables[3].relocations.count, 1);
    assert_true(variables[4].is_dynamic && variables[4].align == 16);
}

static void sources_link(void **state)
{
    (void)state;
    const IrModule *module = must_read(
        HEAD ".extern .func other; .extern .global .b32 x; .func own { exit; } .weak .func both { "
             "exit; }\n"
             ".visible .func alias; .alias alias, own; .common .global .b8 c[4];\n"
             ".entry k { call other; call own; call both; call alias; st.global.b32 [x], 1; }",
        HEAD ".func own { trap; } .visible .func both { trap; } .weak .func other { call own; }\n"
             ".visible .global .b32 x = 5; .common .global .b8 c[9];");
    const IrFunction *kernel = module->functions.items[2], *other = nth(kernel, IR_CALL, 0)->callee;
    nth(nth(other, IR_CALL, 0)->callee, IR_TRAP, 0);
    nth(nth(kernel, IR_CALL, 1)->callee, IR_EXIT, 0);
    nth(nth(kernel, IR_CALL, 2)->callee, IR_TRAP, 0);
    assert_ptr_equal(nth(kernel, IR_CALL, 3)->callee, nth(kernel, IR_CALL, 1)->callee);
    assert_int_equal(module->variables.items[nth(kernel, IR_SYMBOL, 0)->imm].initial[0], 5);
    assert_int_equal(module->variables.items[0].size, 9);
    expect_refusal(HEAD ".visible .func f {}", HEAD "\n.visible .func f {}",
                   "b.ptx:3: f is defined twice; first at a.ptx:2");
}

static void digest_follows_the_text(void **state)
{
    (void)state;
    const IrModule *one = must_read(HEAD, HEAD " "), *same = must_read(HEAD, HEAD " ");
    assert_memory_equal(one->digest, same->digest, sizeof one->digest);
    assert_memory_not_equal(one->digest, must_read(HEAD " ", HEAD)->digest, sizeof one->digest);
}

static void inlined_library_code_takes_the_users_line(void **state)
{
    (void)state;
    const IrModule *module = must_read(
        KERNEL(".loc 1 10 1\nmembar.gl; .loc 1 11 5\n"
               ".loc 2 70 1, function_name $L__info_string0, inlined_at 1 11 5\n.loc 1 12 1\n"
               ".loc 2 90 1, function_name $L__info_string1+4, inlined_at 2 70 1\nmembar.gl;\n"
               ".loc 1 13 1\n.loc 2 95 1\nmembar.gl;\n"
               ".loc 2 96 1 // a.h:96:1 @[ heddle/atomic.h:5:1 @[ my \xc3\xa9.cu:14:3 ] "
               "]\nmembar.gl;") ".file 2 \"/opt/cuda/include\" "
                                "\"heddle/atomic.h\"\n.file 1 \"my "
                                "\\303\\251.cu\", 0, 0",
        NULL);
    static const uint32_t lines[][2] = {{10, 4}, {11, 8}, {13, 11}, {14, 13}};
    for (unsigned i = 0; i < COUNT(lines); i++) {
        IrLocation location = nth(module->functions.items[0], IR_FENCE, i)->location;
        assert_string_equal(module->files.items[location.file], "my \xc3\xa9.cu");
        assert_int_equal(location.line, lines[i][0]);
        assert_int_equal(location.ptx_line, lines[i][1]);
    }
}

static const char sample[] = HEAD
    ".global .u64 g[2] = {1, f}; .func (.param .b32 r) f(.param .align 8 .b8 s[16]) {\n"
    ".reg .b64 %d; mov.b64 %d, s; ld.local.u8 %d, [%d+3]; st.param.b8 [r], %d; ret; }\n"
    ".entry k(.param .u64 a) { .reg .b32 %r<4>; .reg .b64 %d<2>; .reg .pred %p;\n"
    ".shared .b32 t[4]; ld.param.u64 %d0, [a]; L: T: .branchtargets L, M; @!%p brx.idx %r0, T;\n"
    "M: { .param .align 8 .b8 x[16]; .param .b32 y; call (y), f, (x); ld.param.b32 %r1, [y]; }\n"
    "shfl.sync.up.b32 %r2|%p, %r1, 1, 0, -1; cvt.rz.f16.f32 %r3, %r2; mov.b64 %d1, {%r2, %r3};\n"
    "@%p atom.add.f32 %r0, [%d0+8], 0f3F800000; st.shared.v2.b32 [t], {%r0, %tid.x}; @%p bra L; }";

static void each_failed_allocation_is_an_error(void **state)
{
    (void)state;
    PtxSource source = {"a.ptx", sample, sizeof sample - 1};
    unsigned failures = 0;
    for (bool is_read = false; !is_read; failures++) {
        Arena *own = arena_create();
        why = (Diagnostic){0};
        allocations_to_failure = failures + 1;
        is_read = ptx_read(own, &source, 1, &why);
        allocations_to_failure = 0;
        assert_int_equal(why.out_of_memory, !is_read);
        arena_destroy(own);
    }
    assert_true(failures > 4);
}

static void damaged_text_is_refused_or_valid(void **state)
{
    unsigned seed = 1, accepted = 0, tries = 3000;
    for (unsigned i = 0; i < tries; i++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof sample);
        size_t length = (size_t)rand_r(&seed) % 4 + 1, room = sizeof sample - length;
        memcpy(text + (size_t)rand_r(&seed) % room, sample + (size_t)rand_r(&seed) % room, length);
        if (read_two(text, NULL))
            accepted++;
        else
            assert_memory_equal(why.text, "a.ptx:", 6);
        tear_down(state);
        set_up(state);
    }
    assert_in_range(accepted, 1, tries - 1);
}

enum { PTX = 1, CUBIN = 2, LZ4 = 0x2000, ZSTD = 0x8000, HEADER = 16, ENTRY = 64, PAYLOAD = 128 };

typedef struct {
    uint32_t words[(HEADER + 4 * (ENTRY + PAYLOAD)) / 4];
} FatBinary;

/* Its text names its target. Returns the size of the whole. */
static size_t add_entry(FatBinary *fat, uint32_t kind, uint32_t target, uint32_t flags)
{
    const char *text = arena_format(arena, ".target sm_%u", target);
    uint32_t *entry = &fat->words[(HEADER + fat->words[2]) / 4], size = (uint32_t)strlen(text) + 1;
    char *payload = (char *)entry + ENTRY;
    memcpy(payload, text, size);
    if (flags)
        entry[4] = flags == LZ4 ? (uint32_t)LZ4_compress_default(text, payload, (int)size, PAYLOAD)
                                : (uint32_t)ZSTD_compress(payload, PAYLOAD, text, size, 1);
    memcpy(entry, (uint32_t[]){kind, ENTRY, PAYLOAD}, 12);
    entry[7] = target;
    entry[10] = flags;
    entry[14] = flags ? size : 0;
    memcpy(fat->words, (uint32_t[]){0xba55ed50, 1 | HEADER << 16, fat->words[2] + ENTRY + PAYLOAD},
           12);
    return HEADER + fat->words[2];
}

static const char *text_in(const void *image, size_t size, uint32_t target)
{
    PtxSource source;
    return ptx_from_image(arena, image, size, target, &source, &why)
               ? arena_string(arena, source.text, source.length)
               : why.text;
}

static void images_give_the_best_target(void **state)
{
    (void)state;
    FatBinary fat = {0};
    assert_non_null(strstr(text_in(&fat, add_entry(&fat, CUBIN, 80, 0), 80), "no PTX"));
    add_entry(&fat, PTX, 90, ZSTD);
    add_entry(&fat, PTX, 70, 0);
    size_t size = add_entry(&fat, PTX, 75, LZ4);
    assert_string_equal(text_in(&fat, size, 80), ".target sm_75");
    assert_string_equal(text_in(&fat, SIZE_MAX, 100), ".target sm_90");
    assert_string_equal(text_in(&fat, size, 50), ".target sm_70");
    const struct {
        uint32_t magic, version;
        const void *data, *unused;
    } wrapper = {0x466243b1, 1, &fat, NULL};
    assert_string_equal(text_in(&wrapper, SIZE_MAX, 70), ".target sm_70");
    assert_string_equal(text_in("x", SIZE_MAX, 80), "x");
    assert_string_equal(text_in("text beyond", 4, 80), "text");
    assert_non_null(strstr(text_in("\177ELF", 4, 80), "no PTX"));

    for (size_t cut = 4; cut < size; cut++)
        assert_non_null(strstr(text_in(&fat, cut, 80), "damaged"));
    fat.words[(HEADER + 2 * ENTRY + PAYLOAD) / 4] ^= 1;
    assert_non_null(strstr(text_in(&fat, size, 90), "cannot be unpacked"));
}

static void constants_ignore_the_programs_rounding(void **state)
{
    (void)state;
    fesetround(FE_DOWNWARD);
    const IrModule *module = must_read(KERNEL("st.global.f32 [%d1], 0.1;"), NULL);
    int left = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(left, FE_DOWNWARD);
    assert_int_equal(nth(module->functions.items[0], IR_STORE, 0)->operands[1]->imm, 0x3dcccccd);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(malformed_text_names_line_and_cause),
        TEST(nesting_and_size_have_limits),
        TEST(unsupported_instruction_spoils_only_its_function),
        TEST(kernel_header_is_laid_out),
        TEST(initial_values_hold_numbers_and_addresses),
        TEST(sources_link),
        TEST(digest_follows_the_text),
        TEST(inlined_library_code_takes_the_users_line),
        TEST(each_failed_allocation_is_an_error),
        TEST(damaged_text_is_refused_or_valid),
        TEST(images_give_the_best_target),
        TEST(constants_ignore_the_programs_rounding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
