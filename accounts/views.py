"""Signing up and in. Of allauth's many routes, only those listed here exist."""

from typing import Any

from allauth.account import views as account
from allauth.account.decorators import reauthentication_required
from allauth.account.forms import ResetPasswordKeyForm
from allauth.account.models import EmailAddress
from allauth.account.stages import LoginStageController
from allauth.mfa.base import views as mfa
from allauth.mfa.recovery_codes import views as codes
from allauth.mfa.stages import AuthenticateStage
from allauth.mfa.totp import views as totp
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import include, path, re_path, reverse_lazy
from django.utils.module_loading import import_string
from django.views.decorators.http import require_GET, require_POST

from accounts import admission, recovery
from accounts.forms import EmailForm
from accounts.models import User


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not admission.begin_setup(request, token):
        return render(request, "account/signup_closed.html", {"lapsed": True}, status=404)
    return redirect("account_signup")


@login_not_required
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    if not admission.follow_link(request, token):
        return render(request, "account/signup_closed.html", {"lapsed": True}, status=404)
    return redirect("account_signup")


@login_not_required
def forgot_password(request: HttpRequest) -> HttpResponse:
    return account.password_reset(request) if settings.SENDS_MAIL else render(request, "account/ask_an_admin.html")


@login_not_required
def enter_code(request: HttpRequest) -> HttpResponse:
    """If two-step was turned off meanwhile, allauth would send them back and forth between here and signing in."""
    waiting = LoginStageController.enter(request, AuthenticateStage.key)
    if waiting and not recovery.has_second_factor(waiting.login.user):
        messages.info(request, "Two-step sign-in has been turned off for you. Sign in again, without a code.")
        return waiting.abort()
    return mfa.authenticate(request)


def change_password(request: HttpRequest) -> HttpResponse:
    if not request.user.has_usable_password():  # type: ignore[union-attr]
        return redirect("profile")
    return account.password_change(request)


@reauthentication_required
def change_email(request: HttpRequest) -> HttpResponse:
    user = User.objects.get(pk=str(request.user.pk))  # a copy, which the form may spoil
    form = EmailForm(request.POST or None, instance=user)
    if not form.is_valid():
        return render(request, "account/email_change.html", {"form": form})
    with transaction.atomic():
        form.save()
        EmailAddress.objects.filter(user=user).delete()  # or allauth would go on accepting the old one
    messages.success(request, f"From now on, sign in as {user.email}.")
    return redirect("profile")


class ResetPassword(account.PasswordResetFromKeyView):
    success_url = reverse_lazy("account_login")

    def form_valid(self, form: ResetPasswordKeyForm) -> HttpResponse:
        self.reset_user.api_tokens.all().delete()  # whoever had the old password may have made some
        return super().form_valid(form)


@login_not_required
def through_provider(request: HttpRequest, step: str, **arguments: Any) -> HttpResponse:
    if not settings.SOCIALACCOUNT_PROVIDERS:
        raise Http404
    # Both are imported late, as most sites have no provider and need not load its cryptography.
    from requests import RequestException

    try:
        return import_string(f"allauth.socialaccount.providers.openid_connect.views.{step}")(request, **arguments)
    except RequestException:
        return render(request, "socialaccount/authentication_error.html", status=502)


_ACCOUNT = [
    path("login/", account.login, name="account_login"),
    path("logout/", account.logout, name="account_logout"),
    path("signup/", account.signup, name="account_signup"),
    path("confirm/", account.reauthenticate, name="account_reauthenticate"),
    path("email/", change_email, name="account_change_email"),
    path("password/change/", change_password, name="account_change_password"),
    path("password/reset/", forgot_password, name="account_reset_password"),
    path("password/reset/done/", account.password_reset_done, name="account_reset_password_done"),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        ResetPassword.as_view(),
        name="account_reset_password_from_key",
    ),
    path("2fa/authenticate/", enter_code, name="mfa_authenticate"),
    path("2fa/confirm/", mfa.reauthenticate, name="mfa_reauthenticate"),
    path("2fa/on/", totp.activate_totp, name="mfa_activate_totp"),
    path("2fa/off/", totp.DeactivateTOTPView.as_view(success_url=reverse_lazy("profile")), name="mfa_deactivate_totp"),
    path("2fa/codes/", codes.view_recovery_codes, name="mfa_view_recovery_codes"),
    path("2fa/codes/new/", codes.generate_recovery_codes, name="mfa_generate_recovery_codes"),
    path("oidc/<provider_id>/login/", require_POST(through_provider), {"step": "login"}, name="openid_connect_login"),
    path(
        "oidc/<provider_id>/login/callback/",
        require_GET(through_provider),
        {"step": "callback"},
        name="openid_connect_callback",
    ),
]
urlpatterns = [
    path("setup/<slug:token>/", setup, name="setup"),
    path("welcome/<slug:token>/", welcome, name="welcome"),
    path("accounts/", include(_ACCOUNT)),
]
