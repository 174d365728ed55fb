FROM python:3.13-slim
# For backup and restore. The client must be at least as new as the server in compose.yaml.
RUN apt-get update && apt-get install --yes --no-install-recommends postgresql-client && rm -rf /var/lib/apt/lists/*
COPY . /source
RUN pip install --no-cache-dir /source && rm -rf /source \
    && useradd --create-home evoarena && install -d -o evoarena /data
USER evoarena
WORKDIR /data
ENV EVOARENA_HOME=/data XDG_CACHE_HOME=/data/cache
ENTRYPOINT ["evoarena"]
