"""The product's settings for a real server, without the slow work that few tests are about."""

import gc

from screening.config.settings import *  # noqa: F403
from sentences import tagger
from tests.mock_tagger import invented_tag

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
tagger.tag = invented_tag
gc.set_threshold(50_000)  # each process starts sooner
