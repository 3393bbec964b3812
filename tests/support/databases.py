"""Fills and reads a voice directory's ratings database."""

import shutil
import sqlite3
from contextlib import closing

from engine import Voice
from engine.storage.repository import RatingRepository
from tests.support.processes import ROOT
from tests.support.ratings import make_quote


def copy_released_voice(directory, database_format=1):
    return shutil.copytree(ROOT / "tests" / "fixtures" / f"format-{database_format}", directory)


def add_good_quotes(directory, *texts):
    with Voice.open(directory) as voice:
        for text in texts:
            voice.rate(make_quote(text), "good")


def read_choices(directory):
    """Return the texts of each choice, starting with the chosen one."""
    with closing(RatingRepository(directory / "ratings.db")) as repository:
        choices = repository.load().choices
    return [[quote.text for quote in (each.chosen, *each.rejected)] for each in choices]


def read_format(directory):
    with closing(sqlite3.connect(directory / "ratings.db")) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def read_library(directory):
    with Voice.open(directory) as voice:
        return [entry.text for entry in voice.list_library()]
