/* The calls that are measured on an emulated core. Only those asked for are compiled, since what
 * a compiler inlines depends on how many callers it has. */
#include "model.h"

#ifdef WITH_predict
int predict(const model_input_t *x) {
    return model_predict(x);
}
#endif

#ifdef WITH_start
static model_learner_t learner;

void start(void) {
    model_learner_init(&learner);
}
#endif

#ifdef WITH_learn
int learn(const model_input_t *x, int k) {
    return model_learner_learn(&learner, x, k);
}
#endif

#ifdef WITH_recall
int recall(const model_input_t *x) {
    return model_learner_predict(&learner, x);
}
#endif

#ifdef MODEL_CHANNELS
model_stream_t stream;
#endif

#ifdef WITH_restart
void restart(void) {
    model_stream_init(&stream);
}
#endif

#ifdef WITH_push
int push(const model_sample_t *sample) {
    return model_stream_push(&stream, sample);
}
#endif

#ifdef WITH_push_and_learn
int push_and_learn(const model_sample_t *sample, int k) {
    return model_stream_add(&stream, sample) && model_learner_learn(&learner, stream.x, k);
}
#endif

#ifdef WITH_finish
int finish(void) {
    return model_stream_finish(&stream);
}
#endif

#ifdef WITH_finish_and_learn
int finish_and_learn(int k) {
    model_stream_finish(&stream);
    return model_learner_learn(&learner, stream.x, k);
}
#endif
