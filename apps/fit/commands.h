/* The commands of heddle-fit other than a fit. */
#pragma once

int validate_command(int argc, char **argv);
int bench_command(int argc, char **argv);
