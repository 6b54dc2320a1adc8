# One worker with its embedded Temporal server. PROJECT names your project's folder.
services:
  worker:
    build: .
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - ${PROJECT:-./definitions/backoffice}:/project:ro
      - data:/data
    environment: [MODEL_URL, MODEL_KEY, MODEL_NAME, MODEL_NAME_SMALL]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/healthz"]
      interval: 10s
    stop_grace_period: 6m
    restart: unless-stopped

volumes:
  data:
