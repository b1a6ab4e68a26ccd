FROM node:20-slim AS page
WORKDIR /source/frontend
COPY frontend/ ./
RUN npm ci && npm run build

FROM python:3.11-slim AS build
# Left empty, torch comes from PyPI, whose build is the one for CUDA.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ARG EXTRAS=cluster
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
RUN python -m venv /opt/tdlab && /opt/tdlab/bin/pip install --no-cache-dir --constraint constraints.txt ${TORCH_INDEX:+--extra-index-url $TORCH_INDEX} torch
COPY scripts/build_hook.py scripts/
COPY engine/ engine/
COPY server/ server/
COPY --from=page /source/server/tdlab_server/static/ server/tdlab_server/static/
RUN /opt/tdlab/bin/pip install --no-cache-dir --constraint constraints.txt ".[$EXTRAS]"

FROM python:3.11-slim
COPY --from=build /opt/tdlab/ /opt/tdlab/
RUN useradd --uid 1000 --create-home tdlab && install -d -o tdlab /data
USER 1000
ENV PATH=/opt/tdlab/bin:$PATH PYTHONUNBUFFERED=1
# Compiled now, the engine is ready when the container is.
RUN python -c "from tdlab_server.workers.tasks import warm_up; warm_up(is_first=False)"
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=120s CMD ["python", "-c", "import json, urllib.request as web; assert json.load(web.urlopen('http://127.0.0.1:8000/api/health'))['ready']"]
CMD ["tdlab", "serve", "--host", "0.0.0.0", "--data-dir", "/data", "--no-browser"]
