"""The Slurm scripts on a real Slurm. scripts/test-slurm runs this."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import BUILD, EXAMPLES, MPI_ENVIRONMENT, answer, ranks_of, tool, wait_until

Q20 = "39029188884"

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.2)
SlurmUser=root
AuthInfo=socket={home}/munge.socket,cred_expire=5
StateSaveLocation={home}
SlurmdSpoolDir={home}
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.2 CPUs=2
PartitionName=all Nodes=localhost Default=YES
"""

pytestmark = pytest.mark.skipif(
    "BACKTRACK_PRIVATE_NETWORK" not in os.environ, reason="run scripts/test-slurm"
)


@pytest.fixture(scope="module", autouse=True)
def slurm(tmp_path_factory):
    home = tmp_path_factory.mktemp("slurm")
    (home / "slurm.conf").write_text(CONFIGURATION.format(home=home))
    (home / "munge.key").write_bytes(os.urandom(128))
    (home / "munge.key").chmod(0o600)
    os.environ.update(MPI_ENVIRONMENT, SLURM_CONF=str(home / "slurm.conf"))
    os.environ["PATH"] = f"{BUILD}:{os.environ['PATH']}:/usr/sbin"
    files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed")]
    with open(home / "daemons.log", "w") as log:
        quiet = {"stdout": log, "stderr": log}
        daemons = [subprocess.Popen(["munged", "-Ff", f"-S{home}/munge.socket", *files], **quiet)]
        wait_until((home / "munge.socket").exists)
        daemons += [subprocess.Popen([name, "-D"], **quiet) for name in ("slurmctld", "slurmd")]
    wait_until(lambda: "idle" in tool("sinfo"), pause=0.5)
    yield
    for daemon in reversed(daemons):
        daemon.terminate()
        daemon.wait()


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def submit(*options, script, arguments):
    return tool("sbatch", "--parsable", *options, EXAMPLES / "slurm" / script, *arguments).strip()


def done(ledger):
    if not Path(ledger).exists() or not Path(ledger).stat().st_size:
        return 0
    return json.loads(answer("status", ledger, "--json"))["done"]


def wait_for_progress(ledger, restarts, job):
    """Until the run after that many restarts has recorded something."""
    shown = ["squeue", "-h", "-j", job, "-O", "State,RestartCnt"]
    wait_until(lambda: tool(*shown).split() == ["RUNNING", str(restarts)], pause=0.2)
    time.sleep(1)
    before = done(ledger)
    wait_until(lambda: done(ledger) > before, pause=0.1)


def wait_for_the_end():
    wait_until(lambda: not tool("squeue", "-h"), pause=0.5)


def test_an_array_survives_a_requeue_and_its_time_limit():
    job = submit("--array=0-1", script="array.sbatch", arguments=[3, "parts", "queens", 20])
    wait_for_progress("parts/0-of-3.db", 0, f"{job}_0")
    tool("scontrol", "requeue", f"{job}_0")
    wait_for_progress("parts/1-of-3.db", 0, f"{job}_1")
    tool("scancel", "--batch", "--signal=USR1", f"{job}_1")
    wait_for_the_end()
    for shard in 0, 1:
        assert "resuming" in Path(f"backtrack-{job}-{shard}.log").read_text()
    assert "shard 2 of 3" in answer("merge", "all.db", *Path("parts").glob("*.db"))

    submit("--array=2", script="array.sbatch", arguments=[3, "parts", "queens", 20])
    wait_for_the_end()
    merged = json.loads(answer("merge", "all.db", *Path("parts").glob("*.db"), "--json"))
    assert (merged["count"], merged["complete"]) == (Q20, True)


def test_an_mpi_job_survives_a_requeue_its_time_limit_and_a_dead_rank():
    job = submit("--ntasks=2", script="mpi.sbatch", arguments=["20.db", "queens", 20])
    wait_for_progress("20.db", 0, job)
    tool("scontrol", "requeue", job)
    wait_for_progress("20.db", 1, job)
    tool("scancel", "--batch", "--signal=USR1", job)
    wait_for_progress("20.db", 2, job)
    os.kill(ranks_of(1)[-1], signal.SIGKILL)
    wait_for_the_end()
    log = Path(f"backtrack-{job}.log").read_text()
    assert log.count("resuming") == 3
    assert log.splitlines()[-1] == Q20


def test_a_job_that_is_cancelled_or_refused_stays_ended():
    job = submit("--ntasks=2", script="mpi.sbatch", arguments=["22.db", "queens", 22])
    wait_for_progress("22.db", 0, job)
    tool("scancel", job)
    wait_for_the_end()
    refused = submit("--ntasks=2", script="mpi.sbatch", arguments=["22.db", "queens", 21])
    wait_for_the_end()
    assert Path(f"backtrack-{refused}.log").read_text().count("another problem") == 1
    assert "JobState=CANCELLED" in tool("scontrol", "show", "job", job)
