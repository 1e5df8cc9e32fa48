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
    if (!["waiting", "running"].includes(state.status)) {
      throw new Error(state.error || "The analysis waited too long. Ask for it again.");
    }
    onProgress?.(state);
    await new Promise((resume) => setTimeout(resume, pause));
    const next = await fetch(state.url, { signal })
      .then((response) => response.json())
      .catch(() => ({}));
    // An answer with no status is a busy site's, or a proxy's.
    [state, misses] = next.status ? [next, 0] : [state, misses + 1];
    if (misses > MOST_MISSES) throw new Error("The site cannot be reached. Try again.");
  }
}
