"""Progress bars for work that does not report back."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm


@contextmanager
def polled_bar(position: Callable[[], float], total: int, **options: Any) -> Iterator[None]:
    """A bar that asks for its `position` twice a second, and appears only if the work is slow."""
    finished = threading.Event()

    def follow() -> None:
        while not finished.wait(0.5):
            bar.update(position() - bar.n)

    with tqdm(total=total, delay=1, miniters=0, **options) as bar:
        thread = threading.Thread(target=follow, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()
        bar.update(total - bar.n)
