#!/usr/bin/env bash
# Runs the workflow through a real one-node Slurm, and compares its tables with a local run's.
#
#   sudo env PATH="$PATH" benchmarks/slurm.sh [arguments for Snakemake]
#
# Needs Debian's slurm-wlm, munge and iproute2, and `snakemake` with the extra `slurm` on the path.
# Slurm lives in private namespaces with only loopback, so it neither sees nor changes the host's.
set -euo pipefail

if [ "${1:-}" != --inside ]; then
  exec unshare --net --uts --mount --pid --fork --mount-proc "$0" --inside "$@"
fi
shift
root="$(cd "$(dirname "$0")/.." && pwd)"
work="$(mktemp -d)"

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # With 127.0.0.1 alone, the resolver finds no IPv4 address.

# The executor plugin drops SLURM_CONF, so the config must be in its usual place.
mkdir -p "$work"/{etc,state,spool,local,cluster}
mount --bind "$work/etc" /etc/slurm
mount -t tmpfs tmpfs /run
mkdir -m 755 /run/munge
cat > /etc/slurm/slurm.conf <<CONF
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
MinJobAge=43200
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=16000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF

mungekey --create --keyfile "$work/munge.key"
munged --force --key-file "$work/munge.key" --log-file "$work/munged.log" --seed-file "$work/seed"
slurmctld
slurmd -N localhost
for _ in $(seq 60); do
  [ "$(sinfo --noheader --format %t 2> /dev/null)" = idle ] && break
  sleep 1
done

cd "$work/cluster"
snakemake -s "$root/Snakefile" --profile "$root/profiles/slurm" --slurm-status-command squeue \
  --slurm-no-account --slurm-init-seconds-before-status-checks 5 "$@"
jobs="$(squeue --noheader --states COMPLETED | wc -l)"
[ "$jobs" -gt 0 ]
cd "$work/local"
snakemake -s "$root/Snakefile" --cores all "$@"

diff -r "$work/cluster/results/tables" "$work/local/results/tables"
echo "$jobs Slurm jobs completed, and all $(find results/tables -type f | wc -l) tables equal the local run's."
echo "The results are in $work."
