"""The admin's page for the daily backups."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from screening.forms.site import BackupPlanForm
from screening.services.site.backup import daily, plan
from screening.views.base import errors_shown_on
from screening.views.site.admin import admin_view


@admin_view
def backups(request: HttpRequest) -> HttpResponse:
    status = daily.status()
    form = BackupPlanForm(request.POST or None, initial={"folder": status.plan.folder, "days": status.plan.days})
    if settings.BACKUP_DIR:
        del form.fields["folder"]
    if form.is_valid():
        with errors_shown_on(form, "folder"):
            plan.save(form.cleaned_data.get("folder", ""), form.cleaned_data["days"])
            if plan.current().days:
                daily.queue()  # shows at once whether the folder works
            messages.success(request, "Saved.")
            return redirect("admin_backups")
    return render(request, "screening/admin/backups.html", {"backup": status, "form": form})


@require_POST
@admin_view
def back_up_now(request: HttpRequest) -> HttpResponse:
    daily.queue()
    return redirect("admin_backups")


urlpatterns = [
    path("admin/backups/", backups, name="admin_backups"),
    path("admin/backups/now/", back_up_now, name="admin_back_up_now"),
]
