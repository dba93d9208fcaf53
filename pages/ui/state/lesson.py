"""The lesson in progress, and how much of its page it lets a visitor see."""

from ndcore.scenes.lessons import LESSONS, Lesson
from pages.ui.state.desk import desk
from pages.ui.state.settings import settings


def unanswered() -> Lesson | None:
    """The lesson whose question waits for an answer."""
    number = settings().lesson
    return None if number in desk().guesses else LESSONS.get(number)


def bare() -> bool:
    """Whether a page shows its main picture alone: on a projector, or while it would give an answer away."""
    return settings().present or unanswered() is not None
