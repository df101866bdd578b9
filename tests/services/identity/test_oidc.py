import time
import uuid

import httpx
import pytest

from tests.support.api import SESSION_COOKIE, Api, ok, refusal
from tests.support.oidc import Provider, new_key
from tests.support.servers import server_settings
from tests.support.stack import Stack

LOGIN_COOKIE = "__Host-l10n_login"
STRANGE_KEY = new_key()


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """A stack of its own, as it has a provider."""
    with server_settings() as servers:
        stack = Stack(tmp_path_factory.mktemp("oidc"), servers)
        with Provider(stack.url) as stack.provider:
            stack.environment |= stack.provider.settings
            with stack:
                yield stack
    assert '"status":500' not in stack.all_logs()


def person(**claims):
    return {"sub": uuid.uuid4().hex, "email": f"{uuid.uuid4().hex}@example.com", "email_verified": True} | claims


def begin(stack, tenant_id, **parameters):
    return Api(stack.url, None).get("/auth/login", params={"tenant": tenant_id, **parameters})


def come_back(url, begun, **headers):
    return Api("", None).get(url, headers={"Cookie": f"{LOGIN_COOKIE}={begun.cookies[LOGIN_COOKIE]}", **headers})


def sign_in(stack, tenant_id, claims, forgery=None):
    begun = begin(stack, tenant_id)
    return come_back(stack.provider.visit(begun.headers["location"], claims, forgery), begun)


def join(stack, api, claims):
    api.new_member(claims["email"])
    return Api.signed_in_by(sign_in(stack, api.tenant_id, claims))


def log_out_by_back_channel(stack, token):
    return Api(stack.url, None).post("/auth/backchannel-logout", data={"logout_token": token})


def test_a_first_sign_in_activates_the_member_whose_address_the_provider_verified(stack, api):
    member = api.new_member("Mixed.Case@Example.com")
    begun = begin(stack, api.tenant_id)
    asked = httpx.URL(begun.headers["location"]).params
    assert (begun.status_code, asked["code_challenge_method"], len(asked["nonce"])) == (302, "S256", 43)

    # Keycloak and Google add parameters of their own.
    url = stack.provider.visit(begun.headers["location"], person(email="mixed.case@example.COM"))
    response = come_back(url.copy_add_param("session_state", "x"), begun)

    [cookie] = [line for line in response.headers.get_list("set-cookie") if line.startswith(SESSION_COOKIE)]
    assert {"HttpOnly", "Secure", "Path=/", "SameSite=lax"} < set(cookie.split("; "))
    assert "domain" not in cookie.lower()
    assert ok(Api.signed_in_by(response).get("/auth/tenants"))["tenants"][0]["tenant_id"] == api.tenant_id
    assert (member["status"], ok(api.get(f"/v1/members/{member['id']}"))["status"]) == ("pending", "active")
    assert [(event["actor_id"], event["payload"]) for event in api.events("session.start")] == [
        (member["id"], {"way": "oidc"})
    ]
    assert url.params["code"] not in stack.all_logs()


def test_every_failure_to_verify_gets_the_same_401(stack, api):
    claims = person()
    api.new_member(claims["email"])

    def forged(**forgery):
        return sign_in(stack, api.tenant_id, claims, forgery)

    def altered(change):
        begun = begin(stack, api.tenant_id)
        return change(stack.provider.visit(begun.headers["location"], claims), begun)

    def replay(url, begun):
        ok(come_back(url, begun))
        return come_back(url, begun)

    def in_another_browser(url, _):
        other = begin(stack, api.tenant_id)
        return come_back(url.copy_set_param("state", httpx.URL(other.headers["location"]).params["state"]), other)

    def with_cookie(value):
        return lambda url, begun: come_back(url, begun, Cookie=f"{LOGIN_COOKIE}={value(begun.cookies[LOGIN_COOKIE])}")

    ok(forged(claims={"unused": "so re-signing alone is no fault"}))
    failures = {
        "nonce": forged(claims={"nonce": "another"}),
        "issuer": forged(claims={"iss": "http://127.0.0.1/another"}),
        "audience": forged(claims={"aud": "another"}),
        "authorised party": forged(claims={"aud": ["l10n", "another"], "azp": "another"}),
        "expiry": forged(claims={"exp": int(time.time()) - 120}),
        "subject": forged(claims={"sub": "not the one of userinfo"}),
        "signature": forged(key=STRANGE_KEY.as_dict(private=True)),
        "no signature": forged(header={"alg": "none"}),
        "HMAC": forged(header={"alg": "HS256"}),
        "state": altered(lambda url, begun: come_back(url.copy_set_param("state", "another"), begun)),
        "iss parameter": altered(lambda url, begun: come_back(url.copy_set_param("iss", "another"), begun)),
        "no iss parameter": altered(lambda url, begun: come_back(url.copy_remove_param("iss"), begun)),
        "error": altered(lambda url, begun: come_back(url.copy_set_param("error", "access_denied"), begun)),
        "replayed code": altered(replay),
        "stolen code": altered(in_another_browser),
        "no cookie": altered(with_cookie(lambda _: "")),
        "cut cookie": altered(with_cookie(lambda value: value[:41])),
        "cookie for another tenant": altered(with_cookie(lambda value: stack.new_tenant().tenant_id + value[36:])),
    }
    same = {
        "type": "about:blank",
        "title": "Unauthorized",
        "status": 401,
        "code": "unauthenticated",
        "detail": "The sign-in could not be verified. Start it again.",
        "request_id": None,
    }
    seen = {name: (reply.json() | {"request_id": None}, dict(reply.cookies)) for name, reply in failures.items()}
    assert seen == dict.fromkeys(failures, (same, {}))


@pytest.mark.parametrize(
    "claims",
    [
        {"email_verified": False},
        {"email_verified": "false"},
        {"email_verified": None},
        {"email": "\u212aim@example.com"},
    ],
)
def test_an_unverified_or_look_alike_address_binds_nobody(stack, api, claims):
    api.new_member("kim@example.com")
    assert refusal(sign_in(stack, api.tenant_id, person(email="kim@example.com") | claims)) == (403, "not_a_member")


def test_after_the_first_sign_in_the_subject_counts_and_the_address_does_not(stack, api):
    claims = person()
    member = join(stack, api, claims)
    assert ok(sign_in(stack, api.tenant_id, person(sub=claims["sub"])))["principal_id"] == member.principal_id
    assert refusal(sign_in(stack, api.tenant_id, person(email=claims["email"]))) == (403, "not_a_member")

    ok(api.delete(f"/v1/members/{member.principal_id}"))
    assert refusal(sign_in(stack, api.tenant_id, claims)) == (403, "not_a_member")
    assert join(stack, api, claims).principal_id != member.principal_id


def test_a_browser_goes_on_to_the_page_that_it_asked_for_but_never_to_another_site(stack, api):
    claims = person()
    api.new_member(claims["email"])
    begun = begin(stack, api.tenant_id, next='/projects?q="><b>')
    page = come_back(stack.provider.visit(begun.headers["location"], claims), begun, Accept="text/html")
    assert 'content="0; url=/projects?q=&quot;&gt;&lt;b&gt;"' in page.text
    for path in "//example.com", "/\\example.com", "/\t/example.com", "https://example.com", "javascript:0":
        assert refusal(begin(stack, api.tenant_id, next=path)) == (400, "invalid_parameter")


def test_login_needs_an_active_tenant(stack, api):
    assert refusal(begin(stack, "acme")) == (400, "invalid_parameter")
    assert refusal(begin(stack, str(uuid.uuid4()))) == (404, "not_found")
    claims, begun = person(), begin(stack, api.tenant_id)
    api.new_member(claims["email"])
    assert stack.admin("tenant", "suspend", api.tenant_id).returncode == 0
    assert refusal(begin(stack, api.tenant_id)) == (404, "not_found")
    assert refusal(come_back(stack.provider.visit(begun.headers["location"], claims), begun))[1] == "tenant_suspended"


def test_a_person_lists_their_tenants_and_switches_only_between_those(stack):
    first, second, third, claims = stack.new_tenant("A"), stack.new_tenant("B"), stack.new_tenant("C"), person()
    invited = second.new_member(claims["email"])
    first.new_member(claims["email"])
    signed_in = sign_in(stack, first.tenant_id, claims)
    here = Api.signed_in_by(signed_in)
    assert ok(here.get("/auth/tenants"))["tenants"] == [
        {"tenant_id": first.tenant_id, "name": "A", "pending": False, "current": True},
        {"tenant_id": second.tenant_id, "name": "B", "pending": True, "current": False},
    ]
    for tenant_id in third.tenant_id, str(uuid.uuid4()):
        assert refusal(here.post("/auth/switch-tenant", json={"tenant_id": tenant_id})) == (403, "not_a_member")

    switched = here.post("/auth/switch-tenant", json={"tenant_id": second.tenant_id})
    assert ok(switched) == ok(signed_in) | {"tenant_id": second.tenant_id, "principal_id": invited["id"]}
    assert [tenant["current"] for tenant in ok(Api.signed_in_by(switched).get("/auth/tenants"))["tenants"]] == [
        False,
        True,
    ]
    assert refusal(here.get("/auth/tenants")) == (401, "unauthenticated")


def test_logout_ends_the_session_and_gives_a_url_that_the_provider_accepts(stack, api):
    member = join(stack, api, person())
    url = httpx.URL(ok(member.post("/auth/logout"))["logout_url"])
    assert refusal(member.get("/auth/tenants")) == (401, "unauthenticated")
    browser = Api("", None)
    assert (url.port, browser.get(url).status_code) == (stack.provider.port, 200)
    assert "Signed out" in browser.get(url.params["post_logout_redirect_uri"]).text


def test_back_channel_logout_ends_one_provider_session_or_all_of_a_subject_in_every_tenant(stack, api):
    claims = person()
    api.new_member(claims["email"])
    phone = Api.signed_in_by(sign_in(stack, api.tenant_id, claims, {"claims": {"sid": "phone"}}))
    laptop = Api.signed_in_by(sign_in(stack, api.tenant_id, claims))
    sessions = [phone, laptop, join(stack, stack.new_tenant(), claims), join(stack, api, person())]

    def after(**named):
        assert any(session.get("/auth/tenants").is_success for session in sessions[::-1])
        outcome = ok(log_out_by_back_channel(stack, stack.provider.logout_token(**named)))
        return outcome, [session.get("/auth/tenants").status_code for session in sessions]

    assert after(sub=claims["sub"], iat=int(time.time()) - 100) == ({"acted": False, "revoked": 0}, [200] * 4)
    assert after(sub=claims["sub"], sid="phone") == ({"acted": True, "revoked": 1}, [401, 200, 200, 200])
    assert after(sub=claims["sub"]) == ({"acted": True, "revoked": 2}, [401, 401, 401, 200])


def test_a_logout_token_that_does_not_verify_ends_nothing(stack, api):
    claims = person()
    member = join(stack, api, claims)
    faults = [{"key": STRANGE_KEY}, {"iss": "another"}, {"aud": "another"}, {"events": {}}, {"nonce": "n"}]
    faults += [{"sub": None}, {"sub": "\0"}, {"jti": None}, {"iat": None}, {"iat": 1}, {"exp": 1}]
    tokens = [stack.provider.logout_token(**{"sub": claims["sub"]} | fault) for fault in faults]
    for token in *tokens, "", "a.b.c", "W10.W10.W10", "é\0", "eyJhbGciOltdfQ.e30.AA":
        assert refusal(log_out_by_back_channel(stack, token)) == (400, "invalid_logout_token"), token
    assert refusal(log_out_by_back_channel(stack, "x" * (1 << 20))) == (413, "payload_too_large")
    ok(member.get("/auth/tenants"))


def test_sign_in_is_503_while_the_provider_is_down_and_follows_its_new_key(stack, api):
    claims = person()
    member = join(stack, api, claims)
    begun = begin(stack, api.tenant_id)
    url = stack.provider.visit(begun.headers["location"], claims)
    stack.provider.__exit__()
    try:
        assert refusal(come_back(url, begun)) == (503, "provider_unavailable")
        ok(member.post("/auth/logout"))
    finally:
        old_key, stack.provider.key = stack.provider.key, new_key()
        stack.provider.__enter__()
    ok(sign_in(stack, api.tenant_id, claims))
    with_old_key = {"key": old_key.as_dict(private=True), "header": {"kid": old_key.kid}}
    assert refusal(sign_in(stack, api.tenant_id, claims, with_old_key)) == (401, "unauthenticated")


def test_erasure_forgets_the_subject_too(stack, api):
    claims = person()
    member = join(stack, api, claims)
    assert claims["sub"] in stack.dump(api.tenant_id)
    ok(api.post(f"/v1/members/{member.principal_id}/erase"))
    everything = stack.dump(api.tenant_id) + stack.all_logs()
    assert (claims["sub"] in everything, claims["email"] in everything) == (False, False)


def test_with_a_provider_the_operator_cannot_print_links(stack, api):
    result = stack.admin("sign-in-link", api.tenant_id, "someone@example.com", "--admin")
    assert (result.returncode, result.stdout) == (1, "")
    assert f"{stack.url}/auth/login?tenant={api.tenant_id}" in result.stderr
