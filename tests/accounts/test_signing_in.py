import base64
import logging
import re
import time
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal import auth as totp
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts import admission, chores, recovery, tokens
from accounts.models import ApiToken, SignupLink, User
from screening.config.logs import Redacting
from screening.services.projects import invitations
from screening.services.site import users
from tests import factories
from tests.factories import PASSWORD

NEW = "another invented passphrase"


def sign_up(client, name):
    form = {"name": name.title(), "email": f"{name}@example.org", "password1": PASSWORD}
    return client.post(reverse("account_signup"), form)


def sign_in(client, name, password=PASSWORD, **headers):
    form = {"login": f"{name}@example.org", "password": password}
    return client.post(reverse("account_login"), form, headers=headers)


def choose_password(client, link):
    page = client.get(link, follow=True)
    return client.post(page.request["PATH_INFO"], {"password1": NEW, "password2": NEW})


def test_only_the_first_start_link_makes_the_admin_even_on_an_open_site(db, client, settings):
    settings.SIGNUP = "open"
    assert "You need an invitation" in sign_up(Client(), "early").text
    link = admission.setup_path()
    assert "This site has no accounts yet." in client.get("/accounts/login/").text
    assert "you will be the admin" in client.get(link, follow=True).text
    sign_up(client, "first")
    sign_up(Client(), "second")
    assert list(User.objects.order_by("id").values_list("name", "is_admin")) == [("First", True), ("Second", False)]
    used = Client().get(link)
    assert used.status_code == 404
    assert "This link has been used" in used.text


@pytest.mark.parametrize("kind", ["project", "site"])
def test_one_link_makes_one_account(team, kind):
    admin = factories.user("admin", is_admin=True)
    link = invitations.invite(team.lead, "reviewer") if kind == "project" else admission.make_link(admin, "")
    first = Client()
    second = Client()
    for client in (first, second):
        client.get(link.get_absolute_url())
    assert sign_up(first, "cy").url == (team.project.get_absolute_url() if kind == "project" else "/")
    assert "You need an invitation" in sign_up(second, "di").text
    assert get_user(first).memberships.count() == (kind == "project")
    assert not User.objects.filter(name="Di").exists()


def test_an_expired_link_admits_nobody(team, client):
    link = admission.make_link(factories.user("admin", is_admin=True), "")
    SignupLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(link.get_absolute_url()).status_code == 404
    assert "You need an invitation" in sign_up(client, "cy").text
    fresh = admission.make_link(link.created_by, "")
    chores.clear_expired()
    assert list(SignupLink.objects.all()) == [fresh]


def test_a_taken_address_does_not_use_up_the_invitation(team, client):
    client.get(invitations.invite(team.lead, "reviewer").get_absolute_url())
    assert "already an account" in sign_up(client, "ann").text
    assert team.project.invitations.count() == 1


def test_guessing_locks_the_account_for_a_while(team, client):
    for _ in range(5):
        assert "do not match" in sign_in(client, "ann", "wrong").text
    assert "Too many failed attempts" in sign_in(client, "ann").text
    assert sign_in(client, "bo").status_code == 302


def test_behind_a_proxy_limits_follow_the_address_that_the_proxy_saw(team, client, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    for number in range(10):
        sign_in(client, f"nobody{number}", X_Forwarded_For=f"203.0.113.{number}, 192.0.2.1")
    assert "Too many failed attempts" in sign_in(client, "ann", X_Forwarded_For="203.0.113.99, 192.0.2.1").text
    assert sign_in(client, "ann", X_Forwarded_For="192.0.2.2").status_code == 302


def test_without_mail_the_reset_page_says_to_ask_an_admin(team, client, mailoutbox):
    assert "Ask an admin" in client.post(reverse("account_reset_password"), {"email": "ann@example.org"}).text
    assert not mailoutbox


def test_a_mailed_link_ignores_the_host_header_works_once_and_revokes_access(team, client, as_, settings, mailoutbox):
    settings.SENDS_MAIL = True
    settings.SITE_URL = "https://reviews.example.org"
    settings.ALLOWED_HOSTS = ["*"]
    old_session = as_(team.ann)
    token = tokens.create(team.ann.user, "script")
    for name in ("ann", "nobody"):
        form = {"email": f"{name}@example.org"}
        asked = client.post(reverse("account_reset_password"), form, headers={"Host": "evil.example"})
        assert asked.url == reverse("account_reset_password_done")
    (mail,) = mailoutbox
    assert "evil" not in str(mail.message())
    link = re.search(r"https://reviews.example.org(\S+)", mail.body)[1]

    assert choose_password(client, link).url == reverse("account_login")
    assert "no longer works" in Client().get(link).text
    assert sign_in(client, "ann", NEW).status_code == 302
    assert get_user(old_session).is_anonymous
    assert tokens.user_for(token) is None


def test_a_password_is_changed_from_the_profile(team, as_, client):
    form = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}
    assert as_(team.ann).post(reverse("account_change_password"), form).url == reverse("profile")
    assert sign_in(client, "ann", NEW).status_code == 302


def test_an_email_address_is_changed_with_the_password_and_the_old_one_no_longer_signs_in(team, client):
    sign_in(client, "ann")
    EmailAddress.objects.get_or_create(user=team.ann.user, email="ann@example.org")  # as signing up leaves it
    url = reverse("account_change_email")
    assert client.get(url).url.startswith(reverse("account_reauthenticate"))
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    assert "Another account has this address" in client.post(url, {"email": "BO@example.org"}).text
    assert client.post(url, {"email": "Anna@example.org"}).url == reverse("profile")
    assert sign_in(Client(), "ann").status_code == 200
    assert sign_in(Client(), "anna").status_code == 302


def test_totp_works_without_a_mail_server_and_outlasts_a_password_reset(team, client):
    sign_in(client, "ann")
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    key = re.search(r'id="totp-key">(\w+)', client.get(reverse("mfa_activate_totp")).text)[1]
    app = TOTP(base64.b32decode(key), 6, SHA1(), 30)
    page = client.post(reverse("mfa_activate_totp"), {"code": app.generate(time.time()).decode()}, follow=True)
    spare = page.context["unused_codes"][0]

    choose_password(Client(), recovery.reset_path(User.objects.get(name="Ann")))
    for code, admitted in [
        ("123", False),
        (app.generate(time.time() + 30).decode(), True),
        (spare, True),
        (spare, False),
    ]:
        client = Client()
        assert sign_in(client, "ann", NEW).url == reverse("mfa_authenticate")
        client.post(reverse("mfa_authenticate"), {"code": code})
        assert get_user(client).is_authenticated == admitted

    client.force_login(User.objects.get(name="Ann"))
    assert "Confirm that it is you" in client.get(reverse("mfa_reauthenticate")).text
    client.post(reverse("account_reauthenticate"), {"password": NEW})
    assert client.post(reverse("mfa_deactivate_totp")).url == reverse("profile")
    assert not recovery.has_second_factor(team.ann.user)


def wait_at_the_code(client, user):
    totp.TOTP.activate(user, totp.generate_totp_secret())
    assert sign_in(client, user.name.lower()).url == reverse("mfa_authenticate")


@pytest.mark.parametrize("method", ["get", "post"])
def test_someone_whose_two_step_is_turned_off_at_the_code_signs_in_again(team, client, method):
    wait_at_the_code(client, team.ann.user)
    users.remove_second_factor(factories.user("admin", is_admin=True), team.ann.user)
    page = getattr(client, method)(reverse("mfa_authenticate"), follow=True)
    assert "Sign in again, without a code" in page.text
    sign_in(client, "ann")
    assert get_user(client) == team.ann.user


def test_reactivating_an_account_revives_nothing(team, client, as_):
    admin = factories.user("admin", is_admin=True)
    ann = team.ann.user
    users.set_admin(admin, ann, is_admin=True)
    session = as_(ann)
    token = tokens.create(ann, "script")
    admission.make_link(ann, "")
    wait_at_the_code(client, ann)
    ann.refresh_from_db()
    reset_link = recovery.reset_path(ann)

    users.set_active(admin, ann, is_active=False)
    users.set_active(admin, ann, is_active=True)
    assert get_user(session).is_anonymous
    assert tokens.user_for(token) is None
    assert not admission.open_links()
    assert client.get(reverse("mfa_authenticate")).url == reverse("account_login")
    assert "no longer works" in Client().get(reset_link).text
    assert sign_in(Client(), "ann").url == reverse("mfa_authenticate")


def test_reactivating_twice_does_not_sign_anyone_out(team, as_):
    session = as_(team.ann)
    users.set_active(factories.user("admin", is_admin=True), team.ann.user, is_active=True)
    assert get_user(session) == team.ann.user


def test_reloading_the_page_of_a_new_token_makes_no_second_one(team, as_):
    def form_on(page):
        return {"purpose": "My script", "form_key": re.search(r'name="form_key" value="([\w-]+)"', page.text)[1]}

    ann = as_(team.ann)
    form = form_on(ann.get(reverse("profile")))
    made = ann.post(reverse("create_token"), form)
    assert "already made" in ann.post(reverse("create_token"), form, follow=True).text
    assert ApiToken.objects.count() == 1
    ann.post(reverse("create_token"), form_on(made))
    assert ApiToken.objects.count() == 2


def test_a_token_is_shown_once_stored_hashed_and_revoked_by_its_owner_alone(team, as_):
    ann = as_(team.ann)
    secret = ann.post(reverse("create_token"), {"purpose": "My script"}).context["secret"]
    assert secret not in ann.get(reverse("profile")).text + str(list(ApiToken.objects.values()))
    assert tokens.user_for(secret) == team.ann.user
    assert tokens.user_for(secret + "x") is None
    assert "last used" in ann.get(reverse("profile")).text

    revoke = reverse("revoke_token", args=[ApiToken.objects.get().pk])
    assert as_(team.bo).post(revoke).status_code == 404
    ann.post(revoke)
    assert tokens.user_for(secret) is None


def test_projects_follow_a_new_name_and_log_it(team, as_):
    as_(team.ann).post(reverse("profile"), {"name": "Ann Other"})
    assert team.project.members.get(pk=team.ann.pk).name == "Ann Other"
    assert team.project.events.latest("id").summary == "Ann is now called Ann Other"


@pytest.mark.parametrize(
    "line",
    [
        "Internal Server Error: /join/{}/",
        "/setup/{}/",
        "/welcome/{}/",
        "/accounts/password/reset/key/1-{}/",
        "/accounts/oidc/sso/login/callback/?code={0}&state={0}",
        "GET https://eutils.example/esearch?db=pubmed&api_key={}",
        "Bearer siftwell_{}",
        "Cannot connect to redis://:{}@redis:6379/0",
    ],
)
def test_secrets_are_kept_out_of_logs(line):
    secret = "invented-" * 5
    error = ValueError(line.format(secret))
    logged = Redacting().format(logging.makeLogRecord({"msg": str(error), "exc_info": (ValueError, error, None)}))
    assert logged == f"{line}\nValueError: {line}".replace("{0}", "{}").replace("1-{}", "{}").replace("{}", "***")
