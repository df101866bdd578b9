"""The production manifests, run as plain processes.

A pod gets its command, its environment and its mounts, and nothing else; and the addresses of only those services that
the network policies let it reach. Each has a loopback address of its own, which the services take for a network.
"""

import base64
import json
import os
import random
import subprocess
import sys
from functools import cached_property
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from l10n_admin.commands.tenant import create_tenant
from l10n_admin.connection import Operator
from l10n_runtime.settings import PROCESSES, SERVICES, ClientSettings
from tests.support.api import Api
from tests.support.stack import answers, wait_for

BIN = Path(sys.executable).parent
REPLICAS = [*PROCESSES, "workflow-2"]


def kind_of(replica):
    return replica.partition("-")[0]


class Cluster:
    def __init__(self, path, manifests, servers, own_settings):
        """`servers` has the two URLs. `own_settings` stands in for the optional Secrets, by process."""
        self.path, self._manifests, self._own_settings = path, manifests, own_settings
        network = f"127.{random.randint(1, 250)}.{random.randint(1, 250)}"
        self.hosts = {name: f"{network}.{number}" for number, name in enumerate(REPLICAS, 2)}
        self.url = f"http://{self.hosts['gateway']}:8080"
        self.processes = {}
        workstation = servers | {"L10N_SECRETS_DIR": str(path / "workstation")}
        for command in "create", "kubernetes":
            printed = subprocess.check_output([BIN / "l10n-admin", "secrets", command], env=workstation)
        self.secret_objects = json.loads(printed)["items"]
        self.secrets = {
            item["metadata"]["name"]: {name: base64.b64decode(value) for name, value in item["data"].items()}
            for item in self.secret_objects
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes.values():
            process.kill()
            process.wait()

    def start_missing(self):
        for name in REPLICAS:
            if name not in self.processes or self.processes[name].poll() is not None:
                with (self.path / f"{name}.log").open("ab") as log:
                    self.processes[name] = subprocess.Popen(self._command(name), env=self.environment(name), stderr=log)

    def wait_until_ready(self):
        def is_ready():
            for name, process in self.processes.items():
                assert process.poll() is None, self.log(name)
            urls = [*(f"{self.monitor(name)}/readyz" for name in REPLICAS), f"{self.url}/readyz"]
            return all(map(answers, urls))

        wait_for(is_ready, 120)

    def run(self, pod, *command):
        """The pod's own command to its end, or another as `kubectl exec` runs it."""
        command = [BIN / command[0], *command[1:]] if command else self._command(pod)
        return subprocess.run(command, env=self.environment(pod), capture_output=True, text=True, check=False)

    @cached_property
    def operator(self):
        environment = self.environment("admin")
        return Operator(
            ClientSettings(
                secrets_dir=environment["L10N_SECRETS_DIR"],
                tls_dir=environment["L10N_TLS_DIR"],
                addresses=json.loads(environment["L10N_ADDRESSES"]),
            )
        )

    def new_tenant(self):
        tenant = create_tenant(self.operator, "Test tenant")
        return Api(self.url, tenant.tenant_id, tenant.api_key)

    def monitor(self, name):
        return f"http://{self.hosts[name]}:9090"

    def metrics(self, name):
        return httpx.get(f"{self.monitor(name)}/metrics", trust_env=False, verify=False).raise_for_status().text

    def measured(self, name, metric, **labels):
        families = text_string_to_metric_families(self.metrics(name))
        samples = [sample for family in families for sample in family.samples if sample.name == metric]
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def log(self, name):
        return (self.path / f"{name}.log").read_text()

    def _command(self, name):
        program, *arguments = self._manifests.pods[kind_of(name)]["spec"]["containers"][0]["command"]
        return [BIN / program, *arguments]

    def environment(self, name):
        pod, root = self._manifests.pods[kind_of(name)]["spec"], self.path / name
        [container], [settings] = pod["containers"], self._manifests.of_kind("ConfigMap")
        if not root.exists():
            volumes = {volume["name"]: volume for volume in pod["volumes"]}
            for mount in container["volumeMounts"]:
                secret = volumes[mount["name"]].get("secret")
                _mount(root / mount["mountPath"][1:], self.secrets[secret["secretName"]] if secret else {})
        found = {}
        for source in container["envFrom"]:
            if "configMapRef" in source:
                assert source["configMapRef"]["name"] == settings["metadata"]["name"]
                for key, value in settings["data"].items():
                    on_host = value.replace("0.0.0.0", self.hosts.get(name, "")) if key.startswith("L10N_") else value
                    found[key] = f"{root}{value}" if value.startswith("/") else on_host
            elif source["secretRef"].get("optional"):
                found |= self._own_settings(kind_of(name))
            else:
                found |= {key: value.decode() for key, value in self.secrets[source["secretRef"]["name"]].items()}
        found["L10N_ADDRESSES"] = json.dumps(self._resolved(kind_of(name), json.loads(found["L10N_ADDRESSES"])))
        return found | {"PATH": os.defpath}

    def _resolved(self, caller, addresses):
        services = {item["metadata"]["name"]: item["spec"] for item in self._manifests.of_kind("Service")}
        resolved = {}
        for name in SERVICES:
            host, port = addresses[name].removeprefix("dns:///").split(":")
            assert services[host]["clusterIP"] == "None"
            selected = self._manifests.selected_by({"matchLabels": services[host]["selector"]})
            reached = selected & self._manifests.reached_from(caller, int(port))
            if replicas := [f"{self.hosts[replica]}:{port}" for replica in REPLICAS if kind_of(replica) in reached]:
                resolved[name] = f"ipv4:{','.join(replicas)}"
        return resolved


def _mount(folder, files):
    """As the kubelet lays a Secret out."""
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / "..data").mkdir(exist_ok=True)
        (folder / "..data" / name).write_bytes(content)
        (folder / name).symlink_to(f"..data/{name}")
