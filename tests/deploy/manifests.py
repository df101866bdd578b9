"""Reads the rendered manifests as Kubernetes would."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from l10n_runtime.settings import PROCESSES

OVERLAYS = Path(__file__).resolve().parents[2] / "deploy" / "kubernetes"
NAME = "app.kubernetes.io/name"


class Manifests(list):
    @classmethod
    def render(cls, overlay):
        if not (program := shutil.which("kustomize") or shutil.which("kustomize", path=Path(sys.executable).parent)):
            pytest.skip("kustomize is not installed")
        built = subprocess.run([program, "build", OVERLAYS / overlay], capture_output=True, text=True, check=False)
        assert (built.returncode, built.stderr) == (0, "")
        return cls(yaml.load_all(built.stdout, yaml.CSafeLoader))

    def of_kind(self, *kinds):
        return [item for item in self if item["kind"] in kinds]

    @property
    def pods(self):
        """Their templates, by name."""
        templates = [item["spec"]["template"] for item in self.of_kind("Deployment", "StatefulSet", "Job")]
        return {template["metadata"]["labels"][NAME]: template for template in templates}

    def selected_by(self, selector):
        return {name for name, pod in self.pods.items() if _matches(selector, pod["metadata"]["labels"])}

    def reached_from(self, pod, port):
        """The processes that the network policies let it connect to."""
        return {
            other
            for other in PROCESSES
            if self._allows(pod, "egress", "to", other, port) and self._allows(other, "ingress", "from", pod, port)
        }

    def _allows(self, pod, direction, side, peer, port):
        policies = [
            policy["spec"]
            for policy in self.of_kind("NetworkPolicy")
            if pod in self.selected_by(policy["spec"]["podSelector"])
            and direction.title() in policy["spec"]["policyTypes"]
        ]
        return not policies or any(
            any(allowed["port"] == port for allowed in rule.get("ports", [{"port": port}]))
            and any(
                "podSelector" in party and peer in self.selected_by(party["podSelector"])
                for party in rule.get(side, [{"podSelector": {}}])
            )
            for policy in policies
            for rule in policy.get(direction, [])
        )


def _matches(selector, labels):
    expressions = selector.get("matchExpressions", [])
    assert {expression["operator"] for expression in expressions} <= {"In"}
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        labels.get(expression["key"]) in expression["values"] for expression in expressions
    )
