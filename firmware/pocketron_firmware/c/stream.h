static inline void model_stream_init(model_stream_t *stream) {
    stream->count = stream->skip = stream->gap = 0;
}

static inline int model_stream_clipped(const model_sample_t *sample) {
    int j, count = 0;
    for (j = 0; j < MODEL_CHANNELS; j++) {
        uint32_t offset = model_offset(model_sample_value(sample, j), MODEL_CHANNEL(j, low));
        count += offset > (uint32_t)MODEL_CHANNEL(j, span);
    }
    return count;
}

/* Clips and scales each reading, as the input stage does, and keeps it. */
static inline void model_stream_store(model_stream_t *stream, const model_sample_t *sample) {
    int j, at = stream->count;
    MODEL_UNROLL(MODEL_CHANNELS_A_TURN)
    for (j = 0; j < MODEL_CHANNELS; j++) {
        uint32_t offset = model_clipped_offset(model_sample_value(sample, j), MODEL_CHANNEL(j, low),
                                               (uint32_t)MODEL_CHANNEL(j, span));
        offset *= (uint32_t)MODEL_CHANNEL(j, multiplier);
        stream->samples[j][at] = (model_stored_t)(offset >> MODEL_SAMPLE_SHIFT);
    }
}

/* Moves every `step`th sample from `first` on to the front. */
static inline void model_stream_keep(model_stream_t *stream, int first, int step) {
    int channel, from;
    for (channel = 0; channel < MODEL_CHANNELS; channel++) {
        volatile model_stored_t *to = stream->samples[channel]; /* or this may call memmove */
        MODEL_UNROLL(MODEL_DSP ? 8 : 1)
        for (from = first; from < MODEL_WINDOW; from += step) {
            *to++ = stream->samples[channel][from];
        }
    }
    stream->count = (int16_t)(first < MODEL_WINDOW ? (MODEL_WINDOW - first) / step : 0);
}
