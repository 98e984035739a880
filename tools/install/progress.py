"""What the user sees while packages are fetched."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def progress(line: str) -> Iterator[None]:
    """One line, which grows by a dot every two seconds."""
    done = threading.Event()

    def tick() -> None:
        while not done.wait(2):
            print(".", end="", flush=True)

    print(line, end="", flush=True)
    threading.Thread(target=tick, daemon=True).start()
    try:
        yield
    finally:
        done.set()
        print(flush=True)
