"""What an admin sets in the browser for the whole site, and what the site has used."""

from django.db import models


class SiteSetting(models.Model):
    """Read and written only by `services.core.site_settings`, which encrypts the secret ones."""

    name = models.CharField(max_length=60, primary_key=True)
    value = models.TextField()


class MonthlyUse(models.Model):
    """How many requests the whole site has sent to its language model in one calendar month."""

    month = models.DateField(primary_key=True)  # its first day
    requests = models.PositiveIntegerField(default=0)
