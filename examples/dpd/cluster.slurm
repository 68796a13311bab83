#!/bin/bash
# A run on 16 GPUs that outlasts the queue's time limit: submit it again, and it goes on.
#
#     sbatch examples/dpd/cluster.slurm CASE_FOLDER OUTPUT_FOLDER
#
# Add your site's partition, account and modules. heddle-dpd must be built with the site's MPI.
#SBATCH --job-name=heddle-dpd
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=2
#SBATCH --time=12:00:00
# Ten minutes before the limit each rank gets SIGTERM, and together they write a checkpoint.
#SBATCH --signal=TERM@600
set -eu

case_folder=${1:?name the folder that holds CONTROL and FIELD}
out=${2:?name the folder for the results}
resume=()
[ ! -f "$out/heddle-dpd.checkpoint" ] || resume=(--resume "$out/heddle-dpd.checkpoint")

# Each rank takes one of its node's GPUs. A node without one is then an error, and not a slow run.
export HEDDLE_DEVICE=${HEDDLE_DEVICE:-gpu}
srun heddle-dpd "$case_folder" --out "$out" --json "$out/results.json" \
    --checkpoint-every 3600 "${resume[@]}"
