"""`iikae serve`."""

import os
from typing import Annotated

import typer

from iikae.commands import common, translate
from iikae.errors import needs_extra


def serve(
    store: common.StoreOption,
    host: Annotated[
        str, typer.Option(envvar="IIKAE_HOST", help="Where to listen. Anything but loopback needs IIKAE_API_KEY.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="IIKAE_PORT", min=0, max=65535, help="0 picks a free one.")] = 8000,
    workers: Annotated[int, typer.Option(envvar="IIKAE_WORKERS", min=1, help="Processes that answer requests.")] = 1,
    preset: common.PresetOption = "safe",
    lang: Annotated[
        str | None, typer.Option(metavar="ja|en", help="Lets the first write make the store, in this language.")
    ] = None,
    engine: Annotated[
        str | None, typer.Option(envvar="IIKAE_ENGINE", metavar="SPEC", help="The engine, as for `iikae translate`.")
    ] = None,
    to: Annotated[
        list[str] | None,
        typer.Option(envvar="IIKAE_TO", metavar="LANG", help="A target language; repeat for more, the default first."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(envvar="IIKAE_ALLOW_HOSTS", metavar="NAME", help="A host name that clients call the service by."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(envvar="IIKAE_ALLOW_ORIGINS", metavar="URL", help="A site whose pages may call the service."),
    ] = None,
    log_hits: common.LogHitsOption = False,
    access_log: Annotated[
        bool, typer.Option("--access-log", envvar="IIKAE_ACCESS_LOG", help="Log each request, without its text.")
    ] = False,
    timeout: translate.TimeoutOption = 60.0,
    batch_size: translate.BatchSizeOption = None,
    model: translate.ModelOption = None,
    examples: translate.ExamplesOption = 0,
    hard_below: translate.HardBelowOption = None,
    hard_pattern: translate.HardPatternOption = None,
    hard_longer_than: translate.HardLongerOption = None,
    hard_marks: translate.HardMarksOption = True,
) -> None:
    """Serve the HTTP API and a page for trying sentences. The API key is read from IIKAE_API_KEY."""
    with needs_extra("serve"):
        from iikae.service.options import Options
        from iikae.service.run import run
    from iikae.retriever import Settings
    from iikae.translator import EngineOptions, Hardness
    from iikae.translator.targets import language_code

    run(
        Options(
            store=store,
            host=host,
            port=port,
            workers=workers,
            api_key=os.environ.get("IIKAE_API_KEY", "").strip() or None,
            allowed_hosts=tuple(allow_host or ()),
            allowed_origins=tuple(allow_origin or ()),
            preset=Settings.of(preset).name,
            lang=lang,
            engine=engine,
            engine_options=EngineOptions(timeout, batch_size, model, examples, store),
            hardness=Hardness(hard_below, hard_pattern, hard_longer_than, hard_marks),
            targets=tuple(map(language_code, to or ())),
            log_hits=log_hits,
            access_log=access_log,
        )
    )
