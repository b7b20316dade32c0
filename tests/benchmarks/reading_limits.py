"""Reads a file just under each stated limit, in a process whose memory is capped. Linux only.

python -m tests.benchmarks.reading_limits [--share 0.1] [--cap-gb 4] [CASE...]

With `--share`, each file has that share of the limit. The run fails if any file is not read.
"""

import argparse
import gzip
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from authclust.reading import archives, limits
from tests.reading.savers import as_pdf, zipped

SENTENCE = "The ferry was late again, so we didn’t wait but walked along the harbour wall. "
MAIL = "From a@b Tue Mar  5 09:30:00 2024\nFrom: a@b.org\nMessage-ID: <{n}@b>\n\nHello.\n"
CHILD = """
import resource, sys, time, pathlib
resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[2]),) * 2)
from authclust.reading import read
reading = read([pathlib.Path(sys.argv[1])])
peak = pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
print(f"{len(reading.documents):>9,} documents {time.process_time():5.0f} s",
      f"{int(peak) // 1024:5,} MB", *[each.cause for each in reading.refused[:1]])
sys.exit(bool(reading.refused))
"""


def repeated(line, size, head=""):
    yield head.encode()
    before, _, after = (part.encode() for part in line.partition("{n}"))
    for number in range(int(size) // (len(before + after) + 7)):
        yield b"%s%07d%s" % (before, number, after)


def prose(lines):
    """Lines that differ, since those that repeat from page to page are taken for headers."""
    chance, words = random.Random(1), SENTENCE.split()
    return "\n\n".join(" ".join(chance.sample(words, 8)) for _ in range(int(lines / 2)))


def word(tags):
    body = "<p><r><t>Some words here.</t></r></p>" * int(tags / 3)
    return zipped({"word/document.xml": f"<document><body>{body}</body></document>"})


def dump(size):
    """Reddit's comments, each with 10 kB that is not kept, in frames of a thousand."""
    comment = {"subreddit": "a", "created_utc": 1, "body": SENTENCE, "awards": ["a" * 10_000]}
    for start in range(0, int(size / 10_000), 1000):
        lines = (json.dumps(comment | {"id": start + n}) + "\n" for n in range(1000))
        yield archives.zstd.compress("".join(lines).encode())


def cases(share):
    """For each file's name, a function that gives its pieces."""
    text, post = SENTENCE * 25, json.dumps({"id": "{n}", "author": "a", "text": SENTENCE * 6})
    characters, tags = share * limits.TEXT_CHARACTERS, share * limits.MARKUP_TAGS
    return {
        "text.txt": lambda: [(SENTENCE * int(characters / len(SENTENCE))).encode()],
        "notes.md": lambda: repeated(f"*{{n}}* {SENTENCE}\n\n", share * limits.MARKDOWN_BYTES),
        "page.html": lambda: [b"<p>Some words here.</p>" * int(tags)],
        "letter.docx": lambda: [word(tags)],
        "letter.rtf": lambda: [rb"{\rtf1 ", rb"Some more words.\par " * int(characters / 20), b"}"],
        "pages.pdf": lambda: [as_pdf(prose(share * limits.PDF_PAGES * 30), lines_a_page=30)],
        "long-rows.csv": lambda: repeated(
            f'{{n}},"{text}"\n', share * limits.FILE_BYTES, "id,text\n"
        ),
        "many-rows.csv": lambda: repeated(
            "{n},a,Hi\n", share * limits.DOCUMENTS * 13, "id,by,text\n"
        ),
        "posts.jsonl": lambda: repeated(post + "\n", share * limits.FILE_BYTES),
        "posts.json": lambda: [*repeated(post + ",", share * limits.JSON_CHARACTERS, "["), b'"x"]'],
        "long-mail.eml": lambda: repeated(
            "{n}" + "A" * 69 + "\n",
            share * limits.MESSAGE_BYTES,
            "From: a@b.org\nContent-Type: multipart/mixed; boundary=x\n\n--x\n\nHello.\n"
            "--x\nContent-Type: image/png\n\n",
        ),
        "box.mbox.gz": lambda: (
            [
                gzip.compress(
                    (
                        MAIL.format(n=0).replace(
                            "\n\n", "\nContent-Type: multipart/mixed; boundary=x\n\n--x\n\n"
                        )
                        + "--x\nContent-Type: image/png\n\n"
                        + ("A" * 999 + "\n") * 10_000
                    ).encode()
                )
            ]
            * int(share * limits.ARCHIVE_UNPACKED_BYTES / 10_001_000)
        ),
        # This one is past the limit on unpacking, which does not hold for a stream.
        "dump.zst": lambda: dump(1.25 * share * limits.ARCHIVE_UNPACKED_BYTES),
        "members.zip": lambda: [
            zipped({f"{n}.txt": SENTENCE for n in range(int(share * limits.ARCHIVE_MEMBERS))})
        ],
    }


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*")
    parser.add_argument("--share", type=float, default=0.99)
    parser.add_argument("--cap-gb", type=float, default=4)
    arguments = parser.parse_args()
    failed = False
    for name, pieces in cases(arguments.share).items():
        if name in (arguments.names or [name]):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, name)
                with path.open("wb") as file:
                    file.writelines(pieces())
                print(f"{name:14}{path.stat().st_size / 1e6:6.0f} MB", end="", flush=True)
                command = [sys.executable, "-c", CHILD, path, str(int(arguments.cap_gb * 1e9))]
                failed |= bool(subprocess.run(command, check=False).returncode)
    sys.exit(failed)


if __name__ == "__main__":
    main()
