"""Batches on a pool of processes, and on a real Dask scheduler and workers on loopback."""

import json
import os
import shutil
import sys
import time
from contextlib import ExitStack

import pytest
import warm
from commandline import passerby
from studying import SAMPLES, archive_of, rows_of, sample_study

from passerby.study.batch import run_batch
from passerby.study.ledger import read_ledger
from passerby.study.parcels import Outcome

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
            process = warm.python("-m", *arguments, **place, cold=cold)
            running.enter_context(process)
            running.callback(process.kill)
            return process

        told = tmp_path / "scheduler.json"
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        scheduler = start("dask", "scheduler", *loopback, "--port", 0, "--scheduler-file", told)

        killed = study_in(tmp_path / "killed")
        batch = start("passerby", "study", "batch", killed, "--seeds", 500, "--workers", 1)
        archive = archive_of(killed, simulated=True)
        until(lambda: read_ledger(archive.file("batch.jsonl"), Outcome), batch)
        batch.kill()
        batch.wait()
        early = read_ledger(archive.file("batch.jsonl"), Outcome)
        assert not archive.file("batch.csv").exists()

        until(lambda: told.exists() and told.read_text().endswith("}"), scheduler)
        address = json.loads(told.read_text())["address"]
        for cold in (True, False):
            alone = ["--no-nanny", "--local-directory", tmp_path]
            start("dask", "worker", address, *loopback, *alone, cold=cold)

        code, said = passerby("study", "batch", killed, "--seeds", 3, "--workers", 2)
        assert code == 0 and f"6, of which {6 - min(len(early), 3)} are to do" in said
        rows = rows_of(archive.file("batch.csv"))
        assert [(it["people"], it["seed"]) for it in rows] == [
            (n, s) for n in ("4", "12") for s in "789"
        ]
        assert len({it["mean_nearest_distance_m"] for it in rows}) == 6
        assert {it["simulated"] for it in rows} == {"TRUE"}

        remote = archive_of(study_in(tmp_path / "gone"), simulated=True)
        shutil.rmtree(tmp_path / "gone")  # so no worker can have read the study's files
        table = run_batch(remote, 3, scheduler=address)
    assert table.read_bytes() == archive.file("batch.csv").read_bytes()


def test_without_dask_it_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    code, said = passerby("study", "batch", sample_study(tmp_path), "--scheduler", "unused")
    assert code == 2 and "passerby[cluster]" in said


def test_the_first_format_of_a_batch_s_ledger_is_still_read():
    first, second = read_ledger(SAMPLES / "batch-1.jsonl", Outcome)
    assert (first.seed, first.measures["people"], second.condition) == (7, 4, "busy")
