from django.contrib import admin
from django.urls import include, path

from arena.visitors.limits import rate_limited

admin.site.site_header = admin.site.site_title = "Evoarena"
admin.site.index_title = "What would you like to do?"

urlpatterns = [
    path("", include("arena.urls.play")),
    path("", include("arena.urls.people")),
    path("", include("arena.urls.league")),
    path("", include("arena.urls.uploads")),
    path("", include("arena.urls.operations")),
    path("", include("evolution.urls.lab")),
    path("", include("evolution.urls.api")),
    path("admin/login/", rate_limited("sign-in")(admin.site.login)),
    path("admin/", admin.site.urls),
]
