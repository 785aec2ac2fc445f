# From the root of the checkout:
#   docker build -f packaging/docker/Dockerfile -t jerboa .
#   docker run -p 127.0.0.1:50051:50051 -v "$PWD/demo:/maps" jerboa

FROM debian:12 AS build
WORKDIR /src
COPY . .
RUN scripts/package.sh \
    && mkdir -p /image/maps /image/tmp \
    && tar -xzf build/jerboa-*.tar.gz -C /image \
    && chown 10001:10001 /image/maps /image/tmp

FROM scratch
COPY --from=build /image /
LABEL org.opencontainers.image.licenses=Apache-2.0
USER 10001:10001
ENV PATH=/jerboa/bin JERBOA_MAPS=/maps JERBOA_LISTEN=0.0.0.0:50051
EXPOSE 50051
HEALTHCHECK --start-period=5m CMD ["jerboa", "health"]
ENTRYPOINT ["jerboa"]
CMD ["serve"]
