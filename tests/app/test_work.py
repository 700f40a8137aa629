"""Work off the UI thread, when it is asked for faster than it can be done."""

import asyncio
import threading
from functools import partial

from bandit_tui.ui.work import InTurn


async def test_cancelled_work_does_not_pile_up():
    started, gate, in_turn, tasks = [], threading.Event(), InTurn(), []

    def job(number):
        started.append(number)
        gate.wait()
        return number

    for number in range(30):
        for task in tasks:
            task.cancel()
        tasks.append(asyncio.create_task(in_turn(partial(job, number))))
        await asyncio.sleep(0)
    gate.set()
    assert await tasks[-1] == 29
    assert started == [0, 29]


async def test_work_that_never_ends_does_not_block_the_next():
    gate, in_turn = threading.Event(), InTurn(patience=0.01)
    stuck = asyncio.create_task(in_turn(gate.wait))
    await asyncio.sleep(0)
    stuck.cancel()
    assert await in_turn(lambda: "fresh") == "fresh"
    gate.set()
