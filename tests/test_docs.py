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


def test_the_manual_and_the_help_have_the_same_groups_and_commands(root, retick):
    text = retick("--help").stdout
    groups = re.findall(r"^\| \*\*(.*)\*\*", (root / "README.md").read_text(), re.MULTILINE)
    assert re.findall(r"^(.*):$", text, re.MULTILINE) == [*groups[:-1], "For example"]

    table = (root / "docs/commands.md").read_text().split("\n## ")[0]
    commands = re.findall(r"^  (\w+)  ", text, re.MULTILINE)
    assert [command for command in commands if f"`{command}`" not in table] == []


def test_the_readmes_commands_print_what_it_shows(root, build, tmp_path, plain_build):
    (tmp_path / "build").symlink_to(build)
    (tmp_path / "traces").symlink_to(root / "traces")
    examples = re.findall(r"^\$ (.*)\n((?:[^$`].*\n)*)", (root / "README.md").read_text(), re.M)
    assert examples
    for command, shown in examples:
        result = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
        printed = result.stdout.splitlines()
        assert [line for line in shown.splitlines() if line not in [*printed, "  ..."]] == []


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
