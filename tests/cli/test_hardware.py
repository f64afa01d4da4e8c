"""Which backend, vector instructions and threads a job gets."""

import os

import pytest
from exact import check_file
from outputs import names
from program import CUBE, DATA, call, refusal, report, save, without_gpus

MOF_74 = DATA / "MOF-74.json"


def test_auto_keeps_a_small_job_on_the_cpu_and_says_why():
    assert "a job this small" in call("run", save("cube.json", CUBE)).stdout


def test_auto_takes_a_gpu_for_a_large_job(gpu):
    result = report("run", DATA / "HKUST-1.json", "--kernel", "direct", "--shape", 128)
    assert result["backend"] == "cuda"


def test_cuda_never_falls_back():
    assert "CUDA" in refusal("run", MOF_74, "--backend", "cuda", status=1, env=without_gpus())
    assert "CUDA" in refusal("run", MOF_74, "--backend", "cuda", "--device", 99, status=1)
    assert names() == []


@pytest.mark.parametrize("vector", ["avx512", "avx2", "baseline"])
def test_vector_width(vector, devices):
    if vector not in devices["cpu"]["vectors"]:
        pytest.skip(f"no {vector}")
    done = call("run", MOF_74, "--backend", "cpu", env=os.environ | {"GRIDGEN_VECTOR": vector})
    assert vector in done.stdout
    check_file("MOF-74.h5")


def test_threads_follow_affinity_and_slurm():
    def threads(cpus, **variables):
        limiting = ("OMP_NUM_THREADS", "SLURM_CPUS_PER_TASK")
        plain = {key: value for key, value in os.environ.items() if key not in limiting}
        found = report(
            "devices", env=plain | variables, preexec_fn=lambda: os.sched_setaffinity(0, cpus)
        )
        return found["cpu"]["threads"]

    allowed = os.sched_getaffinity(0)
    assert threads(allowed) == threads(allowed, SLURM_CPUS_PER_TASK="999") == len(allowed)
    assert threads({min(allowed)}) == threads(allowed, SLURM_CPUS_PER_TASK="1") == 1
