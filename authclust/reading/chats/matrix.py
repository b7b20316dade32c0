"""Matrix: a room that Element exported as JSON, or the same events from a server."""

from collections.abc import Iterable

from authclust.core.document import Omission
from authclust.reading.chats.message import BOT, DELETED, SYSTEM, Message, Record, Service
from authclust.reading.dates import from_epoch
from authclust.reading.ownwords import posts
from authclust.reading.source import Source


def _is_event(record: Record) -> bool:
    return {"type", "sender", "event_id", "origin_server_ts"} <= record.keys()


def _message(event: Record, room: Record, _source: Source) -> Message:
    """An edit is an event of its own, and the message that it replaces stays as it was."""
    content = shown = event.get("content") or {}
    relation = content.get("m.relates_to") or {}
    is_edit = relation.get("rel_type") == "m.replace"
    bundled = ((event.get("unsigned") or {}).get("m.relations") or {}).get("m.replace") or {}
    if is_edit or bundled.get("sender") == event["sender"]:
        shown = (content if is_edit else bundled.get("content") or {}).get(
            "m.new_content"
        ) or content
    omitted: list[Omission] = []
    kind = shown.get("msgtype")
    # A file's body is its name, unless the name is given apart and the body is a caption.
    is_typed = kind in ("m.text", "m.emote") or shown.get(
        "filename", shown.get("body")
    ) != shown.get("body")
    skip = SYSTEM if event["type"] != "m.room.message" else BOT if kind == "m.notice" else None
    return Message(
        id=str(event["event_id"]),
        raw=content.get("body") or "",
        text=posts.without_quoted_lines(shown.get("body") or "", omitted) if is_typed else "",
        author=event["sender"],
        date=from_epoch(event["origin_server_ts"] / 1000),
        conversation=room.get("room_name") or event.get("room_id"),
        omitted=omitted,
        skip=skip or (None if content else DELETED),
        replaces=str(relation.get("event_id")) if is_edit else None,
    )


def apply_edits(messages: Iterable[Message]) -> None:
    """A message gets the text of its sender's last edit, and the edits are skipped."""
    ordered = sorted(messages, key=lambda each: (each.replaces is not None, str(each.date)))
    originals = {each.id: each for each in ordered if not each.replaces}
    for edit in (each for each in ordered if each.replaces):
        original = originals.setdefault(str(edit.replaces), edit)
        if original is edit:  # the export starts after the message itself
            edit.id = str(edit.replaces)
            continue
        if original.author == edit.author:
            original.text, original.omitted = edit.text, edit.omitted
        edit.skip = "an edit of another message"


SERVICES = (Service("matrix", _is_event, _message),)
