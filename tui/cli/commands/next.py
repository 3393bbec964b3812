"""`fast-markov next`: prints, posts or skips one quote of the queue."""

import os
import sys
from argparse import Namespace

from engine import OptionError, Quote, Voice, VoiceError
from tui.cli.output import format_count, format_flag, format_quote, print_notice
from tui.cli.voice_loader import open_voice, resolve_quality
lazy from tui.cli.posting_command import UnreadInputError, run_posting_command

_EXIT_EMPTY_QUEUE = 3
_GENERATION_ONLY_OPTIONS = (
    *("reply", "topic", "style", "fragment", "order"),
    *("humor", "guest", "opener"),
)


def run_command(arguments: Namespace) -> int:
    _check_options(arguments)
    with open_voice(arguments) as voice:
        if not (_skip_quote if arguments.skip else _post_quote)(voice, arguments):
            print_notice(_describe_empty_queue(voice, arguments.retry))
            return _EXIT_EMPTY_QUEUE
    return 0


def _check_options(arguments: Namespace) -> None:
    for name in _GENERATION_ONLY_OPTIONS:
        if not arguments.generate and (value := getattr(arguments, name)) is not None:
            raise OptionError(f"{format_flag(name)} has no effect without --generate.", name, value)
    for name in ("run", "generate", "retry"):
        if arguments.skip and (value := getattr(arguments, name)):
            message = f"{format_flag(name)} has no effect with --skip, which posts nothing."
            raise OptionError(message, name, value)


def _skip_quote(voice: Voice, arguments: Namespace) -> bool:
    if entry := voice.skip_next(dry_run=arguments.dry_run):
        if arguments.dry_run:
            print(format_quote(entry.quote, arguments))
        else:
            # Standard output may be piped to a posting tool.
            print_notice(f"Moved “{entry.text}” out of the queue of {voice.name}, unposted.")
    return bool(entry)


def _post_quote(voice: Voice, arguments: Namespace) -> bool:
    def print_quote(quote: Quote) -> None:
        try:
            # `dispatch` substitutes the null device for a stream that was closed at start-up.
            if sys.__stdout__ is None:
                raise BrokenPipeError
            print(format_quote(quote, arguments), flush=True)
        except BrokenPipeError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise VoiceError(
                "Standard output is closed. The quote is not marked as posted."
            ) from error

    def pass_quote(quote: Quote) -> None:
        run_posting_command(arguments.run, format_quote(quote, arguments, is_piped=True))

    if arguments.generate:
        resolve_quality(voice, 1)
    _report_withheld_quotes(voice, arguments.retry)
    publish = None if arguments.dry_run else pass_quote if arguments.run else print_quote
    try:
        quote = voice.post_next(publish, generate=arguments.generate, retry=arguments.retry)
    except InterruptedError as error:
        message = f"{error}, so the quote may have been posted. It is not posted again by itself."
        raise VoiceError(message) from error
    except UnreadInputError:
        # This is the watchdog process, in which `post_next` has just deleted the attempt.
        os._exit(0)
    if quote and arguments.dry_run:
        print(format_quote(quote, arguments))
    return bool(quote)


def _report_withheld_quotes(voice: Voice, is_retry: bool) -> None:
    command = voice.format_command("next")
    for entry in voice.list_held():
        print_notice(
            f"Held back rating {entry.id} of {voice.name}: it has a contact detail or a mention. "
            f"Edit it in the library, or post it as it is with: {command} --keep-contacts"
        )
    for quote in () if is_retry else voice.good_quotes(voice.list_interrupted()):
        print_notice(
            f"Skipped “{quote.text}”: an earlier attempt may have posted it. To post it again, add "
            f"--retry. To mark it as posted, run without --run: {command} --retry"
        )


def _describe_empty_queue(voice: Voice, is_retry: bool) -> str:
    if is_retry:
        return f"The queue of {voice.name} has no interrupted post to retry."
    if not (count := sum(entry.is_queued for entry in voice.list_library())):
        return (
            f"The queue of {voice.name} is empty. Add --generate, or rate more quotes good with: "
            f"{voice.format_command()}"
        )
    return (
        f"Skipped {format_count(count, 'queued quote')} of {voice.name}: each violates a ban or "
        "another constraint, is held back, was interrupted, or is being posted by another process."
    )
