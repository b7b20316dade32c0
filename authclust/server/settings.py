"""Neo4j's configuration and the JVM's options, written afresh at each launch."""

import os
import re

from authclust.core.errors import UsageError
from authclust.server.ports import Ports

_MEGABYTES = {"m": 1, "g": 1024}


def java_options() -> list[str]:
    return [
        f"-Xmx{_size('AUTHCLUST_HEAP', default='1g', least=256)}",
        # Less CPU than the default collector, and nobody here minds a pause. The old generation
        # must hold the 70% of the heap that Neo4j lets transactions take.
        "-XX:+UseParallelGC",
        "-XX:NewRatio=4",
        # The optimising compiler takes a core from short commands, and seldom earns it back.
        "-XX:TieredStopAtLevel=1",
        # The next command replaces a dead server, but not one that is merely stuck.
        "-XX:+ExitOnOutOfMemoryError",
        "--add-opens=java.base/java.nio=ALL-UNNAMED",
        "--add-opens=java.base/java.io=ALL-UNNAMED",
        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
        "-Dio.netty.tryReflectionSetAccessible=true",
        "-Djava.awt.headless=true",
        "-Djava.net.preferIPv4Stack=true",
        "-Dlog4j2.disable.jmx=true",
        "-Dfile.encoding=UTF-8",
    ]


def neo4j_conf(ports: Ports, *, read_only: bool = False) -> str:
    # Without this policy Browser loads analytics and fonts from outside, whatever else is set.
    sockets = " ".join(
        f"{scheme}://{host}:{ports.bolt}"
        for scheme in ("ws", "http")
        for host in ("localhost", "127.0.0.1")
    )
    policy = (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
        f"base-uri 'none'; object-src 'none'; frame-ancestors 'none'; connect-src 'self' {sockets}"
    )
    settings = {
        "server.default_listen_address": "127.0.0.1",
        "server.bolt.listen_address": f":{ports.bolt}",
        "server.bolt.advertised_address": f":{ports.bolt}",
        "server.http.listen_address": f":{ports.http}",
        "server.http.advertised_address": f":{ports.http}",
        "server.http_enabled_modules": "BROWSER",
        "server.memory.pagecache.size": _size("AUTHCLUST_PAGE_CACHE", default="512m", least=16),
        "server.databases.default_to_read_only": str(read_only).lower(),
        "server.directories.import": "import",
        # With its room reserved, the log is seldom torn by a full disk. `repair` mends it if it is.
        "db.tx_log.preallocate": "true",
        "db.tx_log.rotation.size": "16m",
        # Otherwise the database would stay read-only after room has been made.
        "internal.dbms.readonly.failover": "false",
        "db.tx_log.rotation.retention_policy": "keep_none",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        # The password is too long to guess. With a limit on failures, any program that tried
        # another one, such as the service of another home, would lock the user out.
        "dbms.security.auth_max_failed_attempts": "0",
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "dbms.security.http_access_control_allow_origin": f"http://localhost:{ports.http}",
        "dbms.security.http_static_content_security_policy_header": policy,
        # Otherwise stopping takes ten seconds.
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    }
    lines = (f"{key}={value}\n" for key, value in settings.items())
    return "# authclust rewrites this file at each launch.\n" + "".join(lines)


def _size(variable: str, *, default: str, least: int) -> str:
    value = os.environ.get(variable) or default
    match = re.fullmatch(r"([0-9]{1,7})([mg])b?", value.strip().lower())
    if not match or int(match[1]) * _MEGABYTES[match[2]] < least:
        raise UsageError(
            f"{variable} is {value!r}; give whole megabytes or gigabytes, at least {least}m, "
            "such as 768m or 4g."
        )
    return match[1] + match[2]
