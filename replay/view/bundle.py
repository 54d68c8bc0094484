#!/usr/bin/env python3
"""Joins the files of page/ into the static page and the live one, as C. See page_source.h.

    bundle.py OUTPUT.c FILE...

A page without a server cannot import, so each module becomes a function that returns its exports.
That takes only the forms that these files use: named imports, and `export` before a declaration.
"""

import base64
import hashlib
import re
import sys
from pathlib import Path

IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:const|function|async function|class) (\w+))", re.MULTILINE)
BYTES_IN_LINE = 32


def link(name: str, sources: dict[str, str], linked: dict[str, str]) -> None:
    """Adds a module to `linked`, after those that it imports."""
    source = sources[f"{name}.js"]
    for _, imported in IMPORT.findall(source):
        if imported not in linked:
            link(imported, sources, linked)

    body = EXPORT.sub("", IMPORT.sub(r"const \1 = modules.\2;", source))
    exports = ", ".join(EXPORT.findall(source))
    linked[name] = f"modules.{name} = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n"


def allowed(text: str) -> str:
    """How a content security policy names an inline script or style."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def assemble(sources: dict[str, str], start: str, allowances: str = "") -> str:
    linked: dict[str, str] = {}
    link(start, sources, linked)
    script = '"use strict";\nconst modules = {};\n' + "".join(linked.values())
    style = "".join(text for name, text in sources.items() if name.endswith(".css"))
    policy = f"default-src 'none'; script-src {allowed(script)}; style-src {allowed(style)}"
    policy += f"; img-src data:{allowances}"
    return (
        sources["page.html"]
        .replace("{policy}", policy)
        .replace("<!-- style -->", f"<style>{style}</style>")
        .replace("<!-- script -->", f"<script>{script}</script>")
    )


def c_array(name: str, text: str) -> str:
    """An array and not a literal, since C promises only 4,095 characters in one of those."""
    data = text.encode() + b"\0"
    lines = (data[at : at + BYTES_IN_LINE] for at in range(0, len(data), BYTES_IN_LINE))
    numbers = ",\n".join(",".join(map(str, line)) for line in lines)
    return f"const unsigned char {name}[] = {{\n{numbers}\n}};\n"


def main(output: str, *files: str) -> None:
    sources = {Path(file).name: Path(file).read_text(encoding="utf-8") for file in files}
    before, after = assemble(sources, "main").split("<!-- data -->")
    live = assemble(sources, "live", "; connect-src 'self'")
    texts = {"page_before_data": before, "page_after_data": after, "live_page": live}
    Path(output).write_text("".join(c_array(name, text) for name, text in texts.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
