from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from screening import upgrades


def mark_lines(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for project_id in list(apps.get_model("screening", "Project").objects.values_list("id", flat=True)):
        upgrades.aids_in_the_log(apps, project_id)


class Migration(migrations.Migration):
    dependencies = [("screening", "0027_monthly_use")]

    operations = [migrations.RunPython(mark_lines, migrations.RunPython.noop)]
