# The team deployment. Put POSTGRES_PASSWORD and any SIFTWELL_ settings in .env: see docs/deployment.md.
name: siftwell

x-siftwell: &siftwell
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://siftwell@postgres/siftwell
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    REDIS_URL: redis://redis/0
    SIFTWELL_URL: ${SIFTWELL_URL:-http://localhost:8000}
  volumes:
    - data:/data
  depends_on:
    prepare: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-every-half-minute: &every-half-minute
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  prepare:
    <<: *siftwell
    command: [siftwell, prepare]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *siftwell
    command:
      - gunicorn
      - screening.config.wsgi
      - --bind=0.0.0.0:8000
      - --workers=${WEB_WORKERS:-3}
      - --threads=4
      - --limit-request-line=8190  # a long Boolean search travels in the address
    ports:
      - "127.0.0.1:8000:8000" # for a TLS proxy on this host
    healthcheck:
      <<: *every-half-minute
      test: [CMD, python, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1:8000'); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]

  ranking:
    <<: *siftwell
    command: [siftwell, worker, ranking]
    cpu_shares: 64 # of the usual 1024: on a busy host, votes go first and rankings next
    healthcheck:
      <<: *every-half-minute
      test: [CMD, siftwell, alive, ranking]

  bulk:
    <<: *siftwell
    command: [siftwell, worker, bulk]
    cpu_shares: 32
    healthcheck:
      <<: *every-half-minute
      test: [CMD, siftwell, alive, bulk]

  scheduler:
    <<: *siftwell
    command: [siftwell, scheduler]
    healthcheck:
      <<: *every-half-minute
      test: [CMD, siftwell, alive, scheduler]

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: siftwell
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, as the server that first sets the database up answers on its socket alone
      test: [CMD, pg_isready, --host=127.0.0.1, --username=siftwell]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    # Messages only wake workers, and lost ones are sent again, so Redis keeps nothing.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
