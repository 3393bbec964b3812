"""The posts of all voices, so that two copies of a database never post the same quote."""

from collections.abc import Mapping

from engine.common.paths import get_data_directory
from engine.storage.repository import RatingRepository


class PostLog(RatingRepository):
    """A database in the data directory, of which only the table `posts` is used."""

    def __init__(self) -> None:
        directory = get_data_directory()
        super().__init__(
            directory / "posts.db", lambda: directory.mkdir(0o700, parents=True, exist_ok=True)
        )
        self._posts: Mapping[str, str] = {}

    def read_posts(self) -> Mapping[str, str]:
        """Return the current time of posting by digest."""
        if self.has_changed():
            self._posts = self.load().posts
        return self._posts
