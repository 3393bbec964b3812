"""`fast-markov model install|status|remove`."""

from argparse import Namespace

from engine import get_model_status, remove_model, sanitize_text
from tui.cli.voice_loader import install_with_progress


def run_command(arguments: Namespace) -> None:
    if arguments.action == "remove":
        print("Removed the language model." if remove_model() else "No model is installed.")
        return
    if arguments.action == "install":
        install_with_progress()
    status = get_model_status()
    if status.is_installed:
        print(sanitize_text(f"The language model is installed in {status.directory}"))
    else:
        print(
            "The language model is not installed. fast-markov model install downloads "
            + sanitize_text(f"{status.download_bytes / 1e6:.0f} MB into {status.directory.parent}")
        )
