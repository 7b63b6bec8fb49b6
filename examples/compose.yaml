# PostgreSQL and four workers. UNTRIED: it has never been run, for want of a Docker engine.
#   npm pack && POSTGRES_PASSWORD=... docker compose -f examples/compose.yaml up
services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: copydesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username copydesk
      interval: 2s
      retries: 30
  worker:
    build:
      context: ..
      dockerfile_inline: |
        FROM node:24
        WORKDIR /app
        COPY copydesk-*.tgz .
        RUN npm install ./copydesk-*.tgz
        USER node
        CMD ["node_modules/.bin/copydesk", "worker"]
    environment:
      COPYDESK_DATABASE_URL: postgres://copydesk:${POSTGRES_PASSWORD:?}@postgres/copydesk
      OPENAI_API_KEY:
      ANTHROPIC_API_KEY:
    depends_on:
      postgres: { condition: service_healthy }
    # Longer than the worker's --grace.
    stop_grace_period: 30s
    restart: unless-stopped
    deploy: { replicas: 4 }
volumes:
  database:
