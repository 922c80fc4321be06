from datetime import UTC, datetime

import pytest

from memhub import read_message


def test_a_conversation_is_kept_as_libraries_write_it(hub):
    thinking = {"type": "thinking", "text": "They may be wrong."}
    messages = [
        {"role": "system", "content": "Answer as a clerk."},
        {"role": "user", "name": "Ana", "content": "We have 4 vans.", "timestamp": 1772357400},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": "Found 4 rows."},
        {"role": "assistant", "content": [thinking, {"type": "text", "text": "Two are due."}]},
        {"type": "human", "data": {"content": "The depot is in Faro."}},
        {"role": "model", "parts": [{"text": "Faro opens at 8."}], "created_at": "2026-03-02"},
    ]
    kept = hub.remember_conversation(thread="t", messages=[read_message(m) for m in messages])
    assert kept.errors == []
    assert [(memory.role, memory.speaker, memory.content) for memory in kept.memories] == [
        ("USER", "Ana", "We have 4 vans."),
        ("ASSISTANT", None, "Two are due."),
        ("USER", None, "The depot is in Faro."),
        ("ASSISTANT", None, "Faro opens at 8."),
    ]
    assert kept.memories[0].occurred_at == datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
    assert kept.memories[3].occurred_at == datetime(2026, 3, 2, tzinfo=UTC)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("Hello", "must be a dict"),
        ({"role": "narrator", "content": "Hello"}, "role must be"),
        ({"role": "user", "content": None}, "content must be"),
        ({"role": "user", "content": "Hello", "timestamp": "2026-02-30"}, "time must be"),
    ],
)
def test_a_malformed_message_is_named_with_its_cause_and_the_rest_are_kept(hub, given, cause):
    messages = [{"role": "user", "content": "We have 4 vans."}, given]
    kept = hub.remember_conversation(thread="t", messages=[read_message(m) for m in messages])
    assert [memory.content for memory in kept.memories] == ["We have 4 vans."]
    assert [(error.index, cause in error.message) for error in kept.errors] == [(1, True)]
    assert kept.dropped == 0
