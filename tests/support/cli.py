"""A git repository in which the real `l10n` command runs, with a home folder of its own."""

import json
import os
import pty
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path

from tests.support.api import Project, ok
from tests.support.exchange import as_json

COMMAND = Path(sys.executable).with_name("l10n")


class Repo:
    def __init__(self, folder, api=None, files=None):
        self.root, self.home, self.api = folder / "app", folder / "home", api
        self.root.mkdir(parents=True)
        self.home.mkdir()
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.home), "PYTHONUTF8": "1"}
        if api:
            self.environment |= settings_of(api)
        self.git("init", "-q")
        self.write(files or {})

    def write(self, files):
        """Each is bytes, text, or data to write as JSON."""
        for path, content in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(content.encode() if isinstance(content, str) else as_json(content))

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def data(self, path):
        return json.loads(self.read(path))

    def git(self, *arguments):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
        done = subprocess.run(command, cwd=self.root, env=self.environment, capture_output=True, check=True)
        return done.stdout.decode(errors="replace")

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Test")

    def changes(self):
        return self.git("status", "--porcelain", "-uall").splitlines()

    def changed_lines(self):
        lines = self.git("diff", "-U0").splitlines()
        return [line for line in lines if line.startswith(("+", "-")) and not line.startswith(("+++", "---"))]

    def run(self, *arguments, code=0, folder=".", typed="", **settings):
        """Checks the exit code. A setting that is None is taken out of the environment."""
        environment = {name: value for name, value in (self.environment | settings).items() if value is not None}
        done = subprocess.run(
            [COMMAND, *arguments],
            cwd=self.root / folder,
            env=environment,
            input=typed,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
        )
        assert (done.returncode, "Traceback" in done.stderr) == (code, False), done.stdout + done.stderr
        assert "\x1b" not in done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def on_terminal(self, *arguments, typed=""):
        """The exit code, and all that the terminal was sent."""
        ours, theirs = pty.openpty()
        process = subprocess.Popen(
            [COMMAND, *arguments], cwd=self.root, env=self.environment, stdin=theirs, stdout=theirs, stderr=theirs
        )
        os.close(theirs)
        os.write(ours, typed.encode())
        shown = b""
        with suppress(OSError):
            while piece := os.read(ours, 4096):
                shown += piece
        os.close(ours)
        return process.wait(60), shown.decode()

    @property
    def config(self):
        return tomllib.loads(self.read("l10n.toml"))

    @property
    def project(self):
        return Project(self.api, ok(self.api.get(f"/v1/projects/{self.config['project']}")))

    def link(self, source, translations, locales, file_format="json"):
        """Makes a project and an l10n.toml, more quickly than `l10n init`."""
        config = f'project = "{self.api.new_project().id}"\nlocales = {json.dumps(locales)}\n[[files]]\n'
        self.write({"l10n.toml": f'{config}{source = }\n{translations = }\nformat = "{file_format}"\n'})

    def edit_config(self, old, new):
        assert old in self.read("l10n.toml")
        self.write({"l10n.toml": self.read("l10n.toml").replace(old, new, 1)})

    def translate(self, key, locale, value):
        return ok(self.api.translate(self.project.key_ids()[key], locale, value))

    def stored(self, locale):
        """The server's state and text of each translated key."""
        strings = self.api.pages(f"{self.project.url}/strings", "strings", locale=locale)
        return {
            string["path"]: (found["state"], found["forms"] or found["text"])
            for string in strings
            if (found := string["translation"])["state"] != "untranslated"
        }


def settings_of(api):
    return {"L10N_URL": str(api.base_url), "L10N_TENANT": api.tenant_id, "L10N_API_KEY": api.api_key}
