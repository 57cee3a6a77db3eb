"""Signing up and in, and the profile."""

from tests import factories
from tests.calls.base import get, post

CALLS = [
    *get("setup", token="unknown"),
    *get("welcome", token="{link_token}"),
    *get("join"),
    *post("join"),
    *get("account_login", "next=/help/"),
    *post("account_login", {"login": "stranger@example.org", "password": factories.PASSWORD}),
    *get("account_reset_password_done"),
    *get("account_reset_password_from_key", uidb36="1", key="unknown"),
    *post("account_reset_password_from_key", uidb36="1", key="unknown"),
    *post("openid_connect_login", provider_id="sso"),
    *get("openid_connect_callback", provider_id="sso"),
    *(
        call
        for name in (
            *("account_logout", "account_signup", "account_reauthenticate", "account_change_password"),
            *("account_reset_password", "mfa_authenticate", "mfa_reauthenticate", "mfa_activate_totp"),
            *("account_change_email", "mfa_deactivate_totp", "mfa_generate_recovery_codes"),
        )
        for call in get(name) + post(name)
    ),
    *get("mfa_view_recovery_codes"),
    *get("profile"),
    *post("profile", {"name": "New name"}),
    *post("create_token", {"purpose": "A script"}),
    *post("revoke_token", token_id="{api_token}"),
    *post("disconnect_provider"),
]
