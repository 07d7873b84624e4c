# Elasticsearch, Kibana and the iikae service on one machine. Copy .env.example to .env and fill it in first.
name: iikae

services:
  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:${STACK_VERSION:-9.5.2}
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      # Plain HTTP, which never leaves this machine.
      xpack.security.http.ssl.enabled: "false"
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set ELASTIC_PASSWORD in .env}
      ES_JAVA_OPTS: -Xms${ES_HEAP:-2g} -Xmx${ES_HEAP:-2g}
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      test:
        - CMD-SHELL
        - curl -sf -o /dev/null -u "elastic:$$ELASTIC_PASSWORD" "http://localhost:9200/_cluster/health?wait_for_status=yellow&timeout=5s"
      interval: 10s
      timeout: 10s
      retries: 30

  # Gives Kibana its password, and the service a user who can touch its own indices only.
  users:
    image: docker.elastic.co/elasticsearch/elasticsearch:${STACK_VERSION:-9.5.2}
    depends_on:
      elasticsearch:
        condition: service_healthy
    environment:
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set ELASTIC_PASSWORD in .env}
      KIBANA_PASSWORD: ${KIBANA_PASSWORD:?set KIBANA_PASSWORD in .env}
      SERVICE_PASSWORD: ${SERVICE_PASSWORD:?set SERVICE_PASSWORD in .env}
      INDEX: ${IIKAE_INDEX:-corpus}
      SERVER: http://elasticsearch:9200
    entrypoint:
      - bash
      - -ec
      - |
        quoted() { local text=$${1//\\/\\\\}; printf '"%s"' "$${text//\"/\\\"}"; }
        post() {
          curl -sS --fail --retry 30 --retry-delay 2 -u "elastic:$$ELASTIC_PASSWORD" \
            -H 'Content-Type: application/json' -d "$$2" "$$SERVER/_security/$$1"
        }
        post user/kibana_system/_password "{\"password\": $$(quoted "$$KIBANA_PASSWORD")}"
        post role/iikae "{\"cluster\": [\"monitor\"], \"indices\": [{\"privileges\": [\"all\"],
          \"names\": [\"$$INDEX\", \"$$INDEX-iikae-*\", \"$$INDEX-hits\", \"$$INDEX-hits-*\"]}]}"
        post user/iikae "{\"password\": $$(quoted "$$SERVICE_PASSWORD"), \"roles\": [\"iikae\"]}"

  kibana:
    image: docker.elastic.co/kibana/kibana:${STACK_VERSION:-9.5.2}
    restart: unless-stopped
    depends_on:
      users:
        condition: service_completed_successfully
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      ELASTICSEARCH_USERNAME: kibana_system
      ELASTICSEARCH_PASSWORD: ${KIBANA_PASSWORD:?set KIBANA_PASSWORD in .env}
      XPACK_ENCRYPTEDSAVEDOBJECTS_ENCRYPTIONKEY: ${KIBANA_ENCRYPTION_KEY:?set KIBANA_ENCRYPTION_KEY in .env}
    ports:
      - 127.0.0.1:5601:5601
    healthcheck:
      test: [CMD-SHELL, "curl -sI http://localhost:5601 | grep -q '302 Found'"]
      interval: 10s
      timeout: 10s
      retries: 30

  iikae:
    build: .
    restart: unless-stopped
    depends_on:
      users:
        condition: service_completed_successfully
    command: serve ${SERVE_OPTIONS:-}
    environment:
      IIKAE_STORE: http://elasticsearch:9200/${IIKAE_INDEX:-corpus}
      IIKAE_ES_USERNAME: iikae
      IIKAE_ES_PASSWORD: ${SERVICE_PASSWORD:?set SERVICE_PASSWORD in .env}
      IIKAE_API_KEY: ${IIKAE_API_KEY:?set IIKAE_API_KEY in .env}
      IIKAE_HOST: 0.0.0.0
      IIKAE_ALLOW_HOSTS: iikae
      IIKAE_ENGINE: ${IIKAE_ENGINE:-}
      IIKAE_WORKERS: ${IIKAE_WORKERS:-1}
      # These are passed on only if they are set.
      IIKAE_TO:
      DEEPL_AUTH_KEY:
      LIBRETRANSLATE_API_KEY:
      OPENAI_API_KEY:
      OPENAI_MODEL:
    ports:
      - 127.0.0.1:8000:8000
    stop_grace_period: 40s
    # Unhealthy until a corpus has been indexed.
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://localhost:8000/health', timeout=8)"]
      interval: 10s
      timeout: 10s
      retries: 3
      start_period: 30s

volumes:
  elasticsearch:
