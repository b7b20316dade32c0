# Neo4j, authclust's pages and API, and a proxy for a team. See docs/team.md.
name: authclust

services:
  neo4j:
    image: neo4j:5.26
    restart: unless-stopped
    stop_grace_period: 1m
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    volumes:
      - data:/data
    # The image takes any other NEO4J_* variable for a setting, so NEO4J_PASSWORD is not passed in.
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to eight or more characters, without a slash}"
      NEO4J_server_memory_heap_max__size: "${AUTHCLUST_HEAP:-1g}"
      NEO4J_server_memory_pagecache_size: "${AUTHCLUST_PAGE_CACHE:-512m}"
      NEO4J_server_http__enabled__modules: BROWSER
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_dbms_security_http__access__control__allow__origin: http://localhost:7474
      # Without this policy Browser loads analytics and fonts from outside.
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';
        base-uri 'none'; object-src 'none'; frame-ancestors 'none';
        connect-src 'self' ws://localhost:7687 ws://127.0.0.1:7687
        http://localhost:7687 http://127.0.0.1:7687
      NEO4J_browser_post__connect__cmd: "config {autoComplete: false}"
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--output-document=/dev/null", "http://127.0.0.1:7474/"]
      interval: 5s
      timeout: 5s
      retries: 5
      start_period: 2m

  serve:
    build: .
    command:
      - authclust
      - serve
      - --host=0.0.0.0
      - --port=8474
      - --no-browser
      - --allow-host=${AUTHCLUST_DOMAIN:-localhost}
    restart: unless-stopped
    init: true
    # With a terminal, the address in the log has the private host name that a browser should use.
    tty: true
    depends_on:
      neo4j:
        condition: service_healthy
    ports:
      - "127.0.0.1:8474:8474"
    volumes:
      - home:/data
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: "${NEO4J_PASSWORD:?set NEO4J_PASSWORD}"
      # Links to Neo4j Browser are opened outside the containers.
      AUTHCLUST_BROWSER_BOLT_URI: bolt://localhost:7687
      # The administrator's. Without one, a random token is printed in `docker compose logs serve`.
      AUTHCLUST_TOKEN: "${AUTHCLUST_TOKEN:-}"
      # The proxy says who is calling and whether by TLS. Only it and this machine reach the port.
      FORWARDED_ALLOW_IPS: "*"

  # Other machines come in only through this, and it runs only with COMPOSE_PROFILES=team.
  proxy:
    image: caddy:2
    profiles: [team]
    restart: unless-stopped
    command:
      - caddy
      - reverse-proxy
      - --from=${AUTHCLUST_DOMAIN:-localhost}
      - --to=serve:8474
      - --internal-certs=${AUTHCLUST_OWN_CERTIFICATE:-false}
    depends_on: [serve]
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data

volumes:
  certificates:
  data:
  home:
