"""The keymap in config.toml, which the app never writes, and the theme name in last-theme."""

import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path
from textual.binding import Binding, Keymap
from textual.keys import Keys, key_to_character

from engine import OptionError, WriteError, write_atomically
from tui.app import bindings

_MODIFIERS = {"ctrl", "alt", "shift", "super"}
_NAMED_KEYS = {key.value for key in Keys}
_FUNCTION_KEYS = [f"f{number}" for number in range(1, 25)]


def _get_config_path(file_name: str) -> Path:
    return user_config_path("fast-markov", appauthor=False) / file_name


def load_keymap() -> Keymap:
    """Return the keys that config.toml assigns, by action id.

    Raises:
        OptionError: The file is unreadable or invalid.
    """
    path = _get_config_path("config.toml")
    try:
        return _parse_keymap(tomllib.loads(path.read_text("utf-8-sig")))
    except FileNotFoundError, NotADirectoryError:
        return {}
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise OptionError(
            f"{path}: {cause}. Correct the file, or remove it to use the default keys.",
            "keys",
            path,
        ) from error


def _parse_keymap(config: dict[str, object]) -> Keymap:
    keymap = config.pop("keys", {})
    if config:
        raise ValueError(f"“{next(iter(config))}” is not a setting; there is only a [keys] table")
    if not isinstance(keymap, dict):
        raise ValueError('[keys] must be a table, with lines such as good = "j"')
    action_ids = {
        str(binding.id): None for screen in bindings.SCREEN_BINDINGS for binding in screen
    }
    for action_id, keys in keymap.items():
        if action_id not in action_ids:
            raise ValueError(f"“{action_id}” is not an action; they are {', '.join(action_ids)}")
        if not isinstance(keys, str) or not all(map(_is_valid_key, keys.split(","))):
            raise ValueError(f'{action_id} = {keys!r} is not a key such as "j", "f2" or "ctrl+g,+"')
    for binding in bindings.RELOCATABLE_BINDINGS:
        if binding.id not in keymap and (keys := _find_free_keys(binding, keymap)) != binding.key:
            keymap[binding.id] = keys
    for screen in bindings.SCREEN_BINDINGS:
        _check_key_conflicts([*bindings.GLOBAL_BINDINGS, *_apply_keymap(screen, keymap)])
    return keymap


def _apply_keymap(defaults: Iterable[Binding], keymap: Keymap) -> Iterable[Binding]:
    """Return one binding for each key, with Textual's key names."""
    return Binding.make_bindings(
        binding.with_key(keymap.get(str(binding.id), binding.key)) for binding in defaults
    )


def _find_free_keys(binding: Binding, keymap: Keymap) -> str:
    """Return the default keys of `binding` that are still free, or else one fallback key."""
    screens = (screen for screen in bindings.SCREEN_BINDINGS if binding in screen)
    others = (other for screen in screens for other in screen if other is not binding)
    used_keys = {other.key for other in _apply_keymap(others, keymap)}
    default_keys = binding.key.split(",")
    fallback_keys = [key.upper() for key in default_keys if len(key) == 1] + _FUNCTION_KEYS
    return ",".join(key for key in default_keys if key not in used_keys) or next(
        (key for key in fallback_keys if key not in used_keys), binding.key
    )


def _is_valid_key(name: str) -> bool:
    name = name.strip()
    *modifiers, key = name.split("+")
    is_known = key in _NAMED_KEYS or key_to_character(key) is not None
    return len(name) == 1 or (is_known and key == key.lower() and _MODIFIERS.issuperset(modifiers))


def _check_key_conflicts(all_bindings: Iterable[Binding]) -> None:
    bindings_by_key: dict[str, Binding] = {}
    for binding in Binding.make_bindings(all_bindings):
        first = bindings_by_key.setdefault(binding.key, binding)
        if first.action != binding.action:
            first_name = first.id or first.description
            raise ValueError(f"“{binding.key}” is the key for both {first_name} and {binding.id}")


def load_theme() -> str | None:
    try:
        return _get_config_path("last-theme").read_text("utf-8", errors="ignore").strip()
    except OSError:
        return None


def save_theme(name: str) -> None:
    path = _get_config_path("last-theme")
    # The write reports a directory that could not be created.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        write_atomically(path, f"{name}\n")
    except WriteError as error:
        raise WriteError(f"The theme lasts for this run only. {error}", path) from error
