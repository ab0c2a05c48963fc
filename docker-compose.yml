# export TOKEN=$(openssl rand -hex 16)
# INDEX=articles FIELDS=title,text docker compose up --build --scale worker=3
#
# OpenSearch runs without its security plugin, so ports are published on loopback only.
name: yrank-enricher

x-enricher: &enricher
  build: .
  init: true
  restart: unless-stopped
  # Longer than task_timeout, so that a worker can finish the batch in hand.
  stop_grace_period: 1m
  environment: &environment
    ENRICHER_OPENSEARCH_URL: http://opensearch:9200
    ENRICHER_REDIS_URL: redis://redis:6379/0
    ENRICHER_WORKERS: ${WORKERS:-2}
  depends_on:
    opensearch: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    test: ["CMD-SHELL", "find /tmp/heartbeat -mmin -2 | grep -q ."]
    interval: 15s
    start_period: 1m

services:
  opensearch:
    image: opensearchproject/opensearch:3.5.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    ports: ["127.0.0.1:9200:9200"]
    volumes: ["opensearch:/usr/share/opensearch/data"]
    healthcheck: &engine-health
      test: ["CMD-SHELL", "curl -fs 'http://localhost:9200/_cluster/health?wait_for_status=yellow&timeout=3s'"]
      interval: 5s
      retries: 40

  # Only for running the tests against: docs/elasticsearch.md.
  elasticsearch:
    profiles: [elasticsearch]
    image: docker.elastic.co/elasticsearch/elasticsearch:${ELASTICSEARCH_VERSION:-9.2.0}
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      cluster.routing.allocation.disk.threshold_enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports: ["127.0.0.1:9201:9200"]
    healthcheck: *engine-health

  redis:
    image: redis:8
    restart: unless-stopped
    command: ["redis-server", "--appendonly", "yes"]
    ports: ["127.0.0.1:6379:6379"]
    volumes: ["redis:/data"]
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
      retries: 20

  # It ends with an error, and is restarted, until the index exists.
  watcher:
    <<: *enricher
    command: ["watch", "${INDEX:-articles}", "--fields", "${FIELDS:-title,text}"]

  worker:
    <<: *enricher
    command: ["worker"]

  # http://localhost:8000. In a container it cannot listen on loopback, so it refuses to start without TOKEN.
  explorer:
    <<: *enricher
    command: ["serve", "--host", "0.0.0.0"]
    environment:
      <<: *environment
      ENRICHER_SERVE_TOKEN: ${TOKEN:-}
      ENRICHER_SERVE_EDIT_TOKEN: ${EDIT_TOKEN:-}
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as web; web.urlopen('http://localhost:8000/healthz')"]
      interval: 15s
      start_period: 1m

volumes:
  opensearch:
  redis:
