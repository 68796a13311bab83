/* Prints heddle_random_jumps.h: the powers of the generators' steps by which they skip ahead. */
#include <heddle/random/steps.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { DEGREE = 160, XORWOW_SUBSEQUENCE_BITS = 67, MRG_POWERS = 127 + 64 };

/* Over the field of two elements. */
typedef struct {
    bool terms[2 * DEGREE + 1];
} Polynomial;

/* The recurrence that any bit of the xorshift obeys, by Berlekamp and Massey. */
static Polynomial characteristic_polynomial(void)
{
    uint32_t words[5] = {1};
    bool bits[2 * DEGREE];
    Polynomial now = {{true}}, before = now, reversed = {0};
    for (int n = 0, length = 0, age = 1; n < 2 * DEGREE; n++, age++) {
        bool is_wrong = bits[n] = __xorshift_step(words) & 1;
        for (int i = 1; i <= length; i++)
            is_wrong ^= now.terms[i] && bits[n - i];
        if (!is_wrong)
            continue;
        Polynomial wrong = now;
        for (int i = age; i <= 2 * DEGREE; i++)
            now.terms[i] ^= before.terms[i - age];
        if (2 * length <= n) {
            length = n + 1 - length;
            before = wrong;
            age = 0;
        }
    }
    for (int i = 0; i <= DEGREE; i++)
        reversed.terms[i] = now.terms[DEGREE - i];
    return reversed;
}

static Polynomial multiply(Polynomial a, Polynomial b, const Polynomial *modulus)
{
    Polynomial product = {0};
    for (int i = 0; i < DEGREE; i++)
        for (int k = 0; a.terms[i] && k < DEGREE; k++)
            product.terms[i + k] ^= b.terms[k];
    for (int i = DEGREE; i >= 0; i--)
        for (int k = 0; product.terms[i + DEGREE] && k <= DEGREE; k++)
            product.terms[i + k] ^= modulus->terms[k];
    return product;
}

static void print_words(const uint32_t *words, int count)
{
    for (int i = 0; i < count; i++)
        printf("%s%#x", i ? "," : "{", words[i]);
    printf("},");
}

/* For each of 16 hexadecimal places, the jumps by 1 to 15 times that many `unit`s. */
static void print_places(Polynomial unit, const Polynomial *modulus)
{
    for (int place = 0; place < 16; place++) {
        Polynomial jump = unit;
        printf(" \\\n{");
        for (int digit = 1; digit < 16; digit++, jump = multiply(jump, unit, modulus)) {
            uint32_t words[5] = {0};
            for (int i = 0; i < DEGREE; i++)
                words[i / 32] |= (uint32_t)jump.terms[i] << i % 32;
            print_words(words, 5);
        }
        printf("},");
        unit = jump;
    }
}

static void print_xorwow(void)
{
    Polynomial modulus = characteristic_polynomial(), unit = {{false, true}};
    printf("#define __XORWOW_JUMPS");
    print_places(unit, &modulus);
    for (int i = 0; i < XORWOW_SUBSEQUENCE_BITS; i++)
        unit = multiply(unit, unit, &modulus);
    print_places(unit, &modulus);
    printf("\n");
}

/* The columns of a matrix are what it makes of the unit vectors. */
static void print_mrg(void)
{
    static const uint32_t gaps[2] = {__MRG_GAP_1, __MRG_GAP_2};
    uint32_t columns[2][3][3] = {0};
    for (int i = 0; i < 3; i++) {
        columns[0][i][i] = columns[1][i][i] = 1;
        __mrg_step(columns[0][i], columns[1][i]);
    }
    printf("#define __MRG_JUMPS");
    for (int power = 0; power < MRG_POWERS; power++) {
        printf(" \\\n{");
        for (int half = 0; half < 2; half++) {
            uint32_t matrix[9];
            for (int i = 0; i < 9; i++)
                matrix[i] = columns[half][i % 3][i / 3];
            print_words(matrix, 9);
            for (int i = 0; i < 3; i++)
                __mrg_transform(columns[half][i], matrix, gaps[half]);
        }
        printf("},");
    }
    printf("\n");
}

int main(void)
{
    printf("/* Made by src/libs/curand/jumps. */\n");
    print_xorwow();
    print_mrg();
    return fflush(stdout) != 0;
}
