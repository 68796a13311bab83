/*
 * The mirror refers to the very metadata that clang made for the device side, so gdb gets every
 * type and scope as from any C++ program. Only the locations of variables are new.
 */
#include "cc/llvm/mirror.h"

#include "support/mirror.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* DWARF's numbers, then the places of operands in LLVM's nodes, which the C API does not name. */
enum { DEREF = 0x06, PLUS = 0x23, FLOAT = 0x04, SIGNED = 0x05, UNSIGNED = 0x07 };
enum { NODE_NAME = 1, TYPE_NAME = 2, BASE_TYPE = 3, FUNCTION_TYPE = 4, UNIT_GLOBALS = 6 };
enum { GLOBAL_EXPRESSION = 1, MOST_PART_OFFSET = 256 };

static const char *const built_ins[MIRROR_BUILT_INS] = {"threadIdx", "blockIdx", "blockDim",
                                                        "gridDim"};

typedef struct {
    const Lines *lines;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMDIBuilderRef describer;
    LLVMMetadataRef unit;
    LIST(const char *) names; /* of the cells, in the PTX */
    LIST(LLVMMetadataRef) globals;
} Mirror;

static LLVMMetadataRef operand_of(const Mirror *mirror, LLVMMetadataRef node, unsigned index)
{
    LLVMValueRef value = LLVMMetadataAsValue(mirror->context, node);
    LLVMValueRef operand =
        index < LLVMGetMDNodeNumOperands(value) ? LLVMGetOperand(value, index) : NULL;
    return operand ? LLVMValueAsMetadata(operand) : NULL;
}

static void set_operand(const Mirror *mirror, LLVMMetadataRef node, unsigned index,
                        LLVMMetadataRef operand)
{
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(mirror->context, node), index, operand);
}

static bool is_named(const Mirror *mirror, LLVMMetadataRef node, unsigned index, const char *name)
{
    return operand_of(mirror, node, index) ==
           LLVMMDStringInContext2(mirror->context, name, strlen(name));
}

#define EXPRESSION(mirror, ...)                                                   \
    LLVMDIBuilderCreateExpression((mirror)->describer, (uint64_t[]){__VA_ARGS__}, \
                                  sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

/* ---- Functions ---- */

static void add_code(const Mirror *mirror, const char *code, LLVMMetadataRef location)
{
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(mirror->context), NULL, 0, false);
    LLVMSetCurrentDebugLocation2(mirror->builder, location);
    LLVMBuildCall2(mirror->builder, type,
                   LLVMGetInlineAsm(type, code, strlen(code), "", 0, true, false,
                                    LLVMInlineAsmDialectATT, false),
                   NULL, 0, "");
}

/*
 * clang's own expression must follow ours, and the C API cannot read one. But equal ones are one
 * node, and it makes few kinds: none, a pointer to follow, and the offset of a binding's part.
 */
static LLVMMetadataRef locate(const Mirror *mirror, const LinesLocal *local)
{
    bool is_plain = local->expression == LLVMDIBuilderCreateExpression(mirror->describer, NULL, 0);
    if (is_plain && !local->is_indirect)
        return EXPRESSION(mirror, DEREF, PLUS, local->offset);
    if (is_plain || local->expression == EXPRESSION(mirror, DEREF))
        return EXPRESSION(mirror, DEREF, PLUS, local->offset, DEREF);
    for (uint64_t part = 1; part <= MOST_PART_OFFSET; part++) {
        if (local->expression == EXPRESSION(mirror, PLUS, part))
            return EXPRESSION(mirror, DEREF, PLUS, local->offset + part);
        if (local->expression == EXPRESSION(mirror, DEREF, PLUS, part))
            return EXPRESSION(mirror, DEREF, PLUS, local->offset, DEREF, PLUS, part);
    }
    return NULL;
}

static void add_twin(const Mirror *mirror, uint32_t index)
{
    static const char *const attributes[] = {"noredzone", "noinline", "optnone", "uwtable"};
    const LinesFunction *function = &mirror->lines->functions.items[index];
    LLVMContextRef context = mirror->context;
    LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
    LLVMValueRef twin =
        LLVMAddFunction(mirror->module, function->name,
                        LLVMFunctionType(LLVMVoidTypeInContext(context), &pointer, 1, false));
    LLVMSetLinkage(twin, LLVMInternalLinkage);
    LLVMSetSubprogram(twin, function->subprogram);
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        unsigned kind = LLVMGetEnumAttributeKindForName(attributes[i], strlen(attributes[i]));
        uint64_t value = strcmp(attributes[i], "uwtable") == 0 ? 2 : 0; /* at every instruction */
        LLVMAddAttributeAtIndex(twin, LLVMAttributeFunctionIndex,
                                LLVMCreateEnumAttribute(context, kind, value));
    }
    LLVMAddTargetDependentFunctionAttr(twin, "frame-pointer", "all");
    if (function->hides_result) /* or `finish` would print a wrong one */
        set_operand(
            mirror, function->subprogram, FUNCTION_TYPE,
            LLVMDIBuilderCreateSubroutineType(mirror->describer, NULL, NULL, 0, LLVMDIFlagZero));

    LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(context, twin, "");
    LLVMPositionBuilderAtEnd(mirror->builder, block);
    LLVMSetCurrentDebugLocation2(mirror->builder, NULL);
    LLVMValueRef frame = LLVMBuildAlloca(mirror->builder, pointer, "");
    LLVMBuildStore(mirror->builder, LLVMGetParam(twin, 0), frame);
    add_code(mirror, arena_format(mirror->lines->arena, "%s; .Lsites%u:", MIRROR_START_CODE, index),
             NULL);
    for (uint32_t i = 0; i < function->sites.count; i++)
        add_code(mirror, MIRROR_SITE_CODE, function->sites.items[i]);
    add_code(mirror, MIRROR_RETURN_CODE, function->sites.items[function->sites.count - 1]);
    LLVMValueRef exit = LLVMBuildRetVoid(mirror->builder);
    for (uint32_t i = 0; i < function->locals.count; i++) {
        const LinesLocal *local = &function->locals.items[i];
        LLVMMetadataRef expression = locate(mirror, local);
        if (expression)
            LLVMDIBuilderInsertDeclareRecordBefore(mirror->describer, frame, local->variable,
                                                   expression, local->location, exit);
    }
}

/* ---- Variables outside frames ---- */

/* A cell holds the address of the variable that `name` has in the PTX. */
static void add_cell(Mirror *mirror, const char *name, LLVMMetadataRef description)
{
    Arena *arena = mirror->lines->arena;
    LLVMTypeRef type = LLVMInt64TypeInContext(mirror->context);
    LLVMValueRef cell = LLVMAddGlobal(mirror->module, type,
                                      arena_format(arena, "heddle_cell%u", mirror->names.count));
    LLVMSetLinkage(cell, LLVMInternalLinkage);
    LLVMSetInitializer(cell, LLVMConstNull(type));
    LLVMGlobalSetMetadata(cell, 0, description);
    LIST_PUSH(arena, mirror->names, name);
}

static LLVMMetadataRef describe(Mirror *mirror, const char *name, LLVMMetadataRef type,
                                LLVMMetadataRef expression)
{
    LLVMMetadataRef description = LLVMDIBuilderCreateGlobalVariableExpression(
        mirror->describer, mirror->unit, name, strlen(name), "", 0,
        LLVMDIScopeGetFile(mirror->unit), 0, type, true, expression, NULL, 0);
    LIST_PUSH(mirror->lines->arena, mirror->globals, description);
    return description;
}

static LLVMMetadataRef basic_type(const Mirror *mirror, const char *name, unsigned bits,
                                  unsigned kind)
{
    return LLVMDIBuilderCreateBasicType(mirror->describer, name, strlen(name), bits, kind,
                                        LLVMDIFlagZero);
}

static void add_built_ins(Mirror *mirror)
{
    enum { BITS = 32 };
    LLVMMetadataRef members[3], file = LLVMDIScopeGetFile(mirror->unit);
    for (size_t i = 0; i < 3; i++)
        members[i] = LLVMDIBuilderCreateMemberType(
            mirror->describer, NULL, &"xyz"[i], 1, file, 0, BITS, 0, i * BITS, LLVMDIFlagZero,
            basic_type(mirror, "unsigned int", BITS, UNSIGNED));
    LLVMMetadataRef type =
        LLVMDIBuilderCreateStructType(mirror->describer, NULL, "", 0, file, 0, 3 * (uint64_t)BITS,
                                      0, LLVMDIFlagZero, NULL, members, 3, 0, NULL, "", 0);
    for (size_t i = 0; i < MIRROR_BUILT_INS; i++)
        add_cell(mirror, "", describe(mirror, built_ins[i], type, EXPRESSION(mirror, DEREF)));
}

/* A structure of that name, if a variable of the user's has it or points to it. */
static LLVMMetadataRef find_structure(const Mirror *mirror, const char *name)
{
    for (uint32_t i = 0; i < mirror->lines->functions.count; i++) {
        const LinesFunction *function = &mirror->lines->functions.items[i];
        for (uint32_t k = 0; k < function->locals.count; k++)
            for (LLVMMetadataRef type =
                     operand_of(mirror, function->locals.items[k].variable, BASE_TYPE);
                 type; type = operand_of(mirror, type, BASE_TYPE))
                if (is_named(mirror, type, TYPE_NAME, name))
                    return type;
    }
    return NULL;
}

/* Only LLVM's type is left of such an array, so integers count as signed, and unknowns as bytes. */
static LLVMMetadataRef element_type(const Mirror *mirror, LLVMTypeRef type)
{
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind)
        return kind == LLVMFloatTypeKind ? basic_type(mirror, "float", 32, FLOAT)
                                         : basic_type(mirror, "double", 64, FLOAT);
    unsigned bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 8;
    const char *name = kind == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
    LLVMMetadataRef structure = name ? find_structure(mirror, name + strcspn(name, ".") + 1) : NULL;
    if (structure)
        return structure;
    return basic_type(mirror,
                      bits == 64   ? "long"
                      : bits == 32 ? "int"
                      : bits == 16 ? "short"
                                   : "char",
                      bits, SIGNED);
}

/* clang describes the headers' threadIdx as an empty object. */
static bool is_built_in(const Mirror *mirror, LLVMMetadataRef description)
{
    for (size_t i = 0; i < MIRROR_BUILT_INS; i++)
        if (is_named(mirror, LLVMDIGlobalVariableExpressionGetVariable(description), NODE_NAME,
                     built_ins[i]))
            return true;
    return false;
}

static void add_globals(Mirror *mirror)
{
    LLVMMetadataRef old = operand_of(mirror, mirror->unit, UNIT_GLOBALS), description;
    for (unsigned i = 0; old && (description = operand_of(mirror, old, i)); i++)
        if (!is_built_in(mirror, description))
            LIST_PUSH(mirror->lines->arena, mirror->globals, description);
    add_built_ins(mirror);
    for (uint32_t i = 0; i < mirror->lines->globals.count; i++) {
        const LinesGlobal *global = &mirror->lines->globals.items[i];
        description = global->description;
        if (description && is_built_in(mirror, description))
            continue;
        if (description) {
            set_operand(mirror, description, GLOBAL_EXPRESSION, EXPRESSION(mirror, DEREF));
        } else { /* its size is the launch's, so it is shown as a pointer */
            LLVMMetadataRef type = LLVMDIBuilderCreatePointerType(
                mirror->describer, element_type(mirror, global->type), 64, 0, 0, "", 0);
            description = describe(mirror, global->name, type,
                                   LLVMDIBuilderCreateExpression(mirror->describer, NULL, 0));
        }
        add_cell(mirror, global->name, description);
    }
    set_operand(
        mirror, mirror->unit, UNIT_GLOBALS,
        LLVMMDNodeInContext2(mirror->context, mirror->globals.items, mirror->globals.count));
}

/* ---- The whole ---- */

/* The MirrorUnit and its note, in assembly because they name labels inside the twins. */
static bool add_tables(const Mirror *mirror)
{
    const Lines *lines = mirror->lines;
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return false;
    fprintf(out,
            ".pushsection .note.heddle, \"a\", @note\n.balign 4\n.long %zu, 4, %d\n"
            ".asciz \"%s\"\n.balign 4\n.long .Lunit - .\n.section .data\n.balign 8\n"
            ".Lunit: .long %u, %u\n.quad .Lfunctions, .Lcells\n.Lfunctions:\n",
            sizeof MIRROR_NOTE_NAME, MIRROR_VERSION, MIRROR_NOTE_NAME, lines->id,
            mirror->names.count);
    for (uint32_t i = 0; i < lines->functions.count; i++)
        fprintf(out, ".quad \"%s\", .Lsites%u\n", lines->functions.items[i].name, i);
    fputs(".Lcells:\n", out);
    for (uint32_t i = 0; i < mirror->names.count; i++)
        fprintf(out, ".quad heddle_cell%u, .Lname%u\n", i, i);
    for (uint32_t i = 0; i < mirror->names.count; i++)
        fprintf(out, ".Lname%u: .asciz \"%s\"\n", i, mirror->names.items[i]);
    fputs(".popsection\n", out);
    bool is_written = fclose(out) == 0;
    if (is_written)
        LLVMSetModuleInlineAsm2(mirror->module, text, size);
    free(text);
    return is_written;
}

static void add_flag(const Mirror *mirror, const char *name, unsigned value)
{
    LLVMAddModuleFlag(
        mirror->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
        LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(mirror->context), value, false)));
}

LLVMModuleRef mirror_create(const Lines *lines, LLVMModuleRef device)
{
    static const char units[] = "llvm.dbg.cu";
    Mirror mirror = {.lines = lines, .context = LLVMGetModuleContext(device)};
    mirror.module = LLVMModuleCreateWithNameInContext("mirror", mirror.context);
    LLVMSetTarget(mirror.module, MIRROR_TRIPLE);
    if (LLVMGetNamedMetadataNumOperands(device, units) != 1) /* it has no device code */
        return mirror.module;
    LLVMValueRef unit;
    LLVMGetNamedMetadataOperands(device, units, &unit);
    LLVMAddNamedMetadataOperand(mirror.module, units, unit);
    mirror.unit = LLVMValueAsMetadata(unit);
    add_flag(&mirror, "Dwarf Version", 4);
    add_flag(&mirror, "Debug Info Version", LLVMDebugMetadataVersion());
    mirror.builder = LLVMCreateBuilderInContext(mirror.context);
    mirror.describer = LLVMCreateDIBuilder(mirror.module);
    for (uint32_t i = 0; i < lines->functions.count; i++)
        add_twin(&mirror, i);
    add_globals(&mirror);
    LLVMDisposeDIBuilder(mirror.describer);
    LLVMDisposeBuilder(mirror.builder);
    return add_tables(&mirror) ? mirror.module : NULL;
}
