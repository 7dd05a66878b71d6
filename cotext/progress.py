"""Progress: a bar on a terminal or in a notebook, and one line for each slow stage in a log."""

from __future__ import annotations

import io
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm


class _Discarded(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class _LoggedBar(tqdm):  # type: ignore[type-arg]
    """Draws nothing, and says how far it got when it closes."""

    def close(self) -> None:
        if not self.disable and (state := self.format_dict)["elapsed"] >= self.delay:
            amount = " done" if self.bar_format else " {n_fmt}{unit}"
            fields: dict[str, Any] = {**state, "bar_format": f"{{desc}}:{amount} in {{elapsed}}"}
            print(self.format_meter(**fields), file=sys.stderr)
        super().close()


def progress_bar(items: Iterable[Any] | None = None, **options: Any) -> tqdm[Any]:
    """Takes the options of `tqdm`. A stage that ends within `delay` seconds shows nothing."""
    options = {"iterable": items, "delay": 1} | options
    is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    return tqdm(**options) if is_watched else _LoggedBar(file=_Discarded(), **options)


@contextmanager
def polled_bar(position: Callable[[], float], total: int, **options: Any) -> Iterator[None]:
    """For work that does not report back: the bar asks for its `position` twice a second."""
    finished = threading.Event()

    def follow() -> None:
        while not finished.wait(0.5):
            bar.update(position() - bar.n)

    with progress_bar(total=total, miniters=0, **options) as bar:
        thread = threading.Thread(target=follow, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()
        bar.update(total - bar.n)
