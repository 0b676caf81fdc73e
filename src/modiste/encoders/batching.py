"""The torch image tower, kept busy: photos that many threads bring at once go through it together."""

import queue
import threading
import weakref
from collections import defaultdict
from concurrent.futures import Future
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from modiste.arrays import Floats
from modiste.encoders.towers import ImageTower

STEP = 8
"""Token counts are rounded up to a multiple of this, so that more photos have the same."""

Request = tuple[tuple[NDArray[Any], ...], Future[list[Floats]]]


class BatchedTower:
    """A `Tower`. A photo's rounding depends on that photo alone, and so does its vector."""

    def __init__(self, tower: ImageTower, device: str) -> None:
        self._requests, self._is_thinned = queue.SimpleQueue[Request | None](), tower.anchors is not None
        threading.Thread(target=_serve, args=(torch.vmap(tower), device, self._requests), daemon=True).start()
        weakref.finalize(self, self._requests.put, None)

    def __call__(self, patches: NDArray[Any], positions: NDArray[Any], sizes: NDArray[Any]) -> list[Floats]:
        """The last token is split into equal copies, which attention cannot tell from the one."""
        spare, answer = -len(sizes) % STEP * self._is_thinned, Future[list[Floats]]()
        rows = np.minimum(np.arange(len(sizes) + spare), len(sizes) - 1)
        shares = (sizes[rows] / np.bincount(rows)[rows]).astype(np.float32)
        self._requests.put(((patches[rows], positions[rows], shares), answer))
        vector, regions = answer.result()
        return [vector, regions[: len(sizes)]]


def _serve(tower: Any, device: str, requests: queue.SimpleQueue[Request | None]) -> None:
    while first := requests.get():
        groups = defaultdict[int, list[Request]](list)
        for request in filter(None, [first, *(requests.get() for _ in range(requests.qsize()))]):
            groups[len(request[0][0])].append(request)
        try:
            with torch.no_grad():  # Every group is started before any is waited for.
                started = [
                    tower(
                        *(
                            torch.from_numpy(np.stack(own)).to(device)
                            for own in zip(*(arrays for arrays, _ in group), strict=True)
                        )
                    )
                    for group in groups.values()
                ]
            for group, outputs in zip(groups.values(), started, strict=True):
                for (_, answer), *own in zip(group, *(output.cpu().float().numpy() for output in outputs), strict=True):
                    answer.set_result(own)
        except Exception as error:
            for answer in (answer for group in groups.values() for _, answer in group if not answer.done()):
                answer.set_exception(error)
