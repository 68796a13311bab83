/* Kernels that vector code could get wrong and the fuzzer does not write: races, waits, faults. */
#include "harness.h"
#include "support/machine.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <cmocka.h>

enum { WORDS = 1024 };

typedef struct {
    HarnessResult result;
    uint32_t out[WORDS], in[WORDS];
} Run;

static void run(Run *outcome, EngineChoice engine, HarnessLaunch launch, const char *declarations,
                const char *body)
{
    memset(outcome, 0, sizeof *outcome);
    launch.engine = engine;
    launch.arguments[0] = (uintptr_t)outcome->out;
    launch.arguments[1] = (uintptr_t)outcome->in;
    char *text = harness_kernel_text(declarations, body);
    outcome->result = harness_run(text, &launch);
    free(text);
}

/* Both engines must end alike. Returns what vector code left. */
static const Run *run_both(HarnessLaunch launch, const char *declarations, const char *body)
{
    static Run expected, found;
    run(&expected, ENGINE_INTERP, launch, declarations, body);
    run(&found, ENGINE_SIMD, launch, declarations, body);
    if (found.result.status != expected.result.status)
        fail_msg("'%s' against '%s'", found.result.why.text, expected.result.why.text);
    assert_int_equal(found.result.fault, expected.result.fault);
    if (found.result.status == HARNESS_DONE)
        assert_memory_equal(found.out, expected.out, sizeof found.out);
    return &found;
}

static void expect_word(const Run *outcome, unsigned index, uint32_t word)
{
    assert_int_equal(outcome->result.status, HARNESS_DONE);
    assert_int_equal(outcome->out[index], word);
}

static void expect_fault(const Run *outcome, IrFault fault)
{
    assert_int_equal(outcome->result.status, HARNESS_FAULT);
    assert_int_equal(outcome->result.fault, fault);
}

static void distance_to_a_stored_pointer(void **state)
{
    (void)state;
    expect_word(run_both((HarnessLaunch){.block = {1}}, ".shared .align 8 .b8 buffer[64];",
                         "cvta.shared.u64 %d1, buffer; st.volatile.shared.u64 [buffer], %d1;"
                         "ld.volatile.shared.u64 %d2, [buffer]; add.u64 %d3, %d1, 8;"
                         "sub.u64 %d4, %d3, %d2; add.u64 %d4, %out, %d4; st.u32 [%d4], 9;"),
                2, 9);
}

static void constants_ignore_the_hosts_rounding(void **state)
{
    (void)state;
    static Run found;
    fesetround(FE_TOWARDZERO);
    run(&found, ENGINE_SIMD, (HarnessLaunch){.block = {3}}, "",
        "mov.u32 %r1, %ntid.x; cvt.rn.f32.u32 %f1, %r1; rcp.rn.f32 %f1, %f1; mov.b32 %r0, %f1;");
    fesetround(FE_TONEAREST);
    expect_word(&found, 0, 0x3eaaaaab);
}

static void a_quotient_that_is_no_number_is_positive(void **state)
{
    (void)state;
    expect_word(run_both((HarnessLaunch){.block = {8}}, "",
                         "ld.global.f32 %f1, [%in]; div.rn.f32 %f1, %f1, %f1; mov.b32 %r0, %f1;"),
                0, 0x7fffffff);
}

/* With AVX-512, LLVM makes this one masked instruction, and gives it a wrong table. */
static void a_choice_between_a_word_and_its_merged_bits(void **state)
{
    (void)state;
    const Run *found = run_both(
        (HarnessLaunch){.block = {6}}, "",
        "mad.wide.u32 %d1, %t, 4, %in; ld.global.b32 %r1, [%d1];"
        "mad.lo.u32 %r1, %t, 0x3fc00000, %r1; mov.b32 %f1, %r1;"
        "fma.rn.f32 %f2, %f1, %f1, 0f3f800000; copysign.f32 %f3, %f1, %f2;"
        "setp.lt.f32 %p1, %f2, 0f40000000; selp.f32 %f3, %f1, %f3, %p1; mov.b32 %r0, %f3;");
    expect_word(found, 1, 0x40500000);
}

static void one_thread_polls_for_its_block(void **state)
{
    (void)state;
    expect_word(run_both((HarnessLaunch){.grid = {4}, .block = {64}}, ".shared .align 4 .u32 go;",
                         "setp.ne.u32 %p1, %t, 0; @%p1 bra again;"
                         "st.shared.u32 [go], 0; red.global.add.u32 [%in], 1;"
                         "again: bar.sync 0; @%p1 bra meet; atom.global.add.u32 %r1, [%in], 0;"
                         "setp.ne.u32 %p2, %r1, 4; @%p2 bra meet; st.shared.u32 [go], 1;"
                         "meet: bar.sync 0; ld.shared.u32 %r0, [go]; setp.eq.u32 %p3, %r0, 0;"
                         "@%p3 bra again;"),
                255, 1);
}

/*
 * The first gang reads the flag before it raises it, and the others after. The global store parts
 * the load from the barrier, so no second barrier is added.
 */
static void gangs_keep_what_they_read_in_a_race(void **state)
{
    (void)state;
    static Run found;
    run(&found, ENGINE_SIMD, (HarnessLaunch){.block = {256}}, "",
        "ld.global.u32 %r1, [%in]; st.global.u32 [%in], 5; bar.sync 0; add.u32 %r0, %r1, 1;");
    expect_word(&found, 0, 1);
    expect_word(&found, 255, 6);
    run(&found, ENGINE_SIMD, (HarnessLaunch){.block = {256}}, ".shared .align 4 .u32 flag;",
        "st.shared.u32 [flag], 0; bar.sync 0; st.global.u32 [%in], 5;"
        "ld.shared.u32 %r1, [flag]; setp.ne.u32 %p1, %r1, 0;"
        "@%p1 exit; st.shared.u32 [flag], 1; bar.sync 0; mov.u32 %r0, 7;");
    expect_word(&found, 0, 7);
    expect_word(&found, 255, 0);
}

static void all_gangs_read_just_after_a_barrier(void **state)
{
    (void)state;
    static Run found;
    run(&found, ENGINE_SIMD, (HarnessLaunch){.block = {256}}, ".shared .align 4 .u32 flag;",
        "st.shared.u32 [flag], 0; bar.sync 0; ld.shared.u32 %r1, [flag]; setp.ne.u32 %p1, %r1, 0;"
        "@%p1 exit; st.shared.u32 [flag], 1; bar.sync 0; mov.u32 %r0, 7;");
    expect_word(&found, 0, 7);
    expect_word(&found, 255, 7);
}

static void syncwarp_waits_for_lanes_that_leave(void **state)
{
    (void)state;
    expect_word(run_both((HarnessLaunch){.block = {32}}, ".shared .align 4 .u32 box[32];",
                         "mov.u32 %r1, box; mad.lo.u32 %r1, %t, 4, %r1; setp.ge.u32 %p1, %t, 16;"
                         "@%p1 bra leave; bar.warp.sync -1; ld.shared.u32 %r0, [%r1+64]; bra done;"
                         "leave: add.u32 %r2, %t, 500; st.shared.u32 [%r1], %r2; exit;"),
                3, 519);
}

/* The counter is uniform on each trip, but odd and even threads meet on different trips. */
static void lanes_meet_with_different_counters(void **state)
{
    (void)state;
    const Run *found =
        run_both((HarnessLaunch){.block = {64}}, "",
                 "again: add.u32 %r2, %t, %r1; and.b32 %r2, %r2, 1;"
                 "setp.ne.u32 %p1, %r2, 0; @%p1 bra next;"
                 "barrier.sync 0; mad.lo.u32 %r0, %r0, 10, %r1;"
                 "next: add.u32 %r1, %r1, 1; setp.lt.u32 %p2, %r1, 6; @%p2 bra again;");
    expect_word(found, 0, 24);
    expect_word(found, 1, 135);
}

static void a_shuffle_against_a_last_barrier(void **state)
{
    (void)state;
    expect_fault(run_both((HarnessLaunch){.block = {32}}, "",
                          "setp.lt.u32 %p1, %t, 16; @%p1 bra low; bar.sync 0; exit;"
                          "low: shfl.sync.idx.b32 %r0, %t, 0, 31, -1;"),
                 IR_FAULT_DEADLOCK);
}

static const char fill_dynamic[] = "mov.u32 %r1, words; mad.lo.u32 %r1, %t, 4, %r1;"
                                   "st.shared.u32 [%r1], %t; ld.shared.u32 %r0, [%r1];";
static const char dynamic_words[] = ".extern .shared .align 4 .u32 words[];";

static void too_little_dynamic_shared_memory(void **state)
{
    (void)state;
    for (uint32_t bytes = 0; bytes <= 256; bytes += 256)
        expect_fault(run_both((HarnessLaunch){.block = {256}, .dynamic_shared_size = bytes},
                              dynamic_words, fill_dynamic),
                     IR_FAULT_ADDRESS);
}

static void shared_memory_in_little_address_space(void **state)
{
    (void)state;
    HarnessLaunch launch = {.block = {256}, .dynamic_shared_size = 1024};
    expect_word(run_both(launch, dynamic_words, fill_dynamic), 255, 255);
#ifndef __SANITIZE_ADDRESS__
    struct rlimit old;
    getrlimit(RLIMIT_AS, &old);
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){(rlim_t)2 << 30, old.rlim_max}), 0);
    const Run *limited = run_both(launch, dynamic_words, fill_dynamic);
    setrlimit(RLIMIT_AS, &old);
    expect_word(limited, 255, 255);
#endif
}

/* Long enough to be cut into several functions, inside a loop and across branches. */
static void a_long_kernel(void **state)
{
    (void)state;
    char *body;
    size_t size;
    FILE *out = open_memstream(&body, &size);
    fputs("mov.u32 %r0, %g; mov.u32 %r1, %t; again:", out);
    for (int i = 0; i < 500; i++)
        fprintf(out,
                "mad.lo.u32 %%r0, %%r0, 69069, %%r1; setp.lt.s32 %%p1, %%r0, 0; @%%p1 bra skip%d;"
                "shr.u32 %%r2, %%r0, %d; xor.b32 %%r1, %%r1, %%r2; skip%d:\n",
                i, i % 13, i);
    fputs("add.u32 %r3, %r3, 1; setp.lt.u32 %p2, %r3, 3; @%p2 bra again;", out);
    fclose(out);
    assert_int_equal(run_both((HarnessLaunch){.grid = {2}, .block = {64}}, "", body)->result.status,
                     HARNESS_DONE);
    free(body);
}

/* More shapes than get a version of their own. */
static void many_block_shapes(void **state)
{
    (void)state;
    HarnessModule module;
    Diagnostic why = {0};
    char *text = harness_kernel_text("", "mov.u32 %r1, %tid.y; mov.u32 %r2, %tid.x;"
                                         "mad.lo.u32 %r0, %r1, 100, %r2; bar.sync 0;");
    assert_true(harness_load(&module, text, &why));
    EngineKernel *kernel =
        engine_kernel_create(module.ir, harness_find(&module, NULL), "test", ENGINE_SIMD);
    EngineRunner *runner = engine_runner_create();
    for (uint32_t across = 1; across < 60; across += 5) {
        uint32_t out[WORDS] = {0}, rows = 1 + across % 3;
        _Alignas(64) uint64_t arguments[2] = {(uintptr_t)out};
        IrLaunch launch = {.grid = {1, 1, 1}, .block = {across, rows, 1}, .parameters = arguments};
        const EngineCode *code = engine_prepare(kernel, &launch, &why);
        assert_non_null(code);
        engine_run(runner, code, &launch, 0, 1);
        for (uint32_t t = 0; t < WORDS; t++)
            assert_int_equal(out[t], t < across * rows ? t / across * 100 + t % across : 0);
    }
    engine_runner_destroy(runner);
    engine_kernel_destroy(kernel);
    harness_unload(&module);
    free(text);
}

/* Each thread adds its twelve coordinates and extents to a cell that y or z steps through. */
static void lanes_along_another_axis(void **state)
{
    (void)state;
    for (int axis = 1; axis < 3; axis++) {
        char body[2048] = "mov.u32 %r1, 0;";
        const char *order = axis == 1 ? "xzy" : "xyz";
        for (int i = 0; i < 3; i++)
            snprintf(body + strlen(body), sizeof body - strlen(body),
                     "mov.u32 %%r2, %%nctaid.%1$c; mov.u32 %%r3, %%ctaid.%1$c;"
                     "mov.u32 %%r4, %%ntid.%1$c; mov.u32 %%r5, %%tid.%1$c;"
                     "mad.lo.u32 %%r1, %%r1, %%r2, %%r3; mad.lo.u32 %%r1, %%r1, %%r4, %%r5;"
                     "mad.lo.u32 %%r0, %%r0, 7, %%r2; mad.lo.u32 %%r0, %%r0, 7, %%r3;"
                     "mad.lo.u32 %%r0, %%r0, 7, %%r4; mad.lo.u32 %%r0, %%r0, 7, %%r5;%2$s",
                     order[i],
                     i < 2 ? ""
                           : "mad.wide.u32 %d1, %r1, 4, %out; ld.global.u32 %r2, [%d1];"
                             "add.u32 %r0, %r0, %r2; st.global.u32 [%d1], %r0; ret;");
        HarnessLaunch launch = {.grid = {3, 2, 1}, .block = {5, 4, 8}, .chunk = 4};
        assert_int_not_equal(run_both(launch, "", body)->out[959], 0);
    }
}

/* The many sums ask for a narrow gang, in which thread 0 would read before thread 31 wrote. */
static void a_warp_shares_with_no_barrier(void **state)
{
    (void)state;
    char body[2048] = "";
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < 14; i++)
            snprintf(body + strlen(body), sizeof body - strlen(body),
                     pass ? "add.f64 %%fd0, %%fd0, %%fd%d;" : "ld.global.f64 %%fd%d, [%%d1+%d];", i,
                     8 * i);
    char *text;
    assert_true(
        asprintf(&text,
                 "mad.wide.u32 %%d1, %%t, 8, %%in; %s cvt.rzi.u32.f64 %%r1, %%fd0;"
                 "add.u32 %%r1, %%r1, %%t; mov.u32 %%r2, cells; mad.lo.u32 %%r2, %%t, 4, %%r2;"
                 "st.shared.u32 [%%r2], %%r1; setp.ne.u32 %%p1, %%t, 0; @%%p1 bra done;"
                 "ld.shared.u32 %%r0, [cells+124];",
                 body) > 0);
    expect_word(run_both((HarnessLaunch){.block = {32}}, ".shared .align 4 .b8 cells[128];", text),
                0, 31);
    free(text);
}

static void a_large_output_streams_at_any_offset(void **state)
{
    (void)state;
    enum { COUNT = MACHINE_LEAST_UNCACHED / sizeof(uint32_t), SLACK = 16 };
    uint32_t *out = aligned_alloc(64, (COUNT + SLACK) * sizeof *out);
    char *text = harness_kernel_text("", "mov.u32 %r0, %g;");
    for (unsigned offset = 0; offset < 3; offset++) {
        HarnessLaunch launch = {.engine = ENGINE_SIMD,
                                .grid = {COUNT / 256},
                                .block = {256},
                                .arguments = {(uintptr_t)(out + offset)}};
        assert_int_equal(harness_run(text, &launch).status, HARNESS_DONE);
        uint32_t right = 0;
        while (right < COUNT && out[offset + right] == right)
            right++;
        assert_int_equal(right, COUNT);
    }
    free(text);
    free(out);
}

static void an_index_wraps_inside_a_huge_allocation(void **state)
{
    (void)state;
    const size_t size = (size_t)1 << 32;
    uint8_t *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(bytes, MAP_FAILED);
    bytes[size - 1] = 7;
    bytes[0] = 9;
    uint32_t out[32] = {(uint32_t)-5};
    char *text = harness_kernel_text("", "ld.global.u32 %r1, [%out]; add.u32 %r1, %r1, %t;"
                                         "cvt.u64.u32 %d1, %r1; add.u64 %d1, %in, %d1;"
                                         "ld.global.u8 %r0, [%d1]; bar.warp.sync -1;");
    HarnessLaunch launch = {.engine = ENGINE_SIMD,
                            .block = {32},
                            .arguments = {(uintptr_t)out, (uintptr_t)bytes},
                            .has_huge_memory = true};
    assert_int_equal(harness_run(text, &launch).status, HARNESS_DONE);
    assert_int_equal(out[4], 7);
    assert_int_equal(out[5], 9);
    free(text);
    munmap(bytes, size);
}

/* Lane 0 offers NaN, lane 1 minus zero, and the others their number. */
static void a_running_extreme_ignores_nan_and_orders_zeros(void **state)
{
    (void)state;
    const Run *outcome =
        run_both((HarnessLaunch){.block = {32}}, "",
                 "cvt.rn.f32.u32 %f1, %t; setp.eq.u32 %p1, %t, 0; setp.eq.u32 %p2, %t, 1;"
                 "selp.f32 %f1, 0f7fffffff, %f1, %p1; selp.f32 %f1, 0f80000000, %f1, %p2;"
                 "shr.u32 %r1, %t, 1; cvt.rn.f32.u32 %f2, %r1; max.f32 %f3, %f2, %f1;"
                 "max.f32 %f3, %f1, %f3; min.f32 %f3, %f1, %f3; min.f32 %f3, %f3, %f2;"
                 "mov.b32 %r0, %f3;");
    expect_word(outcome, 0, 0);
    expect_word(outcome, 1, 0x80000000);
    expect_word(outcome, 4, 0x40000000);
}

/* The first warp's numbers fit in 31 bits, and the second's last ones do not. */
static void wide_divisions_of_small_and_large_numbers(void **state)
{
    (void)state;
    const Run *outcome =
        run_both((HarnessLaunch){.block = {64}}, "",
                 "mul.lo.u32 %r1, %t, %t; mul.wide.u32 %d1, %r1, 1000003; rem.u32 %r2, %r1, 5;"
                 "cvt.u64.u32 %d2, %r2; div.u64 %d3, %d1, %d2; rem.s64 %d4, %d1, %d2;"
                 "div.s64 %d5, %d1, 7; add.u64 %d3, %d3, %d4; add.u64 %d3, %d3, %d5;"
                 "shr.u64 %d4, %d3, 32; xor.b64 %d3, %d3, %d4; cvt.u32.u64 %r0, %d3;");
    expect_word(outcome, 1, 1000003 + 1000003 / 7);
}

/* Each thread tries floats of one sign and exponent. */
static void the_cpu_flushes_as_the_interpreter_does(void **state)
{
    (void)state;
    static const char *const steps[] = {
        "sin.approx.ftz.f32 %f2, %f1;",
        "cos.approx.ftz.f32 %f2, %f1;",
        "ex2.approx.ftz.f32 %f2, %f1;",
        "lg2.approx.ftz.f32 %f2, %f1;",
        "rsqrt.approx.ftz.f32 %f2, %f1;",
        "rcp.approx.ftz.f32 %f2, %f1;",
        "div.approx.ftz.f32 %f2, %f1, 0f3f800001;",
        "mul.ftz.f32 %f2, %f1, 0f3f800000;",
        "mul.ftz.f32 %f2, %f1, 0f3f7fffff;",
        "cvt.ftz.f64.f32 %fd1, %f1; mul.f64 %fd1, %fd1, 0.3; cvt.rn.ftz.f32.f64 %f2, %fd1;",
        /* These need subnormals, so the CPU must not flush. */
        "mul.f32 %f2, %f1, 0f3f000000;",
        "mov.b64 %fd1, {%r2, 0}; add.f64 %fd1, %fd1, %fd1; mov.b64 {%f2, %r3}, %fd1;",
    };
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        char body[1024];
        snprintf(body, sizeof body,
                 "mov.u32 %%r1, 0; again: mul.lo.u32 %%r2, %%r1, 0x9e3779b9; shr.u32 %%r2, %%r2, 9;"
                 "mad.lo.u32 %%r2, %%t, 0x800000, %%r2; mov.b32 %%f1, %%r2; %s"
                 "setp.nan.f32 %%p1, %%f2, %%f2; mov.b32 %%r3, %%f2; selp.b32 %%r3, 1, %%r3, %%p1;"
                 "mad.lo.u32 %%r0, %%r0, 31, %%r3; add.u32 %%r1, %%r1, 1;"
                 "setp.lt.ftz.f32 %%p2, %%f1, 0f00000000; selp.b32 %%r3, 1, 0, %%p2;"
                 "add.u32 %%r0, %%r0, %%r3; setp.lt.u32 %%p1, %%r1, 200; @%%p1 bra again;",
                 steps[i]);
        assert_int_equal(run_both((HarnessLaunch){.block = {512}}, "", body)->result.status,
                         HARNESS_DONE);
    }
    volatile float least = 0x1p-126F;
    assert_true(least / 2 > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distance_to_a_stored_pointer),
        cmocka_unit_test(constants_ignore_the_hosts_rounding),
        cmocka_unit_test(a_quotient_that_is_no_number_is_positive),
        cmocka_unit_test(a_choice_between_a_word_and_its_merged_bits),
        cmocka_unit_test(one_thread_polls_for_its_block),
        cmocka_unit_test(gangs_keep_what_they_read_in_a_race),
        cmocka_unit_test(all_gangs_read_just_after_a_barrier),
        cmocka_unit_test(syncwarp_waits_for_lanes_that_leave),
        cmocka_unit_test(lanes_meet_with_different_counters),
        cmocka_unit_test(a_shuffle_against_a_last_barrier),
        cmocka_unit_test(too_little_dynamic_shared_memory),
        cmocka_unit_test(shared_memory_in_little_address_space),
        cmocka_unit_test(a_long_kernel),
        cmocka_unit_test(many_block_shapes),
        cmocka_unit_test(lanes_along_another_axis),
        cmocka_unit_test(a_warp_shares_with_no_barrier),
        cmocka_unit_test(a_large_output_streams_at_any_offset),
        cmocka_unit_test(an_index_wraps_inside_a_huge_allocation),
        cmocka_unit_test(a_running_extreme_ignores_nan_and_orders_zeros),
        cmocka_unit_test(wide_divisions_of_small_and_large_numbers),
        cmocka_unit_test(the_cpu_flushes_as_the_interpreter_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
