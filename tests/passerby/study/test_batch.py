"""Batches on a pool of processes, and on a real Dask scheduler and workers on loopback."""

import json
import os
import shutil
import sys
import time
from contextlib import ExitStack

import pytest

from passerby.study.batch.batch import run_batch
from passerby.study.batch.job_spec import JobResult
from passerby.study.data.append_log import read_entries
from tests.support import fork_server
from tests.support.commandline import passerby
from tests.support.participant import data_folder_of, rows_of, sample_study
from tests.support.paths import SAMPLES

OWN = ("count = 4", 'count = 4\npersonalities = { "own.toml" = 1 }')


def study_in(folder):
    folder.mkdir()
    (folder / "own.toml").write_text('extends = "friendly"\n[walking]\npace = 0.7')
    return sample_study(folder, OWN)


def until(condition, process):
    deadline = time.monotonic() + 600
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


def test_one_table_whatever_did_the_runs_and_however_often_they_were_killed(tmp_path):
    pytest.importorskip("distributed")
    with ExitStack() as running:

        def start(*arguments, cold=False):
            place = {"cwd": tmp_path, "env": os.environ, "output": tmp_path / "output.txt"}
            process = fork_server.python("-m", *arguments, **place, cold=cold)
            running.enter_context(process)
            running.callback(process.kill)
            return process

        told = tmp_path / "scheduler.json"
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        scheduler = start("dask", "scheduler", *loopback, "--port", 0, "--scheduler-file", told)

        killed = study_in(tmp_path / "killed")
        batch = start("passerby", "study", "batch", killed, "--seeds", 500, "--workers", 1)
        data_folder = data_folder_of(killed, simulated=True)
        until(lambda: read_entries(data_folder.file("batch.jsonl"), JobResult), batch)
        batch.kill()
        batch.wait()
        early = read_entries(data_folder.file("batch.jsonl"), JobResult)
        assert not data_folder.file("batch.csv").exists()

        until(lambda: told.exists() and told.read_text().endswith("}"), scheduler)
        address = json.loads(told.read_text())["address"]
        for cold in (True, False):
            alone = ["--no-nanny", "--local-directory", tmp_path]
            start("dask", "worker", address, *loopback, *alone, cold=cold)

        code, said = passerby("study", "batch", killed, "--seeds", 3, "--workers", 2)
        assert code == 0 and f"6, of which {6 - min(len(early), 3)} are to do" in said
        rows = rows_of(data_folder.file("batch.csv"))
        assert [(row["people"], row["seed"]) for row in rows] == [
            (n, s) for n in ("4", "12") for s in "789"
        ]
        assert len({row["mean_nearest_distance_m"] for row in rows}) == 6
        assert {row["simulated"] for row in rows} == {"TRUE"}

        remote = data_folder_of(study_in(tmp_path / "gone"), simulated=True)
        shutil.rmtree(tmp_path / "gone")  # so no worker can have read the study's files
        table = run_batch(remote, 3, scheduler=address)
    assert table.read_bytes() == data_folder.file("batch.csv").read_bytes()


def test_without_dask_it_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    code, said = passerby("study", "batch", sample_study(tmp_path), "--scheduler", "unused")
    assert code == 2 and "passerby[cluster]" in said


def test_the_first_format_of_a_batch_s_log_is_still_read():
    first, second = read_entries(SAMPLES / "batch-1.jsonl", JobResult)
    assert (first.seed, first.measures["people"], second.condition) == (7, 4, "busy")
