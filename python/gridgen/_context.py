"""Running the library's long calls so that Ctrl-C stops them."""

import _thread
import threading
from collections.abc import Callable
from typing import TypeVar

from . import _library as library

T = TypeVar("T")

_POLL_SECONDS = 0.1  # a signal that reaches another thread does not wake this one, so it polls
_GRACE_SECONDS = 0.5  # for cancelled work to end; reading a file cannot be cancelled

# Each thread's context between calls. A forked child may use it: the library refuses it the GPU.
_idle = threading.local()


def new_context(progress: object = None) -> library.Context:
    """`progress` is a `library.Progress`, which the context keeps alive."""
    context: library.Context = library.allocated(library.context_new(progress, None))
    vars(context)["progress"] = progress
    return context


def run(work: Callable[[library.Context], T]) -> T:
    """Calls `work` with this thread's context. After a failure that context is dropped, since it
    may be cancelled or still in use."""
    context = vars(_idle).pop("context", None) or new_context()
    outcome = run_in(context, work)
    _idle.context = context
    return outcome


def run_in(context: library.Context, work: Callable[[library.Context], T]) -> T:
    """Python handles signals only on its main thread, and only outside C. So that thread hands the
    work to a helper, and waits. No helper outlives its call, so none is there at a fork."""
    if threading.current_thread() is not threading.main_thread():
        return work(context)
    outcomes: list[T] = []
    failures: list[BaseException] = []
    unfinished = threading.Lock()
    unfinished.acquire()

    def do_work() -> None:
        try:
            outcomes.append(work(context))
        except BaseException as failure:
            failures.append(failure)
        finally:
            unfinished.release()

    try:
        try:
            _thread.start_new_thread(do_work, ())  # a third of the cost of a threading.Thread
        except RuntimeError:  # at a limit on threads, or while Python exits
            do_work()
        while not unfinished.acquire(timeout=_POLL_SECONDS):
            pass
    except BaseException:
        library.context_cancel(context, True)
        unfinished.acquire(timeout=_GRACE_SECONDS)
        raise
    if failures:
        raise failures.pop()
    return outcomes.pop()
