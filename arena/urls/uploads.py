from django.urls import path

from arena.views import uploads

urlpatterns = [
    path("rate/", uploads.rate_page, name="rate"),
    path("rate/<slug:key>/", uploads.rated_upload, name="rated-upload"),
    *(
        path(f"rate/<slug:key>/{file}", uploads.download, {"file": file}, name="upload-download")
        for file in ("ratings.csv", "los.csv", "ratings.json")
    ),
]
