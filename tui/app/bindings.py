"""Actions and their default keys. Key bars, help, the palette and config.toml derive from these."""

from typing import Any

from textual.binding import Binding
from textual.screen import Screen

from tui.app.session_state import PAGE_SIZE


def _bind_keys(action_id: str, keys: str, label: str, tooltip: str, action: str = "") -> Binding:
    # Only priority bindings run in input order. Otherwise ctrl+q could run before an earlier `g`.
    return Binding(keys, action or action_id, label, tooltip=tooltip, id=action_id, priority=True)


GOOD = _bind_keys("good", "g", "good", "more like this; it is queued", "rate('good')")
BAD = _bind_keys("bad", "b", "bad", "fewer like this", "rate('bad')")
NEUTRAL = _bind_keys("neutral", "n,space", "neutral", "skip without learning", "rate('neutral')")
REASONS = tuple(
    _bind_keys(
        f"reason_{reason}", key, reason, f"the last bad quote {tooltip}", f"set_reason('{reason}')"
    )
    for key, reason, tooltip in [
        ("1", "grammar", "was ungrammatical"),
        ("2", "sense", "made no sense"),
        ("3", "repeat", "was a repeat"),
        ("4", "dull", "was not interesting"),
    ]
)
PICK = _bind_keys("pick", "tab", "pick from many", "show a screenful, or one quote")
UNDO = _bind_keys("undo", "u", "undo", "revert the last action")
EDIT = _bind_keys("edit", "e", "edit", "change the text")
REROLL = _bind_keys("reroll", "r", "re-roll", "replace one sentence, keep the rest")
KEEP = _bind_keys("keep", "k", "keep", "keep one sentence, drop the rest")
DROP = _bind_keys("drop", "d", "drop", "remove one sentence")
ENDINGS = _bind_keys("endings", "f", "endings", "choose another ending", "suggest('ending')")
OPENINGS = _bind_keys("openings", "v", "openings", "choose another opening", "suggest('opening')")
APPEND = _bind_keys("append", "a", "add", "add a following sentence")
HUMOR = _bind_keys("humor", "j", "humor", "none, mild, or strong with guests")
STEER = _bind_keys("steer", "slash", "steer", "set the start, subject, style or length")
UNSTEER = _bind_keys("unsteer", "escape", "clear steering", "also cancels a running request")
PIECES = _bind_keys("pieces", "p", "pieces", "show its sources, and why it won")
HISTORY = _bind_keys("history", "h", "history", "search and change past ratings")
LIBRARY = _bind_keys("library", "l", "library", "manage the good quotes and their queue")
OPEN = _bind_keys("open", "o", "open", "open another voice, or mix several")
STATS = _bind_keys("stats", "w", "stats", "show the progress and all weights")
IMAGE = _bind_keys("image", "i", "card", "save this quote as a PNG image")
SNAPSHOT = _bind_keys("snapshot", "s", "snapshot", "save this quote as a web page")
GALLERY = _bind_keys("gallery", "x", "gallery", "save the good quotes as a web page")
COPY = _bind_keys("copy", "c", "copy", "send this quote to the clipboard")
MODEL = _bind_keys("model", "m", "model", "install the language model")
THEME = _bind_keys("theme", "t", "theme", "choose the colours", "app.change_theme")
PALETTE = _bind_keys(
    "palette", "ctrl+p", "commands", "find an action by name", "app.command_palette"
)
HELP = _bind_keys("help", "question_mark", "all keys", "list every action")
QUIT = _bind_keys("quit", "q", "quit", "every rating is already saved", "app.quit")

FILTER = _bind_keys("filter", "tab", "filter", "cycle through the filters", "cycle_filter")
MARK = _bind_keys("mark", "space", "mark", "add the quote to the selection")
DELETE = _bind_keys("delete", "d,delete", "delete", "delete the quote permanently")
MOVE_UP = _bind_keys("move_up", "K,shift+up", "earlier", "post it earlier", "move_entry(-1)")
MOVE_DOWN = _bind_keys("move_down", "J,shift+down", "later", "post it later", "move_entry(1)")
MOVE_FIRST = _bind_keys("move_first", "N", "post next", "post it next", "move_first")

PICK_KEYS = tuple(
    _bind_keys(f"pick_{number}", str(number), "keep", "", f"toggle_keep({number - 1})")
    for number in range(1, PAGE_SIZE + 1)
)
NEXT_PAGE = _bind_keys(
    "next_page", "space,enter", "next page", "move on; kept quotes count as better than the rest"
)

RATINGS = (GOOD, BAD, NEUTRAL)
HELP_SECTIONS = frozendict(
    Rate=(*RATINGS, *REASONS, PICK, UNDO),
    Repair=(EDIT, REROLL, KEEP, DROP, ENDINGS, OPENINGS, APPEND),
    Voice=(HUMOR, OPEN, STEER, UNSTEER, PIECES, STATS),
    Save=(LIBRARY, HISTORY, IMAGE, SNAPSHOT, GALLERY, COPY),
    App=(MODEL, THEME, PALETTE, HELP, QUIT),
)
RATING_SCREEN_BINDINGS = [*section for section in HELP_SECTIONS.values()]
HISTORY_BINDINGS = [*RATINGS, EDIT, FILTER, UNDO, IMAGE, SNAPSHOT, COPY, HELP, QUIT]
LIBRARY_BINDINGS = [
    *(EDIT, IMAGE, DELETE, MOVE_UP, MOVE_DOWN, MARK, COPY, GALLERY, SNAPSHOT),
    *(MOVE_FIRST, FILTER, UNDO, HELP, QUIT),
]
PICK_BINDINGS = [*PICK_KEYS, NEXT_PAGE, PICK, HUMOR, UNDO, HELP, QUIT]
SCREEN_BINDINGS = (RATING_SCREEN_BINDINGS, PICK_BINDINGS, HISTORY_BINDINGS, LIBRARY_BINDINGS)
"""The bindings that config.toml can remap, by `Binding.id`. Keys are unique within a screen."""
RELOCATABLE_BINDINGS = (
    *(*REASONS, KEEP, DROP, ENDINGS, OPENINGS, APPEND, LIBRARY, OPEN, STATS, IMAGE, MODEL, HUMOR),
    *(FILTER, MARK, DELETE, MOVE_UP, MOVE_DOWN, MOVE_FIRST, PICK, NEXT_PAGE, *PICK_KEYS),
)
"""These move to a free key if config.toml assigns theirs to another action."""

SUSPEND = Binding("ctrl+z", "suspend_process", "suspend", tooltip="fg resumes", priority=True)
GLOBAL_BINDINGS = [Binding("ctrl+c,ctrl+q", QUIT.action, "quit", priority=True), SUSPEND]
BACK = Binding("escape", "back", "back", priority=True)


def get_key_name(screen: Screen[Any], binding: Binding) -> str:
    return get_key_names(screen, binding)[0]


def get_key_names(screen: Screen[Any], binding: Binding) -> list[str]:
    """Return the keys that run `binding.action` on `screen`, those of `binding` first."""
    # Widget bindings are excluded, because text fields have their own "copy" action.
    matches = [
        active.binding
        for active in screen.active_bindings.values()
        if active.node in (screen, screen.app) and active.binding.action == binding.action
    ]
    matches.sort(key=lambda match: match.id != binding.id)
    names = map(screen.app.get_key_display, matches)
    return [name.replace("^", "ctrl+").replace("⏎", "enter") for name in names]
