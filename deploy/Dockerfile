FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /src
COPY requirements.lock ./
RUN pip install --no-deps --requirement requirements.lock
COPY pyproject.toml README.md LICENSE ./
COPY libs libs
COPY services services
# A new volume takes its owner from the folder that it is mounted on.
RUN pip install --no-deps . \
    && useradd --uid 10001 --create-home blobfish \
    && install --directory --owner blobfish /data /data/worlds

USER 10001
WORKDIR /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s CMD ["blobfish", "service", "edge", "--check"]
CMD ["blobfish", "up", "--host", "0.0.0.0", "--data-dir", "/data"]
