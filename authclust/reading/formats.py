"""The registry of formats: which reader a file gets, by its content and then by its suffix."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from authclust.core.document import Refusal
from authclust.core.errors import AuthclustError
from authclust.reading import former, limits
from authclust.reading.chats import exports, layouts
from authclust.reading.source import Results, Source, cause


@dataclass(frozen=True)
class Format:
    reader: str
    """A function from a `Source` to `Results`. It is imported only when its format is met."""
    suffixes: str = ""
    signature: bytes | None = None
    """A pattern for the first bytes, which overrules any suffix."""
    sniff: Callable[[Source], object] | None = None
    """Recognises the format in a file whose suffix is unknown or says only that it is text."""
    limit: int = limits.FILE_BYTES


def _opens_with(pattern: str) -> Callable[[Source], object]:
    return lambda source: re.match(pattern, source.opening, re.IGNORECASE | re.DOTALL)


def _is_mail(source: Source) -> bool:
    """A block of headers with a sender, and with something that a typed memo would not have."""
    text = source.opening or source.head.decode("latin-1").replace("\r\n", "\n")
    block = text.partition("\n\n")[0].lower()
    if not re.match(r"from (?:\S+ ).*\n>?(?:from |[\w-]+:)|[\w-]+:.*\n(?:[ \t]|[\w-]+:)", block):
        return False
    names = set(re.findall(r"(?m)^([\w-]+):", block))
    technical = {"message-id", "received", "return-path", "delivered-to", "mime-version"}
    sender = re.search(r"(?m)^from[ :].*(?:@| at |\d\d:\d\d)", block)
    return bool(
        (names & technical and len(names) > 1)
        or (sender and (block.startswith("from ") or len(names) > 2))
        or {"from", "sent", "subject"} <= names
    )


_LOAD_FILE = re.compile(r"([þ^\x80-\xff])[^\n]{1,200}?\1([^\w\s]|\t)\1[^\n]*\1 *\n")
_HEADER = re.compile(r'(?:"?[\w .-]{1,30}"?([\t,;|])(?! ))+"?[\w .-]{1,30}"?\n(?=.*\1)')
_TEXT_HEADING = re.compile(r'(?i)(?:^|[\t,;|_"])(?:text|body|content|message)(?=[\t,;|"\n])')


def _is_load_file(source: Source) -> bool:
    """Its header has one character around each cell, and another between them."""
    opening = source.head.decode("latin-1").replace("\r", "") if source.head[:1] == b"\xfe" else ""
    is_one = _LOAD_FILE.match(opening) or _LOAD_FILE.match(source.opening)
    return bool(is_one) and not source.options.verbatim


def _has_header(source: Source) -> bool:
    """A table saved as .txt, as Excel does for "Unicode text"."""
    header = _HEADER.match(source.opening)
    return bool(header and _TEXT_HEADING.search(header[0])) and not source.options.verbatim


_ONE_TEXT, _ARCHIVE = limits.ONE_TEXT_FILE_BYTES, limits.ARCHIVE_BYTES
_PLAIN = Format("authclust.reading.prose.plain:read", ".txt .text", limit=_ONE_TEXT)
FORMATS = (
    _PLAIN,
    Format("authclust.reading.prose.markdown:read", ".md .markdown", limit=limits.MARKDOWN_BYTES),
    Format(
        "authclust.reading.prose.page:read",
        ".html .htm .xhtml",
        sniff=_opens_with(r"(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b"),
        limit=_ONE_TEXT,
    ),
    Format(
        "authclust.reading.prose.books:read_tei",
        ".xml .tei",
        sniff=_opens_with(r"(?:<[?!][^>]*>\s*)*<(?:TEI|teiCorpus)\b"),
        limit=_ONE_TEXT,
    ),
    Format("authclust.reading.prose.pdf:read", ".pdf", rb"%PDF-"),
    Format("authclust.reading.prose.rtf:read", ".rtf", rb"\{\\rtf", limit=_ONE_TEXT),
    Format("authclust.reading.prose.word:read", ".docx .docm"),
    Format("authclust.reading.prose.oldword:read", ".doc", limit=_ONE_TEXT),
    Format("authclust.reading.prose.opendocument:read", ".odt"),
    Format("authclust.reading.prose.books:read_epub", ".epub"),
    Format(
        "authclust.reading.prose.ocr:read_picture",
        ".png .jpg .jpeg .tif .tiff .bmp .webp",
        rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*",
    ),
    Format(
        "authclust.reading.mail.mailbox:read",
        ".eml .emlx .mbox .mbx",
        None,
        _is_mail,
        _ARCHIVE,
    ),
    Format("authclust.reading.mail.outlook:read_msg", ".msg", limit=limits.MESSAGE_BYTES),
    Format("authclust.reading.mail.outlook:read_pst", ".pst .ost", rb"!BDN", limit=_ARCHIVE),
    Format("authclust.reading.tables.loadfile:read", sniff=_is_load_file),
    Format("authclust.reading.tables.delimited:read", ".csv .tsv .tab", sniff=_has_header),
    Format("authclust.reading.chats.logs:read", sniff=layouts.is_chat, limit=_ONE_TEXT),
    Format("authclust.reading.tables.workbook:read", ".xlsx .xlsm"),
    Format("authclust.reading.tables.workbook:read_other", ".xls .ods", limit=_ONE_TEXT),
    Format(
        "authclust.reading.tables.records:read",
        ".json .jsonl .ndjson",
        sniff=_opens_with(r'window\.YTD\.|(?:\[\s*)?\{\s*"[\w-]+"\s*:'),
        limit=_ARCHIVE,
    ),
    Format("authclust.reading.tables.records:read_parquet", ".parquet", rb"PAR1\x15"),
    Format("authclust.reading.archives:read_zip", ".zip", limit=_ARCHIVE),
    Format("authclust.reading.archives:read_tar", ".tar", rb"(?s).{257}ustar[\0 ]", limit=_ARCHIVE),
    Format(
        "authclust.reading.archives:read_compressed",
        ".gz .tgz .bz2 .tbz2 .xz .txz .zst .tzst",
        rb"\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd",
        limit=_ARCHIVE,
    ),
)
_BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes.split()}
_SIGNATURES = [(re.compile(each.signature), each) for each in FORMATS if each.signature]

# Some of these would pass for text, and their markup for style.
_REMEDIES = {
    "save it as .docx": ".pages .wpd",
    "save it as .xlsx or .csv": ".numbers .xlsb",
    "unpack it first": ".7z .rar",
    "save its text as .txt": ".svg .tex .ps .eps .mht .mhtml .ppt .pptx .odp .css .js .vcf .ics",
}
_UNREAD = {suffix: remedy for remedy, names in _REMEDIES.items() for suffix in names.split()}

# Several formats are zip archives or OLE compound files, and differ in the parts that they hold.
ZIP, COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_PARTS = {
    "word/document.xml": ".docx",
    "xl/workbook.xml": ".xlsx",
    "ppt/presentation.xml": ".pptx",
    "META-INF/container.xml": ".epub",
    "WordDocument": ".doc",
    "Workbook": ".xls",
    "__properties_version1.0": ".msg",
}
_OPEN_DOCUMENTS = {b"opendocument.text": ".odt", b"opendocument.spreadsheet": ".ods"}
# Programs that "export to Word" or "to Excel" often write a web page or a table under these.
_OFTEN_UNTRUE = (".doc", ".xls", ".msg", ".js")


def read(source: Source) -> Results:
    """The documents in a file or member. If it is damaged, what was read before that stays."""
    try:
        if not source.size:
            raise AuthclustError("the file is empty")
        chosen = format_of(source)
        limits.require(source.size, chosen.limit, "the file has {} bytes", "split it")
        yield from former.noting_whole(source, resolve_name(chosen.reader)(source))
    except (KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a library written in Rust panics with no ordinary Exception
        if source.depth and source.budget.is_spent:
            raise  # to be refused once, for the file on disk
        yield Refusal(source.path, cause(error))


def read_listed(source: Source) -> Results:
    """Like `read`, for one of many files in a folder or archive, which may be an export."""
    if exports.is_asset(source):
        return iter([source.skip(exports.NO_MESSAGES)])
    return read(source)


def is_stream(source: Source) -> bool:
    """Whether a file is of a format that is read once from start to end: mail or JSON Lines."""
    is_container = source.head.startswith((ZIP, COMPOUND_FILE))
    return not is_container and format_of(source).suffixes.startswith((".eml", ".json"))


def format_of(source: Source) -> Format:
    for signature, each in _SIGNATURES:
        if signature.match(source.head):
            return each
    is_container = source.head.startswith((ZIP, COMPOUND_FILE))
    suffix = _container_suffix(source) if is_container else source.suffix
    named = _BY_SUFFIX.get(suffix, _PLAIN)
    untrue = suffix in _OFTEN_UNTRUE and not is_container
    as_it_is = source.options.verbatim and suffix in _PLAIN.suffixes.split()
    if untrue or (named is _PLAIN and suffix not in _UNREAD and not as_it_is):
        for each in FORMATS:
            if each.sniff and each.sniff(source):
                return each
    if suffix in (".csv", ".tsv") and _is_load_file(source):
        return next(each for each in FORMATS if each.sniff is _is_load_file)
    if suffix == ".xls" and untrue and source.opening:
        return _BY_SUFFIX[".tsv"]
    if suffix in _UNREAD:
        raise AuthclustError(f"{suffix} files are not read; {_UNREAD[suffix]}")
    return named


def _container_suffix(source: Source) -> str:
    if source.head.startswith(ZIP):
        import zipfile

        with zipfile.ZipFile(source.open()) as archive:
            parts = set(archive.namelist())
        found = [suffix for kind, suffix in _OPEN_DOCUMENTS.items() if kind in source.head[:99]]
        known = source.suffix in _BY_SUFFIX or source.suffix in _UNREAD
        otherwise = source.suffix if known else ".zip"
    else:
        import olefile

        try:
            parts = {path[0] for path in olefile.OleFileIO(source.open()).listdir()}
        except OSError as error:
            raise AuthclustError("it is an Office file that is damaged or encrypted") from error
        if "EncryptedPackage" in parts:
            raise AuthclustError("it is encrypted; save a copy with no password")
        found, otherwise = [], source.suffix
    return next(iter(found + [_PARTS[part] for part in _PARTS if part in parts]), otherwise)
