"""A shared world under load, on good connections and bad: uv run benchmarks/network.py [--json]

The server is a process of its own, started as a user would start it. The clients and their proxies
share this one, so the times include waiting for each other. The four times and the conditions are
those of Fairchild (2017). docs/sharing.md says what each figure means. It takes under four minutes.
"""

import argparse
import asyncio
import gc
import json
import os
import re
import subprocess
import sys
from collections import Counter, deque
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep, thread_time

import numpy as np
from load_clients import RADIUS, LoadClient, lap

from passerby.app.remote.remote_world import RemoteWorld, first_delivery
from passerby.net.client.client import Client
from passerby.net.client.client_thread import ClientThread
from passerby.net.client.tasks import run
from passerby.net.console.client import open_console
from passerby.net.protocol.input_frames import UnpackedFrame
from passerby.net.protocol.invitation import Invitation
from passerby.net.protocol.npc_rows import read_rows
from worlds import TICK, InputFrame, Pose, load_world

DENSITY, NEAREST = 0.3, 30
FAULTS = {"lag": (0.1, 0.0), "loss": (0.0, 0.05), "both": (0.1, 0.05)}
TRIES = 5


def milliseconds(seconds, percentile=50):
    return round(1e3 * float(np.percentile(seconds, percentile)), 2) if len(seconds) else None


def say(line):
    print(line, file=sys.stderr, flush=True)


class Bench:
    def __init__(self, console, invitation, world, folder):
        self._console, self._invitation, self._folder = console, invitation, folder
        self._world, self._rng, self.clients = world, np.random.default_rng(0), []
        self._side = world.terrain.area.bounds[2]

    async def command(self, words):
        reply = await self._console.ask(words.split())
        if not reply.done:
            raise RuntimeError(f"{words}: {reply.text}")
        return reply.text

    async def grow(self, count):
        """All laps are made first, since that holds up this process."""
        middles = self._rng.uniform(RADIUS + 1, self._side - RADIUS - 1, (count, 2))
        laps = [
            lap(middle, self._world.origin, self._rng) for middle in middles[len(self.clients) :]
        ]
        for frames in laps:
            self.clients.append(await LoadClient(len(self.clients), frames).join(self._invitation))
        gc.freeze()  # as a real client does, once it has loaded

    async def impair(self, some, fault=None):
        for user in self.clients:
            user.proxy.round_trip, user.proxy.loss = FAULTS[fault] if user in some else (0.0, 0.0)
        await asyncio.sleep(0.4)
        for user in self.clients:
            user.round_trips, user.obstacles = [], {}

    async def times(self, affected, fault):
        some = {"none": [], "one": self.clients[:1], "all": self.clients}[affected]
        await self.impair(some, fault)
        dispatch, spawn, change, began = [], [], [], perf_counter()
        for k in range(TRIES):
            answered = await self._console.ask(["ping"])
            found = re.search(r"within ([\d.]+) (ms|s)", answered.text)
            dispatch.append(float(found[1]) / (1e3 if found[2] == "ms" else 1))
            spawn.append(await self._spread(f"spawn box{k} {2 + 2 * k} 1 1 1 1", (f"box{k}", 1)))
            change.append(await self._spread(f"resize box{k} 1 1 2", (f"box{k}", 2)))
            await self.command(f"despawn box{k}")
        await asyncio.sleep(began + 1.5 - perf_counter())
        return {
            "clients": len(self.clients),
            "affected": affected,
            "fault": fault,
            "round_trip_ms": self._round_trip(user for user in self.clients if user not in some),
            "affected_round_trip_ms": self._round_trip(some),
            "total_dispatch_ms": milliseconds(dispatch),
            "spawn_ms": milliseconds(spawn),
            "variable_change_ms": milliseconds(change),
        }

    async def load(self, seconds):
        """A server that has fallen behind the clock is given that, however little it worked."""
        await self.impair([])
        before, sent = await self._pace(), self._traffic()
        await asyncio.sleep(seconds)
        simulated, passed, worked = await self._pace() - before
        down, up = ((self._traffic() - sent) / passed / 1e3).T
        kept_up = simulated > passed - 0.1
        return {
            "realtime_factor": round(simulated / (worked if kept_up else passed), 2),
            "simulated_per_second": round(simulated / passed, 3),
            "client_kb_s": round(float((down + up).max()), 1),
            "client_down_kb_s": round(float(down.max()), 1),
            "client_up_kb_s": round(float(up.max()), 1),
        }

    async def recording(self, seconds):
        await self.command("record start load.mcap")
        figures = await self.load(seconds)
        await self.command("record stop")
        return {"recording_realtime_factor": figures["realtime_factor"]}

    async def bystanders(self, seconds):
        """In turns, so that a drift of the machine's speed falls on all three alike."""
        (odd, *others), trips = self.clients, {"sound": [], "lagging": [], "stalled": []}
        odd.proxy.passes_udp = False  # only TCP can back up
        for state in [*trips] * 3:
            odd.proxy.stall(state == "stalled")
            await self.impair([odd] * (state == "lagging"), "both")
            await asyncio.sleep(seconds / 9)
            trips[state] += [trip for user in others for trip in user.round_trips]
        odd.proxy.stall(False)
        odd.proxy.passes_udp = True
        sound = milliseconds(trips.pop("sound"))
        rises = {
            f"{key}_rise_ms": round(milliseconds(times) - sound, 2) for key, times in trips.items()
        }
        return {"sound_round_trip_ms": sound} | rises

    async def ages(self, seconds):
        """The server's clock is found on good connections, so its falling behind counts as age."""
        await self.impair([])
        while not all(
            user.client.connection and user.client.connection.uses_udp for user in self.clients
        ):
            await asyncio.sleep(0.1)
        gc.disable()  # going through all that is kept would stop every client for 200 ms
        for user in self.clients:
            user.parts = []
        await asyncio.sleep(2.0)
        zero = min(at - part.tick * TICK for user in self.clients for at, part in user.parts)
        await self.impair(self.clients, "both")
        began = perf_counter()
        await asyncio.sleep(seconds)
        kept = [(user.parts, user.sent) for user in self.clients]
        for user in self.clients:
            user.parts = None
        gc.freeze()
        gc.enable()
        return zero, np.arange(began, began + seconds, 0.037), kept

    async def drop_out(self):
        """Half the connections break, for a second, while the rest go on making events."""
        for user in self.clients[::2]:
            user.proxy.is_down = True
            user.proxy.cut()
        await asyncio.sleep(1.0)
        for user in self.clients:
            user.proxy.is_down = False
        while any(user.client.connection is None for user in self.clients):
            await asyncio.sleep(0.1)
        told = int(re.search(r"Events: ([\d,]+)", await self.command("status"))[1].replace(",", ""))
        await asyncio.sleep(3.0)
        return told

    def _round_trip(self, clients):
        return milliseconds([trip for user in clients for trip in user.round_trips])

    def _traffic(self):
        return np.array(
            [(user.proxy.bytes["down"], user.proxy.bytes["up"]) for user in self.clients]
        )

    async def _pace(self):
        return np.array(re.findall(r"([\d.]+) s\b", await self.command("status")), float)

    async def _spread(self, words, change):
        """From the operator's command until the last client has it."""
        await asyncio.sleep(self._rng.uniform(0, 0.05))
        began = perf_counter()
        await self.command(words)
        async with asyncio.timeout(30):
            while not all(change in user.obstacles for user in self.clients):
                await asyncio.sleep(0.005)
        return max(user.obstacles[change] for user in self.clients) - began


def whereabouts(parts, times, people):
    """(times, people, 2), with hindsight: between whatever samples any client was ever sent."""
    rows = [read_rows(part.near, part.far) for part in parts]
    ids, places = (np.concatenate([some[name] for some in rows]) for name in ("id", "positions"))
    ticks = np.repeat([part.tick for part in parts], [len(some["id"]) for some in rows])
    _, command = np.unique(ids.astype(np.int64) << 32 | ticks, return_index=True)
    known, starts = np.unique(ids[command], return_index=True)
    if len(known) != people:
        raise RuntimeError(f"only {len(known)} of the {people} people were ever sent")
    tracks = [
        [np.interp(times, TICK * ticks[own], places[own, axis]) for axis in (0, 1)]
        for own in np.split(command, starts[1:])
    ]
    return known, np.transpose(tracks, (2, 0, 1))


def age_figures(zero, moments, clients, people):
    """At each moment, how long ago the newest that a client has of each near person was true."""
    everything = [part for parts, _ in clients for _, part in parts]
    (ids, truth), ages = whereabouts(everything, moments - zero, people), []
    for parts, sent in clients:
        newest, waiting = np.zeros(ids.max() + 1), deque(parts)
        heads = np.array([(at, *UnpackedFrame(frame, (0, 0)).eyes[:2]) for at, frame in sent])
        for now, places in zip(moments, truth, strict=True):
            while waiting and waiting[0][0] <= now:
                part = waiting.popleft()[1]
                np.maximum.at(newest, read_rows(part.near, part.far)["id"], part.tick * TICK)
            offsets = places - heads[heads[:, 0].searchsorted(now) - 1, 1:]
            ages.append(now - zero - newest[ids[np.hypot(*offsets.T).argsort()[:NEAREST]]])
    return {
        "bad_link_age_median_ms": milliseconds(ages),
        "bad_link_age_p99_ms": milliseconds(ages, 99),
    }


def event_figures(file, clients, told):
    """Against the server's own log, from each client's arrival until all had rejoined."""

    def plain(line):
        event = json.loads(line)
        return json.dumps(event | {"time": round(event["time"] / TICK)})

    logged = [plain(line) for line in file.read_text().splitlines()]
    lost = doubled = 0
    for client in clients:
        heard = Counter(map(plain, client.events))
        lost += (Counter(logged[client.first_event : told]) - heard).total()
        doubled += (heard - Counter(logged)).total()
    due = sum(told - user.first_event for user in clients)
    return {"events_due": due, "events_lost": lost, "events_doubled": doubled}


def client_frame_time(invitation):
    """The processor's time to make one frame's snapshot and bodies, at 90 frames a second."""
    with closing(ClientThread(Client(invitation, spectating=True))) as thread:
        playback, times = RemoteWorld(thread, first_delivery(thread)), []
        frame = InputFrame(Pose((*playback.world.origin, 1.6)))
        for _ in range(540):
            began, due = thread_time(), perf_counter() + TICK
            playback.step([frame] * playback.ticks_due(TICK))
            times.append(thread_time() - began)
            sleep(max(due - perf_counter(), 0))
    return milliseconds(times[90:])


async def measure(guests, operators, world, folder, asked):
    async with open_console(operators) as console:
        bench, rows = Bench(console, guests, world, folder), []
        conditions = [("none", None), *((who, fault) for who in ("one", "all") for fault in FAULTS)]
        for count in asked.clients:
            await bench.grow(count)
            for who, fault in conditions[: 4 if count == 1 else None]:
                rows.append(await bench.times(who, fault))
                say(as_row(rows[-1].values()))
        figures = await bench.load(asked.seconds) | await bench.bystanders(1.5 * asked.seconds)
        aged = await bench.ages(asked.seconds)
        figures |= await bench.recording(asked.seconds / 2)
        told = await bench.drop_out()
        figures["guest_frame_ms"] = await asyncio.to_thread(client_frame_time, guests)
        await asyncio.gather(*(user.leave() for user in bench.clients))
        await bench.command("shutdown")
    figures |= age_figures(*aged, asked.people)
    figures |= event_figures(folder / "events.jsonl", bench.clients, told)
    return {"people": asked.people, "clients": len(bench.clients), **figures, "times": rows}


def as_row(values):
    return "".join(f"{'-' if value is None else value:>10}" for value in values)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as one object")
    parser.add_argument("--clients", type=int, nargs="+", default=[1, 2, 4, 8, 16, 32])
    parser.add_argument("--people", type=int, default=1000)
    parser.add_argument("--seconds", type=float, default=20.0, help="for each of the long parts")
    asked = parser.parse_args()
    asked.clients = sorted(asked.clients)
    if asked.clients[-1] < 2:
        parser.error("the last count of clients must be 2 or more")
    with TemporaryDirectory() as name:
        folder, side = Path(name), max(round((asked.people / DENSITY) ** 0.5), 14)
        area = f"POLYGON ((0 0, {side} 0, {side} {side}, 0 {side}, 0 0))"
        (file := folder / "square.toml").write_text(
            f'[ground]\narea = "{area}"\n[crowd]\ncount = {asked.people}\n'
            "personalities = { friendly = 2, neutral = 4, curious = 1, shy = 1, busy = 2 }"
        )
        command = [sys.executable, "-m", "passerby", "serve", file.name, "--port", "0"]
        with subprocess.Popen(
            [*command, "--events", "events.jsonl"],
            cwd=folder,
            env=os.environ | {"PASSERBY_HOME": name},
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                lines = (line.split()[-1] for line in server.stdout if "passerby://" in line)
                guests, operators = Invitation.parse(next(lines)), Invitation.parse(next(lines))
                say(
                    as_row(
                        ["clients", "on", "fault", "trip", "theirs", "dispatch", "spawn", "change"]
                    )
                )
                figures = run(measure(guests, operators, load_world(file), folder, asked))
            finally:
                server.kill()
    if asked.json:
        print(json.dumps(figures, indent=1))
    else:
        print(*(f"{key}: {value}" for key, value in figures.items() if key != "times"), sep="\n")


if __name__ == "__main__":
    main()
