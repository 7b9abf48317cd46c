FROM node:22-bookworm-slim AS build
WORKDIR /build
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY tsconfig.json ./
COPY src src
COPY jobs jobs
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:22-bookworm-slim
# Git tells which commit a mounted checkout is at. It would refuse one that belongs to the host's user.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends git \
  && rm -rf /var/lib/apt/lists/* \
  && git config --system safe.directory /config
ENV NODE_ENV=production
WORKDIR /app
COPY --from=build /build/package.json ./
COPY --from=build /build/node_modules node_modules
COPY --from=build /build/dist dist
COPY LICENSE ./

# debtsync.yaml is mounted here. Without Redis, the ledger is kept beside it.
WORKDIR /config
RUN chown 1000:1000 .
# The image's "node" user, by number, so that an orchestrator can tell that it is not root.
USER 1000:1000

HEALTHCHECK --interval=30s --timeout=20s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:9464/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/src/cli/main.js"]
CMD ["worker"]
