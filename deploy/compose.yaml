# One machine, with a container for each service. docs/deployment.md has the steps.
name: l10n

x-settings: &settings
  L10N_ADDRESSES: >-
    {"identity": "identity:50051", "catalog": "catalog:50051", "workflow": "workflow:50051",
     "ai": "ai:50051", "audit": "audit:50051", "receipts": "receipts:50051"}
  L10N_PUBLIC_URL: ${L10N_PUBLIC_URL:-http://127.0.0.1:8080}

x-container: &container
  image: l10n:0.1.0
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["secrets:/secrets:ro"]

x-process: &process
  <<: *container
  env_file: [{path: settings.env, required: false}]
  restart: unless-stopped
  stop_grace_period: 20s
  depends_on:
    setup: {condition: service_completed_successfully}

x-service: &service
  <<: *process
  # The passwords of the services' roles are made by `setup`.
  entrypoint:
    - sh
    - -c
    - >-
      L10N_TLS_DIR=/secrets/tls/$$0
      L10N_DATABASE_URL=postgresql://l10n_$$0:$$(cat /secrets/passwords/database-$$0)@postgres:5432/l10n
      exec python -m l10n_$$0
  environment:
    <<: *settings
    L10N_LISTEN: 0.0.0.0:50051
    L10N_NATS_URL: nats://l10n:${NATS_PASSWORD:?}@nats:4222

services:
  postgres:
    image: docker.io/library/postgres:17
    # Errors and their statements can quote users' text.
    command: [--max_connections=250, --log_min_messages=log, --log_min_error_statement=panic]
    environment: {POSTGRES_DB: l10n, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:?}"}
    healthcheck: {test: [CMD, pg_isready, --host=127.0.0.1], interval: 2s, retries: 60}
    restart: unless-stopped
    volumes: ["postgres:/var/lib/postgresql/data"]
  nats:
    image: docker.io/library/nats:2.11
    # No volume: what its store loses is sent again.
    command: [--jetstream, --store_dir=/data, --user=l10n, "--pass=${NATS_PASSWORD:?}"]
    restart: unless-stopped
  setup:
    <<: *container
    build: {context: .., dockerfile: deploy/Containerfile}
    command: [sh, -c, l10n-admin secrets create && l10n-admin migrate]
    environment:
      L10N_POSTGRES_URL: postgresql://postgres:${POSTGRES_PASSWORD:?}@postgres:5432/l10n
    volumes: ["secrets:/secrets"]
    depends_on:
      postgres: {condition: service_healthy}
  admin:
    <<: *container
    profiles: [admin]
    entrypoint: [l10n-admin]
    environment: {<<: *settings, L10N_TLS_DIR: /secrets/tls/admin}
    volumes: ["secrets:/secrets"]
  gateway:
    <<: *process
    command: [python, -m, l10n_gateway]
    environment: {<<: *settings, L10N_TLS_DIR: /secrets/tls/gateway, L10N_HOST: 0.0.0.0}
    ports: ["127.0.0.1:8080:8080"]
  identity: {<<: *service, command: [identity]}
  catalog: {<<: *service, command: [catalog]}
  workflow: {<<: *service, command: [workflow]}
  ai: {<<: *service, command: [ai]}
  audit: {<<: *service, command: [audit], volumes: ["secrets:/secrets:ro", "anchors:/anchors"]}
  receipts: {<<: *service, command: [receipts]}

volumes:
  postgres:
  secrets:
  anchors:
