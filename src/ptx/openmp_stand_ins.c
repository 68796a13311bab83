/*
 * What stands in for libgomp's teams. As there, a team is a block and a thread is a whole warp,
 * whose lanes do the same outside simd loops. Here the first warp plays each thread in turn.
 *
 * libgomp launches a thousand blocks, and allocates their stacks anew each time: 5 ms of page
 * faults. So only some blocks, evenly spread, are players, and they have stacks of their own.
 * libgomp runs one kernel at a time on a device.
 */
#include "ptx/openmp.h"

#define MOST_PLAYERS "128"
#define STACK_SIZE "131072" /* as libgomp's */

#define GETTER(name, variable)                       \
    ".func (.param .b32 result) heddle$" name "()\n" \
    "{\n"                                            \
    "    .reg .b32 %value;\n"                        \
    "    ld.shared.b32 %value, [" variable "];\n"    \
    "    st.param.b32 [result], %value;\n"           \
    "}\n"

/* clang-format off */
static const char text[] =
    ".version 6.0\n"
    ".address_size 64\n"
    ".extern .shared .u64 __nvptx_stacks[32];\n"
    ".global .align 16 .b8 heddle$stacks[" MOST_PLAYERS "][" STACK_SIZE "];\n"
    ".shared .b32 player, players, team, teams, thread, threads, most_threads;\n"
    GETTER("omp_get_team_num", "team")
    GETTER("omp_get_num_teams", "teams")
    GETTER("omp_get_thread_num", "thread")
    GETTER("omp_get_num_threads", "threads")
    GETTER("omp_get_max_threads", "most_threads")

    ".func heddle$" PTX_OPENMP_ENTRY "(.reg .b64 %body, .reg .b64 %data)\n"
    "{\n"
    "    .reg .b32 %warp, %warps, %block, %last, %step, %player, %rest;\n"
    "    .reg .b64 %top;\n"
    "    .reg .pred %is;\n"
    "    mov.u32 %warp, %tid.y;\n"
    "    mov.u32 %block, %ctaid.x;\n"
    "    mov.u32 %last, %nctaid.x;\n"
    "    sub.u32 %last, %last, 1;\n"
    "    div.u32 %step, %last, " MOST_PLAYERS ";\n"
    "    add.u32 %step, %step, 1;\n"
    "    rem.u32 %rest, %block, %step;\n"
    "    or.b32 %rest, %rest, %warp;\n"
    "    setp.ne.u32 %is, %rest, 0;\n"
    "    @%is ret;\n"
    "    div.u32 %player, %block, %step;\n"
    "    st.shared.b32 [player], %player;\n"
    "    div.u32 %last, %last, %step;\n"
    "    add.u32 %last, %last, 1;\n"
    "    st.shared.b32 [players], %last;\n"
    "    cvta.global.u64 %top, heddle$stacks + " STACK_SIZE ";\n"
    "    mad.wide.u32 %top, %player, " STACK_SIZE ", %top;\n"
    "    st.shared.b64 [__nvptx_stacks], %top;\n"
    "    mov.u32 %warps, %ntid.y;\n"
    "    st.shared.b32 [team], 0;\n"
    "    st.shared.b32 [teams], 1;\n"
    "    st.shared.b32 [thread], 0;\n"
    "    st.shared.b32 [threads], 1;\n"
    "    st.shared.b32 [most_threads], %warps;\n"
    "    call %body, (%data);\n"
    "}\n"

    /* It is called before each team that a player takes, and says whether there is one more. */
    ".func (.reg .b32 %more) heddle$GOMP_teams4(.reg .b32 %least, .reg .b32 %most,\n"
    "                                           .reg .b32 %limit, .reg .b32 %is_first)\n"
    "{\n"
    "    .reg .b32 %player, %players, %blocks, %team, %count;\n"
    "    .reg .pred %is;\n"
    "    ld.shared.b32 %player, [player];\n"
    "    ld.shared.b32 %players, [players];\n"
    "    mov.u32 %blocks, %nctaid.x;\n"
    "    ld.shared.b32 %count, [most_threads];\n"
    "    setp.ne.u32 %is, %limit, 0;\n"
    "    @%is min.u32 %count, %count, %limit;\n"
    "    st.shared.b32 [most_threads], %count;\n"
    "    setp.ne.u32 %is, %most, 0;\n"
    "    mov.u32 %count, %players;\n"
    "    @%is min.u32 %count, %blocks, %most;\n"
    "    max.u32 %count, %count, %least;\n"
    "    st.shared.b32 [teams], %count;\n"
    "    ld.shared.b32 %team, [team];\n"
    "    add.u32 %team, %team, %players;\n"
    "    setp.ne.u32 %is, %is_first, 0;\n"
    "    selp.b32 %team, %player, %team, %is;\n"
    "    st.shared.b32 [team], %team;\n"
    "    setp.lt.u32 %is, %team, %count;\n"
    "    selp.b32 %more, 1, 0, %is;\n"
    "}\n"

    /* Inside a region of several threads, another has one. */
    ".func heddle$GOMP_parallel(.reg .b64 %body, .reg .b64 %data, .reg .b32 %wanted,\n"
    "                           .reg .b32 %flags)\n"
    "{\n"
    "    .reg .b32 %outer_thread, %outer_threads, %thread, %count;\n"
    "    .reg .pred %is;\n"
    "    ld.shared.b32 %outer_thread, [thread];\n"
    "    ld.shared.b32 %outer_threads, [threads];\n"
    "    ld.shared.b32 %count, [most_threads];\n"
    "    setp.ne.u32 %is, %wanted, 0;\n"
    "    @%is min.u32 %count, %count, %wanted;\n"
    "    setp.eq.u32 %is, %outer_threads, 1;\n"
    "    selp.b32 %count, %count, 1, %is;\n"
    "    st.shared.b32 [threads], %count;\n"
    "    mov.u32 %thread, 0;\n"
    "next:\n"
    "    st.shared.b32 [thread], %thread;\n"
    "    call %body, (%data);\n"
    "    add.u32 %thread, %thread, 1;\n"
    "    setp.lt.u32 %is, %thread, %count;\n"
    "    @%is bra next;\n"
    "    st.shared.b32 [thread], %outer_thread;\n"
    "    st.shared.b32 [threads], %outer_threads;\n"
    "}\n"

    ".func (.reg .b32 %is_chosen) heddle$GOMP_single_start()\n"
    "{\n"
    "    .reg .b32 %thread;\n"
    "    .reg .pred %is;\n"
    "    ld.shared.b32 %thread, [thread];\n"
    "    setp.eq.u32 %is, %thread, 0;\n"
    "    selp.b32 %is_chosen, 1, 0, %is;\n"
    "}\n"

    /* A region with a fence gets one thread, so there is no other to wait for. */
    ".func heddle$GOMP_barrier()\n"
    "{\n"
    "    membar.cta;\n"
    "}\n";
/* clang-format on */

const PtxSource ptx_openmp_stand_ins = {"Heddle's OpenMP", text, sizeof text - 1};
