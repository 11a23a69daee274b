import inspect
import re
import shlex
from pathlib import Path

import click
import pytest
from speech_samples import write_interview

import vowelscope
from vowelscope.cli import main

CHECKOUT = Path(__file__).parents[1]
DOCUMENTS = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def blocks(document, language):
    return re.findall(rf"```{language}\n(.*?)```", document.read_text("utf-8"), re.DOTALL)


def commands(document):
    lines = [shlex.split(line, comments=True) for block in blocks(document, "sh") for line in block.splitlines()]
    return [words[1:] for words in lines if len(words) > 1 and words[0] == "vowelscope"]


def test_the_references_examples_run(tmp_path, monkeypatch, run):
    write_interview(tmp_path, "visit")
    monkeypatch.chdir(tmp_path)
    reference, names = CHECKOUT / "docs" / "reference.md", {}
    assert {run(*arguments).exit_code for arguments in commands(reference)} == {0}
    for block in blocks(reference, "python"):
        exec(block, names)
    assert "Door slams" in names["html"]


def test_a_notebook_can_show_each_public_functions_signature():
    functions = filter(inspect.isfunction, (getattr(vowelscope, name) for name in vowelscope.__all__))
    parameters = {function.__name__: list(inspect.signature(function).parameters) for function in functions}
    assert parameters["analyze"][:2] == ["audio", "transcript"]


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda path: path.name)
def test_commands_parse_and_links_lead_somewhere(document):
    for name, *arguments in commands(document):
        assert isinstance(main.commands[name].make_context(name, arguments), click.Context)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", document.read_text("utf-8")):
        assert (document.parent / target).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (document.parent / target).read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]
