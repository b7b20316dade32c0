"""What WhatsApp itself writes into an exported chat. The export does not mark forwards."""

import posixpath
import re

from authclust.core.document import Omission
from authclust.reading.chats.message import DELETED, FORWARD, SYSTEM, Message
from authclust.reading.ownwords import posts
from authclust.reading.source import Source

# iOS puts a direction mark before all that the app writes. Android uses brackets, or nothing.
_APPENDED = re.compile(r"(?:^|\s)\u200e(?:<[^<>\n]+>|[^\u200e\n]{1,40})$| <\w[^<>\n@/]* \w+\.?>$")
_MEDIA = re.compile(
    r"\u200e?(?:<[^<>\n3][^<>\n]{2,60}>|[^\n]{1,200}\.\w{2,4} \([^()\n\d]+ [^()\n\d]+\))(?:\n|$)"
    r"|[^\n]{1,200}\.\w{2,4}(?: • [^\n]{1,40})? \u200e[^\n]{1,200}$"
    r"|\w+: https://maps\.google\.com/\S+$|POLL:\n(?s:.*)"
)
_DELETED = re.compile(
    r"(?:null|this message was deleted(?: by .*)?|you deleted this message(?: as admin)?"
    r"|waiting for this message|missed (?:voice|video) call|live location shared)\.?",
    re.IGNORECASE,
)
# Nothing but its wording marks a deleted message on Android. In other languages than English, that
# is a few words, with one for a message and one for deleting.
_MESSAGE = re.compile(
    r"nachricht|mensa[jg]e|message|messaggio|missatge|bericht|wiadomoś|zpráv|správ|üzenet|mesaj"
    r"|poruk|meddeland|besked|melding|viesti|sõnum|pesan|mesej|tin nhắn|ujumbe|сообщени|повідомленн"
    r"|съобщени|μήνυμα|הודעה|رسالة|پیام|پیغام|मैसेज|संदेश|ข้อความ|メッセージ|메시지|[消信讯訊]息"
)
_DELETING = re.compile(
    r"gelöscht|supprimé|elimin[aóo]|apag[ao]|esborrat|suprimit|verwijderd|usun[ią]|usunę|odstran"
    r"|smaz|vymaz|töröl|şters|șters|silindi|sildiniz|izbrisa|obrisa|rader|togs bort|slette|poist"
    r"|kustut|hapus|padam|xóa|futwa|удал|видал|изтри|διαγρ|διέγρ|נמחק|מחקת|حذف|डिलीट|हटा|मिटा|ลบ"
    r"|削除|삭제|删除|刪除"
)
_CHAT_NAME = re.compile(r"WhatsApp.Chat (?:with|mit|met|-) |.{0,20}WhatsApp (?:con|avec|com) ")


def _is_deleted(text: str) -> bool:
    if len(text) > 50 or len(text.split()) > 6 or (text[:1].islower() and text != "null"):
        return False
    is_worded = _MESSAGE.search(text.lower()) and _DELETING.search(text.lower())
    return bool(_DELETED.fullmatch(text) or (is_worded and not re.search("[?!,？]", text)))


def clean(message: Message) -> None:
    text = message.raw
    if _is_deleted(text):
        message.skip = DELETED
    elif re.match(r"\u200e?\[Forwarded\]", text):
        message.skip = FORWARD
    elif media := _MEDIA.match(text):
        message.omitted.append(Omission("attachment", media[0].strip()))
        text = text[media.end() :]
    elif not message.author or (text.startswith("\u200e") and not text.startswith("\u200e@")):
        message.skip = SYSTEM
    if appended := _APPENDED.search(text[-200:]):
        message.omitted.append(Omission("added by the app", appended[0].strip()))
        text = text[: -len(appended[0])]
    message.text = re.sub("[\u2068\u2069]", "", text).strip()
    message.text = posts.without_quoted_lines(message.text, message.omitted)
    message.skip = message.skip if message.author else SYSTEM


def conversation(source: Source) -> str:
    """iOS calls every chat `_chat.txt`, inside an archive that is named after the chat."""
    folder, name = posixpath.split(source.path)
    name = posixpath.basename(folder) if name == "_chat.txt" else name
    return _CHAT_NAME.sub("", re.sub(r"\.(?:txt|zip|log|weechatlog)$", "", name), count=1)
