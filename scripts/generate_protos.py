"""Generates libs/l10n_proto from proto/. With --check, fails if the committed code differs."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "libs" / "l10n_proto"


def adapt(code: str) -> str:
    # protoc names Python packages after proto packages, and has no option for another root.
    code = re.sub(r"(?m)(^from |^import |BuildTopDescriptorsAndMessages\(DESCRIPTOR, ')l10n\.", r"\1l10n_proto.", code)
    # Constructors take a datetime for a Timestamp, which the type stubs do not know.
    code, timestamps = re.subn(r"\.Timestamp \| None =", ".Timestamp | _datetime.datetime | None =", code)
    return code.replace("import builtins", "import datetime as _datetime\nimport builtins", 1) if timestamps else code


def generate() -> dict[Path, str]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [
                *(sys.executable, "-m", "grpc_tools.protoc", "--proto_path=proto", f"--python_out={folder}"),
                f"--plugin=protoc-gen-mypy={Path(sys.executable).with_name('protoc-gen-mypy')}",
                f"--mypy_out=quiet:{folder}",
                *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("proto/**/*.proto")),
            ],
            cwd=ROOT,
            check=True,
        )
        generated = Path(folder, "l10n")
        files = {path.relative_to(generated): adapt(path.read_text()) for path in generated.rglob("*.py*")}
    packages = {parent / "__init__.py": "" for path in files for parent in path.parents}
    return files | packages | {Path("py.typed"): ""}


def committed() -> dict[Path, str]:
    paths = (path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(PACKAGE): path.read_text() for path in paths}


def main() -> None:
    files = generate()
    if files == committed():
        return
    if "--check" in sys.argv:
        sys.exit("libs/l10n_proto is out of date. Run: make proto")
    shutil.rmtree(PACKAGE)
    for path, text in files.items():
        (PACKAGE / path).parent.mkdir(parents=True, exist_ok=True)
        (PACKAGE / path).write_text(text)


if __name__ == "__main__":
    main()
