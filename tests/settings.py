"""The product's settings, on a scratch data folder."""

import atexit
import os
import shutil
import tempfile

from tests.server import NO_OUTSIDE_SERVICES

_scratch = tempfile.mkdtemp(prefix="siftwell-test-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
os.environ["SIFTWELL_DATA_DIR"] = _scratch
os.environ.update(NO_OUTSIDE_SERVICES)
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # as under `siftwell serve`: idle threads spin

from screening.config.settings import *  # noqa: E402, F403
from screening.config.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each new test client lists every static file
CELERY_BROKER_TRANSPORT = "memory"  # tests run jobs with `work()`, or start real servers
CELERY_BROKER_URL = "memory://"
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch}/test.sqlite3"}  # a file, so that threads really contend
