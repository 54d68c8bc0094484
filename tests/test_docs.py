"""The manual must not point at what is not there."""

import re
import subprocess


def pages(root):
    return [root / "README.md", *sorted((root / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere(root):
    for page in pages(root):
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not path.startswith("../"), f"{page.name}: {path} is not installed with it"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"


def test_the_readme_lists_every_page(root):
    readme = (root / "README.md").read_text()
    assert [page.name for page in pages(root)[1:] if f"(docs/{page.name})" not in readme] == []


def test_getting_started_works_word_for_word(root, build, tmp_path):
    text = (root / "docs/getting-started.md").read_text()
    lines = re.findall(r"^    (.*)", text, re.MULTILINE)
    (tmp_path / "build").symlink_to(build)
    script = "".join(f"{line}\necho $? >>codes\n" for line in lines)
    subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, check=True)

    codes = dict(zip(lines, (tmp_path / "codes").read_text().split()))
    assert {line: code for line, code in codes.items() if code != "0"} == {
        "retick verify race.rtk --set surface_pace=off": "1",
        "retick diff race.rtk swerve.rtk": "1",
    }
