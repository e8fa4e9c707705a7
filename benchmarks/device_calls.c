/* Each call of a header, for device_calls.py. `given` is a row of readings, a sample or a text. */
#include "model.h"

static model_learner_t learner;
static int32_t last_scores[MODEL_CLASSES];
static volatile uint8_t slots[2][MODEL_STATE_BYTES];

#ifdef MODEL_CHANNELS
static model_stream_t stream;
#define X stream.x
#define model_clipped model_stream_clipped

int push(const void *given) { return model_stream_push(&stream, given); }
#else
#define X given
#endif

static int read_slot(void *context, int slot, uint32_t offset, uint8_t *bytes, unsigned size) {
    while (size--) {
        *bytes++ = slots[slot][offset++];
    }
    return 0;
}

static int write_slot(void *context, int slot, uint32_t offset, const uint8_t *bytes, unsigned size) {
    while (size--) {
        slots[slot][offset++] = *bytes++;
    }
    return 0;
}

static const model_storage_t storage = {read_slot, write_slot, 0, 0};

void init(void) { model_learner_init(&learner); }
int predict(const void *given) { return model_predict(X); }
int scores(const void *given) { return model_scores(X, last_scores); }
int confidence(void) { return model_confidence(last_scores); }
int clipped(const void *given) { return model_clipped(given); }
int learner_predict(const void *given) { return model_learner_predict(&learner, X); }
int learn(const void *given, int k) { return model_learner_learn(&learner, X, k); }
int load(void) { return model_learner_load(&learner, &storage); }

int save(void) {
    learner.examples++; /* or there would be nothing new to save */
    return model_learner_save(&learner, &storage);
}
