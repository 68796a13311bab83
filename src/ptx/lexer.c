/* Cuts PTX text into tokens. */
#include "ptx/lexer.h"

#include "ir/eval.h"

#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>

int ptx_text_find(PtxText text, const char *words)
{
    for (int index = 0; *words; index++) {
        const char *end = words;
        while (*end && *end != ' ')
            end++;
        if (end - words == text.length && !memcmp(words, text.start, text.length))
            return index;
        words = end + (*end == ' ');
    }
    return -1;
}

void ptx_fail(const PtxLexer *lexer, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    diagnostic_set(lexer->failure->why, "%s:%u: %s", lexer->source->name, lexer->last_line, cause);
    longjmp(lexer->failure->jump, 1);
}

void ptx_fail_expected(const PtxLexer *lexer, const char *what)
{
    PtxLexer here = *lexer;
    if (here.token.kind == PTX_END)
        ptx_fail(&here, "expected %s, found the end of the text", what);
    here.last_line = here.token.line;
    if (here.token.kind == PTX_STRING)
        ptx_fail(&here, "expected %s, found a string", what);
    ptx_fail(&here, "expected %s, found '%.*s'", what, PTX_SHOW(here.token.text));
}

static _Noreturn void fail_token(PtxLexer *lexer, const char *cause)
{
    lexer->last_line = lexer->token.line;
    ptx_fail(lexer, "%s", cause);
}

/* The character that far ahead; 0 past the end. */
static char peek(const PtxLexer *lexer, size_t ahead)
{
    size_t offset = (size_t)(lexer->next - lexer->source->text) + ahead;
    return (char)(offset < lexer->source->length ? lexer->source->text[offset] : 0);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || is_digit(c) || c == '_' || c == '$';
}

static void skip_block_comment(PtxLexer *lexer)
{
    uint32_t lines = 0;
    for (lexer->next += 2; peek(lexer, 0) != '*' || peek(lexer, 1) != '/'; lexer->next++) {
        if (!peek(lexer, 0))
            fail_token(lexer, "this comment does not end");
        lines += *lexer->next == '\n';
    }
    lexer->next += 2;
    lexer->token.line += lines;
}

static void skip_space(PtxLexer *lexer)
{
    for (;;) {
        char c = peek(lexer, 0);
        if (c == ' ' || (c >= '\t' && c <= '\r')) {
            lexer->token.line += c == '\n';
            lexer->next++;
        } else if (c == '/' && peek(lexer, 1) == '/') {
            while (peek(lexer, 0) && *lexer->next != '\n')
                lexer->next++;
        } else if (c == '/' && peek(lexer, 1) == '*') {
            skip_block_comment(lexer);
        } else {
            return;
        }
    }
}

static unsigned digit_value(char c)
{
    if (is_digit(c))
        return (unsigned)(c - '0');
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (unsigned)((c | 0x20) - 'a' + 10) : 16;
}

static uint64_t scan_digits(PtxLexer *lexer, unsigned base)
{
    uint64_t value = 0;
    if (digit_value(peek(lexer, 0)) >= base)
        fail_token(lexer, "malformed number");
    for (; digit_value(peek(lexer, 0)) < base; lexer->next++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit_value(*lexer->next), &value))
            fail_token(lexer, "this number does not fit in 64 bits");
    return value;
}

/* The host program may have set a locale whose decimal point is a comma. */
static PtxNumber scan_decimal(PtxLexer *lexer)
{
    char text[512] = {0}, *end = NULL;
    for (size_t i = 0; i + 1 < sizeof text && peek(lexer, i); i++)
        text[i] = lexer->next[i];
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        fail_token(lexer, "out of memory");
    double number = strtod_l(text, &end, plain);
    freelocale(plain);
    lexer->next += end - text;
    return (PtxNumber){PTX_DOUBLE, ir_double_bits(number)};
}

static PtxNumber scan_number(PtxLexer *lexer)
{
    const char *start = lexer->next;
    int prefix = *start == '0' ? peek(lexer, 1) | 0x20 : 0;
    if (prefix == 'f' || prefix == 'd') {
        lexer->next += 2;
        PtxNumber number = {prefix == 'f' ? PTX_SINGLE : PTX_DOUBLE, scan_digits(lexer, 16)};
        if (lexer->next - start != (prefix == 'f' ? 10 : 18))
            fail_token(lexer, "0f takes 8 hexadecimal digits, and 0d takes 16");
        return number;
    }
    size_t digits = 0;
    while (is_digit(peek(lexer, digits)))
        digits++;
    if (peek(lexer, digits) == '.' || (peek(lexer, digits) | 0x20) == 'e')
        return scan_decimal(lexer);

    unsigned base = *start == '0' ? 8 : 10;
    if (prefix == 'x' || prefix == 'b') {
        base = prefix == 'x' ? 16 : 2;
        lexer->next += 2;
    }
    uint64_t value = scan_digits(lexer, base);
    bool marked = peek(lexer, 0) == 'U';
    lexer->next += marked;
    return (PtxNumber){marked || value >> 63 ? PTX_UNSIGNED : PTX_SIGNED, value};
}

static void scan_string(PtxLexer *lexer)
{
    for (lexer->next++; peek(lexer, 0) != '"'; lexer->next++) {
        lexer->next += peek(lexer, 0) == '\\';
        if (!peek(lexer, 0) || *lexer->next == '\n')
            fail_token(lexer, "this string does not end");
    }
    lexer->next++;
}

static void scan_word(PtxLexer *lexer, bool dotted)
{
    for (lexer->next++;; lexer->next += 2) {
        while (is_word(peek(lexer, 0)))
            lexer->next++;
        if (!dotted || peek(lexer, 0) != ':' || peek(lexer, 1) != ':')
            return;
    }
}

static PtxTokenKind scan(PtxLexer *lexer)
{
    char c = peek(lexer, 0), after = peek(lexer, 1);
    if (is_digit(c)) {
        lexer->token.number = scan_number(lexer);
        if (is_word(peek(lexer, 0)))
            fail_token(lexer, "malformed number");
        return PTX_NUMBER;
    }
    if (is_word(c) || ((c == '%' || c == '.') && is_word(after))) {
        scan_word(lexer, c == '.');
        return c == '.' ? PTX_DOTTED : PTX_NAME;
    }
    if (c == '"') {
        scan_string(lexer);
        return PTX_STRING;
    }
    if (!c)
        return PTX_END;
    if (!strchr(",;[]{}()@+-*/%~!<>=&|^?:", c)) {
        lexer->last_line = lexer->token.line;
        ptx_fail(lexer, c > ' ' && c < 127 ? "stray '%c'" : "stray byte 0x%02x", (unsigned char)c);
    }
    bool paired = (after == '=' && strchr("<>=!", c)) || (after == c && strchr("<>&|", c));
    lexer->next += 1 + paired;
    return PTX_PUNCTUATION;
}

PtxToken ptx_advance(PtxLexer *lexer)
{
    PtxToken left = lexer->token;
    if (left.kind != PTX_END)
        lexer->last_line = left.line;
    skip_space(lexer);
    const char *start = lexer->next;
    lexer->token.kind = scan(lexer);
    lexer->token.text = (PtxText){start, (uint32_t)(lexer->next - start)};
    if (lexer->token.kind == PTX_END)
        for (const char *rest = start; rest < lexer->source->text + lexer->source->length; rest++)
            if (*rest)
                fail_token(lexer, "stray byte 0x00");
    return left;
}

PtxLexer ptx_lexer_start(const PtxSource *source, PtxFailure *failure)
{
    PtxLexer lexer = {source, failure, source->text, .last_line = 1, .token.line = 1};
    if (source->length > PTX_MAX_TEXT)
        ptx_fail(&lexer, "the text is longer than the limit of %d MiB", PTX_MAX_TEXT >> 20);
    if (source->length >= 3 && !memcmp(source->text, "\xef\xbb\xbf", 3))
        lexer.next += 3;
    ptx_advance(&lexer);
    return lexer;
}

bool ptx_accept(PtxLexer *lexer, const char *text)
{
    if (!ptx_at(lexer, text))
        return false;
    ptx_advance(lexer);
    return true;
}

void ptx_expect(PtxLexer *lexer, const char *text)
{
    if (ptx_accept(lexer, text))
        return;
    char quoted[32];
    snprintf(quoted, sizeof quoted, "'%s'", text);
    ptx_fail_expected(lexer, quoted);
}

PtxText ptx_expect_name(PtxLexer *lexer)
{
    if (lexer->token.kind != PTX_NAME)
        ptx_fail_expected(lexer, "a name");
    return ptx_advance(lexer).text;
}

uint64_t ptx_expect_count(PtxLexer *lexer, uint64_t limit, const char *what)
{
    if (lexer->token.kind != PTX_NUMBER || lexer->token.number.kind > PTX_UNSIGNED)
        ptx_fail_expected(lexer, what);
    uint64_t count = ptx_advance(lexer).number.bits;
    if (count > limit)
        ptx_fail(lexer, "%s may be at most %llu", what, (unsigned long long)limit);
    return count;
}
