import httpx
import pytest

from spanseed.storage import settings
from tests.helpers import add_file, rows

DECISION = {"id": "a", "sentence": 1, "labels": [], "status": "confirmed", "origin": "drawn"}


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({}, 200),
        ({"decisions": [DECISION | {"rejections": [[0, 3]]}]}, 200),  # from an older editor
        ({"decisions": [DECISION | {"sentence": 2**70}]}, 400),
        ({"uid": "guessed"}, 409),
        ({"project": "../home/trial"}, 409),
        ({"decisions": [DECISION | {"status": "predicted"}]}, 400),
        ({"decisions": [DECISION | {"id": "x" * 5_000_000}]}, 413),
    ],
)
def test_only_a_well_formed_request_with_the_uid_writes(server, project, change, status):
    add_file(project, "a.txt", "One.")
    with project.reading() as db:
        body = {"project": "trial", "uid": settings.get(db, "uid"), "decisions": [DECISION]}
    reply = httpx.post(f"{server.url}/editor/decisions", json=body | change, trust_env=False)
    assert reply.status_code == status
    assert len(rows(project, "SELECT * FROM revisions")) == (status == 200)


@pytest.mark.parametrize("host", ["", "localhost:x", "a@localhost", "localhost/", "[", "other"])
def test_a_malformed_or_foreign_host_is_refused(server, host):
    reply = httpx.post(f"{server.url}/editor/news", headers={"Host": host}, trust_env=False)
    assert reply.status_code == 403
