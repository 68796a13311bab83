/* The commands. Each takes the words after its name, and returns the exit status. */
#pragma once

int simulate_command(int argc, char **argv);
int validate_command(int argc, char **argv);
int bench_command(int argc, char **argv);
