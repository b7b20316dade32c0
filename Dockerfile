# The pages and the HTTP API, for a Neo4j that NEO4J_URI names. See docs/team.md.
FROM python:3.13-slim

# Tesseract reads scanned pages.
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-eng tesseract-ocr-osd \
    && rm -rf /var/lib/apt/lists/*

RUN --mount=type=bind,target=/source,readwrite pip install --no-cache-dir "/source[ocr,parquet]" \
    && useradd --create-home --uid 1000 authclust \
    && install --directory --owner=authclust --mode=700 /data

USER authclust
WORKDIR /home/authclust
# The feature cache, the jobs, the kept questions and the audit log's checkpoint are here.
ENV AUTHCLUST_HOME=/data
VOLUME /data

EXPOSE 8474
HEALTHCHECK --interval=10s --start-period=2m \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8474/health')"]
CMD ["authclust", "serve", "--host", "0.0.0.0", "--port", "8474", "--no-browser"]
