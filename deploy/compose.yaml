# cp sample.env .env, fill it in, then: docker compose up -d --build
name: pillion

x-replica: &replica
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  command: [serve, --http, "0.0.0.0:8931", --trust-proxy]
  restart: unless-stopped
  stop_grace_period: 70s
  read_only: true
  tmpfs: ["/tmp:size=512m,mode=1777"]
  shm_size: 1g
  mem_limit: 4g
  pids_limit: 8192
  cap_drop: [ALL]
  # Docker's default seccomp profile denies the namespaces that Chrome's own sandbox is made of: see docs/hosting.md.
  security_opt: ["no-new-privileges:true", "seccomp=unconfined"]

x-settings: &settings
  PILLION_API_KEYS: ${PILLION_API_KEYS:?copy sample.env to .env, and put your keys in it}
  PILLION_RETIRED_KEYS: ${PILLION_RETIRED_KEYS:-}
  PILLION_WEBHOOK: ${PILLION_WEBHOOK:-}

services:
  pillion-0:
    <<: *replica
    environment:
      <<: *settings
      PILLION_PUBLIC_URL: https://${DOMAIN:?name this server in .env}/pillion-0/
    volumes: ["state-0:/state"]

  pillion-1:
    <<: *replica
    environment:
      <<: *settings
      PILLION_PUBLIC_URL: https://${DOMAIN}/pillion-1/
    volumes: ["state-1:/state"]

  caddy:
    # Another version may hash keys to other replicas.
    image: caddy:2.10.2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      DOMAIN: ${DOMAIN}
      REPLICA_0: pillion-0:8931
      REPLICA_1: pillion-1:8931
    read_only: true
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    tmpfs: [/config]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]

volumes:
  state-0:
  state-1:
  certificates:
