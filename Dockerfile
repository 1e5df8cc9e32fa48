FROM python:3.11-slim-bookworm

# For backups. It is compose.yaml's version: pg_restore cannot read what a later pg_dump writes.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-15 \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir --no-deps -r requirements.txt
COPY . .
# What a payment provider needs besides django-payments, with spaces between.
ARG PROVIDER_PACKAGES=""
RUN pip install --no-cache-dir --constraint requirements-dev.txt ".[payments]" $PROVIDER_PACKAGES \
    && useradd --system --home-dir /data cutcard \
    && install -d -o cutcard -m 700 /data

USER cutcard
WORKDIR /data
ENV CUTCARD_DATA_DIR=/data PORT=8000
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["cutcard"]
CMD ["serve", "--host", "0.0.0.0"]
