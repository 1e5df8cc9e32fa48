import { MOST_BYTES, ProofError, readProof } from "./reading.js";
import { rememberHashes } from "./seen.js";
import { label, make } from "./show.js";
import { check } from "./steps.js";

const WORDS = { holds: "Holds", fails: "Fails", note: "Note", warning: "Take note" };
const verdict = document.getElementById("verdict");
const report = document.getElementById("steps");

/** @param {"working" | "holds" | "warning" | "fails" | "unread"} state */
function say(state, title, ...detail) {
  verdict.dataset.state = state;
  verdict.replaceChildren(make("strong", title), make("span", ...detail));
}

/** @param {import("./steps.js").Step} step */
function stepCard({ title, state, text, shown = [] }) {
  const head = make(
    "div.row.spread",
    make("h2", title),
    make(`span.outcome.${state}`, WORDS[state]),
  );
  return make(`li.card.step.${state}`, head, make("p.muted", text), ...shown);
}

function conclude(proof, steps) {
  const failed = steps.find((step) => step.state === "fails");
  const warned = steps.find((step) => step.state === "warning");
  if (failed)
    say("fails", "The proof does not hold", `The first step that fails: ${failed.title}.`);
  else if (warned) say("warning", "The proof holds, with a note", `${warned.title}.`);
  else
    say(
      "holds",
      "The proof holds",
      "Your browser worked out the same result for ",
      label(proof.title, "it"),
      ".",
    );
}

/** @param {() => Promise<string>} load @param {string} [published] */
async function run(load, published) {
  say("working", "Checking…");
  report.replaceChildren();
  try {
    const proof = readProof(await load());
    const steps = check(proof, published);
    report.replaceChildren(...steps.map(stepCard));
    conclude(proof, steps);
  } catch (error) {
    if (!(error instanceof ProofError)) throw error;
    say("unread", "This cannot be checked", `The proof could not be read: ${error.message}.`);
  }
}

async function download(url) {
  const response = await fetch(url).catch(() => null);
  if (response?.ok) return response.text();
  const cause = response ? `the server answered ${response.status}` : "the server did not answer";
  throw new ProofError(`${cause}. Reload to try again`);
}

/** @param {File} file */
async function open(file) {
  if (file.size > MOST_BYTES) throw new ProofError(`it is over ${MOST_BYTES / 2 ** 20} MB`);
  return file.text();
}

let started = false;

/** A page that is opened early starts by itself once the seed is out. */
function startWhenRevealed() {
  rememberHashes();
  const link = document.querySelector("a[data-commitment]");
  if (!link || started) return;
  started = true;
  run(() => download(link.href), link.dataset.commitment);
}

startWhenRevealed();
document.addEventListener("live:updated", startWhenRevealed);
document.getElementById("proof-file")?.addEventListener("change", ({ target }) => {
  if (target.files.length) run(() => open(target.files[0]));
});
