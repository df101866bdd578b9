import hashlib
from pathlib import Path

from l10n_cli import replies
from l10n_cli.checkout import Checkout
from l10n_cli.credentials import UUID
from l10n_cli.errors import ClientError
from l10n_cli.storage import write_atomically
from l10n_cli.terminal import counted


def _all(checkout: Checkout) -> list[replies.Release]:
    return list(checkout.connection.pages(f"{checkout.project.url}/releases", "releases"))


def _lookup(checkout: Checkout, given: str) -> replies.Release:
    if given == "latest":
        if not (live := [release for release in _all(checkout) if not release["withdrawn"]]):
            raise ClientError("The project has no release. Make one with `l10n release create`.", "not_found")
        return live[-1]
    if not UUID.fullmatch(given):
        raise ClientError('Name a release by its id, which `l10n release list` shows, or as "latest".')
    release: replies.Release = checkout.connection.ask("GET", f"/v1/releases/{given}")
    if release["project_id"] != checkout.project.id:
        raise ClientError("This release belongs to another project.", "not_found")
    return release


def find_release(checkout: Checkout, given: str) -> replies.Release:
    if (release := _lookup(checkout, given))["withdrawn"]:
        raise ClientError("This release has been withdrawn. `l10n release list` shows the others.", "release_withdrawn")
    return release


def create(checkout: Checkout, layout: str, fallback: str) -> None:
    body = {"layout": layout, "fallback": fallback}
    release: replies.Release = checkout.connection.ask("POST", f"{checkout.project.url}/releases", body=body)
    terminal = checkout.terminal
    terminal.say(f"Created release {release['id']}, with SHA-256 {release['sha256']}.")
    if counts := sorted(release["strings"].items()):
        rows = [(tag, f"{n['approved']:,}", f"{n['last_approved']:,}", f"{n['fell_back']:,}") for tag, n in counts]
        terminal.table([("Locale", "Approved", "Approved earlier", "Source text"), *rows])
    else:
        terminal.note("It is empty, as no translation is approved yet.")
    terminal.result(release)


def show_all(checkout: Checkout) -> None:
    releases = _all(checkout)
    rows = [
        (
            release["id"],
            release["created_at"][:16].replace("T", " "),
            "withdrawn" if release["withdrawn"] else "available",
            ", ".join(release["locales"]),
        )
        for release in releases
    ]
    checkout.terminal.table([("Release", "Created (UTC)", "Status", "Locales"), *rows], left=4)
    checkout.terminal.result({"releases": releases})


def download(checkout: Checkout, given: str, output: Path | None) -> None:
    """The zip is saved whole. Nothing is unpacked, so no name in it decides where anything is written."""
    release = find_release(checkout, given)
    if not UUID.fullmatch(release["id"]):
        raise checkout.connection.not_ours("a release without a valid id")
    content = checkout.connection.send("GET", f"/v1/releases/{release['id']}/bundle.zip").content
    if hashlib.sha256(content).hexdigest() != release["sha256"]:
        raise ClientError("The download does not have the release's SHA-256, so it was not saved.", "checksum_mismatch")
    output = output or Path()
    path = output / f"{release['id']}.zip" if output.is_dir() else output
    save_download(path, content)
    checkout.terminal.say(f"Saved {path}: {counted(len(content), 'byte')}, and its SHA-256 is the release's.")
    checkout.terminal.result({"path": str(path), "release": release})


def save_download(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():
        raise ClientError(f"{path} is not a regular file. Choose another --output.", "unsafe_path")
    write_atomically(path, content)


def withdraw(checkout: Checkout, given: str, *, yes: bool) -> None:
    release, terminal = find_release(checkout, given), checkout.terminal
    if not (yes or (terminal.can_ask and terminal.confirm(f"End downloads of {release['id']} for good?"))):
        raise ClientError("Nothing was withdrawn. It cannot be undone, so it needs --yes.", "declined")
    terminal.result(checkout.connection.ask("POST", f"/v1/releases/{release['id']}/withdraw"))
    terminal.say(f"Withdrew release {release['id']}.")
