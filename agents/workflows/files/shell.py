"""Turns a script's expressions into variables, each quoted as its place needs.

No value is ever part of a script. Quoting is followed only so that a variable gives one whole
word, and to refuse the places where a program would take that word for code.
"""

import re
from dataclasses import dataclass, field

from agents.workflows.files.expressions import EXPRESSION, variable_of
from agents.workflows.files.interpreters import takes_as_code
from agents.workflows.files.mistypes import CURLY_QUOTE, ODD_SPACE, RETYPE_SPACE, STRAIGHTEN

_SPELLINGS = {"": '"${%s}"', "$(": '"${%s}"', "(": '"${%s}"', '"': "${%s}", "'": "'\"${%s}\"'"}
_CLOSERS = {"$((": "))", "((": "))", "$(": ")", "(": ")", "${": "}", "$[": "]", "$'": "'"}
_CLOSERS |= {"`": "`", '"': '"', "'": "'"}
_IN_QUOTES = ("$((", "$(", "${", "$[", "`")
_OPENERS = {'"': _IN_QUOTES, "<<": _IN_QUOTES, "'": (), "$'": (), "`": (), "<<'": ()}
_HEREDOC = re.compile(r"<<(-?)[ \t]*((?:[^\s;&|<>()'\"]|'[^'\n]*'|\"[^\"\n]*\")+)")
_CASE = re.compile(r"\b(?:case(?=\s)|esac\b)")
_DEEPEST = 16
_PLACES = {"`": "backticks", "<<'": "a here-document with a quoted marker", "${": "${…}"}
_PLACES |= {"$'": "$'…'", "$((": "arithmetic", "((": "arithmetic", "$[": "arithmetic"}


class Misplaced(Exception):
    def __init__(self, cause: str, *, at: str) -> None:
        super().__init__(cause)
        self.at = at


@dataclass
class _Frame:
    opener: str
    command_start: int  # where the latest command inside it starts
    open_cases: int = 0
    heredocs: list[tuple[re.Match[str], int]] = field(default_factory=list)  # that are to come


def with_variables(script: str) -> str:
    return _Scanner(script).rewritten()


class _Scanner:
    def __init__(self, script: str, *, opener: str = "", depth: int = 0) -> None:
        self.depth = depth  # of a here-document
        self.script = script
        self.at = 0
        self.frames = [_Frame(opener, 0)]
        self.pieces: list[str] = []

    def rewritten(self) -> str:
        while self.at < len(self.script):
            if expression := EXPRESSION.match(self.script, self.at):
                self.pieces.append("${{" if expression["escape"] else self._variable(expression))
                self.at = expression.end()
            else:
                self._step()
        return "".join(self.pieces)

    def _step(self) -> None:
        if self.depth + len(self.frames) > _DEEPEST:
            raise Misplaced("This command is nested too deeply, or a bracket is left open.", at="")
        frame = self.frames[-1]
        closer = _CLOSERS.get(frame.opener)
        openers = _OPENERS.get(frame.opener, tuple(_CLOSERS))
        if self._sees(")") and frame.open_cases:  # ends a pattern
            self._copy(1)
            frame.command_start = self.at
        elif self._sees("\\") and frame.opener not in ("'", "<<'"):
            if escaped := EXPRESSION.match(self.script, self.at + 1):
                raise Misplaced("To keep ${{ as text, write $${{.", at=escaped[0])
            self._copy(2)
        elif closer and self._sees(closer):
            self.frames.pop()
            self._copy(len(closer))
        elif opener := next(filter(self._sees, openers), None):
            self._copy(len(opener))
            self.frames.append(_Frame(opener, self.at))
        elif frame.opener in ("", "$(", "("):
            self._step_in_command(frame)
        else:
            self._copy(1)

    def _step_in_command(self, frame: _Frame) -> None:
        character, before = self.script[self.at], self.script[self.at - 1 : self.at]
        if re.match(CURLY_QUOTE, character):
            raise Misplaced(STRAIGHTEN, at=character)
        if re.match(ODD_SPACE, character):
            raise Misplaced(RETYPE_SPACE, at=character)
        if (keyword := _CASE.match(self.script, self.at)) and not self._command(frame).strip():
            frame.open_cases += 1 if keyword[0] == "case" else -1
        if character == "#" and before in " \t\n;&|(":
            self._copy(self._line_end(self.at) - self.at)
        elif self._sees("<<<"):
            self._copy(3)
        elif heredoc := _HEREDOC.match(self.script, self.at):
            frame.heredocs.append((heredoc, frame.command_start))
            self._copy(len(heredoc[0]))
        else:
            self._copy(1)
            while character == "\n" and frame.heredocs:
                self._read_heredoc(*frame.heredocs.pop(0))
            if character in "\n;" or (character in "&|" and before not in "<>"):
                frame.command_start = self.at

    def _read_heredoc(self, heredoc: re.Match[str], command_start: int) -> None:
        marker = re.sub(r"['\"\\]", "", heredoc[2])
        tabs = r"\t*" if heredoc[1] else ""
        last = re.compile(rf"^{tabs}{re.escape(marker)}$", re.M).search(self.script, self.at)
        body = self.script[self.at : last.start() if last else None]
        for expression in EXPRESSION.finditer(body):
            if not expression["escape"]:
                self._check_place(expression, frames=self.frames[:-1], end=heredoc.end())
                command = self.script[command_start : heredoc.start()]
                self._refuse_code(expression, before=f"{command} <<", end=heredoc.end())
        opener, depth = "<<" if marker == heredoc[2] else "<<'", self.depth + len(self.frames)
        self.pieces.append(_Scanner(body, opener=opener, depth=depth).rewritten())
        self.at += len(body)
        self._copy(len(last[0]) if last else 0)

    def _variable(self, expression: re.Match[str]) -> str:
        self._check_place(expression, frames=self.frames, end=expression.end())
        return _SPELLINGS.get(self.frames[-1].opener, "${%s}") % variable_of(expression)

    def _check_place(self, expression: re.Match[str], *, frames: list[_Frame], end: int) -> None:
        for frame in frames:
            if place := _PLACES.get(frame.opener):
                raise Misplaced(
                    f"{expression[0]} cannot be used in {place}. Pass it as an argument, "
                    f'or read the variable "${variable_of(expression)}".',
                    at=expression[0],
                )
            if frame.opener in ("", "$(", "("):
                self._refuse_code(expression, before=self._command(frame), end=end)

    def _refuse_code(self, expression: re.Match[str], *, before: str, end: int) -> None:
        if takes_as_code(before=before, after=self.script[end : self._line_end(end)]):
            raise Misplaced(
                f"Here the value of {expression[0]} would be run as code. Pass it as an argument, "
                f"or let the code read the environment variable {variable_of(expression)}.",
                at=expression[0],
            )

    def _command(self, frame: _Frame) -> str:
        return self.script[frame.command_start : self.at]

    def _sees(self, text: str) -> bool:
        return self.script.startswith(text, self.at)

    def _line_end(self, start: int) -> int:
        end = self.script.find("\n", start)
        return len(self.script) if end < 0 else end

    def _copy(self, count: int) -> None:
        self.pieces.append(self.script[self.at : self.at + count])
        self.at += count
