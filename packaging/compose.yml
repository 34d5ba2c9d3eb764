# Put three secrets of letters and digits in packaging/.env, then: docker compose up -d
name: uketori

services:
  uketori:
    build: { context: .., dockerfile: packaging/Dockerfile }
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      UKETORI_DATABASE_URL: postgres://uketori:${POSTGRES_PASSWORD:?}@postgres/uketori?sslmode=disable
      UKETORI_ADMIN_TOKEN: ${UKETORI_ADMIN_TOKEN:?}
      UKETORI_PUBLIC_URL: ${UKETORI_PUBLIC_URL:-http://127.0.0.1:8080}
      TZ: ${TZ:-Asia/Tokyo}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["uketori:/var/lib/uketori"]
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: uketori
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username uketori
      interval: 5s

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    secrets: [uketori_token]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    configs:
      - { source: datasource, target: /etc/grafana/provisioning/datasources/prometheus.yml }
      - { source: dashboards, target: /etc/grafana/provisioning/dashboards/uketori.yml }
    volumes: ["./dashboard.json:/etc/grafana/dashboards/uketori.json:ro"]

configs:
  datasource:
    content: |
      apiVersion: 1
      datasources: [{ name: Prometheus, type: prometheus, url: "http://prometheus:9090", isDefault: true }]
  dashboards:
    content: |
      apiVersion: 1
      providers: [{ name: uketori, options: { path: /etc/grafana/dashboards } }]

secrets:
  uketori_token: { environment: UKETORI_ADMIN_TOKEN }

volumes: { uketori: {}, postgres: {}, prometheus: {} }
