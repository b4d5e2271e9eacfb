# From the repository's root: docker build -f deploy/Dockerfile -t pillion .

FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY scripts scripts
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# Xvnc gives Chrome a real window: sites can tell a headless browser. tini reaps the helpers that a crash leaves.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates chromium fonts-liberation fonts-noto-cjk \
    fonts-noto-color-emoji openbox tigervnc-standalone-server tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /state \
  && ln -s /app/dist/pillion.js /usr/local/bin/pillion
COPY --from=build /app/package.json /app/package.json
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist

# Only /state and /tmp are written. The state is a folder within the volume, whose root may be another user's.
ENV HOME=/tmp PILLION_STATE=/state/pillion PILLION_DISPLAY=xvnc
USER 1000:1000
WORKDIR /state
VOLUME /state
EXPOSE 8931
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch('http://127.0.0.1:8931/ready').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "pillion"]
CMD ["serve", "--http", "0.0.0.0:8931"]
