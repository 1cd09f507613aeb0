# From the root of the checkout: docker build -f docker/Dockerfile -t cindertide .
# BASE may be any Debian or Ubuntu release that ./dev supports.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY dev ./
RUN ./dev setup
COPY . .
# Behind a proxy that has its own authority, give npm that with: --secret id=ca,src=FILE
RUN --mount=type=secret,id=ca \
    if [ -s /run/secrets/ca ]; then export NODE_EXTRA_CA_CERTS=/run/secrets/ca; fi \
    && ./dev package

FROM ${BASE}
# A new volume copies the mode of /data, which lets any UID use it.
RUN --mount=type=bind,from=build,source=/src/build/package,target=/package \
    apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /package/*.deb \
        ca-certificates \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -m 0777 /data

# The admin port, which has /metrics and /api, stays on loopback, as RCON does.
ENV CINDERTIDE_DATA=/data \
    CINDERTIDE_NET__BIND=0.0.0.0 \
    CINDERTIDE_ADMIN__PORT=7463
USER 65532:65532
WORKDIR /data
VOLUME /data
EXPOSE 7460/tcp 7460/udp 7461/tcp
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["cindertide", "healthcheck"]
ENTRYPOINT ["cindertide"]
CMD ["serve"]
