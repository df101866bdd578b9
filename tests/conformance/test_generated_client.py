"""openapi-python-client makes a client from /openapi.json, and that client alone runs the main job."""

import importlib
import io
import json
import os
import subprocess
import sys
import uuid
import zipfile
from pathlib import Path

import pytest

GENERATOR = Path(__file__).resolve().parents[2] / ".venv/generator"
# The generator knows one media type for bytes.
CONFIG = {
    "post_hooks": [],
    "content_type_overrides": dict.fromkeys(
        ["application/zip", "application/xliff+xml", "application/x-tmx+xml"], "application/octet-stream"
    ),
}
SOURCE = (
    b"en:\n  # The front page\n  greeting: Hello, %{name}!\n  eggs:\n    one: One egg\n    other: '%{count} eggs'\n"
)


@pytest.fixture
def generated(stack, api, tmp_path, monkeypatch):
    """Imports a module of the generated package."""
    if not GENERATOR.exists():
        pytest.skip("openapi-python-client is not installed; `make test` installs it")
    (tmp_path / "openapi.json").write_bytes(api.get("/openapi.json").content)
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    options = ["--path", "openapi.json", "--config", "config.json", "--meta", "none", "--output-path", "generated_l10n"]
    command = [sys.executable, "-m", "openapi_python_client", "generate", *options]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(GENERATOR)}, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    return lambda name: importlib.import_module(f"generated_l10n.{name}")


def test_a_generated_client_has_every_operation_and_takes_a_file_to_a_release(stack, api, ours, generated):
    modules = {path.stem: path.parent.name for path in Path(generated("api").__file__).parent.glob("*/[a-z]*.py")}
    assert modules.keys() == {operation["operationId"] for operation in ours.operations.values()}
    models, file_of = generated("models"), generated("types").File
    client = generated("client").AuthenticatedClient(
        stack.url,
        api.api_key,
        headers={"L10n-Tenant": api.tenant_id},
        raise_on_unexpected_status=True,
        httpx_args={"trust_env": False},
    )

    def read(operation, *path, **options):
        return generated(f"api.{modules[operation]}.{operation}").sync(*path, client=client, **options)

    def change(operation, *path, **options):
        return read(operation, *path, idempotency_key=str(uuid.uuid4()), **options)

    def move(key, action):
        body = models.TranslationTransition(models.TranslationTransitionAction(action))
        return change("transition_translation", key.id, "de", body=body)

    workspace = change("create_workspace", body=models.WorkspaceCreate(slug="apps", name="Apps"))
    body = models.ProjectCreate(workspace_id=workspace.id, slug="web", name="Web", source_locale="en")
    project = change("create_project", body=body)
    patch = models.ProjectPatch(legal_prefixes=["terms."])
    assert change("update_project", project.id, body=patch).name == "Web"
    kind, profile = models.UploadFileKind.YAML, models.UploadFileProfileType0.RAILS
    file = change("upload_file", project.id, body=file_of(SOURCE), kind=kind, profile=profile, path="en.yml")
    greeting, eggs = read("list_keys", project.id).keys

    change("put_translation", greeting.id, "de", body=models.TranslationPut(text="Hallo!"))
    refused = move(greeting, "review")
    assert (refused.status, refused.code) == (422, "qa_failed")
    forms = models.TranslationPutForms.from_dict({"one": "Ein Ei", "other": "%{count} Eier"})
    for key, edit in (greeting, {"text": "Hallo, %{name}!"}), (eggs, {"forms": forms}):
        change("put_translation", key.id, "de", body=models.TranslationPut(**edit))
        assert [move(key, action).state for action in ("review", "approve")] == ["reviewed", "approved"]

    xliff = change("export_xliff", project.id, body=models.XliffExport(file=file.file_id, locale="de"))
    assert change("import_xliff", project.id, body=xliff).written == 0

    german = (
        b"de:\n  # The front page\n  greeting: Hallo, %{name}!\n  eggs:\n    one: Ein Ei\n    other: '%{count} Eier'\n"
    )
    assert read("export_file", project.id, file.file_id).payload.read() == SOURCE
    assert read("export_file", project.id, file.file_id, locale="de").payload.read() == german
    release = change("create_release", project.id)
    with zipfile.ZipFile(io.BytesIO(read("download_release", release.id).payload.read())) as bundle:
        assert {name: bundle.read(name) for name in bundle.namelist()} == {"de/en.yml": german}
    assert read("verify_audit_log").breaks == []
