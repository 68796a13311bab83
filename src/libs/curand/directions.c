/*
 * The direction numbers of Sobol sequences. Each dimension after the first takes the next primitive
 * polynomial, whose recurrence extends some initial numbers. Any odd ones give a Sobol sequence.
 * For the first dimensions they are those of Joe and Kuo (2008), and for the rest pseudorandom.
 * The 32-bit directions are the upper halves of the 64-bit ones.
 */
#include "libs/curand/generator.h"

#include <heddle/random/steps.h>
#include <pthread.h>

static const uint8_t joe_kuo[][7] = {
    {1},
    {1, 3},
    {1, 3, 1},
    {1, 1, 1},
    {1, 1, 3, 3},
    {1, 3, 5, 13},
    {1, 1, 5, 5, 17},
    {1, 1, 5, 5, 5},
    {1, 1, 7, 11, 19},
    {1, 1, 5, 1, 1},
    {1, 1, 1, 3, 11},
    {1, 3, 5, 5, 31},
    {1, 3, 3, 9, 7, 49},
    {1, 1, 1, 15, 21, 21},
    {1, 3, 1, 13, 27, 49},
    {1, 1, 1, 15, 7, 5},
    {1, 3, 1, 15, 13, 25},
    {1, 1, 5, 5, 19, 61},
    {1, 3, 7, 11, 23, 15, 103},
    {1, 3, 7, 13, 13, 15, 69},
};

static int degree_of(uint32_t polynomial)
{
    return 31 - __builtin_clz(polynomial);
}

static uint32_t power_of_x(uint32_t exponent, uint32_t modulus)
{
    uint64_t power = 1;
    int degree = degree_of(modulus);
    for (int bit = degree_of(exponent); bit >= 0; bit--) {
        uint64_t square = 0;
        for (int i = 0; i < degree; i++)
            square |= (power >> i & 1) << 2 * i;
        power = square << (exponent >> bit & 1);
        for (int i = degree - 1; i >= 0; i--)
            power ^= (power >> (i + degree) & 1) * modulus << i;
    }
    return (uint32_t)power;
}

/* Whether x has the greatest order that the degree allows. */
static bool is_primitive(uint32_t polynomial)
{
    uint32_t order = (1u << degree_of(polynomial)) - 1, rest = order;
    if (power_of_x(order, polynomial) != 1)
        return false;
    for (uint32_t factor = 3; rest > 1; factor += 2) {
        if (factor * factor > rest)
            factor = rest;
        if (rest % factor == 0 && power_of_x(order / factor, polynomial) == 1)
            return false;
        while (rest % factor == 0)
            rest /= factor;
    }
    return true;
}

static uint32_t polynomial_of(unsigned dimension)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static uint32_t polynomials[SOBOL_DIMENSIONS] = {1, 3};
    static unsigned known = 2;
    pthread_mutex_lock(&lock);
    for (uint32_t next = polynomials[known - 1] + 2; known <= dimension; next += 2)
        if (__builtin_parity(next) && is_primitive(next)) /* or else x + 1 divides it */
            polynomials[known++] = next;
    pthread_mutex_unlock(&lock);
    return polynomials[dimension];
}

enum { FOR_INITIAL_NUMBER, FOR_SCRAMBLING, FOR_CONSTANT };

static uint64_t noise(unsigned dimension, unsigned purpose, unsigned index)
{
    uint4 bits = __philox_block(make_uint4(dimension, purpose, index, 0), make_uint2(0, 0));
    return (uint64_t)bits.x << 32 | bits.y;
}

/* Matousek's scrambling: each bit also flips a random choice of the less significant ones. */
static void scramble(unsigned dimension, unsigned long long directions[64])
{
    uint64_t columns[64];
    for (unsigned bit = 0; bit < 64; bit++)
        columns[bit] = (noise(dimension, FOR_SCRAMBLING, bit) | (uint64_t)1 << 63) >> (63 - bit);
    for (int i = 0; i < 64; i++) {
        uint64_t sum = 0;
        for (uint64_t bits = directions[i]; bits; bits &= bits - 1)
            sum ^= columns[__builtin_ctzll(bits)];
        directions[i] = sum;
    }
}

uint64_t directions_of(unsigned dimension, bool is_scrambled, unsigned long long directions[64])
{
    uint32_t polynomial = polynomial_of(dimension);
    int degree = dimension ? degree_of(polynomial) : 64;
    for (int i = 0; i < degree; i++) {
        uint64_t initial = !dimension ? 1
                           : dimension <= sizeof joe_kuo / sizeof *joe_kuo
                               ? joe_kuo[dimension - 1][i]
                               : noise(dimension, FOR_INITIAL_NUMBER, (unsigned)i) | 1;
        directions[i] = initial << (63 - i);
    }
    for (int i = degree; i < 64; i++) {
        directions[i] = directions[i - degree] >> degree;
        for (int k = 1; k <= degree; k++)
            directions[i] ^= (polynomial >> (degree - k) & 1) * directions[i - k];
    }
    if (is_scrambled)
        scramble(dimension, directions);
    return is_scrambled ? noise(dimension, FOR_CONSTANT, 0) : 0;
}

DirectionTables *directions_tables(bool is_scrambled)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static DirectionTables both[2];
    static bool is_made[2];
    DirectionTables *tables = &both[is_scrambled];
    pthread_mutex_lock(&lock);
    for (unsigned i = 0; !is_made[is_scrambled] && i < SOBOL_DIMENSIONS; i++) {
        tables->wide_constants[i] = directions_of(i, is_scrambled, tables->wide[i]);
        tables->narrow_constants[i] = (uint32_t)(tables->wide_constants[i] >> 32);
        for (int k = 0; k < 32; k++)
            tables->narrow[i][k] = (uint32_t)(tables->wide[i][k] >> 32);
    }
    is_made[is_scrambled] = true;
    pthread_mutex_unlock(&lock);
    return tables;
}
