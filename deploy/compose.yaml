# PostgreSQL, Redis, two servers, two workers and cron, for a proxy on the host: see docs/deploy.md.
name: watchkeep

x-watchkeep: &watchkeep
  build: ..
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    WATCHKEEP_URL: ${WATCHKEEP_URL:?the public address}
    WATCHKEEP_PROXIES: ${WATCHKEEP_PROXIES:-1}
    WATCHKEEP_INTERNAL_URL: http://server:8000
    WATCHKEEP_SECRET_KEY: ${WATCHKEEP_SECRET_KEY:?make one with openssl rand -hex 32}
    DATABASE_URL: postgres://watchkeep:${POSTGRES_PASSWORD:?}@postgres/watchkeep
    REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis:6379/0
  volumes: [data:/var/lib/watchkeep]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-server: &server
  <<: *watchkeep
  command: [watchkeep, serve, --host, 0.0.0.0, --no-worker]
  networks:
    default: { aliases: [server] }

services:
  server-1:
    <<: *server
    ports: ["127.0.0.1:8001:8000"]

  server-2:
    <<: *server
    ports: ["127.0.0.1:8002:8000"]

  worker:
    <<: *watchkeep
    command: [watchkeep, worker]
    deploy: { replicas: 2 }
    healthcheck: { disable: true }

  cron:
    <<: *watchkeep
    # crond needs root only to become `watchkeep` for each job.
    user: root
    cap_add: [SETGID, SETUID]
    working_dir: /
    command: [busybox, crond, -f, -L, /dev/stderr, -c, /etc/watchkeep/crontabs]
    volumes: [data:/var/lib/watchkeep, backups:/var/backups/watchkeep]
    healthcheck: { disable: true }

  # Sandboxes share a worker's network, so both of these need their passwords.
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: watchkeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, watchkeep]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?make one with openssl rand -hex 32}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

volumes:
  backups:
  data:
  postgres:
