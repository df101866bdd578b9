"""Steps with a team's own translated files."""

from tests.support.api import as_json, ok


class File:
    """An uploaded source file, as one client sees it."""

    def __init__(self, project, source, **options):
        self.project, self.api = project, project.api
        self.id = project.add_file(source, **options)
        self.url = f"{project.url}/files/{self.id}"

    def send(self, route, content, *, api=None, headers=None, **parameters):
        headers = {"Content-Type": "application/octet-stream"} | (headers or {})
        return (api or self.api).post(
            f"{self.url}/{route}", params=parameters, content=as_json(content), headers=headers
        )

    def take(self, content, locale="de", **options):
        """Imports a translation, and returns the report."""
        return ok(self.send("translations", content, locale=locale, **options), 200)

    def merge(self, content, locale="de", **options):
        response = self.send("merge", content, locale=locale, **options)
        assert response.status_code == 200, response.text
        return response

    def export(self, locale="de", **parameters):
        response = self.project.export(self.id, locale=locale, **parameters)
        assert response.status_code == 200, response.text
        return response

    def stored(self, locale="de"):
        """The state and the value of each translated key, by path."""
        paths = {key["id"]: key["path"] for key in self.project.all_keys() if key["file_id"] == self.id}
        return {
            paths[item["key_id"]]: (item["state"], item["forms"] or item["text"])
            for item in self.api.pages(f"{self.project.url}/translations", "translations", locale=locale)
            if item["key_id"] in paths and item["state"] != "untranslated"
        }


def counts(report):
    """The counts of an import's report that are not zero."""
    return {name: value for name, value in report.items() if type(value) is int and value and name != "revision"}


def notes(report, *fields):
    return [(note["key"], note["result"], *(note.get(field) for field in fields)) for note in report["notes"]]
