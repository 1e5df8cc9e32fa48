# A cluster on one machine, for a proxy on that machine to stand in front of (docs/deploying.md).
# It reads its settings from a file named .env.

x-site: &site
  build:
    context: .
    args:
      PROVIDER_PACKAGES: ${PROVIDER_PACKAGES:-}
  restart: unless-stopped
  env_file: .env
  environment:
    CUTCARD_SECRET_KEY: ${CUTCARD_SECRET_KEY:?Put 50 or more random characters in .env}
    CUTCARD_SITE_URL: ${CUTCARD_SITE_URL:?Put the https address of the site in .env}
    DATABASE_URL: postgres://cutcard:${POSTGRES_PASSWORD:?Put random letters and digits in .env}@postgres/cutcard
    REDIS_URL: redis://redis/0
  volumes:
    - data:/data
  depends_on:
    migrate:
      condition: service_completed_successfully

services:
  migrate:
    <<: *site
    command: migrate
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started

  web:
    <<: *site
    command: web --host 0.0.0.0 --processes 2
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/healthz")
      interval: 15s
      start_period: 30s

  # Each worker also keeps one analysis process, at low priority on one core.
  worker:
    <<: *site
    command: worker

  beat:
    <<: *site
    command: beat

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: cutcard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put random letters and digits in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=cutcard]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
