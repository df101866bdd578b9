import copy
import re
from importlib import resources
from importlib.metadata import version

import kubernetes_validate
import pytest
import yaml

from l10n_runtime.keyring import AUDIT, RECEIPTS
from l10n_runtime.settings import PROCESSES, SERVICES
from l10n_runtime.topology import ADMIN, private_keys_of, token_key_of
from tests.deploy.manifests import OVERLAYS, Manifests

OLDEST_KUBERNETES = "1.30"
CALLS = {ADMIN: SERVICES, "gateway": SERVICES, "catalog": ("workflow", "receipts"), "ai": ("identity", "workflow")}


def public_keys_of(process):
    """Of those whose tokens it accepts, and of what it signs for good."""
    callers = [token_key_of(caller) for caller, callees in CALLS.items() if process in callees]
    return ["caller", *callers, *{AUDIT, RECEIPTS}.intersection(private_keys_of(process))]


@pytest.fixture(scope="module")
def evaluation():
    return Manifests.render("evaluation")


def test_both_overlays_pass_strict_validation(production, evaluation):
    for item in production + [item for item in evaluation if item not in production]:
        kubernetes_validate.validate(item, OLDEST_KUBERNETES, strict=True)

    misspelt = copy.deepcopy(production.of_kind("Job")[0])
    misspelt["spec"]["template"]["spec"]["containers"][0]["volumeMount"] = []
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(misspelt, OLDEST_KUBERNETES, strict=True)


def test_every_pod_is_restricted_and_bounded_and_no_secret_is_in_the_manifests(production, evaluation):
    for manifests in production, evaluation:
        assert manifests.of_kind("Secret") == []
        for pod in (template["spec"] for template in manifests.pods.values()):
            assert pod["securityContext"]["runAsNonRoot"] and not pod["automountServiceAccountToken"]  # noqa: PT018
            assert pod["securityContext"]["seccompProfile"] == {"type": "RuntimeDefault"}
            for container in pod["containers"]:
                limits = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
                assert container["securityContext"].items() >= limits.items()
                assert container["resources"].keys() == {"requests", "limits"}


def test_each_process_scales_and_is_protected_by_itself(production):
    scaled = [item["spec"]["scaleTargetRef"]["name"] for item in production.of_kind("HorizontalPodAutoscaler")]
    budgets = [production.selected_by(item["spec"]["selector"]) for item in production.of_kind("PodDisruptionBudget")]
    assert scaled == [f"l10n-{name}" for name in sorted(PROCESSES)]
    assert budgets == [{name} for name in sorted(PROCESSES)]


def test_the_network_policies_allow_the_call_graph_and_nothing_else(production, evaluation):
    for manifests in production, evaluation:
        for pod in manifests.pods:
            assert manifests.reached_from(pod, 50051) == set(CALLS.get(pod, ()))
            assert manifests.reached_from(pod, 8080) | manifests.reached_from(pod, 9090) == set()


@pytest.mark.parametrize("name", [ADMIN, *PROCESSES])
def test_a_pod_holds_its_own_keys_and_no_others(production, name):
    volumes = production.pods[name]["spec"]["volumes"]
    assert {volume["secret"]["secretName"] for volume in volumes if "secret" in volume} == {
        f"l10n-tls-{name}",
        *(f"l10n-private-{purpose}" for purpose in private_keys_of(name)),
        *(f"l10n-public-{purpose}" for purpose in public_keys_of(name) if name != ADMIN),
    }


def test_the_overlays_and_the_compose_file_name_this_version_and_every_process(production, evaluation):
    compose = yaml.safe_load((OVERLAYS.parent / "compose.yaml").read_text())["services"]
    for name in PROCESSES:
        images = [each.pods[name]["spec"]["containers"][0]["image"] for each in (production, evaluation)]
        assert {image.rpartition("/")[2] for image in (*images, compose[name]["image"])} == {f"l10n:{version('l10n')}"}


@pytest.mark.parametrize("service", SERVICES)
def test_migrations_are_numbered_as_their_files_are_which_is_how_a_service_knows_that_they_have_run(service):
    files = sorted((resources.files(f"l10n_{service}") / "migrations").glob("[!_]*.py"))
    revisions = [re.search(r'^revision = "(.*)"', file.read_text(), re.MULTILINE)[1] for file in files]
    assert revisions == [file.name[:4] for file in files] == [f"{number + 1:04}" for number in range(len(files))]
