# Reads DISCORD_TOKEN from .env. For PostgreSQL, see deploy/compose.postgres.yaml.
name: nomic-scribe

services:
  scribe:
    build: .
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?Put DISCORD_TOKEN in .env}
      SITE_FOLDER: ${SITE_FOLDER:-}
    volumes:
      - data:/data
    restart: unless-stopped
    # A process with id 1 ignores SIGTERM until it has a handler.
    init: true
    stop_grace_period: 45s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local

volumes:
  data:
