"""The command tree, and what a failure looks like: one line, and an exit code."""

import sys

import typer

from blobfish.cli import account, runs, server
from blobfish.contracts.problems import Problem
from blobfish.infra.settings import CannotStart
from blobfish.sdk import ApiError, BlobfishError, CredentialsError

FAILED, WRONG_USAGE = 1, 2

app = typer.Typer(
    help="Stateful, seeded, resettable twins of the services that your agent uses.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
twin = typer.Typer(help="Browse the twins.", no_args_is_help=True)

app.command()(server.up)
app.command()(server.service)
app.command()(account.login)
app.command()(account.key)
twin.command()(account.login)
twin.command()(account.catalog)
app.add_typer(twin, name="twin")
app.add_typer(runs.app, name="twin-runs")
app.add_typer(server.admin, name="admin")


def main() -> None:
    try:
        app(prog_name="blobfish")
    except UnicodeEncodeError:
        print("blobfish: An argument or the terminal is not UTF-8. Check the text and the locale.", file=sys.stderr)
        sys.exit(WRONG_USAGE)
    except (BlobfishError, CannotStart, Problem) as error:
        is_refused = isinstance(error, ApiError) and error.status == 401
        print(f"blobfish: {error}{' Run `blobfish login`.' if is_refused else ''}", file=sys.stderr)
        sys.exit(WRONG_USAGE if is_refused or isinstance(error, CredentialsError) else FAILED)
