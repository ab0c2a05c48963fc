FROM python:3.12-slim AS build
RUN python -m venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH ENRICHER_HOME=/opt/enricher
COPY pyproject.toml README.md /src/
COPY enricher /src/enricher
COPY workers /src/workers
COPY mappings /src/mappings
RUN pip install --no-cache-dir "/src[aws]"
# Further languages: --build-arg LANGUAGES="en fr de"
ARG LANGUAGES="en fr"
RUN enricher models install $LANGUAGES && chmod -R g=u /opt/enricher

FROM python:3.12-slim
COPY --from=build /opt/venv /opt/venv
# Further models and the private servers are installed here. Group 0 is for platforms that choose the user.
COPY --from=build --chown=10001:0 /opt/enricher /opt/enricher
ENV PATH=/opt/venv/bin:$PATH ENRICHER_HOME=/opt/enricher ENRICHER_HEARTBEAT_FILE=/tmp/heartbeat
RUN useradd --uid 10001 --create-home enricher
USER 10001
WORKDIR /home/enricher
ENTRYPOINT ["enricher"]
CMD ["worker"]
