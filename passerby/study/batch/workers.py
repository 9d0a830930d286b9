"""Who does a batch's runs: this machine's cores, or a Dask cluster."""

import logging
import multiprocessing
import os
import sys
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from importlib.metadata import version

from passerby.study.batch.jobs import end_with_parent, run_job
from passerby_base.errors import PasserbyError

Jobs = Sequence[tuple[bytes, int]]
"""An encoded `JobSpec` and a seed each."""
CONNECT_TIMEOUT = 10.0
MOST_ON_WINDOWS = 61
RESUME = "What is done is kept: run the same command to go on."


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def on_this_machine(jobs: Jobs, workers: int) -> Generator[bytes, None, None]:
    """The encoded results, as worker processes finish them."""
    workers = min(workers, len(jobs), MOST_ON_WINDOWS if sys.platform == "win32" else workers)
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, end_with_parent)
    try:
        futures = [pool.submit(run_job, *job, version("passerby")) for job in jobs]
        yield from (future.result() for future in as_completed(futures))
    except BrokenProcessPool:
        raise PasserbyError(
            f"a worker died, perhaps for want of memory. Try fewer --workers. {RESUME}"
        ) from None
    except BaseException:  # the pool would finish every run that it has begun
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def on_cluster(jobs: Jobs, address: str) -> Generator[bytes, None, None]:
    """The encoded results, as the workers of a Dask scheduler finish them."""
    try:
        import distributed
    except ImportError:
        raise PasserbyError(
            '--scheduler needs Dask. Install the extra: pip install "passerby[cluster]", '
            "or in a checkout: uv sync --extra cluster"
        ) from None
    # It logs a traceback for each fault that is explained below.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PasserbyError(
            f"--scheduler {address}: no Dask scheduler answers there ({error}). "
            'Give the address that "dask scheduler" prints, such as tcp://HOST:8786.'
        ) from None
    with client:
        if not client.nthreads():
            print(f'Waiting for a worker. Start one with "dask worker {address}".', flush=True)
        # As tasks, not scattered: each is then sent once, and outlives the worker that holds it.
        specs = dict.fromkeys(spec for spec, _ in jobs)
        sent = {spec: client.submit(bytes, spec) for spec in specs}
        futures = [
            client.submit(run_job, sent[spec], seed, version("passerby"), pure=False)
            for spec, seed in jobs
        ]
        for future in distributed.as_completed(futures, loop=client.loop):
            try:
                result = future.result()
            except Exception as error:  # a lost scheduler or worker, or whatever a worker raised
                raise PasserbyError(
                    f"--scheduler {address}: a run failed: {type(error).__name__}: {error} "
                    f"The scheduler and every worker need this version of Passerby. {RESUME}"
                ) from None
            yield result
