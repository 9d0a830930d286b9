"""The scripted visitor takes a participant's place."""

from collections import deque
from itertools import islice

import numpy as np

from passerby.runner.options import USER
from passerby.runner.scripted_run import visit
from passerby.runner.warm_up import compile_simulation
from passerby.study.data.data_folder import DataFolder
from passerby.study.session.participant_session import open_session
from passerby.study.session.procedure import Question, Walk
from passerby.study.session.task import scripted_frames
from passerby.study.session.trial import TrialRun


def simulate(run: TrialRun) -> None:
    """Run a trial with the visitor or, since that knows nothing of tasks, with their own script."""
    world = run.condition.world
    if run.task is None:
        deque(visit(world, run.seed, run.condition.seconds, run), 0)
        return
    for frame in islice(scripted_frames(run.task, world), run.ticks_left):
        run.step({USER: frame})


def dry_run(data_folder: DataFolder, participant: int) -> None:
    """Simulate a participant. Answers are drawn at random, and say nothing about any condition."""
    with open_session(data_folder, participant) as session:
        who = f"Simulated participant {participant}"
        if session.is_over:
            print(f"{who} is done already.", flush=True)
            return
        session.open("scripted visitor")
        while not session.is_over:
            if isinstance(step := session.step, Walk):
                condition = step.trial.condition
                compile_simulation(condition.world)
                simulate(run := session.begin(step.trial))
                session.end(run)
                file = run.writer.file
                print(f"{who}: {condition.name}, {run.time:.0f} s, in {file}", flush=True)
                continue
            if isinstance(step, Question):
                rng = np.random.default_rng((step.trial.seed, participant, session.index))
                session.answer(step, int(rng.choice(step.item.values)))
            session.go_on()
