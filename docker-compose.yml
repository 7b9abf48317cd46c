# cp .env.example .env, put debtsync.yaml beside this file, and: docker compose up --detach --scale worker=2
name: debtsync

x-hardened: &hardened
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "5" }

services:
  # It has no container name and publishes no port, so it can be scaled. Its health check is the image's own.
  worker:
    <<: *hardened
    build: .
    init: true
    env_file: .env
    environment:
      REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis:6379
    volumes:
      - type: bind
        source: ./debtsync.yaml
        target: /config/debtsync.yaml
        read_only: true
        bind: { create_host_path: false }
      # Keeps the note that a channel was told of an outage, so that a restart or a replica does not tell it again.
      - alerts:/tmp
    # Time to finish the job in hand. A worker that is killed loses nothing, but holds its projects for half a minute.
    stop_grace_period: 2m
    depends_on:
      redis: { condition: service_healthy }

  redis:
    <<: *hardened
    image: redis:7.2-alpine
    user: redis
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
      # A create is noted before it is sent, and that note must outlive a crash.
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
    volumes:
      - redis:/data
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
      timeout: 3s
      retries: 12

  # For a trial with no account anywhere: see docs/gitea.md. The worker reaches it at http://gitea:3000/api/v1.
  gitea:
    profiles: [gitea]
    image: docker.gitea.com/gitea:1.25-rootless
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      GITEA__database__DB_TYPE: sqlite3
      GITEA__security__INSTALL_LOCK: "true"
      GITEA__server__ROOT_URL: http://localhost:3000/
      GITEA__server__DISABLE_SSH: "true"
    # Anyone who can reach it can register, so only this machine can.
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - gitea-data:/var/lib/gitea
      - gitea-config:/etc/gitea

volumes:
  alerts:
  gitea-config:
  gitea-data:
  redis:
