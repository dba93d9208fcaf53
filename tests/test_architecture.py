import ast
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
# Each part of the library imports only from those before it.
LAYERS = [
    *(
        "arrays",
        "machine",
        "data",
        "learners",
        "posteriors",
        "sets",
        "scoring",
        "choosing",
        "estimators",
        "regions",
        "study",
        "analysis",
    ),
    *("plots", "scenes", "export", "commands", "cli"),
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_library_imports_in_one_direction_and_knows_no_pages():
    wrong = []
    for path in set((ROOT / "ndcore").rglob("*.py")) - {ROOT / "ndcore" / "__init__.py"}:
        layer = LAYERS.index(path.relative_to(ROOT / "ndcore").parts[0].removesuffix(".py"))
        for name in imports(path):
            top, part, *_ = [*name.split("."), None]
            upward = top == "ndcore" and part and part not in LAYERS[: layer + 1]
            upward = upward and path != ROOT / "ndcore" / "analysis" / "views.py"  # It imports them late.
            if upward or top in ("streamlit", "pages", "benchmarks", "tests"):
                wrong.append((str(path), name))
    assert wrong == []


def test_pages_leave_the_models_and_the_figures_to_the_library():
    used = {name.split(".")[0] for path in (ROOT / "pages").rglob("*.py") for name in imports(path)}
    assert "streamlit" in used
    assert not used & {"sklearn", "scipy", "plotly"}


def test_the_server_and_a_sweep_start_without_scikit_learn():
    code = "import sys, app, pages.explore, ndcore.cli; ndcore.sweep([[1, 0]], [0])"
    code += "; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "False"
