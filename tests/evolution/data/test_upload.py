import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from evolution.data.model import Model
from evolution.models import Run
from evolution.models.data_set import DataSet
from evolution.recipes import load_recipe
from evolution.runs import launch, steer
from ratings.errors import InputError

SETTINGS = {"target": "kind", "task": "auto", "method": "data-fast", "seed": 0}


def upload(client, rows, **fields):
    file = SimpleUploadedFile("plants.csv", "\n".join(map(",".join, rows)).encode())
    return client.post(reverse("admin:evolution_dataset_add"), SETTINGS | {"file": file} | fields)


def test_an_uploaded_table_is_learnt_and_reported(admin_client, plants, run_jobs):
    response = upload(admin_client, [[cell.replace("moss", "<b>moss") for cell in row] for row in plants])
    run = Run.objects.get()
    assert response.url == run.get_absolute_url()
    steer(run, {"generations": 60})
    run_jobs()
    page = admin_client.get(response.url).text
    assert "Test accuracy" in page and "Always answering" in page and "Confusion matrix" in page
    assert "&lt;b&gt;moss" in page and "<b>moss" not in page
    assert Model.from_data(run.best_file()).layout.classes == ("<b>moss", "herb", "tree")

    address = reverse("admin:evolution_dataset_change", args=[DataSet.objects.get().pk])
    assert "Test accuracy" in admin_client.get(address).text
    admin_client.post(address, SETTINGS | {"target": "height", "method": "data-architecture"})
    assert DataSet.objects.get().runs().count() == 2


def test_a_refused_table_leaves_nothing_behind(admin_client, plants):
    assert "no column named &#x27;species&#x27;" in upload(admin_client, plants, target="species").text
    assert not DataSet.objects.exists() and not Run.objects.exists()


def test_a_name_is_never_given_to_other_contents(admin_client, plants):
    for rows in (plants, plants, plants[:100]):
        upload(admin_client, rows)
    assert [each.runs().count() for each in DataSet.objects.order_by("pk")] == [2, 1]


def test_a_run_on_the_site_cannot_read_a_file_by_its_path(db, plants, tmp_path):
    (tmp_path / "plants.csv").write_text("\n".join(map(",".join, plants)))
    with pytest.raises(InputError, match="No uploaded data set"):
        launch(load_recipe("data-fast").changed({"file": str(tmp_path / "plants.csv"), "target": "kind"}))


def test_staff_who_may_only_look_cannot_launch(client, django_user_model, plants):
    viewer = django_user_model.objects.create(username="viewer", is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_dataset"))
    client.force_login(viewer)
    address = reverse("admin:evolution_dataset_change", args=[DataSet.objects.store("a.csv", b"a,b")[0].pk])
    assert client.get(address).status_code == 200
    assert client.post(address, SETTINGS).status_code == upload(client, plants).status_code == 403
