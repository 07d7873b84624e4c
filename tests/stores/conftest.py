from tests.corpora.conftest import embedded, iikae  # noqa: F401
