import re
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

from tests.support.api import ok
from tests.support.stack import Stack

ROOT = Path(__file__).resolve().parents[2]


def uv(*arguments):
    subprocess.run([Path(sys.executable).with_name("uv"), "--quiet", *arguments], cwd=ROOT, check=True)


def test_an_installed_wheel_runs_the_whole_stack_without_the_checkout_or_the_development_packages(tmp_path):
    python = tmp_path / "venv" / "bin" / "python"
    uv("build", "--wheel", "--out-dir", tmp_path / "dist")
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    [wheel] = (tmp_path / "dist").glob("*.whl")
    uv("pip", "install", "--python", python, "--compile-bytecode", "--constraint", "requirements.lock", wheel)
    for command in "l10n", "l10n-admin":
        subprocess.run([python.with_name(command), "--help"], cwd=tmp_path, check=True, capture_output=True)
    assert subprocess.check_output([python.with_name("l10n"), "--version"], text=True) == f"l10n {version('l10n')}\n"

    with Stack(tmp_path, python=python) as stack, stack.new_tenant() as api:
        project = api.new_project()
        file_id = project.add_file({"save": "Save"})
        api.approve(project.key_ids()["save"], "de", "Sichern")
        assert project.export(file_id, locale="de").json() == {"save": "Sichern"}
        assert ok(api.get("/v1/audit/verify"))["breaks"] == []
        assert "paths" in ok(api.get("/openapi.json"))
        page = api.get("/").text
        assert {api.get(url).status_code for url in re.findall(r'"(/static/[^"]+)"', page)} == {200}
        assert [api.get(url).status_code for url in ("/llms.txt", "/docs")] == [200, 200]

    static = ROOT / "services/gateway/l10n_gateway/web/static"
    expected = {path.relative_to(ROOT / "services/gateway").as_posix() for path in static.rglob("*.*")}
    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()
