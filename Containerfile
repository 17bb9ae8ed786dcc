# A team server for CPUs. docs/team.md has the recipe.
FROM docker.io/library/python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt torch --index-url https://download.pytorch.org/whl/cpu \
    && pip install --no-cache-dir -c /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home --home-dir /data spanseed

USER spanseed
ENV PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8501
ENTRYPOINT ["spanseed", "app", "--team", "--no-browser", "--host", "0.0.0.0", "--port", "8501"]
