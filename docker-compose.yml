# Two workers on a Temporal server and PostgreSQL. See docs/guides/production.md.
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
#   PROJECT=/path/to/your/project docker compose up --wait
name: bridle

x-password: &password ${POSTGRES_PASSWORD:?set it to letters and digits of your own choice, in .env}

x-worker: &worker
  build: .
  volumes:
    - ${PROJECT:-./definitions/backoffice}:/project:ro
    - data:/data
  env_file: [{path: .env, required: false}] # MODEL_KEY, and what else the project reads
  environment:
    TEMPORAL_ADDRESS: temporal:7233
    BRIDLE_DATABASE: postgres://bridle@postgres/bridle
    PGPASSWORD: *password
  depends_on:
    temporal-namespace: {condition: service_completed_successfully}
  healthcheck:
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/healthz"]
    interval: 5s
    start_period: 1m
  stop_grace_period: 6m # for the writes in flight
  restart: unless-stopped

services:
  worker-1:
    <<: *worker
    ports: ["127.0.0.1:8080:8080"]

  worker-2:
    <<: *worker
    ports: ["127.0.0.1:8081:8080"]

  postgres:
    image: postgres:17.6
    environment: {POSTGRES_USER: bridle, POSTGRES_PASSWORD: *password}
    configs: [{source: databases, target: /docker-entrypoint-initdb.d/databases.sql}]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bridle]
      interval: 2s
      start_period: 1m
    restart: unless-stopped

  temporal-schema:
    image: temporalio/admin-tools:1.32.1
    environment: {SQL_PLUGIN: postgres12, SQL_HOST: postgres, SQL_PORT: 5432, SQL_USER: bridle, SQL_PASSWORD: *password}
    command:
      - sh
      - -ec
      - |
        temporal-sql-tool --database temporal setup-schema --version 0.0
        temporal-sql-tool --database temporal update-schema --schema-name postgresql/v12/temporal
        temporal-sql-tool --database temporal_visibility setup-schema --version 0.0
        temporal-sql-tool --database temporal_visibility update-schema --schema-name postgresql/v12/visibility
    depends_on:
      postgres: {condition: service_healthy}

  temporal:
    image: temporalio/server:1.32.1
    environment:
      DB: postgres12
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: bridle
      POSTGRES_PWD: *password
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/settings.yaml
    configs: [{source: temporal-settings, target: /etc/temporal/settings.yaml}]
    ports: ["127.0.0.1:7233:7233"]
    depends_on:
      temporal-schema: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
      interval: 2s
      start_period: 1m
    restart: unless-stopped

  temporal-namespace:
    image: temporalio/admin-tools:1.32.1
    environment: {TEMPORAL_ADDRESS: "temporal:7233"}
    command:
      - sh
      - -c
      - |
        for try in $$(seq 60); do
          temporal workflow count && exit
          temporal operator namespace create --namespace default --retention 30d
          sleep 2
        done
        exit 1
    depends_on:
      temporal: {condition: service_healthy}

  temporal-ui:
    image: temporalio/ui:2.34.0
    environment: {TEMPORAL_ADDRESS: "temporal:7233", TEMPORAL_DISABLE_WRITE_ACTIONS: "true"}
    ports: ["127.0.0.1:8233:8080"]
    depends_on:
      temporal: {condition: service_healthy}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "8080"]
      interval: 5s
    restart: unless-stopped

configs:
  databases:
    content: create database temporal; create database temporal_visibility;
  temporal-settings:
    # The default adds up to 50 ms to every task.
    content: "history.transferProcessorMaxPollRPS: [{value: 2000}]"

volumes:
  data:
  postgres:
