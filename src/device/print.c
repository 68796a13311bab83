/*
 * A call reads the kernel's memory twice. The first pass only touches it, so that a bad pointer
 * faults while no lock is held; the second formats it into the buffer.
 */
#include "device/print.h"

#include "device/guard.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FIELD = 1 << 20, MOST_FLAGS = 5 };

typedef struct {
    const char *format;
    const char *arguments;
    size_t offset;
    int count;
} Reader;

typedef struct {
    char flags[MOST_FLAGS + 1];
    int width, precision; /* the precision is negative if there is none */
    int size;             /* of an integer, in bytes */
    char letter;
    union {
        uint64_t integer;
        double real;
        const char *text;
    };
} Conversion;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *buffer;
static char *buffered;
static size_t buffered_size;
static atomic_bool pending;

static uint64_t read_argument(Reader *reader, size_t size)
{
    reader->offset = (reader->offset + size - 1) / size * size;
    const char *place = reader->arguments + reader->offset;
    reader->offset += size;
    reader->count++;
    if (!reader->arguments)
        return 0;
    uint32_t word;
    uint64_t wide;
    memcpy(size == sizeof word ? (void *)&word : (void *)&wide, place, size);
    return size == sizeof word ? word : wide;
}

static int read_field(Reader *reader)
{
    long value = 0;
    if (*reader->format == '*') {
        reader->format++;
        value = (int32_t)read_argument(reader, sizeof(int32_t));
    }
    for (; *reader->format >= '0' && *reader->format <= '9'; reader->format++)
        value = value > MOST_FIELD ? value : (value * 10) + (*reader->format - '0');
    value = value < -MOST_FIELD ? -MOST_FIELD : value;
    return value > MOST_FIELD ? MOST_FIELD : (int)value;
}

/* Reads from just after a '%'. False if no conversion that CUDA knows is there. */
static bool read_conversion(Reader *reader, Conversion *out)
{
    *out = (Conversion){.precision = -1, .size = sizeof(int32_t)};
    for (; *reader->format && strchr("-+ #0", *reader->format); reader->format++)
        if (!strchr(out->flags, *reader->format))
            out->flags[strlen(out->flags)] = *reader->format;
    out->width = read_field(reader);
    if (*reader->format == '.') {
        reader->format++;
        out->precision = read_field(reader);
    }
    for (; *reader->format && strchr("hlLzjt", *reader->format); reader->format++)
        out->size = *reader->format == 'h' ? (out->size + 1) / 2 : (int)sizeof(int64_t);
    out->letter = *reader->format;
    if (!out->letter || !strchr("diouxXcfFeEgGaAsp", out->letter))
        return false;
    reader->format++;
    bool narrow = out->letter == 'c' || (strchr("diouxX", out->letter) && out->size < 8);
    out->integer = read_argument(reader, narrow ? sizeof(int32_t) : sizeof(int64_t));
    return true;
}

static void write_conversion(FILE *out, const Conversion *conversion)
{
    char format[16], letter = conversion->letter;
    bool is_integer = strchr("diouxX", letter);
    int width = conversion->width, precision = conversion->precision;
    int unused_bits = 64 - (8 * conversion->size);
    uint64_t top = conversion->integer << unused_bits;
    snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags, is_integer ? "ll" : "",
             letter);
    if (letter == 'd' || letter == 'i')
        fprintf(out, format, width, precision, (long long)top >> unused_bits);
    else if (is_integer)
        fprintf(out, format, width, precision, (unsigned long long)top >> unused_bits);
    else if (letter == 'c')
        fprintf(out, format, width, -1, (int)conversion->integer);
    else if (letter == 's' || letter == 'p')
        fprintf(out, format, width, precision, conversion->text);
    else
        fprintf(out, format, width, precision, conversion->real);
}

static void touch_text(const Conversion *conversion)
{
    const volatile char *text = conversion->letter == 's' ? conversion->text : NULL;
    for (int i = 0; text && i != conversion->precision && text[i]; i++)
        continue;
}

/* With no `out`, only reads. */
static int run_format(FILE *out, const char *format, const void *arguments)
{
    Reader reader = {.format = format, .arguments = arguments};
    while (*reader.format) {
        const char *start = reader.format;
        size_t length = strcspn(start, "%");
        reader.format += length ? length : 1;
        Conversion conversion;
        if (!length && *reader.format == '%') {
            reader.format++;
            length = 1;
        } else if (!length && read_conversion(&reader, &conversion)) {
            if (out)
                write_conversion(out, &conversion);
            else
                touch_text(&conversion);
        } else {
            length = (size_t)(reader.format - start);
        }
        if (out)
            fwrite(start, 1, length, out);
    }
    return reader.count;
}

static void write_out(void)
{
    fflush(buffer);
    fwrite(buffered, 1, buffered_size, stdout);
    fflush(stdout);
    fseek(buffer, 0, SEEK_SET);
    pending = false;
}

int print_format(const char *format, const void *arguments, size_t limit)
{
    if (!format)
        return -1;
    int count = run_format(NULL, format, arguments);
    guard_hold();
    pthread_mutex_lock(&lock);
    if (!buffer)
        buffer = open_memstream(&buffered, &buffered_size);
    if (buffer) {
        run_format(buffer, format, arguments);
        pending = true;
        if ((size_t)ftell(buffer) > limit)
            write_out();
    } else {
        count = -2;
    }
    pthread_mutex_unlock(&lock);
    guard_release();
    return count;
}

void print_flush(void)
{
    if (!pending)
        return;
    pthread_mutex_lock(&lock);
    write_out();
    pthread_mutex_unlock(&lock);
}
