"""Small PDF files, written operator by operator so that the tests need no library for it."""

from typing import NamedTuple

LOCKED = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O (%s) /U (%s) >> /ID [(a) (a)]" % (b"o" * 32, b"u" * 32)
SCAN = b"q 595 0 0 842 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID abcd EI Q\n"  # A page that is one picture.


class Page(NamedTuple):
    """`entries` are further keys of the page's dictionary."""

    content: bytes
    entries: bytes = b""


def make_pdf(pages, trailer=b""):
    """Each page is a `Page`, its content alone, or a list of paragraphs, each a font size and its lines."""
    kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
    font = b"<< /Type /Font /Subtype /Type1 /BaseFont /%s /Encoding /WinAnsiEncoding >>"
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [] >> >>",
        b"<< /Type /Pages /Kids [%s] /Count %d >>" % (kids, len(pages)),
        font % b"Helvetica",
        font % b"Helvetica-Bold",
    ]
    for page in pages:
        content, entries = (
            page if isinstance(page, Page) else (paragraphs(page) if isinstance(page, list) else page, b"")
        )
        entries += b" /MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R /B 4 0 R >> >>"
        objects.append(b"<< /Type /Page /Parent 2 0 R %s /Contents %d 0 R >>" % (entries, len(objects) + 2))
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(content), content))

    parts = [b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"]
    table = [b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)]
    length = len(parts[0])
    for number, body in enumerate(objects, start=1):
        table.append(b"%010d 00000 n \n" % length)
        parts.append(b"%d 0 obj\n%s\nendobj\n" % (number, body))
        length += len(parts[-1])
    end = b"trailer\n<< /Size %d /Root 1 0 R %s >>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, trailer, length)
    return b"".join([*parts, *table, end])


def paragraphs(sizes_and_lines, x=60, y=780):
    content = b""
    for size, lines in sizes_and_lines:
        for line in lines:
            content += text(x, y, line, size)
            y -= size + 3
        y -= 16
    return content


def text(x, y, words, size=11, font="F"):
    """`y` counts from the bottom. The font "B" is bold."""
    return f"BT /{font} {size} Tf {x} {y} Td ({words}) Tj ET\n".encode("cp1252")


def rule(x, y, to_x, to_y):
    return f"{x} {y} m {to_x} {to_y} l S\n".encode()


def cells(rows, y=700, xs=(60, 180, 300, 420, 500), pitch=14):
    """A line for each row."""
    placed = [(x, y - pitch * n, cell) for n, row in enumerate(rows) for x, cell in zip(xs, row, strict=False) if cell]
    return b"".join(text(*each) for each in placed)
