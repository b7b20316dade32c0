"""How many mails lose their sender's lines or keep another's, and what reading them costs.

python -m tests.benchmarks.reading_mail MBOX [--show lost|kept|empty]

The truth is which lines also stand in the mail answered, so it is known only where the mailbox has
that mail. The readers use the same evidence. So the mailbox is also read with its Message-IDs
changed, which tests the rules that must do without it.

Only lines of six words or more count. A line is another's if the mail answered holds it and is
from another sender. It is the sender's if it has no `>` before it, introduces no quotation, and
stands in no mail from another sender that is older.
"""

import argparse
import csv
import email.utils
import mailbox
import re
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from authclust.reading import read

WORDS = 6
INTRODUCES = re.compile(r"wrote|writes|schrieb|crit ?:|@| at \S+\.\w|\d:\d\d|^\W*[\w-]+ ?:|:\s*$")
BY_PROGRAM = re.compile(r"scrubbed|HTML version deleted|https?://")


def words(text):
    return re.findall(r"[^\W_]+", re.sub(r"(?m)^[ \t>]*\w+>", "", text))


def runs(text):
    found = words(text)
    return {" ".join(found[at : at + WORDS]) for at in range(len(found) - WORDS + 1)}


def mails_of(path):
    """By id: the time, the sender, the id of the mail answered, and the body."""
    mails = {}
    for mail in mailbox.mbox(path):
        parsed = email.utils.parsedate_tz(str(mail["Date"]))
        mails[str(mail["Message-ID"]).strip("<> ")] = (
            email.utils.mktime_tz(parsed) if parsed else 0,
            mail["From"],
            str(mail["In-Reply-To"]).partition(">")[0].rpartition("<")[2],
            mail.get_payload(decode=True).decode(errors="replace"),
        )
    return mails


def truth(mails):
    """For each mail, the sender's lines and, where that is known, the lines of another."""
    first_sender, own, theirs = {}, defaultdict(list), {}
    for id_, (_, sender, answers, body) in sorted(mails.items(), key=lambda item: item[1][0]):
        parent = mails.get(answers)
        held = f" {' '.join(words(parent[3]))} " if parent and parent[1] != sender else ""
        if held:
            theirs[id_] = []
        for line in body.split("\n"):
            if len(found := words(line)) >= WORDS:
                if f" {' '.join(found)} " in held:
                    theirs[id_].append(line.strip())
                elif not (
                    line.lstrip()[0] == ">" or INTRODUCES.search(line) or BY_PROGRAM.search(line)
                ):
                    senders = {first_sender.get(run, sender) for run in runs(line)}
                    own[id_] += [line.strip()] * (senders == {sender})
        for run in runs(body):
            first_sender.setdefault(run, sender)
    return own, theirs


def errors(path, mails, own, theirs):
    documents = {each.id.removeprefix("alone."): each for each in read([path]).documents}
    found = {"lost": {}, "kept": {}, "empty": {}}
    for id_ in mails:
        document = documents.get(id_)
        if not document:
            found["empty"][id_] = own[id_]
        if id_ in theirs:
            left_out = document.omitted if document else ()
            quoted = "\n".join(part.text for part in left_out if part.reason == "quoted reply")
            found["lost"][id_] = [
                line
                for line in own[id_]
                if not document or (line in quoted and line not in document.text)
            ]
            kept = set(map(str.strip, document.text.split("\n"))) if document else ()
            found["kept"][id_] = [line for line in theirs[id_] if line in kept]
    return {
        kind: {id_: lines for id_, lines in each.items() if lines} for kind, each in found.items()
    }


def cost(path, folder):
    """CPU seconds for the mailbox, and for a CSV of the texts that it gives: the best of three."""

    def seconds(file):
        start = time.process_time()
        read([file])
        return time.process_time() - start

    table = folder / "texts.csv"
    with table.open("w", encoding="utf-8", newline="") as file:
        rows = (
            [d.id, d.metadata.get("from_address"), d.metadata.get("date"), d.text]
            for d in read([path]).documents
        )
        csv.writer(file).writerows([["id", "author", "date", "text"], *rows])
    timings = [(seconds(path), seconds(table)) for _ in range(3)]
    return map(min, zip(*timings, strict=True))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("mailbox", type=Path)
    parser.add_argument("--show", choices=["lost", "kept", "empty"], action="append", default=[])
    parser.add_argument("--no-timing", action="store_true")
    arguments = parser.parse_args()
    mails = mails_of(arguments.mailbox)
    own, theirs = truth(mails)
    print(f"{len(mails):,} mails, of which {len(theirs):,} answer another sender's in the mailbox")
    with tempfile.TemporaryDirectory() as folder:
        alone = Path(folder, "alone.mbox")
        alone.write_bytes(
            arguments.mailbox.read_bytes().replace(b"\nMessage-ID: <", b"\nMessage-ID: <alone.")
        )
        for name, path in (("with the thread", arguments.mailbox), ("without it", alone)):
            found = errors(path, mails, own, theirs)
            print(
                f"{name:16} of those, {len(found['lost'])} lose own lines and {len(found['kept'])} "
                f"keep another's; of all, {len(found['empty'])} with own lines give no document"
            )
            for kind in arguments.show:
                for id_, lines in found[kind].items():
                    print(f"  {kind} {id_} {len(lines)}: {lines[0][:80]}")
        if not arguments.no_timing:
            box, table = cost(arguments.mailbox, Path(folder))
            print(
                f"CPU time: {box:.2f} s as a mailbox, {table:.2f} s as CSV, {box / table:.1f} times"
            )


if __name__ == "__main__":
    main()
