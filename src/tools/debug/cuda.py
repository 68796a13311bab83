"""cuda-gdb's commands for choosing a block and a thread. `heddle debug` loads this into gdb.

The driver moves one host thread through a mirror of the device code, and gdb debugs that as it
would any other. This script only says which CUDA thread it should stand for; see board.h.
"""

from __future__ import annotations

import itertools
import re
import struct
from typing import NamedTuple

import gdb

Triple = tuple[int, int, int]

ANY = 2**64 - 1
MOST_BREAKPOINTS = 256
ANSWER, REST, IS_WANTED, BREAKPOINT_COUNT = 11, 12, 13, 16  # words of the board
WHEREABOUTS = ["not in your code", "exited"]
REFUSALS = [
    "",
    "That block has ended. Stop in it with a condition, such as `if blockIdx.x == 1`.",
    "That thread has exited.",
    "That thread was not running when the kernel failed.",
]
INDICES = [f"{name}.{axis}" for name in ("threadIdx", "blockIdx") for axis in "xyz"]


def board_address() -> int | None:
    """None until the program has loaded the driver."""
    if not gdb.selected_inferior().pid:
        return None
    try:
        return int(gdb.parse_and_eval("(unsigned long) &heddle_debug_board"))
    except gdb.error:
        return None


def read_words(address: int, count: int) -> tuple[int, ...]:
    return struct.unpack(f"{count}Q", gdb.selected_inferior().read_memory(address, 8 * count))


def write_words(address: int, words: list[int]) -> None:
    gdb.selected_inferior().write_memory(address, struct.pack(f"{len(words)}Q", *words))


def coordinates(number: int, size: Triple) -> Triple:
    return number % size[0], number // size[0] % size[1], number // (size[0] * size[1])


def show(triple: Triple) -> str:
    return "({},{},{})".format(*triple)


class Focus(NamedTuple):
    board: int
    kernel: str
    grid_id: int
    grid_size: Triple
    block_size: Triple
    block: Triple
    thread: Triple
    places: int

    def __str__(self) -> str:
        return f"kernel {self.kernel}, block {show(self.block)}, thread {show(self.thread)}"


def read_focus() -> Focus | None:
    board = board_address()
    words = read_words(board, ANSWER) if board else (0,)
    if not board or not words[0]:
        return None
    name = gdb.Value(words[0]).cast(gdb.lookup_type("char").pointer()).string()
    grid, block = (words[2], words[3], words[4]), (words[5], words[6], words[7])
    place = coordinates(words[8], grid), coordinates(words[9], block)
    return Focus(board, name, words[1], grid, block, *place, words[10])


def need_focus() -> Focus:
    focus = read_focus()
    if not focus:
        raise gdb.GdbError("No kernel is running. Set a breakpoint in one, and run to it.")
    return focus


# ---- Choosing a thread ----


def parse_place(what: str, text: str, now: Triple, size: Triple) -> Triple:
    """Takes 5, 5,1 or (5,1,0). What is left out stays as it is."""
    parts = text.strip("()").split(",")
    if len(parts) > len(now) or not all(re.fullmatch("[0-9]*", part) for part in parts):
        raise gdb.GdbError(f"`{text}` is no {what}; write X, or (X,Y,Z).")
    x, y, z = (int(part) if part else old for part, old in itertools.zip_longest(parts, now))
    if x >= size[0] or y >= size[1] or z >= size[2]:
        raise gdb.GdbError(f"There is no {what} {show((x, y, z))}: the size is {show(size)}.")
    return x, y, z


def number_of(place: Triple, size: Triple) -> int:
    return place[0] + size[0] * (place[1] + size[1] * place[2])


def run_quietly_to(address: int) -> bool:
    """False if the program stopped elsewhere, or ended."""
    stop = gdb.Breakpoint(f"*{address}", internal=True)
    stop.silent = True
    try:
        said = gdb.execute("continue", to_string=True)
    finally:
        stop.delete()
    has_arrived = bool(gdb.selected_inferior().pid) and gdb.newest_frame().pc() == address
    if not has_arrived:
        gdb.write(said)
    return has_arrived


def switch(focus: Focus, block: Triple, thread: Triple) -> None:
    wish = [1, number_of(block, focus.grid_size), number_of(thread, focus.block_size)]
    write_words(focus.board + 8 * IS_WANTED, wish)
    announcer.is_quiet = True
    try:
        hook = int(gdb.parse_and_eval("(unsigned long) &heddle_debug_answered"))
        if not run_quietly_to(hook):
            if gdb.selected_inferior().pid:
                write_words(focus.board + 8 * IS_WANTED, [0])
            raise gdb.GdbError("The program stopped before it came to that thread.")
        answer, rest = read_words(focus.board + 8 * ANSWER, 2)
        run_quietly_to(rest)
    finally:
        announcer.is_quiet = False
    if answer:
        raise gdb.GdbError(REFUSALS[answer])
    announcer.announce(need_focus())
    gdb.execute("frame")


class Cuda(gdb.Command):
    """Show or choose the CUDA thread that gdb looks at.
    Usage: cuda [block [X|(X,Y,Z)]] [thread [X|(X,Y,Z)]]
           cuda kernel

    A block that has not started is run up to the present line."""

    def __init__(self) -> None:
        super().__init__("cuda", gdb.COMMAND_RUNNING)

    def complete(self, text: str, word: str) -> list[str]:
        return [name for name in ("block", "kernel", "thread") if name.startswith(word or "")]

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        words = re.sub(r"\s*([,(])\s*|\s+(\))", r"\1\2", argument)
        if not re.fullmatch(r"(\s*(kernel|(block|thread)(\s*[^a-z\s]\S*)?))*\s*", words):
            raise gdb.GdbError("Write `cuda block 1 thread 5`, `cuda thread (5,1,0)` or `cuda`.")
        chosen = dict(re.findall(r"(block|thread)\s*([^a-z\s]\S*)", words))
        focus = need_focus()
        if not chosen:
            print(focus)
            return
        block = parse_place("block", chosen.get("block", ""), focus.block, focus.grid_size)
        thread = parse_place("thread", chosen.get("thread", ""), focus.thread, focus.block_size)
        switch(focus, block, thread)


# ---- Telling where things are ----


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())


def list_kernels(focus: Focus) -> None:
    head = ["", "Grid", "GridDim", "BlockDim", "Kernel"]
    row = ["*", str(focus.grid_id), show(focus.grid_size), show(focus.block_size), focus.kernel]
    print_table([head, row])


def describe_place(address: int) -> str:
    if address < len(WHEREABOUTS):
        return WHEREABOUTS[address]
    line = gdb.find_pc_line(address)
    return f"{line.symtab.filename}:{line.line}"


def list_threads(focus: Focus) -> None:
    if not focus.places:
        raise gdb.GdbError("No thread is in focus; choose one, as with `cuda thread 0`.")
    size = focus.block_size
    places = [describe_place(at) for at in read_words(focus.places, size[0] * size[1] * size[2])]
    rows = [["", "Block", "From thread", "To thread", "Count", "Line"]]
    for place, run in itertools.groupby(range(len(places)), places.__getitem__):
        threads = [coordinates(number, size) for number in run]
        ends = [show(focus.block), show(threads[0]), show(threads[-1])]
        rows.append(["*" if focus.thread in threads else "", *ends, str(len(threads)), place])
    print_table(rows)


class InfoCuda(gdb.Command):
    """Show the running kernel, or where the threads of the block in focus are.
    Usage: info cuda kernels|threads"""

    def __init__(self) -> None:
        super().__init__("info cuda", gdb.COMMAND_STATUS)

    def complete(self, text: str, word: str) -> list[str]:
        return [name for name in ("kernels", "threads") if name.startswith(word or "")]

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument not in ("kernels", "threads"):
            raise gdb.GdbError("Write `info cuda kernels` or `info cuda threads`.")
        focus = read_focus()
        if not focus:
            print("No CUDA kernels.")
        else:
            (list_kernels if argument == "kernels" else list_threads)(focus)


class Announcer:
    """Says which thread gdb has stopped in, when that is news."""

    def __init__(self) -> None:
        self.is_quiet = False
        self.last: Focus | None = None

    def announce(self, focus: Focus) -> None:
        self.last = focus
        print(f"[CUDA focus: {focus}]")

    def on_stop(self, event: gdb.StopEvent) -> None:
        focus = read_focus()
        if self.is_quiet or not focus:
            return
        if gdb.selected_thread().name != "CUDA":
            if isinstance(event, gdb.SignalEvent):
                print(f"[CUDA kernel {focus.kernel} is running; `cuda thread 0` stops in it]")
        elif gdb.newest_frame().name() == "heddle_launch":
            print(f"[CUDA thread {show(focus.thread)} is in none of your functions]")
        elif focus != self.last:
            self.announce(focus)

    def on_exit(self, event: gdb.ExitedEvent) -> None:
        self.last = None


# ---- Breakpoints ----


def needed_indices(condition: str) -> list[int]:
    """What a chain of && demands of threadIdx and blockIdx. Any other condition demands nothing."""
    needed = dict.fromkeys(INDICES, ANY)
    terms = re.sub(r"^\(([^()]*)\)$", r"\1", condition.strip()).split("&&")
    is_chain = not re.search(r"\|\||[?,]|(?<![=!<>])=(?!=)", condition) and all(
        term.count("(") == term.count(")") for term in terms
    )
    for term in terms if is_chain else []:
        match = re.fullmatch(r"(\w+\.[xyz])\s*==\s*(0|[1-9][0-9]{0,9})", term.strip(" ()"))
        if match and match[1] in needed:
            needed[match[1]] = int(match[2])
    return list(needed.values())


def tell_breakpoints(deleted: gdb.Breakpoint | None = None) -> None:
    """A stop in gdb for each thread of a large grid takes minutes, so the driver skips some."""
    board = board_address()
    if not board:
        return
    rows = []
    for point in gdb.breakpoints():
        if point == deleted or not point.enabled or point.number < 0:
            continue
        is_plain = point.type == gdb.BP_BREAKPOINT and not point.condition
        for location in getattr(point, "locations", []):  # gdb 13 and later
            rows.append([location.address, is_plain, *needed_indices(point.condition or "")])
    rows = rows if len(rows) <= MOST_BREAKPOINTS else []
    write_words(board + 8 * BREAKPOINT_COUNT, [len(rows), *itertools.chain(*rows)])


def on_new_object(event: gdb.NewObjFileEvent) -> None:
    if re.search("libheddle|libcuda", event.new_objfile.filename or ""):
        tell_breakpoints()


class CheckStep(gdb.Command):
    """Refuse to step a CUDA thread that has ended. Used by the hooks of `next` and `step`."""

    def __init__(self) -> None:
        super().__init__("maintenance cuda-check-step", gdb.COMMAND_MAINTENANCE)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if gdb.selected_inferior().pid and gdb.newest_frame().name() == "heddle_launch":
            raise gdb.GdbError("This thread has left your code. Use `continue`, or choose another.")


announcer = Announcer()
Cuda()
InfoCuda()
CheckStep()
for stepper in ("next", "step"):
    gdb.execute(f"define hook-{stepper}\nmaintenance cuda-check-step\nend")
gdb.events.stop.connect(announcer.on_stop)
gdb.events.exited.connect(announcer.on_exit)
gdb.events.new_objfile.connect(on_new_object)
gdb.events.breakpoint_created.connect(lambda _: tell_breakpoints())
gdb.events.breakpoint_modified.connect(lambda _: tell_breakpoints())
gdb.events.breakpoint_deleted.connect(tell_breakpoints)
gdb.execute("set print thread-events off")
gdb.execute("set unwindonsignal on", to_string=True)
