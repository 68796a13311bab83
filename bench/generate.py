"""Writes PTX kernels of any length for first_launch.cu, with the mix of a large unrolled kernel.

About 75% of the instructions are arithmetic, 13% loads, 4% stores and 4% branches (divergent and
uniform conditions, and short loops). Nearly every result feeds a later store, so little is dead.
"""

import random

LIVE = 16  # floating-point values that live from start to end
ROWS, ROW_BYTES = 64, 1024  # of both arrays; a thread owns one word of each row

OPENING = f""".version 8.0
.target sm_80
.address_size 64
.visible .entry generated(.param .u64 in, .param .u64 out)
{{
.reg .f32 %f<{LIVE}>, %t;
.reg .b32 %i, %block, %size, %hash, %r, %trip;
.reg .b64 %table, %in, %out, %address;
.reg .pred %p;
ld.param.u64 %table, [in];
ld.param.u64 %out, [out];
cvta.to.global.u64 %table, %table;
cvta.to.global.u64 %out, %out;
mov.u32 %block, %ctaid.x;
mov.u32 %size, %ntid.x;
mov.u32 %i, %tid.x;
mad.lo.u32 %i, %block, %size, %i;
mov.u32 %hash, %i;
mad.wide.u32 %in, %i, 4, %table;
mad.wide.u32 %out, %i, 4, %out;"""

# Weight and text. All values stay finite, so every engine must give the same bits.
STATEMENTS = [
    (8, "mul.rn.f32 %t, {b}, {small}; fma.rn.f32 {a}, {a}, {small}, %t;"),
    (3, "sub.rn.f32 %t, {b}, {c}; min.f32 {a}, {a}, %t; fma.rn.f32 {a}, {a}, {small}, {small};"),
    (2, "setp.lt.f32 %p, {a}, {b}; selp.f32 {a}, {c}, {a}, %p;"),
    (2, "mad.lo.u32 %hash, %hash, {odd}, %i; shr.u32 %r, %hash, 13; xor.b32 %hash, %hash, %r;"),
    (6, "ld.global.f32 %t, [%in+{row}]; fma.rn.f32 {a}, {a}, {small}, %t;"),
    (
        1,
        (
            "and.b32 %r, %hash, 4095; mad.wide.u32 %address, %r, 4, %table;"
            " ld.global.f32 %t, [%address]; fma.rn.f32 {a}, {a}, {small}, %t;"
        ),
    ),
    (2, "st.global.f32 [%out+{row}], {a};"),
]
# Weight, and the text before and after a few statements.
CONSTRUCTS = [
    (4, "", ""),
    (3, "setp.gt.f32 %p, {a}, {b}; @%p bra {label};", "{label}:"),
    (2, "setp.eq.u32 %p, %block, {bit}; @%p bra {label};", "{label}:"),
    (
        1,
        "shr.u32 %trip, %size, 5; {label}:",
        "sub.u32 %trip, %trip, 1; setp.ne.u32 %p, %trip, 0; @%p bra {label};",
    ),
]


def operands(chance: random.Random) -> dict[str, object]:
    a, b, c = (f"%f{number}" for number in chance.sample(range(LIVE), 3))
    return {
        "a": a,
        "b": b,
        "c": c,
        "small": f"0f{chance.randrange(0x3E800000, 0x3F000000):08X}",  # from 1/4 to 1/2
        "odd": chance.randrange(1, 1 << 30, 2),
        "row": chance.randrange(LIVE, ROWS) * ROW_BYTES,
        "bit": chance.randrange(2),
    }


def kernel(instructions: int) -> str:
    """The same text each time, at most a few dozen instructions longer than asked."""
    chance = random.Random(instructions)
    lines = [OPENING, *(f"ld.global.f32 %f{n}, [%in+{n * ROW_BYTES}];" for n in range(LIVE))]
    ending = [f"st.global.f32 [%out+{n * ROW_BYTES}], %f{n};" for n in range(LIVE)]
    count = "".join(lines + ending).count(";")
    while count < instructions:
        [(_, before, after)] = chance.choices(CONSTRUCTS, [row[0] for row in CONSTRUCTS])
        body = chance.choices(STATEMENTS, [row[0] for row in STATEMENTS], k=chance.randint(2, 10))
        names = operands(chance) | {"label": f"L{count}"}
        piece = [before.format_map(names)]
        piece += [text.format_map(operands(chance)) for _, text in body]
        piece += [after.format_map(names)]
        count += "".join(piece).count(";")
        lines += piece
    return "\n".join([*lines, *ending, "ret;", "}", ""]).replace("; ", ";\n")
