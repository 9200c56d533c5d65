ARG BASE_IMAGE=debian:trixie-slim

FROM $BASE_IMAGE AS runtime
# What is removed, Perl's modules included, serves only git commands that we never run.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git python3 \
    && rm -rf /var/lib/apt/lists /var/cache/apt /usr/share/doc /usr/share/man /usr/share/locale \
        /usr/share/perl /usr/lib/*/perl /usr/lib/*/libperl.so* /usr/bin/scalar /usr/bin/git-shell \
    && cd /usr/lib/git-core \
    && rm -f scalar git-daemon git-http-backend git-http-push git-imap-send git-shell git-sh-i18n--envsubst

FROM runtime AS build
# A wheel of pip runs as it is, which saves installing pip only to install uv.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends python3-pip-whl \
    && PYTHONPATH=$(echo /usr/share/python-wheels/pip-*.whl) python3 -m pip install --quiet \
        --root-user-action ignore --target /uv uv==0.14.0
ENV PATH=/uv/bin:$PATH VIRTUAL_ENV=/opt/code-context UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
COPY requirements.txt /source/
# graspologic-native declares SciPy, a quarter of the whole, for a sparse-matrix entry point that we do not call.
RUN uv venv --quiet "$VIRTUAL_ENV" \
    && grep -v '^scipy==' /source/requirements.txt | uv pip install --quiet --no-deps --requirement - \
    && find "$VIRTUAL_ENV" -type d -name tests -prune -exec rm -r {} +
COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN uv pip install --quiet --no-deps /source

# GitHub's runner needs root and sets the working directory, so there is no USER or WORKDIR.
FROM runtime
COPY --from=build /opt/code-context /opt/code-context
COPY entrypoint.sh /entrypoint.sh
ENV PATH=/opt/code-context/bin:$PATH LANG=C.UTF-8
ENTRYPOINT ["/entrypoint.sh"]
