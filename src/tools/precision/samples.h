/*
 * Stochastic arithmetic: what a word would hold had each operation been rounded up or down at
 * random, and how many digits the outcomes share.
 *
 * Registers and memory have no types, and compilers pack, split and mask numbers as integers. So a
 * sample is bits, which any operation can work on, and a word also says where it holds numbers.
 */
#ifndef HEDDLE_TOOLS_PRECISION_SAMPLES_H
#define HEDDLE_TOOLS_PRECISION_SAMPLES_H

#include "ir/eval.h"
#include "ir/softfloat.h"

/* Three samples may agree by chance, so there are three independent triples. The worst counts. */
enum { SAMPLES = 9, ORDINARY = SAMPLES };

/* All zeros for a word that is exact and holds no computed number. */
typedef struct {
    uint64_t changes[SAMPLES]; /* each sample XOR the ordinary bits */
    uint64_t layout;           /* for each byte: 0, or of which format it is which byte */
    uint64_t causes;           /* a set of the cancellations behind it */
} Samples;

typedef struct {
    const Samples *samples;
    uint64_t bits; /* the ordinary ones */
} Word;

/* A word's samples as numbers, and then the ordinary one. */
typedef struct {
    double of[SAMPLES + 1];
} Numbers;

typedef struct {
    const char *name;
    unsigned size, fraction_bits, digits;
    uint64_t layout;
} Format;

extern const Format samples_formats[IR_FORMAT_E5M2 + 1];
extern const Samples samples_none;

typedef enum { ROUND_AT_RANDOM, ROUND_TO_NEAREST, ROUND_TO_ORDINARY } Rounding;

typedef struct {
    uint32_t op;     /* an IrOp, or another of IR_MARK_RESULT's */
    uint32_t clamps; /* likewise */
    IrFormat from, to;
    uint8_t count, integer_bits; /* of operands, and in one that is an integer */
    Rounding rounding;
} Operation;

static inline IrFormat samples_format_of(unsigned bits)
{
    return bits == 64 ? IR_FORMAT_F64 : bits == 32 ? IR_FORMAT_F32 : IR_FORMAT_F16;
}

/* The bits in which some sample differs. */
static inline uint64_t samples_spread(const Samples *samples)
{
    uint64_t spread = 0;
    for (unsigned i = 0; i < SAMPLES; i++)
        spread |= samples->changes[i];
    return spread;
}

/* A quick test that holds only if there are at least two right digits. */
static inline bool samples_are_close(const Samples *samples, IrFormat format)
{
    enum { SHARED_BITS = 12 };
    unsigned bits = samples_formats[format].fraction_bits;
    return !(samples_spread(samples) >> (bits > SHARED_BITS ? bits - SHARED_BITS : 0));
}

/* All ones in each byte that is not zero. */
static inline uint64_t samples_bytes(uint64_t bits)
{
    const uint64_t low = 0x7f7f7f7f7f7f7f7f;
    return ((((bits & low) + low) | bits) >> 7 & 0x0101010101010101) * 0xff;
}

double samples_number(uint64_t bits, IrFormat format);
Numbers samples_numbers(Word word, IrFormat format);

/* Bit n says whether sample n is rounded up. Each third goes the opposite way to its second. */
uint32_t samples_draw(uint64_t *random);

/* Sets the changes and the layout of a result whose ordinary bits are given. */
void samples_compute(const Operation *operation, const Word *operands, uint64_t bits, uint32_t ups,
                     Samples *result);

/* The same from each sample's nearest double, and the sign of what that lacks. */
void samples_round(const Numbers *nearest, const Numbers *rests, IrFormat format, uint64_t bits,
                   uint32_t ups, Samples *result);

/* From 0, which is noise, to all that the format has. */
double samples_digits(const Numbers *numbers, IrFormat format);

#endif
