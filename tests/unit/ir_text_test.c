/* The printer and the validator, on functions built by hand. */
#include "ir/builder.h"

#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* b0 branches to b1 or straight to b2, where a phi picks what is stored. */
typedef struct {
    Arena *arena;
    IrFunction *function;
    IrValue *thread, *sum, *phi, *store;
} Sample;

static Sample make_sample(void)
{
    Sample sample = {.arena = arena_create()};
    IrFunction *function = ir_function_create(ir_module_create(sample.arena), "sample");
    IrBlock *blocks[3];
    for (unsigned i = 0; i < 3; i++)
        blocks[i] = ir_block_create(function);
    IrBuilder builder = {.function = function, .block = blocks[0]};
    sample.function = function;
    sample.thread = ir_special(&builder, IR_THREAD_INDEX);
    ir_branch(&builder, ir_binary_imm(&builder, IR_LT_S, sample.thread, 9), blocks[1], blocks[2]);
    builder.block = blocks[1];
    sample.sum = ir_binary_imm(&builder, IR_ADD, sample.thread, 4);
    ir_jump(&builder, blocks[2]);
    builder.block = blocks[2];
    sample.phi = ir_emit(&builder, IR_PHI, IR_I32, 0, NULL);
    ir_phi_add(function, sample.phi, blocks[0], ir_constant(&builder, IR_I32, UINT32_MAX));
    ir_phi_add(function, sample.phi, blocks[1], sample.sum);
    IrAccess access = {.space = IR_SPACE_SHARED, .order = IR_ORDER_VOLATILE, .count = 1};
    sample.store = ir_store(&builder, access, sample.thread, 8, &sample.phi);
    ir_emit(&builder, IR_RETURN, IR_VOID, 0, NULL);
    return sample;
}

static void test_text(void **state)
{
    (void)state;
    Sample sample = make_sample();
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    ir_print_function(out, sample.function);
    fclose(out);
    assert_string_equal(text, "function sample\n"
                              "b0:\n"
                              "    %0 = special i32 tid.x\n"
                              "    %1 = lt.s i32 %0, 9\n"
                              "    branch %1, b1, b2\n"
                              "b1:\n"
                              "    %2 = add i32 %0, 4\n"
                              "    jump b2\n"
                              "b2:\n"
                              "    %3 = phi i32 [-1, b0], [%2, b1]\n"
                              "    store shared volatile i32 [%0 + 8], %3\n"
                              "    return\n");
    free(text);
    arena_destroy(sample.arena);
}

static const char *spoil(Sample *sample, unsigned way)
{
    switch (way) {
    case 0: sample->store->operands[1] = sample->sum; return "does not dominate";
    case 1: sample->sum->operands[1]->type = IR_I64; return "add at %2";
    case 2: sample->phi->count = 1; return "one input for each predecessor";
    case 3: sample->store->access.space = IR_SPACE_GLOBAL; return "wrong width for its space";
    case 4: sample->sum->count = 1; return "wrong number of operands";
    case 5: ir_remove(sample->store->next); return "terminator";
    case 6: ir_remove(sample->sum); return "in no block";
    case 7: sample->sum->operands[0] = sample->sum; return "does not dominate";
    default: return NULL;
    }
}

static void test_validation(void **state)
{
    (void)state;
    const char *complaint = "";
    for (unsigned way = 0; complaint; way++) {
        Sample sample = make_sample();
        Diagnostic why = {0};
        complaint = spoil(&sample, way);
        assert_int_equal(ir_validate(sample.function, &why), !complaint);
        if (complaint && !strstr(why.text, complaint))
            fail_msg("'%s' lacks '%s'", why.text, complaint);
        arena_destroy(sample.arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_text),
                                       cmocka_unit_test(test_validation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
