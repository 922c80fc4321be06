"""Reads messages as models' libraries write them."""

from collections.abc import Callable, Coroutine, Mapping
from datetime import UTC, datetime
from functools import wraps
from typing import Any, ParamSpec

from pydantic import PrivateAttr, TypeAdapter, ValidationError

from ._errors import MemhubError
from .types import (
    MessageInput,
    MessageRole,
    RememberConversationResult,
    RememberConversationResultErrors,
)

Arguments = ParamSpec("Arguments")

_ROLES: dict[str, MessageRole] = {
    "user": "USER",
    "human": "USER",
    "assistant": "ASSISTANT",
    "ai": "ASSISTANT",
    "model": "ASSISTANT",
    "bot": "ASSISTANT",
    "system": "SYSTEM",
    "developer": "SYSTEM",
    "tool": "TOOL",
    "function": "TOOL",
}
_MOMENT = TypeAdapter(datetime)


class _Malformed(MessageInput):
    """Stands in for a message, so that the hub's errors count from the same start."""

    _cause: str = PrivateAttr()


def read_message(given: object) -> MessageInput:
    """A dict as OpenAI, Anthropic, Gemini or LangChain write one, for `remember_conversation`.

    One that has no text, such as a tool's call or an image, gets the role `TOOL` and isn't kept.
    Nor is a malformed one, which `remember_conversation` names in its `errors`.
    """
    try:
        return _read(given)
    except MemhubError as error:
        stand_in = _Malformed(role="TOOL", content="")
        stand_in._cause = str(error)
        return stand_in


def naming_malformed(
    send: Callable[Arguments, RememberConversationResult],
) -> Callable[Arguments, RememberConversationResult]:
    @wraps(send)
    def method(*args: Arguments.args, **kwargs: Arguments.kwargs) -> RememberConversationResult:
        return _with_malformed(send(*args, **kwargs), kwargs["messages"])

    return method


def anaming_malformed(
    send: Callable[Arguments, Coroutine[Any, Any, RememberConversationResult]],
) -> Callable[Arguments, Coroutine[Any, Any, RememberConversationResult]]:
    @wraps(send)
    async def method(
        *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> RememberConversationResult:
        return _with_malformed(await send(*args, **kwargs), kwargs["messages"])

    return method


def _with_malformed(kept: RememberConversationResult, messages: Any) -> RememberConversationResult:
    malformed = [
        RememberConversationResultErrors(index=index, code="BAD_USER_INPUT", message=each._cause)
        for index, each in enumerate(messages)
        if isinstance(each, _Malformed)
    ]
    kept.errors = sorted([*kept.errors, *malformed], key=lambda error: error.index)
    kept.dropped -= len(malformed)
    return kept


def _read(given: object) -> MessageInput:
    if not isinstance(given, Mapping):
        raise _malformed("A message must be a dict with role and content.")
    inner = _first(given, "data", "message")
    fields = {**given, **(inner if isinstance(inner, Mapping) else {})}
    role = _ROLES.get(str(fields.get("role") or given.get("type")).strip().lower())
    if not role:
        raise _malformed("role must be user, assistant, system or tool.")
    body = _first(fields, "content", "parts", "text")
    parts = [] if body is None and role != "USER" else body if isinstance(body, list) else [body]
    texts = [text for part in parts if (text := _text_in(part)) is not None]
    if not texts:
        return MessageInput(role="TOOL", content="")
    name = fields.get("name")
    when = _first(fields, "occurred_at", "occurredAt", "timestamp", "created_at", "createdAt")
    return MessageInput(
        role=role,
        content="\n\n".join(texts),
        name=name if isinstance(name, str) else None,
        occurred_at=_moment_of(when) if when else None,
    )


def _first(fields: Mapping[str, object], *names: str) -> object:
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def _text_in(part: object) -> str | None:
    """A model's reasoning is no part of what it said."""
    if isinstance(part, str):
        return part
    if not isinstance(part, Mapping):
        raise _malformed("content must be text, or a list of parts.")
    is_said = not part.get("thought") and str(part.get("type") or "text").endswith("text")
    text = part.get("text")
    return text if is_said and isinstance(text, str) else None


def _moment_of(given: object) -> datetime:
    """A time with no offset is UTC."""
    try:
        moment = _MOMENT.validate_python(given)
    except ValidationError:
        raise _malformed("Its time must be like 2026-03-01T09:30:00Z, or a Unix time.") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _malformed(message: str) -> MemhubError:
    return MemhubError("BAD_USER_INPUT", message, "messages")
