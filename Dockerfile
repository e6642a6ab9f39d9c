FROM python:3.11-slim

WORKDIR /source
COPY requirements.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt
COPY pyproject.toml README.md ./
COPY bot bot
COPY responses responses
RUN pip install --no-cache-dir --no-deps . && install --directory --owner=10001 --group=10001 /data

USER 10001:10001
# The default database is a SQLite file in the working directory.
WORKDIR /data
VOLUME /data
ENV HOST=:: PORT=8080
EXPOSE 8080
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PORT']), timeout=10); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["paddle-triage"]
CMD ["serve"]
