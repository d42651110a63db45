"""Reads the PostgreSQL URLs that hosting services hand out, which are written for other drivers and libraries."""

import re

from sqlalchemy import URL

#: These options tune another library's pool or cache, or only label the URL. libpq would refuse each of them.
_NOT_LIBPQS = (
    "pgbouncer", "connection_limit", "pool_timeout", "pool_mode", "pool", "socket_timeout", "statement_cache_size",
    "prepared_statement_cache_size", "prepareThreshold", "max_connection_lifetime", "max_idle_connection_lifetime",
    "uselibpqcompat", "sslaccept", "sslfactory", "supa", "workaround", "reconnect", "serverVersion", "charset",
)  # fmt: skip
_OTHER_NAMES = {"ssl-mode": "sslmode", "sslMode": "sslmode", "channelBinding": "channel_binding"}
_SCHEMA_OPTIONS = ("schema", "currentSchema", "search_path")
_SSL_MODES = {"true": "require", "1": "require", "no-verify": "require", "required": "require"}
_SSL_MODES |= {"false": "disable", "0": "disable"}


def for_psycopg(url: URL) -> URL:
    """Return a PostgreSQL URL for the driver that the bot uses, with its options as libpq spells them."""
    query = {_OTHER_NAMES.get(name, name): values[-1] for name, values in url.normalized_query.items()}
    if mode := query.pop("sslmode", query.pop("ssl", "")).lower():
        query["sslmode"] = _SSL_MODES.get(mode, mode)
    if query.get("sslaccept") == "strict" and query.get("sslmode") != "disable":
        query = {"sslrootcert": "system"} | query | {"sslmode": "verify-full"}
    # A pooler may refuse `options`, so the usual schema is left unsaid.
    for schema in {query.pop(name, "public") for name in _SCHEMA_OPTIONS} - {"public"}:
        quoted = ",".join('"' + each.strip().replace('"', '""') + '"' for each in schema.split(","))
        escaped = re.sub(r"[ \\]", r"\\\g<0>", quoted)
        query["options"] = f"{query.get('options', '')} -csearch_path={escaped}".strip()
    # SQLAlchemy reads several hosts from a repeated option.
    hosts = {"host": url.query["host"]} if "host" in url.query else {}
    kept = {name: value for name, value in query.items() if name not in _NOT_LIBPQS}
    return url.set(drivername="postgresql+psycopg", query={**kept, **hosts})
