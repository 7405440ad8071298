"""Signing in, and what can be seen without an environment."""

import sys
from typing import Annotated

import typer

from blobfish.cli.output import AsJson, print_json, print_table
from blobfish.contracts import api
from blobfish.sdk import ApiError, Blobfish, NoCredential, credentials


def login(
    api_key: Annotated[str | None, typer.Option(help="A key to verify and save.")] = None,
    email: Annotated[str | None, typer.Option(help="Open a new account, if no working key is at hand.")] = None,
    base_url: Annotated[str | None, typer.Option(help="The server.", show_default="BLOBFISH_BASE_URL")] = None,
    as_json: AsJson = False,
) -> None:
    """Verify an API key, or mint one, and save it in ~/.blobfish/credentials.json."""
    with Blobfish(base_url, api_key) as client:
        url, secret = client.base_url, client.api_key
        known = _verify(client) if secret else None
    if known is None or secret is None:
        with Blobfish(url, anonymous=True) as client:
            known = minted = client.keys.create("cli", email or _ask_for_email())
        secret = minted.api_key
    credentials.save(url, secret)
    if as_json:
        print_json({"base_url": url, "account_id": known.account_id, "key_id": known.key_id})
    else:
        print(f"Signed in to {url} as {known.account_id}. The key is in {credentials.path()}.")


def key() -> None:
    """Print the API key in use, as in: export BLOBFISH_API_KEY=$(blobfish key)"""
    url = credentials.base_url()
    if (secret := credentials.api_key(url)) is None:
        raise NoCredential(f"No API key for {url}. Run `blobfish login`.")
    print(secret)


def catalog(as_json: AsJson = False) -> None:
    """List the twins that the server can mount."""
    with Blobfish() as client:
        twins = client.twins.catalog()
    if as_json:
        print_json(api.Catalog(twins))
    else:
        rows = [(twin.key, twin.name, twin.operations, "yes" if twin.mounted else "no", twin.about) for twin in twins]
        print_table([("KEY", "NAME", "OPERATIONS", "MOUNTED", "ABOUT"), *rows])


def _verify(client: Blobfish) -> api.Key | None:
    """None for a saved key that has stopped working. One that the user just gave is an error instead."""
    try:
        return client.keys.current()
    except ApiError as error:
        if error.status == 401 and client.api_key == credentials.saved_key(client.base_url):
            return None
        raise


def _ask_for_email() -> str:
    print("Email: ", end="", file=sys.stderr, flush=True)
    if email := sys.stdin.readline().strip():
        return email
    raise NoCredential("Pass --api-key to use a key, or --email to mint one.")
