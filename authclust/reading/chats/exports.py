"""Recognises a service's whole export, most of whose files are nobody's writing."""

import posixpath
import re

from authclust.reading.source import Source

NO_MESSAGES = "a part of an export that holds no messages"

# What only the top folder of such an export holds. Its other data files are settings and logs.
# Discord names its folders in the account's language, and is known by two patterns together.
_ACCOUNT_EXPORTS = (
    *("data/manifest.js", "data/account.js"),
    *("messages/index.json", "Messages/index.json", "*/user.json */c[0-9]*/messages.*"),
    *("your_facebook_activity", "your_activity_across_facebook", "your_instagram_activity"),
)
_CHAT_EXPORTS = ("_chat.txt", "result.json", "messages.html", "export_results.html")
_SLACK_LISTS = re.compile(
    r"(?:users|org_users|channels|groups|dms|mpims|integration_logs|canvases|lists|content_flags"
    r"|file_conversations|huddle_transcripts)\.json"
)
_MEDIA = re.compile(
    r"\.(?:jpe?g|png|gif|webp|svg|ico|heic|tgs|mp[34]|m4a|mov|webm|opus|ogg|aac|wav|vcf|srt|css"
    r"|woff2?|ttf|eot)"
)
_VIEWER = re.compile(
    r"(?:^|/)(?:assets/.*|data/manifest\.js|Your archive\.html|README\.txt|no-data\.txt)$"
)
_WHATSAPP_MEDIA = re.compile(r"[A-Z]{3}-\d{8}-WA\d+\.\w+$")


def contains(source: Source) -> bool:
    """Whether a data file belongs to an export, so that only messages are wanted from it."""
    if _SLACK_LISTS.fullmatch(posixpath.basename(source.name)):
        return _lies_under(source, ("channels.json",)) and _lies_under(source, ("users.json",))
    return _lies_under(source, _ACCOUNT_EXPORTS)


def is_asset(source: Source) -> bool:
    """Whether a file is an export's picture, sound or viewer, which need not even be opened."""
    if _MEDIA.fullmatch(source.suffix):
        markers = _ACCOUNT_EXPORTS + _CHAT_EXPORTS
        return bool(_WHATSAPP_MEDIA.search(source.name)) or _lies_under(source, markers)
    if source.name.endswith("/js/script.js"):
        return _lies_under(source, _CHAT_EXPORTS)
    return bool(_VIEWER.search(source.id)) and _lies_under(source, _ACCOUNT_EXPORTS)


def _lies_under(source: Source, markers: tuple[str, ...]) -> bool:
    """Looks no higher than the folder that was ingested."""
    folder = source.name
    for _ in range(source.id.count("/") + 1):
        folder = posixpath.dirname(folder)
        if any(
            all(source.tree.matching(folder, each) for each in marker.split()) for marker in markers
        ):
            return True
    return False
