FROM golang:1.26.8-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /out/ ./cmd/...

FROM debian:12.11-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home bridle && install -d -o bridle -m 700 /data
COPY --from=build /out/ /usr/local/bin/
USER bridle
WORKDIR /project
CMD ["worker", "--data", "/data", "--listen", "0.0.0.0:8080"]
