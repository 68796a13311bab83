/* A picture of one request: the 32 lanes in a row, wired to the sectors or banks that they touch.
 */
#include "tools/profile/report/page.h"

enum {
    LEFT = 70,
    CELL = 31,
    GAP = 3,
    TOP = 4,
    LANE_HEIGHT = 18,
    TARGET_TOP = 76,
    TARGET_HEIGHT = 20,
    BANKS = 32,
    WORD = 4
};

static bool is_on(const Example *example, unsigned lane)
{
    return example->lanes >> lane & 1;
}

static void write_box(FILE *out, const char *style, double x, double y, double width, double height)
{
    fprintf(out, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>", style,
            x, y, width, height);
}

static void write_label(FILE *out, const char *style, double x, double y, const char *text)
{
    fprintf(out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n", style, x, y, text);
}

static void begin(FILE *out, const Example *example, int height)
{
    fprintf(out, "<svg role=\"img\" aria-label=\"The lanes of one warp\" viewBox=\"0 0 %d %d\">\n",
            LEFT + PROFILE_LANES * CELL, height);
    write_label(out, "faint", 0, TOP + 13, "lanes");
    for (unsigned lane = 0; lane < PROFILE_LANES; lane++) {
        char number[4];
        snprintf(number, sizeof number, "%u", lane);
        write_box(out, is_on(example, lane) ? "blue" : "empty", LEFT + lane * CELL, TOP, CELL - GAP,
                  LANE_HEIGHT);
        write_label(out, is_on(example, lane) ? "inside middle" : "faint middle",
                    LEFT + lane * CELL + (CELL - GAP) / 2.0, TOP + 13, number);
    }
}

static void write_wire(FILE *out, unsigned lane, double x)
{
    fprintf(out, "<line class=\"wire\" x1=\"%.1f\" y1=\"%d\" x2=\"%.1f\" y2=\"%d\"/>",
            LEFT + lane * CELL + (CELL - GAP) / 2.0, TOP + LANE_HEIGHT, x, TARGET_TOP);
}

/* How many different units below `limit` the lanes touch; with a modulus, in one class only. */
static unsigned count_below(const Example *example, unsigned unit, uint64_t limit, unsigned modulus,
                            uint64_t class)
{
    unsigned count = 0;
    for (unsigned lane = 0; lane < PROFILE_LANES; lane++) {
        uint64_t own = example->addresses[lane] / unit;
        bool is_new = is_on(example, lane) && own < limit && own % modulus == class % modulus;
        for (unsigned other = 0; is_new && other < lane; other++)
            is_new = !is_on(example, other) || example->addresses[other] / unit != own;
        count += is_new;
    }
    return count;
}

static void write_sectors(FILE *out, const Example *example)
{
    enum { FEWEST_SHOWN = 4 };
    unsigned count = count_below(example, PROFILE_SECTOR, UINT64_MAX, 1, 0);
    double pitch = (double)PROFILE_LANES * CELL / (count > FEWEST_SHOWN ? count : FEWEST_SHOWN);
    double byte = (pitch - GAP) / PROFILE_SECTOR;
    begin(out, example, TARGET_TOP + TARGET_HEIGHT + 20);
    write_label(out, "faint", 0, TARGET_TOP + 14, "sectors");
    write_label(
        out, "faint", LEFT, TARGET_TOP + TARGET_HEIGHT + 15,
        "Each box is a sector of 32 bytes that is moved whole; only the filled part is asked for.");
    for (unsigned i = 0; i < count; i++)
        write_box(out, "empty", LEFT + i * pitch, TARGET_TOP, pitch - GAP, TARGET_HEIGHT);
    for (unsigned lane = 0; lane < PROFILE_LANES; lane++) {
        uint64_t address = example->addresses[lane];
        double x = LEFT +
                   count_below(example, PROFILE_SECTOR, address / PROFILE_SECTOR, 1, 0) * pitch +
                   (double)(address % PROFILE_SECTOR) * byte;
        if (is_on(example, lane)) {
            write_box(out, "blue", x, TARGET_TOP, example->size * byte, TARGET_HEIGHT);
            write_wire(out, lane, x + example->size * byte / 2);
        }
    }
}

static void write_banks(FILE *out, const Example *example)
{
    enum { LAYER = 5 };
    unsigned depths[PROFILE_LANES] = {0}, deepest = 0, words = (example->size - 1U) / WORD + 1;
    for (unsigned lane = 0; lane < PROFILE_LANES; lane++) {
        uint64_t word = example->addresses[lane] / WORD;
        depths[lane] = is_on(example, lane) ? count_below(example, WORD, word, BANKS, word) : 0;
        deepest = depths[lane] > deepest ? depths[lane] : deepest;
    }
    int height =
        deepest * LAYER > TARGET_HEIGHT - LAYER ? (int)(deepest + 1) * LAYER : TARGET_HEIGHT;
    double layer = (double)height / (deepest + 1);
    begin(out, example, TARGET_TOP + height + 20);
    write_label(out, "faint", 0, TARGET_TOP + 14, "banks");
    write_label(
        out, "faint", LEFT, TARGET_TOP + height + 15,
        "Each column is a bank, which gives one word at a time; the orange words must wait.");
    for (unsigned bank = 0; bank < BANKS; bank++)
        write_box(out, "empty", LEFT + bank * CELL, TARGET_TOP, CELL - GAP, height);
    for (unsigned lane = 0; lane < PROFILE_LANES; lane++) {
        double x = LEFT + (double)(example->addresses[lane] / WORD % BANKS) * CELL;
        if (is_on(example, lane)) {
            write_box(out, depths[lane] < words ? "blue" : "orange", x,
                      TARGET_TOP + depths[lane] * layer, words * CELL - GAP, layer - 1);
            write_wire(out, lane, x + (CELL - GAP) / 2.0);
        }
    }
}

void page_warp(const Example *example, FILE *out)
{
    if (example->pattern >= PATTERN_BRANCH) {
        begin(out, example, TOP + LANE_HEIGHT + 20);
        write_label(out, "faint", LEFT, TOP + LANE_HEIGHT + 15,
                    "The filled lanes go one way, while the others wait.");
    } else if (example->kind >= REQUEST_SHARED_LOAD && example->kind != REQUEST_CONSTANT) {
        write_banks(out, example);
    } else {
        write_sectors(out, example);
    }
    fputs("</svg>\n", out);
}
