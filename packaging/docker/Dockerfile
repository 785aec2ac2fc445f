# From the root of the checkout:
#   docker build -f packaging/docker/Dockerfile -t jerboa .
#   docker run -p 127.0.0.1:50051:50051 -v "$PWD/demo:/maps" jerboa

FROM debian:12 AS build
WORKDIR /src
COPY . .
RUN scripts/package.sh && cp build/jerboa_*.deb /jerboa.deb

FROM debian:12-slim
COPY --from=build /jerboa.deb /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/jerboa.deb \
    && rm -rf /tmp/jerboa.deb /var/lib/apt/lists/* \
    && install -d -o 10001 -g 10001 /maps
USER 10001:10001
ENV JERBOA_MAPS=/maps JERBOA_LISTEN=0.0.0.0:50051
EXPOSE 50051
ENTRYPOINT ["jerboa"]
CMD ["serve"]
