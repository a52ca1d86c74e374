# One image for servers, workers and cron: see docs/deploy.md.
FROM python:3.11-slim-trixie AS build
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/watchkeep UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
RUN pip install --no-cache-dir uv==0.13.15
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.11-slim-trixie
# Debian drops a version from its archive once it has fixed it, so none is pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap busybox-static git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /var/lib/watchkeep watchkeep \
    && install -d -o watchkeep -g watchkeep -m 700 /var/lib/watchkeep /var/backups/watchkeep \
    && ln -s /opt/watchkeep/bin/watchkeep /usr/local/bin/watchkeep
COPY --from=build /opt/watchkeep /opt/watchkeep
COPY deploy/crontab /etc/watchkeep/crontabs/watchkeep

USER 10001:10001
WORKDIR /var/lib/watchkeep
ENV WATCHKEEP_DATA_DIR=/var/lib/watchkeep PYTHONUNBUFFERED=1
VOLUME /var/lib/watchkeep
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=2m \
    CMD ["busybox", "wget", "-q", "-Y", "off", "-O", "/dev/null", "http://127.0.0.1:8000/healthz"]
CMD ["watchkeep", "serve", "--host", "0.0.0.0"]
