/* PTX's types. */
#ifndef HEDDLE_PTX_TYPE_H
#define HEDDLE_PTX_TYPE_H

#include "ir/softfloat.h"
#include "ptx/lexer.h"

/* Each type is in one class; an instruction takes a set of them. */
enum {
    PTX_PRED = 1 << 0,
    PTX_I4 = 1 << 1, /* and b1 */
    PTX_I8 = 1 << 2,
    PTX_I16 = 1 << 3,
    PTX_I32 = 1 << 4,
    PTX_I64 = 1 << 5,
    PTX_I128 = 1 << 6,
    PTX_I16X2 = 1 << 7,
    PTX_HALF = 1 << 8, /* f16 and bf16 */
    PTX_HALF2 = 1 << 9,
    PTX_F32 = 1 << 10,
    PTX_F32X2 = 1 << 11,
    PTX_F64 = 1 << 12,
    PTX_TF32 = 1 << 13,
    PTX_F8 = 1 << 14,
    PTX_F8X2 = 1 << 15,
    PTX_HANDLE = 1 << 16,

    PTX_WORDS = PTX_I32 | PTX_I64,
    PTX_INTEGERS = PTX_I16 | PTX_WORDS,
    PTX_HALVES = PTX_HALF | PTX_HALF2,
    PTX_REALS = PTX_F32 | PTX_F64,
    PTX_FLOATS = PTX_HALVES | PTX_REALS | PTX_F32X2,
    PTX_DATA = PTX_I8 | PTX_INTEGERS | PTX_I128 | PTX_FLOATS,
};

typedef struct {
    const char *name;
    unsigned family; /* one of the classes above */
    uint16_t bits;   /* of all its elements */
    uint8_t elements;
    bool is_signed, is_float;
    IrFormat format; /* of a float's elements */
} PtxType;

/* By its name with the dot; NULL if there is none. */
const PtxType *ptx_type_find(PtxText name);

/* The bits that a literal stands for in a place of that type. */
uint64_t ptx_number_bits(PtxNumber number, const PtxType *type);

static inline unsigned ptx_element_bits(const PtxType *type)
{
    return type->bits / type->elements;
}

#endif
