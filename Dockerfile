# Debian, not Alpine: SudachiPy has no wheels for musl.
FROM python:3.12-slim
COPY pyproject.toml README.md /src/
COPY iikae /src/iikae
RUN pip install --no-cache-dir '/src[deepl,documents,opensearch,serve]' && rm -r /src && useradd --create-home iikae
USER iikae
WORKDIR /home/iikae
EXPOSE 8000
ENTRYPOINT ["iikae"]
CMD ["serve"]
