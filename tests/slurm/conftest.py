"""A one-node Slurm in a scratch folder. It listens on loopback only, and ends by itself."""

import contextlib
import getpass
import os
import socket
import subprocess
import time
from pathlib import Path

import pytest

LIFETIME = 300  # seconds, after which the daemons end even if the test was killed

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}
SlurmdSpoolDir={home}
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=localhost Default=YES
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


def listening_addresses(ports):
    """As the kernel prints them; 127.0.0.1 is 0100007F."""
    lines = [
        line for path in Path("/proc/net").glob("tcp*") for line in path.read_text().split("\n")
    ]
    sockets = [line.split()[1].split(":") for line in lines if line.split()[3:4] == ["0A"]]
    return {address for address, port in sockets if int(port, 16) in ports}


class Cluster:
    def __init__(self):
        self.daemons = []

    def start(self, *words):
        self.daemons.append(subprocess.Popen(["timeout", "-k", "10", str(LIFETIME), *words]))

    def ask(self, *words):
        return subprocess.run(words, capture_output=True, text=True, check=True).stdout.strip()

    def wait_until(self, is_reached):
        while not is_reached():
            assert all(daemon.poll() is None for daemon in self.daemons), "the cluster has ended"
            time.sleep(0.02)

    def drain(self):
        self.wait_until(lambda: not self.ask("squeue", "--noheader"))

    def stop(self):
        for daemon in reversed(self.daemons):
            daemon.terminate()
            daemon.wait()


@pytest.fixture
def cluster(tmp_path_factory, monkeypatch):
    home, ports = tmp_path_factory.mktemp("slurm"), free_ports(2)
    for name in list(os.environ):
        if name.startswith(("SLURM_", "SBATCH_", "SCANCEL_", "SQUEUE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", os.environ["PATH"] + ":/usr/sbin")
    monkeypatch.setenv("SLURM_CONF", f"{home}/slurm.conf")
    (home / "slurm.conf").write_text(
        CONFIGURATION.format(ports=ports, user=getpass.getuser(), home=home)
    )
    (home / "munge.key").touch(0o600)
    (home / "munge.key").write_bytes(os.urandom(128))

    cluster = Cluster()
    try:
        files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed")]
        cluster.start("munged", "--foreground", "--force", f"--socket={home}/munge.socket", *files)
        cluster.wait_until((home / "munge.socket").exists)
        cluster.start("slurmctld", "-D")
        cluster.start("slurmd", "-D", "-N", "localhost")
        cluster.wait_until(lambda: all(listening_addresses([port]) for port in ports))
        assert listening_addresses(ports) == {"0100007F"}
        cluster.wait_until(lambda: cluster.ask("sinfo", "--noheader", "--format=%T") == "idle")
        try:
            yield cluster
        finally:
            cluster.ask("scancel", "--partition=all")
            cluster.drain()
    finally:
        cluster.stop()
