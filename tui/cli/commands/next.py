"""`fast-markov next`: prints or posts one quote of the queue."""

import os
from argparse import Namespace

from engine import OptionError, Quote, Voice
from tui.cli.output import format_count, format_flag, format_quote, print_notice
from tui.cli.posting_command import UnreadInputError, run_posting_command
from tui.cli.voice_loader import open_voice, resolve_quality

_EXIT_EMPTY_QUEUE = 3
_GENERATION_ONLY_OPTIONS = ("reply", "topic", "style", "fragment", "order")


def run_command(arguments: Namespace) -> int:
    def print_quote(quote: Quote) -> None:
        print(format_quote(quote, arguments), flush=True)

    def pipe_quote(quote: Quote) -> None:
        run_posting_command(arguments.run, format_quote(quote, arguments, is_piped=True) + "\n")

    for name in _GENERATION_ONLY_OPTIONS:
        if not arguments.generate and (value := getattr(arguments, name)) is not None:
            raise OptionError(f"{format_flag(name)} has no effect without --generate.", name, value)
    publish = None if arguments.dry_run else pipe_quote if arguments.run else print_quote
    with open_voice(arguments) as voice:
        if arguments.generate:
            resolve_quality(voice, 1)
        if not arguments.retry:
            _report_interrupted_posts(voice)
        try:
            quote = voice.post_next(publish, generate=arguments.generate, retry=arguments.retry)
        except UnreadInputError:
            # This is the watchdog process, in which `post_next` has just deleted the attempt.
            os._exit(0)
        if not quote:
            queue_length = sum(entry.is_queued for entry in voice.list_library())
            print_notice(_describe_empty_queue(queue_length, arguments.retry))
            return _EXIT_EMPTY_QUEUE
    if arguments.dry_run:
        print_quote(quote)
    return 0


def _report_interrupted_posts(voice: Voice) -> None:
    for quote in voice.good_quotes(voice.list_interrupted()):
        print_notice(
            f"Skipped “{quote.text}”: an earlier run ended while posting it. If it was not "
            "posted, add --retry. If it was, use --retry without --run to mark it."
        )


def _describe_empty_queue(skipped_count: int, is_retry: bool) -> str:
    if is_retry:
        return "There is no interrupted post to retry."
    if not skipped_count:
        return "The queue is empty. Rate more quotes good, or add --generate."
    return (
        f"Skipped {format_count(skipped_count, 'queued quote')}: each violates a ban or another "
        "constraint, was interrupted, or is being posted by another process."
    )
