FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/scribe \
    && /opt/scribe/bin/pip install --no-cache-dir --constraint constraints.txt ".[postgres]"

FROM python:3.11-slim
# Pillow needs FriBiDi to draw names in Arabic, Hebrew and Devanagari.
RUN apt-get update && apt-get install -y --no-install-recommends libfribidi0 && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --home-dir /data scribe && install -d -m 700 -o scribe -g scribe /data
COPY --from=build /opt/scribe /opt/scribe
ENV PATH=/opt/scribe/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    DATABASE_URL=sqlite:////data/scribe.db \
    BACKUP_FOLDER=/data/backups
USER scribe
WORKDIR /data
VOLUME /data
ENTRYPOINT ["scribe"]
# Docker may restart within a second, and Discord resets a token that connects 1,000 times in a day.
CMD ["run", "--linger", "120"]
