"""The source's class in Python, which two tools read."""

from generators.source import BOARD, CLASS, CONSTRUCTOR, SOUND
from generators.syntax import indent


def docstring(member, depth):
    lines = [member.summary, ""]
    for name, meaning in (member.parameters or {}).items():
        lines.append(f":param {name}: {meaning}")
    if member.returns:
        lines.append(f":returns: {member.returns}")
    return indent('"""' + "\n".join(lines) + '\n"""', 4 * depth)


MODULE = f"""class Ferry:
{docstring(CLASS, 1)}

    def __init__(self, seats: int):
{docstring(CONSTRUCTOR, 2)}

    def board(self, adults: int, children: int = 0) -> int:
{docstring(BOARD, 2)}

    def sound(self) -> None:
{docstring(SOUND, 2)}
"""
