"""`fast-markov guests`."""

from argparse import Namespace

from engine import list_guests
from tui.cli.output import format_json_line


def run_command(arguments: Namespace) -> None:
    guests = list_guests()
    if arguments.json:
        print(format_json_line([guest._asdict() for guest in guests]))
        return
    width = max(len(guest.name) for guest in guests)
    for name, description in guests:
        print(f"{name:<{width}}  {description}")
