"""What must hold during and after the faults. Everything is read through the API."""

from collections import Counter, defaultdict

from lxml import etree

from tests.chaos.team import EDITED, String, source_file, translated_file
from tests.support.api import ok


def _strings(api, team, file, locale):
    """One page, and so one moment."""
    page = ok(api.get(f"{team.project.url}/strings", params={"locale": locale, "file": file.id, "limit": 500}))
    return {string["path"]: string for string in page["strings"]}


def check_whole_imports(api, team):
    """At any moment, the file is one version, and its approved translations are all of one delivery, or none."""
    strings = _strings(api, team, team.imported, "fr")
    version = int(next(iter(strings.values()))["source"].split()[-1])
    assert {path: string["source"] for path, string in strings.items()} == source_file(version), "Half a source"
    approved = {
        path: s["translation"]["text"] for path, s in strings.items() if s["translation"]["state"] == "approved"
    }
    if approved:
        delivery = int(next(iter(approved.values())).split()[-1])
        assert approved == translated_file(version, delivery), "Half a translated file"
    return version, approved


def _stored_german(team):
    stored = {}
    for path, string in _strings(team.api, team, team.edited, "de").items():
        history = ok(team.api.get(f"/v1/keys/{string['key_id']}/translations/de/history"))["history"]
        text, state, revision = (string["translation"][name] for name in ("text", "state", "revision"))
        stored[path] = String(text, state, revision, history[0]["number"] if history else 0)
    return stored


def _stored_memory(client):
    tmx = etree.fromstring(client.api.get(f"{client.project.url}/memory").raise_for_status().content)
    return Counter((target.values()[0], source.findtext("seg"), target.findtext("seg")) for source, target in tmx[1])


def team_faults(team):
    """The names of the things that are not as the team was told."""
    api, project = team.api, team.project
    projects = api.pages("/v1/projects", "projects")
    releases = api.pages(f"{project.url}/releases", "releases")
    pairs = {
        "translations": (_stored_german(team), team.german),
        "imports": (check_whole_imports(api, team), (team.version, team.french)),
        "file version": (ok(api.get(team.imported.url))["version"], team.version),
        "source": ({path: s["source"] for path, s in _strings(api, team, team.edited, "de").items()}, EDITED),
        "memory": (_stored_memory(team), Counter((*name, target) for name, target in team.memory.items())),
        "releases": ({release["id"]: release["sha256"] for release in releases}, team.releases),
        "projects": (
            {found["id"] for found in projects if found["workspace_id"] == project.workspace_id},
            team.projects,
        ),
    }
    for release_id in team.releases:
        team.bundle(release_id)
    return _differing(pairs)


def pipeline_faults(pipeline):
    strings = pipeline.api.pages(f"{pipeline.project.url}/strings", "strings", locale="de")
    stored = [(s["source"], *(s["translation"][name] for name in ("text", "state", "revision"))) for s in strings]
    pairs = {
        "drafts": (Counter(stored), Counter((text, f"DE {text}", "approved", 1) for text in pipeline.sources)),
        "memory": (_stored_memory(pipeline), Counter(("de", text, f"DE {text}") for text in pipeline.sources)),
    }
    return _differing(pairs)


def _differing(pairs):
    """Prints how, too."""
    differing = {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}
    for name, pair in differing.items():
        stored, told = pair
        if isinstance(told, dict):
            keys = [key for key in {*stored, *told} if stored.get(key) != told.get(key)][:5]
            stored, told = ({key: side.get(key) for key in keys} for side in (stored, told))
        print(f"{name}:\n  stored: {stored!r:.1000}\n  acknowledged: {told!r:.1000}")
    return list(differing)


def tenant_faults(teams, pipeline, events):
    """`events` is the tenant's audit log since the teams began to work."""
    api, logged = teams[0].api, defaultdict(Counter)
    for event in events:
        logged[event["request_id"]][event["action"]] += 1
    members = {member["id"] for member in api.pages("/v1/members", "members")}
    verdict = ok(api.get("/v1/audit/verify"))
    pairs = {
        "audit events": (
            logged,
            {name: actions for each in (*teams, pipeline) for name, actions in each.events.items()},
        ),
        "audit chain": ((verdict["breaks"], verdict["head_seq"]), ([], events[-1]["seq"])),
        "members": (members, {member for team in teams for member in team.members}),
    }
    return _differing(pairs)
