"""The workspace and its members."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace


class Team(Struct, kw_only=True):
    id: str
    name: str
    domain: str
    email_domain: str


class Profile(Struct, kw_only=True, omit_defaults=True):
    real_name: str
    first_name: str
    last_name: str
    display_name: str = ""
    title: str = ""
    phone: str = ""
    pronouns: str = ""
    status_text: str = ""
    status_emoji: str = ""
    status_expiration: int = 0
    email: str | None = None
    start_date: str | None = None
    bot_id: str | None = None
    api_app_id: str | None = None

    def as_of(self, now: int) -> Self:
        """The profile without a status that has expired."""
        expired = 0 < self.status_expiration <= now
        return replace(self, status_text="", status_emoji="", status_expiration=0) if expired else self


class User(Struct, kw_only=True):
    id: str
    name: str
    profile: Profile
    tz: str
    updated: int
    deleted: bool = False
    is_bot: bool = False
    is_admin: bool = False
    is_owner: bool = False
