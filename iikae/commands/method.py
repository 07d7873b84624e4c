"""The options that say how candidates are found, scored and judged."""

from iikae.commands import common
from iikae.retriever import Settings


def method(
    preset: common.PresetOption = "safe",
    measure: common.MeasureOption = None,
    function_weight: common.FunctionWeightOption = None,
    search: common.SearchOption = None,
    filter: common.FilterOption = None,
    max_missing: common.MaxMissingOption = None,
    min_common: common.MinCommonOption = None,
    slots: common.SlotsOption = None,
) -> Settings:
    return Settings.of(
        preset,
        measure=measure,
        function_weight=function_weight,
        search=search,
        filter=filter,
        max_missing=max_missing,
        min_common=min_common,
        slots=slots,
    )
