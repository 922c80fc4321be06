"""A LangGraph store that keeps its items in a hub. It needs `memhub[langgraph]`."""

import asyncio
import json
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import cached_property
from hashlib import sha256
from itertools import islice
from typing import Any
from urllib.parse import quote

from langchain_core.messages import MessageLikeRepresentation, convert_to_messages
from langgraph.store.base import (
    BaseStore,
    GetOp,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
)

from . import Client, MemhubError, paginate
from ._prompt import LONGEST_QUESTION, card_of
from .types import Memory, MemoryFilter, MessageInput, MessageRole, Scope, ViewerResult

__all__ = ["MemhubStore", "turns_of"]

Namespace = tuple[str, ...]

WHOLE_HUB = "memhub"
"""A namespace that ends in this searches all that the key may read, whoever wrote it."""
MOST_HITS = 100
LONGEST_TEXT = 32_000

ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}
ROLES: dict[str, MessageRole] = {"human": "USER", "ai": "ASSISTANT"}


def user_in(namespace: Namespace) -> str | None:
    return namespace[1] if len(namespace) > 1 and namespace[0] == "users" else None


class MemhubStore(BaseStore):
    """Each item is a memory, so it is searched, audited and erased like any other.

    Args:
        scope: Who shares the items. By default, only this agent has them.
        end_user: Gives a namespace's end user. By default that of `("users", ID, ...)` is ID.
    """

    supports_ttl = True

    def __init__(
        self,
        hub: Client,
        *,
        scope: Scope = "AGENT",
        end_user: Callable[[Namespace], str | None] = user_in,
    ) -> None:
        self.hub = hub
        self.scope = scope
        self.end_user = end_user

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _run(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            return next(map(_item_of, self._at(op)), None)
        if isinstance(op, SearchOp):
            items = (item for item in self._search(op) if _fits(item.value, op.filter or {}))
            return list(islice(items, op.offset, op.offset + op.limit))
        if isinstance(op, ListNamespacesOp):
            return self._namespaces(op)
        if op.namespace[-1:] == (WHOLE_HUB,):
            raise ValueError(f'A namespace that ends in "{WHOLE_HUB}" can only be searched.')
        if op.value is None:
            for memory in self._at(op):
                self.hub.forget_memory(memory.id)
        else:
            self._put(op, op.value)
        return None

    def _put(self, op: PutOp, value: Mapping[str, Any]) -> None:
        stored = {"namespace": op.namespace, "key": op.key, "value": dict(value)}
        fields: dict[str, Any] = {
            "content": _text_of(value, op.index)[:LONGEST_TEXT].strip() or _source_of(op),
            "metadata": {"langgraph": {**stored, "indexed": op.index is not False}},
            "expires_at": None if op.ttl is None else datetime.now(UTC) + timedelta(minutes=op.ttl),
        }
        earlier = next(iter(self._at(op)), None)
        if earlier and earlier.author.id == self._viewer.actor.id:
            if self.hub.update_memory(earlier.id, title=None, tags=None, **fields).held_edit:
                raise MemhubError("CONFLICT", "This waits for a review. The old value stays.")
            return
        # The key supersedes a colleague's item, or one that was put at the same moment.
        stored_now = self.hub.remember(
            **fields,
            key=_key_of(op),
            source=_source_of(op),
            scope=self.scope,
            end_user=self.end_user(op.namespace),
            related=False,
        )
        if earlier and any(each.id == earlier.id for each in stored_now.possible_conflicts):
            message = f"Only a review can replace what {earlier.author.name} put. One is open."
            raise MemhubError("CONFLICT", message)

    def _at(self, op: GetOp | PutOp) -> list[Memory]:
        return list(self._list(op.namespace, key=_key_of(op)))

    def _search(self, op: SearchOp) -> Iterator[SearchItem]:
        namespace = op.namespace_prefix
        is_whole_hub = namespace[-1:] == (WHOLE_HUB,)
        end_user = self.end_user(namespace[:-1] if is_whole_hub else namespace)
        wanted = MemoryFilter(end_user=end_user) if is_whole_hub else self._filter(namespace)
        if not (op.query or "").strip():
            for memory in paginate(self.hub.memories, filter=wanted, first=_page_of(op)):
                yield _found(namespace, memory) if is_whole_hub else _item_of(memory)
            return
        question = (op.query or "")[:LONGEST_QUESTION]
        for hit in self.hub.recall(question, filter=wanted, limit=_page_of(op)).hits:
            if is_whole_hub:
                yield _found(namespace, hit.memory, hit.score, hit.newer)
            # A hit may be the successor of an item, which someone wrote in another way.
            elif _is_item(hit.memory, namespace) and hit.memory.metadata["langgraph"]["indexed"]:
                yield _item_of(hit.memory, hit.score)

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        conditions = op.match_conditions or ()
        prefix = next((each.path for each in conditions if each.match_type == "prefix"), ())
        known = prefix[: prefix.index("*")] if "*" in prefix else prefix
        every = {_item_of(memory).namespace for memory in self._list(known)}
        found = {each[: op.max_depth] for each in every if all(_meets(each, c) for c in conditions)}
        return sorted(found)[op.offset : op.offset + op.limit]

    def _list(self, namespace: Namespace, key: str | None = None) -> Iterator[Memory]:
        wanted = self._filter(namespace).model_copy(update={"key": key})
        # An item that waits for a review is still its author's to read, replace and delete.
        wanted.statuses = ["ACTIVE", "HELD"]
        memories = paginate(self.hub.memories, filter=wanted, first=MOST_HITS)
        return (memory for memory in memories if _is_item(memory, namespace))

    def _filter(self, namespace: Namespace) -> MemoryFilter:
        actor, fleet = self._viewer.actor, self._viewer.fleet
        return MemoryFilter(
            source_prefix=_folder_of(namespace),
            end_user=self.end_user(namespace),
            scopes=[self.scope],
            author_ids=[actor.id] if self.scope == "AGENT" else None,
            fleets=[fleet.name if fleet else "default"] if self.scope == "TEAM" else None,
        )

    @cached_property
    def _viewer(self) -> ViewerResult:
        return self.hub.viewer()


def turns_of(messages: Iterable[MessageLikeRepresentation]) -> list[MessageInput]:
    """What the user and the model said in a graph's messages, for `remember_conversation`."""
    return [
        MessageInput(role=ROLES[message.type], content=str(message.text), name=message.name)
        for message in convert_to_messages(messages)
        if message.type in ROLES and message.text.strip()
    ]


def _escaped(label: str) -> str:
    return re.sub(r"[%/#\s\x00-\x1f]", lambda found: quote(found[0], safe=""), label)


def _folder_of(namespace: Namespace) -> str:
    return "langgraph/" + "".join(f"{_escaped(label)}/" for label in namespace)


def _source_of(op: GetOp | PutOp) -> str:
    return f"{_folder_of(op.namespace)}#{_escaped(op.key)}"


def _key_of(op: GetOp | PutOp) -> str:
    """The hub ignores a key's letter case, which LangGraph doesn't."""
    return f"langgraph/x{sha256(_source_of(op).encode()).hexdigest()[:32]}"


def _page_of(op: SearchOp) -> int:
    return MOST_HITS if op.filter else max(1, min(op.offset + op.limit, MOST_HITS))


def _text_of(value: Mapping[str, Any], index: list[str] | bool | None) -> str:
    if index is False:
        return ""
    if isinstance(index, list):
        return "\n".join(text for path in index for text in get_text_at_path(value, path))
    texts = {
        name: each if isinstance(each, str) else json.dumps(each, ensure_ascii=False, default=str)
        for name, each in value.items()
    }
    if len(value) == 1 and all(isinstance(each, str) for each in value.values()):
        return "".join(texts.values())
    return "\n".join(f"{name}: {text}" for name, text in texts.items())


def _is_item(memory: Memory, namespace: Namespace) -> bool:
    match memory.metadata:
        case {"langgraph": {"namespace": list(), "key": str(), "value": dict(), "indexed": bool()}}:
            return (memory.source or "").startswith(_folder_of(namespace))
    return False


def _item_of(memory: Memory, score: float | None = None) -> SearchItem:
    stored = memory.metadata["langgraph"]
    times = memory.created_at, memory.updated_at
    return SearchItem(tuple(stored["namespace"]), stored["key"], stored["value"], *times, score)


def _found(
    namespace: Namespace, memory: Memory, score: float | None = None, newer: Iterable[Memory] = ()
) -> SearchItem:
    times = memory.created_at, memory.updated_at
    return SearchItem(namespace, memory.id, card_of(memory, newer), *times, score)


def _meets(namespace: Namespace, condition: MatchCondition) -> bool:
    size = len(condition.path)
    part = namespace[:size] if condition.match_type == "prefix" else namespace[::-1][:size][::-1]
    pairs = zip(condition.path, part, strict=False)
    return len(part) == size and all(wanted in ("*", label) for wanted, label in pairs)


def _fits(value: Any, wanted: Any) -> bool:
    if not isinstance(wanted, dict):
        return bool(value == (list(wanted) if isinstance(wanted, tuple) else wanted))
    return all(_holds(value, name, operand) for name, operand in wanted.items())


def _holds(value: Any, name: str, operand: Any) -> bool:
    if name in ("$eq", "$ne"):
        return bool(value == operand) == (name == "$eq")
    if name in ORDERINGS:
        try:
            return bool(ORDERINGS[name](value, operand))
        except TypeError:
            return False
    if name.startswith("$"):
        raise ValueError(f"A filter can't use {name}.")
    return isinstance(value, dict) and _fits(value.get(name), operand)
