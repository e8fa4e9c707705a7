"""A window model's part of the header: from samples to the features that it predicts from."""

import re

from pocketron_codegen.c import text
from pocketron_codegen.c.scales import scale_columns
from pocketron_codegen.options import Options
from pocketron_codegen.program import Measure, Window
from pocketron_codegen.rendering import render_template

_CALLS = {
    "mean": "model_divide(8 * total{c}, count)",
    "minimum": "model_minimum({s}, count)",
    "maximum": "model_maximum({s}, count)",
    "spread": "model_divide(8 * deviation{c}, count)",
    "log_spread": "model_loudness(deviation{c}, count)",
    "roughness": "model_roughness({s}, count)",
    "crossings": "model_crossings({s}, count, mean{c})",
    "agreement": "model_divide(256 * model_agreeing({s}, s[{o}], count, mean{c}, mean{o}), count)",
    "slice": "model_slice({s}, count, {o}) - model_divide(8 * total{c}, count)",
    "band": "model_band({s}, count, {o})",
}


def render_stream(window: Window, options: Options) -> str:
    """Source with the prefix `model_`. It holds none of the user's text."""
    calls = list(map(_call, window.measures))
    channels = range(len(window.channels))

    def users(name: str, *also: list[int]) -> list[int]:
        used = [c for c in channels if any(re.search(rf"\b{name}{c}\b", call) for call in calls)]
        return sorted({*used, *(c for each in also for c in each)})

    deviations = users("deviation")
    means = users("mean", deviations)
    scales = scale_columns(window.stage)
    return render_template(
        "c/stream.h.j2",
        window=window,
        tuning=_tuning(window, options),
        # Narrow sums are far cheaper on an 8-bit core.
        total="unsigned" if window.length << window.bits <= 2**16 else "uint32_t",
        ring="int" if window.bits == 8 else "int32_t",
        scales=scales,
        scale_rows=list(zip(*scales.values(), strict=True)),
        totals=users("total", means),
        means=means,
        deviations=deviations,
        calls=calls,
        firmware=text.firmware,
        text=text,
    )


def _tuning(window: Window, options: Options) -> dict[str, int]:
    """Only the Cortex-M4 may have an FPU to compete with, so only it spends flash on speed."""
    dsp = (options.core, options.optimize) == ("cortex-m4", "speed")
    return {
        "DSP": int(dsp),
        "BY_FOURS": int(dsp and window.bits == 8),
        "SAMPLES_A_TURN": 4 if dsp and window.bits != 8 else 1,
        "CHANNELS_A_TURN": len(window.channels) if dsp and len(window.channels) <= 9 else 1,
    }


def _call(measure: Measure) -> str:
    channel = measure.channel
    return _CALLS[measure.kind].format(s=f"s[{channel}]", c=channel, o=measure.option)
