# To use it, put these in .env:
#   COMPOSE_FILE=compose.yaml:deploy/compose.postgres.yaml
#   POSTGRES_PASSWORD=(letters and digits)
services:
  scribe:
    environment:
      DATABASE_URL: postgresql://scribe:${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}@postgres/scribe
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: scribe
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      # Over TCP, since the server that first sets the database up listens only on its socket.
      test: [CMD, pg_isready, --host, localhost, --username, scribe]
      interval: 5s
      retries: 12
    logging:
      driver: local

volumes:
  postgres:
