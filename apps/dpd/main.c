/* heddle-dpd: dissipative particle dynamics. Picks the command. */
#include "dpd/commands.h"
#include "dpd/ranks.h"

int main(int argc, char **argv)
{
    app_start("heddle-dpd");
    ranks_start();
    int status = options_dispatch(argc, argv, simulate_command, validate_command, bench_command);
    return ranks_finish(app_finish(status));
}
