"""Spreading work over a Dask cluster, which shares no file system with this machine."""

import socket
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import contextmanager
from pathlib import Path
from ssl import SSLContext, SSLError
from tempfile import TemporaryDirectory
from threading import Lock
from time import monotonic
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, TypeVar

from sunlit.errors import BadInput, StorageError, require_extra
from sunlit.workers import apply, feed, weightless
from sunlit.workers.parcels import Parcel, Written, deliver, gather
from sunlit.workers.vetting import Address, Build, build, installed, require_protected, require_same

if TYPE_CHECKING:
    from distributed import Scheduler, Security

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 10
DESERTED_SECONDS = 60
"""How long a job waits for a worker to come back, once the last one has gone."""

_WATCH_SECONDS = 1
# The seconds that an item is taken to need, until one has been timed.
_FIRST_PACE = 0.4


class Cluster:
    """A connection to a Dask scheduler. Several workspaces may share one, or each have its own.

    `security` holds the TLS certificates. By default they come from Dask's configuration.
    """

    def __init__(self, address: str, security: "Security | None" = None) -> None:
        self.address = Address.parse(address)
        require_protected(str(self.address), "The scheduler")
        require_extra("cluster", "distributed", "Working on a cluster")
        self._security, self._lock = security, Lock()
        self._client: Any = None
        try:
            self._vetted()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnect. The cluster itself keeps running, and further work connects to it again."""
        with self._lock:
            if self._client:
                self._client.close()
            self._client = None

    def spread(
        self,
        function: Callable[[T], R],
        items: Iterable[T],
        weigh: Callable[[T], int] = weightless,
        *,
        into: Path | None = None,
    ) -> Iterator[R]:
        """The `Spread` of this cluster. What a lost worker had in hand, another does again."""
        yield from feed(_Job(self._vetted(), function, into), iter(items), weigh, pace=_FIRST_PACE)

    def _vetted(self) -> Any:
        with self._lock:
            if self._client is None or self._client.status != "running":
                self._client = _connect(self.address, self._security)
            client = self._client
        ours = build()
        with _connection_kept():
            try:
                listening, theirs = client.run_on_scheduler(_describe_scheduler)
            except (ImportError, AttributeError):
                raise _lacking("The scheduler") from None
            workers = client.run(build, on_error="return")
        for address in listening:
            require_protected(address, "The scheduler")
        require_same(theirs, installed(), "The scheduler")
        if not workers:
            raise StorageError(
                f"The cluster has no workers. Start some: dask worker {self.address}"
            )
        for address, answer in workers.items():
            require_protected(address, "A worker")
            if isinstance(answer, ImportError | AttributeError):
                raise _lacking(f"The worker at {address}")
            if not isinstance(answer, Exception):  # One that has just died is sent nothing.
                require_same(answer, ours, f"The worker at {address}")
        return client


def _connect(address: Address, security: "Security | None") -> Any:
    from distributed import Client, Security

    security = security or Security()
    if address.scheme == "tls" and not (security.tls_ca_file and security.tls_client_cert):
        raise BadInput(
            "A tls:// address needs certificates. Give their files in "
            "DASK_DISTRIBUTED__COMM__TLS__CA_FILE, DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and "
            "DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY."
        )
    try:
        context = security.get_connection_args("client")["ssl_context"]
    except OSError as error:
        raise BadInput(f"The TLS certificates cannot be loaded: {error.strerror}.") from None
    _knock(address, context if address.scheme == "tls" else None)
    # Its advice is to let workers read the files themselves, which they cannot.
    warnings.filterwarnings("ignore", "Sending large graph", UserWarning)
    try:
        return Client(
            str(address), timeout=CONNECT_SECONDS, security=security, set_as_default=False
        )
    except (OSError, RuntimeError):
        raise _turned_away(address) from None


def _knock(address: Address, context: SSLContext | None) -> None:
    """Check that the scheduler answers.

    Dask would go on trying until its time was up, and then not say why it had failed.
    """
    try:
        with socket.create_connection((address.host, address.port), CONNECT_SECONDS) as line:
            if context:
                context.wrap_socket(line).close()
    except (SSLError, ConnectionResetError):
        raise _turned_away(address) from None
    except OSError as error:
        raise StorageError(
            f"No scheduler answers at {address}: {error.strerror or error}. Check the address, and "
            "that `dask scheduler` is running there."
        ) from None


def _turned_away(address: Address) -> StorageError:
    return StorageError(
        f"{address} did not accept the connection. Check that it is a Dask scheduler, that both "
        "ends use TLS or neither does, and that one authority signed all the certificates."
    )


class _Returned(NamedTuple):
    seconds: float
    results: list[Any]
    written: list[Written]


class _Job(Generic[T, R]):
    """The `Pool` for one function."""

    batch_seconds = 0.4

    def __init__(self, client: Any, function: Callable[[T], R], into: Path | None) -> None:
        self._client, self._into, self._build = client, into, build()
        self._executor = client.get_executor(pure=False)
        self._manned = monotonic()
        self._count_cores()
        # A task of its own, so that it is sent once, and made again if its worker is lost.
        self._function = client.submit(_hold, Parcel(function, into), pure=False)

    def submit(self, batch: list[T]) -> Future[Any]:
        parcel = Parcel(batch, self._into)
        with _connection_kept():
            future: Future[Any] = self._executor.submit(_work, self._build, self._function, parcel)
        return future

    def wait(self, futures: list[Future[Any]]) -> None:
        while not wait(futures, _WATCH_SECONDS, FIRST_COMPLETED).done:
            self._count_cores()

    def collect(self, future: Future[Any]) -> tuple[float, list[R]]:
        self.wait([future])
        with _connection_kept():
            returned = future.result().open(self._into)
        if isinstance(returned, Exception):
            raise returned
        if self._into:
            deliver(returned.written, self._into)
        return returned.seconds, returned.results

    def _count_cores(self) -> None:
        with _connection_kept():
            self.cores: int = sum(self._client.nthreads().values())
        if self.cores:
            self._manned = monotonic()
        elif monotonic() - self._manned > DESERTED_SECONDS:
            raise StorageError("Every worker has gone. Start some, and run the command again.")


@contextmanager
def _connection_kept() -> Iterator[None]:
    from distributed import KilledWorker

    try:
        yield
    except KilledWorker:
        raise StorageError(
            "One piece of work killed several workers in turn, perhaps for lack of memory. Give "
            "them more, and run the command again."
        ) from None
    except (OSError, CancelledError):
        raise StorageError("The cluster was lost. Run the command again once it is back.") from None


def _lacking(who: str) -> BadInput:
    return BadInput(f"{who} lacks this version of Sunlit. Install it there, and start it again.")


# What follows runs on the cluster.


def _describe_scheduler(dask_scheduler: "Scheduler") -> tuple[list[str], Build]:
    return [each.listen_address for each in dask_scheduler.listeners], installed()


def _hold(parcel: Parcel) -> Parcel:
    return parcel


def _work(ours: Build, function: Parcel, batch: Parcel) -> Parcel:
    """Run one batch on a worker.

    An error is sent back as a result, since Dask would log it and it might quote a record.
    """
    from distributed import get_worker

    with TemporaryDirectory(prefix="sunlit-") as folder:
        outbox = Path(folder)
        try:
            # This worker may have joined since the others were vetted.
            require_protected(address := get_worker().address, "A worker")
            require_same(build(), ours, f"The worker at {address}")
            seconds, results = apply(function.open(outbox), batch.open(outbox))
            return Parcel(_Returned(seconds, results, list(gather(outbox))), outbox)
        except Exception as error:
            return Parcel(error, outbox)
