# docs/deployment.md says how each profile is started.
x-server: &server
  restart: unless-stopped
  init: true
  environment:
    TDLAB_TOKEN: ${TDLAB_TOKEN:-}
    TDLAB_PUBLIC_URL: ${TDLAB_PUBLIC_URL:-}
    TDLAB_CLUSTER: ${TDLAB_CLUSTER:-}

# A scheduler runs whatever it is sent, so Dask has a network that leads nowhere else.
x-dask: &dask
  build: .
  profiles: [dask]
  restart: unless-stopped
  init: true
  networks: [dask]

services:
  tdlab:
    <<: *server
    build: .
    ports: ["${TDLAB_BIND:-127.0.0.1}:8000:8000"]
    volumes: ["data:/data"]
    networks: [default, dask]
    depends_on:
      scheduler: { condition: service_healthy, required: false }

  tdlab-gpu:
    <<: *server
    profiles: [gpu]
    build:
      context: .
      args: { TORCH_INDEX: "" }
    ports: ["${TDLAB_BIND:-127.0.0.1}:8001:8000"]
    volumes: ["gpu-data:/data"]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: all, capabilities: [gpu] }]

  scheduler:
    <<: *dask
    command: [dask, scheduler, --no-dashboard]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8786))"]
      interval: 10s

  worker:
    <<: *dask
    command: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --no-dashboard]
    healthcheck: { disable: true }
    depends_on:
      scheduler: { condition: service_healthy }
    deploy:
      replicas: ${TDLAB_DASK_WORKERS:-2}

networks:
  dask: { internal: true }

volumes:
  data:
  gpu-data:
