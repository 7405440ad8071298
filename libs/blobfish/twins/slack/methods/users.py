"""Finding people."""

from typing import Annotated

from msgspec import Struct

from blobfish.twinkit import Call, Field, doc
from blobfish.twins.slack.access import find_user
from blobfish.twins.slack.dialect import Methods
from blobfish.twins.slack.entities import users
from blobfish.twins.slack.errors import Json, error, quoted
from blobfish.twins.slack.paging import MAX_LIMIT, Paged, continued, page_of
from blobfish.twins.slack.views import show_user

api = Methods()

IncludeLocale = Annotated[bool, doc("Add each user's `locale`.")]


class Listing(Paged, kw_only=True):
    include_locale: IncludeLocale = False


class Info(Struct):
    user: Annotated[str, doc("The user's id.")]
    include_locale: IncludeLocale = False


class LookupByEmail(Struct):
    email: Annotated[str, doc("The user's email address.")]


@api.read("users.list", ignores=["team_id"])
def list_users(call: Call, params: Listing) -> Json:
    """List everyone in the workspace, including bots (`is_bot`) and deactivated accounts (`deleted`)."""
    found, cursor = page_of(call[users], params, default=MAX_LIMIT)
    shown = [show_user(call, user, include_locale=params.include_locale) for user in found]
    return continued({"members": shown, "cache_ts": call.timestamp}, cursor)


@api.read("users.info")
def info(call: Call, params: Info) -> Json:
    """Get a user: name, email, title, time zone and status."""
    return {"user": show_user(call, find_user(call, params.user), include_locale=params.include_locale)}


@api.read("users.lookupByEmail")
def lookup_by_email(call: Call, params: LookupByEmail) -> Json:
    """Find an active user by email address."""
    user = call[users].first(Field("profile.email").eq(params.email.lower()) & Field("deleted").eq(False))
    if user is None:
        raise error("users_not_found", f"no active user has the email address {quoted(params.email)}")
    return {"user": show_user(call, user)}
