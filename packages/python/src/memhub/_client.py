from collections.abc import (
    AsyncGenerator,
    AsyncIterator,
    Awaitable,
    Callable,
    Generator,
    Iterator,
    Mapping,
    Sequence,
)
from typing import Any, ParamSpec, Protocol, TypeVar

import httpx

from ._connection import Connection, headers_of, root_of
from ._generated.fragments import PageInfo
from ._generated.methods import AsyncFeeds, AsyncMethods, Feeds, Methods
from ._messages import anaming_malformed, naming_malformed
from ._transport import AsyncTransport, Transport

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item", covariant=True)


class Client(Methods):
    """A hub, with a method for each query and mutation. Threads can share one.

    Args:
        url: The hub's root, or its `/graphql`. By default, MEMHUB_URL.
        key: An agent's, a person's or the operator's key. By default, MEMHUB_KEY.
        agent: The agent to act as. Only a standalone hub allows this.
        session: Names one of the agent's sessions, for `session_corrections`.
        end_user: Binds the client to one end user, as a bound key is.
        timeout: How many seconds a request waits for the hub.
        retries: How often a rate-limited request is sent again.
        http: Sends the requests, with your own headers, proxy or certificates. You close it.
    """

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        agent: str | None = None,
        session: str | None = None,
        end_user: str | None = None,
        timeout: float = 60,
        retries: int = 5,
        http: httpx.Client | None = None,
    ) -> None:
        headers = headers_of(key, agent, session, end_user)
        hub = Connection(root_of(url), headers, timeout, retries)
        super().__init__(Transport(hub, http or httpx.Client()))
        self._owns_http = http is None
        self.subscribe = Feeds(self._transport)
        """Live feeds, which reconnect and resume by themselves."""

    remember_conversation = naming_malformed(Methods.remember_conversation)

    def request(self, document: str, variables: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Sends a query or mutation of your own, and returns its `data`."""
        return self._transport.send(document, variables)

    def export_tenant(self) -> Generator[bytes, None, None]:
        """The whole tenant as an archive, in chunks. It raises if it is cut short. For admins."""
        return self._transport.archive()

    def close(self) -> None:
        if self._owns_http:
            self._transport.http.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(AsyncMethods):
    """`Client` for asyncio, with the same arguments and methods. Use it in one event loop."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        agent: str | None = None,
        session: str | None = None,
        end_user: str | None = None,
        timeout: float = 60,
        retries: int = 5,
        http: httpx.AsyncClient | None = None,
    ) -> None:
        headers = headers_of(key, agent, session, end_user)
        hub = Connection(root_of(url), headers, timeout, retries)
        super().__init__(AsyncTransport(hub, http or httpx.AsyncClient()))
        self._owns_http = http is None
        self.subscribe = AsyncFeeds(self._transport)
        """Live feeds, which reconnect and resume by themselves."""

    remember_conversation = anaming_malformed(AsyncMethods.remember_conversation)

    async def request(
        self, document: str, variables: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        """Sends a query or mutation of your own, and returns its `data`."""
        return await self._transport.send(document, variables)

    def export_tenant(self) -> AsyncGenerator[bytes, None]:
        """The whole tenant as an archive, in chunks. It raises if it is cut short. For admins."""
        return self._transport.archive()

    async def aclose(self) -> None:
        if self._owns_http:
            await self._transport.http.aclose()

    async def __aenter__(self) -> "AsyncClient":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


class Page(Protocol[Item]):
    @property
    def nodes(self) -> Sequence[Item]: ...
    @property
    def page_info(self) -> PageInfo: ...


def paginate(
    method: Callable[Arguments, Page[Item]], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Iterator[Item]:
    """Yields every item of a list, a page at a time: `paginate(hub.memories, first=500)`."""
    while True:
        page = method(*args, **kwargs)
        yield from page.nodes
        if not page.page_info.has_next_page:
            return
        kwargs["after"] = page.page_info.end_cursor


async def apaginate(
    method: Callable[Arguments, Awaitable[Page[Item]]],
    /,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> AsyncIterator[Item]:
    """`paginate` for a method of `AsyncClient`."""
    while True:
        page = await method(*args, **kwargs)
        for item in page.nodes:
            yield item
        if not page.page_info.has_next_page:
            return
        kwargs["after"] = page.page_info.end_cursor
