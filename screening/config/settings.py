"""One settings file for every deployment. docs/deployment.md lists the environment variables."""

import os
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from screening.assets import ASSETS
from screening.config import folders

env = os.environ.get

DATA_DIR = folders.data_dir()
SECRET_KEY = env("SIFTWELL_SECRET_KEY") or folders.secret_key(DATA_DIR)
DEBUG = env("SIFTWELL_DEBUG") == "1"

# The address at which people reach the site
SITE_URL = env("SIFTWELL_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, env("SIFTWELL_HOSTS", "").split(","))]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Django advises extending that to subdomains and preloading it, but those bind an institution's other hosts.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Siftwell does not speak TLS, so an https address means a proxy, whose X-Forwarded-For tells rate limits who is asking.
ALLAUTH_TRUSTED_PROXY_COUNT = int(env("SIFTWELL_PROXIES") or SITE_URL.startswith("https://"))

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "ninja",  # for its API page's files, which it would otherwise load from another site
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "accounts",
    "screening",
    "sentences",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "screening.views.middleware.response_policy",
    "screening.api.middleware.errors_as_json",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "screening.views.middleware.RequireSignIn",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "screening.views.looks.note_looks",
    "screening.views.middleware.ExplainErrors",
    "screening.views.middleware.asking_once",
]
ROOT_URLCONF = "screening.config.urls"
FORM_RENDERER = "screening.forms.renderer.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "screening.templatetags.components",
            ],
        },
    }
]
LANGUAGE_CODE = "en-gb"
USE_I18N = False
FORMAT_MODULE_PATH = "screening.config.locale"
TIME_ZONE = env("SIFTWELL_TIME_ZONE", "UTC")

# Storage
_SQLITE_PRAGMAS = [
    "PRAGMA page_size=16384",  # for a new database only. One record with its abstract fills the usual 4 KB
    "PRAGMA journal_mode=WAL",
    "PRAGMA synchronous=FULL",
    "PRAGMA temp_store=MEMORY",  # temporary files would take a copy of every row that an import writes
]
DATABASES: dict[str, Any]
if env("DATABASE_URL"):
    DATABASES = {"default": dj_database_url.config(conn_max_age=600, conn_health_checks=True)}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)  # by default, for ever
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "siftwell.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "; ".join(_SQLITE_PRAGMAS),
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Rate limits live in the database, so that they hold across processes and signing in does not need Redis.
CACHES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},  # a full cache forgets who is locked out
    },
    # Each process's own: see `screening.queries.remembered`.
    "remembered": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "TIMEOUT": None},
}
MEDIA_ROOT = env("SIFTWELL_FILES_DIR") or DATA_DIR / "files"
BACKUP_DIR = env("SIFTWELL_BACKUP_DIR", "")  # if empty, an admin chooses it in the browser
FILE_UPLOAD_PERMISSIONS = 0o600
LARGEST_REQUEST = 8 * 2**30
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 50_000  # the import preview has one for each column of each table
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
DOCS_DIR = ASSETS / "docs"
WHITENOISE_USE_FINDERS = True

# Accounts
AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "accounts.adapters.AccountAdapter"
ACCOUNT_SIGNUP_FORM_CLASS = "accounts.forms.SignupForm"
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_RATE_LIMITS = {"login": "120/m/ip", "signup": "120/m/ip"}  # a whole class may share one address
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "accounts.reset_tokens.ResetTokens"
PASSWORD_RESET_TIMEOUT = 24 * 3600
SIGNUP = env("SIFTWELL_SIGNUP") or "invitation"
if SIGNUP not in ("invitation", "oidc", "open"):
    raise ImproperlyConfigured("SIFTWELL_SIGNUP must be invitation, oidc or open.")
IS_INVITED = "screening.views.site.joining.is_invited"  # whether a request may sign up
ACCEPT_INVITATION = "screening.views.site.joining.accept"  # called with the request and its new user

MFA_ALLOW_UNVERIFIED_EMAIL = True  # most sites send no mail, and so verify no address
MFA_TOTP_ISSUER = "Siftwell"
MFA_TOTP_TOLERANCE = 1  # a code typed as it changes still counts

SOCIALACCOUNT_ADAPTER = "accounts.adapters.ProviderAdapter"
SOCIALACCOUNT_REAUTHENTICATION_REQUIRED = True
SOCIALACCOUNT_PROVIDERS: dict[str, Any] = {}
if _issuer := env("SIFTWELL_OIDC_ISSUER"):
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
    _provider = {
        "provider_id": "sso",
        "name": env("SIFTWELL_OIDC_NAME") or "your institution",
        "client_id": env("SIFTWELL_OIDC_CLIENT_ID", ""),
        "secret": env("SIFTWELL_OIDC_CLIENT_SECRET", ""),
        "settings": {"server_url": _issuer.rstrip("/"), "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS["openid_connect"] = {"APPS": [_provider]}

# Mail, for password resets, invitations and digests
_smtp = urlsplit(env("SIFTWELL_SMTP_URL", ""))
SENDS_MAIL = bool(_smtp.geturl())
if SENDS_MAIL:
    _ports = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
    if _smtp.scheme not in _ports or not SITE_URL:
        raise ImproperlyConfigured("SIFTWELL_SMTP_URL needs smtp://, smtps:// or smtp+plain://, and SIFTWELL_URL set.")
    EMAIL_HOST = _smtp.hostname
    EMAIL_PORT = _smtp.port or _ports[_smtp.scheme]
    EMAIL_HOST_USER = unquote(_smtp.username or "")
    EMAIL_HOST_PASSWORD = unquote(_smtp.password or "")
    EMAIL_USE_TLS = _smtp.scheme == "smtp"
    EMAIL_USE_SSL = _smtp.scheme == "smtps"
    EMAIL_TIMEOUT = 10
    DEFAULT_FROM_EMAIL = env("SIFTWELL_MAIL_FROM") or f"siftwell@{urlsplit(SITE_URL).hostname}"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False

# PubMed, which is contacted only when a lead asks. An empty address means NCBI's own.
PUBMED_URL = env("SIFTWELL_PUBMED_URL", "")
PUBMED_API_KEY = env("SIFTWELL_PUBMED_API_KEY", "")
PUBMED_EMAIL = env("SIFTWELL_PUBMED_EMAIL", "")
# OpenAlex likewise. An admin sets its key in the browser.
OPENALEX_URL = env("SIFTWELL_OPENALEX_URL", "")

# Background work. A job is a database row; a message only wakes a worker, so losing one loses nothing.
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if env("REDIS_URL"):
    CELERY_BROKER_URL = env("REDIS_URL")
    CELERY_WORKER_DISABLE_PREFETCH = True  # a busy worker leaves jobs to the others
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_connect_timeout": 1,
        "socket_timeout": 5,  # by default, a Redis that hangs is waited for for ever
        "socket_keepalive": True,
        "max_retries": 0,
    }
else:
    _queue = DATA_DIR / "queue"
    _queue.mkdir(exist_ok=True)
    CELERY_BROKER_URL = "localhost"  # with a scheme, it would override the transport
    CELERY_BROKER_TRANSPORT = "screening.config.transport:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(_queue), "polling_interval": 0.02}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # none acknowledges late, so this only ends a warning
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

# Each kind of job: its queue, and the function that a worker calls with the job. Naming them here keeps
# scikit-learn out of web processes, and `sentences` out of `screening`.
JOBS = {
    "rank": ("ranking", "screening.services.ranking.training.rank"),
    "assess": ("ranking", "screening.services.ranking.training.assess"),
    "inspect": ("ranking", "screening.services.ranking.training.inspect"),
    "choose_nominees": ("ranking", "screening.services.ranking.nominees.choose"),
    "choose_own_looks": ("ranking", "screening.services.ranking.own_looks.choose"),
    "reread": ("ranking", "screening.services.ranking.training.reread"),
    "compile_vocabulary": ("bulk", "screening.services.ranking.vocabularies.compile_upload"),
    "pack_archive": ("bulk", "screening.services.projects.archive.packing.pack"),
    "unpack_archive": ("bulk", "screening.services.projects.archive.unpacking.unpack"),
    "purge": ("bulk", "screening.services.projects.deletion.purge_expired"),
    "prune": ("bulk", "screening.services.ranking.pruning.prune"),
    "back_up": ("bulk", "screening.services.site.backup.daily.run"),
    "match_pdfs": ("bulk", "screening.services.fulltext.documents.match"),
    "import": ("bulk", "screening.services.imports.importing.run"),
    "bring_decisions": ("bulk", "screening.services.imports.importing.bring_decisions"),
    "undo_import": ("bulk", "screening.services.imports.import_undo.undo"),
    "redo_import": ("bulk", "screening.services.imports.import_undo.redo"),
    "discard_import": ("bulk", "screening.services.imports.import_undo.discard"),
    "fetch_abstracts": ("bulk", "screening.services.imports.missing_abstracts.fetch"),
    "chase": ("bulk", "screening.services.imports.chasing.run"),
    "fetch_links": ("bulk", "screening.services.lookups.looking_up.fetch_links"),
    "fetch_pdfs": ("bulk", "screening.services.fulltext.open_access.fetch"),
    "check_retractions": ("bulk", "screening.services.living.retractions.check"),
    "read_with_language_model": ("bulk", "screening.services.language_model.reading.run"),
    "try_language_model": ("bulk", "screening.services.language_model.trial.run"),
    "freeze_version": ("bulk", "screening.version_files.freeze"),
    "find_trial_numbers": ("bulk", "screening.services.fulltext.companions.search"),
    "mail_invitation": ("bulk", "screening.services.projects.invitation_mail.send"),
    "mail_digests": ("bulk", "screening.services.site.digests.send_due"),
    "simulate": ("bulk", "screening.services.ranking.simulation_runs.run"),
    "rederive": ("bulk", "screening.services.votes.outcomes.recompute_all"),
    "bulk_action": ("bulk", "screening.services.votes.bulk_actions.run"),
    "tag_included": ("bulk", "sentences.services.tagging.tag_included"),
    "tag_ahead": ("bulk", "sentences.services.tagging.tag_ahead"),
    "tag_changed": ("bulk", "sentences.services.tagging.tag_changed"),
    "finish_demo": ("bulk", "sentences.services.demo.building.finish"),
    "suggest_answers": ("bulk", "sentences.services.extraction.paper_reading.read"),
    "find_synonyms": ("bulk", "sentences.services.synonyms.find"),
}
# Long or frequent bulk jobs that write no table which `queries.remembered` relies on
JOBS_BESIDE_THE_REVIEW = ["simulate", "tag_included", "tag_ahead", "tag_changed"]
# Jobs to queue for a project whenever one of its citations is included
JOBS_ON_INCLUDE = ["tag_included"]
# Jobs to queue for a project whenever someone corrects a title or an abstract, or pastes one in
JOBS_ON_NEW_TEXT = ["tag_changed"]
# Functions that say whether another app keeps colleagues' work from a blind member
HIDDEN_WORK = ["sentences.queries.extraction.progress.hides_answers"]
# Functions that list what awaits a member in other apps, once studies are included
LATER_TASKS = ["sentences.queries.agenda.tasks"]
# Functions that the scheduler calls once a minute
CHORES: list[str] = [
    "screening.services.imports.pubmed_searches.run_due",
    "screening.services.fulltext.open_access.queue_automatic",
    "screening.services.language_model.reading.queue_due",
    "screening.services.projects.deletion.queue_purges",
    "screening.services.ranking.pruning.queue_if_due",
    "screening.services.site.backup.daily.queue_if_due",
    "screening.services.site.digests.queue_if_due",
    "accounts.chores.clear_expired",
]
# Functions that give a project's further sections of the methods text, after study selection
METHODS_SECTIONS = ["sentences.queries.handover.methods.sections"]
# Functions that give the automated aids of other apps that a project has used, for the report's disclosure
FURTHER_AIDS = ["sentences.queries.handover.aids.used"]
# Templates that other apps add to the reading page's display options
READING_TOOLS = ["sentences/reading_tools.html"]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "screening.config.logs.Redacting",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "gunicorn.error": {"handlers": ["console"], "propagate": False},
        "waitress.queue": {"level": "ERROR"},
    },
}
