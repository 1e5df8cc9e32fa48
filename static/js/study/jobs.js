// Following an analysis job. A state is what study.jobs.polling gives.

const FIRST_PAUSE = 150;
const LONGEST_PAUSE = 1500;
const MOST_MISSES = 20;

/** Resolves with the job's answer, or rejects with an error whose message is for the reader. */
export async function answerOf(first, { onProgress, signal } = {}) {
  let state = first;
  let misses = 0;
  for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 1.4, LONGEST_PAUSE)) {
    signal?.throwIfAborted();
    if (state.status === "done") return state.answer;
    if (state.status === "failed") throw new Error(state.error);
    onProgress?.(state);
    await new Promise((resume) => setTimeout(resume, pause));
    try {
      state = await (await fetch(state.url, { signal })).json();
      misses = 0;
    } catch {
      misses += 1;
      if (misses > MOST_MISSES) throw new Error("The site cannot be reached. Try again.");
    }
  }
}
