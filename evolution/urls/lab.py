from django.urls import path

from evolution.views import watching

urlpatterns = [
    path("runs/", watching.runs, name="runs"),
    path("runs/origin/<int:pk>/", watching.bot_origin, name="bot-origin"),
    path("runs/<int:pk>/", watching.run_page, name="run"),
    path("runs/<int:pk>/live/", watching.live, name="run-live"),
    path("runs/<int:pk>/sample-game/", watching.sample_game, name="run-sample-game"),
    path("runs/<int:pk>/history.csv", watching.history_csv, name="run-history"),
    path("runs/<int:pk>/recipe.toml", watching.recipe_toml, name="run-recipe"),
    path("runs/<int:pk>/changes.json", watching.steering_json, name="run-changes"),
    path("runs/<int:pk>/best.json", watching.best_json, name="run-best"),
]
