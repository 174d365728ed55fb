from django.urls import path

from arena.views import bots, leaderboards, tournaments

urlpatterns = [
    path("leaderboards/", leaderboards.overview, name="leaderboards"),
    path("leaderboards/<slug:game>/", leaderboards.leaderboard, name="leaderboard"),
    path("leaderboards/<slug:game>/compare/", leaderboards.compare, name="leaderboard-compare"),
    path("bots/<slug:game>/", bots.gallery, name="bots"),
    path("bots/<slug:game>/<slug:slug>/", bots.bot_page, name="bot"),
    path("bots/<slug:game>/<slug:slug>/rating/", bots.rating, name="bot-rating"),
    path("bots/<slug:game>/<slug:slug>/bots/", bots.against_bots, name="bot-matches"),
    path("bots/<slug:game>/<slug:slug>/people/", bots.against_people, name="bot-people"),
    path("bots/<slug:game>/<slug:slug>/player.json", bots.player_file, name="bot-file"),
    path("tournaments/", tournaments.tournament_list, name="tournaments"),
    path("tournaments/<int:pk>/", tournaments.tournament_page, name="tournament"),
    path("tournaments/<int:pk>/<int:seat>-<int:other>/", tournaments.pairing, name="tournament-pairing"),
    path("tournaments/<int:pk>/games/<int:number>/", tournaments.game, name="tournament-game"),
    path("tournaments/<int:pk>/paper/", tournaments.paper_tables, name="tournament-paper"),
    path("tournaments/<int:pk>/results.pgn", tournaments.results_file, name="tournament-results"),
]
