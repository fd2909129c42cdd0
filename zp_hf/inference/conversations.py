"""Make a Document to analyse of a text, or of chat messages as `datasets` and the LLM APIs spell them."""

from collections.abc import Mapping, Sequence
from typing import Any

from zp_hf.document import Document
from zp_hf.errors import ZpError
from zp_hf.spans import Turn

_SHAPE = 'Give each message as {"role": …, "content": …}.'


def is_conversation(value: Any) -> bool:
    """Whether a value is one conversation, and not a text or a list of several inputs."""
    if isinstance(value, Mapping):
        return "messages" in value
    return isinstance(value, list | tuple) and any(isinstance(m, Mapping) and "messages" not in m for m in value)


def read_conversation(messages: Any) -> Document:
    """Join the contents by line ends. A message's speaker is its `name` if it has one, or else its `role`."""
    messages = messages["messages"] if isinstance(messages, Mapping) else messages
    if not isinstance(messages, list | tuple):
        raise ZpError(f"the messages are a {type(messages).__name__}, not a list. {_SHAPE}")
    contents, turns, start = [], [], 0
    for number, message in enumerate(messages, 1):
        if not isinstance(message, Mapping) or not isinstance(
            speaker := message.get("name") or message.get("role"), str
        ):
            raise ZpError(f"message {number} names no role. {_SHAPE}")
        contents.append(_words(message.get("content"), f"message {number}"))
        role = message.get("role") if message.get("name") and isinstance(message.get("role"), str) else None
        turns.append(Turn(start, start + len(contents[-1]), speaker, role))
        start = turns[-1].end + 1
    return Document(None, "\n".join(contents), turns=turns)


def _words(content: Any, place: str) -> str:
    if isinstance(content, Sequence) and not isinstance(content, str | bytes):
        for number, part in enumerate(content, 1):
            if not isinstance(part.get("text") if isinstance(part, Mapping) else part, str):
                raise ZpError(f"{place}: part {number} of its content is no text. Leave that part out.")
        content = "\n".join(part if isinstance(part, str) else part["text"] for part in content)
    if content is not None and not isinstance(content, str):
        raise ZpError(f"{place}: its content is a {type(content).__name__}. Give a string, or a list of text parts.")
    if not (content and content.strip()):
        raise ZpError(f"{place} has no text. Leave it out.")
    return content
