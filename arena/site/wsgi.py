"""The entry point for a WSGI server."""

from django.core.wsgi import get_wsgi_application

from arena.site.setup import name_settings

name_settings()
application = get_wsgi_application()
